//! How runtime grows with the network.

use std::collections::HashSet;

use joinbench_records::Status;

use super::{Cell, Table};
use crate::statistics::{self, Estimate, by_seed};
use crate::view::{Group, Sample, View};

/// The runs whose runtime is the planner's own, and not the time limit's.
pub fn finished<'a>(view: &'a View) -> Group<'a> {
    view.all()
        .only(|s| s.run.status != Status::TimeLimit && s.seconds().is_some_and(|time| time > 0.0))
}

/// Any line passes through two points, so they say nothing about a law of growth.
pub const MIN_SIZES: usize = 3;

/// Fits an exponent to each seed that has runs at enough sizes, and averages them.
pub fn exponent(runs: &Group) -> Option<Estimate> {
    let point =
        |s: &&Sample| (s.record.seed, (s.record.setting.network.nodes as f64, s.run.seconds));
    let mut seeds = by_seed(runs.samples.iter().map(point));
    seeds.retain(|points| {
        points.iter().map(|(nodes, _)| nodes.to_bits()).collect::<HashSet<_>>().len() >= MIN_SIZES
    });
    Estimate::of(
        &seeds.iter().filter_map(|points| statistics::exponent(points)).collect::<Vec<_>>(),
    )
}

pub fn table(view: &View) -> Table {
    let caption = "The exponent of runtime in the number of nodes, fitted to each seed by least \
                   squares on the logarithms.";
    let (mut table, finished) =
        (Table::new("exponents", format!("{caption} {}", view.method(false))), finished(view));
    for (planner, shown) in view.planners.iter().enumerate() {
        let runs = finished.of(planner);
        let sizes = || runs.samples.iter().map(|sample| sample.record.setting.network.nodes as u64);
        if let Some(exponent) = exponent(&runs) {
            table.push([
                ("planner", Cell::planner(shown)),
                ("exponent", Cell::Mean(Some(exponent))),
                ("smallest", Cell::Count(sizes().min())),
                ("largest", Cell::Count(sizes().max())),
            ]);
        }
    }
    table
}
