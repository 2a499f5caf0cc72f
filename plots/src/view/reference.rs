//! What gaps are measured against.

use super::{Group, View};

/// From the weakest to the strongest. Each holds among regions only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reference {
    BestFound,
    Bound,
    Optimum,
}

impl Reference {
    /// The value of the column `gap_against`.
    pub fn name(self) -> &'static str {
        match self {
            Reference::BestFound => "best plan found",
            Reference::Bound => "lower bound",
            Reference::Optimum => "proven optimum",
        }
    }

    /// For an axis or a sentence. It names the class, since other plans can cost less.
    pub fn noun(self) -> &'static str {
        match self {
            Reference::BestFound => "best region found",
            Reference::Bound => "bound on regions",
            Reference::Optimum => "optimal region",
        }
    }
}

impl View<'_> {
    /// What the gaps of this group are against, if it has any.
    pub fn reference(&self, group: &Group) -> Option<Reference> {
        let gapped = group.samples.iter().filter(|sample| self.gap(sample).is_some());
        let unproven = if self.bounded { Reference::Bound } else { Reference::BestFound };
        gapped.map(|s| if s.best_known.is_proven() { Reference::Optimum } else { unproven }).min()
    }
}
