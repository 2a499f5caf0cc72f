use joinbench_cost::score;
use joinbench_geometry::Point;
use joinbench_layout::{Region, lay_out};
use joinbench_model::{Placement, Plan, RouteFinder, Shape, Table, Workload};
use joinbench_planner::{Outcome, Planner, Problem, Search};

use crate::cheapest;

/// A compact region round the sink: the base station's twin, with ordinary memory.
#[derive(Clone, Copy, Debug, Default)]
pub struct SinkRegion;

impl Planner for SinkRegion {
    fn name(&self) -> &str {
        "sink-region"
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        let (instance, router) = (&problem.instance, &problem.router);
        let scored = |workload: Workload| {
            let plan = around_sink(problem, &workload)?;
            search.count(1);
            Some((score(instance, router, &lay_out(instance, router, &plan)?).ok()?.total(), plan))
        };
        cheapest(search, instance.workloads().into_iter().filter_map(scored))
    }
}

/// A disk where distance decides the links, and else the nodes with the cheapest ways to the sink.
fn around_sink(problem: &Problem, workload: &Workload) -> Option<Plan> {
    let (instance, stored) = (&problem.instance, workload.stored);
    if instance.network.is_unit_disk() {
        let shape = Shape::Compact { centre: Point::ORIGIN, size: workload.least_size };
        return Some(Plan::Shape { shape, stored });
    }
    let region = Region::around(instance, stored, instance.sink).into_nodes();
    let [r, s] = Table::BOTH.map(|table| {
        let costs = problem.router.table_costs(instance, table, &region);
        costs.into_iter().zip(&region).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, &entry)| entry)
    });
    Some(Plan::Nodes(Placement::new(region, [r?, s?], stored)))
}
