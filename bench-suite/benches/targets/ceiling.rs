//! The time of the ceiling at ten times the nodes.

use joinbench::ceiling::Ceiling;
use joinbench::model::{Routing, Scenario, Stop};
use joinbench::planner::Problem;

use crate::timing::{problem, time};

/// The crowded field has the same area and degree as the first, and so ten times the sources.
pub fn growth() {
    for seed in 1..=3 {
        let [ordinary, crowded] = [(10_000, 0.18), (100_000, 0.057)].map(|(nodes, radius)| {
            let mut scenario = Scenario::default();
            let network = &mut scenario.network;
            (network.nodes, network.radius) = (Some(nodes), radius);
            (network.seed, network.routing) = (seed, Routing::Shortest);
            let Problem { scenario, instance, router, .. } = &problem(scenario);
            time(|| Ceiling::find(scenario, instance, router, &Stop::default()))
        });
        println!("  seed {seed}: {ordinary:.2} s to {crowded:.2} s, {:.1}x", crowded / ordinary);
    }
}
