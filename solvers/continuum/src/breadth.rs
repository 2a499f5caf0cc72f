use joinbench_planner::require_within;

use crate::starts::PLANNED_STARTS;

/// How widely an [`Explorer`](crate::Explorer) looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Breadth {
    /// The shapes that coarse descents start from, for each workload.
    pub starts: usize,
    /// The distinct coarse results that are polished, for each workload.
    pub finalists: usize,
}

impl Breadth {
    /// The name and meaning of `starts`, for a planner's list of settings.
    pub const STARTS: (&str, &str) = ("starts", "the shapes that descents start from");
    /// The same of `finalists`.
    pub const FINALISTS: (&str, &str) = ("finalists", "the best rough results that are polished");

    /// With these counts.
    pub fn new(starts: usize, finalists: usize) -> Self {
        Breadth { starts, finalists }
    }

    /// Says which count cannot be used.
    pub fn validate(self) -> Result<(), String> {
        require_within("starts", self.starts, 1..=100_000)?;
        require_within("finalists", self.finalists, 1..=1000)
    }
}

impl Default for Breadth {
    fn default() -> Self {
        Breadth::new(PLANNED_STARTS, 4)
    }
}
