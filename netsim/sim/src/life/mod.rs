//! A plan over time: nodes die, routes and the region are rebuilt, and the join carries on.

mod batteries;
mod chronicle;
mod failures;
mod moves;
mod rates;
mod steady;
mod stepwise;
mod tenure;
mod window;

use joinbench_model::scenario::Advance;
use joinbench_model::{Placement, Plan, Table};
use joinbench_routing::Router;

use self::batteries::Batteries;
use self::chronicle::Chronicle;
pub use self::chronicle::{Ending, Life, State};
use self::failures::Failures;
pub use self::failures::check_failures;
use self::steady::Steady;
use self::stepwise::Stepwise;
use self::tenure::Tenure;
use crate::courses::Courses;
use crate::limits::{MAX_ARRIVALS, MAX_STEPPED_HOPS, require_within};
use crate::medium::Lossy;
use crate::topology::Topology;
use crate::{Pair, Round, SimError, Simulator, Tuples};

/// Everything that changes as time passes, apart from what is stored.
struct World<'a> {
    /// In rounds.
    now: f64,
    links: Lossy<Batteries<'a>>,
    chronicle: Chronicle,
}

/// A way of moving through time.
trait Pace {
    /// Takes what is stored from the `old` placement to the `new`. What dead nodes held is lost.
    fn relocate(
        &mut self,
        world: &mut World<'_>,
        topology: Topology<'_>,
        old: &Placement,
        new: &Placement,
    ) -> Result<(), SimError>;

    /// Runs the join until the round `until`, or until a node dies.
    fn advance(
        &mut self,
        world: &mut World<'_>,
        placement: &Placement,
        courses: &mut Courses,
        until: f64,
    ) -> Result<(), SimError>;
}

impl<'a> Simulator<'a> {
    /// Runs a plan until the network stops delivering, or until `lifetime.max_rounds`.
    ///
    /// Without `tuples` they are synthetic. `trace` tells whether to keep [`Life::timeline`].
    pub fn lifetime(
        &self,
        plan: &Plan,
        tuples: Option<&Tuples>,
        trace: bool,
    ) -> Result<Life, SimError> {
        let spec = &self.scenario.lifetime;
        let horizon = spec.max_rounds.unwrap_or(f64::INFINITY);
        let (mut run, first) = Run::new(*self, plan, horizon, self.scenario.energy.battery, trace)?;
        let ending = run.play(&mut Steady::new(*self, tuples, &first)?, first)?;
        let forecast = run.world.close(ending);
        if spec.advance == Advance::Steady {
            return Ok(forecast);
        }
        self.require_steppable(&forecast)?;
        let synthetic = tuples.is_none().then(|| Tuples::synthetic(self.instance)).transpose()?;
        let tuples = tuples.or(synthetic.as_ref()).expect("one of the two is present");
        let (mut run, first) = Run::new(*self, plan, horizon, self.scenario.energy.battery, trace)?;
        let mut pace = Stepwise::new(self.instance, tuples, &first, |_, _| ())?;
        let ending = run.play(&mut pace, first)?;
        pace.close_tally(&mut run.world);
        Ok(run.world.close(ending))
    }

    /// One round on unlimited energy, during which nodes fail. Its count of results is left at 0.
    pub(crate) fn round_with_failures(
        &self,
        tuples: &Tuples,
        plan: &Plan,
        sink: impl FnMut(Table, Pair),
    ) -> Result<Round, SimError> {
        let (mut run, first) = Run::new(*self, plan, 1.0, f64::INFINITY, false)?;
        run.play(&mut Stepwise::new(self.instance, tuples, &first, sink)?, first)?;
        let Lossy { inner: batteries, dropped, .. } = run.world.links;
        let failed = batteries.alive.len() - batteries.live_nodes;
        Ok(Round { frames: batteries.frames, results: 0, dropped, failed })
    }

    /// Refuses to step through a life that the steady rates show to be too long.
    fn require_steppable(&self, forecast: &Life) -> Result<(), SimError> {
        let rounds = if forecast.ending == Ending::Never { f64::INFINITY } else { forecast.rounds };
        let arrivals = rounds * self.instance.query.tuples.iter().sum::<u64>() as f64;
        require_within(arrivals, MAX_ARRIVALS, "arrivals")?;
        let idlers = if self.scenario.energy.idle_watts > 0.0 { forecast.spent.len() } else { 0 };
        let steps = forecast.transmissions + forecast.results + arrivals * idlers as f64;
        require_within(steps, MAX_STEPPED_HOPS, "hops")
    }
}

