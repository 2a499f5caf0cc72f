//! Making a plan valid again with as little change as possible, after deaths or poor estimates.

pub(crate) mod open;
pub(crate) mod region;

use joinbench_layout::lay_out_turns;
use joinbench_model::{Arrangement, Placement, Plan, Table, Turn};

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

    /// As [`repair`](Self::repair), for each turn of any plan. An open plan gets more room where it
    /// lacks some, and trees that reach it.
    pub fn repair_plan(&self, plan: &Plan) -> Option<Plan> {
        let turns = lay_out_turns(self.instance, self.router, plan)?;
        let repaired = |turn: &Turn| {
            let arrangement = match &turn.arrangement {
                Arrangement::Region(placement) => Arrangement::Region(self.repair(placement)?),
                Arrangement::Open(open) => Arrangement::Open(open::mend(&self.intact(), open)?),
            };
            Some(Turn::new(arrangement, turn.rounds))
        };
        let mut repaired = turns.iter().map(repaired).collect::<Option<Vec<Turn>>>()?;
        Some(match plan.is_schedule() {
            _ if repaired == turns => plan.clone(),
            true => Plan::schedule(repaired),
            false => repaired.pop()?.arrangement.into(),
        })
    }
}
