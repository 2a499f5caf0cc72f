use joinbench_model::{Query, Stored};

/// The coefficients of a plan's cost, once it is settled what is stored. Pairs list R, then S.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Demand {
    pub stored: Stored,
    /// N: the tuples that cross each link of the table's tree.
    pub tuples: [f64; 2],
    /// The tuples to store.
    pub held: [u64; 2],
    /// For each stored tuple, those that are routed to its home in a round.
    turnover: [f64; 2],
    /// For each stored tuple, the results that are found at its home in a round.
    results: [f64; 2],
}

impl Demand {
    pub fn new(query: &Query, stored: Stored) -> Demand {
        let (tuples, held) = (query.sent(), query.held(stored));
        let per_held = |totals: [f64; 2]| [0, 1].map(|t| totals[t] / held[t].max(1) as f64);
        let (turnover, results) = (per_held(tuples), per_held(query.found(stored)));
        Demand { stored, tuples, held, turnover, results }
    }

    /// The cost of storing one tuple of `table` at a home, from the costs of the routes to the
    /// home and from it to the sink.
    #[inline]
    pub fn price(&self, table: usize, way_home: f64, to_sink: f64) -> f64 {
        self.turnover[table] * way_home + self.results[table] * to_sink
    }

    /// Whether a table needs no tree, as there is nothing stored for it to meet.
    pub fn may_go_direct(&self, table: usize) -> bool {
        self.held[1 - table] == 0 && self.held[table] > 0
    }
}
