//! Least costs from a table's sources, within a limit on work.

use joinbench_model::{Instance, LeastCosts, Node, Routing, Stop, Table};
use joinbench_routing::{HopTables, Router, hop_distances};

/// The nodes and links that the searches may visit in all: a fraction of a second's work.
const WORK: usize = 40_000_000;
/// So many sources of a table are taken one by one on any network, as every planner's time grows
/// with the network too.
const FEW_SOURCES: usize = 64;
/// More sources are taken in at least this many groups.
const LEAST_GROUPS: usize = 16;
/// The costs kept at once, at four bytes each.
const MAX_KEPT: usize = 25_000_000;

/// The searches that each table can have.
pub(crate) fn affordable_groups(instance: &Instance) -> usize {
    let network = &instance.network;
    let search = network.node_count() + 2 * network.link_count();
    // Each pair of groups tries some of the nodes, which is far quicker than searching them.
    let affordable = (WORK / 2 / search).min((9 * WORK / network.node_count()).isqrt());
    let are_few = Table::BOTH.iter().all(|&table| instance.sources(table).len() <= FEW_SOURCES);
    let least = if are_few { FEW_SOURCES } else { LEAST_GROUPS };
    affordable.max(least).min(MAX_KEPT / network.node_count()).max(1)
}

/// Sources that share one search.
#[derive(Clone, Default)]
pub(crate) struct Group {
    pub nodes: Vec<Node>,
    /// The sum of their [weights](Instance::source_weights).
    pub weight: f64,
}

/// At most `most` groups, each of the sources nearest to one of evenly chosen leaders. Sources that
/// produce nothing are left out.
pub(crate) fn groups(instance: &Instance, table: Table, most: usize) -> Vec<Group> {
    let busy = instance.source_weights(table).filter(|&(_, weight)| weight > 0);
    let sources: Vec<(Node, f64)> = busy.map(|(source, weight)| (source, weight as f64)).collect();
    if sources.len() <= most {
        return sources.iter().map(|&(node, weight)| Group { nodes: vec![node], weight }).collect();
    }
    let leaders: Vec<Node> =
        (0..most).map(|group| sources[group * sources.len() / most].0).collect();
    let mut search = LeastCosts::new(&instance.network, &leaders);
    let mut groups = vec![Group::default(); most];
    for (source, weight) in sources {
        let leader = search.path_to(source).and_then(|path| leaders.binary_search(&path[0]).ok());
        let group = &mut groups[leader.unwrap_or_default()];
        group.nodes.push(source);
        group.weight += weight;
    }
    groups
}

/// The least cost between each node and the nearest of `origins`.
pub(crate) fn distances(instance: &Instance, origins: &[Node]) -> Vec<f64> {
    match instance.network.has_unit_costs() {
        true => hop_distances(&instance.network, origins).into_iter().map(f64::from).collect(),
        false => LeastCosts::new(&instance.network, origins).into_costs(),
    }
}

/// For each table and node, gives no more than the mean cost of a route from the table's sources to
/// some entry, and of any path on from there. It gives `None` if `stop` comes due first.
///
/// The routing's detours are counted if there is time to take the sources one by one.
pub(crate) fn least_reaches(
    instance: &Instance,
    router: &Router,
    stop: &Stop,
) -> Option<[Vec<f64>; 2]> {
    let most = affordable_groups(instance);
    let are_few = Table::BOTH.iter().all(|&table| instance.sources(table).len() <= most);
    // RPL's tables take one pass for any number of sources.
    if (are_few || instance.routing == Routing::Rpl) && !router.is_least_cost() {
        let hops = HopTables::watched(instance, router, |_| !stop.is_due())?;
        return Some(hops.from_table.map(|routes| {
            let entries = routes.into_iter().enumerate();
            LeastCosts::priced(&instance.network, entries, |_, _, link| link).into_costs()
        }));
    }
    let mean = |table: Table| {
        let (mut sums, mut total) = (vec![0.0; instance.network.node_count()], 0.0);
        for group in groups(instance, table, most) {
            let costs = (!stop.is_due()).then(|| distances(instance, &group.nodes))?;
            total += group.weight;
            sums.iter_mut().zip(costs).for_each(|(sum, cost)| *sum += group.weight * cost);
        }
        Some(sums.into_iter().map(|sum| sum / f64::max(total, 1.0)).collect())
    };
    let (r, s) = rayon::join(|| mean(Table::R), || mean(Table::S));
    Some([r?, s?])
}
