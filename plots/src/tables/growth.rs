//! How runtime grows with the network.

use joinbench_records::Status;

use super::{Cell, Table};
use crate::statistics::{self, Estimate, by_seed};
use crate::view::{Group, Sample, View};

/// The runs whose runtime is the planner's own, and not the time limit's.
pub fn finished<'a>(view: &'a View) -> Group<'a> {
    view.all()
        .only(|s| s.run.status != Status::TimeLimit && s.seconds().is_some_and(|time| time > 0.0))
}

/// One exponent is fitted to each seed's runs.
pub fn exponent(runs: &Group) -> Option<Estimate> {
    let point =
        |s: &&Sample| (s.record.seed, (s.record.setting.network.nodes as f64, s.run.seconds));
    let seeds = by_seed(runs.samples.iter().map(point));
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
