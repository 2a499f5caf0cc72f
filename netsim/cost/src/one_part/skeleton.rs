//! The bound that follows each tree through the network, and counts the ways home between them.
//!
//! # Proof
//!
//! Give each node a number, its *advance* for table T, and let the advance of T's tree be the
//! greatest among its nodes. T′ is the other table.
//!
//! 1. A home v of T′ that is off the tree of T′ is reached by a route from a node whose advance is
//!    no greater than that tree's. Charge every home the cheapest such route, and at least its
//!    cheapest link ℓ(v). With the results found there, that gives a price c(v) for each tuple of T′.
//!    A home on its own table's tree is charged ℓ(v) too much, and that tree takes the refund.
//! 2. Given both advances, the cost is so at least the sum of two *sides*. The side of T is its tree,
//!    the prices of the stores on it, and its refunds. The sides no longer depend on each other.
//! 3. For any τ, the stores cost τ·held_T′ − Σ x(v)·(τ − c(v)). So the side costs at least τ·held_T′
//!    plus its tree, less a *prize* for each node of the tree: the most that the node's memory can
//!    earn from τ − c(v) and from refunds. No node that is cheaper than the cheapest store earns
//!    τ − c(v). Where a prize exceeds N_T·ℓ(v), the excess is given away at once.
//! 4. No link now costs less than the prize at its end, so removing nodes never makes a tree dearer.
//!    Keep only its *skeleton*: the paths from the entry to the cheapest store and to the most
//!    advanced node. Three searches find the cheapest skeleton for every advance.
//!
//! A *cell* gives ranges for the other tree's advance and for the price of the cheapest store, and
//! each step takes the end of a range that is safe. The cells of a side cover all of its trees, so
//! the least sum over pairs of cells is a bound. That pair is refined until the work runs out.
//!
//! # Weak spots
//!
//! The two sides may fill the same memory, which matters where all stores crowd round the sink.
//! Step 3 keeps τ so low that no store repays a link, which is loose where memories or links are
//! very unequal. A tree can advance at a point far from the homes that it is credited with serving.

mod advance;
mod side;
mod sweep;

use joinbench_model::LowerBound;
use joinbench_routing::Router;

use self::advance::{Advance, parents};
use self::side::{Cell, Side};
use self::sweep::Label;
use super::{Budget, Terms, lower_bound};

/// The search ends once no refinement is expected to raise the bound by this share.
const ACCURACY: f64 = 5e-4;
/// With work for fewer cells than this, the bound would be too loose to be of use.
const MIN_CELLS: usize = 60;
/// The first change of a cell's `height`.
const FIRST_STRIDE: f64 = 0.25;

/// A cell, with what is known of it.
#[derive(Clone)]
struct Bounded {
    cell: Cell,
    /// The best bound so far, and the room at the latest τ, by the tree's own advance.
    bounds: Vec<Label>,
    /// The span of τ that the cell's `height` is a share of.
    span: f64,
    /// The latest change of `height`.
    stride: f64,
    /// For a cell of R, no pair that includes it has a lower sum.
    least: f64,
}

#[derive(Clone, Copy)]
enum Refinement {
    Steps,
    Prices,
    /// The change of `height`.
    Height(f64),
}

pub(super) fn bound(terms: &Terms, router: &Router, budget: &mut Budget) -> LowerBound {
    let network = &terms.instance.network;
    if network.link_count() == 0 || terms.sent.contains(&0.0) || terms.held == [0; 2] {
        return lower_bound(0.0, false);
    }
    if !budget.allows(MIN_CELLS * 4 * (network.node_count() + 2 * network.link_count())) {
        return lower_bound(0.0, true);
    }
    let cheapest_link = |node| network.links(node).map(|link| link.1).fold(f64::INFINITY, f64::min);
    let nearest: Vec<f64> = network.nodes().map(cheapest_link).collect();
    let parents = parents(terms, router);
    let advances = [0, 1].map(|table| Advance::new(terms, table, &nearest, parents.as_deref()));
    let mut sides = [0, 1].map(|table| Side::new(terms, table, &advances, &nearest));
    let mut proven = 0.0;
    let is_done = search(terms, &advances, &mut sides, budget, &mut proven).is_some();
    lower_bound(proven, !is_done)
}

