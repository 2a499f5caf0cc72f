//! The bounds that need no walks. They rule out most nodes and sizes.

use std::ops::RangeInclusive;

use joinbench_model::{Instance, LeastCosts, Network, Node, Workload};
use joinbench_planner::{Problem, lesser};
use joinbench_routing::{HopTables, hop_distances};
use rayon::prelude::*;

use crate::levels::{Levels, Pricing};

pub(crate) struct BoundTables<'a> {
    pub(crate) instance: &'a Instance,
    pub(crate) network: &'a Network,
    pub(crate) hops: &'a HopTables,
    /// h(v, Q).
    pub(crate) levels: Levels,
    pub(crate) has_equal_memories: bool,
    /// The least cost of any path to the sink: at most h(v, Q), and a link changes it by no more
    /// than the link's cost.
    depth: Vec<f64>,
    /// The least, over entries e, of h(table, e) plus the cost of a path from e to the node.
    envelope: [Vec<f64>; 2],
    least_entry: [f64; 2],
    dearest_link: f64,
}

impl<'a> BoundTables<'a> {
    pub(crate) fn new(problem: &'a Problem) -> Self {
        let (instance, network, hops) =
            (&problem.instance, problem.network(), problem.hop_tables());
        let is_least_cost = problem.router.is_least_cost();
        let envelope = |entry: &[f64]| match is_least_cost {
            true => entry.to_vec(),
            false => {
                let origins = entry.iter().copied().enumerate();
                LeastCosts::priced(network, origins, |_, _, link| link).into_costs()
            }
        };
        let [from_r, from_s] = &hops.from_table;
        let ((r, s), levels) = rayon::join(
            || rayon::join(|| envelope(from_r), || envelope(from_s)),
            || Levels::new(hops.cost_to_sink.clone()),
        );
        let depth = if is_least_cost {
            hops.cost_to_sink.clone()
        } else if network.has_unit_costs() {
            hop_distances(network, &[instance.sink]).into_iter().map(f64::from).collect()
        } else {
            LeastCosts::new(network, &[instance.sink]).into_costs()
        };
        let dearest_link = match network.has_unit_costs() {
            true => 1.0,
            false => network.all_links().map(|link| link.cost).fold(1.0, f64::max),
        };
        BoundTables {
            instance,
            network,
            hops,
            levels,
            has_equal_memories: instance.has_equal_memories(),
            depth,
            envelope: [r, s],
            least_entry: [from_r, from_s].map(|from| from.iter().copied().fold(f64::MAX, lesser)),
            dearest_link,
        }
    }

    /// A node's weight in the mean of h(v, Q).
    #[inline]
    pub(crate) fn share(&self, node: Node) -> f64 {
        if self.has_equal_memories { 1.0 } else { self.instance.memory(node) as f64 }
    }

    /// The exact pricing of the regions of one size, where memories are equal.
    pub(crate) fn pricing(&self, workload: &Workload, size: usize) -> Pricing<'_> {
        Pricing { levels: &self.levels, weight: workload.results / size as f64, constant: 0.0 }
    }

    /// No placement of this size, or of any larger one, costs less: it has the cheapest entries
    /// and links that cost 1, and its results leave from the nodes nearest the sink.
    pub(crate) fn bound_from_size(&self, workload: &Workload, size: usize) -> f64 {
        let levels = if self.has_equal_memories { self.levels.least_sum(size) } else { 0.0 };
        let results = workload.results * levels / size as f64;
        self.least_routes(workload) + workload.per_link * (size - 1) as f64 + results
    }

    /// No region of `size` nodes or more that costs less than `cutoff` has an anchor of a higher
    /// level: that level is at most the mean, and the results cost J times the mean.
    pub(crate) fn highest_anchor(&self, workload: &Workload, size: usize, cutoff: f64) -> f64 {
        let others = self.least_routes(workload) + workload.per_link * (size - 1) as f64;
        if workload.results > 0.0 { (cutoff - others) / workload.results } else { f64::INFINITY }
    }

    fn least_routes(&self, workload: &Workload) -> f64 {
        workload.tuples[0] * self.least_entry[0] + workload.tuples[1] * self.least_entry[1]
    }

    /// Each node with a bound below `cutoff` on the placements of these sizes that hold it.
    ///
    /// Take a region that holds v, whose tree costs t. An entry at a distance d along the tree
    /// costs at least the envelope at v, less d. Both distances are at most t, and so is their sum
    /// if v is on the path between the entries. So the routes cost at least the envelopes less
    /// `saving`·t, where `saving` is both rates, or on that path the larger one. The bound takes
    /// the t that makes routes and tree cheapest together.
    pub(crate) fn promising(
        &self,
        workload: &Workload,
        sizes: &RangeInclusive<usize>,
        saving: f64,
        cutoff: f64,
    ) -> Vec<(Node, f64)> {
        let (smallest, largest) = (*sizes.start(), *sizes.end());
        let least_routes = self.least_routes(workload);
        // What a tree may cost beyond 1 a link, if its region is to stay below the cutoff.
        let affordable = (cutoff - self.bound_from_size(workload, smallest)) / workload.per_link;
        let surcharge = affordable.clamp(0.0, (largest - 1) as f64 * (self.dearest_link - 1.0));
        let bound = |node: Node| {
            let routes = workload.tuples[0] * self.envelope[0][node]
                + workload.tuples[1] * self.envelope[1][node];
            let worthwhile =
                if saving > workload.per_link { (routes - least_routes) / saving } else { 0.0 };
            let tree = worthwhile.clamp((smallest - 1) as f64, (largest - 1) as f64 + surcharge);
            let mean = self.least_mean((self.depth[node] - surcharge).max(0.0), smallest, largest);
            (routes - saving * tree).max(least_routes)
                + workload.per_link * tree
                + workload.results * mean
        };
        let bounds = self.network.nodes().into_par_iter().map(|node| (node, bound(node)));
        bounds.filter(|&(_, bound)| bound < cutoff).collect()
    }

    /// The least mean of h(v, Q) over a region whose i-th node is at least `depth` − i from the sink.
    ///
    /// That holds when the nodes are ordered by their links from one at `depth`, if links cost 1.
    /// Those that the descent does not need are no cheaper than the network's cheapest. With
    /// unequal memories, the last node may store everything.
    fn least_mean(&self, depth: f64, smallest: usize, largest: usize) -> f64 {
        if !self.has_equal_memories {
            return (depth - (largest - 1) as f64).max(0.0);
        }
        let descending = smallest.min(depth as usize + 1);
        let descent = descending as f64 * (depth - (descending - 1) as f64 / 2.0);
        let rest = self.levels.least_sum(smallest - descending);
        let sum = (descent + rest).max(self.levels.least_sum(smallest));
        (sum / largest as f64).max(depth - (largest - 1) as f64 / 2.0)
    }
}
