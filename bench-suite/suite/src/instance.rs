//! Building one of the suite's instances, and scoring a plan on it apart from any planner.

use std::path::Path;

use joinbench_formats::{PlanFile, PlanResolver, read_scenario};
use joinbench_model::Table;
use joinbench_runner::lifetime::lifetime_of;
use joinbench_runner::{Loaded, RunError, score_plan};
use sha2::{Digest, Sha256};

use crate::Track;

pub(crate) fn load(name: &str) -> Result<Loaded, RunError> {
    joinbench_runner::load(read_scenario(Some(Path::new(&format!("suite:{name}"))), &[])?)
}

/// A digest of what was generated or drawn, and of the query's sizes. It names each value itself,
/// so that a key which a later release adds to scenarios does not change it.
pub(crate) fn digest(loaded: &Loaded) -> String {
    let (instance, energy) = (&loaded.problem.instance, &loaded.problem.scenario.energy);
    let (network, query) = (&instance.network, &instance.query);
    let mut hasher = Sha256::new();
    let mut add =
        |values: &[f64]| values.iter().for_each(|value| hasher.update(value.to_le_bytes()));
    add(&[network.node_count() as f64, network.link_count() as f64, instance.sink as f64]);
    for node in network.nodes() {
        let at = network.position(node);
        add(&[at.x, at.y, instance.memory(node) as f64, energy.battery_of(instance, node)]);
    }
    for link in network.all_links() {
        add(&[link.ends[0] as f64, link.ends[1] as f64, link.cost]);
    }
    for table in Table::BOTH {
        let (sources, index) = (instance.sources(table), table.index());
        add(&[query.tuples[index] as f64, query.windows[index] as f64, sources.len() as f64]);
        sources.iter().for_each(|&source| add(&[source as f64]));
    }
    add(&[query.selectivity]);
    format!("{:.16x}", hasher.finalize())
}

/// The plan's cost by the evaluator, or its first death in the simulator.
pub(crate) fn rescore(track: Track, loaded: &Loaded, file: &PlanFile) -> Result<f64, RunError> {
    let plan = PlanResolver::new(&loaded.problem.instance).resolve(file)?;
    let trial = score_plan(&loaded.problem, "record", plan);
    let lived = trial.plan.as_ref().filter(|_| track == Track::Lifetime);
    let lifetime = lived.map(|plan| lifetime_of(loaded, plan)).transpose()?;
    track.value(&trial.run, lifetime.as_ref()).ok_or_else(|| {
        let outside = || format!("the track {track} does not admit this plan");
        RunError::Refused(trial.run.reason.unwrap_or_else(outside))
    })
}
