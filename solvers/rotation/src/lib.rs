//! Schedules of placements that prolong a network's life.
//!
//! A fixed region wears out its own nodes. A linear program shares time among many placements so
//! that the most worn node lasts longest, and its prices for the nodes suggest new placements.

mod atlas;
mod generation;
mod master;
mod moves;
mod pricing;
#[cfg(test)]
mod tests;
mod timetable;
mod wear;

use joinbench_layout::Region;
use joinbench_model::Placement;
use joinbench_planner::{Outcome, Planner, Problem, Search};

use generation::Generator;
use master::Mix;
use timetable::Timetable;
use wear::Column;

/// Shifts are dropped only while moves cost more than this share of the lifetime.
const TOLERATED_LOSS: f64 = 0.08;

/// The `rotation` planner. It puts off the first death, at the price of more traffic.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rotation;

impl Planner for Rotation {
    fn name(&self) -> &str {
        "rotation"
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn warm_starts(&self, _problem: &Problem) -> Vec<&'static str> {
        vec!["graph-dp"]
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        match best_timetable(problem, search).and_then(Timetable::into_plan) {
            Some(plan) => search.conclude(plan),
            None => Outcome::no_room(),
        }
    }
}

fn best_timetable(problem: &Problem, search: &Search) -> Option<Timetable> {
    let first = first_column(problem, search)?;
    let report = |mix: &Mix| {
        Timetable::sketch(problem, mix)
            .into_plan()
            .into_iter()
            .for_each(|plan| search.improved(plan));
    };
    let mix = Mix::new(vec![(first.clone(), 1.0)], problem.network().node_count());
    report(&mix);
    let generator = (mix.peak > 0.0).then(|| Generator::new(problem, search, first.clone()));
    let Some(mut generator) = generator.flatten() else {
        return Some(Timetable::fixed(problem, &first));
    };
    let mut next = Some(generator.run(mix, report));
    let mut best = Timetable::fixed(problem, &generator.hardiest);
    // With small batteries the moves matter, and fewer, longer shifts can last longer.
    while let Some(mix) = next {
        let timetable = Timetable::new(problem, &mix, search);
        let is_settled = timetable.lifetime >= timetable.ideal * (1.0 - TOLERATED_LOSS)
            || timetable.ideal <= best.lifetime;
        if timetable.lifetime > best.lifetime {
            best = timetable;
        }
        next = if is_settled { None } else { mix.thinned(search) };
    }
    Some(best)
}

/// The warm start that lasts longest, or else a compact region round the sink.
fn first_column(problem: &Problem, search: &Search) -> Option<Column> {
    let sink = problem.instance.sink;
    let mut starts = search.warm_starts().to_vec();
    if starts.is_empty() {
        starts.extend(problem.instance.workloads().iter().map(|workload| {
            let region = Region::around(&problem.instance, workload.stored, sink).into_nodes();
            Placement::new(region, [sink; 2], workload.stored)
        }));
    }
    let columns = starts.into_iter().map(|placement| Column::new(problem, placement));
    columns.min_by(|a, b| a.peak().total_cmp(&b.peak()))
}
