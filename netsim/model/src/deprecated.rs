//! Released names that better ones have replaced.

#![allow(deprecated)]

use crate::{Arrangement, OpenFlow, OpenPart, Placement, Plan, Shape, Stored, schedule};

/// The former name of [`OpenFlow`].
#[deprecated(note = "use OpenFlow")]
pub type Flow = OpenFlow;

/// The former name of [`OpenPart`].
#[deprecated(note = "use OpenPart")]
pub type Part = OpenPart;

/// The former name of [`schedule::Shift`].
#[deprecated(note = "use schedule::Shift")]
pub type Turn = schedule::Shift;

/// A shift whose plan is a region.
#[deprecated(note = "use schedule::Shift, which takes any plan")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shift {
    /// The region that is in use during this shift.
    pub placement: Placement,
    /// How long the shift is planned to last, in rounds.
    pub rounds: f64,
}

impl Shift {
    /// A shift in which `placement` serves for `rounds`.
    pub fn new(placement: Placement, rounds: f64) -> Self {
        Shift { placement, rounds }
    }
}

impl From<&Shift> for schedule::Shift {
    fn from(shift: &Shift) -> Self {
        schedule::Shift::new(Arrangement::Region(shift.placement.clone()), shift.rounds)
    }
}

/// Released programs match a schedule of regions as [`Plan::Schedule`], so it keeps that variant.
pub(crate) fn schedule_of_regions(shifts: &[schedule::Shift]) -> Option<Plan> {
    let of_region = |shift: &schedule::Shift| {
        Some(Shift::new(shift.arrangement.placement()?.clone(), shift.rounds))
    };
    shifts.iter().map(of_region).collect::<Option<_>>().map(Plan::Schedule)
}

impl Plan {
    /// The former name of [`Plan::shifts`].
    #[deprecated(note = "use Plan::shifts")]
    pub fn turns(
        &self,
        lay_out: impl FnOnce(&Shape, Stored) -> Option<Placement>,
    ) -> Option<Vec<Turn>> {
        self.shifts(lay_out)
    }
}
