//! From plans on numbered nodes to records that name them by id.

use joinbench_model::schedule::Shift;
use joinbench_model::{Arrangement, Class, Network, Node, OpenFlow, OpenPart, Table};
use joinbench_records as records;

/// One shift of a plan, with its nodes named by id.
pub fn name_shift(network: &Network, shift: &Shift) -> records::Shift {
    let id = |node: Node| network.id(node).to_owned();
    let mut named = records::Shift::default();
    named.rounds = shift.rounds;
    named.stored = shift.arrangement.stored().name().to_owned();
    named.region = shift.arrangement.nodes().into_iter().map(id).collect();
    match &shift.arrangement {
        Arrangement::Region(placement) => {
            [named.entry_r, named.entry_s] =
                Table::BOTH.map(|table| placement.entry(table).map(id));
            named.base_station = placement.class() == Class::BaseStation;
        }
        Arrangement::Open(plan) => {
            named.parts = plan.parts.iter().map(|part| name_part(network, part)).collect();
        }
    }
    named
}

fn name_part(network: &Network, part: &OpenPart) -> records::Part {
    let id = |node: Node| network.id(node).to_owned();
    let store = |(&node, &held): (&Node, &[u64; 2])| {
        let mut quotas = records::Quotas::default();
        [quotas.r, quotas.s] = held;
        (id(node), quotas)
    };
    let flow = |flow: &OpenFlow| {
        let mut named = records::Flow::default();
        named.entry = flow.entry.map(id);
        named.tree = flow.tree.iter().map(|ends| ends.map(id)).collect();
        named
    };
    let mut named = records::Part::default();
    named.share = part.share;
    named.keys = part.keys.clone();
    named.stores = part.stores.iter().map(store).collect();
    [named.r, named.s] = part.flows.each_ref().map(flow);
    named
}
