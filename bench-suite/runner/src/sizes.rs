//! The record of an instance's sizes in bytes.

use joinbench_model::{Message, Table};
use joinbench_planner::Problem;
use joinbench_records::SizeSummary;

/// The weights, the slots and the fetch, unless every message is a standard tuple.
pub(crate) fn summary(problem: &Problem) -> Option<SizeSummary> {
    let (instance, query) = (&problem.instance, &problem.instance.query);
    let sizes = Some(query.sizes).filter(|sizes| !sizes.are_standard())?;
    let mut summary = SizeSummary::default();
    (summary.ship, summary.slots) = (sizes.ship(), query.memory);
    summary.weights = Table::BOTH.map(|table| sizes.of(Message::Tuple(table)).weight);
    summary.result_weight = sizes.of(Message::Result).weight;
    (summary.fetched, summary.fetch) = (query.fetched(), problem.fetch());
    for table in Table::BOTH {
        for (source, tuples) in instance.kept_by_sources(table) {
            let kept = summary.kept_bytes.entry(instance.network.id(source).to_owned());
            *kept.or_default() += tuples * sizes.of(Message::Answer(table)).bytes;
        }
    }
    Some(summary)
}
