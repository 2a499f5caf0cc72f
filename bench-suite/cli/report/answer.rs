//! The lines that end a comparison: its answer in plain words. The runs ascend by cost.

use joinbench_records::{BestKnown, Run, Status};

use crate::cli::table;

/// More planners than this are counted rather than named.
const NAMED: usize = 3;

/// Says what the best region costs, which plan is the cheapest, and how far that can be from optimal.
/// The bound holds for what the scenario ships, so `plans` is "plan" or "semi-join".
pub fn answer(runs: &[&Run], best_known: BestKnown, plans: &str) -> String {
    let best = runs.iter().find(|run| run.fits_memory() && !run.is_estimate());
    let cheapest = best.and_then(|best| cheapest_plan(best, runs, best_known, plans));
    let lines = [best_region(runs, best_known), base_station(runs, best_known), cheapest];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn best_region(runs: &[&Run], best_known: BestKnown) -> Option<String> {
    let cost = best_known.best_cost?;
    let who = names(runs.iter().filter(|run| run.in_class && costs(run, cost)).copied());
    if best_known.is_proven() {
        return Some(format!(
            "The best region costs {}, and was found by {who}.",
            table::amount(cost)
        ));
    }
    let (shown, rest) = match best_known.lower_bound {
        Some(bound) => {
            let [bound, cost] = told_apart(bound, cost);
            (cost, format!("No region can cost less than {bound}"))
        }
        None => (table::amount(cost), why_unproven(runs).to_owned()),
    };
    Some(format!("The cheapest region found costs {shown}, by {who}. {rest}."))
}

fn why_unproven(runs: &[&Run]) -> &'static str {
    if runs.iter().any(|run| run.catalogue.is_some()) {
        "It was planned on estimates, which prove nothing"
    } else if runs.iter().any(|run| run.status == Status::TimeLimit && run.parts.is_empty()) {
        "The limit came before any proof"
    } else {
        "Add graph-dp to --planners to find the best one"
    }
}

fn base_station(runs: &[&Run], best_known: BestKnown) -> Option<String> {
    let run = runs.first().filter(|run| !run.fits_memory())?;
    let cost = run.cost.filter(|&cost| best_known.best_plan.is_none_or(|best| cost < best))?;
    let (name, cost) = (&run.planner, table::amount(cost));
    Some(format!("If the sink has unlimited memory, {name} can be used, and costs {cost}."))
}

fn cheapest_plan(best: &Run, runs: &[&Run], best_known: BestKnown, plans: &str) -> Option<String> {
    let cost = best.cost?;
    let is_measured = |run: &&&Run| run.fits_memory() && !run.is_estimate();
    let who = names(runs.iter().filter(is_measured).filter(|run| costs(run, cost)).copied());
    let gap = runs.iter().filter(|run| costs(run, cost)).find_map(|run| best_known.gap(run));
    let (shown, verdict) = match best_known.bound.zip(gap) {
        Some((_, 0.0)) => {
            (table::amount(cost), "\nNo such plan can cost less, so it is optimal.".to_owned())
        }
        Some((bound, gap)) => {
            let ([bound, cost], gap) = (told_apart(bound, cost), percent(gap));
            let mut verdict = format!(
                "\nNo such plan can cost less than {bound}, so it is within {gap} of optimal."
            );
            if best_known.bound_stopped_early {
                verdict += "\nThe search for that bound stopped early, so the plan may be closer than this.";
            }
            (cost, verdict)
        }
        None => (table::amount(cost), String::new()),
    };
    let saving = match best_known.gap_to_best(best) {
        Some(gap @ ..0.0) => format!(", {} less than the cheapest region", percent(gap)),
        _ => String::new(),
    };
    let exact =
        if runs.iter().any(|run| run.is_estimate()) { " and has an exact cost" } else { "" };
    let found =
        format!("The cheapest {plans} that fits the nodes' memory{exact} was found by {who}");
    Some(format!("{found}.\nIt costs {shown}{saving}.{verdict}"))
}

fn costs(run: &Run, cost: f64) -> bool {
    run.cost.is_some_and(|own| (own - cost).abs() <= BestKnown::TOLERANCE * cost)
}

/// Names the planners that made these runs' plans, as a list in a sentence.
pub fn names<'a>(runs: impl Iterator<Item = &'a Run>) -> String {
    let mut names: Vec<&str> =
        runs.map(|run| run.plan_by.as_deref().unwrap_or(&run.planner)).collect();
    names.dedup();
    match names.as_slice() {
        [] => String::new(),
        [only] => (*only).to_owned(),
        [first @ .., last] if first.len() < NAMED => format!("{} and {last}", first.join(", ")),
        _ => format!("{} and {} others", names[..NAMED - 1].join(", "), names.len() + 1 - NAMED),
    }
}

/// Writes a bound and a higher cost with enough decimals to show two digits of their difference.
/// The bound is rounded down, so that what is printed still holds.
fn told_apart(bound: f64, cost: f64) -> [String; 2] {
    let decimals = (1.0 - (cost - bound).log10().floor()).clamp(0.0, 9.0) as usize;
    let scale = 10f64.powi(decimals as i32);
    [(bound * scale).floor(), (cost * scale).round()].map(|units| {
        let fraction = format!(".{:0decimals$}", units % scale);
        table::amount((units / scale).floor())
            + fraction.trim_end_matches('0').trim_end_matches('.')
    })
}

/// The size of a gap, without its sign.
fn percent(gap: f64) -> String {
    table::gap(gap.abs()).trim_start_matches('+').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_never_reads_the_same_as_a_higher_cost() {
        assert_eq!(told_apart(339.807, 340.0), ["339.8", "340"]);
        assert_eq!(told_apart(1_136_085.9, 1_187_500.2), ["1,136,085", "1,187,500"]);
        assert_eq!(told_apart(1000.0001, 1000.05), ["1,000", "1,000.05"]);
    }
}
