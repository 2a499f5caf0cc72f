//! The stores that a branch of the search has chosen, and the two trees that serve them.
//!
//! For given trees the best quotas solve a transportation problem from three sources: R, S and
//! unused room. A basic solution has no cycle, so every store is *full* of one table except for
//! these *partial* ones: at most one for each table, or one that both tables share and one more.
//! Its quotas are multiples of any common divisor of the memories and of the tuples held.

use joinbench_model::{Instance, Node, OpenFlow, OpenPart, OpenPlan, Stored};

use super::Budget;
use super::lookahead::Candidate;
use super::steiner::{Steiner, Terminal};
use super::tables::CostTables;

/// The nodes that each table's tree may still use.
pub(super) type Zones = [Vec<Node>; 2];

/// Pairs list R, then S.
pub(super) struct Choice<'a> {
    instance: &'a Instance,
    tables: &'a CostTables,
    stored: Stored,
    pub sent: [f64; 2],
    held: [u64; 2],
    /// The results that one stored tuple finds.
    found: [f64; 2],
    /// Every quota is a multiple of this number.
    pub unit: u64,
    pub trees: [Steiner<'a>; 2],
    /// The table, the node and the size of each quota that is known.
    quotas: Vec<(usize, Node, u64)>,
    /// The partial stores. Their quotas become known only when all stores are.
    pub partial: [Vec<Node>; 2],
}

impl<'a> Choice<'a> {
    pub fn new(instance: &'a Instance, tables: &'a CostTables, stored: Stored) -> Self {
        let (held, found) = (instance.query.held(stored), instance.query.found(stored));
        let sizes = instance.network.nodes().map(|node| instance.memory(node)).chain(held);
        Choice {
            instance,
            tables,
            stored,
            sent: instance.query.sent(),
            held,
            found: [0, 1].map(|table| found[table] / held[table].max(1) as f64),
            unit: sizes.fold(0, greatest_common_divisor),
            trees: [0, 1].map(|table| Steiner::new(tables, table)),
            quotas: Vec::new(),
            partial: Default::default(),
        }
    }

    pub fn store_count(&self) -> usize {
        self.quotas.len() + self.partial[0].len() + self.partial[1].len()
    }

    /// The tuples of a table that no quota covers yet.
    pub fn left(&self, table: usize) -> u64 {
        self.held[table] - self.homes(table).map(|(_, quota)| quota).sum::<u64>()
    }

    /// The room on a node that no quota has taken.
    pub fn free(&self, node: Node) -> u64 {
        let taken = self.quotas.iter().filter(|quota| quota.1 == node).map(|quota| quota.2);
        self.instance.memory(node) - taken.sum::<u64>()
    }

    pub fn homes(&self, table: usize) -> impl Iterator<Item = (Node, u64)> {
        self.quotas.iter().filter(move |quota| quota.0 == table).map(|quota| (quota.1, quota.2))
    }

    /// The cost of the results that are found under the known quotas.
    pub fn results(&self) -> f64 {
        let cost =
            |&(table, node, quota): &(_, _, u64)| quota as f64 * self.result_price(table, node);
        self.quotas.iter().map(cost).sum()
    }

    fn result_price(&self, table: usize, node: Node) -> f64 {
        self.found[table] * self.tables.routes_to.row(self.instance.sink)[node]
    }

    /// What a table pays for the stores so far, by a tree within `zone` or by none.
    pub fn cost(&self, table: usize, zone: &[Node]) -> f64 {
        self.weighted(table, self.tree_cost(table, zone).min(self.direct_cost(table)))
    }

    /// What a table pays if its tuples each pay `cost`. No tree stays infinite, even for no tuples.
    fn weighted(&self, table: usize, cost: f64) -> f64 {
        if cost.is_finite() { self.sent[table] * cost } else { cost }
    }

