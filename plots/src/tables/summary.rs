//! What each planner's plans cost, against what, and why.

use std::collections::BTreeMap;

use joinbench_records::Status;
use joinbench_records::experiment::Results;

use super::build::named;
use super::{Cell, Table, keyed, planner_rows};
use crate::view::{Group, REGIONS, Reference, Sample, View};
use crate::{Options, PlotError};

/// Each planner's mean cost, gap and runtime, with its counts of runs that went wrong.
/// It has every column; [`Table::for_reading`] keeps those worth showing.
pub fn summary(results: &Results, options: &Options) -> Result<Table, PlotError> {
    Ok(by_planner(&View::new(results, options)?, &[]))
}

pub fn by_planner(view: &View, keys: &[usize]) -> Table {
    let caption = format!(
        "Cost, gap and runtime, over the runs that gave a plan. A gap is a geometric mean of cost \
         ratios, and its reference holds for {REGIONS}. A timed-out run counts with its best plan \
         so far. Declined runs were skipped or infeasible. {}",
        view.method(keys.is_empty())
    );
    let cells = |runs: &Group| {
        let with =
            |statuses: &[Status]| Cell::count(runs.count(|s| statuses.contains(&s.run.status)));
        vec![
            ("cost", Cell::Mean(runs.mean(|sample| sample.run.cost))),
            ("gap_percent", Cell::Mean(runs.mean_gap(|sample| view.gap(sample)))),
            ("gap_against", Cell::text(view.reference(runs).map_or("", Reference::name))),
            ("seconds", Cell::Mean(runs.mean(|sample| sample.seconds()))),
            ("runs", Cell::count(runs.samples.len())),
            ("failed", with(&[Status::Failed])),
            ("timed_out", with(&[Status::TimeLimit])),
            ("declined", with(&[Status::Skipped, Status::Infeasible])),
            ("gap_median_percent", Cell::Number(runs.median(|sample| view.gap(sample)))),
            ("gap_to_floor_percent", Cell::Mean(runs.mean_gap(|sample| sample.gap_to_floor()))),
        ]
    };
    let table = Table::new(&named("summary", keys), caption);
    keyed(view, keys, table, |group| planner_rows(view, group, cells))
}

/// The three references of each setting, where the results have a floor.
pub fn references(view: &View, keys: &[usize]) -> Table {
    if view.all().count(|sample| sample.best_known.floor.is_some()) == 0 {
        return Table::default();
    }
    let caption = format!(
        "The best region found, the best plan of any kind within the nodes' memory, and the floor, \
         which no plan that sends every tuple whole can beat. A proven region is optimal among \
         {REGIONS}. {}",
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
        ]]
    })
}

pub fn causes(view: &View) -> Table {
    let caption = format!(
        "Why each planner's region costs more than the best one, in percent of the best one's \
         cost: routes that cost more than the least, the cost of crossing the region, and where it \
         lies. The three add up to the gap. {}",
        view.gap_method(true)
    );
    let cells = |runs: &Group| {
        let cells = runs.causes().into_iter().flatten().map(|cause| Cell::Mean(Some(cause)));
        ["detours_percent", "size_percent", "position_percent"].into_iter().zip(cells).collect()
    };
    keyed(view, &[], Table::new("causes", caption), |group| planner_rows(view, group, cells))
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
            ("status", Cell::Text(status)),
            ("runs", Cell::count(runs)),
            ("reason", Cell::Text(reason)),
        ]);
    }
    table
}
