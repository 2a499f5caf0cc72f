//! What a round costs each node, and what it delivers, on average.

use joinbench_model::{Node, Placement, Table};

use super::batteries::Batteries;
use crate::Simulator;
use crate::courses::Courses;
use crate::storage::{Member, quotas};

/// Some of the traffic of a round.
pub(super) struct Load {
    /// By node.
    pub(super) joules: Vec<f64>,
    pub(super) transmissions: f64,
}

pub(super) struct Rates {
    /// Moving tuples to the region and across it, and idling.
    pub(super) tuples: Load,
    /// By table: the share of its tuples that reach their slots.
    pub(super) intake: [f64; 2],
    /// By stored table: the results found in it, when it is as full as its intake makes it.
    pub(super) results: [Load; 2],
    /// By stored table: the pairs compared in it whose result, if any, would reach the sink.
    pub(super) pairs: [f64; 2],
}

impl Rates {
    /// `produced` has each source's tuples a round.
    pub(super) fn new(
        simulator: Simulator<'_>,
        batteries: &Batteries<'_>,
        produced: &[Vec<f64>; 2],
        placement: &Placement,
        courses: &mut Courses,
    ) -> Rates {
        let (instance, failures) = (simulator.instance, &simulator.scenario.failures);
        let meter = || Meter {
            batteries,
            success: failures.hop_success(),
            attempts: failures.mean_attempts(),
            joules: vec![0.0; batteries.alive.len()],
            sent: vec![0.0; batteries.alive.len()],
        };
        let quotas = Table::BOTH.map(|table| quotas(instance, placement, table));
        let mut tuples = meter();
        let reach = Table::BOTH.map(|table| {
            let is_dealt = !placement.stored().holds(table.other());
            let dealt = is_dealt.then_some(&quotas[table.index()][..]);
            tuples.spread(table, &produced[table.index()], dealt, courses)
        });
        let (mut intake, mut pairs) = ([1.0; 2], [0.0; 2]);
        let results = Table::BOTH.map(|table| {
            let (own, other) = (table.index(), table.other().index());
            let probes: f64 = produced[other].iter().sum();
            let (mut results, mut held) = (meter(), 0.0);
            for (member, way) in courses.outbound.iter().enumerate() {
                let stored = quotas[own][member] as f64 * reach[own][member];
                let compared = stored * probes * reach[other][member];
                pairs[own] += compared * results.carry(way, compared * instance.query.selectivity);
                held += stored;
            }
            intake[own] = held / quotas[own].iter().sum::<u64>().max(1) as f64;
            results.finish(0.0)
        });
        Rates { tuples: tuples.finish(batteries.energy.idle_joules()), intake, results, pairs }
    }
}

/// Adds up expected frames.
struct Meter<'a> {
    batteries: &'a Batteries<'a>,
    success: f64,
    attempts: f64,
    joules: Vec<f64>,
    sent: Vec<f64>,
}

impl Meter<'_> {
    fn transmit(&mut self, from: u32, to: u32, frames: f64) {
        let (from, to, attempts) = (from as Node, to as Node, frames * self.attempts);
        self.sent[from] += attempts;
        self.joules[from] += attempts * self.batteries.send_joules(from, to);
        if !self.batteries.energy.overhearing {
            self.joules[to] += attempts * self.batteries.energy.receive_joules();
        }
    }

    /// The share of the frames that get to the end of the way.
    fn carry(&mut self, way: &[u32], frames: f64) -> f64 {
        let mut share = if way.is_empty() { 0.0 } else { 1.0 };
        for hop in way.windows(2) {
            self.transmit(hop[0], hop[1], frames * share);
            share *= self.success;
        }
        share
    }

    /// Takes a table to the region and over its trees. If `dealt` gives the members' quotas, each
    /// tuple goes only to its own. Returns, by member, the chance that a tuple gets there.
    fn spread(
        &mut self,
        table: Table,
        produced: &[f64],
        dealt: Option<&[u64]>,
        courses: &mut Courses,
    ) -> Vec<f64> {
        let Courses { members, inbound, trees, at_rest, .. } = courses;
        let total: f64 = produced.iter().sum();
        let mut entering = vec![0.0; members.len()];
        for ((way, root), &tuples) in inbound[table.index()].iter().zip(produced) {
            entering[*root as usize] += tuples * self.carry(way, tuples);
        }
        if at_rest[table.index()] {
            return vec![entering.iter().sum::<f64>() / total; members.len()];
        }
        let mut reach = vec![0.0; members.len()];
        for (root, &tuples) in entering.iter().enumerate().filter(|&(_, &tuples)| tuples > 0.0) {
            let branches = &trees.rooted_at(root as Member).branches;
            let bound_for = dealt.map(|quotas| shares_beyond(branches, quotas));
            let mut arriving = vec![tuples; members.len()];
            for [parent, child] in branches.iter().map(|ends| ends.map(|end| end as usize)) {
                let share = bound_for.as_ref().map_or(1.0, |shares| shares[child]);
                self.transmit(members[parent], members[child], arriving[parent] * share);
                arriving[child] = arriving[parent] * self.success;
            }
            reach.iter_mut().zip(arriving).for_each(|(reach, tuples)| *reach += tuples / total);
        }
        reach
    }

    fn finish(mut self, idle_joules: f64) -> Load {
        let Batteries { energy, network, alive, .. } = self.batteries;
        if energy.overhearing {
            for (sender, sent) in self.sent.iter().enumerate().filter(|&(_, &sent)| sent > 0.0) {
                let joules = sent * energy.receive_joules();
                network.neighbours(sender).for_each(|hearer| self.joules[hearer] += joules);
            }
        }
        for (joules, &is_alive) in self.joules.iter_mut().zip(alive) {
            *joules = if is_alive { *joules + idle_joules } else { 0.0 };
        }
        Load { joules: self.joules, transmissions: self.sent.iter().sum() }
    }
}

/// By member: the share of all slots that lie on it or beyond it in the tree.
fn shares_beyond(branches: &[[Member; 2]], quotas: &[u64]) -> Vec<f64> {
    let total = quotas.iter().sum::<u64>() as f64;
    let mut shares: Vec<f64> = quotas.iter().map(|&quota| quota as f64 / total).collect();
    for &[parent, child] in branches.iter().rev() {
        shares[parent as usize] += shares[child as usize];
    }
    shares
}