/// The course of events, which is the same at either pace.
struct Run<'a> {
    simulator: Simulator<'a>,
    world: World<'a>,
    tenure: Tenure<'a>,
    failures: Failures<'a>,
    horizon: f64,
}

impl<'a> Run<'a> {
    /// The run at time zero, and the placement that it starts in.
    fn new(
        simulator: Simulator<'a>,
        plan: &'a Plan,
        horizon: f64,
        battery: f64,
        trace: bool,
    ) -> Result<(Self, Placement), SimError> {
        let Simulator { scenario, instance, router } = simulator;
        let batteries = Batteries::new(&scenario.energy, instance, battery);
        let world = World {
            now: 0.0,
            links: Lossy::new(batteries, &scenario.failures, instance.seed),
            chronicle: Chronicle::new(scenario.lifetime.low_yield, trace),
        };
        let (tenure, first) = Tenure::new(instance, router, plan)?;
        let failures = Failures::new(&scenario.failures, instance)?;
        Ok((Run { simulator, world, tenure, failures, horizon }, first))
    }

    fn play(&mut self, pace: &mut impl Pace, mut placement: Placement) -> Result<Ending, SimError> {
        let intact = self.simulator.instance;
        let mut ending = self.serve(pace, self.simulator.intact(), &mut placement)?;
        loop {
            if let Some(ending) = ending {
                return Ok(ending);
            }
            let Some((instance, kept)) = intact.survivors(&self.world.links.inner.alive) else {
                return Ok(Ending::SinkDead);
            };
            let is_cut_off = |&table: &Table| instance.sources(table).is_empty();
            if let Some(table) = Table::BOTH.into_iter().find(is_cut_off) {
                return Ok(Ending::CutOff(table));
            }
            let router = Router::of(&instance);
            let topology = Topology { instance: &instance, router: &router, kept: Some(&kept) };
            ending = self.serve(pace, topology, &mut placement)?;
        }
    }

    /// Runs on one topology. `None` means that a node has died, so it no longer holds.
    fn serve(
        &mut self,
        pace: &mut impl Pace,
        topology: Topology<'_>,
        placement: &mut Placement,
    ) -> Result<Option<Ending>, SimError> {
        let (intact, world) = (self.simulator.instance, &mut self.world);
        let live_nodes = world.links.inner.live_nodes;
        loop {
            if world.now >= self.horizon {
                let is_endless = self.horizon.is_infinite();
                return Ok(Some(if is_endless { Ending::Never } else { Ending::Horizon }));
            }
            self.failures.strike(world.now, &mut world.links.inner);
            if world.has_fewer_than(live_nodes) {
                return Ok(None);
            }
            let Some(next) = self.tenure.placement(world.now, intact, topology) else {
                return Ok(Some(Ending::NoRoom));
            };
            pace.relocate(world, topology, placement, &next)?;
            world.chronicle.life.moves += usize::from(next != *placement);
            *placement = next;
            if !world.has_fewer_than(live_nodes) {
                let until = self.horizon.min(self.failures.next()).min(self.tenure.ends());
                let mut courses = Courses::new(intact, topology, placement)?;
                pace.advance(world, placement, &mut courses, until)?;
            }
            if world.has_fewer_than(live_nodes) {
                return Ok(None);
            }
        }
    }
}

impl World<'_> {
    /// Whether nodes have died since there were `live_nodes`. The first death is noted.
    fn has_fewer_than(&mut self, live_nodes: usize) -> bool {
        let (batteries, life) = (&self.links.inner, &mut self.chronicle.life);
        if batteries.live_nodes < live_nodes {
            life.first_death.get_or_insert(self.now);
        }
        if batteries.any_empty {
            life.first_empty.get_or_insert(self.now);
        }
        batteries.live_nodes < live_nodes
    }

    fn close(self, ending: Ending) -> Life {
        self.chronicle.close(self.now, ending, self.links.inner)
    }
}
