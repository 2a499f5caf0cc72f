use joinbench_model::{InputError, PlacementError};

/// Why a simulation gave no result. Lost tuples and dead nodes are results, not errors.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    /// The scenario or the tuples cannot be used.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The plan is not valid.
    #[error(transparent)]
    Placement(#[from] PlacementError),
    /// The work passes one of the [`limits`](crate::limits).
    #[error("simulating this takes about {amount:.1e} {unit}, and the limit is {limit:e}")]
    TooLarge {
        /// What it would take.
        amount: f64,
        /// The most that is accepted.
        limit: u64,
        /// What both count.
        unit: &'static str,
    },
    /// The simulated network broke one of its own rules, which is a bug.
    #[error("{0}")]
    Fault(String),
    /// The simulator's [`Stop`](joinbench_model::Stop) came due before the work was done.
    #[error("the simulation was stopped before it ended")]
    Stopped,
}
