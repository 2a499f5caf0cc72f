//! Closing the gap on small regions, by growing them one node at a time.
//!
//! A region grows from its anchor as in Prim's method. The cheapest link out of the part so far
//! leads to a node that is either left out for good, or taken, and then that link is in the
//! region's minimum spanning tree. So each region is met once, with its exact cost.

use joinbench_model::{Node, Workload};
use joinbench_planner::lesser;
use ordered_float::OrderedFloat;

use crate::arms::{ArmTable, Arms, to_both};
use crate::candidate::{Candidate, Totals};
use crate::levels::Pricing;
use crate::rooms::most_room;
use crate::solver::{Branch, Solver};
use crate::zone::Zone;

/// Larger regions are too many to try.
const LARGEST: usize = 24;
/// Each pass proves the plan to within one of these shares, so a search cut short still counts.
const GAPS: [f64; 5] = [0.05, 0.02, 0.008, 0.001, 0.0];
/// The steps between looks at the clock.
const STRIDE: u64 = 4096;
/// A step takes about as long as this many entries of a table.
const ENTRIES_PER_STEP: usize = 8;

impl Solver<'_> {
    /// Raises the bounds of the open branches, least first, until the steps run out.
    pub(crate) fn enumerate(&mut self) {
        let mut open = std::mem::take(&mut self.open);
        open.sort_by_key(|branch| OrderedFloat(branch.bound));
        let mut steps = self.limits.settings.enumeration;
        'passes: for gap in GAPS {
            for branch in open.iter_mut().filter(|branch| *branch.sizes.end() <= LARGEST) {
                if branch.bound >= self.cutoff() * (1.0 - gap) {
                    continue;
                }
                for size in branch.sizes.clone() {
                    if self.enumerate_size(branch, size, gap, &mut steps).is_none() {
                        break 'passes;
                    }
                }
                branch.bound = self.cutoff() * (1.0 - gap);
            }
        }
        self.open = open;
    }

    /// Meets every region of the branch and size that beats the best by more than `gap`.
    fn enumerate_size(
        &mut self,
        branch: &Branch,
        size: usize,
        gap: f64,
        steps: &mut u64,
    ) -> Option<()> {
        let (tables, workload) = (self.tables, &branch.workload);
        let range = branch.rooms.map_or([0, u64::MAX], |rooms| rooms.range);
        let mut nodes = self.in_regions(workload, &(size..=size));
        nodes.retain(|&node| tables.instance.memory(node) <= range[1]);
        if nodes.len() < size {
            return Some(());
        }
        let setup = (nodes.len() * size).max(tables.network.node_count()) / ENTRIES_PER_STEP;
        let is_allowed = 3 * nodes.len() * size <= self.limits.settings.table;
        *steps = steps.checked_sub(setup as u64 + 1).filter(|_| is_allowed)?;
        (!self.limits.search.should_stop()).then(|| self.limits.search.count(setup as u64))?;

        let own = branch.rooms.map(|rooms| rooms.levels(tables, workload));
        let pricing = match &own {
            Some((levels, constant)) => Pricing { levels, weight: 1.0, constant: *constant },
            None => tables.pricing(workload, size),
        };
        nodes.sort_by_key(|&node| OrderedFloat(pricing.levels.of(node)));
        let threshold = pricing.levels.of(nodes[size - 1]);
        let above = |&node: &Node| pricing.weight * (pricing.levels.of(node) - threshold);
        let heights: Vec<f64> = nodes.iter().map(above).collect();
        let prices: Vec<f64> = heights.iter().map(|height| height.max(0.0)).collect();
        let zone = Zone::in_order(tables.network, nodes);
        let fixed = workload.per_link * (size - 1) as f64 + pricing.constant;
        let space = Space {
            workload,
            size,
            range,
            fixed: fixed + pricing.weight * size as f64 * threshold,
            most_room: most_room(
                zone.nodes().iter().map(|&at| tables.instance.memory(at)),
                range[1],
            ),
            arms: ArmTable::new(tables, workload, &zone, &prices, size),
            heights,
            zone,
        };
        let is_free = vec![true; prices.len()];
        let mut growth =
            Growth { solver: self, space: &space, gap, steps, is_free, taken: Vec::new() };
        let nothing =
            Part { totals: Totals::EMPTY, paid: 0.0, arms: [[f64::INFINITY; 3]; LARGEST] };
        (0..prices.len()).try_for_each(|anchor| {
            growth.is_free[anchor] = false;
            growth.take(&nothing, (0.0, anchor), &[])
        })
    }
}

