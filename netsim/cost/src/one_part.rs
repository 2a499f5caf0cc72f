//! A cost that no plan of one part goes below, and so none that serves any predicate.

mod transport;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use joinbench_model::{Instance, Node, Stored, Table};
use joinbench_routing::Router;
use ordered_float::OrderedFloat;

use self::transport::{Offer, Transport};
use crate::score::CONNECTED;
use crate::sources::least_reach;

/// The nodes and arcs that the search may visit in all: a fraction of a second's work.
const WORK: u64 = 60_000_000;
/// The search ends once halving a range could raise the bound by no more than this share.
const ACCURACY: f64 = 1e-3;
/// Where a table needs more stores than this, neighbouring slacks share a level.
const LEVELS: usize = 32;
/// The dearest price, in the whole units that the transportation problem takes.
const PRICE_UNITS: f64 = (1u64 << 40) as f64;

/// No open plan of one part costs less, under this routing. Nor does a stream's region.
///
/// The floor lets each pair of tuples meet at a node of its own. Without an equality, a tuple must
/// visit every store of the other table, and this bound counts those visits.
///
/// # Proof
///
/// Let g_T(v) be the least that a tuple of table T can pay to reach node v, by a route to any entry
/// and any path on from there. Let D_T be what it pays to reach its entry and cross its tree, or 0
/// if it has none. T′ is the other table.
///
/// 1. A tuple that goes on to its home v has travelled from its source to v. So it pays at least
///    max(D_T, g_T(v)).
/// 2. Of any m stores of T′, let u lie least deep in T's tree. The links into the other m − 1 are
///    not on the path to u, and each costs at least 1. So D_T ≥ g_T(u) + m − 1. Call
///    ⌊D_T − g_T(u)⌋ the slack of u: at most j + 1 stores have a slack of j or less, and none has a
///    negative one. They hold no more than the j + 1 largest memories do.
///
/// With x_T(v) the tuples of T on v, and J_T the results found where T is stored, a plan so costs
/// at least
///
/// ```text
/// Σ over T of N_T·D_T + Σ over v of x_T(v)/held_T · [ N_T·max(0, g_T(v) − D_T) + J_T·h(v, Q) ]
/// ```
///
/// For given D_R and D_S, the least of this within the memories and the limits of step 2 is a
/// minimum-cost flow. The sum grows with each D and the limits loosen, so for ranges of D it is
/// enough to price at their lower ends and limit at their upper ends. The ranges with the least
/// bound are halved until the work runs out, and their bound then holds for all.
///
/// # Weak spots
///
/// Step 2 takes every link to cost 1 and every store to be among the largest. It is loose where
/// links are poor or memories very unequal. Step 1 takes the way home to run straight on from the
/// tree, without detours. With many hundreds of stores there is work for few halvings, and the
/// result may then be below the floor, which holds too.
pub fn one_part_bound(instance: &Instance, router: &Router) -> f64 {
    let reach = rayon::join(
        || least_reach(instance, router, Table::R),
        || least_reach(instance, router, Table::S),
    );
    let (reach, mut routes) = (reach.into(), router.to(instance.sink));
    let to_sink: Vec<f64> =
        instance.network.nodes().map(|node| routes.cost(node).expect(CONNECTED)).collect();
    let workloads = instance.workloads();
    let bounds = workloads.iter().map(|workload| {
        let relaxation = Relaxation::new(instance, workload.stored, &reach, &to_sink);
        relaxation.least(WORK / workloads.len() as u64)
    });
    bounds.fold(f64::INFINITY, f64::min)
}

/// The least and the greatest D, for R and for S.
type Ranges = [[f64; 2]; 2];

/// Pairs list R, then S.
struct Relaxation<'a> {
    instance: &'a Instance,
    /// N.
    tuples: [f64; 2],
    held: [u64; 2],
    /// J, by the table that is stored where they are found.
    found: [f64; 2],
    /// g, by node.
    reach: &'a [Vec<f64>; 2],
    to_sink: &'a [f64],
    /// By table: the sums of the 1, 2, 3, … largest memories, until they hold it.
    rooms: [Vec<u64>; 2],
    /// The whole units in a price of 1.
    scale: f64,
}

impl<'a> Relaxation<'a> {
    fn new(
        instance: &'a Instance,
        stored: Stored,
        reach: &'a [Vec<f64>; 2],
        to_sink: &'a [f64],
    ) -> Self {
        let (query, nodes) = (&instance.query, instance.network.nodes());
        let (held, found) = (query.held(stored), query.found(stored));
        let mut memories: Vec<u64> = nodes.clone().map(|node| instance.memory(node)).collect();
        memories.sort_unstable_by_key(|&memory| Reverse(memory));
        let rooms = held.map(|held| {
            let sums = memories.iter().scan(0u64, |sum, &memory| {
                let is_short = *sum < held;
                *sum = sum.saturating_add(memory).min(held);
                is_short.then_some(*sum)
            });
            sums.collect()
        });
        let tuples = query.sent();
        let mut relaxation =
            Relaxation { instance, tuples, held, found, reach, to_sink, rooms, scale: 1.0 };
        let prices = nodes.flat_map(|node| [0, 1].map(|table| relaxation.price(table, node, 0.0)));
        relaxation.scale = PRICE_UNITS / prices.fold(1e-9, f64::max);
        relaxation
    }

