//! What `inspect` says of measured links.

use joinbench_formats::LinkLayout;
use joinbench_geometry::SpatialIndex;
use joinbench_model::{Deployment, LeastCosts, Network, Node};
use serde::Serialize;

use super::positions::rounded_up;
use crate::cli::table;

/// The values of `max_etx` that are shown beside the scenario's.
const LIMITS: [f64; 5] = [1.25, 2.0, 4.0, 8.0, 16.0];
/// Pairs this nearly as far apart are within the same radius, as in a unit disk.
const TOLERANCE: f64 = 1.0 + 1e-9;

#[derive(Serialize)]
pub struct Links {
    #[serde(flatten)]
    layout: LinkLayout,
    max_etx: f64,
    at_max_etx: Vec<Connectivity>,
    /// Against the links within `max_etx`.
    best_disk: Option<DiskFit>,
}

#[derive(Serialize)]
struct Connectivity {
    max_etx: f64,
    links: usize,
    components: usize,
    largest_component: usize,
    /// The most hops from a node at the edge of the largest component.
    depth: usize,
}

#[derive(Debug, Default, PartialEq, Serialize)]
struct DiskFit {
    radius: f64,
    /// The pairs within the radius that are no links.
    invented: usize,
    /// The links that are longer.
    missed: usize,
}

pub fn measure(layout: LinkLayout, deployment: &Deployment, max_etx: f64) -> anyhow::Result<Links> {
    let mut limits = [&LIMITS[..], &[max_etx]].concat();
    limits.sort_by(f64::total_cmp);
    limits.dedup();
    let mut links = Links { layout, max_etx, at_max_etx: Vec::new(), best_disk: None };
    for limit in limits {
        let network = Network::measured(deployment.clone(), limit)?;
        links.at_max_etx.push(connectivity(&network, limit));
        if limit == max_etx && network.has_positions() {
            links.best_disk = Some(best_disk(&network));
        }
    }
    Ok(links)
}

fn connectivity(network: &Network, max_etx: f64) -> Connectivity {
    let components = network.components();
    let farthest = |from: Node| {
        let mut search = LeastCosts::priced(network, [(from, 0.0)], |_, _, _| 1.0);
        let last = search.by_ref().last().unwrap_or(from);
        (last, search.cost(last))
    };
    Connectivity {
        max_etx,
        links: network.link_count(),
        components: components.len(),
        largest_component: components[0].len(),
        depth: farthest(farthest(components[0][0]).0).1 as usize,
    }
}

/// The least radius that gets the fewest pairs wrong. It is the length of some link, or 0.
fn best_disk(network: &Network) -> DiskFit {
    let distance = |[a, b]: [Node; 2]| network.position(a).distance(network.position(b));
    let mut lengths: Vec<f64> = network.all_links().map(|link| distance(link.ends)).collect();
    lengths.sort_by(f64::total_cmp);
    let index = &SpatialIndex::new(network.positions());
    let pairs_within = |radius: f64| {
        network.nodes().flat_map(move |a| {
            let near = index.within(network.position(a), radius * TOLERANCE);
            near.filter(move |&b| a < b).map(move |b| [a, b])
        })
    };
    // A disk with twice as many pairs as there are links does no better than none.
    let radii = &lengths[..lengths
        .partition_point(|&radius| pairs_within(radius).nth(2 * lengths.len()).is_none())];
    let mut apart: Vec<f64> =
        radii.last().into_iter().flat_map(|&radius| pairs_within(radius)).map(distance).collect();
    apart.sort_by(f64::total_cmp);
    let fit = |&radius: &f64| {
        let [pairs, links] = [&apart, &lengths]
            .map(|all| all.partition_point(|&length| length <= radius * TOLERANCE));
        DiskFit { radius, invented: pairs.saturating_sub(links), missed: lengths.len() - links }
    };
    let none = DiskFit { missed: lengths.len(), ..DiskFit::default() };
    radii.iter().map(fit).fold(none, |best, next| {
        if next.invented + next.missed < best.invented + best.missed { next } else { best }
    })
}

impl Links {
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let mut rows = vec![("Links read as", self.layout.description.clone())];
        rows.extend(self.layout.columns.iter().map(|column| (column.role, column.source.clone())));
        let [two_way, one_way] = [self.layout.two_way, self.layout.one_way].map(table::count);
        rows.push((
            "Pairs heard",
            format!("{two_way} both ways, and {one_way} one way only, which are no links"),
        ));
        rows.extend(self.best_disk.as_ref().map(|fit| {
            let [invented, missed] = [fit.invented, fit.missed].map(table::count);
            let (radius, limit) = (rounded_up(fit.radius), self.max_etx);
            ("Best disk", format!("radius {radius} invents {invented} links and misses {missed}, at max_etx {limit}"))
        }));
        rows
    }

    pub fn table(&self) -> String {
        let rows = self.at_max_etx.iter().map(|at| {
            let counts = [at.links, at.components, at.largest_component, at.depth];
            [at.max_etx.to_string()].into_iter().chain(counts.map(table::count)).collect()
        });
        format!(
            "\n{}",
            table::render(&["max_etx", "links", "components", "largest", "depth"], 1, rows)
        )
    }
}
