//! Making a plan valid again with as little change as possible, after deaths or poor estimates.

mod pool;
mod quotas;

use joinbench_layout::lay_out_shifts;
use joinbench_model::schedule::Shift;
use joinbench_model::{Arrangement, Dataflow, Node, PlacementError, Plan};

use crate::simulator::Simulator;
use crate::topology::Topology;

impl Simulator<'_> {
    /// The plan itself if it is valid. Otherwise each of its shifts gets the room that it lacks, and
    /// links that reach that room. It is `None` if the network has no room for what the plan stores.
    pub fn mend(&self, plan: &Plan) -> Option<Plan> {
        let (instance, shifts) = (self.instance, lay_out_shifts(self.instance, self.router, plan)?);
        let mend_shift = |shift: &Shift| {
            let dataflow = match shift.arrangement.validate(instance) {
                Ok(()) => return Some(shift.clone()),
                Err(PlacementError::UnknownNode(_)) => return None,
                Err(_) => Dataflow::new(instance, &shift.arrangement),
            };
            nodes(&dataflow).all(|node| node < instance.network.node_count()).then_some(())?;
            let mended = mend(&self.intact(), &dataflow, &dataflow)?;
            mended.validate(instance).is_ok().then(|| Shift::new(mended, shift.rounds))
        };
        let mut mended = shifts.iter().map(mend_shift).collect::<Option<Vec<Shift>>>()?;
        Some(match plan.is_schedule() {
            _ if mended == shifts => plan.clone(),
            true => Plan::schedule(mended),
            false => mended.pop()?.arrangement.into(),
        })
    }
}

/// Rebuilds `current`, which began as `planned`, on the topology's nodes. A pool of nodes grows
/// back, and quotas that a plan states pass to other nodes.
pub(crate) fn mend(
    topology: &Topology<'_>,
    planned: &Dataflow,
    current: &Dataflow,
) -> Option<Arrangement> {
    match current.is_pooled {
        true => pool::regrow(topology, planned, current).map(Arrangement::Region),
        false => quotas::reassign(topology, current).map(Arrangement::Open),
    }
}

/// Every node that a dataflow names, with repeats.
pub(crate) fn nodes(dataflow: &Dataflow) -> impl Iterator<Item = Node> {
    dataflow.parts.iter().flat_map(|part| {
        let crossed =
            part.flows.iter().filter_map(|flow| flow.over()).flat_map(|over| over.nodes());
        crossed.copied().chain(part.stores.iter().map(|store| store.node))
    })
}
