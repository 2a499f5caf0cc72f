//! Planning on the network itself, with a lower bound over every region size.
//!
//! The bound holds under any routing, link costs and memories, and proves the plan where it meets
//! its cost. Each step's argument stands beside its code:
//!
//! 1. `bound_tables` rules out most nodes and sizes.
//! 2. Over the rest, `legs` and `tails` tabulate walks, and `relaxation` joins them into a bound
//!    and the skeleton of a plan.
//! 3. `size_range` and `one_size` narrow the sizes and junctions until none can win. With unequal
//!    memories, `room_range` narrows the region's total memory instead.
//! 4. Where a gap remains, `local_search` polishes the plans and `enumeration` tries small regions.
//! 5. `node_branching` divides what is left by entries and nodes, with the bound of `dual_ascent`.

#![deny(missing_docs)]

mod arms;
mod bound_tables;
mod candidate;
mod digraph;
mod dual_ascent;
mod enumeration;
mod legs;
mod levels;
mod limits;
mod local_search;
mod node_branching;
mod one_size;
mod relaxation;
mod room_range;
mod rooms;
mod settings;
mod size_bounds;
mod size_range;
mod solver;
mod subgraph;
mod subproblem;
mod tails;
mod thresholds;
mod zone;

use joinbench_model::Routing;
use joinbench_planner::{Outcome, Planner, Problem, Search, Tunable, require_within};

use crate::bound_tables::BoundTables;
use crate::limits::Limits;
pub use crate::settings::Settings;
use crate::solver::Solver;

/// The recommended planner: dynamic programming over real routes, then local search.
#[derive(Clone, Copy, Debug, Default)]
pub struct GraphDp;

impl Planner for GraphDp {
    fn name(&self) -> &str {
        "graph-dp"
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn guarantee(&self) -> &str {
        "a lower bound on every region, which often proves its own the best"
    }

    /// GPSR's detours leave the most gaps. There it starts from the paper's plans, and so cannot
    /// end worse than them.
    fn warm_starts(&self, problem: &Problem) -> Vec<&'static str> {
        match problem.instance.routing == Routing::Gpsr {
            true => vec!["centroid", "path-join", "heuristic", "exhaustive"],
            false => Vec::new(),
        }
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        self.plan_with(&Settings::default(), problem, search)
    }
}

impl Tunable for GraphDp {
    type Settings = Settings;

    const SETTINGS: &'static [(&'static str, &'static str)] = &[
        ("floors", "the most thresholds tried for one range of sizes"),
        ("junctions", "the best junctions of each table at which plans are made"),
        ("polish", "the nodes that one local search may visit"),
        ("table", "the most entries in one table, at 8 bytes each"),
        ("branching", "the evaluations after which ranges of sizes are no longer halved"),
        ("enumeration", "the most steps spent on enumerating small regions"),
        ("ascent", "the most evaluations of a round of branching by entries and nodes"),
    ];

    fn validate(settings: &Settings) -> Result<(), String> {
        require_within("floors", settings.floors, 1..=1000)?;
        require_within("junctions", settings.junctions, 1..=100_000)?;
        require_within("table", settings.table, 0..=1_000_000_000)
    }

    fn plan_with(&self, settings: &Settings, problem: &Problem, search: &Search) -> Outcome {
        let (tables, workloads) = (BoundTables::new(problem), problem.instance.workloads());
        let Some(mut solver) = Solver::new(&tables, &workloads, Limits { search, settings }) else {
            return Outcome::no_room();
        };
        if tables.has_equal_memories {
            solver.explore_sizes(&workloads);
        } else {
            solver.explore_rooms(&workloads);
        }
        solver.polish_best();
        solver.enumerate();
        let open = std::mem::take(&mut solver.open);
        solver.open = solver.branch_on_nodes(open);
        solver.conclude()
    }
}