    /// What one more tuple of `table` on `node` adds to the sum, if its D is `crossing`.
    #[inline]
    fn price(&self, table: usize, node: Node, crossing: f64) -> f64 {
        let way_home = (self.reach[table][node] - crossing).max(0.0);
        (self.tuples[table] * way_home + self.found[table] * self.to_sink[node])
            / self.held[table].max(1) as f64
    }

    /// Best-first branch and bound.
    fn least(&self, mut work: u64) -> f64 {
        let whole = [0, 1].map(|table| self.range(table));
        let queued = |bound: f64, ranges: Ranges| {
            Reverse((OrderedFloat(bound), ranges.map(|range| range.map(OrderedFloat))))
        };
        let crossings = self.tuples[0] * whole[0][0] + self.tuples[1] * whole[1][0];
        let first = self.bound(whole, &mut work).unwrap_or(crossings);
        let mut open = BinaryHeap::from([queued(first, whole)]);
        while let Some(Reverse((OrderedFloat(bound), ranges))) = open.pop() {
            let ranges = ranges.map(|range| range.map(|end| end.0));
            let widths = [0, 1].map(|t| self.tuples[t] * (ranges[t][1] - ranges[t][0]));
            if widths[0] + widths[1] <= ACCURACY * bound.max(1.0) {
                return bound;
            }
            let table = usize::from(widths[1] > widths[0]);
            for end in 0..2 {
                let mut half = ranges;
                half[table][end] = ranges[table][0].midpoint(ranges[table][1]);
                let Some(of_half) = self.bound(half, &mut work) else { return bound };
                open.push(queued(of_half.max(bound), half));
            }
        }
        unreachable!("each range that is taken is replaced by two")
    }

    /// The D that can matter. Above these no limit binds, and the sum only grows.
    fn range(&self, table: usize) -> [f64; 2] {
        let Some(visits) = self.rooms[1 - table].len().checked_sub(1) else { return [0.0; 2] };
        let reach = || self.reach[table].iter().copied();
        let ends = [reach().fold(f64::INFINITY, f64::min), reach().fold(0.0, f64::max)];
        ends.map(|end| end + visits as f64)
    }

    /// It is infinite if no plan has its D in these ranges, and `None` if the work runs out.
    fn bound(&self, ranges: Ranges, work: &mut u64) -> Option<f64> {
        *work = work.checked_sub(8 * self.to_sink.len() as u64)?;
        let steps = self.rooms.each_ref().map(|rooms| rooms.len().div_ceil(LEVELS).max(1));
        let limits = [0, 1].map(|table| {
            self.rooms[table].chunks(steps[table]).filter_map(<[u64]>::last).copied().collect()
        });
        let offer = |table: usize, node: Node| {
            // The margin keeps rounding from taking a slack down by one.
            let slack = ranges[1 - table][1] - self.reach[1 - table][node] + 1e-6;
            let top = self.rooms[table].len().checked_sub(1).filter(|_| slack >= 0.0)?;
            let price = (self.scale * self.price(table, node, ranges[table][0])) as i64;
            Some(Offer { level: (slack as usize).min(top) / steps[table], price })
        };
        let memories = self.instance.network.nodes().map(|node| self.instance.memory(node));
        let storage = Transport::new(memories.collect(), limits, offer).solve(self.held, work)?;
        Some(self.tuples[0] * ranges[0][0] + self.tuples[1] * ranges[1][0] + storage / self.scale)
    }
}

#[cfg(test)]
mod tests {
    use joinbench_geometry::Point;
    use joinbench_model::scenario::Place;
    use joinbench_model::{Deployment, Scenario};

    use super::*;

    /// Take a line of 200 links between the sources, with k stores for each table. The best plan
    /// has S's stores just before R's, so that a pair of tuples crosses 200 + k links.
    #[test]
    fn on_a_line_it_meets_the_best_plan() {
        for stores in [1, 3, 20] {
            let mut scenario = Scenario::default();
            (scenario.network.radius, scenario.network.memory) = (1.0, 10);
            let (query, at) = (&mut scenario.query, |x: u32| Point::new(f64::from(x), 0.0));
            [query.r.center, query.s.center, query.sink] = [0, 200, 7].map(|x| Place::Point(at(x)));
            query.selectivity = 0.0;
            for table in [&mut query.r, &mut query.s] {
                (table.radius, table.tuples, table.window) = (0.0, 1, Some(10 * stores));
            }
            let line = Deployment::numbered((0..=200).map(at).collect());
            let instance = Instance::new(&scenario, line).unwrap();
            let bound = one_part_bound(&instance, &Router::of(&instance));
            let best = (200 + stores) as f64;
            assert!(bound <= best && bound > best * (1.0 - 2.0 * ACCURACY), "{bound}, not {best}");
        }
    }
}
