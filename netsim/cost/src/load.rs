//! Who pays the cost: the frames that each link carries in a round.

use std::collections::{BTreeMap, HashMap};

use joinbench_model::{Instance, Mode, Network, Node, Placement, Table};
use joinbench_routing::Router;

/// The expected frames a round over one directed link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Traffic {
    pub from: Node,
    pub to: Node,
    pub frames: f64,
}

/// The load of a valid placement, link by link in ascending order.
///
/// Tuples cross the breadth-first tree of the region from where they enter it. For streams the
/// frames sum to the cost. A stored static tuple goes only as far as its node, so there they sum
/// to at most the cost.
pub fn expected_traffic(
    instance: &Instance,
    router: &Router,
    placement: &Placement,
) -> Vec<Traffic> {
    let workload = instance.query.workload(placement.stored());
    let region = placement.region();
    let mut links: BTreeMap<(Node, Node), f64> = BTreeMap::new();
    let mut route_all = |starts: &[Node], end: Node, frames: f64| {
        let mut routes = router.to(end);
        for path in starts.iter().filter_map(|&start| routes.path(start)) {
            for hop in path.windows(2) {
                *links.entry((hop[0], hop[1])).or_default() += frames / starts.len() as f64;
            }
        }
    };
    route_all(region, instance.sink, workload.results);
    for table in Table::BOTH {
        if let Some(entry) = placement.entry(table) {
            route_all(instance.sources(table), entry, workload.tuples[table.index()]);
        }
    }
    for table in Table::BOTH {
        let is_dealt_out = instance.query.mode == Mode::Static && placement.stored().holds(table);
        let roots = match placement.entry(table) {
            Some(entry) => vec![entry],
            None if is_dealt_out => continue,
            None => instance.sources(table).to_vec(),
        };
        let tuples = workload.tuples[table.index()] / roots.len() as f64;
        for root in roots {
            for (link, beyond) in spanning_tree(&instance.network, placement, root) {
                let share = if is_dealt_out { beyond as f64 / region.len() as f64 } else { 1.0 };
                *links.entry(link).or_default() += tuples * share;
            }
        }
    }
    links.into_iter().map(|((from, to), frames)| Traffic { from, to, frames }).collect()
}

/// Each link of the breadth-first tree, with the number of nodes at or beyond its far end.
fn spanning_tree(
    network: &Network,
    placement: &Placement,
    root: Node,
) -> Vec<((Node, Node), usize)> {
    let mut beyond = HashMap::from([(root, 1)]);
    let (mut links, mut expanded) = (vec![(root, root)], 0);
    while let Some(&(_, node)) = links.get(expanded) {
        for next in network.neighbours(node).filter(|&next| placement.contains(next)) {
            if beyond.insert(next, 1).is_none() {
                links.push((node, next));
            }
        }
        expanded += 1;
    }
    let count = |&(from, to): &(Node, Node)| {
        let size = beyond[&to];
        beyond.entry(from).and_modify(|total| *total += size);
        ((from, to), size)
    };
    links[1..].iter().rev().map(count).collect()
}
