//! The planners' own times.

use joinbench::model::{Mode, Routing, Scenario};
use joinbench_tracking::paper_field;

use crate::timing::{problem, time_planner};

pub fn quartets() {
    let plain = time_planner("brute-force", &problem(paper_field(200, Routing::Gpsr)));
    println!("  brute-force, 200 nodes: {plain:.3} s");
    for mode in [Mode::Stream, Mode::Static] {
        for selectivity in [1e-6, 1e-5, 5e-5, 8e-5, 1e-4, 1.2e-4, 2e-4, 1e-3, 1e-2] {
            let mut scenario = paper_field(10_000, Routing::Gpsr);
            (scenario.query.mode, scenario.query.selectivity) = (mode, selectivity);
            let pruned = time_planner("exhaustive", &problem(scenario));
            println!(
                "  exhaustive, 10,000 nodes, {mode:?}, selectivity {selectivity:e}: {pruned:.3} s, {:.3}x",
                pruned / plain
            );
        }
    }
}

pub fn threads() {
    let [small, large] =
        [10_000, 100_000].map(|nodes| problem(paper_field(nodes, Routing::Shortest)));
    for name in ["exhaustive", "graph-dp"] {
        let [one, two] = [1, 2].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            pool.expect("threads can start").install(|| time_planner(name, &large))
        });
        println!(
            "  {name}, 100,000 nodes: {one:.3} s on one thread, {two:.3} s on two, {:.2}x",
            one / two
        );
    }
    let [small, large] = [&small, &large].map(|problem| time_planner("graph-dp", problem));
    println!(
        "  graph-dp: {small:.3} s at 10,000 nodes, {large:.3} s at 100,000, {:.1}x",
        large / small
    );
}

/// The slope of log time against log nodes, as more nodes fill the same field at the same degree.
pub fn growth() {
    let large: &[usize] = &[2500, 5000, 10_000, 20_000, 40_000, 80_000];
    for (name, sizes) in [
        ("brute-force", &[50, 71, 100, 141, 200][..]),
        ("exhaustive", large),
        ("heuristic", large),
        ("graph-dp", large),
    ] {
        let point = |&nodes: &usize| {
            let mut scenario = Scenario::default();
            (scenario.network.nodes, scenario.network.routing) = (Some(nodes), Routing::Shortest);
            scenario.network.radius = 18.0 / (nodes as f64).sqrt();
            if nodes < 1000 {
                scenario.network.memory = 4000;
            }
            let problem = problem(scenario);
            [(problem.network().node_count() as f64).ln(), time_planner(name, &problem).ln()]
        };
        let points: Vec<[f64; 2]> = sizes.iter().map(point).collect();
        let mean = points.iter().map(|[x, _]| x).sum::<f64>() / points.len() as f64;
        let moment =
            |axis: usize| points.iter().map(|point| (point[0] - mean) * point[axis]).sum::<f64>();
        println!(
            "  {name}, {} to {} nodes: exponent {:.2}",
            sizes[0],
            sizes[sizes.len() - 1],
            moment(1) / moment(0)
        );
    }
}
