//! Real regions: completing a set of nodes, and scoring it.

use joinbench_layout::Region;
use joinbench_model::{Node, Placement, Workload};

use crate::terrain::Terrain;

/// A connected set with room for the join. Each table enters it where that is cheapest.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Candidate {
    pub(crate) cost: f64,
    /// Ascending.
    pub(crate) nodes: Vec<Node>,
    pub(crate) workload: Workload,
}

impl Candidate {
    pub(crate) fn new(
        terrain: &Terrain<'_>,
        workload: &Workload,
        mut nodes: Vec<Node>,
    ) -> Candidate {
        nodes.sort_unstable();
        let [r, s] =
            [0, 1].map(|table| terrain.hops.from_table[table][entry(terrain, &nodes, table)]);
        let hops: f64 = nodes.iter().map(|&node| f64::from(terrain.hops.to_sink[node])).sum();
        Candidate { cost: cost(workload, [r, s], hops, nodes.len()), nodes, workload: *workload }
    }

    /// Grows a connected skeleton to `size` nodes, each time by the neighbour nearest the sink.
    pub(crate) fn complete(
        terrain: &Terrain<'_>,
        workload: &Workload,
        skeleton: &[Node],
        size: usize,
    ) -> Candidate {
        let mut region: Region = skeleton.iter().copied().collect();
        region.grow(terrain.network, size, |node| f64::from(terrain.hops.to_sink[node]));
        Candidate::new(terrain, workload, region.into_nodes())
    }

    pub(crate) fn placement(&self, terrain: &Terrain<'_>) -> Placement {
        let entries = [0, 1].map(|table| entry(terrain, &self.nodes, table));
        Placement::new(self.nodes.clone(), entries, self.workload.stored)
    }
}

/// Eq. 1, from the hops to the two entries and the sum of the region's hops to the sink.
pub(crate) fn cost(workload: &Workload, to_entries: [f64; 2], to_sink: f64, size: usize) -> f64 {
    let routes = workload.tuples[0] * to_entries[0] + workload.tuples[1] * to_entries[1];
    routes + workload.per_link * (size - 1) as f64 + workload.results * to_sink / size as f64
}

fn entry(terrain: &Terrain<'_>, nodes: &[Node], table: usize) -> Node {
    let hops = &terrain.hops.from_table[table];
    nodes.iter().copied().min_by(|&a, &b| hops[a].total_cmp(&hops[b])).expect("a region has nodes")
}
