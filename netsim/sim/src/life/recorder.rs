//! What a lifetime run reports.

use joinbench_model::{Node, Table};

use super::batteries::Batteries;

/// Past this many states, the briefest are averaged into the ones before them.
const MAX_STATES: usize = 4096;
/// Yields this close are equal.
const ROUNDING: f64 = 1e-9;

/// Why a run stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// No source of this table can reach the sink.
    CutOff(Table),
    /// The sink failed, or emptied its battery.
    SinkDead,
    /// Too few nodes can reach the sink to hold what the join stores.
    NoRoom,
    /// The network was still delivering when the scenario ended the run.
    #[default]
    Horizon,
    /// No battery is draining and no failure is to come.
    Never,
}

/// The network from one moment until the next state's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// The moment at which this state begins.
    pub round: f64,
    /// How many nodes are alive, whether or not they can reach the sink.
    pub live_nodes: usize,
    /// The share of the central join's results that reach the sink.
    pub result_yield: f64,
}

/// How a plan fared. Times are in rounds, and `None` means not reached.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Life {
    /// The first death of any cause.
    pub first_death: Option<f64>,
    /// The first death of an empty battery.
    pub first_empty: Option<f64>,
    /// When the yield first fell below `lifetime.low_yield`.
    pub low_yield: Option<f64>,
    /// When a table was cut off, or the sink died.
    pub cut_off: Option<f64>,
    /// Why the run stopped.
    pub ending: Ending,
    /// How long the run lasted. If it would never end, this is the time of its last change.
    pub rounds: f64,
    /// The yield summed over time: the rounds of complete results that the run was worth.
    pub delivered_rounds: f64,
    /// The results that reached the sink. At the steady rate this is their expected number.
    pub results: f64,
    /// Every frame sent, with retries and moves. Messages of other sizes count by their weight, as
    /// frames of a standard tuple.
    pub transmissions: f64,
    /// The times that the arrangement changed.
    pub moves: usize,
    /// The frames that took stored tuples to a new arrangement.
    pub move_transmissions: u64,
    /// How many nodes were alive at the end.
    pub live_nodes: usize,
    /// The nodes that were dead at the end, in ascending order.
    pub dead: Vec<Node>,
    /// Each of those nodes with the round at which it died, in order of time.
    pub deaths: Vec<(Node, f64)>,
    /// The joules that each node spent.
    pub spent: Vec<f64>,
    /// The joules that each node has left, which are infinite on mains.
    pub left: Vec<f64>,
    /// Each state holds until the next. It is empty unless the run was traced.
    pub timeline: Vec<State>,
}

pub(super) struct LifetimeRecorder {
    pub(super) life: Life,
    low_yield: f64,
    trace: bool,
    latest: Option<State>,
}

impl LifetimeRecorder {
    pub(super) fn new(low_yield: f64, trace: bool) -> Self {
        LifetimeRecorder { life: Life::default(), low_yield, trace, latest: None }
    }

    pub(super) fn latest_yield(&self) -> f64 {
        self.latest.map_or(1.0, |state| state.result_yield)
    }

    /// Notes the state that holds from `round` on.
    pub(super) fn note(&mut self, round: f64, live_nodes: usize, result_yield: f64) {
        let result_yield = if result_yield > 1.0 - ROUNDING { 1.0 } else { result_yield };
        let state = State { round, live_nodes, result_yield };
        if let Some(before) = self.latest.replace(state) {
            self.life.delivered_rounds += before.result_yield * (round - before.round);
        }
        if result_yield < self.low_yield - ROUNDING {
            self.life.low_yield.get_or_insert(round);
        }
        let timeline = &mut self.life.timeline;
        let is_same = |last: &State| {
            last.live_nodes == live_nodes && (last.result_yield - result_yield).abs() <= ROUNDING
        };
        if self.trace && !timeline.last().is_some_and(is_same) {
            timeline.pop_if(|last| last.round == round);
            timeline.push(state);
            if timeline.len() > MAX_STATES {
                thin(timeline);
            }
        }
    }

    pub(super) fn close(mut self, now: f64, ending: Ending, batteries: Batteries<'_>) -> Life {
        let (round, result_yield) = match ending {
            Ending::Never => (self.latest.map_or(0.0, |state| state.round), self.latest_yield()),
            Ending::Horizon => (now, self.latest_yield()),
            _ => (now, 0.0),
        };
        self.note(round, batteries.live_nodes, result_yield);
        let mut life = self.life;
        // The last state marks the end, even where nothing has changed.
        if life.timeline.last().is_some_and(|last| last.round < round) {
            life.timeline.extend(self.latest);
        }
        life.transmissions += batteries.counts.standard_frames();
        Life {
            cut_off: matches!(ending, Ending::CutOff(_) | Ending::SinkDead).then_some(now),
            ending,
            rounds: round,
            live_nodes: batteries.live_nodes,
            dead: batteries.network.nodes().filter(|&node| !batteries.alive[node]).collect(),
            left: batteries.network.nodes().map(|node| batteries.left(node)).collect(),
            spent: batteries.spent,
            ..life
        }
    }
}

/// Drops the briefer half of the states, and keeps the area under the yield.
fn thin(timeline: &mut Vec<State>) {
    let lasts = |index: usize| timeline[index + 1].round - timeline[index].round;
    let mut inner: Vec<usize> = (1..timeline.len() - 1).collect();
    inner.sort_by(|&a, &b| lasts(a).total_cmp(&lasts(b)));
    let mut is_dropped = vec![false; timeline.len()];
    inner[..inner.len() / 2].iter().for_each(|&index| is_dropped[index] = true);
    let mut kept: Vec<State> = Vec::new();
    for (index, state) in timeline.iter().enumerate() {
        match kept.last_mut() {
            Some(host) if is_dropped[index] => {
                let share = lasts(index) / (timeline[index + 1].round - host.round);
                host.result_yield += share * (state.result_yield - host.result_yield);
            }
            _ => kept.push(*state),
        }
    }
    *timeline = kept;
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_timeline_is_thinned_without_changing_its_area() {
        let mut recorder = LifetimeRecorder::new(0.5, true);
        for step in 0..20_000 {
            recorder.note(f64::from(step).powf(1.1), 9, f64::from(step % 7) / 7.0);
        }
        let Life { timeline, delivered_rounds, .. } = recorder.life;
        let spans = timeline.windows(2);
        let area: f64 = spans.map(|two| two[0].result_yield * (two[1].round - two[0].round)).sum();
        assert!(timeline.len() <= MAX_STATES);
        assert!((area / delivered_rounds - 1.0).abs() < 1e-9);
    }
}
