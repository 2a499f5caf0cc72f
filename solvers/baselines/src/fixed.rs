//! The two planners that leave the join where the data starts or ends. No bound applies to them.

use joinbench_cost::score;
use joinbench_layout::lay_out;
use joinbench_model::{Plan, Shape, Table};
use joinbench_planner::{Outcome, Planner, Problem, Search};

use crate::cheapest;

/// Joins among one table's own sources (§3, §4.1.2), whichever table is cheaper.
#[derive(Clone, Copy, Debug, Default)]
pub struct Naive;

impl Planner for Naive {
    fn name(&self) -> &str {
        "naive"
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        let (instance, router) = (&problem.instance, &problem.router);
        let in_place = |table: Table| {
            let stored = instance
                .workloads()
                .into_iter()
                .find(|workload| workload.stored.holds(table))?
                .stored;
            let plan = Plan::Shape { shape: Shape::InPlace(table), stored };
            search.count(1);
            Some((score(instance, router, &lay_out(instance, router, &plan)?).ok()?.total(), plan))
        };
        cheapest(search, Table::BOTH.into_iter().filter_map(in_place))
    }
}

/// Sends every tuple to a sink with unlimited memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct BaseStation;

impl Planner for BaseStation {
    fn name(&self) -> &str {
        "base-station"
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn guarantee(&self) -> &str {
        "none; it needs unlimited memory at the sink"
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn plan(&self, problem: &Problem, _search: &Search) -> Outcome {
        let stored = problem.instance.query.choices()[0];
        Outcome::finished(Plan::Shape { shape: Shape::BaseStation, stored })
    }
}
