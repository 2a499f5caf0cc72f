//! The class of a run's plan. It follows from the plan's own keys, so older results have it too.

use crate::{Part, PlanClass, Run};

impl Run {
    /// The narrowest class that holds the plan, or every shift of a schedule. It is `None` if the
    /// run has no plan.
    pub fn class(&self) -> Option<PlanClass> {
        self.cost?;
        self.kinds().map(Kind::class).max()
    }

    /// Whether the run has a plan that never needs the base station's unlimited memory.
    pub fn fits_memory(&self) -> bool {
        self.class().is_some_and(|class| class <= PlanClass::WithinMemory)
    }

    /// Whether the cost is an estimate. That is so for a region that stores a static table, whose
    /// tuples are taken to cross half of it.
    pub fn is_estimate(&self) -> bool {
        matches!(self.stored.as_deref(), Some("r" | "s"))
            && self.kinds().any(|kind| matches!(kind, Kind::Region | Kind::InPlace))
    }

    /// Whether a table has no entry, in any shift, because the region contains its sources.
    pub fn is_in_place(&self) -> bool {
        self.cost.is_some() && self.kinds().any(|kind| kind == Kind::InPlace)
    }

    fn kinds(&self) -> impl Iterator<Item = Kind> {
        let has_entries = self.entry_r.is_some() && self.entry_s.is_some();
        let own = self.shifts.is_empty().then(|| match self.in_class {
            true => Kind::Region,
            // Results from before `base_station` was saved mark it only as outside the class.
            false => Kind::of(self.base_station || has_entries, &self.parts, false),
        });
        own.into_iter().chain(self.shifts.iter().map(|shift| {
            let has_entries = shift.entry_r.is_some() && shift.entry_s.is_some();
            Kind::of(shift.base_station, &shift.parts, has_entries)
        }))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Region,
    InPlace,
    OnePart,
    ManyParts,
    BaseStation,
}

impl Kind {
    fn of(base_station: bool, parts: &[Part], has_entries: bool) -> Kind {
        match parts.len() {
            0 if base_station => Kind::BaseStation,
            0 if has_entries => Kind::Region,
            0 => Kind::InPlace,
            1 => Kind::OnePart,
            _ => Kind::ManyParts,
        }
    }

    fn class(self) -> PlanClass {
        match self {
            Kind::Region => PlanClass::Region,
            Kind::OnePart => PlanClass::OnePart,
            Kind::InPlace | Kind::ManyParts => PlanClass::WithinMemory,
            Kind::BaseStation => PlanClass::Unlimited,
        }
    }
}
