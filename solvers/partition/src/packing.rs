//! Putting whole keys on given nodes, one part after another.

use std::collections::BTreeMap;
use std::ops::Range;

use joinbench_model::{Instance, Node, OpenPart, OpenPlan};
use joinbench_planner::Growth;

use crate::keys::{Keys, Load, Lot};
use crate::wiring::Wiring;

/// A plan in the making.
pub(crate) struct Packing<'a> {
    keys: &'a Keys<'a>,
    wiring: &'a Wiring<'a>,
    /// The memory that no part has taken yet, by node.
    pub free: Vec<u64>,
    /// The keys that have no part yet.
    left: Range<u64>,
    parts: Vec<OpenPart>,
    cost: f64,
}

/// The nodes that a part may store on.
pub(crate) enum Stores {
    /// R goes on the first node and S on the second, which may be the same.
    Pair([Node; 2]),
    /// One table fills the nodes in this order, and the other carries on from there.
    Pool(Vec<Node>),
    /// R fills the nodes of the first list in order, and S those of the second.
    Apart([Vec<Node>; 2]),
}

/// A part that could be added next.
pub(crate) struct Draft {
    lot: Lot,
    part: OpenPart,
    /// What the part would cost if it joined all the keys.
    pub cost: f64,
}

/// A finished plan, with the cost that its wiring gives.
pub(crate) struct Packed {
    pub plan: OpenPlan,
    pub cost: f64,
}

/// The least numbers of nodes in a part that are worth trying: 1, 2, 3, 5, 8, and so on to all.
/// Larger parts waste less memory, on spare room and on keys that do not quite fit.
pub(crate) fn sizes(nodes: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(1usize), move |&size| {
        (size < nodes).then(|| size + size.div_ceil(2))
    })
}

/// The tuples that each node can hold.
pub(crate) fn memories(instance: &Instance) -> Vec<u64> {
    instance.network.nodes().map(|node| instance.memory(node)).collect()
}

impl<'a> Packing<'a> {
    pub fn new(keys: &'a Keys<'a>, wiring: &'a Wiring<'a>, memories: &[u64]) -> Self {
        let (free, left) = (memories.to_vec(), 0..keys.count());
        Packing { keys, wiring, free, left, parts: Vec::new(), cost: 0.0 }
    }

    /// The room that the commonest key without a part needs, and the room that the rarest needs.
    /// It is `None` once every key has a part.
    pub fn next_keys(&self) -> Option<[Load; 2]> {
        let load = |key: u64| self.keys.load(&[key..key + 1, 0..0]);
        (!self.left.is_empty()).then(|| [self.left.start, self.left.end - 1].map(load))
    }

    /// Whether these nodes have enough free memory for a load.
    pub fn fits(&self, stores: &Stores, load: &Load) -> bool {
        match stores {
            &Stores::Pair([u, v]) if u == v => load.room() <= self.free[u],
            &Stores::Pair([u, v]) => {
                load.quotas[0] <= self.free[u] && load.quotas[1] <= self.free[v]
            }
            Stores::Apart([r, s]) => self.fill([(0, r), (1, s)], load).is_some(),
            Stores::Pool(nodes) => {
                load.room()
                    <= nodes.iter().map(|&node| self.free[node]).fold(0, u64::saturating_add)
            }
        }
    }

    /// Nodes round `first` that have the `needed` room: `size` of them, unless fewer are left or
    /// hold the whole join. Each next node is the one whose links and `surcharge` cost least.
    pub fn pool(
        &self,
        first: Node,
        size: usize,
        needed: u64,
        surcharge: impl Fn(Node) -> f64,
    ) -> Option<Vec<Node>> {
        let Wiring { costs, query, stored, .. } = self.wiring;
        let all: u64 = query.held(*stored).iter().sum();
        let mut growth = Growth::new(costs.network(), &[first], |node, way| way + surcharge(node));
        let (mut nodes, mut room) = (vec![first], self.free[first]);
        while room < needed || (nodes.len() < size && room < all) {
            let Some(&[next, ..]) = growth.grow(|node| self.free[node] > 0) else { break };
            nodes.push(next);
            room = room.saturating_add(self.free[next]);
        }
        (room >= needed).then_some(nodes)
    }

    /// The part that puts as many of the commonest keys on these nodes as fit, and fills the gap
    /// with the rarest. The first key must fit. Further keys keep its share within `most_share`.
    pub fn draft(&self, stores: &Stores, most_share: f64) -> Draft {
        let Range { start, end } = self.left;
        let lot = |common: u64, rare: u64| [start..start + common, end - rare..end];
        let fits = |lot: Lot| {
            let load = self.keys.load(&lot);
            self.fits(stores, &load) && load.share <= most_share
        };
        let common = 1 + most(end - start - 1, |more| fits(lot(1 + more, 0)));
        let lot = lot(common, most(end - start - common, |rare| fits(lot(common, rare))));
        let load = self.keys.load(&lot);
        let layouts = match stores {
            &Stores::Pair([u, v]) => vec![self.fill([(0, &[u]), (1, &[v])], &load)],
            Stores::Apart([r, s]) => vec![self.fill([(0, r), (1, s)], &load)],
            Stores::Pool(all) => [0, 1].map(|t| self.fill([(t, all), (1 - t, all)], &load)).into(),
        };
        let mut layouts: Vec<_> = layouts.into_iter().flatten().collect();
        layouts.dedup();
        let parts = layouts.into_iter().map(|stores| self.wiring.part(load.share, stores));
        let (part, cost) = parts.min_by(|a, b| a.1.total_cmp(&b.1)).expect("the first key fits");
        Draft { lot, part, cost }
    }

    /// The quotas when each table in turn fills its nodes, or `None` if the load does not fit.
    fn fill(&self, turns: [(usize, &[Node]); 2], load: &Load) -> Option<BTreeMap<Node, [u64; 2]>> {
        let mut stores = BTreeMap::new();
        for (table, nodes) in turns {
            let (mut left, mut nodes) = (load.quotas[table], nodes.iter());
            while left > 0 {
                let &node = nodes.next()?;
                let taken = stores.get(&node).map_or(0, |[r, s]: &[u64; 2]| r + s);
                let quota = left.min(self.free[node] - taken);
                if quota > 0 {
                    stores.entry(node).or_insert([0; 2])[table] += quota;
                    left -= quota;
                }
            }
        }
        Some(stores)
    }

    /// Adds a part that was drafted since the last one was added.
    pub fn add(&mut self, Draft { lot, mut part, cost }: Draft) {
        part.stores.iter().for_each(|(&node, [r, s])| self.free[node] -= r + s);
        part.keys = self.keys.names(&lot);
        self.left = lot[0].end..lot[1].start;
        self.cost += part.share * cost;
        self.parts.push(part);
    }

    /// The plan, once every key has a part.
    pub fn finish(self) -> Packed {
        debug_assert!(self.left.is_empty());
        Packed { plan: OpenPlan::new(self.wiring.stored, self.parts), cost: self.cost }
    }
}

/// The greatest count up to `limit` that `fits`, as 0 and all below it must. It asks of no count
/// far above the answer, as asking takes time in proportion.
fn most(limit: u64, fits: impl Fn(u64) -> bool) -> u64 {
    let (mut count, mut step, mut is_growing) = (0, 1, true);
    while step > 0 {
        let is_within = count + step <= limit && fits(count + step);
        count += if is_within { step } else { 0 };
        is_growing &= is_within;
        step = if is_growing { 2 * step } else { step / 2 };
    }
    count
}
