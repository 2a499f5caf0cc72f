//! Least costs over links whose nodes pay prizes, by buckets of cost.

use joinbench_model::{Network, Node};

/// The cost of a walk, and the room for tuples on the nodes whose prizes it took.
#[derive(Clone, Copy, Debug)]
pub(super) struct Label {
    pub cost: f64,
    pub room: f64,
}

impl Label {
    pub const NONE: Label = Label { cost: f64::INFINITY, room: 0.0 };

    #[inline]
    pub fn plus(self, other: Label) -> Label {
        Label { cost: self.cost + other.cost, room: self.room + other.room }
    }
}

/// A search that keeps its buckets between uses. It is exact at any width of bucket, since a node
/// whose label falls is expanded again.
pub(super) struct Sweep {
    /// Each node's links, with their weighted costs.
    links: Vec<Vec<(Node, f64)>>,
    buckets_per_cost: f64,
    buckets: Vec<Vec<(f64, Node)>>,
}

impl Sweep {
    /// A unit of link cost counts for `weight`.
    pub fn new(network: &Network, weight: f64) -> Self {
        let links: f64 = network.all_links().map(|link| link.cost).sum();
        let mean_link = weight * links / network.link_count() as f64;
        let weighted =
            |node| network.links(node).map(|(next, link)| (next, weight * link)).collect();
        Sweep {
            links: network.nodes().map(weighted).collect(),
            buckets_per_cost: 4.0 / mean_link,
            buckets: Vec::new(),
        }
    }

    /// Lowers each label to the least of any other plus a walk. The walk adds the `visits` of the
    /// nodes that it leaves. No visit may refund more than any link of its node costs.
    pub fn run(&mut self, labels: &mut [Label], visits: &[Label]) {
        let least = labels.iter().map(|label| label.cost).fold(f64::INFINITY, f64::min);
        let (scale, last) = (self.buckets_per_cost, 4 * labels.len());
        let file = |buckets: &mut Vec<Vec<_>>, first: usize, cost: f64, node: Node| {
            let bucket = (((cost - least) * scale) as usize).clamp(first, last);
            if bucket >= buckets.len() {
                buckets.resize_with(bucket + 1, Vec::new);
            }
            buckets[bucket].push((cost, node));
        };
        for (node, label) in labels.iter().enumerate().filter(|(_, label)| label.cost.is_finite()) {
            file(&mut self.buckets, 0, label.cost, node);
        }
        let mut bucket = 0;
        while bucket < self.buckets.len() {
            let mut place = 0;
            while let Some(&(cost, node)) = self.buckets[bucket].get(place) {
                place += 1;
                if labels[node].cost < cost {
                    continue;
                }
                let Label { cost, room } = labels[node].plus(visits[node]);
                let reached = labels[node].cost;
                for &(next, link) in &self.links[node] {
                    let cost = cost + link;
                    // The second test keeps rounding from making a free cycle negative.
                    if cost < labels[next].cost && reached < labels[next].cost {
                        labels[next] = Label { cost: cost.max(reached), room };
                        file(&mut self.buckets, bucket, labels[next].cost, next);
                    }
                }
            }
            self.buckets[bucket].clear();
            bucket += 1;
        }
    }
}
