//! Finding an open plan that is cheap at given prices.
//!
//! Each table takes its cheapest entry and path to a junction. Its tree then grows from there until
//! it holds the other table. This is a heuristic, as the cheapest tree is a Steiner tree.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use joinbench_model::{Instance, LeastCosts, Node, Stored, Table};
use ordered_float::OrderedFloat;

use crate::draft::{Draft, Tree};
use crate::routes::{RouteCache, Step};

/// The junctions from which a whole plan is built and priced.
const JUNCTIONS: usize = 6;

/// How the stores are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// Both trees reach every store, as in a region.
    Shared,
    /// A store is on the other table's tree only, and its own tuples are routed to it. This table's
    /// stores are placed first.
    Split(Table),
}

/// The cost of a plan, with each hop at its own price.
pub(crate) struct PricingProblem<'a> {
    instance: &'a Instance,
    step: Step<'a>,
    /// By table: the cheapest entry and path to each node, for one tuple.
    legs: [LeastCosts<'a, Step<'a>>; 2],
    /// The price of routing one result from each node.
    results: Vec<f64>,
}

impl<'a> PricingProblem<'a> {
    pub(crate) fn new(instance: &'a Instance, routes: &RouteCache, step: Step<'a>) -> Self {
        let legs =
            |table| LeastCosts::priced(&instance.network, routes.entry_prices(table, step), step);
        PricingProblem {
            instance,
            step,
            legs: Table::BOTH.map(legs),
            results: routes.to_sink.prices(step),
        }
    }

    /// The cheapest of a few plans. A static table that is stored has no tree to share.
    pub(crate) fn cheap_plan(&mut self, layouts: &[Layout]) -> Option<Draft> {
        let mut drafts = Vec::new();
        for workload in self.instance.workloads() {
            let only = match workload.stored {
                Stored::Both => layouts,
                Stored::R => &[Layout::Split(Table::R)],
                Stored::S => &[Layout::Split(Table::S)],
            };
            for junction in self.junctions(workload.stored) {
                drafts.extend(
                    only.iter().map(|&layout| self.build(workload.stored, junction, layout)),
                );
            }
        }
        drafts.into_iter().min_by(|a, b| a.price.total_cmp(&b.price))
    }

    /// `draft` with a new path for `table`, which ends at `end`, and the other table stored round it.
    pub(crate) fn rerouted(&mut self, draft: &Draft, table: Table, end: Node) -> Draft {
        let mut draft = draft.clone();
        draft.replace_tree(table, self.leg(table, end));
        self.place(&mut draft, &[table.other()], end);
        draft
    }

    /// The nodes with the least estimates, no two of them neighbours.
    fn junctions(&mut self, stored: Stored) -> Vec<Node> {
        let (instance, step) = (self.instance, self.step);
        let workload = instance.workload(stored);
        let estimate = |node: Node| {
            let links = instance.network.links(node);
            let around: f64 = links.clone().map(|(next, cost)| step(node, next, cost)).sum();
            let elsewhere = 1.0 - (instance.memory(node) as f64 / workload.held as f64).min(1.0);
            let hops = elsewhere * workload.held as f64 / instance.query.memory as f64;
            let trees = workload.per_link * hops * around / links.len().max(1) as f64;
            let price = self.arrival(node) + trees / 2.0 + workload.results * self.results[node];
            Reverse((OrderedFloat(price), node))
        };
        let mut ranked: BinaryHeap<_> = instance.network.nodes().map(estimate).collect();
        let mut junctions: Vec<Node> = Vec::new();
        while let Some(Reverse((_, node))) = ranked.pop().filter(|_| junctions.len() < JUNCTIONS) {
            if !junctions.iter().any(|&other| instance.network.are_linked(node, other)) {
                junctions.push(node);
            }
        }
        junctions
    }

    /// The price of bringing both tables to a node.
    fn arrival(&mut self, node: Node) -> f64 {
        let legs = self.legs.iter_mut().zip(self.instance.query.sent());
        legs.map(|(legs, tuples)| tuples * legs.cost(node)).sum()
    }

    fn leg(&mut self, table: Table, end: Node) -> Tree {
        Tree::along(&self.legs[table.index()].path_to(end).expect("the network is connected"))
    }

