//! The model's cost, made smooth, with its gradient.

use joinbench_cost::GeometricModel;
use joinbench_geometry::Point;
use joinbench_model::Workload;

use crate::Bend;
use crate::candidate::Quartet;

/// The cost of a quartet, which tends to the model's as `softness` ε tends to zero.
///
/// Lengths have a kink at zero. A distance d from a source becomes √(d² + ε²). A leg's length ℓ
/// becomes ℓ²/√(ℓ² + ε²), which favours neither long legs nor absent ones. Legs that pass their
/// limit by x pay x²/2ε at the rate of all traffic together, which keeps x below about ε.
pub(crate) struct Objective<'a> {
    pub(crate) model: &'a GeometricModel,
    pub(crate) workload: &'a Workload,
    pub(crate) bends: &'a [Bend; 2],
    pub(crate) softness: f64,
}

pub(crate) struct Evaluation {
    pub(crate) cost: f64,
    /// The cost's derivative by each part of the quartet.
    pub(crate) slope: Quartet,
    /// See `Candidate::floor`. It is not finite when there are no results.
    pub(crate) floor: f64,
}

/// The moment of the tail and the disk, with its derivatives.
struct Remainder {
    moment: f64,
    by_left: f64,
    by_reach: f64,
}

impl Objective<'_> {
    /// The cost of moving every tuple and every result one unit of length.
    pub(crate) fn rate(&self) -> f64 {
        let Workload { tuples, results, .. } = *self.workload;
        (tuples[0] + tuples[1] + results) / self.model.hop_length
    }

    pub(crate) fn evaluate(&self, quartet: &Quartet) -> Evaluation {
        let Quartet { entries, junction, size } = *quartet;
        let (hop, reach) = (self.model.hop_length, junction.norm());
        let price = self.workload.results / (size * hop * hop);
        let legs = [0, 1].map(|leg| self.bends[leg].measure(entries[leg], junction));
        let soft_lengths =
            legs.map(|[length, _]| length.value.powi(2)).map(|square| square / self.soften(square));
        let left = size * hop - soft_lengths[0] - soft_lengths[1];
        let rest = self.remainder(left, reach);
        let overflow = (-left).max(0.0);
        let resistance = self.rate() * overflow / self.softness;
        let by_left = price * rest.by_left - resistance;

        let mut slope = Quartet::default();
        let (mut routes, mut moment, mut by_reach) = (0.0, rest.moment, price * rest.by_reach);
        for (leg, [length, own]) in legs.into_iter().enumerate() {
            // The length that smoothing changes lies at the junction.
            let added = soft_lengths[leg] - length.value;
            moment += own.value + added * reach;
            by_reach += price * added;
            let share = length.value / self.soften(length.value.powi(2));
            let stretch = share * (2.0 - share * share);
            let by_length = price * reach * (stretch - 1.0) - by_left * stretch;
            let by_end = |end: usize| length.by_ends[end] * by_length + own.by_ends[end] * price;
            let (route, by_entry) = self.route(leg, entries[leg]);
            routes += route;
            slope.entries[leg] = by_entry + by_end(0);
            slope.junction = slope.junction + by_end(1);
        }
        slope.junction = slope.junction + junction.direction().unwrap_or_default() * by_reach;
        slope.size = self.workload.per_link - price * moment / size + by_left * hop;
        let spread = self.workload.per_link * (size - 1.0);
        let cost = routes + spread + price * moment + resistance * overflow / 2.0;
        Evaluation { cost, slope, floor: by_left / price }
    }

    /// N·d(table, entry)/hop and its gradient.
    fn route(&self, table: usize, entry: Point) -> (f64, Point) {
        let sources = &self.model.sources[table];
        let (mut total, mut pull) = (0.0, Point::ORIGIN);
        for (&source, rate) in sources.iter().zip(&self.model.rates[table]) {
            let distance = self.soften(entry.distance_squared(source));
            total += rate * distance;
            pull = pull + (entry - source) * (rate / distance);
        }
        let rate = self.workload.tuples[table] / (self.model.hop_length * sources.len() as f64);
        (total * rate, pull * rate)
    }

    fn remainder(&self, left: f64, reach: f64) -> Remainder {
        if left < 0.0 {
            return Remainder { moment: left * reach, by_left: reach, by_reach: left };
        }
        let moment = self.model.remainder_moment(left, reach);
        if left <= reach {
            return Remainder { moment, by_left: reach - left, by_reach: left };
        }
        let radius = self.model.disk_radius((left - reach) / self.model.hop_length);
        Remainder { moment, by_left: radius, by_reach: reach - radius }
    }

    fn soften(&self, length_squared: f64) -> f64 {
        (length_squared + self.softness * self.softness).sqrt()
    }
}

#[cfg(test)]
mod tests {
    use joinbench_planner::testing::random_problem;
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;
    use crate::Candidate;

    fn coordinates(quartet: &mut Quartet) -> [&mut f64; 7] {
        let Quartet { entries: [r, s], junction, size } = quartet;
        [&mut r.x, &mut r.y, &mut s.x, &mut s.y, &mut junction.x, &mut junction.y, size]
    }

    /// Every kind of leg, with regions that overflow, end in a tail and end in a disk.
    fn for_each_case(softness: f64, mut check: impl FnMut(&Objective, Quartet)) {
        let mut rng = ChaCha8Rng::seed_from_u64(3);
        let arch =
            Bend::through(&[[0.0, 0.0], [1.0, 1.0], [2.0, 0.5], [3.0, 0.0]].map(Point::from));
        for seed in 0..12 {
            let problem = random_problem(seed, 60);
            let workload = &problem.instance.workloads()[0];
            for bend in [Bend::Geodesic, Bend::straight(), arch.clone()] {
                let bends = &[bend.clone(), bend];
                let objective = Objective { model: &problem.geometry, workload, bends, softness };
                for _ in 0..30 {
                    let [r, s, junction] = [(); 3].map(|()| {
                        Point::new(rng.random_range(-0.3..1.0), rng.random_range(-0.3..1.0))
                    });
                    let size = f64::from(rng.random_range(2..30));
                    check(&objective, Quartet { entries: [r, s], junction, size });
                }
            }
        }
    }

    #[test]
    fn the_gradient_matches_central_differences() {
        const STEP: f64 = 1e-6;
        for_each_case(0.05, |objective, quartet| {
            let mut slope = objective.evaluate(&quartet).slope;
            for (axis, analytic) in coordinates(&mut slope).into_iter().enumerate() {
                let cost = |step: f64| {
                    let mut moved = quartet;
                    *coordinates(&mut moved)[axis] += step;
                    objective.evaluate(&moved).cost
                };
                let numeric = (cost(STEP) - cost(-STEP)) / (2.0 * STEP);
                let tolerance = 1e-5 * (objective.rate() + numeric.abs());
                assert!(
                    (*analytic - numeric).abs() < tolerance,
                    "{analytic} {numeric} {quartet:?}"
                );
            }
        });
    }

    #[test]
    fn without_softness_it_is_the_evaluator_s_cost() {
        let mut compared = 0;
        for_each_case(1e-9, |objective, quartet| {
            let Objective { model, workload, bends, .. } = *objective;
            let exact = Candidate::new(model, *workload, bends.clone(), quartet);
            if exact.quartet == quartet {
                assert!((objective.evaluate(&quartet).cost / exact.cost - 1.0).abs() < 1e-9);
                compared += 1;
            }
        });
        assert!(compared > 300);
    }
}
