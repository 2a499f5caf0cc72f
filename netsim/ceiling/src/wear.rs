//! Wear: the share of its battery that a node spends.

use joinbench_cost::{expected_load, fetch_load};
use joinbench_model::scenario::{Delivery, EnergySpec, FailuresSpec, HopJoules, Radio};
use joinbench_model::{Arrangement, Dataflow, Instance, Network, Node, Scenario};
use joinbench_routing::Router;

/// What a hop takes from each battery.
#[derive(Debug)]
pub struct WearModel<'a> {
    network: &'a Network,
    energy: &'a EnergySpec,
    /// The rules of loss, where a frame can be given up.
    losses: Option<&'a FailuresSpec>,
    /// The joules of a hop, where they do not depend on the link's length.
    joules: Option<HopJoules>,
    /// The wear that one joule causes each node. It is zero on mains.
    per_joule: Vec<f64>,
    /// The frames that the largest message takes.
    frames: u64,
    idle: Vec<f64>,
}

impl<'a> WearModel<'a> {
    /// Takes the radio and the losses from the scenario, and the batteries from the instance.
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
            frames: instance.query.sizes.most_frames(),
        }
    }

    /// Adds the fetch of a semi-join, which is the same for every plan, to the [`idle`](Self::idle)
    /// wear. The fetch is taken to lose no frame.
    #[must_use]
    pub fn with_fetch(self, instance: &Instance, router: &Router) -> Self {
        self.with_fixed_load(&fetched(instance, router))
    }

    /// Adds these hops, each with its tuples a round, to the idle wear.
    pub(crate) fn with_fixed_load(mut self, hops: &[([Node; 2], f64)]) -> Self {
        let mut idle = std::mem::take(&mut self.idle);
        for &(hop, tuples) in hops {
            self.charge(hop, tuples, &mut idle);
        }
        WearModel { idle, ..self }
    }

    /// Lowers a plan as it wears the nodes. A region's cost shares the tuples out exactly by memory,
    /// but its nodes hold whole tuples, and with small windows that changes which of them dies first.
    pub fn dataflow(instance: &Instance, arrangement: &Arrangement) -> Dataflow {
        let mut dataflow = Dataflow::new(instance, arrangement);
        for part in &mut dataflow.parts {
            let room = [0, 1].map(|table| part.stores.iter().map(|s| s.quotas[table]).sum::<u64>());
            for store in &mut part.stores {
                store.shares = [0, 1].map(|t| store.quotas[t] as f64 / room[t].max(1) as f64);
            }
        }
        dataflow
    }

    /// Each node's wear in a round of a plan, without the idle wear.
    pub(crate) fn round(
        &self,
        instance: &Instance,
        router: &Router,
        plan: &Arrangement,
    ) -> Vec<f64> {
        let (dataflow, mut wear) =
            (WearModel::dataflow(instance, plan), vec![0.0; self.idle.len()]);
        expected_load(instance, router, &dataflow, |_, hop, tuples| {
            self.charge(hop, tuples, &mut wear)
        });
        wear
    }

    /// The same model, if some of the batteries were `factor` times as large.
    pub(crate) fn with_larger_batteries(
        mut self,
        is_larger: impl Fn(Node) -> bool,
        factor: f64,
    ) -> Self {
        for node in self.network.nodes().filter(|&node| is_larger(node)) {
            self.per_joule[node] /= factor;
            self.idle[node] /= factor;
        }
        self
    }

    /// Each node's wear in a round, whatever the plan: its idle draw, and any fetch that was added.
    pub fn idle(&self) -> &[f64] {
        &self.idle
    }

    /// Adds the wear of sending `tuples` over one link, and gives the share of them that arrive.
    ///
    /// # Panics
    /// If the nodes are not linked.
    pub fn charge(&self, hop: [Node; 2], tuples: f64, wear: &mut [f64]) -> f64 {
        self.each_payer(hop, tuples, |node, paid| wear[node] += paid)
    }

    /// As [`charge`](Self::charge), but it tells `charge` of each node's wear. A node may come twice.
    pub(crate) fn each_payer(
        &self,
        [from, to]: [Node; 2],
        tuples: f64,
        mut charge: impl FnMut(Node, f64),
    ) -> f64 {
        let cost = self.network.link_cost(from, to).expect("tuples cross only links");
        let (attempts, success) = self.delivery(cost);
        let (sent, joules) = (tuples * attempts, self.joules(from, to));
        let mut pay = |node: Node, joules: f64| charge(node, sent * joules * self.per_joule[node]);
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

    /// The most wear that a node takes from relaying one tuple, with the hops that it overhears on
    /// the way in and out.
    pub fn relaying(&self, node: Node) -> f64 {
        let both_ways = |(next, cost): (Node, f64)| {
            let joules = self.joules(node, next);
            self.delivery(cost).0 * (joules.sender + joules.receiver + 2.0 * joules.bystander)
        };
        self.network.links(node).map(both_ways).fold(0.0, f64::max) * self.per_joule[node]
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
        let Delivery { attempts, success, .. } = losses.delivery(cost, self.frames);
        (attempts, success)
    }

    #[inline]
    fn joules(&self, from: Node, to: Node) -> HopJoules {
        self.joules.unwrap_or_else(|| {
            self.energy.hop_joules(self.network.position(from).distance(self.network.position(to)))
        })
    }
}

/// The hops of a semi-join's fetch, each with its tuples a round.
pub(crate) fn fetched(instance: &Instance, router: &Router) -> Vec<([Node; 2], f64)> {
    let mut hops = Vec::new();
    fetch_load(instance, router, |hop, tuples| hops.push((hop, tuples)));
    hops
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
