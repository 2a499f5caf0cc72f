//! From shares of time to shifts that the batteries can afford, moves included.

use joinbench_model::{Mode, Node, Placement, Plan, Shift, Table};
use joinbench_planner::{Problem, Search};

use crate::master::Mix;
use crate::moves::charge_move;
use crate::wear::Column;

/// The shares of its time that a placement serves on each tour. On a single tour, a node that is
/// used only early is drained early, and the least error in the rates would kill it then.
const TOURS: [f64; 3] = [0.5, 0.35, 0.15];
/// The extra tours are made unless their moves cost more than this share of the lifetime.
const PRICE_OF_SAFETY: f64 = 0.05;
/// The share of each battery that is not planned for.
const RESERVE: f64 = 0.002;
const MAX_RESERVE: f64 = 0.05;

/// Shifts in the order of play.
pub(crate) struct Timetable {
    shifts: Vec<Shift>,
    /// The rounds that it surely lasts.
    pub(crate) lifetime: f64,
    /// The same if moves were free.
    pub(crate) ideal: f64,
}

impl Timetable {
    /// One placement for good.
    pub(crate) fn fixed(problem: &Problem, column: &Column) -> Timetable {
        let lifetime = 1.0 / (column.peak() + idle(problem));
        let rounds = if lifetime.is_normal() { lifetime } else { 1.0 };
        Timetable {
            shifts: vec![Shift::new(column.placement.clone(), rounds)],
            lifetime,
            ideal: lifetime,
        }
    }

    /// Once time is out, moves are no longer routed, and every node is taken to relay each one.
    pub(crate) fn new(problem: &Problem, mix: &Mix, search: &Search) -> Timetable {
        let order = tour(problem, mix);
        let (mut onward, mut back) = (vec![0.0; mix.wear.len()], vec![0.0; mix.wear.len()]);
        let mut unrouted = 0.0;
        if problem.instance.query.mode == Mode::Stream {
            for (index, &(from, _)) in order.iter().enumerate() {
                let next = (index + 1) % order.len();
                let wear = if next == 0 { &mut back } else { &mut onward };
                if search.is_out_of_time() {
                    unrouted += whole_windows(problem);
                } else {
                    charge_move(problem, from, order[next].0, wear);
                }
            }
        }
        let uneven = order.iter().map(|(placement, _)| unevenness(problem, placement));
        let usable = 1.0 - (RESERVE + uneven.fold(0.0, f64::max)).min(MAX_RESERVE);
        let lifetime = |tours: f64| {
            let affordable = |node: Node| {
                let moves = tours * (onward[node] + unrouted) + (tours - 1.0) * back[node];
                let left = usable - moves;
                if left > 0.0 { left / (mix.wear[node] + idle(problem)) } else { 0.0 }
            };
            (0..mix.wear.len()).map(affordable).fold(f64::INFINITY, f64::min)
        };
        let [single, several] = [&[1.0][..], &TOURS]
            .map(|tours| Timetable::dealt(problem, &order, tours, lifetime(tours.len() as f64)));
        let is_worth_it = several.lifetime >= single.lifetime * (1.0 - PRICE_OF_SAFETY);
        let chosen = if is_worth_it && order.len() > 1 { several } else { single };
        Timetable { ideal: lifetime_with_free_moves(problem, mix), ..chosen }
    }

    /// One tour that pays nothing for its moves, which is enough to chart the search's progress.
    pub(crate) fn sketch(problem: &Problem, mix: &Mix) -> Timetable {
        let order: Vec<_> =
            mix.parts.iter().map(|(column, share)| (&column.placement, *share)).collect();
        Timetable::dealt(problem, &order, &[1.0], lifetime_with_free_moves(problem, mix))
    }

    /// `None` if no shift is left.
    pub(crate) fn into_plan(self) -> Option<Plan> {
        (!self.shifts.is_empty()).then_some(Plan::Schedule(self.shifts))
    }

    /// A static join runs in whole rounds.
    fn dealt(
        problem: &Problem,
        order: &[(&Placement, f64)],
        tours: &[f64],
        total: f64,
    ) -> Timetable {
        let is_whole = problem.instance.query.mode == Mode::Static;
        let mut shifts = Vec::new();
        for tour in tours {
            for &(placement, share) in order {
                let rounds = total * tour * share;
                let rounds = if is_whole { rounds.floor() } else { rounds };
                shifts.extend(rounds.is_normal().then(|| Shift::new(placement.clone(), rounds)));
            }
        }
        let lifetime = shifts.iter().map(|shift| shift.rounds).sum();
        Timetable { shifts, lifetime, ideal: total }
    }
}

fn lifetime_with_free_moves(problem: &Problem, mix: &Mix) -> f64 {
    1.0 / (mix.peak + idle(problem))
}

fn idle(problem: &Problem) -> f64 {
    problem.scenario.energy.idle_joules() / problem.scenario.energy.battery
}

/// The share by which a node's wear can exceed its mean when a static table does not divide evenly.
/// A branch gets at most k/4 tuples too many, and each of its nodes also hears the other table.
fn unevenness(problem: &Problem, placement: &Placement) -> f64 {
    let (query, size) = (&problem.instance.query, placement.region().len() as u64);
    let Some(other) = Table::BOTH.into_iter().find(|&table| !placement.stored().holds(table))
    else {
        return 0.0;
    };
    let surplus = (query.tuples[other.other().index()] % size) as f64;
    2.0 * surplus.min(size as f64 / 4.0) / query.tuples[other.index()] as f64
}

/// The wear of relaying both windows once.
fn whole_windows(problem: &Problem) -> f64 {
    let (energy, windows) = (&problem.scenario.energy, problem.instance.query.windows);
    let relay = energy.send_joules(problem.network().radius()) + energy.receive_joules();
    let attempts = problem.scenario.failures.mean_attempts();
    (windows[0] + windows[1]) as f64 * attempts * relay / energy.battery
}

/// The longest shift first, then always the nearest region not yet visited.
fn tour<'a>(problem: &Problem, mix: &'a Mix) -> Vec<(&'a Placement, f64)> {
    let centre = |placement: &Placement| {
        let offsets = placement.region().iter().map(|&node| problem.instance.offset(node));
        offsets.reduce(|sum, offset| sum + offset).unwrap_or_default()
            / placement.region().len() as f64
    };
    let stop =
        |(column, share): &'a (Column, f64)| (&column.placement, *share, centre(&column.placement));
    let mut stops: Vec<_> = mix.parts.iter().map(stop).collect();
    stops.sort_by(|a, b| b.1.total_cmp(&a.1));
    for visited in 1..stops.len() {
        let here = stops[visited - 1].2;
        stops[visited..].sort_by(|a, b| a.2.distance(here).total_cmp(&b.2.distance(here)));
    }
    stops.into_iter().map(|(placement, share, _)| (placement, share)).collect()
}
