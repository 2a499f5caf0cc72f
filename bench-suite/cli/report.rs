//! A comparison for a person to read: the table of runs, its notes, and the answer.

mod answer;
mod caveats;
mod setting;

use joinbench_model::Instance;
use joinbench_records::{BestKnown, Comparison, Run, Status};

pub use self::setting::describe;
use crate::cli::table::{self, or_absent};

/// The lines of an outside planner's stderr that are printed. The results keep more.
const STDERR_LINES: usize = 10;
/// Detours below this share of the best region's cost are not worth a sentence.
const NOTABLE_DETOURS: f64 = 0.05;
/// Nor is shared work that took less time than this.
const NOTABLE_SECONDS: f64 = 0.1;

/// The table of runs, with the setting above it and the answer below. Any `detail` goes
/// just before the answer.
pub fn report(instance: &Instance, comparison: &Comparison, detail: Option<String>) -> String {
    let best_known = comparison.best_known();
    let mut runs: Vec<&Run> =
        comparison.runs.iter().filter(|run| run.status != Status::Skipped).collect();
    runs.sort_by(|a, b| {
        a.cost.unwrap_or(f64::INFINITY).total_cmp(&b.cost.unwrap_or(f64::INFINITY))
    });
    let mut notes = legend(comparison, &runs);
    notes.extend(runs.iter().flat_map(|run| remarks(run)));
    notes.extend(skipped(&comparison.runs));
    notes.extend(detours(instance, &runs, best_known));
    let ships_keys = comparison.setting.scenario["query"]["ship"] == "keys";
    let parts = [
        describe(&comparison.setting),
        table_of(&runs, best_known),
        notes.join("\n"),
        detail.unwrap_or_default(),
        answer::answer(&runs, best_known, if ships_keys { "semi-join" } else { "plan" }),
        caveats::caveats(instance, &runs, best_known),
        comparison.other_shipping.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// Columns that no run has a value for are left out.
fn table_of(runs: &[&Run], best_known: BestKnown) -> String {
    type Column<'a> = (&'a str, &'a dyn Fn(&Run) -> Option<String>);
    let columns: [Column; 8] = [
        ("planner", &|run| Some(format!("{}{}", run.planner, mark(run)))),
        ("gap", &|run| best_known.gap(run).map(table::gap)),
        ("to best region", &|run| best_known.gap_to_best(run).map(table::gap)),
        ("cost", &|run| run.cost.map(table::amount)),
        ("simulated", &|run| Some(table::amount(run.simulated.as_ref()?.transmissions as f64))),
        ("model_cost", &|run| run.model_cost.map(table::amount)),
        ("nodes", &|run| run.cost.map(|_| table::count(run.region.len()))),
        ("time", &|run| (run.seconds > 0.0).then(|| table::seconds(run.seconds))),
    ];
    let used: Vec<&Column> =
        columns.iter().filter(|(_, cell)| runs.iter().any(|run| cell(run).is_some())).collect();
    let header: Vec<&str> = used.iter().map(|(title, _)| *title).chain(["status"]).collect();
    let row = |run: &&Run| {
        let cells = used.iter().map(|(_, cell)| or_absent(cell(run), |text| text));
        cells.chain([status(run, best_known)]).collect()
    };
    table::render_aligned(&header, |column| [0, used.len()].contains(&column), runs.iter().map(row))
}

/// How a run ended, for a person. "optimal" is kept for a plan that meets the bound on all plans.
pub fn status(run: &Run, best_known: BestKnown) -> String {
    let is_best_region = run.in_class && best_known.gap_to_bound(run) == Some(0.0);
    match run.status {
        _ if best_known.is_optimal(run) => "optimal".to_owned(),
        _ if is_best_region => "the best region".to_owned(),
        other => other.to_string(),
    }
}

fn mark(run: &Run) -> &'static str {
    match run.cost {
        Some(_) if !run.fits_memory() => " **",
        Some(_) if run.is_estimate() => " *",
        _ => "",
    }
}

fn legend(comparison: &Comparison, runs: &[&Run]) -> Vec<String> {
    let (any, best_known) =
        (|has: &dyn Fn(&Run) -> bool| runs.iter().any(|run| has(run)), comparison.best_known());
    let lines = [
        (true, "Costs are in tuple-hops. Each attempt to send a tuple over a link is one."),
        (
            any(&|run| best_known.gap(run).is_some()),
            "The gap is the most that a plan can be above the optimum.",
        ),
        (
            best_known.best_cost.is_some(),
            "A region is the paper's kind of plan: connected nodes that every tuple crosses.",
        ),
        (
            any(&|run| run.model_cost.is_some()),
            "model_cost is what a geometric planner expected to pay.",
        ),
        (
            any(&|run| mark(run) == " *"),
            "*  The cost of a region that stores a static table is an estimate, so it has no gap.",
        ),
        (
            any(&|run| mark(run) == " **"),
            "** This plan needs unlimited memory at the sink, so it has no gap.",
        ),
    ];
    let mut notes: Vec<String> =
        lines.iter().filter(|(holds, _)| *holds).map(|(_, line)| (*line).to_owned()).collect();
    let tables =
        comparison.hop_table_seconds.filter(|&time| time >= NOTABLE_SECONDS).map(table::seconds);
    notes.extend(
        tables.map(|time| format!("The tables of routes that planners share took {time} more.")),
    );
    notes.extend(comparison.setting.bounds.bound_notes.iter().map(|note| format!("Note: {note}.")));
    notes
}

/// What the table does not show of one run.
pub fn remarks(run: &Run) -> Vec<String> {
    let mut remarks = Vec::from_iter(run.reason.clone());
    let lossy = run.simulated.iter().filter(|found| found.results != found.results_central);
    remarks.extend(lossy.map(|found| {
        format!("only {} of {} results reached the sink", found.results, found.results_central)
    }));
    remarks.extend(run.catalogue.as_ref().map(|catalogue| {
        format!(
            "planned on estimates, after {} transmissions of set-up; on the true values its plan costs {}",
            table::amount(catalogue.setup_transmissions as f64),
            or_absent(catalogue.informed_cost, table::amount),
        )
    }));
    remarks.extend(run.stderr.as_ref().map(|text| {
        let lines: Vec<&str> = text.lines().collect();
        format!(
            "its stderr ended with:\n  | {}",
            lines[lines.len().saturating_sub(STDERR_LINES)..].join("\n  | ")
        )
    }));
    remarks.into_iter().map(|remark| format!("{}: {remark}", run.planner)).collect()
}

/// Names the skipped planners in one line, with their reason if they all have the same.
pub fn skipped<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Option<String> {
    let runs: Vec<&Run> = runs.into_iter().filter(|run| run.status == Status::Skipped).collect();
    let names: Vec<&str> = runs.iter().map(|run| run.planner.as_str()).collect();
    let shared = runs
        .first()?
        .reason
        .as_ref()
        .filter(|_| runs.iter().all(|run| run.reason == runs[0].reason));
    Some(format!(
        "Skipped: {} ({}).",
        names.join(", "),
        shared.map_or("--json says why", String::as_str)
    ))
}

/// Names the runs whose gap is mostly detours, and the longest detour of the worst.
fn detours(instance: &Instance, runs: &[&Run], best_known: BestKnown) -> Option<String> {
    let best = best_known.best_cost?;
    let detoured = runs.iter().filter_map(|&run| {
        let (detours, gap) = (best_known.causes(run)?.detours, run.cost? - best);
        (gap > 0.0 && detours > gap / 2.0 && detours > NOTABLE_DETOURS * best)
            .then_some((run, detours))
    });
    let names = answer::names(detoured.clone().map(|(run, _)| run));
    let (worst, _) = detoured.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let (terms, detours) = (worst.terms?, worst.detours?);
    let workload = instance.query.workload(instance.query.choices()[0]);
    let flows = [
        ("R", terms.route_r, detours.route_r, workload.tuples[0]),
        ("S", terms.route_s, detours.route_s, workload.tuples[1]),
        ("a result", terms.results, detours.results, workload.results),
    ];
    let (flow, cost, detour, tuples) = flows.into_iter().max_by(|a, b| a.2.total_cmp(&b.2))?;
    let [taken, least] = [cost, cost - detour].map(|cost| table::amount((cost / tuples).round()));
    let unit = if instance.network.has_unit_costs() { "hops" } else { "transmissions" };
    Some(format!(
        "Detours in routing cause most of the extra cost of {names}.\nUnder {}, {flow} takes {taken} {unit} where {least} would do.",
        worst.planner,
    ))
}
