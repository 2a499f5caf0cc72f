//! Improves a region by attaching a short path and dropping the nodes that it can best spare.

use joinbench_model::{Node, Workload};
use joinbench_planner::lesser;
use ordered_float::OrderedFloat;

use crate::bound_tables::BoundTables;
use crate::candidate::{Candidate, Totals};
use crate::limits::Allowance;
use crate::subgraph::{OUTSIDE, Subgraph};

/// The most nodes attached in one move. A path of several can cross a dear node to a cheap one.
const LONGEST_PATH: usize = 3;

pub(crate) fn improve(
    tables: &BoundTables<'_>,
    mut best: Candidate,
    allowance: &Allowance<'_>,
) -> Candidate {
    let (mut visits, mut places) = (0, vec![OUTSIDE; tables.network.node_count()]);
    loop {
        let paths = std::iter::once(Vec::new()).chain(attachable_paths(tables, &best));
        let mut moves = paths.take_while(|_| {
            visits += best.nodes.len() as u64;
            visits <= allowance.limits.settings.polish && allowance.take(best.nodes.len()).is_some()
        });
        match moves.find_map(|path| attach_and_trim(tables, &best, &path, &mut places)) {
            Some(better) => best = better,
            None => return best,
        }
    }
}

/// For each node just outside the region, the cheapest path to it. Paths that are unlikely to pay
/// for themselves are left out, and shorter paths come first.
fn attachable_paths(tables: &BoundTables<'_>, region: &Candidate) -> Vec<Vec<Node>> {
    let (levels, nodes) = (&tables.levels, &region.nodes);
    let dearest = nodes.iter().map(|&node| levels.of(node)).fold(0.0, f64::max);
    let least_share = nodes.iter().map(|&node| tables.share(node)).fold(f64::INFINITY, lesser);
    let entries = Totals::of(tables, nodes.iter().copied(), 0.0).entries;
    let may_pay = |end: Node| {
        levels.of(end) < dearest
            || tables.share(end) > least_share
            || (0..2).any(|table| tables.hops.from_table[table][end] < entries[table])
    };
    let weight = region.workload.results / nodes.len() as f64;

    // A path's links and levels, and its nodes.
    let (mut all, mut layer) = (Vec::new(), vec![([0.0; 2], Vec::new())]);
    for length in 1..=LONGEST_PATH {
        let mut longer = Vec::new();
        for ([links, sum], path) in &layer {
            let ends = path.last().map_or(nodes.as_slice(), std::slice::from_ref);
            let onward = ends.iter().flat_map(|&end| tables.network.links(end));
            let fresh = onward
                .filter(|(next, _)| nodes.binary_search(next).is_err() && !path.contains(next));
            longer.extend(fresh.map(|(next, link)| (next, [links + link, *sum], path)));
        }
        longer.sort_unstable_by_key(|&(end, [links, sum], path)| {
            let price = region.workload.per_link * links + weight * sum;
            (end, OrderedFloat(price), OrderedFloat(sum), path)
        });
        longer.dedup_by_key(|(end, ..)| *end);
        let extended = |(end, [links, sum], path): (Node, [f64; 2], &Vec<Node>)| {
            ([links, sum + levels.of(end)], [path.as_slice(), &[end]].concat())
        };
        layer = longer.into_iter().map(extended).collect();
        // Any neighbour may give the tree cheaper links.
        let takes_all = length == 1 && !tables.network.has_unit_costs();
        let paths = layer.iter().map(|(_, path)| path);
        all.extend(paths.filter(|path| takes_all || may_pay(path[length - 1])).cloned());
    }
    all
}

/// The cheapest region met while trimming `region` plus `path`, if it is cheaper than `region`.
fn attach_and_trim(
    tables: &BoundTables<'_>,
    region: &Candidate,
    path: &[Node],
    places: &mut [u32],
) -> Option<Candidate> {
    let workload = &region.workload;
    let mut nodes = [region.nodes.as_slice(), path].concat();
    nodes.sort_unstable();
    let mut graph = Subgraph::new(tables.network, nodes, places);
    // One large memory can replace many small ones.
    let most_dropped = if tables.has_equal_memories { path.len() + 1 } else { usize::MAX };
    let (mut best, mut cutoff) = (None, region.cost * (1.0 - 1e-12));
    for dropped in 0.. {
        let totals = Totals::of(tables, graph.members(), graph.tree(None));
        let cost = totals.cost(workload);
        if cost < cutoff {
            cutoff = cost;
            best = Some(Candidate { cost, nodes: graph.members().collect(), workload: *workload });
        }
        let spare = || most_spare(tables, workload, &graph, totals, path.last().copied());
        let Some(place) = (dropped < most_dropped).then(spare).flatten() else { break };
        graph.drop_node(place);
    }
    best
}

/// The place of the node, other than `kept`, whose loss leaves the cheapest valid region.
fn most_spare(
    tables: &BoundTables<'_>,
    workload: &Workload,
    graph: &Subgraph,
    totals: Totals,
    kept: Option<Node>,
) -> Option<usize> {
    let slack = totals.room.checked_sub(workload.held.max(1))?;
    let can_go = |&place: &usize| {
        tables.instance.memory(graph.nodes[place]) <= slack && Some(graph.nodes[place]) != kept
    };
    graph.places().find(can_go)?;

    let two_least = tables.hops.from_table.each_ref().map(|from| {
        graph.members().map(|node| from[node]).fold([f64::INFINITY; 2], |[first, second], value| {
            [first.min(value), second.min(first.max(value))]
        })
    });
    let cost_without = |place: usize, tree: f64| {
        let (node, share) = (graph.nodes[place], tables.share(graph.nodes[place]));
        let entries = [0, 1].map(|table| {
            two_least[table]
                [usize::from(tables.hops.from_table[table][node] == two_least[table][0])]
        });
        let load = totals.load - share * tables.levels.of(node);
        Totals { entries, tree, load, shares: totals.shares - share, ..totals }.cost(workload)
    };
    // The tree loses no more than the node's cheapest link, so few trees have to be worked out.
    let at_best = |place: usize| {
        let link = graph.links(place).map(|(_, cost)| cost).fold(f64::INFINITY, lesser);
        (OrderedFloat(cost_without(place, totals.tree - link)), place)
    };
    let is_cut = graph.cut_nodes();
    let spare = graph.places().filter(|place| !is_cut[*place] && can_go(place));
    let mut ranked: Vec<_> = spare.map(at_best).collect();
    ranked.sort_unstable();
    let mut best = (f64::INFINITY, None);
    for (OrderedFloat(bound), place) in ranked {
        if bound >= best.0 {
            break;
        }
        let cost = cost_without(place, graph.tree(Some(place)));
        if cost < best.0 {
            best = (cost, Some(place));
        }
    }
    best.1
}
