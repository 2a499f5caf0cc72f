//! The file from which another simulator can replay a plan. `docs/flows.md` describes it.

use std::collections::{BTreeMap, HashMap};

use joinbench_flows::Stage;
use joinbench_model::{Network, Node, Stop};
use joinbench_records::RadioMeasures;
use serde::Serialize;

use crate::radio::{measures_of, trace_shifts};
use crate::scoring::shares;
use crate::{Loaded, RunError, Trial};

const FORMAT: u32 = 1;
/// A file of so many links takes about a gigabyte.
const MAX_EXPORTED_LINKS: usize = 50_000_000;

/// A plan's network, routes and trees, with their rates and sizes. Serialize it as JSON.
#[derive(Clone, Debug, Serialize)]
pub struct FlowsFile {
    format: u32,
    planner: String,
    cost: Option<f64>,
    tuples: [u64; 2],
    round_seconds: Option<f64>,
    measures: RadioMeasures,
    sink: Node,
    nodes: Vec<FlowsNode>,
    links: Vec<FlowsLink>,
    shifts: Vec<FlowsShift>,
}

#[derive(Clone, Debug, Serialize)]
struct FlowsNode {
    id: String,
    position: Option<[f64; 2]>,
}

#[derive(Clone, Debug, Serialize)]
struct FlowsLink {
    ends: [Node; 2],
    /// Two nodes that hear each other too poorly to be linked have no cost, but still interfere.
    cost: Option<f64>,
    delivery: [f64; 2],
}

#[derive(Clone, Debug, Serialize)]
struct FlowsShift {
    share: f64,
    stages: Vec<Stage>,
}

/// The measured chance that a frame from the first node reaches the second.
pub(crate) type DeliveryRatios = HashMap<[Node; 2], f64>;

/// Numbers the measured directions by the nodes of `network`, given the `ids` that they refer to.
pub(crate) fn ratios_within(
    network: &Network,
    ids: &[String],
    measured: &[(usize, usize, f64)],
) -> DeliveryRatios {
    let kept: HashMap<&str, Node> = network.nodes().map(|node| (network.id(node), node)).collect();
    let node = |place: usize| kept.get(ids[place].as_str()).copied();
    measured
        .iter()
        .filter_map(|&(from, to, ratio)| Some(([node(from)?, node(to)?], ratio)))
        .collect()
}

impl Loaded {
    /// Writes out the plan of a trial on this instance, for another simulator to replay.
    pub fn flows(&self, trial: &Trial) -> Result<FlowsFile, RunError> {
        let (problem, run, shifts) = (&self.problem, &trial.run, &trial.turns);
        if shifts.is_empty() {
            return Err(RunError::Refused(format!("{} has no plan to export", run.planner)));
        }
        let (instance, network) = (&problem.instance, problem.network());
        let traced = trace_shifts(problem, shifts, MAX_EXPORTED_LINKS, &Stop::default())
            .map_err(|error| RunError::Refused(format!("the flows were not exported: {error}")))?;
        let node = |node: Node| FlowsNode {
            id: network.id(node).to_owned(),
            position: network.has_positions().then(|| network.position(node).into()),
        };
        let shift = |((_, share), stages)| FlowsShift { share, stages };
        Ok(FlowsFile {
            format: FORMAT,
            planner: run.planner.clone(),
            cost: run.cost,
            tuples: instance.query.tuples,
            round_seconds: problem.scenario.energy.round_seconds,
            measures: measures_of(problem, shifts, &traced),
            sink: instance.sink,
            nodes: network.nodes().map(node).collect(),
            links: links(network, &self.delivery_ratios),
            shifts: shares(shifts).zip(traced).map(shift).collect(),
        })
    }
}

/// Every pair of nodes that hear each other, in ascending order.
fn links(network: &Network, ratios: &DeliveryRatios) -> Vec<FlowsLink> {
    let heard = ratios.keys().map(|&[a, b]| ([a.min(b), a.max(b)], None));
    let usable = network.all_links().map(|link| (link.ends, Some(link.cost)));
    let pairs: BTreeMap<[Node; 2], Option<f64>> = heard.chain(usable).collect();
    let link = |(ends @ [a, b], cost): ([Node; 2], Option<f64>)| {
        let measured = [ends, [b, a]].map(|direction| ratios.get(&direction).copied());
        let delivery = match (measured, cost) {
            ([Some(there), Some(back)], _) => [there, back],
            // A frame and its acknowledgement must both arrive, so a cost is 1/(there·back).
            (_, Some(cost)) => [cost.sqrt().recip(); 2],
            (_, None) => measured.map(Option::unwrap_or_default),
        };
        FlowsLink { ends, cost, delivery }
    };
    pairs.into_iter().map(link).collect()
}
