use joinbench_model::{InputError, PlacementError};

/// Why a simulation gave no result. Lost tuples and dead nodes are results, not errors.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Placement(#[from] PlacementError),
    #[error("simulating this takes about {amount:.1e} {unit}, and the limit is {limit:e}")]
    TooLarge { amount: f64, limit: u64, unit: &'static str },
    /// The simulated network broke one of its own rules, which is a bug.
    #[error("{0}")]
    Fault(String),
}
