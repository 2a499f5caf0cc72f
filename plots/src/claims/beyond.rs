use super::{Finding, Grid, percent};
use crate::tables::{Cell, Table, keyed};
use crate::view::Group;

pub fn gaps(grid: &Grid, prefix: &str) -> Option<Finding> {
    let (view, all) = (grid.view, grid.view.all());

    let mut gaps: Vec<_> = (view.planners.iter().enumerate())
        .filter_map(|(planner, shown)| Some((all.of(planner).mean(|s| view.gap(s))?, &shown.label)))
        .collect();
    gaps.sort_by(|a, b| a.0.mean.total_cmp(&b.0.mean));
    let gaps: Vec<String> =
        gaps.iter().map(|&(gap, label)| format!("{label} {}", percent(Some(gap)))).collect();
    let instances = all.of(0);
    Some(Finding {
        statement: format!(
            "{}: each planner's gap to the {}",
            view.results.outline.title,
            view.reference(&all)
        ),
        evidence: format!(
            "{}. The optimum is proven on {} of {} instances.",
            gaps.first().map(|_| gaps.join(", "))?,
            instances.count(|sample| sample.standing.is_proven()),
            instances.samples.len()
        ),
        criterion: format!(
            "{} A gap to a bound is at least the true gap. No bound applies to naive or base-station.",
            view.method(true)
        ),
        figure: format!("{prefix}gap-by-planner"),
        reproduced: None,
    })
}

pub fn base_station(grid: &Grid, prefix: &str) -> Option<Finding> {
    let view = grid.view;
    let runs =
        view.all().of(view.planners.iter().position(|shown| shown.name == "base-station")?);
    let wins = |group: &Group| {
        group
            .mean(|sample| sample.standing.gap_to_best(sample.run))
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
    let proven =
        runs.count(|sample| sample.standing.gap_to_bound(sample.run).is_some_and(|gap| gap < 0.0));
    Some(Finding {
        statement: format!("{}: where the base station wins", view.results.outline.title),
        evidence: format!(
            "Sending every tuple to the sink is cheaper than the best in-class plan found: {}. On \
             {proven} of {} instances it is below the lower bound, so no in-class plan can match it.",
            phrases.join("; "),
            runs.samples.len()
        ),
        criterion: "It wins where its mean gap to the best plan is negative. It needs a sink with \
                    unlimited memory."
            .to_owned(),
        figure: format!("{prefix}cost-vs-selectivity"),
        reproduced: None,
    })
}

pub fn table(grid: &Grid, prefix: &str) -> Table {
    let view = grid.view;
    let caption = format!("{}: gaps by radius. {}", view.results.outline.title, view.method(true));
    keyed(view, &[grid.radius], Table::new(&format!("{prefix}gaps-by-radius"), caption), |group| {
        let row = |planner: usize| {
            let runs = group.of(planner);
            vec![
                ("planner", Cell::text(&view.planners[planner].label)),
                ("gap_percent", Cell::Mean(runs.mean(|sample| view.gap(sample)))),
                ("gap_against", Cell::text(view.reference(&runs))),
            ]
        };
        (0..view.planners.len()).map(row).collect()
    })
}