    fn build(&mut self, stored: Stored, junction: Node, layout: Layout) -> Draft {
        let trees = Table::BOTH.map(|table| self.leg(table, junction));
        let price = self.arrival(junction);
        let mut draft = Draft { stored, trees, stores: Default::default(), price };
        match layout {
            Layout::Shared => self.place(&mut draft, &Table::BOTH, junction),
            Layout::Split(first) => {
                self.place(&mut draft, &[first], junction);
                self.place(&mut draft, &[first.other()], junction);
            }
        }
        draft
    }

    /// Stores `tables`, filling the node next to those filled where a tuple costs least. The trees
    /// that must probe them grow from `start`, which is on each.
    fn place(&self, draft: &mut Draft, tables: &[Table], start: Node) {
        let (instance, network) = (self.instance, &*self.instance.network);
        let (held, found) = (instance.query.held(draft.stored), instance.query.found(draft.stored));
        let tuples = |table: Table| instance.query.sent()[table.index()];
        let mut left = Table::BOTH.map(|t| if tables.contains(&t) { held[t.index()] } else { 0 });
        let all = (left[0] + left[1]) as f64;
        let results: f64 = tables.iter().map(|table| found[table.index()]).sum();
        // A tuple is routed home from the nearest node of its tree, which is taken to be by this path.
        let mut delivery = match *tables {
            [table] if all > 0.0 => {
                Some((table, LeastCosts::new(network, &draft.tree(table).nodes())))
            }
            _ => None,
        };
        let mut keeping = |node: Node| {
            let way =
                delivery.as_mut().and_then(|(table, ways)| Some((*table, ways.path_to(node)?)));
            let homeward = way.map_or(0.0, |(table, path)| tuples(table) * self.along(&path));
            (homeward + results * self.results[node]) / all
        };
        let room = |draft: &Draft, node: Node| {
            instance.memory(node) - draft.stores.get(&node).map_or(0, |[r, s]| r + s)
        };
        let (mut via, mut kept) = (HashMap::new(), HashMap::from([(start, keeping(start))]));
        let mut frontier = BinaryHeap::from([Reverse((OrderedFloat(0.0), start, start))]);
        while let Some(Reverse((_, node, parent))) = frontier.pop().filter(|_| left != [0; 2]) {
            if via.contains_key(&node) {
                continue;
            }
            via.insert(node, parent);
            for &table in tables {
                let quota = room(draft, node).min(left[table.index()]);
                if quota > 0 {
                    left[table.index()] -= quota;
                    draft.stores.entry(node).or_default()[table.index()] = quota;
                    draft.price += quota as f64 * kept[&node];
                    for prober in tables.iter().map(|table| table.other()) {
                        let tree = &mut draft.trees[prober.index()];
                        draft.price += tuples(prober) * self.extend(tree, node, &via);
                    }
                }
            }
            for (next, cost) in network.links(node).filter(|(next, _)| !via.contains_key(next)) {
                let probers = tables.iter().map(|table| table.other());
                let probes: f64 =
                    probers.filter(|&t| !draft.tree(t).contains(next)).map(tuples).sum();
                // A node with no room may lead to one that has some.
                let gain = Some(room(draft, next)).filter(|&room| room > 0);
                let gain = gain.map_or(instance.query.memory as f64 / 2.0, |room| room as f64);
                let price = probes * (self.step)(node, next, cost) / gain.min(all)
                    + *kept.entry(next).or_insert_with(|| keeping(next));
                frontier.push(Reverse((OrderedFloat(price), next, node)));
            }
        }
    }

    /// Adds `node` to a tree, with the nodes that it was reached by. Gives their links' price.
    fn extend(&self, tree: &mut Tree, mut node: Node, via: &HashMap<Node, Node>) -> f64 {
        let mut price = 0.0;
        while !tree.contains(node) {
            tree.attach(node, via[&node]);
            price += self.along(&[via[&node], node]);
            node = via[&node];
        }
        price
    }

    fn along(&self, path: &[Node]) -> f64 {
        let cost = |hop: &[Node]| self.instance.network.link_cost(hop[0], hop[1]).unwrap_or(1.0);
        path.windows(2).map(|hop| (self.step)(hop[0], hop[1], cost(hop))).sum()
    }
}
