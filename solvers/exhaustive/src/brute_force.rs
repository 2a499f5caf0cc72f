use joinbench_geometry::{Geodesic, Measure};
use joinbench_model::{Node, Workload};
use joinbench_planner::{Outcome, Planner, Problem, Search};
use rayon::prelude::*;

use crate::min_plus::greater;
use crate::quartet::{Field, Quartet};

/// About 1.6e9 quartets: seconds.
const MAX_NODES_BY_DEFAULT: usize = 200;
/// About 6e10 quartets: minutes.
const MAX_NODES_ON_REQUEST: usize = 500;
/// The junctions tried between reports of the best plan.
const BATCH: usize = 16;

/// The plain O(n⁴) enumeration, with each junction's legs tabulated once.
#[derive(Clone, Copy, Debug, Default)]
pub struct BruteForce;

impl Planner for BruteForce {
    fn name(&self) -> &str {
        "brute-force"
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn guarantee(&self) -> &str {
        "the best quartet in the geometric model, by trying them all"
    }

    fn needs_positions(&self) -> bool {
        true
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn declines(&self, problem: &Problem, requested: bool) -> Option<String> {
        let nodes = problem.network().node_count();
        (nodes > if requested { MAX_NODES_ON_REQUEST } else { MAX_NODES_BY_DEFAULT }).then(|| {
            format!(
                "{nodes} nodes make about {:.0e} quartets; it takes {MAX_NODES_BY_DEFAULT} nodes, or \
                 {MAX_NODES_ON_REQUEST} when named, and exhaustive finds the same optimum",
                (nodes as f64).powi(4)
            )
        })
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        let field = Field::new(problem, search);
        let Some(mut best) = field.best_legless() else { return Outcome::no_room() };
        search.improved(best.plan(problem));
        let junctions: Vec<Node> = problem.network().nodes().collect();
        for workload in &field.workloads {
            for batch in junctions.chunks(BATCH).take_while(|_| !search.should_stop()) {
                let found: Vec<(Quartet, u64)> = (batch.par_iter())
                    .map(|&junction| enumerate(&field, workload, junction, best, search))
                    .collect();
                search.count(found.iter().map(|&(_, quartets)| quartets).sum());
                let better = found.iter().map(|&(quartet, _)| quartet).fold(best, Quartet::cheaper);
                if better.cost < best.cost {
                    best = better;
                    search.improved(best.plan(problem));
                }
            }
        }
        search.conclude(best.plan(problem))
    }
}

/// The best quartet with this junction, or `best`, and how many were tried.
fn enumerate(
    field: &Field<'_>,
    workload: &Workload,
    junction: Node,
    mut best: Quartet,
    search: &Search,
) -> (Quartet, u64) {
    let (model, spots, hub) = (field.model, &field.spots, field.spots[junction]);
    let legs: Vec<Measure> =
        spots.iter().map(|spot| Geodesic::new(spot.at, hub.at).measure()).collect();
    let entering_s: Vec<f64> = spots.iter().map(|spot| spot.entering[1]).collect();
    let (mut costs, mut tried) = (vec![0.0; spots.len()], 0);
    for size in (workload.least_size..=spots.len()).take_while(|_| !search.should_stop()) {
        let (room, allowance) = (size as f64 * model.hop_length, model.leg_allowance(size));
        let (spread, price) =
            (workload.per_link * (size - 1) as f64, model.moment_price(workload, size));
        for (entry_r, (spot_r, &leg_r)) in spots.iter().zip(&legs).enumerate() {
            // `GeometricModel::region_cost` without its branch, so that the row is vectorised.
            for ((cost, &leg_s), entering_s) in costs.iter_mut().zip(&legs).zip(&entering_s) {
                let Measure { length, moment } = leg_r + leg_s;
                let moment =
                    moment + model.remainder_moment(greater(room - length, 0.0), hub.reach);
                let fitting = spot_r.entering[0] + entering_s + spread + price * moment;
                *cost = if length <= allowance { fitting } else { f64::INFINITY };
            }
            for (entry_s, &cost) in costs.iter().enumerate() {
                if cost < best.cost {
                    best = Quartet {
                        cost,
                        entries: [entry_r, entry_s],
                        junction,
                        size,
                        workload: *workload,
                    };
                }
            }
        }
        tried += spots.len().pow(2) as u64;
    }
    (best, tried)
}