/// The regions of one size and range of room. Slots ascend by level.
struct Space<'a> {
    workload: &'a Workload,
    size: usize,
    range: [u64; 2],
    /// The cost of a region whose links cost 1 and whose nodes are on the threshold, less its entries.
    fixed: f64,
    /// What each slot costs beyond a node on the threshold.
    heights: Vec<f64>,
    most_room: Vec<u64>,
    arms: ArmTable,
    zone: Zone,
}

/// The nodes taken so far.
struct Part {
    totals: Totals,
    /// Their heights and their links' surcharges.
    paid: f64,
    /// The cheapest from any of them.
    arms: [[f64; 3]; LARGEST],
}

/// A link's surcharge, and the slot that it leads to.
type Step = (f64, usize);

struct Growth<'a, 'b> {
    solver: &'a mut Solver<'b>,
    space: &'a Space<'a>,
    gap: f64,
    steps: &'a mut u64,
    /// Neither taken nor left out.
    is_free: Vec<bool>,
    taken: Vec<usize>,
}

impl Growth<'_, '_> {
    /// Adds a slot to the part, and tries every way on. `None` if the steps or the time run out.
    fn take(&mut self, before: &Part, (surcharge, slot): Step, frontier: &[Step]) -> Option<()> {
        *self.steps = self.steps.checked_sub(1)?;
        let (space, search) = (self.space, self.solver.limits.search);
        if self.steps.is_multiple_of(STRIDE) {
            search.count(STRIDE);
            (!search.should_stop()).then_some(())?;
        }
        let left = space.size - self.taken.len() - 1;
        let link = if self.taken.is_empty() { 0.0 } else { 1.0 + surcharge };
        let mut part = Part {
            totals: before.totals.with(self.solver.tables, space.zone.nodes()[slot], link),
            paid: before.paid + space.heights[slot] + space.workload.per_link * surcharge,
            arms: before.arms,
        };
        let ([least, most], room) = (space.range, part.totals.room);
        if room > most || room.saturating_add(space.most_room[left]) < least {
            return Some(());
        }
        for (known, own) in part.arms[..=left].iter_mut().zip(space.arms.of(slot)) {
            *known = [0, 1, 2].map(|arm| lesser(known[arm], own[arm]));
        }
        self.taken.push(slot);
        let target = self.solver.cutoff() * (1.0 - self.gap);
        if left == 0 {
            if part.totals.cost(space.workload) < self.solver.cutoff() {
                let nodes = self.taken.iter().map(|&slot| space.zone.nodes()[slot]).collect();
                self.solver.offer(Candidate::new(self.solver.tables, space.workload, nodes));
            }
        } else if space.fixed + part.paid + self.least_rest(&part.arms, left) < target {
            self.extend(&part, slot, frontier)?;
        }
        self.taken.pop();
        Some(())
    }

    fn extend(&mut self, part: &Part, newest: usize, frontier: &[Step]) -> Option<()> {
        let links = self.space.zone.links(newest).map(|(slot, surcharge)| (surcharge, slot));
        let mut frontier: Vec<Step> =
            frontier.iter().copied().chain(links).filter(|&(_, slot)| self.is_free[slot]).collect();
        frontier.sort_unstable_by_key(|&(surcharge, slot)| (OrderedFloat(surcharge), slot));
        frontier.retain(|&(_, slot)| std::mem::replace(&mut self.is_free[slot], false));
        frontier.iter().for_each(|&(_, slot)| self.is_free[slot] = true);
        for (place, &step) in frontier.iter().enumerate() {
            self.is_free[step.1] = false;
            self.take(part, step, &frontier[place + 1..])?;
        }
        frontier.iter().for_each(|&(_, slot)| self.is_free[slot] = true);
        Some(())
    }

    /// A bound on the entries and `left` more nodes.
    ///
    /// Some of those nodes lead to the entries, and cost at least the arms. The prices of the
    /// others are no less than those of the lowest free slots, and all of them together are no
    /// further below the threshold than the `left` lowest.
    fn least_rest(&self, arms: &Arms, left: usize) -> f64 {
        let mut lowest = (self.taken[0]..self.is_free.len()).filter(|&slot| self.is_free[slot]);
        let (mut least, mut prices, mut credit) = (to_both(arms, left), 0.0, 0.0);
        for on_arms in (0..left).rev() {
            let Some(height) = lowest.next().map(|slot| self.space.heights[slot]) else {
                return f64::INFINITY;
            };
            (prices, credit) = (prices + height.max(0.0), credit - height.min(0.0));
            least = lesser(least, prices + to_both(arms, on_arms));
        }
        least - credit
    }
}
