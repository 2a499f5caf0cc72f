//! From shares of time to shifts that the batteries can afford, moves included.

use std::time::Duration;

use joinbench_ceiling::{Mix, WearModel};
use joinbench_model::schedule::Shift;
use joinbench_model::{Arrangement, Mode, Node, Plan};
use joinbench_planner::{Problem, Search};
use joinbench_routing::hop_distances;

use crate::moves::charge_move;

/// The shares of its time that a plan serves on each tour. On a single tour, a node that is used
/// only early is drained early, and the least error in the rates would kill it then.
const TOURS: [f64; 3] = [0.5, 0.35, 0.15];
/// The extra tours are made unless their moves cost more than this share of the lifetime.
const PRICE_OF_SAFETY: f64 = 0.03;
/// The share of each battery that is not planned for.
const RESERVE: f64 = 0.002;

/// Shifts in the order of play.
pub(crate) struct Timetable {
    shifts: Vec<Shift>,
    /// The rounds that it surely lasts.
    pub(crate) lifetime: f64,
}

/// Whether the clock has run out. After a limit on work, what was found is still put to use.
pub(crate) fn is_late(search: &Search) -> bool {
    search.remaining() == Some(Duration::ZERO) && search.should_stop()
}

impl Timetable {
    /// Keeps to one plan, whose most worn node wears by `peak` a round.
    pub(crate) fn fixed(plan: Arrangement, peak: f64) -> Timetable {
        let lifetime = 1.0 / peak;
        let rounds = if lifetime.is_normal() { lifetime } else { 1.0 };
        Timetable { shifts: vec![Shift::new(plan, rounds)], lifetime }
    }

    /// Gives each plan of the mix its share of the time that the batteries have left after the moves.
    pub(crate) fn new(
        problem: &Problem,
        model: &WearModel,
        mix: &Mix<Arrangement>,
        search: &Search,
    ) -> Timetable {
        let order = tour(problem, mix, search);
        let (mut onward, mut back) = (vec![0.0; mix.wear.len()], vec![0.0; mix.wear.len()]);
        if problem.instance.query.mode == Mode::Stream {
            for (index, &(from, _)) in order.iter().enumerate() {
                let next = (index + 1) % order.len();
                let wear = if next == 0 { &mut back } else { &mut onward };
                charge_move(problem, model, search, [from, order[next].0], wear);
            }
        }
        let lifetime = |tours: f64| {
            let affordable = |node: Node| {
                let left = 1.0 - RESERVE - tours * onward[node] - (tours - 1.0) * back[node];
                if left > 0.0 { left / mix.wear[node] } else { 0.0 }
            };
            (0..mix.wear.len()).map(affordable).fold(f64::INFINITY, f64::min)
        };
        let [single, several] = [&[1.0][..], &TOURS]
            .map(|tours| Timetable::dealt(problem, &order, tours, lifetime(tours.len() as f64)));
        let is_worth_it = several.lifetime >= single.lifetime * (1.0 - PRICE_OF_SAFETY);
        if is_worth_it && order.len() > 1 { several } else { single }
    }

    pub(crate) fn into_plan(self) -> Plan {
        Plan::schedule(self.shifts)
    }

    /// A static join runs in whole rounds.
    fn dealt(
        problem: &Problem,
        order: &[(&Arrangement, f64)],
        tours: &[f64],
        total: f64,
    ) -> Timetable {
        let is_whole = problem.instance.query.mode == Mode::Static;
        let mut shifts = Vec::new();
        for tour in tours {
            for &(plan, share) in order {
                let rounds = total * tour * share;
                let rounds = if is_whole { rounds.floor() } else { rounds };
                shifts.extend(rounds.is_normal().then(|| Shift::new(plan.clone(), rounds)));
            }
        }
        let lifetime = shifts.iter().map(|shift| shift.rounds).sum();
        Timetable { shifts, lifetime }
    }
}

/// The longest shift first, then always the plan not yet visited whose stores are fewest hops away.
fn tour<'a>(
    problem: &Problem,
    mix: &'a Mix<Arrangement>,
    search: &Search,
) -> Vec<(&'a Arrangement, f64)> {
    let mut stops: Vec<_> =
        mix.parts.iter().map(|(column, share)| (&column.plan, *share)).collect();
    stops.sort_by(|a, b| b.1.total_cmp(&a.1));
    for visited in (1..stops.len()).take_while(|_| !is_late(search)) {
        let hops = hop_distances(problem.network(), &stops[visited - 1].0.nodes());
        stops[visited..].sort_by_cached_key(|(plan, _)| {
            plan.nodes().iter().map(|&node| u64::from(hops[node])).sum::<u64>()
        });
    }
    stops
}
