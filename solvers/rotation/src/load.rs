//! What a round of a plan takes from each battery.

use joinbench_ceiling::WearModel;
use joinbench_cost::{Cargo, expected_load};
use joinbench_model::{Arrangement, Table};
use joinbench_planner::Problem;

/// The wear of one round, without idle draw.
pub(crate) struct Load {
    /// For each table, the wear that changes when the table gets a new tree: that of carrying its
    /// tuples, and the results that are found where the other table is stored.
    pub(crate) by_tree: [Vec<f64>; 2],
    /// The share of the results that reach the sink.
    pub(crate) result_yield: f64,
}

impl Load {
    pub(crate) fn new(problem: &Problem, model: &WearModel, arrangement: &Arrangement) -> Load {
        let dataflow = WearModel::dataflow(&problem.instance, arrangement);
        let mut by_tree = Table::BOTH.map(|_| vec![0.0; problem.network().node_count()]);
        let charge = |cargo, hop, tuples| {
            let tree = match cargo {
                Cargo::Tuples(table) => table,
                Cargo::Results(stored) => stored.other(),
                _ => Table::R,
            };
            model.charge(hop, tuples, &mut by_tree[tree.index()])
        };
        let result_yield = expected_load(&problem.instance, &problem.router, &dataflow, charge);
        Load { by_tree, result_yield }
    }

    pub(crate) fn total(&self) -> Vec<f64> {
        self.by_tree[0].iter().zip(&self.by_tree[1]).map(|(r, s)| r + s).collect()
    }

    /// The wear of the most worn node, with idle draw. The first death comes after 1/peak rounds.
    pub(crate) fn peak(&self, model: &WearModel) -> f64 {
        self.total().iter().zip(model.idle()).map(|(wear, idle)| wear + idle).fold(0.0, f64::max)
    }
}

/// The problem's batteries and radio, with the load that every plan has.
pub(crate) fn wear_model(problem: &Problem) -> WearModel<'_> {
    let Problem { scenario, instance, router, .. } = problem;
    WearModel::new(scenario, instance).with_fetch(instance, router)
}
