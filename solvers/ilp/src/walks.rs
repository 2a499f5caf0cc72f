//! The cheapest walks by their number of nodes.
//!
//! A region's spanning tree holds three arms that join its two entries and its anchor. Letting the
//! arms revisit nodes can only make them cheaper, and makes them easy to tabulate.

use joinbench_model::Table;
use joinbench_planner::{Search, lesser};
use ordered_float::OrderedFloat;

use crate::costs::Costs;
use crate::patch::Patch;

/// `rows[count][slot]` is the least cost of arriving at `slot` over `count` other nodes.
pub(crate) type Rows = Vec<Vec<f64>>;

/// Walks on a patch where each visit to a slot costs its price, and each link c times its
/// surcharge. There is a row for each node that a region may have. `None` means out of time.
pub(crate) struct Walks<'a> {
    pub(crate) costs: Costs<'a>,
    pub(crate) patch: &'a Patch,
    pub(crate) prices: &'a [f64],
    pub(crate) search: &'a Search,
}

impl Walks<'_> {
    /// One arm, which may begin at any slot for its `start` cost.
    pub(crate) fn arm(&self, start: Vec<f64>) -> Option<Rows> {
        let mut rows = vec![start];
        while rows.len() < self.costs.size {
            rows.push(self.step(rows.last()?)?);
        }
        Some(rows)
    }

    /// The arm that begins at a table's entry.
    pub(crate) fn leg(&self, table: Table) -> Option<Rows> {
        self.arm(self.patch.map(|node| self.costs.entry(table, node)))
    }

    /// Two arms that meet anywhere and go on as one.
    pub(crate) fn fork(&self, first: &Rows, second: &Rows) -> Option<Rows> {
        let mut rows: Rows = Vec::with_capacity(self.costs.size);
        for count in 0..self.costs.size {
            let mut row = match rows.last() {
                Some(previous) => self.step(previous)?,
                None => vec![f64::INFINITY; self.patch.len()],
            };
            lower_by_meetings(&mut row, first, second, count);
            rows.push(row);
        }
        Some(rows)
    }

    /// The slots of the cheapest fork that ends at `slot`, with repeats.
    pub(crate) fn cheapest_tree(
        &self,
        first: &Rows,
        second: &Rows,
        mut slot: usize,
    ) -> Option<Vec<usize>> {
        let forks = self.fork(first, second)?;
        let mut count =
            (0..self.costs.size).min_by(|&a, &b| forks[a][slot].total_cmp(&forks[b][slot]))?;
        let mut slots = vec![slot];
        let split = loop {
            let meets =
                |&own: &usize| first[own][slot] + second[count - own][slot] <= forks[count][slot];
            if let Some(split) = (0..=count).find(meets) {
                break split;
            }
            count = count.checked_sub(1)?;
            slot = self.step_back(&forks[count], slot)?;
            slots.push(slot);
        };
        for rows in [&first[..split], &second[..count - split]] {
            let mut at = slot;
            for row in rows.iter().rev() {
                at = self.step_back(row, at)?;
                slots.push(at);
            }
        }
        Some(slots)
    }

    /// The neighbour from which `slot` is reached most cheaply after `row`.
    fn step_back(&self, row: &[f64], slot: usize) -> Option<usize> {
        let leaving = |&&(from, surcharge): &&(usize, f64)| {
            OrderedFloat(row[from] + self.prices[from] + self.costs.workload.per_link * surcharge)
        };
        self.patch.links[slot].iter().min_by_key(leaving).map(|&(from, _)| from)
    }

    /// Each slot and each end of a link is an evaluation.
    fn step(&self, row: &[f64]) -> Option<Vec<f64>> {
        if self.search.should_stop() {
            return None;
        }
        self.search.count((self.patch.len() + self.patch.link_ends()) as u64);
        let leaving: Vec<f64> = row.iter().zip(self.prices).map(|(cost, own)| cost + own).collect();
        let per_link = self.costs.workload.per_link;
        let cheapest = |links: &Vec<(usize, f64)>| {
            let costs = links.iter().map(|&(from, surcharge)| leaving[from] + per_link * surcharge);
            costs.fold(f64::INFINITY, lesser)
        };
        Some(self.patch.links.iter().map(cheapest).collect())
    }
}

/// Lowers each slot's cost to that of a walk from each table, with `count` other nodes in all.
pub(crate) fn lower_by_meetings(costs: &mut [f64], first: &Rows, second: &Rows, count: usize) {
    for (one, other) in first[..=count].iter().zip(second[..=count].iter().rev()) {
        for ((cost, a), b) in costs.iter_mut().zip(one).zip(other) {
            *cost = lesser(*cost, a + b);
        }
    }
}

/// Makes each row stand for its count of nodes or fewer.
pub(crate) fn allow_fewer(rows: &mut Rows) {
    for count in 1..rows.len() {
        let (earlier, later) = rows.split_at_mut(count);
        for (cost, shorter) in later[0].iter_mut().zip(&earlier[count - 1]) {
            *cost = lesser(*cost, *shorter);
        }
    }
}
