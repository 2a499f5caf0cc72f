//! A first plan for a block. Where many regions tie, the solver is slow to find even one.

use joinbench_layout::Region;
use joinbench_model::{Placement, Table};
use joinbench_planner::Search;

use crate::block::Block;
use crate::reduction::{excess, floors};
use crate::walks::Walks;

/// The cheapest tree of walks at each floor, filled out with the neighbours nearest the sink.
pub(crate) fn warm_start(block: &Block, search: &Search) -> Option<Placement> {
    let Block { costs, patch } = block;
    let levels = patch.map(|node| costs.level(node));
    let at_floor = |floor: f64| {
        let prices = excess(*costs, &levels, floor);
        let walks = Walks { patch, prices: &prices, size: costs.size, search };
        let [r, s] = Table::BOTH.map(|table| walks.arm(patch.map(|node| costs.entry(table, node))));
        let slots = walks.cheapest_tree(&r?, &s?, 0)?;
        let mut region: Region = slots.into_iter().map(|slot| patch.nodes[slot]).collect();
        region.grow(costs.network(), costs.size, |node| costs.level(node));
        costs.place(region.into_nodes())
    };
    let placements = floors(&levels, costs.size).into_iter().filter_map(at_floor);
    placements.min_by(|a, b| costs.problem.cost(a).total_cmp(&costs.problem.cost(b)))
}
