//! The ceilings of a small network, which follow the real routes to each entry and each home.
//!
//! The bounds on cost hold at any prices on the hops, so each of them gives a ceiling:
//!
//! - The program over pairs of stores bounds every open plan within memory.
//! - The exact search bounds the open plans of one part, which are all of them unless the predicate
//!   is an equality. It lets a tuple leave its tree where the way home is cheapest.
//!
//! `regions` bounds the plans that neither covers, and the lesser of the two prices counts.

use std::rc::Rc;

use joinbench_model::scenario::Predicate;
use joinbench_model::{Arrangement, Node, OpenPart, OpenPlan, Table};
use joinbench_pairs::{Costs, HopPrice, Program};

use crate::bound::{Bound, dense};
use crate::flows::Flows;
use crate::regions::Regions;
use crate::{Column, Generator, Mix, RouteTable};

/// The steps that the searches for one ceiling may take, and the most prices that are tried.
const WORK: u64 = 1_200_000_000;
const MAX_TRIES: usize = 600;
/// A try of the program over pairs counts for this many steps for each link, beside its own.
const STEPS_A_LINK: u64 = 1000;
/// The search ends when its mix lasts this share of the ceiling.
const CLOSE_ENOUGH: f64 = 0.998;

pub(crate) struct Routed<'a> {
    flows: &'a Flows<'a>,
    table: &'a RouteTable<'a>,
    /// Whether the exact search is used, and not the program over pairs.
    is_exact: bool,
    work: u64,
    /// The columns of the last mix, which start the next search.
    known: Vec<Rc<Column<()>>>,
    /// Each open plan's column, with the nodes that it stores on.
    stores: Vec<(Rc<Column<()>>, Vec<Node>)>,
}

impl<'a> Routed<'a> {
    pub(crate) fn new(flows: &'a Flows, table: &'a RouteTable) -> Self {
        let is_exact = table.can_search() && table.instance.query.predicate == Predicate::Any;
        Routed { flows, table, is_exact, work: WORK, known: Vec::new(), stores: Vec::new() }
    }

    /// Lowers the ceiling of the plans within memory that may also play the round `also`. It
    /// answers whether that round has a share in the best mix.
    pub(crate) fn tighten(&mut self, bound: &mut Bound, also: Option<&Rc<Column<()>>>) -> bool {
        let (flows, idle) = (self.flows, self.flows.model.idle());
        self.work = WORK;
        if self.known.is_empty() {
            let even: Vec<(Node, f64)> = (0..idle.len()).map(|node| (node, 1.0)).collect();
            self.known = self.prove(bound, &even, also);
        }
        let Some(first) = self.known.first() else { return false };
        let mut generator = Generator::new(Rc::clone(first), idle);
        self.known.iter().chain(also).for_each(|column| generator.offer(Rc::clone(column)));
        // The dual values swing widely, so they are pulled toward the prices of the best proof.
        let mut pull = 0.5;
        for _ in 0..MAX_TRIES {
            if generator.mix().peak == 0.0 || !generator.remix(|| flows.stop.is_due()) {
                break;
            }
            let mix = generator.mix();
            let is_close = mix.peak * bound.rounds * CLOSE_ENOUGH <= 1.0;
            if is_close || bound.is_enough() || self.work == 0 {
                break;
            }
            let duals = dense(&mix.prices, idle.len(), 0.0);
            let usual = mix.parts[0].0.price(&duals);
            if let Some(column) = self.nearby(mix, &duals, CLOSE_ENOUGH * usual) {
                std::iter::once(column)
                    .chain(also.cloned())
                    .for_each(|column| generator.offer(column));
                pull = 0.0;
                continue;
            }
            let best = dense(&bound.prices, idle.len(), 0.0);
            let prices =
                best.iter().zip(&duals).map(|(best, dual)| pull * best + (1.0 - pull) * dual);
            let prices: Vec<_> = prices.enumerate().filter(|&(_, price)| price > 0.0).collect();
            let columns = self.prove(bound, &prices, also);
            let has_gain = columns.iter().any(|column| column.price(&duals) < usual * (1.0 - 1e-4));
            if !has_gain && pull == 0.0 {
                break;
            }
            pull = if has_gain { 0.5 } else { 0.0 };
            columns.into_iter().chain(also.cloned()).for_each(|column| generator.offer(column));
        }
        let mix = generator.into_mix();
        let is_own = |column: &Rc<Column<()>>| also.is_none_or(|also| !Rc::ptr_eq(also, column));
        self.known
            .splice(..0, mix.parts.iter().map(|(column, _)| Rc::clone(column)).filter(is_own));
        also.is_some_and(|also| mix.uses(also))
    }

