//! Released names that better ones have replaced.

use crate::{BestKnown, Comparison, InstanceRecord};

/// The former name of [`InstanceRecord`].
#[deprecated(note = "use InstanceRecord")]
pub type Setting = InstanceRecord;

/// The former name of [`BestKnown`].
#[deprecated(note = "use BestKnown")]
pub type Standing = BestKnown;

impl Comparison {
    /// The former name of [`Comparison::best_known`].
    #[deprecated(note = "use Comparison::best_known")]
    pub fn standing(&self) -> BestKnown {
        self.best_known()
    }
}
