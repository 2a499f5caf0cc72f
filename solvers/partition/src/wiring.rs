//! The flows of one part, and what the part then costs.

use std::collections::{BTreeMap, HashSet};

use joinbench_model::{LeastCosts, Node, OpenFlow, OpenPart, Query, Stored, Subgraph, Table};
use joinbench_pairs::Costs;
use joinbench_planner::{Growth, Problem};

/// Leads the tables to a part's stores.
pub(crate) struct Wiring<'a> {
    pub costs: &'a Costs<'a>,
    pub query: &'a Query,
    pub stored: Stored,
    /// Whether a tree may start before the part's stores, to avoid the routing's detours.
    starts_early: bool,
    /// Whether the routing finds the cheapest way from a tree to a home. If it does not, a table's
    /// tree reaches its own stores too.
    routes_home: bool,
}

impl<'a> Wiring<'a> {
    /// Each table takes the cheapest way to its stores that a plan can spell out.
    pub fn cheapest(problem: &'a Problem, costs: &'a Costs<'a>, stored: Stored) -> Self {
        let routes_home = problem.router.is_least_cost() && !costs.is_priced();
        Wiring { costs, query: &problem.instance.query, stored, starts_early: true, routes_home }
    }

    /// Each table is routed all the way to a store.
    pub fn routed(problem: &'a Problem, costs: &'a Costs<'a>, stored: Stored) -> Self {
        Wiring { starts_early: false, ..Wiring::cheapest(problem, costs, stored) }
    }

    /// The part with these stores, and what it would cost if it joined all the keys.
    pub fn part(&self, share: f64, stores: BTreeMap<Node, [u64; 2]>) -> (OpenPart, f64) {
        let (mut part, mut cost) = (OpenPart::new(share, stores, Default::default()), 0.0);
        let (sent, found) = (self.query.sent(), self.query.found(self.stored));
        for table in Table::BOTH {
            let flows = self.flows(table, &part).into_iter();
            let priced = flows.map(|flow| (self.cost(table, &flow, &part), flow));
            let (each, flow) =
                priced.min_by(|a, b| a.0.total_cmp(&b.0)).expect("every table has some flow");
            let results = part.homes(table).map(|(home, share)| share * self.costs.to_sink()[home]);
            cost += sent[table.index()] * each + found[table.index()] * results.sum::<f64>();
            part.flows[table.index()] = flow;
        }
        (part, cost)
    }

    /// The flows that are worth trying, the plainest first.
    fn flows(&self, table: Table, part: &OpenPart) -> Vec<OpenFlow> {
        let stores: Vec<Node> = part.stores.keys().copied().collect();
        let visits: Vec<Node> = match self.routes_home {
            true => part.homes(table.other()).map(|(home, _)| home).collect(),
            false => stores.clone(),
        };
        let mut flows = Vec::new();
        flows.extend((part.room(table.other()) == 0).then(OpenFlow::default));
        flows.extend(self.tree(table, &visits));
        if let (&[a, b], true) = (&stores[..], self.starts_early) {
            flows.push(self.costs.flow(table, [a, b]));
        }
        flows
    }

    /// A flow that reaches the cheapest of `visits`, which ascend, and then the nearest of the
    /// others in turn.
    fn tree(&self, table: Table, visits: &[Node]) -> Option<OpenFlow> {
        let (costs, network) = (self.costs, self.costs.network());
        let reach = if self.starts_early { costs.reach(table) } else { costs.entries(table) };
        let &root = visits.iter().min_by(|&&a, &&b| reach[a].total_cmp(&reach[b]))?;
        let mut nodes = if self.starts_early { costs.path(table, root) } else { vec![root] };
        let entry = nodes[0];
        if visits.len() == 1 {
            return Some(OpenFlow::new(entry, nodes.windows(2).map(|l| [l[0], l[1]]).collect()));
        }
        let mut growth = Growth::new(network, &[root], |_, way| way);
        for _ in 1..visits.len() {
            growth.grow(|node| visits.binary_search(&node).is_ok());
        }
        nodes.extend(growth.nodes());
        nodes.sort_unstable();
        nodes.dedup();
        let links: Vec<_> = network.spanning_tree(&nodes).iter().map(|link| link.ends).collect();
        let mut tree = Subgraph::new(nodes, &links).tree_from(entry);
        let mut needed: HashSet<Node> = visits.iter().copied().collect();
        for &[parent, child] in tree.iter().rev() {
            if needed.contains(&child) {
                needed.insert(parent);
            }
        }
        tree.retain(|[_, child]| needed.contains(child));
        Some(OpenFlow::new(entry, tree))
    }

    /// What one tuple pays on average to follow a flow, whose links lead from parent to child, and
    /// to reach its home.
    fn cost(&self, table: Table, flow: &OpenFlow, part: &OpenPart) -> f64 {
        let (network, entries) = (self.costs.network(), self.costs.entries(table));
        let Some(entry) = flow.entry else {
            return part.homes(table).map(|(home, share)| share * entries[home]).sum();
        };
        let hop = |&[from, to]: &[Node; 2]| {
            self.costs.hop(from, to, network.link_cost(from, to).expect("a tree is made of links"))
        };
        let (nodes, mut from_tree) = (flow.nodes(), None);
        let off_tree = part.homes(table).filter(|(home, _)| nodes.binary_search(home).is_err());
        let ways_home = off_tree.map(|(home, share)| {
            share * from_tree.get_or_insert_with(|| LeastCosts::new(network, &nodes)).cost(home)
        });
        entries[entry] + flow.tree.iter().map(hop).sum::<f64>() + ways_home.sum::<f64>()
    }
}