    fn tree_cost(&self, table: usize, zone: &[Node]) -> f64 {
        let through = self.trees[table].through();
        zone.iter().map(|&node| through[node]).fold(f64::INFINITY, f64::min)
    }

    /// A table that has nothing stored to meet may go straight from its sources to its homes.
    fn direct_cost(&self, table: usize) -> f64 {
        if self.held[1 - table] > 0 {
            return f64::INFINITY;
        }
        let routes = &self.tables.from_table[table];
        self.homes(table).map(|(home, quota)| self.share(table, quota) * routes[home]).sum()
    }

    fn share(&self, table: usize, quota: u64) -> f64 {
        quota as f64 / self.held[table] as f64
    }

    /// Prices those nodes of the other table's zone that have room and are allowed to store this one.
    pub fn candidates(
        &self,
        table: usize,
        zones: &Zones,
        is_allowed: impl Fn(Node) -> bool,
    ) -> Vec<Candidate> {
        if self.left(table) == 0 {
            return Vec::new();
        }
        let (rest, direct) = (self.share(table, self.left(table)), self.direct_cost(table));
        let (through, probes) = (self.trees[table].through(), self.trees[1 - table].through());
        let candidate = |node: Node| {
            let routes = self.tables.routes_to.row(node);
            let mut home = direct + rest * self.tables.from_table[table][node];
            for &from in &zones[table] {
                let cost = through[from] + rest * routes[from];
                home = if cost < home { cost } else { home };
            }
            Candidate {
                node,
                memory: self.free(node),
                results: self.result_price(table, node),
                home: self.weighted(table, home),
                probe: self.weighted(1 - table, probes[node]),
            }
        };
        let nodes = zones[1 - table].iter().copied();
        nodes.filter(|&node| is_allowed(node) && self.free(node) > 0).map(candidate).collect()
    }

    /// Whether a basic solution can fill `node` with this table.
    pub fn may_fill(&self, table: usize, node: Node) -> bool {
        let spoken_for = self.unit.saturating_mul(self.partial[table].len() as u64);
        !self.partial[1 - table].contains(&node)
            && self.instance.memory(node).saturating_add(spoken_for) <= self.left(table)
    }

    /// Whether a basic solution can have `node` as one more partial store of this table.
    pub fn may_part_fill(&self, table: usize, node: Node) -> bool {
        let (own, others) = (&self.partial[table][..], &self.partial[1 - table][..]);
        let is_basic = match (own, others) {
            ([], [] | [_]) => true,
            ([], _) => others.contains(&node),
            ([_], []) => self.held[1 - table] > 0,
            (&[first], &[shared]) => shared == first || shared == node,
            _ => false,
        };
        is_basic
            && self.instance.memory(node) > self.unit
            && self.left(table) / self.unit > own.len() as u64
    }

    /// Gives a table a quota, and its tree the way to that home.
    pub fn assign(
        &mut self,
        (table, node, quota): (usize, Node, u64),
        zones: &Zones,
        budget: &mut Budget,
    ) -> Option<()> {
        self.quotas.push((table, node, quota));
        let home = Terminal::Home(node, self.share(table, quota));
        self.trees[table].push(home, &zones[table], budget)
    }

    /// Takes back the last quota.
    pub fn unassign(&mut self) {
        self.quotas.pop().into_iter().for_each(|(table, ..)| self.trees[table].pop());
    }

    /// The plan, once every quota is known.
    pub fn plan(&self, zones: &Zones) -> OpenPlan {
        let flows = [0, 1].map(|table| {
            let is_direct = self.direct_cost(table) <= self.tree_cost(table, &zones[table]);
            if is_direct { OpenFlow::default() } else { self.trees[table].flow(&zones[table]) }
        });
        let mut part = OpenPart::new(1.0, Default::default(), flows);
        for &(table, node, quota) in &self.quotas {
            part.stores.entry(node).or_default()[table] = quota;
        }
        OpenPlan::new(self.stored, vec![part])
    }
}

fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}
