//! Making a plan valid again with as little change as possible, after deaths or poor estimates.

pub(crate) mod open;
pub(crate) mod region;

use joinbench_layout::lay_out_shifts;
use joinbench_model::schedule::Shift;
use joinbench_model::{Arrangement, Placement, Plan, Table};

use crate::simulator::Simulator;

impl Simulator<'_> {
    /// The placement itself if it is valid, or else one connected and grown from it.
    /// `None` if the network has no room for what it stores.
    pub fn repair(&self, placement: &Placement) -> Option<Placement> {
        if placement.validate(self.instance).is_ok() {
            return Some(placement.clone());
        }
        let nodes = self.instance.network.node_count();
        let entries = Table::BOTH.into_iter().filter_map(|table| placement.entry(table));
        let is_known = entries.chain(placement.region().iter().copied()).all(|node| node < nodes);
        let mended = is_known.then(|| region::mend(&self.intact(), placement, placement))?;
        mended.filter(|mended| mended.validate(self.instance).is_ok())
    }

    /// As [`repair`](Self::repair), for each shift of any plan. An open plan gets more room where it
    /// lacks some, and trees that reach it.
    pub fn repair_plan(&self, plan: &Plan) -> Option<Plan> {
        let shifts = lay_out_shifts(self.instance, self.router, plan)?;
        let repaired = |shift: &Shift| {
            let arrangement = match &shift.arrangement {
                Arrangement::Region(placement) => Arrangement::Region(self.repair(placement)?),
                Arrangement::Open(open) => Arrangement::Open(open::mend(&self.intact(), open)?),
            };
            Some(Shift::new(arrangement, shift.rounds))
        };
        let mut repaired = shifts.iter().map(repaired).collect::<Option<Vec<Shift>>>()?;
        Some(match plan.is_schedule() {
            _ if repaired == shifts => plan.clone(),
            true => Plan::schedule(repaired),
            false => repaired.pop()?.arrangement.into(),
        })
    }
}
