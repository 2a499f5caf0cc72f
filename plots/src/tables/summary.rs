//! What each planner's plans cost, against what, and why.

use std::collections::BTreeMap;

use joinbench_records::experiment::Results;
use joinbench_records::{RadioMeasures, Status};

use super::build::named;
use super::{Cell, Table, keyed, planner_rows};
use crate::view::{Group, Sample, View};
use crate::{Options, PlotError};

/// Each planner's mean cost, gap and runtime, with its counts of runs that went wrong.
/// It has every column; [`Table::for_reading`] keeps those worth showing.
pub fn summary(results: &Results, options: &Options) -> Result<Table, PlotError> {
    Ok(by_planner(&View::new(results, options)?, &[]))
}

pub fn by_planner(view: &View, keys: &[usize]) -> Table {
    let caption = format!(
        "Each planner's cost and runtime, over the runs in which it made a plan. The gap is how far \
         a cost is above the bound, which no plan can beat if it fits the nodes' memory and routes \
         each table to an entry. A plan whose gap is zero is optimal. \
         Percentages are geometric means. {}",
        view.method(keys.is_empty())
    );
    let cells = |runs: &Group| {
        let with =
            |statuses: &[Status]| Cell::count(runs.count(|s| statuses.contains(&s.run.status)));
        vec![
            ("cost", Cell::Mean(runs.mean(|sample| sample.run.cost))),
            ("gap_percent", Cell::Mean(runs.mean_gap(|sample| view.region_gap(sample)))),
            ("gap_against", Cell::reference(view.reference(runs))),
            ("seconds", Cell::Mean(runs.mean(|sample| sample.seconds()))),
            ("runs", Cell::count(runs.samples.len())),
            ("failed", with(&[Status::Failed])),
            ("timed_out", with(&[Status::TimeLimit])),
            ("declined", with(&[Status::Skipped, Status::Infeasible])),
            ("gap_median_percent", Cell::Number(runs.median(|sample| view.region_gap(sample)))),
            ("gap_to_floor_percent", Cell::Mean(runs.mean_gap(|sample| sample.gap_to_floor()))),
            ("optimality_gap_percent", Cell::Mean(runs.mean_gap(|sample| sample.gap()))),
            ("optimality_gap_median_percent", Cell::Number(runs.median(|sample| sample.gap()))),
            ("bound", Cell::Number(runs.mean(|sample| sample.best_known.bound).map(|it| it.mean))),
        ]
    };
    let table = Table::new(&named("summary", keys), caption);
    keyed(view, keys, table, |group| planner_rows(view, group, cells))
}

/// What is known of each setting's optimum, where the results have a bound.
pub fn references(view: &View, keys: &[usize]) -> Table {
    if view.all().count(|sample| sample.best_known.bound.is_some()) == 0 {
        return Table::default();
    }
    let caption = format!(
        "The optimum lies between the bound and the best plan found that fits the nodes' memory. A \
         plan is optimal if it meets the bound. A proven region is the best of all regions, which \
         other kinds of plan can beat. The floor holds for the base station too. {}",
        view.method(false)
    );
    keyed(view, keys, Table::new("references", caption), |group| {
        let instances = group.instances();
        let cheapest = view.cheapest(group).first().map(|&planner| &view.planners[planner]);
        vec![vec![
            ("best_region", Cell::Mean(instances.mean(|sample| sample.best_known.best_cost))),
            ("best_plan", Cell::Mean(instances.mean(|sample| sample.best_known.best_plan))),
            ("floor", Cell::Mean(instances.mean(|sample| sample.best_known.floor))),
            ("cheapest", cheapest.map_or(Cell::text(Cell::ABSENT), Cell::planner)),
            ("proven", Cell::count(instances.count(|sample| sample.best_known.is_proven()))),
            ("instances", Cell::count(instances.samples.len())),
            ("bound", Cell::Mean(instances.mean(|sample| sample.best_known.bound))),
            ("best_plan_gap_percent", Cell::Mean(instances.mean_gap(|s| view.least_gap(s)))),
            ("optimal", Cell::count(instances.count(|s| view.least_gap(s) == Some(0.0)))),
        ]]
    })
}

pub fn causes(view: &View) -> Table {
    let caption = format!(
        "Why each planner's region costs more than the best one, in percent of the best one's \
         cost: routes that cost more than the least, the cost of crossing the region, and where it \
         lies. The three add up to the whole excess. {}",
        view.gap_method(true)
    );
    let cells = |runs: &Group| {
        let cells = runs.causes().into_iter().flatten().map(|cause| Cell::Mean(Some(cause)));
        ["detours_percent", "size_percent", "position_percent"].into_iter().zip(cells).collect()
    };
    keyed(view, &[], Table::new("causes", caption), |group| planner_rows(view, group, cells))
}

/// What each planner's plans ask of a real radio, where the results have those measures.
pub fn radio(view: &View, keys: &[usize]) -> Table {
    if view.all().count(|sample| sample.run.radio.is_some()) == 0 {
        return Table::default();
    }
    let caption = format!(
        "The hops from a tuple's arrival to its result at the sink, and the time that the busiest \
         node and its neighbours spend sending. At the highest rate they would never be silent, and \
         a real radio loses results well below it. {}",
        view.method(false)
    );
    let cells = |runs: &Group| {
        let mean = |value: fn(&RadioMeasures) -> Option<f64>| {
            Cell::Mean(runs.mean(|sample| sample.run.radio.as_ref().and_then(value)))
        };
        vec![
            ("mean_hops", mean(|radio| radio.mean_hops)),
            ("worst_hops", mean(|radio| radio.worst_hops.map(|hops| hops as f64))),
            ("airtime_seconds", mean(|radio| Some(radio.airtime_seconds))),
            ("max_rate", mean(|radio| radio.max_rate)),
        ]
    };
    keyed(view, keys, Table::new("radio", caption), |group| planner_rows(view, group, cells))
}

pub fn remarks(view: &View) -> Table {
    let mut counts: BTreeMap<(usize, String, String), usize> = BTreeMap::new();
    for sample @ Sample { run, planner, .. } in view.all().samples {
        let loss = (sample.lost_results())
            .then(|| "some results did not reach the sink in simulation".to_owned());
        for reason in run.reason.clone().into_iter().chain(loss) {
            *counts.entry((*planner, run.status.to_string(), reason)).or_default() += 1;
        }
    }
    let mut table = Table::new("remarks", "Runs that gave no plan, or that carry a remark.");
    for ((planner, status, reason), runs) in counts {
        table.push([
            ("planner", Cell::planner(&view.planners[planner])),
            (
                "status",
                Cell::Term { shown: status.replace("optimal", "best region"), saved: status },
            ),
            ("runs", Cell::count(runs)),
            ("reason", Cell::Text(reason)),
        ]);
    }
    table
}
