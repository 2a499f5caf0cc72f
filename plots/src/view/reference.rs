//! What the gap to the best region is measured against.

use super::{Group, Sample, View};

/// What is known of the best region, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reference {
    BestFound,
    Bound,
    Optimum,
}

impl Reference {
    /// The value of the released CSV column `gap_against`, which no reader is shown.
    pub fn name(self) -> &'static str {
        match self {
            Reference::BestFound => "best plan found",
            Reference::Bound => "lower bound",
            Reference::Optimum => "proven optimum",
        }
    }

    /// The words for an axis, a sentence or a table.
    pub fn noun(self) -> &'static str {
        match self {
            Reference::BestFound => "best region found",
            Reference::Bound => "bound on regions",
            Reference::Optimum => "best region",
        }
    }
}

impl View<'_> {
    /// How far a run is above the best region, in percent. Other kinds of plan can be below it.
    pub fn region_gap(&self, Sample { best_known, run, .. }: &Sample) -> Option<f64> {
        let gap =
            if self.bounded { best_known.gap_to_bound(run) } else { best_known.gap_to_best(run) };
        gap.map(|gap| 100.0 * gap)
    }

    /// The gap of the best plan on a run's instance, in percent.
    pub fn least_gap(&self, sample: &Sample) -> Option<f64> {
        self.least_gaps.get(&sample.instance).copied()
    }

    /// What the gaps of this group are against, if it has any.
    pub fn reference(&self, group: &Group) -> Option<Reference> {
        let gapped = group.samples.iter().filter(|sample| self.region_gap(sample).is_some());
        let unproven = if self.bounded { Reference::Bound } else { Reference::BestFound };
        gapped.map(|s| if s.best_known.is_proven() { Reference::Optimum } else { unproven }).min()
    }
}
