//! Settling the regions of one size.

use joinbench_model::{Node, Workload};
use rayon::prelude::*;

use crate::limits::Allowance;
use crate::local_search::improve;
use crate::relaxation::{Junction, Relaxation, Zones, leg_prices, leg_tables};
use crate::solver::Solver;
use crate::tails::TailTable;
use crate::terrain::Terrain;

/// The floors tried at one size. Each gives a valid bound, and each junction keeps its highest.
const MAX_FLOORS: usize = 6;
/// The best plans of one size that local search starts from.
const PLANS_POLISHED: usize = 6;

impl Solver<'_> {
    /// Raises the junctions' bounds at one size, floor by floor, and makes plans on the way.
    pub(crate) fn settle_size(
        &mut self,
        workload: &Workload,
        size: usize,
        zones: &Zones,
        junctions: &mut Vec<Junction>,
    ) {
        let (terrain, allowance) = (self.terrain, Allowance { search: self.search });
        let weight = workload.results / size as f64;
        let (mut floors, mut plans) = (vec![terrain.rim(size)], Vec::new());
        for attempt in 0..MAX_FLOORS {
            let Some(&floor) = floors.get(attempt) else { break };
            let prices = leg_prices(terrain, zones, floor, weight);
            let tables = rayon::join(
                || TailTable::new(terrain, &zones.tail, floor, size - 1, &allowance),
                || leg_tables(terrain, workload, &zones.legs, &prices, size - 1, &allowance),
            );
            let (Some(tails), Some(legs)) = tables else { break };
            let relaxation = Relaxation { workload, zones, floor, weight, legs, tails: &tails };
            let Some(bounds) = relaxation.bounds(junctions, size..=size, self.search) else {
                break;
            };
            junctions
                .iter_mut()
                .zip(bounds)
                .for_each(|((_, known), bound)| *known = known.max(bound));
            self.prune(junctions);

            let skeletons = relaxation.best_skeletons(
                junctions.iter().map(|&(node, bound)| (bound, node, size)).collect(),
            );
            plans.extend(self.complete_all(workload, &skeletons));
            self.prune(junctions);
            if junctions.is_empty() {
                return;
            }
            let wanted = skeletons
                .iter()
                .map(|(nodes, _)| fitting_floor(terrain, nodes, size))
                .find(|floor| !floors.contains(floor));
            floors.extend(wanted);
        }
        plans.sort_by(|a, b| a.cost.total_cmp(&b.cost).then_with(|| a.nodes.cmp(&b.nodes)));
        plans.dedup();
        plans.truncate(PLANS_POLISHED);
        let polished: Vec<_> =
            plans.into_par_iter().map(|plan| improve(terrain, plan, self.search)).collect();
        polished.into_iter().for_each(|plan| self.offer(plan));
    }
}

/// The floor that prices this skeleton exactly: the lowest at which the nodes on or below it
/// suffice to make up the region's size.
fn fitting_floor(terrain: &Terrain<'_>, skeleton: &[Node], size: usize) -> u32 {
    let mut nodes = skeleton.to_vec();
    nodes.sort_unstable();
    nodes.dedup();
    let above =
        |floor: u32| nodes.iter().filter(|&&node| terrain.hops.to_sink[node] > floor).count();
    let rim = terrain.rim(size);
    (0..rim).find(|&floor| above(floor) + terrain.count_within(floor) >= size).unwrap_or(rim)
}
