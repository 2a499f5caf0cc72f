use joinbench_model::scenario::EnergySpec;
use joinbench_model::{Network, Node};

use crate::Stage;

/// How long the channel is in use around one node during a round.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Airtime {
    /// The node at the centre of the neighbourhood.
    pub node: Node,
    /// The seconds that this node and its neighbours spend sending.
    pub seconds: f64,
}

/// The neighbourhood with the most airtime, among those of the nodes that take part in the plan.
/// The earliest node wins a tie. It is `None` if the plan sends nothing.
///
/// Every attempt counts, with its acknowledgement. Backing off and the gaps between frames do not.
pub fn busiest_neighbourhood(
    network: &Network,
    energy: &EnergySpec,
    stages: &[Stage],
) -> Option<Airtime> {
    let mut sending = vec![0.0; network.node_count()];
    for stage in stages {
        let data = stage.weight * energy.tuple_seconds();
        let frames = stage.frames_per_item as f64 / stage.items_per_frame as f64;
        let reply = frames * energy.acknowledgement_seconds();
        for flow in &stage.flows {
            for [from, to] in flow.way.links() {
                let cost = network.link_cost(from, to).expect("items cross only links");
                sending[from] += flow.items * cost * data;
                sending[to] += flow.items * cost * reply;
            }
        }
    }
    let around = |node: Node| {
        let others: f64 = network.neighbours(node).map(|other| sending[other]).sum();
        Airtime { node, seconds: sending[node] + others }
    };
    let neighbourhoods = network.nodes().filter(|&node| sending[node] > 0.0).map(around);
    neighbourhoods
        .reduce(|busiest, next| if next.seconds > busiest.seconds { next } else { busiest })
}
