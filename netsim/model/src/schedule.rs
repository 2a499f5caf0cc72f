//! A schedule is a list of plans that serve one after another, so that they share the wear.

use crate::Arrangement;

/// One plan of a schedule, and how long it serves.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shift {
    /// The plan that is in use during this shift.
    pub arrangement: Arrangement,
    /// How long the shift is planned to last, in rounds.
    pub rounds: f64,
}

impl Shift {
    /// A shift in which `arrangement` serves for `rounds`.
    pub fn new(arrangement: Arrangement, rounds: f64) -> Self {
        Shift { arrangement, rounds }
    }
}
