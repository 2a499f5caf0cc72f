//! A plan over time: nodes die, routes and stores are rebuilt, and the join carries on.

mod batteries;
mod failures;
mod moves;
mod rates;
mod recorder;
mod run;
mod shifts;
mod steady;
mod stepwise;
mod window;
mod world;

use joinbench_model::scenario::{Advance, Radio};
use joinbench_model::{InputError, Plan, Table};

use self::batteries::Batteries;
pub use self::failures::check_failures;
pub use self::recorder::{Ending, Life, State};
use self::run::Run;
use self::steady::Steady;
use self::stepwise::Stepwise;
use crate::SimError;
use crate::limits::{MAX_ARRIVALS, MAX_STEPPED_HOPS, require_within};
use crate::medium::Lossy;
use crate::simulator::{Round, Simulator};
use crate::tuples::{Pair, Tuples};

impl Simulator<'_> {
    /// Runs a plan until the network stops delivering, or until `lifetime.max_rounds`.
    ///
    /// Without `tuples` they are synthetic. `trace` tells whether to keep [`Life::timeline`].
    pub fn lifetime(
        &self,
        plan: &Plan,
        tuples: Option<&Tuples>,
        trace: bool,
    ) -> Result<Life, SimError> {
        self.lifetime_with_progress(plan, tuples, trace, &|_| ())
    }

    /// As [`lifetime`](Self::lifetime). `progress` is called at the start, and after each death and
    /// each shift.
    pub fn lifetime_with_progress(
        &self,
        plan: &Plan,
        tuples: Option<&Tuples>,
        trace: bool,
        progress: &dyn Fn(State),
    ) -> Result<Life, SimError> {
        let (spec, energy) = (&self.scenario.lifetime, &self.scenario.energy);
        if energy.radio == Radio::FirstOrder && !self.instance.network.has_positions() {
            let advice = "the first-order radio needs the nodes' positions; give network.file";
            return Err(InputError::new("energy.radio", advice).into());
        }
        let horizon = spec.max_rounds.unwrap_or(f64::INFINITY);
        let start = || Run::new(*self, plan, horizon, Batteries::new(energy, self.instance), trace);
        let is_steady = spec.advance == Advance::Steady;
        let mut run = start()?;
        let mut clock = Steady::new(*self, tuples, &run.shifts.serving)?;
        let ending = run.play(&mut clock, if is_steady { progress } else { &|_| () })?;
        let forecast = run.world.close(ending);
        if is_steady {
            return Ok(forecast);
        }
        self.require_steppable(&forecast)?;
        let synthetic = tuples.is_none().then(|| Tuples::synthetic(self.instance)).transpose()?;
        let tuples = tuples.or(synthetic.as_ref()).expect("one of the two is present");
        let mut run = start()?;
        let mut clock = Stepwise::new(*self, tuples, &run.shifts.serving, |_, _| ())?;
        let ending = run.play(&mut clock, progress)?;
        clock.close_tally(&mut run.world);
        Ok(run.world.close(ending))
    }

    /// One round on unlimited energy, during which nodes fail. Its count of results is left at 0.
    pub(crate) fn round_with_failures(
        &self,
        tuples: &Tuples,
        plan: &Plan,
        sink: impl FnMut(Table, Pair),
    ) -> Result<Round, SimError> {
        let mut batteries = Batteries::new(&self.scenario.energy, self.instance);
        batteries.capacity.fill(f64::INFINITY);
        let mut run = Run::new(*self, plan, 1.0, batteries, false)?;
        run.stops_at_first_death = false;
        let mut clock = Stepwise::new(*self, tuples, &run.shifts.serving, sink)?;
        run.play(&mut clock, &|_| ())?;
        let Lossy { inner: batteries, dropped, .. } = run.world.links;
        let failed = batteries.alive.len() - batteries.live_nodes;
        Ok(self.round_of(batteries.counts, &clock.join, dropped, failed))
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
