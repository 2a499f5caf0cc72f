//! A workbench for planning joins inside wireless sensor networks.
//!
//! This crate gathers the workspace under one name and lists the built-in planners. [`runner`] does
//! the work in memory, [`results`] keeps it in folders, and [`cli`] is the command line.
//!
//! ```
//! use joinbench::runner::{Options, compare, load};
//!
//! let mut scenario = joinbench::model::Scenario::default();
//! scenario.network.nodes = Some(500);
//! scenario.network.radius = 0.8;
//! let mut options = Options::default();
//! options.simulate = false;
//!
//! let registry = joinbench::registry();
//! let planners = registry.select(&["centroid".to_owned(), "heuristic".to_owned()])?;
//! let compared = compare(&load(scenario)?, &registry, &planners, &options, &|_step| ())?;
//! assert!(compared.comparison.runs.iter().all(|run| run.cost.is_some()));
//! # Ok::<(), joinbench::runner::RunError>(())
//! ```

#![deny(missing_docs)]

pub mod cli;
pub mod results;

pub use joinbench_ceiling as ceiling;
pub use joinbench_cost as cost;
pub use joinbench_formats as formats;
pub use joinbench_geometry as geometry;
pub use joinbench_layout as layout;
pub use joinbench_model as model;
pub use joinbench_planner as planner;
pub use joinbench_plots as plots;
pub use joinbench_records as records;
pub use joinbench_routing as routing;
pub use joinbench_runner as runner;
pub use joinbench_sim as sim;
pub use joinbench_suite as suite;

use joinbench_baselines as baselines;
use runner::{Registry, RunError};

/// Every built-in planner. Add your own to it to run them side by side.
pub fn registry() -> Registry {
    built_in().expect("the built-in planners have distinct names")
}

/// Describes this build, with the commit that it was made from, and this machine.
pub fn provenance() -> records::Provenance {
    runner::provenance(option_env!("JOINBENCH_COMMIT"))
}

fn built_in() -> Result<Registry, RunError> {
    let mut registry = Registry::default();
    registry.add(baselines::Naive)?;
    registry.add(baselines::BaseStation)?;
    registry.add(baselines::SinkRegion)?;
    registry.add(baselines::Centroid)?;
    registry.add(baselines::PathJoin)?;
    registry.add_tunable(joinbench_heuristic::Heuristic)?;
    registry.add(joinbench_exhaustive::BruteForce)?;
    registry.add(joinbench_exhaustive::Exhaustive)?;
    registry.add_tunable(joinbench_gradient::Gradient)?;
    registry.add_tunable(joinbench_variational::Variational)?;
    registry.add(baselines::Median)?;
    registry.add(baselines::HillClimb)?;
    registry.add(baselines::Spring)?;
    registry.add_tunable(joinbench_graph_dp::GraphDp)?;
    registry.add_tunable(joinbench_ilp::Ilp)?;
    registry.add_tunable(joinbench_split::Split)?;
    registry.add(joinbench_split_exact::SplitExact)?;
    registry.add_tunable(joinbench_partition::Partition)?;
    registry.add_tunable(joinbench_partition::Ght)?;
    registry.add_tunable_for_lifetime(joinbench_rotation::Balanced)?;
    registry.add_tunable_for_lifetime(joinbench_rotation::Rotation)?;
    Ok(registry)
}
