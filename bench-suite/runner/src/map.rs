//! The records that maps are drawn from.

use std::collections::BTreeMap;

use joinbench_formats::{PlanFile, PlanResolver};
use joinbench_layout::{graph_layout, lay_out_shifts};
use joinbench_model::Dataflow;
use joinbench_records::{FORMAT, LinkLoad, NetworkMap, Run};

use crate::Loaded;
use crate::scoring::shares;
use crate::setting::digest;

/// A map lists the links of a network with no more nodes, or links, than this.
const SMALL_NETWORK: [usize; 2] = [500, 10_000];

impl Loaded {
    /// Where the nodes are. Those with no positions are placed by a graph layout.
    pub fn map(&self) -> NetworkMap {
        let network = self.problem.network();
        let mut map = NetworkMap::default();
        map.format = FORMAT;
        map.radius = network.radius();
        map.metres = self.projection.is_some();
        map.digest = Some(digest(network));
        map.ids = network.nodes().map(|node| network.id(node).to_owned()).collect();
        map.graph_layout = !network.has_positions();
        if map.graph_layout {
            map.positions = graph_layout(network);
        } else {
            map.positions = network.positions().to_vec();
            map.left_out = self.problem.instance.left_out.clone();
        }
        if network.node_count() <= SMALL_NETWORK[0] && network.link_count() <= SMALL_NETWORK[1] {
            map.links = network.all_links().map(|link| link.ends).collect();
        }
        map
    }

    /// Fills in the traffic of runs on this instance. Only maps need it, so runs come without.
    pub fn add_traffic<'a>(&self, runs: impl IntoIterator<Item = &'a mut Run>) {
        let resolver = PlanResolver::new(&self.problem.instance);
        runs.into_iter()
            .for_each(|run| run.traffic = self.traffic(&resolver, run).unwrap_or_default());
    }

    fn traffic(&self, resolver: &PlanResolver, run: &Run) -> Option<Vec<LinkLoad>> {
        let (instance, router) = (&self.problem.instance, &self.problem.router);
        let plan = resolver.resolve(&PlanFile::of_run(run)?).ok()?;
        let mut loads = BTreeMap::new();
        for (arrangement, share) in shares(&lay_out_shifts(instance, router, &plan)?) {
            for link in
                joinbench_cost::traffic(instance, router, &Dataflow::new(instance, arrangement))
            {
                let ends = (link.from.min(link.to), link.from.max(link.to));
                *loads.entry(ends).or_insert(0.0) += share * link.frames;
            }
        }
        let used = loads.into_iter().filter(|&(_, frames)| frames > 0.0);
        Some(used.map(|((a, b), frames)| (a, b, frames)).collect())
    }
}
