//! What the two ways of moving through time share.

use joinbench_model::Dataflow;

use super::batteries::Batteries;
use super::recorder::{Ending, Life, LifetimeRecorder};
use crate::SimError;
use crate::dataflow_routes::DataflowRoutes;
use crate::medium::Lossy;
use crate::topology::Topology;

/// Everything that changes as time passes, apart from what is stored.
pub(super) struct World<'a> {
    /// The present time, in rounds.
    pub(super) now: f64,
    pub(super) links: Lossy<Batteries<'a>>,
    pub(super) recorder: LifetimeRecorder,
}

impl World<'_> {
    /// Whether nodes have died since there were `live_nodes`. Their deaths are recorded.
    pub(super) fn has_fewer_than(&mut self, live_nodes: usize) -> bool {
        let (batteries, life) = (&mut self.links.inner, &mut self.recorder.life);
        life.deaths.extend(batteries.newly_dead.drain(..).map(|node| (node, self.now)));
        if batteries.live_nodes < live_nodes {
            life.first_death.get_or_insert(self.now);
        }
        if batteries.any_empty {
            life.first_empty.get_or_insert(self.now);
        }
        batteries.live_nodes < live_nodes
    }

    pub(super) fn close(self, ending: Ending) -> Life {
        self.recorder.close(self.now, ending, self.links.inner)
    }
}

/// A way of moving through time.
pub(super) trait TimeAdvance {
    /// Takes what is stored from the `old` dataflow to the `new`. What dead nodes held is lost.
    fn relocate(
        &mut self,
        world: &mut World<'_>,
        topology: &Topology<'_>,
        old: &Dataflow,
        new: &Dataflow,
    ) -> Result<(), SimError>;

    /// Runs the join until the round `until`, or until a node dies.
    fn advance(
        &mut self,
        world: &mut World<'_>,
        dataflow: &Dataflow,
        routes: &mut DataflowRoutes<'_>,
        until: f64,
    ) -> Result<(), SimError>;
}