    /// A round below `cutoff` that stores much as one in the mix does. It proves nothing, but brings
    /// the prices near their best before an exact search is spent on them. Half of the work is kept
    /// for those searches.
    fn nearby(&mut self, mix: &Mix<()>, prices: &[f64], cutoff: f64) -> Option<Rc<Column<()>>> {
        if !self.is_exact || self.work < WORK / 2 {
            return None;
        }
        let used = self.stores.iter().filter(|(column, _)| mix.uses(column));
        let known: Vec<Vec<Node>> = used.map(|(_, stores)| stores.clone()).collect();
        let hops = self.flows.model.priced(prices);
        let step = |from, to, cost| hops.hop(from, to, cost);
        let plan =
            self.table.cheaper_plan_near(&step, &known, cutoff, &mut self.work, self.flows.stop)?;
        Some(self.column(&plan, &step))
    }

    /// Offers `bound` the ceiling that `prices` prove, and returns the cheapest rounds at them.
    fn prove(
        &mut self,
        bound: &mut Bound,
        prices: &[(Node, f64)],
        also: Option<&Rc<Column<()>>>,
    ) -> Vec<Rc<Column<()>>> {
        let (Flows { instance, model, stop, .. }, table) = (self.flows, self.table);
        let all = dense(prices, model.idle().len(), 0.0);
        let hops = model.priced(&all);
        let step = |from, to, cost| hops.hop(from, to, cost);
        let costs = table.costs(&step);
        let (open, plan) = match self.is_exact {
            true => {
                let found = table.one_part(&step, &mut self.work, stop);
                (found.bound.cost, found.plan.map(|(plan, _)| plan))
            }
            false => self.pairs(&costs),
        };
        let (cheapest, region) = Regions::new(table, &costs).cheapest(open, &mut self.work, stop);
        let also = also.map_or(f64::INFINITY, |column| column.price(&all));
        bound.offer(prices, cheapest.min(also), model.idle());
        let region =
            region.map(|region| model.round(instance, table.router, &Arrangement::Region(region)));
        let region = region.map(|wear| Rc::new(Column::new((), &wear, Vec::new())));
        plan.map(|plan| self.column(&plan, &step)).into_iter().chain(region).collect()
    }

    /// The bound of the program over pairs, and its best mix with a part for each pair.
    fn pairs(&mut self, costs: &Costs) -> (f64, Option<OpenPlan>) {
        let Flows { instance, stop, .. } = self.flows;
        let memories =
            || instance.network.nodes().map(|node| instance.memory(node) as f64).collect();
        let allowed = STEPS_A_LINK * instance.network.link_count() as u64;
        self.work = self.work.saturating_sub(allowed);
        let solve = |&stored| {
            (stored, Program::new(costs, &instance.query, stored, memories()).solve(allowed, stop))
        };
        let solutions = instance.query.choices().iter().map(solve);
        let (stored, solution) =
            solutions.min_by(|a, b| a.1.bound.total_cmp(&b.1.bound)).expect("a query has a choice");
        let parts = solution.pairs.iter().map(|pair| {
            let flows = Table::BOTH.map(|table| costs.flow(table, pair.stores));
            let mut part = OpenPart::new(pair.share, Default::default(), flows);
            (0..2).for_each(|table| part.stores.entry(pair.stores[table]).or_default()[table] = 1);
            part
        });
        (solution.bound, Some(OpenPlan::new(stored, parts.collect())))
    }

    /// The wear of a plan as the bounds price it. The links of its trees must lead away from their
    /// entries.
    fn column(&mut self, plan: &OpenPlan, step: HopPrice) -> Rc<Column<()>> {
        let (Flows { instance, model, .. }, routes) = (self.flows, self.table);
        let mut hops: Vec<([Node; 2], f64)> = Vec::new();
        for (part, table) in
            plan.parts.iter().flat_map(|part| Table::BOTH.map(|table| (part, table)))
        {
            let flow = &part.flows[table.index()];
            let tuples = part.share * instance.query.sent()[table.index()];
            let results = part.share * instance.query.found(plan.stored)[table.index()];
            hops.extend(flow.tree.iter().map(|&link| (link, tuples)));
            let mut route =
                |from, to, tuples| hops.extend(routes.hops(from, to).map(|hop| (hop, tuples)));
            let mut first_stops = Vec::from_iter(flow.entry.map(|entry| (entry, tuples)));
            for (home, share) in part.homes(table) {
                let ways = flow
                    .nodes()
                    .into_iter()
                    .map(|exit| (routes.price(exit, home, step), exit != home, exit));
                match ways.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))) {
                    Some((.., exit)) => route(exit, home, share * tuples),
                    None => first_stops.push((home, share * tuples)),
                }
                route(home, instance.sink, share * results);
            }
            for (stop, tuples) in first_stops {
                instance
                    .source_shares(table)
                    .for_each(|(source, share)| route(source, stop, share * tuples));
            }
        }
        let mut wear = vec![0.0; model.idle().len()];
        for (hop, tuples) in hops {
            model.charge(hop, tuples, &mut wear);
        }
        let column = Rc::new(Column::new((), &wear, Vec::new()));
        self.stores.push((Rc::clone(&column), plan.storing_nodes()));
        column
    }
}
