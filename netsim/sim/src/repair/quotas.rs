//! The repair of stores whose quotas and trees the plan states.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use joinbench_model::dataflow::Part;
use joinbench_model::{Dataflow, LeastCosts, Node, OpenFlow, OpenPart, OpenPlan, Table};

use crate::topology::Topology;

/// A hop onto a node that the tree must reach anyway counts for this share of its cost, so that new
/// stores are strung together rather than reached one by one.
const NEEDED_HOP: f64 = 1.0 / 128.0;

/// The plan on the topology's nodes, or `None` if they have no room for it.
///
/// Lost or lacking quotas go to the nearest nodes with free memory. A lost entry passes to the
/// nearest node. A tree keeps what it can of its links, and gains cheapest paths to its stores.
pub(super) fn reassign(topology: &Topology<'_>, dataflow: &Dataflow) -> Option<OpenPlan> {
    let plan = &OpenPlan::new(dataflow.stored, dataflow.parts.iter().map(spelt_out).collect());
    let mut mended = plan.clone();
    restore_room(topology, plan, &mut mended.parts);
    for (part, table) in (0..plan.parts.len()).flat_map(|part| Table::BOTH.map(|t| (part, t))) {
        mended.parts[part].flows[table.index()] = reconnect(topology, &mended.parts[part], table)?;
    }
    mended.validate(topology.intact).is_ok().then_some(mended)
}

/// A part in a form that can be edited.
fn spelt_out(part: &Part) -> OpenPart {
    let flows = part.flows.each_ref().map(|flow| match flow.entry().zip(flow.over()) {
        Some((entry, over)) => OpenFlow::new(entry, over.tree_from(entry)),
        None => OpenFlow::default(),
    });
    let stores = part.stores.iter().map(|store| (store.node, store.quotas)).collect();
    let mut spelt = OpenPart::new(part.share, stores, flows);
    spelt.keys = part.keys.clone();
    spelt
}

/// Every part first gets the room that it needs, and then the spare room that it had.
fn restore_room(topology: &Topology<'_>, plan: &OpenPlan, parts: &mut [OpenPart]) {
    let (instance, held) = (topology.intact, topology.intact.query.held(plan.stored));
    parts.iter_mut().for_each(|part| part.stores.retain(|&node, _| topology.has(node)));
    let mut used: HashMap<Node, u64> = HashMap::new();
    for (&node, &[r, s]) in parts.iter().flat_map(|part| &part.stores) {
        *used.entry(node).or_default() += r + s;
    }
    // A part's keys are whole, so one that was too small is given room for one more.
    let key = if parts.len() > 1 { 1.0 / instance.query.key_count() as f64 } else { 0.0 };
    let needs = plan.needed_room(instance);
    for wants_spare in [false, true] {
        for ((part, before), needed) in parts.iter_mut().zip(&plan.parts).zip(&needs) {
            for table in Table::BOTH {
                let room_for =
                    |share: f64| (share * held[table.index()] as f64 - 1e-6).ceil() as u64;
                let wanted = match before.room(table) {
                    _ if !wants_spare => room_for(part.share).max(needed[table.index()]),
                    room if room < room_for(part.share) => room_for(part.share + key),
                    room => room,
                };
                let lacking = wanted.saturating_sub(part.room(table));
                if lacking > 0 {
                    let origins = where_to_add(topology, before, table);
                    add_room(topology, &origins, table, lacking, &mut part.stores, &mut used);
                }
            }
        }
    }
}

/// A table's lost homes, or else all of them.
fn where_to_add(topology: &Topology<'_>, part: &OpenPart, table: Table) -> Vec<Node> {
    let (live, lost): (Vec<Node>, Vec<Node>) =
        part.homes(table).map(|(home, _)| home).partition(|&home| topology.has(home));
    if lost.is_empty() { live } else { lost }
}

fn add_room(
    topology: &Topology<'_>,
    origins: &[Node],
    table: Table,
    mut lacking: u64,
    stores: &mut BTreeMap<Node, [u64; 2]>,
    used: &mut HashMap<Node, u64>,
) {
    let instance = topology.intact;
    let mut nearby = LeastCosts::new(&instance.network, origins).filter(|&node| topology.has(node));
    while lacking > 0
        && let Some(node) = nearby.next()
    {
        let used = used.entry(node).or_default();
        let added = instance.memory(node).saturating_sub(*used).min(lacking);
        if added > 0 {
            stores.entry(node).or_default()[table.index()] += added;
            (*used, lacking) = (*used + added, lacking - added);
        }
    }
}

/// The table's flow, on live nodes and with a tree that reaches all of the other table's homes.
fn reconnect(topology: &Topology<'_>, part: &OpenPart, table: Table) -> Option<OpenFlow> {
    let flow = &part.flows[table.index()];
    let Some(entry) = flow.entry else { return Some(flow.clone()) };
    let nodes = flow.nodes();
    let is_on_tree = |node: &Node| nodes.binary_search(node).is_ok();
    let homes = |table| part.homes(table).map(|(home, _)| home);
    let needed: BTreeSet<Node> =
        homes(table.other()).chain(homes(table).filter(is_on_tree)).collect();
    if needed.iter().all(is_on_tree) && nodes.iter().all(|&node| topology.has(node)) {
        return Some(flow.clone());
    }
    let entry = if topology.has(entry) { entry } else { topology.nearest(entry)? };
    let kept: HashSet<[Node; 2]> = flow.tree.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
    let step = |from, to, link: f64| match () {
        _ if !topology.has(to) => f64::INFINITY,
        _ if is_on_tree(&to) && kept.contains(&[from, to]) => 0.0,
        _ if needed.contains(&to) => NEEDED_HOP * link,
        _ => link,
    };
    // The paths of one search form a tree.
    let mut search = LeastCosts::priced(&topology.intact.network, [(entry, 0.0)], step);
    let mut tree = BTreeSet::new();
    for &home in &needed {
        tree.extend(search.path_to(home)?.windows(2).map(|link| [link[0], link[1]]));
    }
    Some(OpenFlow::new(entry, tree.into_iter().collect()))
}
