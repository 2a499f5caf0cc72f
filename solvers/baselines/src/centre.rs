//! Compact regions round a point computed from the triangle of R, S and the sink.

use joinbench_geometry::{Point, fermat_weber};
use joinbench_model::{Plan, Shape, Table, Workload};
use joinbench_planner::{Outcome, Planner, Problem, Search};

use crate::cheapest;

/// The paper's centroid (§3): the point of least weighted distance to R, S and the sink.
#[derive(Clone, Copy, Debug, Default)]
pub struct Centroid;

impl Planner for Centroid {
    fn name(&self) -> &str {
        "centroid"
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn guarantee(&self) -> &str {
        "the best centre for a point-like region, in the geometric model"
    }

    fn needs_positions(&self) -> bool {
        true
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        plan_around(problem, search, fermat_weber)
    }
}

/// The rest point of three springs as stiff as the data rates, in the style of SBON
/// (Pietzuch et al., 2006). It minimises weighted squared distance.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spring;

impl Planner for Spring {
    fn name(&self) -> &str {
        "spring"
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn needs_positions(&self) -> bool {
        true
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        plan_around(problem, search, joinbench_geometry::weighted_mean)
    }
}

fn plan_around(
    problem: &Problem,
    search: &Search,
    centre_of: fn([(Point, f64); 3]) -> Point,
) -> Outcome {
    let compact = |workload: Workload| {
        let [r, s] = Table::BOTH
            .map(|table| (problem.geometry.centre(table), workload.tuples[table.index()]));
        let centre = centre_of([r, s, (Point::ORIGIN, workload.results)]);
        let shape = Shape::Compact { centre, size: workload.least_size };
        search.count(1);
        Some((
            problem.geometry.shape_cost(&workload, &shape)?,
            Plan::Shape { shape, stored: workload.stored },
        ))
    };
    cheapest(search, problem.instance.workloads().into_iter().filter_map(compact))
}
