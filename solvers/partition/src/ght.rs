use joinbench_model::Plan;
use joinbench_planner::{Outcome, Planner, Problem, Search, Tunable, require_within};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::keys::{Keys, SPARE, refusal};
use crate::packing::{Packing, sizes, stores};
use crate::part::Wiring;

/// Keeps the hash apart from the other draws that the scenario's seed makes.
const STREAM: u64 = u64::from_be_bytes(*b"hash ght");

/// Spreads the keys over the whole network, in the style of a geographic hash table.
///
/// Each bucket of keys goes to a random node, whatever that costs, and tuples are routed there.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ght;

/// How finely [`Ght`] spreads the keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct GhtSettings {
    /// The least number of buckets, where there are keys and nodes enough.
    pub buckets: u32,
}

impl Default for GhtSettings {
    fn default() -> Self {
        GhtSettings { buckets: 250 }
    }
}

impl Planner for Ght {
    fn name(&self) -> &str {
        "ght"
    }

    fn guarantee(&self) -> &str {
        "a baseline for an equality: every part has room for its fullest moment"
    }

    fn declines(&self, problem: &Problem, _requested: bool) -> Option<String> {
        refusal(problem)
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        self.plan_with(&GhtSettings::default(), problem, search)
    }
}

impl Tunable for Ght {
    type Settings = GhtSettings;

    const SETTINGS: &'static [(&'static str, &'static str)] =
        &[("buckets", "the least number of buckets, where there are keys and nodes enough")];

    fn validate(settings: &GhtSettings) -> Result<(), String> {
        require_within("buckets", settings.buckets, 1..=1_000_000)
    }

    /// It stores the smaller of two static tables, in the smallest parts that the network holds.
    fn plan_with(&self, settings: &GhtSettings, problem: &Problem, search: &Search) -> Outcome {
        if let Some(reason) = refusal(problem) {
            return Outcome::skipped(reason);
        }
        let instance = &problem.instance;
        let Some(workload) = instance.workloads().into_iter().min_by_key(|workload| workload.held)
        else {
            return Outcome::no_room();
        };
        let (mut order, mut hash) = (stores(problem), ChaCha8Rng::seed_from_u64(instance.seed));
        hash.set_stream(STREAM);
        order.shuffle(&mut hash);
        let (stored, results) = (workload.stored, vec![0.0; instance.network.node_count()]);
        let packing =
            Packing { instance, stored, keys: Keys::new(problem, stored, SPARE), order, results };

        let (nodes, wiring) = (packing.order.len(), Wiring::routed(problem));
        let fewer = |&buckets: &usize| (buckets > 1).then_some(buckets * 2 / 3);
        let buckets = std::iter::successors(Some(nodes.min(settings.buckets as usize)), fewer);
        let mut attempts =
            sizes(nodes).flat_map(|size| buckets.clone().map(move |buckets| (size, buckets)));
        let plan = attempts.find_map(|(size, buckets)| {
            search.count(1);
            packing.pack(size, (1.0 + 1e-9) / buckets as f64, &wiring)
        });
        plan.map_or_else(Outcome::no_room, |plan| Outcome::finished(Plan::Open(plan)))
    }
}
