//! Released names that better ones have replaced.

use crate::lifetime::ComparedLifetimes;

/// The former name of [`ComparedLifetimes`].
#[deprecated(note = "use ComparedLifetimes")]
pub type Lived = ComparedLifetimes;
