//! The course of events, which is the same at either pace.

use joinbench_model::{Dataflow, Plan, Table};

use super::batteries::Batteries;
use super::failures::Failures;
use super::recorder::{Ending, LifetimeRecorder, State};
use super::shifts::Shifts;
use super::world::{TimeAdvance, World};
use crate::SimError;
use crate::dataflow_routes::find_routes;
use crate::medium::Lossy;
use crate::simulator::Simulator;
use crate::topology::Topology;

pub(super) struct Run<'a> {
    simulator: Simulator<'a>,
    pub(super) world: World<'a>,
    shifts: Shifts<'a>,
    /// That of the arrangement that serves.
    pub(super) dataflow: Dataflow,
    failures: Failures<'a>,
    horizon: f64,
    pub(super) stops_at_first_death: bool,
}

impl<'a> Run<'a> {
    /// The run at time zero.
    pub(super) fn new(
        simulator: Simulator<'a>,
        plan: &'a Plan,
        horizon: f64,
        batteries: Batteries<'a>,
        trace: bool,
    ) -> Result<Self, SimError> {
        let Simulator { scenario, instance, router } = simulator;
        let split = scenario.energy.frames_per_tuple();
        let world = World {
            now: 0.0,
            links: Lossy::new(batteries, &scenario.failures, split, instance.seed),
            recorder: LifetimeRecorder::new(scenario.lifetime.low_yield, trace),
        };
        let shifts = Shifts::new(instance, router, plan)?;
        let dataflow = Dataflow::new(instance, &shifts.serving);
        let failures = Failures::new(&scenario.failures, instance)?;
        let stops_at_first_death = scenario.lifetime.stop_at_first_death;
        Ok(Run { simulator, world, shifts, dataflow, failures, horizon, stops_at_first_death })
    }

    pub(super) fn play(
        &mut self,
        pace: &mut impl TimeAdvance,
        progress: &dyn Fn(State),
    ) -> Result<Ending, SimError> {
        let (intact, mut topology) = (self.simulator.instance, self.simulator.intact());
        loop {
            if let Some(ending) = self.serve(pace, &topology, progress)? {
                return Ok(ending);
            }
            let alive = &self.world.links.inner.alive;
            if !alive[intact.sink] {
                return Ok(Ending::SinkDead);
            }
            topology.update(alive);
            let is_cut_off =
                |&table: &Table| !intact.sources(table).iter().any(|&at| topology.has(at));
            if let Some(table) = Table::BOTH.into_iter().find(is_cut_off) {
                return Ok(Ending::CutOff(table));
            }
            if self.stops_at_first_death {
                return Ok(Ending::Horizon);
            }
        }
    }

    /// Runs on one topology. `None` means that a node has died, so it no longer holds.
    fn serve(
        &mut self,
        pace: &mut impl TimeAdvance,
        topology: &Topology<'_>,
        progress: &dyn Fn(State),
    ) -> Result<Option<Ending>, SimError> {
        let world = &mut self.world;
        let live_nodes = world.links.inner.live_nodes;
        loop {
            if world.now >= self.horizon {
                let is_endless = self.horizon.is_infinite();
                return Ok(Some(if is_endless { Ending::Never } else { Ending::Horizon }));
            }
            progress(State {
                round: world.now,
                live_nodes,
                result_yield: world.recorder.latest_yield(),
            });
            self.failures.strike(world.now, &mut world.links.inner);
            if world.has_fewer_than(live_nodes) {
                return Ok(None);
            }
            let Some(has_moved) = self.shifts.update(world.now, topology) else {
                return Ok(Some(Ending::NoRoom));
            };
            if has_moved {
                let next = Dataflow::new(topology.intact, &self.shifts.serving);
                let sent_before = world.links.inner.sent;
                pace.relocate(world, topology, &self.dataflow, &next)?;
                world.recorder.life.move_transmissions += world.links.inner.sent - sent_before;
                world.recorder.life.moves += 1;
                self.dataflow = next;
            }
            if !world.has_fewer_than(live_nodes) {
                let until = self.horizon.min(self.failures.next()).min(self.shifts.ends());
                let mut routes = find_routes(topology, &self.dataflow, &|_, _, _| true)?;
                pace.advance(world, &self.dataflow, &mut routes, until)?;
            }
            if world.has_fewer_than(live_nodes) {
                return Ok(None);
            }
        }
    }
}
