//! Settling the regions of one size, where memories are equal.

use joinbench_model::Workload;

use crate::relaxation::{Frame, Junction, Zones};
use crate::solver::Solver;
use crate::thresholds::Thresholds;

impl Solver<'_> {
    /// Raises the junctions' bounds at one size, threshold by threshold, and makes plans on the way.
    ///
    /// A region's junction does not depend on the threshold, so each junction keeps its highest bound.
    pub(crate) fn settle_size(
        &mut self,
        workload: &Workload,
        size: usize,
        zones: &Zones,
        junctions: &mut Vec<Junction>,
    ) {
        let (tables, limits) = (self.tables, self.limits);
        let pricing = tables.pricing(workload, size);
        let (mut thresholds, mut plans) = (Thresholds::new(&tables.levels), Vec::new());
        let mut threshold = tables.levels.rim(size);
        for _ in 0..limits.settings.floors {
            let cutoff = self.cutoff();
            let highest_anchor = tables.highest_anchor(workload, size, cutoff);
            let frame = Frame {
                tables,
                workload,
                zones,
                pricing,
                threshold,
                largest: size,
                highest_anchor,
            };
            let Some((bounds, relaxation)) = limits.batch(|allowance| {
                let relaxation = frame.relax(allowance)?;
                Some((
                    relaxation.bounds(
                        junctions,
                        size..=size,
                        |_, row| row[0] >= cutoff,
                        allowance,
                    )?,
                    relaxation,
                ))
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
            let Some(next) = thresholds.after(threshold, &skeletons) else { break };
            threshold = next;
        }
        self.polish(plans);
    }
}
