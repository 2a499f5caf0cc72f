//! Each planner's result on the suite, under its own budget of work and with no clock.

use std::collections::BTreeMap;

use joinbench_records::{InstanceRecord, Lifetime, Run};
use joinbench_runner::lifetime::lifetime;
use joinbench_runner::{Options, Registry, RunError, compare};
use joinbench_suite::{Entry, Records, Track};
use rayon::prelude::*;

use crate::Quality;

/// The suite's instances, but for the largest. Those would take most of the time, and CI runs this.
pub fn tracked_instances() -> Vec<&'static Entry> {
    let most_nodes = |track| if track == Track::Lifetime { 2500 } else { 10_000 };
    let instances = Records::built_in().instances.iter();
    instances.filter(|entry| entry.nodes <= most_nodes(entry.track)).collect()
}

/// Runs those of each track's planners that `registry` holds, and gives their results by
/// `instance/planner`. A planner that gives no plan for the track has no result.
pub fn measure_quality(
    registry: &Registry,
    instances: &[&Entry],
) -> Result<BTreeMap<String, Quality>, RunError> {
    let measured = instances.par_iter().with_max_len(1).map(|entry| measure(registry, entry));
    Ok(measured.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

fn measure(registry: &Registry, entry: &Entry) -> Result<Vec<(String, Quality)>, RunError> {
    let (track, loaded) = (entry.track, entry.load()?);
    // A planner that is not asked for by name keeps to its default budget of work.
    let (mut planners, names) = (registry.select_for_lifetime(&[])?, track.planners());
    planners.retain(|selected| names.iter().any(|name| name == selected.planner.name()));
    let mut options = Options::default();
    options.simulate = false;
    let quality = |instance: &InstanceRecord, run: &Run, lifetime: Option<&Lifetime>| {
        let value = track.value(run, lifetime)?;
        let gap = track.bound(instance, &[run]).map(|bound| track.gap(value, bound));
        let quality = Quality { value, gap, evaluations: run.evaluations };
        Some((format!("{}/{}", entry.name, run.planner), quality))
    };
    Ok(if track == Track::Lifetime {
        let all = lifetime(&loaded, registry, &planners, &options, &|_| ())?.comparison;
        all.runs
            .iter()
            .filter_map(|row| quality(&all.setting, &row.run, row.lifetime.as_ref()))
            .collect()
    } else {
        let all = compare(&loaded, registry, &planners, &options, &|_| ())?.comparison;
        all.runs.iter().filter_map(|run| quality(&all.setting, run, None)).collect()
    })
}
