//! Released names that better ones have replaced.

use crate::{Problem, ReachCosts, Search};

/// The former name of [`ReachCosts`].
#[deprecated(note = "use ReachCosts")]
pub type Approaches = ReachCosts;

impl Problem {
    /// The former name of [`Problem::reach_costs`].
    #[deprecated(note = "use Problem::reach_costs")]
    pub fn approaches(&self) -> &ReachCosts {
        self.reach_costs()
    }
}

impl Search {
    /// The former name of [`Search::should_stop`].
    #[deprecated(note = "use Search::should_stop")]
    pub fn is_out_of_time(&self) -> bool {
        self.should_stop()
    }
}
