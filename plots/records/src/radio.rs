use serde::{Deserialize, Serialize};

/// What a plan asks of a real radio, worked out from its routes and trees.
///
/// For a schedule, the mean is over its rounds, and the other values are those of its worst shift.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RadioMeasures {
    /// The mean number of hops from a tuple's arrival to its result at the sink. A join with no
    /// results has none.
    pub mean_hops: Option<f64>,
    /// The most hops that any result takes.
    pub worst_hops: Option<u64>,
    /// The seconds that the busiest node and its neighbours spend sending in a round.
    pub airtime_seconds: f64,
    /// The id of that node, unless the plan sends nothing.
    pub busiest_node: Option<String>,
    /// The tuples a second, of both tables, at which that neighbourhood would never be silent.
    pub max_rate: Option<f64>,
}
