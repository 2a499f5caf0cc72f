use serde::{Deserialize, Serialize};

use crate::scenario::{Predicate, Ship};
use crate::{Message, Mode, Sizes};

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
    /// Whether the tables are streams or are joined once.
    pub mode: Mode,
    /// f, the share of pairs that match.
    pub selectivity: f64,
    /// N: the table's size, or its arrivals in a round.
    pub tuples: [u64; 2],
    /// W: the tuples in each table's window, which are zero in static mode.
    pub windows: [u64; 2],
    /// The slots of a node that has no memory of its own. A slot holds one tuple, or one key.
    pub memory: u64,
    /// What a plan may assume of the condition.
    pub predicate: Predicate,
    /// What travels, and how much each kind of message weighs in a cost.
    pub sizes: Sizes,
    /// How many real readings of each table have a match, if they were counted.
    pub matched: Option<[u64; 2]>,
}

/// The coefficients of the cost, once it is settled what the region stores. Tuples and results
/// count by their weights, which are 1 unless the scenario gives sizes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Workload {
    /// The choice that these coefficients are for.
    pub stored: Stored,
    /// N_R and N_S: what each table sends in a round.
    pub tuples: [f64; 2],
    /// c: the tuples that cross each link of the region's spanning tree.
    pub per_link: f64,
    /// J: the expected size of the result.
    pub results: f64,
    /// The tuples that the region must hold.
    pub held: u64,
    /// The fewest nodes that have room. Where memories are equal, any region of this size has room.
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
        Table::BOTH.map(|table| {
            self.tuples[table.index()] as f64 * self.sizes.of(Message::Tuple(table)).weight
        })
    }

    /// The expected number of results in a round, without their weight.
    pub fn results(&self) -> f64 {
        let [r, s] = self.tuples.map(|count| count as f64);
        self.selectivity
            * match self.mode {
                Mode::Stream => r * self.windows[1] as f64 + s * self.windows[0] as f64,
                Mode::Static => r * s,
            }
    }

    /// M_R and M_S: the tuples that the sink fetches in a round, which are none unless keys are
    /// shipped. They are counted for readings, and are otherwise min(N, J).
    pub fn fetched(&self) -> [f64; 2] {
        match (self.sizes.ship(), self.matched) {
            (Ship::Tuples, _) => [0.0; 2],
            (Ship::Keys, Some(matched)) => matched.map(|count| count as f64),
            (Ship::Keys, None) => self.tuples.map(|count| self.results().min(count as f64)),
        }
    }

    /// The results of a round that are found where R is kept, and where S is, as they count in a
    /// cost. They add up to J.
    pub fn found(&self, stored: Stored) -> [f64; 2] {
        let (held, each) = (self.held(stored), self.sizes.of(Message::Result).weight);
        [0, 1].map(|table| {
            each * self.selectivity * held[table] as f64 * self.tuples[1 - table] as f64
        })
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
        let tuples @ [r, s] = self.sent();
        let per_link = match stored {
            Stored::Both => r + s,
            Stored::R => r / 2.0 + s,
            Stored::S => s / 2.0 + r,
        };
        let held = self.held(stored).iter().sum::<u64>();
        let least_size = held.div_ceil(self.memory).max(1) as usize;
        let results = self.results() * self.sizes.of(Message::Result).weight;
        Workload { stored, tuples, per_link, results, held, least_size }
    }
}
