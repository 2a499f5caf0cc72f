//! Any plan, lowered to stores and flows. The simulator and the loads read only this, so a new
//! strategy changes neither.

use crate::{Arrangement, Class, Instance, Node, OpenPlan, Placement, Stored, Subgraph, Table};

/// Who stores what, and how each table travels.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dataflow {
    /// What is kept in the nodes' memory.
    pub stored: Stored,
    /// The parts that share out the keys. A region is a single part.
    pub parts: Vec<Part>,
    /// Whether the quotas may pass a node's memory, as a base station's do.
    pub has_unlimited_memory: bool,
    /// Whether the stores pool their memory, as a region's do. The quotas then follow from the
    /// memories and the trees from the nodes, so the list of stores and the entries say everything.
    pub is_pooled: bool,
}

/// The join of a share of the keys.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// The share of the tuples that have its keys.
    pub share: f64,
    /// With real readings and several parts, the values that it joins.
    pub keys: Option<Vec<String>>,
    /// The stores, in ascending order of node. A pool lists all of its nodes, even those with no quota.
    pub stores: Vec<Store>,
    /// The way of R's tuples through this part, and then that of S's.
    pub flows: [Flow; 2],
}

/// One node's room in one part. Pairs list R, then S.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Store {
    /// The node that has the room.
    pub node: Node,
    /// The most tuples that it holds.
    pub quotas: [u64; 2],
    /// The share of the part's tuples that it is home to, before quotas are rounded.
    pub shares: [f64; 2],
}

/// How one table's tuples travel through a part.
#[derive(Clone, Debug, PartialEq)]
pub enum Flow {
    /// A tuple crosses the whole breadth-first tree of `over` from where it enters, and probes the
    /// other table at each node. If its home is off that tree, it is routed there from the node
    /// with the cheapest route, the earliest among equals.
    Flood {
        /// The node that it is routed to first. Without one it enters at its own source.
        entry: Option<Node>,
        /// The links that it may use.
        over: Subgraph,
    },
    /// A tuple goes down the breadth-first tree of `over` only as far as its home.
    Deal {
        /// The node that it is routed to first.
        entry: Node,
        /// The links that it may use.
        over: Subgraph,
    },
    /// A tuple is routed from its source to its home.
    Direct,
    /// The tuples are at their homes from the start.
    AtRest,
}

impl Part {
    /// The sum of a table's quotas.
    pub fn room(&self, table: Table) -> u64 {
        self.stores.iter().map(|store| store.quotas[table.index()]).fold(0, u64::saturating_add)
    }
}

impl Flow {
    /// The node that every tuple is first routed to, if there is one.
    pub fn entry(&self) -> Option<Node> {
        match *self {
            Flow::Flood { entry, .. } => entry,
            Flow::Deal { entry, .. } => Some(entry),
            Flow::Direct | Flow::AtRest => None,
        }
    }

    /// The nodes and links that tuples may use after their entry, if they use any.
    pub fn over(&self) -> Option<&Subgraph> {
        match self {
            Flow::Flood { over, .. } | Flow::Deal { over, .. } => Some(over),
            Flow::Direct | Flow::AtRest => None,
        }
    }
}

impl Dataflow {
    /// Lowers a valid arrangement.
    pub fn new(instance: &Instance, arrangement: &Arrangement) -> Dataflow {
        match arrangement {
            Arrangement::Region(placement) => Dataflow::of_region(instance, placement),
            Arrangement::Open(plan) => Dataflow::of_open(plan),
        }
    }

