use joinbench_model::{Node, Plan};
use joinbench_pairs::Costs;
use joinbench_planner::{Outcome, Planner, Problem, Search, Tunable, require_within};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

use crate::keys::{Keys, refusal};
use crate::packing::{Packed, Packing, Stores, memories, sizes};
use crate::wiring::Wiring;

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

    fn is_repeatable(&self) -> bool {
        true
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
        let memories = memories(instance);
        let mut order: Vec<Node> = (0..memories.len()).filter(|&node| memories[node] > 0).collect();
        let mut hash = ChaCha8Rng::seed_from_u64(instance.seed);
        hash.set_stream(STREAM);
        order.shuffle(&mut hash);
        let costs = Costs::of(problem.network(), problem.hop_tables());
        let keys = Keys::new(problem, workload.stored, 0.0);
        let wiring = Wiring::routed(problem, &costs, workload.stored);

        let fewer = |&buckets: &usize| (buckets > 1).then_some(buckets * 2 / 3);
        let buckets =
            std::iter::successors(Some(order.len().min(settings.buckets as usize)), fewer);
        let mut attempts =
            sizes(order.len()).flat_map(|size| buckets.clone().map(move |buckets| (size, buckets)));
        let packed = attempts.find_map(|(size, buckets)| {
            search.count(1);
            let packing = Packing::new(&keys, &wiring, &memories);
            in_order(packing, &order, size, (1.0 + 1e-9) / buckets as f64)
        });
        packed.map_or_else(Outcome::no_room, |packed| Outcome::finished(Plan::Open(packed.plan)))
    }
}

/// Gives each part the next unused node of `order`, and more nodes round it until it has `size` of
/// them and room for a key. No node serves two parts. It is `None` if the nodes run out.
fn in_order(mut packing: Packing, order: &[Node], size: usize, most_share: f64) -> Option<Packed> {
    // A node too small for any key is better passed over than helped by another.
    let [_, rarest] = packing.next_keys()?;
    let may_pass = size == 1 && order.iter().any(|&node| packing.free[node] >= rarest.room());
    let (least, mut order) = (if may_pass { rarest.room() } else { 1 }, order.iter());
    while let Some([next, _]) = packing.next_keys() {
        let &first = order.find(|&&node| packing.free[node] >= least)?;
        let nodes = packing.pool(first, size, next.room(), |_| 0.0)?;
        packing.add(packing.draft(&Stores::Pool(nodes.clone()), most_share));
        nodes.into_iter().for_each(|node| packing.free[node] = 0);
    }
    Some(packing.finish())
}
