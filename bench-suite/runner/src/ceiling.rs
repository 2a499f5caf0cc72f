//! The ceiling on an instance's first death, as a record.

use joinbench_ceiling::{Ceiling, Upgrade};
use joinbench_model::{Mode, Node, Stop};
use joinbench_planner::Problem;
use joinbench_records::Bounds;

/// A ceiling gets a note if it may be more than this many times its program's value.
const LOOSE: f64 = 1.02;

/// Adds the ceiling to `bounds`, or a note on why there is none. If `seeks_upgrade`, it also finds
/// the nodes that tie with the bottleneck, and what larger batteries there would gain.
pub(crate) fn add_to(bounds: &mut Bounds, problem: &Problem, seeks_upgrade: bool, stop: &Stop) {
    let Problem { scenario, instance, router, .. } = problem;
    let found = match Ceiling::find(scenario, instance, router, stop) {
        Ok(found) => found,
        Err(reason) => return bounds.bound_notes.push(format!("there is no ceiling: {reason}")),
    };
    let id = |&node: &Node| instance.network.id(node).to_owned();
    bounds.ceiling = Some(found.rounds);
    bounds.ceiling_within_memory = Some(found.within_memory);
    bounds.bottleneck = found.bottleneck.iter().map(|(node, _)| id(node)).collect();
    let [attained, _] = found.flow_program;
    if found.stopped_early {
        let note = "the search for the ceiling was stopped early, so it holds but could be lower";
        bounds.bound_notes.push(note.to_owned());
    } else if found.rounds > LOOSE * attained {
        bounds.bound_notes.push(format!(
            "the search for the ceiling ran out of work, so it holds but may be {:.0}% too high",
            100.0 * (found.rounds / attained - 1.0)
        ));
    } else if seeks_upgrade
        && let Some(upgrade) = Upgrade::find(scenario, instance, router, &found, stop)
    {
        bounds.bottleneck = upgrade.nodes.iter().map(id).collect();
        let record = bounds.upgrade.insert(Default::default());
        record.factor = Upgrade::FACTOR;
        (record.ceiling, record.ceiling_within_memory) = (upgrade.rounds, upgrade.within_memory);
    }
    if instance.query.mode == Mode::Static {
        let note = "the ceilings do not hold for a static table that is stored in place, as \
                    naive's can be, since it is never sent";
        bounds.bound_notes.push(note.to_owned());
    }
}
