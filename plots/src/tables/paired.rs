//! Each two planners on the same instances.

use super::build::{Row, named};
use super::{Cell, Table, keyed};
use crate::statistics::holm;
use crate::view::{Group, Pairs, View};

pub fn table(view: &View, keys: &[usize]) -> Table {
    let family = if keys.is_empty() { "all rows" } else { "the rows of each setting" };
    let caption = format!(
        "Each planner against another, on the instances where both gave a plan. A win is a cheaper \
         plan. The ratio is the geometric mean of the planner's cost ÷ the other's. The difference \
         is of mean costs, so dear instances weigh more in it. p is from Wilcoxon's signed-rank test \
         on each seed's mean log ratio, with Holm's correction over {family}.{} {}",
        least_p_value(view.units()),
        view.method(keys.is_empty())
    );
    let with_lifetimes = view.has_lifetimes();
    keyed(view, keys, Table::new(&named("paired", keys), caption), |group| {
        let matches = matches(view, group);
        let p_values: Vec<_> = matches.iter().map(|(_, pairs)| pairs.p_value()).collect();
        let tests = p_values.iter().zip(holm(&p_values));
        let rows = matches.iter().zip(tests).map(|((planners, pairs), (&p_value, adjusted))| {
            let [planner, rival] = planners.map(|planner| Cell::planner(&view.planners[planner]));
            let mut row = vec![("planner", planner), ("rival", rival)];
            row.extend(comparison(pairs, with_lifetimes));
            row.extend([("p_value", Cell::Number(p_value)), ("p_holm", Cell::Number(adjusted))]);
            row
        });
        rows.collect()
    })
}

/// Few seeds cannot show any difference, which a reader should not take for there being none.
fn least_p_value((seeds, units): (usize, &str)) -> String {
    match seeds {
        2..=12 => format!(" With {seeds} {units} no p is below 1/{}.", 1 << (seeds - 1)),
        _ => String::new(),
    }
}

/// Each two planners that met. The highlighted one comes first in all of its own.
fn matches<'a>(view: &View, group: &Group<'a>) -> Vec<([usize; 2], Pairs<'a>)> {
    let chosen = view.options.highlight.as_deref().unwrap_or_default().trim();
    let mut order: Vec<usize> = (0..view.planners.len()).collect();
    order.sort_by_key(|&planner| !view.planners[planner].name.eq_ignore_ascii_case(chosen));
    let twos = order.iter().enumerate().flat_map(|(place, &planner)| {
        order[place + 1..]
            .iter()
            .map(move |&rival| ([planner, rival], group.paired(planner, rival)))
    });
    twos.filter(|(_, pairs)| !pairs.runs.samples.is_empty()).collect()
}

fn comparison(pairs: &Pairs, with_lifetimes: bool) -> Row<'static> {
    let [wins, ties, losses] = pairs.wins_ties_losses();
    let mut cells = vec![
        ("cost_difference", Cell::Mean(pairs.difference())),
        ("cost_difference_percent", Cell::Mean(pairs.difference_percent())),
        ("pairs", Cell::count(wins + ties + losses)),
        ("cheaper", Cell::count(wins)),
        ("dearer", Cell::count(losses)),
    ];
    if with_lifetimes {
        cells.push(("first_death_difference", Cell::Mean(pairs.first_death_difference())));
        cells.push(("first_death_ratio", Cell::Mean(pairs.first_death_ratio())));
    }
    cells.extend([("ties", Cell::count(ties)), ("cost_ratio", Cell::Mean(pairs.ratio()))]);
    cells
}
