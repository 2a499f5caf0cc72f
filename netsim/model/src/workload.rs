use serde::{Deserialize, Serialize};

use crate::Mode;
use crate::scenario::Predicate;

/// One of the two tables of the join.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Table {
    /// The first operand.
    R,
    /// The second operand.
    S,
}

impl Table {
    /// R, then S: the order of every pair.
    pub const BOTH: [Table; 2] = [Table::R, Table::S];

    /// This table's place in a pair such as [`Query::tuples`].
    #[inline]
    pub fn index(self) -> usize {
        self as usize
    }

    /// S for R, and R for S.
    pub fn other(self) -> Table {
        Table::BOTH[1 - self.index()]
    }
}

impl std::fmt::Display for Table {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(["R", "S"][self.index()])
    }
}

/// What the join region holds: one static table, or both windows of a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stored {
    /// A static join that stores R.
    R,
    /// A static join that stores S.
    S,
    /// A stream's two windows.
    Both,
}

impl Stored {
    /// Whether this table is among what is stored.
    pub fn holds(self, table: Table) -> bool {
        matches!((self, table), (Stored::Both, _) | (Stored::R, Table::R) | (Stored::S, Table::S))
    }

    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        ["r", "s", "both"][self as usize]
    }
}

/// The sizes of the join. Pairs list R, then S.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Query {
    /// Streams, or static tables.
    pub mode: Mode,
    /// f, the share of pairs that match.
    pub selectivity: f64,
    /// N: the table's size, or its arrivals in a round.
    pub tuples: [u64; 2],
    /// Zero in static mode.
    pub windows: [u64; 2],
    /// The tuples that a node can hold, unless it has a memory of its own.
    pub memory: u64,
    /// What a plan may assume of the condition.
    pub predicate: Predicate,
}

/// The coefficients of the cost, once it is settled what the region stores.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Workload {
    /// The choice that these coefficients are for.
    pub stored: Stored,
    /// N_R and N_S.
    pub tuples: [f64; 2],
    /// c: the tuples that cross each link of the region's spanning tree.
    pub per_link: f64,
    /// J: the expected size of the result.
    pub results: f64,
    /// The tuples that the region must hold.
    pub held: u64,
    /// No fewer nodes have room for them. With equal memories, any so many do.
    pub least_size: usize,
}

impl Query {
    /// What a region may store in this mode.
    pub fn choices(&self) -> &'static [Stored] {
        match self.mode {
            Mode::Stream => &[Stored::Both],
            Mode::Static => &[Stored::R, Stored::S],
        }
    }

    /// The tuples of R, and of S, that the join keeps.
    pub fn held(&self, stored: Stored) -> [u64; 2] {
        let sizes = if stored == Stored::Both { self.windows } else { self.tuples };
        Table::BOTH.map(|table| if stored.holds(table) { sizes[table.index()] } else { 0 })
    }

    /// N_R and N_S as they count in a cost: what each table sends over one hop in a round.
    pub fn sent(&self) -> [f64; 2] {
        self.tuples.map(|count| count as f64)
    }

    /// The results of a round that are found where R is kept, and where S is. They add up to J.
    pub fn found(&self, stored: Stored) -> [f64; 2] {
        let held = self.held(stored);
        [0, 1].map(|table| self.selectivity * held[table] as f64 * self.tuples[1 - table] as f64)
    }

    /// K: how many equally frequent keys synthetic tuples have under an equality. It is ⌊1/f⌋, but
    /// no more than the larger window or static table. Of any W tuples in a row, W being their own
    /// window or table, m consecutive keys have at most ⌈m·W/K⌉.
    pub fn key_count(&self) -> u64 {
        let [r, s] = if self.mode == Mode::Stream { self.windows } else { self.tuples };
        // In floating point, 1/10⁻⁵ falls just short of 10⁵.
        (((1.0 + 1e-9) / self.selectivity) as u64).min(r.max(s)).max(1)
    }

    /// The coefficients for nodes of equal memory. [`Instance::workload`](crate::Instance::workload)
    /// holds for any.
    pub fn workload(&self, stored: Stored) -> Workload {
        let tuples @ [r, s] = self.tuples.map(|count| count as f64);
        let [window_r, window_s] = self.windows;
        let (held, per_link, pairs) = match stored {
            Stored::Both => (window_r + window_s, r + s, r * window_s as f64 + s * window_r as f64),
            Stored::R => (self.tuples[0], r / 2.0 + s, r * s),
            Stored::S => (self.tuples[1], s / 2.0 + r, r * s),
        };
        let least_size = held.div_ceil(self.memory).max(1) as usize;
        Workload { stored, tuples, per_link, results: self.selectivity * pairs, held, least_size }
    }
}
