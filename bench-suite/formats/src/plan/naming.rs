//! From plans on numbered nodes to records that name them by id.

use joinbench_model::{Arrangement, Class, Flow, Network, Node, Part, Table, Turn};
use joinbench_records as records;

/// One turn of a plan, with its nodes named by id.
pub fn name_turn(network: &Network, turn: &Turn) -> records::Shift {
    let id = |node: Node| network.id(node).to_owned();
    let mut shift = records::Shift::default();
    shift.rounds = turn.rounds;
    shift.stored = turn.arrangement.stored().name().to_owned();
    shift.region = turn.arrangement.nodes().into_iter().map(id).collect();
    match &turn.arrangement {
        Arrangement::Region(placement) => {
            [shift.entry_r, shift.entry_s] =
                Table::BOTH.map(|table| placement.entry(table).map(id));
            shift.base_station = placement.class() == Class::BaseStation;
        }
        Arrangement::Open(plan) => {
            shift.parts = plan.parts.iter().map(|part| name_part(network, part)).collect();
        }
    }
    shift
}

fn name_part(network: &Network, part: &Part) -> records::Part {
    let id = |node: Node| network.id(node).to_owned();
    let store = |(&node, &held): (&Node, &[u64; 2])| {
        let mut quotas = records::Quotas::default();
        [quotas.r, quotas.s] = held;
        (id(node), quotas)
    };
    let flow = |flow: &Flow| {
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
