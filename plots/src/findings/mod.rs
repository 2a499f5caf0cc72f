//! What any set of results shows, in the few sentences that open its report.

mod cost;
mod finding;
mod lifetime;

pub(crate) use finding::MIN_FIELDS;
pub use finding::{Finding, Verdict};

use joinbench_records::Status;

use crate::view::{Sample, View};

/// The main answer comes first, and any cautions next. Each names its figure without a prefix.
pub(crate) fn all(view: &View) -> Vec<Finding> {
    let kinds = [
        lifetime::longest,
        lifetime::ceiling,
        cost::cheapest,
        cost::references,
        cost::largest_cause,
    ];
    let mut findings: Vec<Finding> = kinds.iter().filter_map(|kind| kind(view)).collect();
    if let Some(cautions) = cautions(view) {
        findings.insert(findings.len().min(1), cautions);
    }
    findings
}

/// A planner's label in a sentence, which must not hide what the base station needs.
fn mention(view: &View, planner: usize) -> String {
    match &view.planners[planner] {
        shown if shown.unlimited_memory => format!("{} (with unlimited memory)", shown.label),
        shown => shown.label.clone(),
    }
}

/// What a reader must know before trusting an average.
fn cautions(view: &View) -> Option<Finding> {
    let (runs, instances) = (view.all(), view.all().instances());
    let ended = |status| runs.count(|sample| sample.run.status == status);
    let (all_runs, all_instances) = (runs.samples.len(), instances.samples.len());
    let counts = [
        (ended(Status::Failed), all_runs, "runs failed"),
        (ended(Status::TimeLimit), all_runs, "runs were stopped by a limit"),
        (runs.count(|s: &Sample| s.lost_results()), all_runs, "runs lost results in simulation"),
        (
            instances.count(|sample| !sample.is_connected()),
            all_instances,
            "instances had a table's disk or the sink cut off from the network, and moved to its \
             nearest node",
        ),
    ];
    let sentences = counts.iter().filter(|(count, ..)| *count > 0);
    let sentences: Vec<String> =
        sentences.map(|(count, all, what)| format!("{count} of {all} {what}.")).collect();
    sentences.first()?;
    let advice = "An average covers every run in which the planner made a plan, and results.csv or the table of \
                  remarks says which these are.";
    Some(Finding::new("Some runs need care.", sentences.join(" "), advice, ""))
}
