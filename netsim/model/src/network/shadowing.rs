//! Lossy links drawn from log-normal shadowing, after Zuniga and Krishnamachari (2004).

use std::f64::consts::TAU;

use joinbench_geometry::{Point, SpatialIndex};
use rayon::prelude::*;

use super::adjacency::Edge;
use crate::Node;
use crate::limits::{MAX_SHADOWED_LINKS, MAX_SHADOWED_PAIRS};
use crate::scenario::ShadowingSpec;
use crate::{InputError, Link, Scenario};

/// A pair that needs a draw luckier than this many deviations, one in 3.5 million, is not drawn.
const DEVIATIONS: f64 = 5.0;
/// The largest 802.15.4 frame, with its preamble.
const LONGEST_FRAME: u64 = 133;
/// The nodes whose pairs are drawn between checks of the limits.
const BATCH: usize = 256;
/// The nodes from which the numbers of pairs and links are estimated, before any link is stored.
const SAMPLE: usize = 256;
/// A node with this many others in reach is enough to pass the limit on pairs. Seven disks of half
/// the reach cover them, and all the nodes in one such disk are in reach of each other.
const CROWD: usize = 100_000;

pub(super) fn edges(
    scenario: &Scenario,
    spec: &ShadowingSpec,
    positions: &[Point],
) -> Result<Vec<Edge>, InputError> {
    let bits = 8 * scenario.energy.frame_bytes().min(LONGEST_FRAME) as i32;
    let metres = scenario.energy.metres_per_unit.unwrap_or(1.0);
    let max_etx = scenario.network.max_etx();
    // One draw serves both directions, so ETX = 1/p².
    let cost = |snr: f64| Link::cost_of((1.0 - bit_error_rate(snr)).powi(-2 * bits));
    let least_snr = least_where(|snr| cost(snr) <= max_etx);
    let snr_at_1m = spec.power - spec.loss_at_1m - spec.noise;
    let margin = snr_at_1m + DEVIATIONS * spec.sigma - least_snr;
    let reach = 10f64.powf(margin / (10.0 * spec.exponent)) / metres;

    let index = SpatialIndex::new(positions);
    let in_reach = |a: Node| index.within(positions[a], reach).filter(move |&b| b != a);
    let snr = |a: Node, b: Node| {
        let distance = positions[a].distance(positions[b]) * metres;
        let shadow = spec.sigma * normal(scenario.network.seed, a.min(b), a.max(b));
        snr_at_1m - 10.0 * spec.exponent * distance.log10() - shadow
    };
    let too_many = || {
        let advice = format!(
            "these radios can reach {:.0} m, which makes over {MAX_SHADOWED_LINKS} links or \
             {MAX_SHADOWED_PAIRS} pairs to draw; spread the nodes out with network.area or \
             energy.metres_per_unit, or lower the power",
            (reach * metres).min(1e9)
        );
        InputError::new("network.shadowing", advice)
    };
    let nodes = positions.len();
    let linked = |a: Node| in_reach(a).filter(|&b| snr(a, b) >= least_snr).count();
    if surely_passes(MAX_SHADOWED_PAIRS, nodes, |a| in_reach(a).take(CROWD).count())
        || surely_passes(MAX_SHADOWED_LINKS, nodes, linked)
    {
        return Err(too_many());
    }
    let edges_of = |a: Node| {
        let (mut edges, mut pairs) = (Vec::new(), 0);
        for b in in_reach(a).filter(|&b| a < b) {
            pairs += 1;
            let snr = snr(a, b);
            edges.extend((snr >= least_snr).then(|| (a as u32, b as u32, cost(snr) as f32)));
        }
        (edges, pairs)
    };
    let (mut edges, mut pairs) = (Vec::new(), 0);
    for first in (0..nodes).step_by(BATCH) {
        let batch = (first..nodes.min(first + BATCH)).into_par_iter();
        for (found, tried) in batch.map(edges_of).collect::<Vec<_>>() {
            edges.extend(found);
            pairs += tried;
        }
        if edges.len() > MAX_SHADOWED_LINKS || pairs > MAX_SHADOWED_PAIRS {
            return Err(too_many());
        }
    }
    Ok(edges)
}

