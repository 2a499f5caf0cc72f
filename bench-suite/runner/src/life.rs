//! One plan's life in the simulator, as a record.

use std::time::Instant;

use joinbench_model::{Node, Plan, Stop, Table};
use joinbench_records::{Death, Ending, Lifetime, NetworkState};
use joinbench_sim::{self as sim, SimError};

use crate::simulation::simulator;
use crate::{Loaded, RunError};

/// Runs one valid plan until the network stops delivering.
pub fn lifetime_of(loaded: &Loaded, plan: &Plan) -> Result<Lifetime, RunError> {
    watched_lifetime(loaded, plan, &Stop::default(), &|_| ())
}

/// As [`lifetime_of`]. `progress` hears of the network after each death and each shift.
pub(crate) fn watched_lifetime(
    loaded: &Loaded,
    plan: &Plan,
    stop: &Stop,
    progress: &dyn Fn(sim::State),
) -> Result<Lifetime, RunError> {
    let started = Instant::now();
    let tuples = loaded.readings.as_ref().map(|readings| readings.tuples());
    let life = simulator(&loaded.problem)
        .with_stop(stop)
        .lifetime_with_progress(plan, tuples, true, progress)
        .map_err(refusal)?;
    let state = |state: &sim::State| {
        let mut record = NetworkState::default();
        record.round = state.round;
        record.live_nodes = state.live_nodes;
        record.result_yield = state.result_yield;
        record
    };
    let death = |&(node, round): &(Node, f64)| {
        let mut record = Death::default();
        (record.node, record.round) = (loaded.problem.network().id(node).to_owned(), round);
        record
    };
    let mut record = Lifetime::default();
    record.first_death = life.first_death;
    record.low_yield = life.low_yield;
    record.cut_off = life.cut_off;
    record.first_empty = life.first_empty;
    record.ending = match life.ending {
        sim::Ending::CutOff(Table::R) => Ending::RCutOff,
        sim::Ending::CutOff(Table::S) => Ending::SCutOff,
        sim::Ending::SinkDead => Ending::SinkDead,
        sim::Ending::NoRoom => Ending::NoRoom,
        sim::Ending::Never => Ending::Never,
        sim::Ending::Horizon => Ending::MaxRounds,
        other => return Err(RunError::Contradiction(format!("{other:?} has no record"))),
    };
    record.rounds = life.rounds;
    record.delivered_rounds = life.delivered_rounds;
    record.transmissions = life.transmissions;
    record.moves = life.moves;
    record.move_transmissions = life.move_transmissions;
    record.timeline = life.timeline.iter().map(state).collect();
    record.load = life.spent;
    record.dead = life.dead;
    record.deaths = life.deaths.iter().map(death).collect();
    record.seconds = started.elapsed().as_secs_f64();
    Ok(record)
}

fn refusal(error: SimError) -> RunError {
    match error {
        SimError::TooLarge { unit: "hops" | "arrivals", .. } => RunError::Refused(format!(
            "{error}; lower energy.battery or lifetime.max_rounds, or set lifetime.advance = \"steady\""
        )),
        SimError::TooLarge { .. } => RunError::Refused(format!("{error}; make the query smaller")),
        _ => error.into(),
    }
}
