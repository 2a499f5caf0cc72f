//! What a round of a plan takes from each battery. A dropped frame wears no later node.

use std::collections::HashMap;

use joinbench_ceiling::WearModel;
use joinbench_cost::nearest_on_tree;
use joinbench_model::dataflow::{Flow, Part};
use joinbench_model::{Arrangement, Dataflow, Node, Table};
use joinbench_planner::Problem;

/// The wear of one round, without idle draw.
pub(crate) struct Load {
    /// By table and node: carrying its tuples, and the results found where the other is stored.
    /// That is what changes when the table gets a new tree.
    pub(crate) by_tree: [Vec<f64>; 2],
    /// The share of the results that reach the sink.
    pub(crate) result_yield: f64,
}

impl Load {
    /// The plan must have one part, and no table in place.
    pub(crate) fn new(problem: &Problem, model: &WearModel, arrangement: &Arrangement) -> Load {
        let (instance, query) = (&problem.instance, &problem.instance.query);
        let dataflow = Dataflow::new(instance, arrangement);
        let part = &dataflow.parts[0];
        let mut by_tree = Table::BOTH.map(|_| vec![0.0; instance.network.node_count()]);
        let reach = Table::BOTH.map(|t| carry(problem, model, part, t, &mut by_tree[t.index()]));
        let mut to_sink = problem.router.to(instance.sink);
        let (mut pairs, mut delivered) = (0.0, 0.0);
        for store in &part.stores {
            let path = to_sink.path(store.node).expect("the network is connected");
            for own in (0..2).filter(|&own| store.shares[own] > 0.0) {
                let held = query.held(dataflow.stored)[own] as f64 * store.shares[own];
                let due = held * query.tuples[1 - own] as f64;
                let compared = due * reach[0][&store.node] * reach[1][&store.node];
                let results = compared * query.selectivity;
                delivered += compared * model.charge_path(&path, results, &mut by_tree[1 - own]);
                pairs += due;
            }
        }
        Load { by_tree, result_yield: delivered / pairs }
    }

    pub(crate) fn total(&self) -> Vec<f64> {
        self.by_tree[0].iter().zip(&self.by_tree[1]).map(|(r, s)| r + s).collect()
    }
}

/// Charges a table's travels. Gives, for each node of its tree and each of its homes, the chance
/// that a tuple bound for it gets there.
fn carry(
    problem: &Problem,
    model: &WearModel,
    part: &Part,
    table: Table,
    wear: &mut [f64],
) -> HashMap<Node, f64> {
    let (router, sources) = (&problem.router, problem.instance.sources(table));
    let tuples = problem.instance.query.tuples[table.index()] as f64;
    let mut send = |share: f64, node: Node| -> f64 {
        let (mut routes, each) = (router.to(node), 1.0 / sources.len() as f64);
        let paths = sources.iter().filter_map(|&source| routes.path(source));
        paths.map(|path| each * model.charge_path(&path, share * each * tuples, wear)).sum()
    };
    let homes = part.stores.iter().map(|store| (store.node, store.shares[table.index()]));
    let homes = homes.filter(|&(_, share)| share > 0.0);
    let (entry, over, is_dealt) = match &part.flows[table.index()] {
        Flow::Flood { entry: Some(entry), over } => (*entry, over, false),
        Flow::Deal { entry, over } => (*entry, over, true),
        Flow::Direct => return homes.map(|(home, share)| (home, send(share, home))).collect(),
        Flow::Flood { entry: None, .. } | Flow::AtRest => {
            unreachable!("no warm start or draft has a table in place")
        }
    };
    let entering = send(1.0, entry);
    let links = over.tree_from(entry);
    let mut beyond: HashMap<Node, f64> = homes.clone().collect();
    for &[parent, child] in links.iter().rev() {
        let below = *beyond.entry(child).or_default();
        *beyond.entry(parent).or_default() += below;
    }
    let mut reach = HashMap::from([(entry, entering)]);
    for [parent, child] in links {
        let (share, chance) = (if is_dealt { beyond[&child] } else { 1.0 }, reach[&parent]);
        reach.insert(child, chance * model.charge([parent, child], share * chance * tuples, wear));
    }
    for (home, share) in homes.filter(|(home, _)| over.nodes().binary_search(home).is_err()) {
        let (exit, _) = nearest_on_tree(router, over.nodes(), home).expect("a tree has its entry");
        let (path, chance) = (router.to(home).path(exit).unwrap_or_default(), reach[&exit]);
        reach.insert(home, chance * model.charge_path(&path, share * chance * tuples, wear));
    }
    reach
}

/// The wear of the most worn node, with idle draw: the first death comes after 1/that rounds.
pub(crate) fn peak(model: &WearModel, wear: &[f64]) -> f64 {
    wear.iter().zip(model.idle()).map(|(wear, idle)| wear + idle).fold(0.0, f64::max)
}