/// Raises `proven` by refining the cheapest pair of cells. It gives `None` if the work runs out.
fn search(
    terms: &Terms,
    advances: &[Advance; 2],
    sides: &mut [Side; 2],
    budget: &mut Budget,
    proven: &mut f64,
) -> Option<()> {
    let mut cells = [Vec::new(), Vec::new()];
    for (table, side) in sides.iter_mut().enumerate() {
        let cell = side.whole();
        let (bounds, span) = match terms.held[1 - table] {
            0 => (vec![Label { cost: 0.0, room: 0.0 }], 0.0),
            _ => side.bounds(&cell, budget)?,
        };
        cells[table].push(Bounded { cell, bounds, span, stride: 0.0, least: f64::NEG_INFINITY });
    }
    loop {
        let (pair, least) = cheapest_pair(&mut cells, budget)?;
        *proven = proven.max(least);
        let refinement = |table: usize| {
            let own_step = cells[1 - table][pair[1 - table]].cell.steps[0];
            let step_cost = terms.sent[1 - table] * advances[1 - table].width;
            let held = terms.held[1 - table] as f64;
            (table, cells[table][pair[table]].best_refinement(own_step, step_cost, held))
        };
        let (r, s) = (refinement(0), refinement(1));
        let (table, (gain, refinement)) = if r.1.0 >= s.1.0 { r } else { s };
        if gain <= ACCURACY * least.max(1.0) {
            return Some(());
        }
        let added = cells[table][pair[table]].refine(refinement, &mut sides[table], budget)?;
        cells[table].extend(added);
    }
}

/// The places of the cells with the least sum, and that sum. A side's bound grows with its own
/// advance, so it is taken at the start of the other cell's range.
fn cheapest_pair(cells: &mut [Vec<Bounded>; 2], budget: &mut Budget) -> Option<([usize; 2], f64)> {
    let [of_r, of_s] = cells;
    loop {
        budget.spend(of_r.len() + 2 * of_s.len())?;
        let (place, r) =
            of_r.iter_mut().enumerate().min_by(|a, b| a.1.least.total_cmp(&b.1.least))?;
        let sum = |s: &Bounded| r.bounds[s.cell.steps[0]].cost + s.bounds[r.cell.steps[0]].cost;
        let (partner, sum) = of_s.iter().map(sum).enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        // Refinement only raises sums, so one that has not risen is still the least.
        if sum <= r.least {
            return Some(([place, partner], sum));
        }
        r.least = sum;
    }
}

impl Bounded {
    /// The refinement with the greatest expected gain. The guesses only steer the search.
    fn best_refinement(&self, own_step: usize, step_cost: f64, held: f64) -> (f64, Refinement) {
        let (Cell { steps, prices, height }, lack) = (self.cell, held - self.bounds[own_step].room);
        // The bound is concave in τ, and its slope is the room that the skeleton lacks.
        let size = match self.stride {
            0.0 => FIRST_STRIDE,
            stride if stride * lack > 0.0 => stride.abs(),
            stride => stride.abs() / 2.0,
        };
        let stride = (height + size.copysign(lack)).clamp(0.0, 1.0) - height;
        // Room that is lacking at the highest τ is bought at the lower end of the prices.
        let bought = if height >= 1.0 { lack.max(0.0) } else { 0.0 };
        let choices = [
            (step_cost * (steps[1] - steps[0]) as f64 / 2.0, Refinement::Steps),
            ((prices[1] - prices[0]) * (0.05 * held + bought), Refinement::Prices),
            (stride * self.span * lack / 2.0, Refinement::Height(stride)),
        ];
        choices.into_iter().fold(choices[0], |best, next| if next.0 > best.0 { next } else { best })
    }

    /// Tightens this cell's bounds, or keeps one half of it and gives the other.
    fn refine(
        &mut self,
        how: Refinement,
        side: &mut Side,
        budget: &mut Budget,
    ) -> Option<Option<Bounded>> {
        let (mut upper, Cell { steps, prices, .. }) = (self.clone(), self.cell);
        match how {
            Refinement::Height(stride) => {
                (self.cell.height, self.stride) = (self.cell.height + stride, stride);
                return self.tighten(side, budget).map(|()| None);
            }
            Refinement::Steps => {
                self.cell.steps[1] = steps[0].midpoint(steps[1]);
                // The upper half keeps the prices of the whole, and so its bounds.
                upper.cell.steps[0] = self.cell.steps[1] + 1;
            }
            Refinement::Prices => {
                self.cell.prices[1] = prices[0].midpoint(prices[1]);
                (upper.cell.prices[0], upper.stride) = (self.cell.prices[1], 0.0);
                upper.tighten(side, budget)?;
            }
        }
        self.stride = 0.0;
        self.tighten(side, budget)?;
        Some(Some(upper))
    }

    fn tighten(&mut self, side: &mut Side, budget: &mut Budget) -> Option<()> {
        let (bounds, span) = side.bounds(&self.cell, budget)?;
        for (known, new) in self.bounds.iter_mut().zip(bounds) {
            *known = Label { cost: known.cost.max(new.cost), room: new.room };
        }
        self.span = span;
        Some(())
    }
}
