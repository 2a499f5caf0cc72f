//! What each track admits, and how it measures a plan.

use std::fmt;
use std::str::FromStr;

use joinbench_formats::unknown_name;
use joinbench_records::{BestKnown, InstanceRecord, Lifetime, Run};
use serde::{Deserialize, Serialize};

/// A group of instances on which one class of plans competes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Track {
    /// The paper's regions, by cost.
    Region,
    /// Open plans for any predicate, by cost.
    Any,
    /// Open plans for an equality, by cost.
    Equal,
    /// Schedules and fixed plans, by the round of the first death.
    Lifetime,
}

impl Track {
    /// Every track, in the order of the manual.
    pub const ALL: &[Track] = &[Track::Region, Track::Any, Track::Equal, Track::Lifetime];

    /// The word that the names of its instances start with.
    pub fn name(self) -> &'static str {
        match self {
            Track::Region => "region",
            Track::Any => "any",
            Track::Equal => "equal",
            Track::Lifetime => "lifetime",
        }
    }

    /// The track that an instance's name starts with.
    pub fn of(instance: &str) -> Option<Track> {
        instance.split_once('-')?.0.parse().ok()
    }

    /// The built-in planners that run in it by default.
    pub fn planners(self) -> Vec<String> {
        let names = match self {
            Track::Region => {
                "sink-region centroid path-join heuristic exhaustive gradient variational median \
                 hill-climb spring graph-dp ilp"
            }
            Track::Any => "heuristic graph-dp split split-exact",
            Track::Equal => "graph-dp split ght partition",
            Track::Lifetime => "heuristic graph-dp split balanced rotation",
        };
        names.split_whitespace().map(str::to_owned).collect()
    }

    /// A run's cost or first death. It is `None` unless the planner made a plan that the track admits.
    pub fn value(self, run: &Run, lifetime: Option<&Lifetime>) -> Option<f64> {
        let cost = run.own_cost().filter(|_| self.objection(run).is_none())?;
        if self == Track::Lifetime { lifetime?.first_death } else { Some(cost) }
    }

    /// Why the track does not admit a run's plan. Its bounds would not hold for such a plan.
    pub(crate) fn objection(self, run: &Run) -> Option<&'static str> {
        match self {
            _ if !run.fits_memory() => Some("no track admits the base station"),
            _ if run.is_in_place() => Some("no track admits a table without an entry"),
            Track::Region if !run.in_class => Some("this track admits only regions"),
            Track::Any | Track::Equal if !run.shifts.is_empty() => {
                Some("this track admits no schedules")
            }
            Track::Any | Track::Equal if run.is_estimate() => Some(
                "static tables need an open plan here, since a region's cost is only an estimate",
            ),
            _ => None,
        }
    }

    /// The best bound on the track's plans that an instance's own bounds and these runs prove.
    pub fn bound(self, instance: &InstanceRecord, runs: &[&Run]) -> Option<f64> {
        let known = BestKnown::on(instance, runs.iter().copied());
        match self {
            Track::Region => known.lower_bound,
            Track::Any | Track::Equal => known.bound,
            Track::Lifetime => instance.bounds.ceiling_within_memory,
        }
    }

    /// How much worse `value` is than `reference`: 0.25 for a quarter more cost, or where the
    /// reference lives a quarter longer. It is negative for a better value.
    pub fn gap(self, value: f64, reference: f64) -> f64 {
        let ratio = if self == Track::Lifetime { reference / value } else { value / reference };
        if (ratio - 1.0).abs() <= BestKnown::TOLERANCE { 0.0 } else { ratio - 1.0 }
    }
}

impl FromStr for Track {
    type Err = String;

    fn from_str(given: &str) -> Result<Track, String> {
        let found = Track::ALL.iter().find(|track| track.name().eq_ignore_ascii_case(given.trim()));
        found.copied().ok_or_else(|| {
            unknown_name(
                "track",
                given,
                &Vec::from_iter(Track::ALL.iter().map(|track| track.name())),
            )
        })
    }
}

impl fmt::Display for Track {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
