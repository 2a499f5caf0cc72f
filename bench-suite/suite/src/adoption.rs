//! Finding the runs that beat a record, and taking them into the records.

use joinbench_formats::{FormatError, PlanFile, suite_names};
use joinbench_records::BestKnown;
use joinbench_records::experiment::{CASE, Record, Results};
use joinbench_runner::{Registry, RunError};
use serde::Serialize;

use crate::{Entry, Origin, Records, Track, instance};

/// A value replaces a record only if it is better by this share, which rounding cannot cause.
pub(crate) const MARGIN: f64 = 1e-6;

/// A plan that beats the best known one.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NewRecord {
    /// The name of the instance.
    pub instance: String,
    /// The planner that made the plan.
    pub planner: String,
    /// The plan's cost or first death.
    pub value: f64,
    /// The record that it beats.
    pub previous: f64,
    /// The plan, as `joinbench score` reads it.
    #[serde(skip)]
    pub plan: PlanFile,
}

/// The runs of a sweep whose case is the instance of this name.
pub(crate) fn runs_on<'a>(results: &'a Results, name: &'a str) -> impl Iterator<Item = &'a Record> {
    results
        .records
        .iter()
        .filter(move |record| record.point.get(CASE).is_some_and(|case| case == name))
}

/// The best of these runs with its value, and the quickest among equals.
fn best_of<'a>(track: Track, runs: impl Iterator<Item = &'a Record>) -> Option<(&'a Record, f64)> {
    let valued = runs.filter_map(|run| Some((run, track.value(&run.run, run.lifetime.as_ref())?)));
    valued.min_by(|(one, a), (other, b)| {
        track.gap(*a, *b).total_cmp(&0.0).then(one.run.seconds.total_cmp(&other.run.seconds))
    })
}

impl Records {
    /// For each instance, the best run in `results` that beats the record.
    pub fn beaten_by(&self, results: &Results) -> Vec<NewRecord> {
        let beaten = |entry: &Entry| {
            let best = best_of(entry.track, runs_on(results, &entry.name));
            let (Record { run, .. }, value) =
                best.filter(|&(_, value)| entry.track.gap(value, entry.best) < -MARGIN)?;
            let (instance, planner) = (entry.name.clone(), run.planner.clone());
            Some(NewRecord {
                instance,
                planner,
                value,
                previous: entry.best,
                plan: PlanFile::of_run(run)?,
            })
        };
        self.instances.iter().filter_map(beaten).collect()
    }

    /// Takes each plan and bound in `results` that improves on a record, and gives the entries that
    /// changed. After an error, nothing has changed.
    ///
    /// A plan is scored again, so it may come from anyone. A bound cannot be checked, so a planner's
    /// bound counts only if the planner is in `trusted`.
    pub fn adopt(&mut self, results: &Results, trusted: &Registry) -> Result<Vec<Entry>, RunError> {
        let mut improved = Vec::new();
        for name in suite_names() {
            let runs: Vec<&Record> = runs_on(results, name).collect();
            if let Some(track) = Track::of(name).filter(|_| !runs.is_empty()) {
                improved.extend(self.improved(name, track, &runs, trusted)?);
            }
        }
        self.version += u32::from(!improved.is_empty());
        for (entry, plan) in &improved {
            let text = serde_json::value::to_raw_value(plan).map_err(FormatError::new)?;
            self.plans.insert(entry.name.clone(), text);
            self.instances.retain(|old| old.name != entry.name);
            self.instances.push(entry.clone());
        }
        self.instances.sort_by_key(|entry| (entry.track, entry.nodes, entry.name.clone()));
        Ok(improved.into_iter().map(|(entry, _)| entry).collect())
    }

    /// An instance's new entry and its plan, if the runs change either its plan or its bound.
    fn improved(
        &self,
        name: &str,
        track: Track,
        runs: &[&Record],
        trusted: &Registry,
    ) -> Result<Option<(Entry, PlanFile)>, RunError> {
        let old = self.entry(name).ok();
        let loaded = old.map_or_else(|| instance::load(name), Entry::load)?;
        let scenario = serde_json::json!(loaded.problem.scenario);
        if runs.iter().any(|run| run.setting.scenario != scenario) {
            let fault = "was run on another scenario than the suite's, or by another release";
            return Err(RunError::Refused(format!("{name} {fault}; run it again")));
        }
        // The standing plan is scored again too, so the records follow a correction of the model.
        let mut plans = Vec::new();
        if let Some(old) = old {
            plans.push((self.plan(name)?, old.found_by.clone()));
        }
        if let Some((Record { run, setting, .. }, _)) = best_of(track, runs.iter().copied()) {
            let origin = Origin::new(Some(&run.planner), &setting.provenance);
            plans.extend(PlanFile::of_run(run).map(|plan| (plan, origin)));
        }
        let score = |(plan, origin)| Ok((instance::rescore(track, &loaded, &plan)?, plan, origin));
        let plans = plans.into_iter().map(score).collect::<Result<Vec<_>, RunError>>()?;
        let plan = plans
            .into_iter()
            .reduce(|held, new| if track.gap(new.0, held.0) < -MARGIN { new } else { held });

        let held = old.map(|old| (old.bound, old.proved_by.clone()));
        let bounds =
            held.into_iter().chain(runs.iter().flat_map(|run| bounds_of(track, run, trusted)));
        let bound =
            bounds.reduce(|held, new| if track.gap(new.0, held.0) > 0.0 { new } else { held });

        let Some(((best, plan, found_by), (bound, proved_by))) = plan.zip(bound) else {
            return Ok(None);
        };
        let bound = match track.gap(best, bound) {
            gap if gap < -BestKnown::QUOTA_ROUNDING => {
                let fault = format!("on {name}, a plan of {best} beats the bound of {bound}");
                return Err(RunError::Contradiction(fault));
            }
            gap if gap <= 0.0 => best,
            _ => bound,
        };
        let (nodes, digest) = (loaded.problem.network().node_count(), instance::digest(&loaded));
        let entry =
            Entry { name: name.to_owned(), track, nodes, best, bound, found_by, proved_by, digest };
        Ok((old != Some(&entry)).then_some((entry, plan)))
    }
}

/// The bound of a run's instance alone, and then with what its planner proved.
fn bounds_of(track: Track, record: &Record, trusted: &Registry) -> Vec<(f64, Origin)> {
    let Record { run, setting, .. } = record;
    let own = track.bound(setting, &[run]).filter(|_| trusted.get(&run.planner).is_ok());
    let bounds = [(track.bound(setting, &[]), None), (own, Some(&*run.planner))];
    let with_origin =
        |(bound, by): (Option<f64>, _)| Some((bound?, Origin::new(by, &setting.provenance)));
    bounds.into_iter().filter_map(with_origin).collect()
}