    /// One part, whose tables both cross a cheapest tree of the region.
    pub fn of_region(instance: &Instance, placement: &Placement) -> Dataflow {
        let (network, region, stored) = (&instance.network, placement.region(), placement.stored());
        let over = if network.has_unit_costs() {
            Subgraph::induced(network, region)
        } else {
            let tree: Vec<_> = network.spanning_tree(region).iter().map(|link| link.ends).collect();
            Subgraph::new(region.to_vec(), &tree)
        };
        let flows = Table::BOTH.map(|table| match placement.entry(table) {
            entry if stored.holds(table.other()) => Flow::Flood { entry, over: over.clone() },
            Some(entry) => Flow::Deal { entry, over: over.clone() },
            None => Flow::AtRest,
        });
        let has_unlimited_memory = placement.class() == Class::BaseStation;
        let memory = |&node: &Node| if has_unlimited_memory { 1 } else { instance.memory(node) };
        let memories: Vec<u64> = region.iter().map(memory).collect();
        let stores = stores_in_proportion(region, &memories, instance.query.held(stored));
        Dataflow {
            stored,
            parts: vec![Part { share: 1.0, keys: None, stores, flows }],
            has_unlimited_memory,
            is_pooled: true,
        }
    }

    /// The parts of an open plan, as they stand.
    pub fn of_open(plan: &OpenPlan) -> Dataflow {
        let lower = |part: &crate::OpenPart| {
            let room = Table::BOTH.map(|table| part.room(table).max(1) as f64);
            let store = |(&node, &quotas): (&Node, &[u64; 2])| Store {
                node,
                quotas,
                shares: [0, 1].map(|table| quotas[table] as f64 / room[table]),
            };
            let flows = part.flows.each_ref().map(|flow| match flow.entry {
                None => Flow::Direct,
                entry => Flow::Flood { entry, over: Subgraph::new(flow.nodes(), &flow.tree) },
            });
            let stores = part.stores.iter().map(store).collect();
            Part { share: part.share, keys: part.keys.clone(), stores, flows }
        };
        let parts = plan.parts.iter().map(lower).collect();
        Dataflow { stored: plan.stored, parts, has_unlimited_memory: false, is_pooled: false }
    }
}

/// Shares out both tables by memory. With equal memories, it is as if R's tuples and then S's were
/// dealt to the nodes in turn.
fn stores_in_proportion(nodes: &[Node], memories: &[u64], held: [u64; 2]) -> Vec<Store> {
    let room: f64 = memories.iter().map(|&memory| memory as f64).sum();
    let both = apportion(held[0] + held[1], memories);
    let is_even = memories.iter().all(|&memory| memory == memories[0]);
    let of_r = apportion(held[0], if is_even { memories } else { &both });
    let store = |place: usize| Store {
        node: nodes[place],
        quotas: [of_r[place], both[place] - of_r[place]],
        shares: held.map(|held| if held > 0 { memories[place] as f64 / room } else { 0.0 }),
    };
    (0..nodes.len()).map(store).collect()
}

/// Splits `total` in proportion to `weights`, by largest remainders and the earliest among equals.
fn apportion(total: u64, weights: &[u64]) -> Vec<u64> {
    let sum = weights.iter().map(|&weight| u128::from(weight)).sum::<u128>().max(1);
    let exact = |place: usize| u128::from(total) * u128::from(weights[place]);
    let mut counts: Vec<u64> =
        (0..weights.len()).map(|place| (exact(place) / sum) as u64).collect();
    let mut order: Vec<usize> = (0..weights.len()).collect();
    order.sort_by_key(|&place| std::cmp::Reverse(exact(place) % sum));
    let left = total - counts.iter().sum::<u64>();
    order.into_iter().take(left as usize).for_each(|place| counts[place] += 1);
    counts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn quotas_hold_both_tables_and_fit_each_memory(
            memories in prop::collection::vec(prop_oneof![Just(7u64), 0..20u64], 1..6),
            fill in 0.0..=1.0f64,
            of_r in 0.0..=1.0f64,
        ) {
            let total = (fill * memories.iter().sum::<u64>() as f64) as u64;
            let r = (of_r * total as f64) as u64;
            let nodes: Vec<Node> = (0..memories.len()).collect();
            let stores = stores_in_proportion(&nodes, &memories, [r, total - r]);
            let sums = [0, 1].map(|table| stores.iter().map(|store| store.quotas[table]).sum::<u64>());
            prop_assert_eq!(sums, [r, total - r]);
            prop_assert!(stores.iter().all(|store| store.quotas[0] + store.quotas[1] <= memories[store.node]));
        }
    }
}
