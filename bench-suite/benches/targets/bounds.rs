//! How close `graph-dp` comes to its own bound.

use joinbench::model::{Routing, Scenario};
use joinbench::records::{BestKnown, Run};
use joinbench::runner::Trials;

use crate::timing::problem;

/// The paper's experiment: seeds 1 to 8 and nine selectivities.
pub fn on_the_papers_fields() {
    for routing in [Routing::Shortest, Routing::Gpsr] {
        for radius in [0.13, 0.15, 0.18] {
            report(routing, radius, 1..=8, 9);
        }
    }
}

/// Barely connected fields that the paper's experiment does not have.
pub fn on_other_seeds() {
    report(Routing::Gpsr, 0.13, 101..=108, 5);
}

/// `steps` selectivities go from 1e-6 to 1e-2.
fn report(routing: Routing, radius: f64, seeds: impl Iterator<Item = u64>, steps: i32) {
    let registry = joinbench::registry();
    let selected = registry.select(&["graph-dp".to_owned()]).expect("it is registered");
    let run = |(seed, step): (u64, i32)| {
        let mut scenario = Scenario::default();
        scenario.query.selectivity =
            10_f64.powf(4.0 * f64::from(step) / f64::from(steps - 1) - 6.0);
        (scenario.network.seed, scenario.network.radius) = (seed, radius);
        scenario.network.routing = routing;
        Trials::new(&problem(scenario), &registry, None).run(&selected[0]).run
    };
    let mut runs: Vec<Run> =
        seeds.flat_map(|seed| (0..steps).map(move |step| (seed, step))).map(run).collect();
    let gaps: Vec<f64> = runs.iter().filter_map(|run| BestKnown::of([run]).open_gap()).collect();
    runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
    println!(
        "  {routing:?}, radius {radius}: {} of {} proven, widest gap {:.3}%, median {:.2} s, longest {:.2} s",
        gaps.iter().filter(|&&gap| gap == 0.0).count(),
        runs.len(),
        100.0 * gaps.iter().copied().fold(0.0, f64::max),
        runs[runs.len() / 2].seconds,
        runs[runs.len() - 1].seconds,
    );
}
