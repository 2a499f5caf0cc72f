//! One table's cheapest tree for given stores, by the method of Dreyfus and Wagner.
//!
//! A *terminal* is a store of the other table, which the tree must contain, or a home of this
//! table, which a share of the tuples must reach by a route from the tree. For a set A of
//! terminals, let below(A, v) be the least cost of serving A from node v, and let through(A, v) be
//! the least cost of entering and crossing a tree that serves A and contains v. With d the least
//! cost of a path,
//!
//! ```text
//! below({t}, v)  = d(v, t) for a store, and min over u of d(v, u) + share·h(u, t) for a home
//! below(A, v)    = min over u and ∅ ≠ B ⊂ A of d(v, u) + below(B, u) + below(A − B, u)
//! through(∅, v)  = min over u of h(T, u) + d(u, v)
//! through(A, v)  = min over u and ∅ ≠ B ⊆ A of through(A − B, u) + below(B, u) + d(u, v)
//! ```
//!
//! # Proof
//!
//! In a cheapest tree, take for u the first node below v where the terminals part, or the last
//! node on the way to v where some of them branch off. The pieces share no link, so no right side
//! exceeds its left. Conversely the paths of any right side contain a tree that costs no more.

use joinbench_model::{Node, OpenFlow};

use super::Budget;
use super::tables::{CostTables, Matrix};

#[derive(Clone, Copy, Debug)]
pub(super) enum Terminal {
    /// A node that stores the other table.
    Store(Node),
    /// A node that stores this share of the table.
    Home(Node, f64),
}

/// The terminals form a stack, and a set of them is a bit mask, so that pushing one leaves the rows
/// of the earlier sets as they are.
pub(super) struct Steiner<'a> {
    tables: &'a CostTables,
    table: usize,
    terminals: Vec<Terminal>,
    below: Vec<Vec<f64>>,
    through: Vec<Vec<f64>>,
}

impl<'a> Steiner<'a> {
    pub fn new(tables: &'a CostTables, table: usize) -> Self {
        let all: Vec<Node> = (0..tables.node_count()).collect();
        let mut reach = tables.from_table[table].clone();
        extend(&mut reach, &tables.paths_from, &all);
        Steiner { tables, table, terminals: vec![], below: vec![vec![]], through: vec![reach] }
    }

    /// The least cost of a tree that serves every terminal and contains each node. It is only known
    /// for the zone of the last push.
    pub fn through(&self) -> &[f64] {
        &self.through[(1 << self.terminals.len()) - 1]
    }

    /// Adds a terminal. Only trees within `zone` count, and each zone must lie within the last.
    /// It gives `None` if the budget runs out, and the tables are then of no further use.
    pub fn push(&mut self, terminal: Terminal, zone: &[Node], budget: &mut Budget) -> Option<()> {
        let (tables, new) = (self.tables, 1usize << self.terminals.len());
        self.terminals.push(terminal);
        for rows in [&mut self.below, &mut self.through] {
            rows.resize_with(rows.len().max(2 * new), || vec![0.0; tables.node_count()]);
        }
        for set in new..2 * new {
            let mut row = std::mem::take(&mut self.below[set]);
            if set == new {
                zone.iter().for_each(|&node| row[node] = self.leaf(terminal, node));
            } else {
                join(&mut row, subsets(set - new), set, &self.below, &self.below, zone);
            }
            let mut rows = extend(&mut row, &tables.paths_to, zone);
            self.below[set] = row;

            let mut row = std::mem::take(&mut self.through[set]);
            join(&mut row, subsets(set), set, &self.below, &self.through, zone);
            rows += extend(&mut row, &tables.paths_from, zone) + (3 << set.count_ones()) / 2;
            self.through[set] = row;
            budget.spend(rows * zone.len())?;
        }
        Some(())
    }

    pub fn pop(&mut self) {
        self.terminals.pop();
    }

    /// What serving a terminal from `node` costs, without any further link of the tree.
    fn leaf(&self, terminal: Terminal, node: Node) -> f64 {
        match terminal {
            Terminal::Store(store) => self.tables.paths_to.row(store)[node],
            Terminal::Home(home, share) => share * self.tables.routes_to.row(home)[node],
        }
    }

