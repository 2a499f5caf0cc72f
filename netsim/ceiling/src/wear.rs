//! Wear: the share of its battery that a node spends.

use joinbench_model::scenario::{Delivery, EnergySpec, FailuresSpec, HopJoules, Radio};
use joinbench_model::{Instance, Network, Node, Scenario};

/// What a hop takes from each battery.
#[derive(Debug)]
pub struct WearModel<'a> {
    network: &'a Network,
    energy: &'a EnergySpec,
    /// Present if a frame can be given up.
    losses: Option<&'a FailuresSpec>,
    /// Present if they do not depend on a link's length.
    joules: Option<HopJoules>,
    /// By node. It is zero on mains.
    per_joule: Vec<f64>,
    idle: Vec<f64>,
}

impl<'a> WearModel<'a> {
    /// The scenario's radio and losses, and the instance's batteries.
    pub fn new(scenario: &'a Scenario, instance: &'a Instance) -> Self {
        let (network, energy) = (&*instance.network, &scenario.energy);
        let per_joule: Vec<f64> =
            network.nodes().map(|node| 1.0 / energy.battery_of(instance, node)).collect();
        WearModel {
            network,
            energy,
            losses: Some(&scenario.failures).filter(|failures| failures.drops_frames(network)),
            joules: matches!(energy.radio, Radio::Cc2420 | Radio::Cc1000)
                .then(|| energy.hop_joules(0.0)),
            idle: per_joule.iter().map(|wear| wear * energy.idle_joules()).collect(),
            per_joule,
        }
    }

    /// Each node's wear in a round in which it carries nothing.
    pub fn idle(&self) -> &[f64] {
        &self.idle
    }

    /// Adds the wear of sending `tuples` over one link, and gives the share of them that arrive.
    ///
    /// # Panics
    /// If the nodes are not linked.
    pub fn charge(&self, [from, to]: [Node; 2], tuples: f64, wear: &mut [f64]) -> f64 {
        let cost = self.network.link_cost(from, to).expect("tuples cross only links");
        let (attempts, success) = self.delivery(cost);
        let (sent, joules) = (tuples * attempts, self.joules(from, to));
        let mut pay = |node: Node, joules: f64| wear[node] += sent * joules * self.per_joule[node];
        pay(from, joules.sender);
        pay(to, joules.receiver - joules.bystander);
        if joules.bystander > 0.0 {
            self.network.neighbours(from).for_each(|hearer| pay(hearer, joules.bystander));
        }
        success
    }

    /// As [`charge`](Self::charge), along a path. A tuple that is dropped wears no later node.
    pub fn charge_path(&self, path: &[Node], tuples: f64, wear: &mut [f64]) -> f64 {
        let cross =
            |left: f64, hop: &[Node]| left * self.charge([hop[0], hop[1]], tuples * left, wear);
        path.windows(2).fold(1.0, cross)
    }

    /// The prices of hops, given the price of each node's wear.
    pub fn priced(&self, prices: &[f64]) -> HopPrices<'_> {
        let own: Vec<f64> = prices.iter().zip(&self.per_joule).map(|(a, b)| a * b).collect();
        let around = |node: Node| match self.energy.overhearing {
            true => self.network.neighbours(node).map(|hearer| own[hearer]).sum(),
            false => 0.0,
        };
        let joules = self.network.nodes().map(|node| [own[node], around(node)]).collect();
        HopPrices { model: self, joules }
    }

    /// What one tuple over a link of `cost` takes from the sender, and from the receiver.
    pub(crate) fn ends(&self, from: Node, to: Node, cost: f64) -> [f64; 2] {
        let (attempts, joules) = (self.delivery(cost).0, self.joules(from, to));
        [(from, joules.sender), (to, joules.receiver)]
            .map(|(node, joules)| attempts * joules * self.per_joule[node])
    }

    /// The attempts for one tuple on a link of `cost`, and the chance that it arrives.
    #[inline]
    fn delivery(&self, cost: f64) -> (f64, f64) {
        let Some(losses) = self.losses else { return (cost, 1.0) };
        let Delivery { attempts, success, .. } =
            losses.delivery(cost, self.energy.frames_per_tuple());
        (attempts, success)
    }

    #[inline]
    fn joules(&self, from: Node, to: Node) -> HopJoules {
        self.joules.unwrap_or_else(|| {
            self.energy.hop_joules(self.network.position(from).distance(self.network.position(to)))
        })
    }
}

/// The wear that a hop causes, weighted by the nodes' prices.
#[derive(Debug)]
pub struct HopPrices<'a> {
    model: &'a WearModel<'a>,
    /// By node: the price of a joule there, and of one at each neighbour that overhears it.
    joules: Vec<[f64; 2]>,
}

impl HopPrices<'_> {
    /// The price of one tuple over a link of `cost`.
    #[inline]
    pub fn hop(&self, from: Node, to: Node, cost: f64) -> f64 {
        let (joules, [sender, around]) = (self.model.joules(from, to), self.joules[from]);
        let ends =
            joules.sender * sender + (joules.receiver - joules.bystander) * self.joules[to][0];
        self.model.delivery(cost).0 * (ends + joules.bystander * around)
    }
}
