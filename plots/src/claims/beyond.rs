//! What bounds and a base station add to the paper's experiment.

use super::grid::Grid;
use crate::Finding;
use crate::number::percent;
use crate::tables::{Cell, Table, keyed, planner_rows};
use crate::view::{BASE_STATION, Group};

pub fn gaps(grid: &Grid, prefix: &str) -> Option<Finding> {
    let (view, all) = (grid.view, grid.view.all());

    let mut gaps: Vec<_> = (view.planners.iter().enumerate())
        .filter_map(|(planner, shown)| {
            Some((all.of(planner).mean_gap(|s| view.region_gap(s))?, &shown.label))
        })
        .collect();
    gaps.sort_by(|a, b| a.0.mean.total_cmp(&b.0.mean));
    let gaps: Vec<String> =
        gaps.iter().map(|&(gap, label)| format!("{label} {}", percent(Some(gap)))).collect();
    let instances = all.instances();
    Some(Finding {
        statement: format!(
            "{}: how far each planner is above the {}",
            view.results.outline.title,
            view.reference(&all)?.noun()
        ),
        evidence: format!(
            "{}. The best region is proven on {} of {} instances.",
            gaps.first().map(|_| gaps.join(", "))?,
            instances.count(|sample| sample.best_known.is_proven()),
            instances.samples.len()
        ),
        criterion: format!(
            "{} Every field counts. A plan that is not a region can cost less than the best one.",
            view.gap_method(true)
        ),
        figure: format!("{prefix}gap-by-planner"),
        ..Finding::default()
    })
}

pub fn base_station(grid: &Grid, prefix: &str) -> Option<Finding> {
    let view = grid.view;
    let runs = view.all().of(view.planners.iter().position(|shown| shown.name == BASE_STATION)?);
    let wins = |group: &Group| {
        group
            .mean_gap(|sample| Some(100.0 * sample.best_known.gap_to_best(sample.run)?))
            .is_some_and(|gap| gap.mean < 0.0)
    };
    let phrase = |radius: &Group| {
        let steps = grid.along(radius, grid.selectivity);
        let won: Vec<String> = steps
            .iter()
            .filter(|step| wins(step))
            .map(|step| grid.shown(grid.selectivity, step))
            .collect();
        let is_tail = steps[steps.len() - won.len()..].iter().all(wins);
        match won.first() {
            None => format!("at {} never", radius.title),
            Some(first) if is_tail => format!("at {} from selectivity {first} up", radius.title),
            Some(_) => format!("at {} for selectivity {}", radius.title, won.join(", ")),
        }
    };
    let phrases: Vec<String> = grid.along(&runs, grid.radius).iter().map(phrase).collect();
    let proven = runs
        .count(|sample| sample.best_known.gap_to_bound(sample.run).is_some_and(|gap| gap < 0.0));
    Some(Finding {
        statement: format!("{}: where the base station wins", view.results.outline.title),
        evidence: format!(
            "Sending every tuple to the sink is cheaper than the best region found: {}. On \
             {proven} of {} instances it is below the bound on regions, so no region can match it.",
            phrases.join("; "),
            runs.samples.len()
        ),
        criterion:
            "It wins where the geometric mean of its cost ÷ the best region's is below 1. It \
                    needs a sink with unlimited memory."
                .to_owned(),
        figure: format!("{prefix}cost-vs-selectivity"),
        ..Finding::default()
    })
}

pub fn table(grid: &Grid, prefix: &str) -> Table {
    let view = grid.view;
    let title = &view.results.outline.title;
    let caption = format!("{title}: gaps by radius. {}", view.gap_method(true));
    let cells = |runs: &Group| {
        vec![
            ("gap_percent", Cell::Mean(runs.mean_gap(|sample| view.region_gap(sample)))),
            ("gap_against", Cell::reference(view.reference(runs))),
            ("gap_median_percent", Cell::Number(runs.median(|sample| view.region_gap(sample)))),
            ("optimality_gap_percent", Cell::Mean(runs.mean_gap(|sample| sample.gap()))),
        ]
    };
    let table = Table::new(&format!("{prefix}gaps-by-radius"), caption);
    keyed(view, &[grid.radius], table, |group| planner_rows(view, group, cells))
}
