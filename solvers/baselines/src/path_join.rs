use joinbench_geometry::{Point, Rect, Segment};
use joinbench_model::{Plan, Shape, Workload};
use joinbench_planner::{Outcome, Planner, Problem, Search};

use crate::cheapest;

/// One straight path of the least size, entered by both tables at the same end (§3.1).
///
/// Every node is tried as that end. From there the line of least moment heads for the sink.
#[derive(Clone, Copy, Debug, Default)]
pub struct PathJoin;

impl Planner for PathJoin {
    fn name(&self) -> &str {
        "path-join"
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn guarantee(&self) -> &str {
        "the best straight path from a node, in the geometric model"
    }

    fn needs_positions(&self) -> bool {
        true
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        let workloads = problem.instance.workloads().into_iter();
        cheapest(search, workloads.filter_map(|workload| best_path(problem, search, &workload)))
    }
}

fn best_path(problem: &Problem, search: &Search, workload: &Workload) -> Option<(f64, Plan)> {
    let (instance, model) = (&problem.instance, &problem.geometry);
    let starts = || problem.network().nodes().map(|node| instance.offset(node));
    // A path that starts at the sink costs the same in any direction, so it heads for the most room.
    let inland = Rect::around(starts())?.centre().direction().unwrap_or(Point::new(1.0, 0.0));
    let size = workload.least_size;
    let mut best: Option<(f64, Shape)> = None;
    for start in starts() {
        let heading = (-start).direction().unwrap_or(inland);
        let line = Segment::new(start, start + heading * (size as f64 * model.hop_length));
        let shape = Shape::Path { line, size };
        let cost = model.shape_cost(workload, &shape)?;
        search.count(1);
        if best.as_ref().is_none_or(|(least, _)| cost < *least) {
            best = Some((cost, shape));
        }
        if search.should_stop() {
            break;
        }
    }
    best.map(|(cost, shape)| (cost, Plan::Shape { shape, stored: workload.stored }))
}