/// Says whether a graph surely has more than `limit` edges, from the `degree` of a sample of its
/// nodes. The estimate must pass the limit by four standard errors; nearer to it, edges are counted.
fn surely_passes(limit: usize, nodes: usize, degree: impl Fn(Node) -> usize + Sync) -> bool {
    if nodes * (nodes - 1) / 2 <= limit {
        return false;
    }
    // Multiples of the golden ratio spread evenly, and never fall in step with a lattice's rows.
    let node = |draw: usize| ((draw as f64 * 0.618_033_988_749_895).fract() * nodes as f64) as Node;
    let degrees: Vec<f64> =
        (1..=SAMPLE).into_par_iter().map(|at| degree(node(at)) as f64).collect();
    let mean = degrees.iter().sum::<f64>() / SAMPLE as f64;
    let error = degrees.iter().map(|one| (one - mean).powi(2)).sum::<f64>().sqrt() / SAMPLE as f64;
    (mean - 4.0 * error) * nodes as f64 / 2.0 > limit as f64
}

/// For 802.15.4's O-QPSK at a signal-to-noise ratio in dB:
/// BER = (1/30)·Σ over k = 2..16 of (−1)^k·C(16, k)·exp(20·snr·(1/k − 1)).
fn bit_error_rate(decibels: f64) -> f64 {
    let snr = 10f64.powf(decibels / 10.0);
    let (mut signed_binomial, mut sum) = (-16.0, 0.0);
    for k in (2..=16).map(f64::from) {
        signed_binomial *= -(17.0 - k) / k;
        sum += signed_binomial * (20.0 * snr * (1.0 / k - 1.0)).exp();
    }
    sum / 30.0
}

/// The least ratio, in dB, for which a condition holds that holds for every higher one too.
fn least_where(holds: impl Fn(f64) -> bool) -> f64 {
    let halve = |(low, high): (f64, f64), _| {
        let middle = low.midpoint(high);
        if holds(middle) { (low, middle) } else { (middle, high) }
    };
    (0..50).fold((-30.0, 30.0), halve).1
}

/// A standard normal number by Box and Muller, from SplitMix64 hashes of the pair. Hashing keeps a
/// pair's draw the same whichever other pairs are in reach.
fn normal(seed: u64, a: Node, b: Node) -> f64 {
    let mix = |state: u64| {
        let z = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        z ^ (z >> 31)
    };
    let first = mix(mix(seed) ^ ((a as u64) << 32 | b as u64));
    let [u, v] = [first, mix(first)].map(|bits| ((bits >> 11) as f64 + 0.5) / (1u64 << 53) as f64);
    (-2.0 * u.ln()).sqrt() * (TAU * v).cos()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bit_error_rate_matches_published_values() {
        assert!((bit_error_rate(0.0) / 1.6153e-4 - 1.0).abs() < 1e-4);
        assert!((bit_error_rate(-1.0) / 1.1489e-3 - 1.0).abs() < 1e-4);
    }

    /// Far-apart pairs of nodes, each 100 m long, where the mean signal equals the noise.
    fn pairs_at_zero_decibels(sigma: f64) -> Vec<Edge> {
        let at = |node: u32| Point::new(100.0 * f64::from(node % 2), 1e4 * f64::from(node / 2));
        let spec = ShadowingSpec { sigma, ..ShadowingSpec::default() };
        edges(&Scenario::default(), &spec, &(0..8000).map(at).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn without_shadows_a_link_costs_what_its_frames_imply() {
        // (1 − 1.6153e-4)^(−2·360) = 1.1234, or 144/128.
        let edges = pairs_at_zero_decibels(0.0);
        assert_eq!((edges.len(), edges[0]), (4000, (0, 1, 1.125)));
    }

    #[test]
    fn a_sample_tells_only_what_is_clearly_past_a_limit() {
        // Degrees from 0 to 200 make 5 million edges among 100,000 nodes.
        let passes = |limit| surely_passes(limit, 100_000, |node| node * 7919 % 201);
        assert!(passes(4_000_000) && !passes(5_000_000));
    }

    #[test]
    fn shadows_are_normal() {
        // An ETX of 4 needs −1.30 dB, which is 0.325 deviations below the mean: Φ(0.325) = 0.627.
        let share = pairs_at_zero_decibels(4.0).len() as f64 / 4000.0;
        assert!((share - 0.627).abs() < 0.025, "{share}");
    }
}
