use std::collections::BTreeMap;

use joinbench_records::{Lifetime, Status};

use super::{Cell, Table, growth};
use crate::statistics::Estimate;
use crate::view::{Group, Sample, Shown, View, mean_excess_percent};
use crate::{Options, PlotError};
use joinbench_records::experiment::Results;

type Cells<'a> = Vec<(&'a str, Cell)>;

/// Every table that has rows. The summary comes first.
pub fn all(view: &View) -> Vec<Table> {
    let varied = view.varied();
    let mut tables = vec![by_planner(view, &[]), lifetimes(view, &varied), paired(view, &[])];
    if !varied.is_empty() {
        tables.extend([by_planner(view, &varied), paired(view, &varied)]);
    }
    tables.extend([growth::table(view), troubles(view)]);
    tables.retain(|table| table.len() > 0);
    tables
}

/// The rows of each combination of these swept keys, each led by the keys' values.
pub fn keyed<'v>(
    view: &'v View,
    keys: &[usize],
    mut table: Table,
    rows: impl Fn(&Group<'v>) -> Vec<Cells<'v>>,
) -> Table {
    for group in view.split(&view.all(), keys) {
        let setting = keys.iter().map(|&key| {
            (
                view.swept()[key].key.as_str(),
                Cell::Setting(view.value(key, group.samples[0]).clone()),
            )
        });
        rows(&group).into_iter().for_each(|row| table.push(setting.clone().chain(row)));
    }
    table
}

fn named(name: &str, keys: &[usize], caption: &str, view: &View) -> Table {
    let method = view.method(keys.is_empty());
    let name = if keys.is_empty() { name.to_owned() } else { format!("{name}-by-setting") };
    Table::new(&name, format!("{caption} {method}"))
}

/// Each planner's mean cost, gap and runtime, with its counts of runs that went wrong.
pub fn summary(results: &Results, options: &Options) -> Result<Table, PlotError> {
    Ok(by_planner(&View::new(results, options)?, &[]))
}

fn by_planner(view: &View, keys: &[usize]) -> Table {
    let caption = "Cost, gap and runtime, over the runs that gave a plan. A timed-out run counts with \
                   its best plan so far. Declined runs were skipped or infeasible.";
    keyed(view, keys, named("summary", keys, caption, view), |group| {
        let row = |(planner, shown): (usize, &Shown)| {
            let runs = group.of(planner);
            let with =
                |statuses: &[Status]| Cell::count(runs.count(|s| statuses.contains(&s.run.status)));
            vec![
                ("planner", Cell::text(&shown.label)),
                ("cost", Cell::Mean(runs.mean(|sample| sample.run.cost))),
                ("gap_percent", Cell::Mean(runs.mean(|sample| view.gap(sample)))),
                ("gap_against", Cell::text(view.reference(&runs))),
                ("seconds", Cell::Mean(runs.mean(|sample| sample.seconds()))),
                ("runs", Cell::count(runs.samples.len())),
                ("failed", with(&[Status::Failed])),
                ("timed_out", with(&[Status::TimeLimit])),
                ("declined", with(&[Status::Skipped, Status::Infeasible])),
            ]
        };
        view.planners.iter().enumerate().map(row).collect()
    })
}

fn has_lifetimes(view: &View) -> bool {
    view.all().count(|sample| sample.record.lifetime.is_some()) > 0
}

fn lifetimes(view: &View, keys: &[usize]) -> Table {
    if !has_lifetimes(view) {
        return Table::default();
    }
    let caption = "The three lifetimes, each over the runs that reached it. The last column counts \
                   those that did not, in the same order.";
    let endings: [fn(&Lifetime) -> Option<f64>; 3] =
        [|l| l.first_death, |l| l.low_yield, |l| l.cut_off];
    let table = Table { name: "lifetime".to_owned(), ..named("", keys, caption, view) };
    keyed(view, keys, table, |group| {
        let row = |(planner, shown): (usize, &Shown)| {
            let runs = group.of(planner);
            let [first_death, low_yield, cut_off] = endings
                .map(|ending| Cell::Mean(runs.mean(|s| ending(s.record.lifetime.as_ref()?))));
            let unreached = endings.map(|ending| {
                runs.count(|s| s.record.lifetime.as_ref().is_some_and(|l| ending(l).is_none()))
                    .to_string()
            });
            vec![
                ("planner", Cell::text(&shown.label)),
                ("first_death", first_death),
                ("low_yield", low_yield),
                ("cut_off", cut_off),
                ("not_reached", Cell::text(unreached.join(", "))),
            ]
        };
        view.planners.iter().enumerate().map(row).collect()
    })
}

fn paired(view: &View, keys: &[usize]) -> Table {
    let caption = "Paired differences: the planner's value minus the other's on the same instance, \
                   where both gave a plan. Percentages are of the other's mean cost at each \
                   setting. A difference is significant if its interval excludes zero.";
    let with_lifetimes = has_lifetimes(view);
    keyed(view, keys, named("paired", keys, caption, view), |group| {
        let planned = group.only(|sample| sample.run.cost.is_some());
        let count = view.planners.len();
        let choices =
            (0..count).flat_map(|first| (first + 1..count).map(move |second| (first, second)));
        let row = |(first, second): (usize, usize)| {
            let pairs = planned.pairs(first, second);
            let mut row = vec![
                ("planner", Cell::text(&view.planners[first].label)),
                ("rival", Cell::text(&view.planners[second].label)),
            ];
            row.extend(differences(&pairs, with_lifetimes));
            (!pairs.is_empty()).then_some(row)
        };
        choices.filter_map(row).collect()
    })
}

fn differences(pairs: &[[&Sample; 2]], with_lifetimes: bool) -> Cells<'static> {
    let mean = |value: fn(&Sample, &Sample) -> Option<f64>| {
        Cell::Mean(Estimate::over_seeds(
            pairs.iter().filter_map(|[a, b]| Some((a.record.seed, value(a, b)?))),
        ))
    };
    let beats = |a: &Sample, b: &Sample| a.excess(b).is_some_and(|excess| excess < 0.0);
    let mut cells = vec![
        ("cost_difference", mean(|a, b| a.excess(b))),
        ("cost_difference_percent", Cell::Mean(mean_excess_percent(pairs))),
        ("pairs", Cell::count(pairs.len())),
        ("cheaper", Cell::count(pairs.iter().filter(|[a, b]| beats(a, b)).count())),
        ("dearer", Cell::count(pairs.iter().filter(|[a, b]| beats(b, a)).count())),
    ];
    if with_lifetimes {
        cells.push((
            "first_death_difference",
            mean(|a, b| Some(a.first_death()? - b.first_death()?)),
        ));
    }
    cells
}

fn troubles(view: &View) -> Table {
    let mut counts: BTreeMap<(usize, String, String), usize> = BTreeMap::new();
    for Sample { run, planner, .. } in view.all().samples {
        let loss = run
            .simulated
            .as_ref()
            .filter(|simulated| simulated.results < simulated.results_central);
        let loss = loss.map(|_| "some results did not reach the sink in simulation".to_owned());
        for reason in run.reason.clone().into_iter().chain(loss) {
            *counts.entry((*planner, run.status.to_string(), reason)).or_default() += 1;
        }
    }
    let mut table = Table::new("remarks", "Runs that gave no plan, or that carry a remark.");
    for ((planner, status, reason), runs) in counts {
        table.push([
            ("planner", Cell::text(&view.planners[planner].label)),
            ("status", Cell::Text(status)),
            ("runs", Cell::count(runs)),
            ("reason", Cell::Text(reason)),
        ]);
    }
    table
}
