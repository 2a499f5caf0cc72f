//! The ceiling on an instance's first death, as a record.

use joinbench_ceiling::Ceiling;
use joinbench_model::{Mode, Stop, Table};
use joinbench_records::Bounds;

use crate::Loaded;

/// A ceiling gets a note if it may be more than this many times its program's value.
const LOOSE: f64 = 1.02;

/// Adds the ceiling to `bounds`, or a note on why there is none.
pub(crate) fn add_to(bounds: &mut Bounds, loaded: &Loaded, stop: &Stop) {
    let (scenario, instance) = (&loaded.problem.scenario, &loaded.problem.instance);
    let output = loaded.readings.as_ref().and_then(|readings| {
        let of = |table| readings.tuples().listed_output(table, instance.sources(table).len());
        Some([of(Table::R)?, of(Table::S)?])
    });
    let router = &loaded.problem.router;
    let found = match output {
        #[allow(deprecated)]
        Some(output) => joinbench_ceiling::ceiling(scenario, instance, router, Some(&output)),
        None => Ceiling::find(scenario, instance, router, stop),
    };
    let found = match found {
        Ok(found) => found,
        Err(reason) => return bounds.bound_notes.push(format!("there is no ceiling: {reason}")),
    };
    bounds.ceiling = Some(found.rounds);
    bounds.ceiling_within_memory = Some(found.within_memory);
    bounds.bottleneck =
        found.bottleneck.iter().map(|&(node, _)| instance.network.id(node).to_owned()).collect();
    let [attained, _] = found.flow_program;
    if found.stopped_early {
        let note = "the search for the ceiling was stopped early, so it holds but could be lower";
        bounds.bound_notes.push(note.to_owned());
    } else if found.rounds > LOOSE * attained {
        bounds.bound_notes.push(format!(
            "the search for the ceiling ran out of work, so it holds but may be {:.0}% too high",
            100.0 * (found.rounds / attained - 1.0)
        ));
    }
    if instance.query.mode == Mode::Static {
        let note = "the ceilings do not hold for a static table that is stored in place, as \
                    naive's can be, since it is never sent";
        bounds.bound_notes.push(note.to_owned());
    }
}
