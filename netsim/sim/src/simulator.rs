use std::sync::LazyLock;

use joinbench_layout::lay_out_shifts;
use joinbench_model::schedule::Shift;
use joinbench_model::{Instance, Message, PlacementError, Plan, Scenario, Stop};
use joinbench_routing::Router;

use crate::SimError;
use crate::medium::{Cargo, Frames};
use crate::topology::Topology;

static NEVER: LazyLock<Stop> = LazyLock::new(Stop::default);

/// Runs plans on one instance.
#[derive(Clone, Copy, Debug)]
pub struct Simulator<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) instance: &'a Instance,
    pub(crate) router: &'a Router,
    stop: &'a Stop,
}

impl<'a> Simulator<'a> {
    /// `router` must be the instance's.
    pub fn new(scenario: &'a Scenario, instance: &'a Instance, router: &'a Router) -> Self {
        Simulator { scenario, instance, router, stop: &NEVER }
    }

    /// A simulator whose rounds and lifetimes end with [`SimError::Stopped`] once `stop` is due.
    #[must_use]
    pub fn with_stop(self, stop: &'a Stop) -> Self {
        Simulator { stop, ..self }
    }

    /// Fails if the work must stop.
    #[inline]
    pub(crate) fn go_on(&self) -> Result<(), SimError> {
        if self.stop.is_due() { Err(SimError::Stopped) } else { Ok(()) }
    }

    /// The shifts of a plan on real nodes. There is at least one.
    pub(crate) fn lay_out(&self, plan: &Plan) -> Result<Vec<Shift>, SimError> {
        let shifts = lay_out_shifts(self.instance, &self.router.until(self.stop), plan);
        self.go_on()?;
        Ok(shifts.filter(|shifts| !shifts.is_empty()).ok_or(PlacementError::Empty)?)
    }

    /// What the links need to know of one kind of message.
    pub(crate) fn cargo(&self, message: Message) -> Cargo {
        let size = self.instance.query.sizes.of(message);
        Cargo::new(size.frames, size.weight, self.scenario.energy.frames_per_tuple())
    }

    pub(crate) fn intact(&self) -> Topology<'a> {
        Topology::new(self.instance, self.router, self.stop)
    }
}

/// What one round of a join did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Round {
    /// The frames of each node. An item that shares a frame counts as one of its own.
    pub frames: Vec<Frames>,
    /// Everything that was sent, with each message counted by its weight, as it is in a cost.
    pub tuple_hops: f64,
    /// The tuples of R, and of S, that the sink of a semi-join fetched.
    pub fetched: [u64; 2],
    /// The results that reached the sink. Each was checked against the central join.
    pub results: u64,
    /// The frames that were given up after their last retry.
    pub dropped: u64,
    /// The nodes that failed.
    pub failed: usize,
    /// The tuples that were not stored, as the part with their key was full.
    pub overflowed: u64,
}

impl Round {
    /// The frames that all nodes sent.
    pub fn transmissions(&self) -> u64 {
        self.frames.iter().map(|frames| frames.sent).sum()
    }
}
