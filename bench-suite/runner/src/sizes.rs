//! The record of an instance's sizes in bytes, and of what the other way of shipping would save.

use joinbench_model::scenario::Ship;
use joinbench_model::{Message, Table};
use joinbench_planner::Problem;
use joinbench_records::{BestKnown, OtherShipping, Run, SizeSummary};

use crate::{Options, Registry, Selected, Trials};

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

/// Runs two planners again with the other way of shipping, if the scenario gives the size of a key,
/// and reports those that then cost less. They are the cheapest of those whose plans fit memory,
/// and the cheapest of the others. `runs` are the planners' own, in the same order.
pub(crate) fn other_shipping(
    problem: &Problem,
    registry: &Registry,
    planners: &[Selected],
    runs: &[Run],
    options: &Options,
) -> Vec<OtherShipping> {
    let Some(other) = shipped_otherwise(problem).filter(|_| !options.stop.is_due()) else {
        return Vec::new();
    };
    let mut trials = Trials::new(&other, registry, options.time_limit)
        .with_work_limit(options.work_limit)
        .with_stop(&options.stop);
    // The second run knows the true values, so it is set against a first run that knew them too.
    let informed = |run: &Run| run.catalogue.as_ref().map_or(run.own_cost(), |it| it.informed_cost);
    let try_cheapest = |fits_memory: bool| {
        let of_kind = planners.iter().zip(runs).filter(|(_, run)| run.fits_memory() == fits_memory);
        let costs = of_kind.filter_map(|(selected, run)| Some((selected, informed(run)?)));
        let (selected, before) = costs.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let run = trials.run(selected).run;
        let mut found = OtherShipping::default();
        (found.ship, found.cost) = (other.scenario.query.ship, run.own_cost()?);
        (found.planner, found.saving) = (run.planner, 1.0 - found.cost / before);
        (found.saving > BestKnown::TOLERANCE).then_some(found)
    };
    [true, false].into_iter().filter_map(try_cheapest).collect()
}

/// The same problem with the other way of shipping, if it was asked for and the nodes have room.
fn shipped_otherwise(problem: &Problem) -> Option<Problem> {
    problem.scenario.query.key_bytes?;
    let mut scenario = problem.scenario.clone();
    let query = &mut scenario.query;
    query.ship = if query.ship == Ship::Keys { Ship::Tuples } else { Ship::Keys };
    query.result_bytes = None;
    let instance = problem.instance.with_sizes(&scenario).ok()?;
    Some(Problem::new(scenario, instance))
}
