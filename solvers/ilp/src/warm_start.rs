//! A first plan for a block. Where many regions tie, the solver is slow to find even one.

use joinbench_model::{Placement, Table};
use joinbench_planner::Search;
use ordered_float::OrderedFloat;

use crate::block::Block;
use crate::lagrangian::Lagrangian;
use crate::walks::Walks;

/// The best of the cheapest trees of walks under each choice of prices, filled out greedily.
pub(crate) fn warm_start(block: &Block, search: &Search) -> Option<Placement> {
    let (costs, patch) = (block.costs, &block.patch);
    let priced = |choice: Lagrangian| {
        let prices = patch.map(|node| choice.price(node));
        let walks = Walks { costs, patch, prices: &prices, search };
        let [r, s] = Table::BOTH.map(|table| walks.leg(table));
        costs.complete(walks.cheapest_tree(&r?, &s?, 0)?.into_iter().map(|slot| patch.nodes[slot]))
    };
    let placements = Lagrangian::choices(costs, &patch.nodes).into_iter().filter_map(priced);
    placements.min_by_key(|placement| OrderedFloat(costs.problem.cost(placement)))
}
