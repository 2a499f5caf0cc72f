//! Filling nodes with keys, in a given order.

use std::ops::Range;

use joinbench_model::{Instance, Node, OpenPlan, Stored};
use joinbench_planner::{Growth, Problem};

use crate::keys::{Keys, Lot};
use crate::part::Wiring;

/// Gives each part the first free node of `order`, more nodes round it if need be, and all the keys
/// that then fit. No node serves two parts.
pub(crate) struct Packing<'a> {
    pub instance: &'a Instance,
    pub stored: Stored,
    pub keys: Keys<'a>,
    /// Every node that has memory.
    pub order: Vec<Node>,
    /// By node: what the results would cost, in links crossed by all tuples, if all were found there.
    pub results: Vec<f64>,
}

/// The nodes of one part.
struct Group {
    /// In the order that they are filled.
    stores: Vec<Node>,
    /// Those, and the relays that connect them.
    nodes: Vec<Node>,
}

/// The least numbers of nodes in a part that are worth trying: 1, 2, 3, 5, 8, and so on to all.
/// Larger parts waste less memory, on spare room and on keys that do not quite fit.
pub(crate) fn sizes(nodes: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(1usize), move |&size| {
        (size < nodes).then(|| size + size.div_ceil(2))
    })
}

/// The nodes that can store, ascending.
pub(crate) fn stores(problem: &Problem) -> Vec<Node> {
    problem.network().nodes().filter(|&node| problem.instance.memory(node) > 0).collect()
}

impl Packing<'_> {
    /// Parts of at least `size` nodes, none with more than `most_share` unless one key has. It is
    /// `None` if the nodes run out.
    pub fn pack(&self, size: usize, most_share: f64, wiring: &Wiring<'_>) -> Option<OpenPlan> {
        let (instance, keys) = (self.instance, &self.keys);
        let mut is_free: Vec<bool> =
            instance.network.nodes().map(|node| instance.memory(node) > 0).collect();
        let (mut left, mut parts) = (0..keys.count(), Vec::new());
        let room_for = |run: Range<u64>| keys.load(&[run, 0..0]).room();
        let (least, all) = (room_for(left.end - 1..left.end), room_for(left.clone()));
        // A node too small for any key is better passed over than helped by another.
        let may_pass = size == 1 && self.order.iter().any(|&node| instance.memory(node) >= least);
        let mut order =
            self.order.iter().filter(|&&node| !may_pass || instance.memory(node) >= least);
        while !left.is_empty() {
            let &first = order.find(|&&node| is_free[node])?;
            let group = self.gather(
                first,
                size,
                [room_for(left.start..left.start + 1), all],
                &mut is_free,
            )?;
            let lot = self.take(&mut left, instance.room(group.stores.iter().copied()), most_share);
            let mut part = wiring.part(&group.stores, &group.nodes, keys.load(&lot));
            part.keys = keys.names(&lot);
            parts.push(part);
        }
        Some(OpenPlan::new(self.stored, parts))
    }

    /// Free nodes round `first` with at least the `least` room: `size` of them, unless fewer are
    /// left or have `enough`.
    fn gather(
        &self,
        first: Node,
        size: usize,
        [least, enough]: [u64; 2],
        is_free: &mut [bool],
    ) -> Option<Group> {
        let price = |node: Node, way: f64| way + self.results[node] / size as f64;
        let mut growth = Growth::new(&self.instance.network, &[first], price);
        let (mut stores, mut room) = (vec![first], self.instance.memory(first));
        is_free[first] = false;
        while room < least || (stores.len() < size && room < enough) {
            let Some(&[next, ..]) = growth.grow(|node| is_free[node]) else { break };
            is_free[next] = false;
            stores.push(next);
            room = room.saturating_add(self.instance.memory(next));
        }
        (room >= least).then(|| Group { stores, nodes: growth.nodes().to_vec() })
    }

    /// Takes as many of the commonest keys as fit, and at least one. The rarest fill the gap.
    fn take(&self, left: &mut Range<u64>, room: u64, most_share: f64) -> Lot {
        let Range { start, end } = *left;
        let lot = |common: u64, rare: u64| [start..start + common, end - rare..end];
        let fits = |lot: Lot| {
            let load = self.keys.load(&lot);
            load.room() <= room && load.share <= most_share
        };
        let common = 1 + most(end - start - 1, |more| fits(lot(1 + more, 0)));
        let rare = most(end - start - common, |rare| fits(lot(common, rare)));
        *left = start + common..end - rare;
        lot(common, rare)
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
