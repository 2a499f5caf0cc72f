//! The course of events, which is the same however time advances.

use joinbench_model::{Plan, Table};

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
    pub(super) shifts: Shifts<'a>,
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
        let Simulator { scenario, instance, .. } = simulator;
        let world = World {
            now: 0.0,
            links: Lossy::new(batteries, &scenario.failures, instance.seed),
            recorder: LifetimeRecorder::new(scenario.lifetime.low_yield, trace),
        };
        let shifts = Shifts::new(simulator, plan)?;
        let failures = Failures::new(&scenario.failures, instance)?;
        let stops_at_first_death = scenario.lifetime.stop_at_first_death;
        Ok(Run { simulator, world, shifts, failures, horizon, stops_at_first_death })
    }

    pub(super) fn play(
        &mut self,
        clock: &mut impl TimeAdvance,
        progress: &dyn Fn(State),
    ) -> Result<Ending, SimError> {
        let (intact, mut topology) = (self.simulator.instance, self.simulator.intact());
        loop {
            let ending = self.serve(clock, &topology, progress)?;
            // A stop may have cut a search for routes short, so no later ending can be trusted.
            self.simulator.go_on()?;
            if let Some(ending) = ending {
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
        clock: &mut impl TimeAdvance,
        topology: &Topology<'_>,
        progress: &dyn Fn(State),
    ) -> Result<Option<Ending>, SimError> {
        let world = &mut self.world;
        let live_nodes = world.links.inner.live_nodes;
        loop {
            self.simulator.go_on()?;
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
            let Ok(replaced) = self.shifts.update(world.now, topology) else {
                return Ok(Some(Ending::NoRoom));
            };
            let dataflow = &self.shifts.serving;
            if let Some(old) = replaced {
                let sent = |world: &World<'_>| world.links.inner.counts.standard_frames();
                let sent_before = sent(world);
                clock.relocate(world, topology, &old, dataflow)?;
                world.recorder.life.move_transmissions +=
                    (sent(world) - sent_before).round() as u64;
                world.recorder.life.moves += 1;
            }
            if !world.has_fewer_than(live_nodes) {
                let until = self.horizon.min(self.failures.next()).min(self.shifts.ends());
                let mut routes = find_routes(topology, dataflow, &|_, _, _| true)?;
                clock.advance(world, dataflow, &mut routes, until)?;
            }
            if world.has_fewer_than(live_nodes) {
                return Ok(None);
            }
        }
    }
}
