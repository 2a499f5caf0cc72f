//! The hop tables against walking each route.

use std::time::Instant;

use joinbench::model::{Scenario, Table};
use joinbench::routing::HopTables;
use rayon::prelude::*;

use crate::timing::{problem, time};
use crate::walker;

pub fn against_walking() {
    for seed in 1..=3 {
        let mut scenario = Scenario::default();
        (scenario.network.radius, scenario.network.seed) = (0.13, seed);
        let problem = problem(scenario);
        let (instance, tables) = (&problem.instance, problem.hop_tables());
        let shared = time(|| HopTables::new(instance, &problem.router));

        let walker = walker::Walker::new(problem.network());
        let walk_all = |node: usize| {
            for table in Table::BOTH {
                let sources = instance.sources(table);
                let hops: u64 = sources.iter().map(|&source| walker.hops(source, node)).sum();
                assert_eq!(
                    hops as f64 / sources.len() as f64,
                    tables.from_table[table.index()][node]
                );
            }
            assert_eq!(walker.hops(node, instance.sink), u64::from(tables.to_sink[node]));
        };
        let started = Instant::now();
        problem.network().nodes().into_par_iter().for_each(walk_all);
        let walked = started.elapsed().as_secs_f64();
        let sources = Table::BOTH.map(|table| instance.sources(table).len());
        println!(
            "  seed {seed}, sources {sources:?}: {shared:.3} s, against {walked:.2} s walking, {:.1}x",
            walked / shared
        );
    }
}
