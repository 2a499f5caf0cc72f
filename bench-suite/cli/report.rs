//! A comparison for a person to read: the table of runs, its notes, and what it shows.

mod references;

use joinbench_model::Instance;
use joinbench_records::{BestKnown, Comparison, Run, Status};

use crate::cli::table::{self, or_absent};

/// The lines of an outside planner's stderr that are printed. The results keep more.
const STDERR_LINES: usize = 10;
/// Detours below this share of the best region's cost are not worth a sentence.
const NOTABLE_DETOURS: f64 = 0.05;

/// The table of runs, with the setting above it and the references below.
pub fn report(instance: &Instance, comparison: &Comparison) -> String {
    let best_known = comparison.best_known();
    let mut runs: Vec<&Run> =
        comparison.runs.iter().filter(|run| run.status != Status::Skipped).collect();
    runs.sort_by(|a, b| {
        a.cost.unwrap_or(f64::INFINITY).total_cmp(&b.cost.unwrap_or(f64::INFINITY))
    });
    let mut notes = legend(comparison, &runs);
    notes.extend(runs.iter().flat_map(|run| remarks(run)));
    notes.extend(skipped(&comparison.runs));
    let detours = detours(instance, &runs, best_known);
    let parts = [
        table::describe(&comparison.setting),
        table_of(&runs, best_known),
        notes.join("\n"),
        detours.unwrap_or_default(),
        references::three(&runs, best_known),
        references::one_part(&runs, &comparison.setting.bounds).unwrap_or_default(),
        comparison.other_shipping.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

/// Columns that no run has a value for are left out.
fn table_of(runs: &[&Run], best_known: BestKnown) -> String {
    type Column<'a> = (&'a str, &'a dyn Fn(&Run) -> Option<String>);
    let has_bound = best_known.lower_bound.is_some();
    let gap = |run: &Run| {
        if has_bound { best_known.gap_to_bound(run) } else { best_known.gap_to_best(run) }
    };
    let columns: [Column; 9] = [
        ("planner", &|run| Some(format!("{}{}", run.planner, mark(run)))),
        ("status", &|run| Some(run.status.to_string())),
        ("cost", &|run| run.cost.map(table::amount)),
        ("model_cost", &|run| run.model_cost.map(table::amount)),
        (if has_bound { "gap to bound" } else { "gap to best" }, &|run| gap(run).map(table::gap)),
        ("gap to floor", &|run| best_known.gap_to_floor(run).map(table::gap)),
        ("simulated", &|run| Some(table::amount(run.simulated.as_ref()?.transmissions as f64))),
        ("nodes", &|run| run.cost.map(|_| table::count(run.region.len()))),
        ("time", &|run| (run.seconds > 0.0).then(|| table::seconds(run.seconds))),
    ];
    let used: Vec<&Column> =
        columns.iter().filter(|(_, cell)| runs.iter().any(|run| cell(run).is_some())).collect();
    let header: Vec<&str> = used.iter().map(|(title, _)| *title).collect();
    let row = |run: &&Run| used.iter().map(|(_, cell)| or_absent(cell(run), |text| text)).collect();
    table::render(&header, 2, runs.iter().map(row))
}

fn mark(run: &Run) -> &'static str {
    match run.cost {
        Some(_) if !run.fits_memory() => " **",
        Some(_) if !run.in_class => " *",
        _ => "",
    }
}

fn legend(comparison: &Comparison, runs: &[&Run]) -> Vec<String> {
    let any = |has: &dyn Fn(&Run) -> bool| runs.iter().any(|run| has(run));
    let lines = [
        (true, "Cost and simulated transmissions are in tuple-hops."),
        (
            any(&|run| run.model_cost.is_some()),
            "model_cost is what a geometric planner expected to pay.",
        ),
        (
            any(&|run| mark(run) == " *"),
            "*  Outside the paper's class of regions, so it may cost less than the best of them.",
        ),
        (
            any(&|run| mark(run) == " **"),
            "** The sink joins alone, with unlimited memory, so this is never the best plan below.",
        ),
    ];
    let mut notes: Vec<String> =
        lines.iter().filter(|(holds, _)| *holds).map(|(_, line)| (*line).to_owned()).collect();
    let tables = comparison.hop_table_seconds.map(table::seconds);
    notes.extend(tables.map(|time| format!("The shared hop tables took {time}.")));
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

/// One line, in which planners with the same reason share it.
pub fn skipped<'a>(runs: impl IntoIterator<Item = &'a Run>) -> Option<String> {
    let mut reasons: Vec<(&str, Vec<&str>)> = Vec::new();
    for run in runs.into_iter().filter(|run| run.status == Status::Skipped) {
        let reason = run.reason.as_deref().unwrap_or_default();
        match reasons.iter_mut().find(|(known, _)| *known == reason) {
            Some((_, names)) => names.push(&run.planner),
            None => reasons.push((reason, vec![&run.planner])),
        }
    }
    let groups: Vec<String> =
        reasons.iter().map(|(reason, names)| format!("{} ({reason})", names.join(", "))).collect();
    (!groups.is_empty()).then(|| format!("Planners skipped: {}.", groups.join("; ")))
}

/// Names the runs whose gap is mostly detours, and the longest detour of the worst.
fn detours(instance: &Instance, runs: &[&Run], best_known: BestKnown) -> Option<String> {
    let best = best_known.best_cost?;
    let detoured = runs.iter().filter_map(|&run| {
        let (detours, gap) = (best_known.causes(run)?.detours, run.cost? - best);
        (gap > 0.0 && detours > gap / 2.0 && detours > NOTABLE_DETOURS * best)
            .then_some((run, detours))
    });
    let names: Vec<&str> = detoured.clone().map(|(run, _)| run.planner.as_str()).collect();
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
        "Detours in routing cause most of the gap of {}.\nUnder {}, {flow} takes {taken} {unit} where {least} would do.",
        names.join(", "),
        worst.planner,
    ))
}
