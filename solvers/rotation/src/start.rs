//! The region that a search starts from, and must beat.

use joinbench_ceiling::WearModel;
use joinbench_layout::Region;
use joinbench_model::{Arrangement, Placement};
use joinbench_planner::{Problem, Search};

use crate::load::{Load, peak};

/// The warm start that lasts longest, or else a compact region round the sink.
pub(crate) fn start(
    problem: &Problem,
    model: &WearModel,
    search: &Search,
) -> Option<(Arrangement, Load)> {
    let sink = problem.instance.sink;
    let mut starts = search.warm_starts().to_vec();
    if starts.is_empty() {
        starts.extend(problem.instance.workloads().iter().map(|workload| {
            let region = Region::around(&problem.instance, workload.stored, sink).into_nodes();
            Placement::new(region, [sink; 2], workload.stored)
        }));
    }
    let loaded = starts.into_iter().map(Arrangement::Region).map(|region| {
        let load = Load::new(problem, model, &region);
        (region, load)
    });
    loaded.min_by(|a, b| peak(model, &a.1.total()).total_cmp(&peak(model, &b.1.total())))
}
