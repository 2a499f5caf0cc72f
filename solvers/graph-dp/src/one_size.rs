//! Settling the regions of one size, where memories are equal.

use joinbench_model::{Node, Workload};

use crate::levels::Levels;
use crate::relaxation::{Frame, Junction, Zones};
use crate::solver::Solver;

impl Solver<'_> {
    /// Raises the junctions' bounds at one size, floor by floor, and makes plans on the way.
    ///
    /// A region's junction does not depend on the floor, so each junction keeps its highest bound.
    pub(crate) fn settle_size(
        &mut self,
        workload: &Workload,
        size: usize,
        zones: &Zones,
        junctions: &mut Vec<Junction>,
    ) {
        let (tables, limits) = (self.tables, self.limits);
        let pricing = tables.pricing(workload, size);
        let (mut floors, mut plans) = (vec![tables.levels.rim(size)], Vec::new());
        for attempt in 0..limits.settings.floors {
            let Some(&floor) = floors.get(attempt) else { break };
            let frame = Frame { tables, workload, zones, pricing, floor, largest: size };
            let Some((bounds, relaxation)) = limits.batch(|allowance| {
                let relaxation = frame.relax(allowance)?;
                Some((relaxation.bounds(junctions, size..=size, allowance)?, relaxation))
            }) else {
                break;
            };
            for ((_, known), bound) in junctions.iter_mut().zip(bounds) {
                *known = known.max(bound);
            }
            self.prune(junctions);

            let ranked = junctions.iter().map(|&(node, bound)| (bound, node, size)).collect();
            let skeletons = relaxation.best_skeletons(ranked, limits.settings.junctions);
            plans.extend(self.complete_all(workload, &skeletons));
            self.prune(junctions);
            if junctions.is_empty() {
                return;
            }
            let wanted = skeletons
                .iter()
                .map(|(nodes, _)| fitting_floor(&tables.levels, nodes, size))
                .find(|floor| !floors.contains(floor));
            floors.extend(wanted);
        }
        self.polish(plans);
    }
}

/// The floor that prices this skeleton exactly: the lowest at which the nodes on or below it
/// suffice to make up the region's size.
fn fitting_floor(levels: &Levels, skeleton: &[Node], size: usize) -> f64 {
    let mut nodes = skeleton.to_vec();
    nodes.sort_unstable();
    nodes.dedup();
    let above = |floor: f64| nodes.iter().filter(|&&node| levels.of(node) > floor).count();
    let floors = levels.lowest(size);
    floors[floors.partition_point(|&floor| above(floor) + levels.count_within(floor) < size)]
}
