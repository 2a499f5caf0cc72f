//! What frames cost each node, as a share of its battery.

use joinbench_cost::expected_traffic;
use joinbench_model::{Node, Placement};
use joinbench_planner::Problem;

/// A typical hop, as a share of the radius. Only prices use it.
const TYPICAL_HOP: f64 = 0.7;

/// A placement, and what one round of it takes from each node that it wears, ascending.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    pub(crate) placement: Placement,
    pub(crate) wear: Vec<(Node, f64)>,
}

impl Column {
    pub(crate) fn new(problem: &Problem, placement: Placement) -> Column {
        let mut all = vec![0.0; problem.network().node_count()];
        for link in expected_traffic(&problem.instance, &problem.router, &placement) {
            charge(problem, [link.from, link.to], link.frames, &mut all);
        }
        Column { placement, wear: sparse(all) }
    }

    /// The wear of its most loaded node.
    pub(crate) fn peak(&self) -> f64 {
        self.wear.iter().map(|&(_, wear)| wear).fold(0.0, f64::max)
    }

    pub(crate) fn add_to(&self, totals: &mut [f64], rounds: f64) {
        self.wear.iter().for_each(|&(node, wear)| totals[node] += rounds * wear);
    }
}

/// Adds the cost of `frames` over one link. A sink on mains pays nothing.
pub(crate) fn charge(problem: &Problem, [from, to]: [Node; 2], frames: f64, wear: &mut [f64]) {
    let (energy, network) = (&problem.scenario.energy, problem.network());
    let sent = frames * problem.scenario.failures.mean_attempts() / energy.battery;
    wear[from] += sent * energy.send_joules(network.position(from).distance(network.position(to)));
    if energy.overhearing {
        network.neighbours(from).for_each(|node| wear[node] += sent * energy.receive_joules());
    } else {
        wear[to] += sent * energy.receive_joules();
    }
    if energy.sink_on_mains {
        wear[problem.instance.sink] = 0.0;
    }
}

/// What it costs for each node to relay one frame, given the price of a joule at each node.
pub(crate) fn relay_prices(problem: &Problem, prices: &[f64]) -> Vec<f64> {
    let (energy, network) = (&problem.scenario.energy, problem.network());
    let (send, receive) =
        (energy.send_joules(TYPICAL_HOP * network.radius()), energy.receive_joules());
    let is_free = |node: Node| energy.sink_on_mains && node == problem.instance.sink;
    let price = |node: Node| if is_free(node) { 0.0 } else { prices[node] };
    let listeners = |node: Node| {
        if energy.overhearing { network.neighbours(node).map(price).sum() } else { price(node) }
    };
    network.nodes().map(|node| send * price(node) + receive * listeners(node)).collect()
}

pub(crate) fn sparse(values: Vec<f64>) -> Vec<(Node, f64)> {
    values.into_iter().enumerate().filter(|&(_, value)| value > 0.0).collect()
}

pub(crate) fn greatest(values: &[f64]) -> f64 {
    values.iter().copied().fold(0.0, f64::max)
}