    /// A cheapest tree, of which one must lie within `zone`.
    pub fn flow(&self, zone: &[Node]) -> OpenFlow {
        let (tables, mut links) = (self.tables, Vec::new());
        let mut set = (1 << self.terminals.len()) - 1;
        let mut at = cheapest(zone.iter().copied(), |node| self.through[set][node]);
        while set != 0 {
            let (part, fork) = cheapest(forks(subsets(set), zone), |(part, fork)| {
                let parts = self.through[set - part][fork] + self.below[part][fork];
                parts + tables.paths_to.row(at)[fork]
            });
            self.link(fork, at, &mut links);
            self.branch(part, fork, zone, &mut links);
            (set, at) = (set - part, fork);
        }
        let entry = cheapest(0..tables.node_count(), |node| {
            tables.from_table[self.table][node] + tables.paths_to.row(at)[node]
        });
        self.link(entry, at, &mut links);
        // Paths can cross where links are free. Each is then followed only in its own direction.
        let (mut reached, mut tree) = (vec![entry], Vec::new());
        while let Some(&[from, to]) =
            links.iter().find(|[from, to]| reached.contains(from) && !reached.contains(to))
        {
            reached.push(to);
            tree.push([from, to]);
        }
        OpenFlow::new(entry, tree)
    }

    /// Adds the links that serve a set of terminals from `root`.
    fn branch(&self, set: usize, root: Node, zone: &[Node], links: &mut Vec<[Node; 2]>) {
        let paths = self.tables.paths_from.row(root);
        if set.is_power_of_two() {
            let end = match self.terminals[set.ilog2() as usize] {
                Terminal::Store(store) => store,
                home => cheapest(zone.iter().copied(), |node| paths[node] + self.leaf(home, node)),
            };
            return self.link(root, end, links);
        }
        let (part, fork) = cheapest(forks(subsets(set).skip(1), zone), |(part, fork)| {
            paths[fork] + self.below[part][fork] + self.below[set - part][fork]
        });
        self.link(root, fork, links);
        self.branch(part, fork, zone, links);
        self.branch(set - part, fork, zone, links);
    }

    fn link(&self, from: Node, to: Node, links: &mut Vec<[Node; 2]>) {
        links.extend(self.tables.path(from, to).windows(2).map(|ends| [ends[0], ends[1]]));
    }
}

/// The subsets that are not empty, beginning with the set itself.
fn subsets(set: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(set), move |&part| Some((part - 1) & set).filter(|&next| next != 0))
}

fn forks(parts: impl Iterator<Item = usize>, zone: &[Node]) -> impl Iterator<Item = (usize, Node)> {
    parts.flat_map(move |part| zone.iter().map(move |&node| (part, node)))
}

fn cheapest<T: Copy>(choices: impl Iterator<Item = T>, cost: impl Fn(T) -> f64) -> T {
    choices.min_by(|&a, &b| cost(a).total_cmp(&cost(b))).expect("the zone holds a tree")
}

/// Fills `row` with the cheapest way to serve one of `parts` from below and the rest of `set` by `rest`.
fn join(
    row: &mut [f64],
    parts: impl Iterator<Item = usize>,
    set: usize,
    below: &[Vec<f64>],
    rest: &[Vec<f64>],
    zone: &[Node],
) {
    zone.iter().for_each(|&node| row[node] = f64::INFINITY);
    for part in parts {
        let (below, rest) = (&below[part][..], &rest[set - part][..]);
        for &node in zone {
            let cost = below[node] + rest[node];
            row[node] = if cost < row[node] { cost } else { row[node] };
        }
    }
}

/// Lowers each cost to the least of any other plus a path, and gives the number of rows that it read.
fn extend(costs: &mut [f64], paths: &Matrix, zone: &[Node]) -> usize {
    let mut origins: Vec<(f64, Node)> = zone.iter().map(|&node| (costs[node], node)).collect();
    let mut rows = 2;
    // An origin that another reaches more cheaply adds nothing, and the cheapest rules out most.
    let first = (0..origins.len()).min_by(|&a, &b| origins[a].0.total_cmp(&origins[b].0));
    first.into_iter().for_each(|first| origins.swap(0, first));
    for (start, origin) in origins {
        if start <= costs[origin] {
            let paths = paths.row(origin);
            for &node in zone {
                let cost = start + paths[node];
                costs[node] = if cost < costs[node] { cost } else { costs[node] };
            }
            rows += 1;
        }
    }
    rows
}
