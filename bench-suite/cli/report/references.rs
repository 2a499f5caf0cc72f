//! The lines below the table: what the runs are measured against. The runs ascend by cost.

use joinbench_records::{BestKnown, Bounds, Run, Status};

use crate::cli::table;

/// The best region, the best plan of any kind that fits the nodes' memory, and the floor.
pub fn three(runs: &[&Run], best_known: BestKnown) -> String {
    let floor = "no plan that sends every tuple whole costs less".to_owned();
    let lines = [
        ("Best region", best_region(runs, best_known)),
        ("Best plan", best_plan(runs, best_known)),
        ("Floor", best_known.floor.map(|cost| (cost, floor))),
    ];
    let known = lines.into_iter().filter_map(|(title, line)| Some((title, line?)));
    let lines: Vec<_> =
        known.map(|(title, (cost, why))| (title, table::amount(cost), why)).collect();
    let width = lines.iter().map(|(_, cost, _)| cost.len()).max().unwrap_or(0);
    let line = |(title, cost, why): &(_, _, _)| format!("{title:<11}  {cost:>width$}  {why}");
    lines.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// How near the cheapest open plan of one part is to the best possible.
pub fn one_part(runs: &[&Run], bounds: &Bounds) -> Option<String> {
    let bound = bounds.one_part_bound.filter(|&bound| bound > 0.0)?;
    let best = runs.iter().find(|run| run.parts.len() == 1 && run.shifts.is_empty())?;
    let verdict = match best.cost? / bound - 1.0 {
        ..=BestKnown::TOLERANCE => "has the best of them".to_owned(),
        gap => format!("is within {} of the best of them", percent(gap)),
    };
    Some(format!(
        "Without an equality an open plan has one part, and no such plan costs less than {}.\n\
         So {} {verdict}.",
        table::amount(bound),
        best.planner,
    ))
}

fn best_region(runs: &[&Run], best_known: BestKnown) -> Option<(f64, String)> {
    let verdict = match best_known.lower_bound.zip(best_known.open_gap()) {
        _ if best_known.is_proven() => "proven optimal among regions on this network".to_owned(),
        Some((bound, gap)) => format!(
            "at most {} above the optimal region, which costs at least {}",
            percent(gap),
            table::amount(bound),
        ),
        None if runs.iter().any(|run| run.catalogue.is_some()) => {
            "planned on estimates, so nothing is proven".to_owned()
        }
        None if runs.iter().any(|run| run.status == Status::TimeLimit) => {
            "no bound was found within the limit".to_owned()
        }
        None => "no bound measures it; add graph-dp to --planners".to_owned(),
    };
    let names = names(runs, |run| run.in_class && best_known.gap_to_best(run) == Some(0.0));
    Some((best_known.best_cost?, format!("{names}: {verdict}")))
}

fn best_plan(runs: &[&Run], best_known: BestKnown) -> Option<(f64, String)> {
    let best = runs.iter().find(|run| run.fits_memory())?;
    let cost = best.cost?;
    let is_best = |own: f64| own <= cost * (1.0 + BestKnown::TOLERANCE);
    let gaps =
        [(best_known.gap_to_best(best), "best region"), (best_known.gap_to_floor(best), "floor")];
    let gaps = gaps.into_iter().filter_map(|(gap, reference)| match gap? {
        0.0 => Some(format!("level with the {reference}")),
        gap @ ..0.0 => Some(format!("{} below the {reference}", percent(gap))),
        gap => Some(format!("{} above the {reference}", percent(gap))),
    });
    let names = names(runs, |run| run.fits_memory() && run.cost.is_some_and(is_best));
    let gaps = gaps.reduce(|one, other| format!("{one}, {other}"));
    Some((cost, gaps.map_or(names.clone(), |gaps| format!("{names}: {gaps}"))))
}

fn names(runs: &[&Run], is_named: impl Fn(&Run) -> bool) -> String {
    let named = runs.iter().filter(|run| is_named(run));
    named.map(|run| run.planner.as_str()).collect::<Vec<_>>().join(", ")
}

/// The size of a gap, without its sign.
fn percent(gap: f64) -> String {
    table::gap(gap.abs()).trim_start_matches('+').to_owned()
}
