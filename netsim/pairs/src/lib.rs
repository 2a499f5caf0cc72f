//! The linear program over pairs of stores, which bounds every plan that fits the nodes' memory.
//!
//! A *pair* is a part of a plan that keeps R on one node and S on one node, which may be the same.
//! [`Program`] finds the cheapest mix of pairs, and its documentation proves that no plan costs
//! less. [`Costs`] says what it costs to move a tuple, in transmissions or at any other prices.
//! [`pair_bound`] puts the two together.

#![deny(missing_docs)]

mod costs;
mod master;
mod pricing;
mod program;
mod screen;
#[cfg(test)]
mod tests;

use joinbench_model::{Instance, LowerBound, PlanClass, Stop};
use joinbench_routing::HopTables;

pub use costs::{Costs, HopPrice};
pub use program::{Pair, Program, Solution};

/// Bounds the cost of every open plan, of every stream's region, and of every schedule of those.
///
/// The bound holds for any predicate, but only plans for an equality come near it. It still holds
/// if `stop` or the limit on work ends it early, and it then says so. `hops` must be the instance's.
pub fn pair_bound(instance: &Instance, hops: &HopTables, stop: &Stop) -> LowerBound {
    let costs = Costs::of(&instance.network, hops);
    let memories: Vec<f64> =
        instance.network.nodes().map(|node| instance.memory(node) as f64).collect();
    let mut bound = LowerBound::new(PlanClass::WithinMemory, f64::INFINITY);
    for &stored in instance.query.choices() {
        let program = Program::new(&costs, &instance.query, stored, memories.clone());
        let solution = program.solve(Program::DEFAULT_WORK, stop);
        bound.cost = bound.cost.min(solution.bound);
        bound.stopped_early |= solution.stopped_early;
    }
    bound
}
