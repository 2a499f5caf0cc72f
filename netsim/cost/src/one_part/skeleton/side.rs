//! One table's side of the cost: its tree, and the other table's stores on it.

use joinbench_model::Node;

use super::advance::Advance;
use super::sweep::{Label, Sweep};
use super::{Budget, Terms};

/// The trees whose cheapest store has a price within `prices`, in the plans where the other
/// table's advance is within `steps`. Both ranges include their ends.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    pub steps: [usize; 2],
    pub prices: [f64; 2],
    /// Where τ lies between the least price and the highest τ at which no prize exceeds a link.
    pub height: f64,
}

pub(super) struct Side<'a> {
    terms: &'a Terms<'a>,
    table: usize,
    advances: &'a [Advance<'a>; 2],
    nearest: &'a [f64],
    sweep: Sweep,
}

impl<'a> Side<'a> {
    pub fn new(
        terms: &'a Terms<'a>,
        table: usize,
        advances: &'a [Advance<'a>; 2],
        nearest: &'a [f64],
    ) -> Self {
        let sweep = Sweep::new(&terms.instance.network, terms.sent[table]);
        Side { terms, table, advances, nearest, sweep }
    }

    /// The cell that holds every tree.
    pub fn whole(&self) -> Cell {
        let steps = [0, self.advances[1 - self.table].last_step()];
        let least = self.prices(steps[1]).fold(f64::INFINITY, f64::min);
        Cell { steps, prices: [least, self.prices(0).fold(least, f64::max)], height: 0.75 }
    }

    /// The price of a tuple of the other table on each node, if its tree advances as far as `step`.
    fn prices(&self, step: usize) -> impl Iterator<Item = f64> {
        let (terms, other) = (self.terms, 1 - self.table);
        let ways = self.advances[other].ways_home(step).iter().enumerate();
        ways.map(move |(node, &way)| match terms.held[self.table] {
            // The other table then needs no tree, so its whole journey is part of the price.
            0 => terms.price(other, node, terms.reach[other][node]),
            _ => terms.price(other, node, way.into()),
        })
    }

    /// Bounds the side's cost within a cell, for each step that the table's own tree must reach.
    /// Each label also tells the room that the cheapest skeleton has for the other table. The last
    /// value is the span of τ that the cell's `height` is a share of.
    pub fn bounds(&mut self, cell: &Cell, budget: &mut Budget) -> Option<(Vec<Label>, f64)> {
        let (terms, table, other) = (self.terms, self.table, &self.advances[1 - self.table]);
        let (network, sent) = (&terms.instance.network, terms.sent[table]);
        let searches = 3 + cell.steps.iter().filter(|&&step| !other.is_known(step)).count();
        budget.spend(searches * (network.node_count() + 2 * network.link_count()))?;

        let [least, most] = cell.prices;
        let room = |node: Node| terms.instance.memory(node).min(terms.held[1 - table]) as f64;
        let price = |(node, (highest, lowest)): (Node, (f64, f64))| {
            if highest >= least && room(node) > 0.0 { lowest.max(least) } else { f64::INFINITY }
        };
        let ranges = self.prices(cell.steps[0]).zip(self.prices(cell.steps[1]));
        let prices: Vec<f64> = ranges.enumerate().map(price).collect();
        let limit = |node: Node| prices[node] + sent * self.nearest[node] / room(node);
        let span = network.nodes().map(limit).fold(f64::INFINITY, f64::min) - least;
        let mut bounds = vec![Label::NONE; self.advances[table].last_step() + 1];
        if span.is_infinite() {
            return Some((bounds, 0.0));
        }
        let threshold = least + cell.height * span;

        let mut base = threshold * terms.held[1 - table] as f64;
        let visit = |node: Node| {
            let may_be_home = other.steps[node] <= cell.steps[1];
            let (prize, room) = self.prize(node, (threshold - prices[node]).max(0.0), may_be_home);
            let taken = prize.min(sent * self.nearest[node]);
            base -= prize - taken;
            Label { cost: -taken, room }
        };
        let visits: Vec<Label> = network.nodes().map(visit).collect();
        let enter = |node: Node| Label { cost: base + sent * terms.reach[table][node], room: 0.0 };
        let mut labels: Vec<Label> = network.nodes().map(enter).collect();
        self.sweep.run(&mut labels, &visits);

        let end =
            |&price: &f64| if price <= most { Label { cost: 0.0, room: 0.0 } } else { Label::NONE };
        let mut to_cheapest: Vec<Label> = prices.iter().map(end).collect();
        self.sweep.run(&mut to_cheapest, &visits);
        labels.iter_mut().zip(to_cheapest).for_each(|(label, leg)| *label = label.plus(leg));
        self.sweep.run(&mut labels, &visits);

        let lesser = |a: Label, b: Label| if b.cost < a.cost { b } else { a };
        for (node, &step) in self.advances[table].steps.iter().enumerate() {
            bounds[step] = lesser(bounds[step], labels[node].plus(visits[node]));
        }
        (1..bounds.len())
            .rev()
            .for_each(|step| bounds[step - 1] = lesser(bounds[step - 1], bounds[step]));
        Some((bounds, span))
    }

    /// The most that a node's memory can earn, with the room that it then gives the other table.
    /// A tuple of that table earns `margin`, and one of this table earns the refund of its link home.
    fn prize(&self, node: Node, margin: f64, may_be_home: bool) -> (f64, f64) {
        let (terms, table) = (self.terms, self.table);
        let (memory, own, others) =
            (terms.instance.memory(node), terms.held[table], terms.held[1 - table]);
        let refund = match may_be_home && own > 0 {
            true => terms.sent[table] * self.nearest[node] / own as f64,
            false => 0.0,
        };
        let stored = others.min(if margin > refund { memory } else { memory.saturating_sub(own) });
        let prize = margin * stored as f64 + refund * own.min(memory - stored) as f64;
        (prize, if margin > 0.0 { stored as f64 } else { 0.0 })
    }
}
