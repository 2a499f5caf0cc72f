use joinbench_model::{Instance, Scenario};
use joinbench_routing::Router;

use crate::medium::Frames;
use crate::topology::Topology;

/// Runs plans on one instance.
#[derive(Clone, Copy, Debug)]
pub struct Simulator<'a> {
    pub(crate) scenario: &'a Scenario,
    pub(crate) instance: &'a Instance,
    pub(crate) router: &'a Router,
}

impl<'a> Simulator<'a> {
    /// `router` must be the instance's.
    pub fn new(scenario: &'a Scenario, instance: &'a Instance, router: &'a Router) -> Self {
        Simulator { scenario, instance, router }
    }

    pub(crate) fn intact(&self) -> Topology<'a> {
        Topology::new(self.instance, self.router)
    }
}

/// What one round of a join did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Round {
    /// By node.
    pub frames: Vec<Frames>,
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
