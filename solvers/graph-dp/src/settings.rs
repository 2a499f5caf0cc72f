use serde::{Deserialize, Serialize};

/// The caps on [`GraphDp`](crate::GraphDp)'s effort. Its bound is valid whatever they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// The most thresholds tried for one range of sizes.
    pub floors: usize,
    /// The best junctions of each table at which plans are made.
    pub junctions: usize,
    /// The region's nodes that one local search may visit in all.
    pub polish: u64,
    /// The most entries in one table, at 8 bytes each. At most three tables exist at a time.
    pub table: usize,
    /// The evaluations, for each 250,000 nodes and once more, after which ranges are not halved.
    pub branching: u64,
    /// The most steps of the enumeration that closes the gap on small regions.
    pub enumeration: u64,
    /// The most evaluations of each of the two rounds of branching by entries and nodes.
    pub ascent: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Settings {
            floors: 6,
            junctions: 24,
            polish: 400_000,
            table: 110_000_000,
            branching: 250_000_000,
            enumeration: 3_000_000,
            ascent: 40_000_000,
        }
    }
}
