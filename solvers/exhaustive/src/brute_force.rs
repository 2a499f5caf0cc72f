use joinbench_geometry::{Geodesic, Measure};
use joinbench_model::{Node, Workload};
use joinbench_planner::{Outcome, Planner, Problem, Search};
use rayon::prelude::*;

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
            for batch in junctions.chunks(BATCH).take_while(|_| !search.is_out_of_time()) {
                let found = batch
                    .par_iter()
                    .map(|&junction| enumerate(&field, workload, junction, best, search));
                if let Some(better) =
                    found.reduce_with(Quartet::cheaper).filter(|found| found.cost < best.cost)
                {
                    best = better;
                    search.improved(best.plan(problem));
                }
            }
        }
        search.conclude(best.plan(problem))
    }
}

fn enumerate(
    field: &Field<'_>,
    workload: &Workload,
    junction: Node,
    mut best: Quartet,
    search: &Search,
) -> Quartet {
    let (spots, hub) = (&field.spots, field.spots[junction]);
    let legs: Vec<Measure> =
        spots.iter().map(|spot| Geodesic::new(spot.at, hub.at).measure()).collect();
    for size in (workload.least_size..=spots.len()).take_while(|_| !search.is_out_of_time()) {
        for (entry_r, (spot_r, &leg_r)) in spots.iter().zip(&legs).enumerate() {
            for (entry_s, (spot_s, &leg_s)) in spots.iter().zip(&legs).enumerate() {
                let Some(region) =
                    field.model.region_cost(workload, leg_r + leg_s, hub.reach, size)
                else {
                    continue;
                };
                let cost = spot_r.entering[0] + spot_s.entering[1] + region;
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
        search.count(spots.len().pow(2) as u64);
    }
    best
}
