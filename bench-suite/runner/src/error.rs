use joinbench_formats::FormatError;
use joinbench_model::InputError;

/// Why a whole run could not go on. One planner's failure is a row of the results instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// A scenario that cannot be used.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A file that cannot be read or written.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// A request that cannot be met, with the reason.
    #[error("{0}")]
    Refused(String),
    /// Two of joinbench's own computations contradict each other.
    #[error("{0}; this is a bug in joinbench, and these results cannot be trusted")]
    Contradiction(String),
}
