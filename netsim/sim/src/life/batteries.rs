use joinbench_model::scenario::{EnergySpec, HopJoules};
use joinbench_model::{Instance, Network, Node};

use crate::medium::{Cargo, Medium, Perfect};
use crate::route::Hop;

/// Amounts of energy this close, relatively, are equal: sums in another order differ by rounding.
const ROUNDING: f64 = 1e-10;

/// Each node's energy, and the radios that spend it.
pub(super) struct Batteries<'a> {
    pub(super) energy: &'a EnergySpec,
    pub(super) network: &'a Network,
    /// The joules that each node starts with, which are infinite on mains.
    pub(super) capacity: Vec<f64>,
    pub(super) spent: Vec<f64>,
    pub(super) alive: Vec<bool>,
    pub(super) live_nodes: usize,
    /// The nodes whose deaths have yet to be recorded.
    pub(super) newly_dead: Vec<Node>,
    /// Whether any node has died of an empty battery.
    pub(super) any_empty: bool,
    /// The frames that were sent one by one.
    pub(super) counts: Perfect,
    /// The share of a standard tuple's energy that one frame of the current cargo takes.
    frame_share: f64,
}

impl<'a> Batteries<'a> {
    pub(super) fn new(energy: &'a EnergySpec, instance: &'a Instance) -> Self {
        let nodes = instance.network.node_count();
        Batteries {
            energy,
            network: &instance.network,
            capacity: (0..nodes).map(|node| energy.battery_of(instance, node)).collect(),
            spent: vec![0.0; nodes],
            alive: vec![true; nodes],
            live_nodes: nodes,
            newly_dead: Vec::new(),
            any_empty: false,
            counts: Perfect::new(nodes),
            frame_share: 1.0 / energy.frames_per_tuple() as f64,
        }
    }

    pub(super) fn left(&self, node: Node) -> f64 {
        self.capacity[node] - self.spent[node]
    }

    #[inline]
    pub(super) fn hop_joules(&self, hop: Hop) -> HopJoules {
        let [from, to] = [hop.from, hop.to].map(|end| self.network.position(end as Node));
        self.energy.hop_joules(from.distance(to))
    }

    /// A node that fails keeps its energy.
    pub(super) fn kill(&mut self, node: Node) {
        if std::mem::replace(&mut self.alive[node], false) {
            self.live_nodes -= 1;
            self.newly_dead.push(node);
        }
    }

    /// Pays for one act. A node that cannot spends what it has on the attempt, and dies.
    #[inline]
    pub(super) fn pay(&mut self, node: Node, joules: f64) -> bool {
        if self.alive[node] {
            let total = self.spent[node] + joules;
            if total <= self.capacity[node] * (1.0 + ROUNDING) {
                self.spent[node] = total.min(self.capacity[node]);
            } else {
                self.empty(node);
            }
        }
        self.alive[node]
    }

    /// Pays for a span of steady work. A node that it leaves with nothing dies.
    pub(super) fn drain(&mut self, node: Node, joules: f64) {
        if self.alive[node] && joules > 0.0 {
            self.spent[node] += joules;
            if self.spent[node] >= self.capacity[node] * (1.0 - ROUNDING) {
                self.empty(node);
            }
        }
    }

    pub(super) fn empty(&mut self, node: Node) {
        self.spent[node] = self.capacity[node];
        self.any_empty = true;
        self.kill(node);
    }
}

impl Medium for Batteries<'_> {
    #[inline]
    fn select(&mut self, cargo: Cargo) {
        self.frame_share = cargo.weight / cargo.frames as f64;
        self.counts.select(cargo);
    }

    #[inline]
    fn transmit(&mut self, hop: Hop) -> bool {
        let (from, to, joules) = (hop.from as Node, hop.to as Node, self.hop_joules(hop));
        if !self.pay(from, joules.sender * self.frame_share) {
            return false;
        }
        self.counts.frames[from].sent += 1;
        self.counts.sent += 1;
        if self.energy.overhearing {
            for bystander in self.network.neighbours(from).filter(|&other| other != to) {
                self.pay(bystander, joules.bystander * self.frame_share);
            }
        }
        let is_received = self.pay(to, joules.receiver * self.frame_share);
        self.counts.frames[to].received += u64::from(is_received);
        is_received
    }
}

#[cfg(test)]
mod tests {
    use joinbench_model::scenario::{Place, Radio};
    use joinbench_model::{Deployment, Scenario};

    use super::*;
    use crate::route::Route;

    /// A, B and C in a line 10 m apart, with 1,000-bit frames and the first-order radio.
    fn line() -> (EnergySpec, Instance) {
        let mut scenario = Scenario::default();
        (scenario.network.radius, scenario.network.memory) = (10.0, 16_000);
        scenario.query.sink = Place::Point([20.0, 0.0].into());
        scenario.energy.radio = Radio::FirstOrder;
        scenario.energy.metres_per_unit = Some(1.0);
        scenario.energy.tuple_bytes = 125 - 17;
        let nodes = Deployment::numbered([0.0, 10.0, 20.0].map(|x| [x, 0.0].into()).to_vec());
        (scenario.energy.clone(), Instance::new(&scenario, nodes).unwrap())
    }

    fn assert_spent(batteries: &Batteries<'_>, joules: [f64; 3]) {
        let mut pairs = batteries.spent.iter().zip(joules);
        assert!(pairs.all(|(a, b)| (a - b).abs() <= 1e-9 * b), "{:?}", batteries.spent);
    }

    #[test]
    fn a_frame_costs_60_110_and_50_microjoules() {
        let (energy, instance) = line();
        let mut batteries = Batteries::new(&energy, &instance);
        assert!(batteries.carry(&Route::new(&instance.network, &[0, 1, 2])));
        assert_spent(&batteries, [60e-6, 110e-6, 50e-6]);
        assert!((1..100_000).all(|_| batteries.carry(&Route::new(&instance.network, &[0, 1, 2]))));
        assert_spent(&batteries, [6.0, 11.0, 5.0]);
    }

    #[test]
    fn one_millijoule_relays_nine_frames() {
        let (energy, instance) = line();
        let mut batteries = Batteries::new(&energy, &instance);
        batteries.capacity[1] = 1e-3;
        assert_eq!(
            (0..20).filter(|_| batteries.carry(&Route::new(&instance.network, &[0, 1, 2]))).count(),
            9
        );
        assert_eq!((batteries.alive[1], batteries.left(1)), (false, 0.0));
    }

    #[test]
    fn a_bystander_pays_for_what_it_overhears() {
        let (mut energy, instance) = line();
        energy.overhearing = true;
        let mut batteries = Batteries::new(&energy, &instance);
        batteries.carry(&Route::new(&instance.network, &[0, 1, 2]));
        assert_spent(&batteries, [110e-6, 110e-6, 50e-6]);
    }

    #[test]
    fn the_two_chips_cost_what_their_currents_imply() {
        let (mut energy, instance) = line();
        // Watts to send and to receive, and bits a second.
        for (radio, send, receive, rate) in [
            (Radio::Cc2420, 3.0 * 17.4e-3, 3.0 * 18.8e-3, 250e3),
            (Radio::Cc1000, 31.2e-3, 22.2e-3, 19.2e3),
        ] {
            energy.radio = radio;
            let mut batteries = Batteries::new(&energy, &instance);
            batteries.carry(&Route::new(&instance.network, &[0, 1]));
            for (spent, watts) in batteries.spent.iter().zip([send, receive]) {
                assert!((spent / (watts * 1000.0 / rate) - 1.0).abs() < 0.003, "{radio:?}");
            }
        }
    }
}
