//! The ceiling against the simulator, and the planners that aim for it.

use std::sync::Arc;

use joinbench::ceiling::Ceiling;
use joinbench::model::schedule::Shift;
use joinbench::model::{Arrangement, Deployment, Mode, Network, Plan, Resources, Stop};
use joinbench::planner::Problem;
use joinbench::planner::testing::any_problem;
use joinbench::runner::Trials;
use joinbench::sim::Simulator;
use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value;

use crate::open_plans::{cases, open_problem, random_open_plan};

const PLANNERS: [&str; 7] = [
    "base-station",
    "naive",
    "graph-dp",
    "split",
    "partition",
    "balanced:starts=2",
    "rotation:batches=6",
];

/// The same problem, with batteries that differ by up to ten times.
fn with_random_batteries(problem: Problem, seed: u64) -> Problem {
    let Problem { scenario, mut instance, .. } = problem;
    let (mut rng, network) = (ChaCha8Rng::seed_from_u64(seed), &instance.network);
    let ids = network.nodes().map(|node| network.id(node).to_owned()).collect();
    let mut nodes = Deployment::new(ids, network.positions().to_vec());
    nodes.lacks_positions = !network.has_positions();
    nodes.links = (!network.is_unit_disk()).then(|| network.all_links().collect());
    nodes.resources = vec![Resources::default(); network.node_count()];
    for (node, resources) in nodes.resources.iter_mut().enumerate() {
        resources.memory = Some(instance.memory(node));
        resources.battery = Some(rng.random_range(1e3..1e4));
    }
    instance.network = Arc::new(Network::of(&scenario, nodes).unwrap());
    Problem::new(scenario, instance)
}

proptest! {
    #![proptest_config(cases(16))]

    #[test]
    fn no_first_death_comes_after_the_ceiling(seed in 0..1u64 << 32, options in any::<[bool; 5]>()) {
        let [is_unequal, idles, overhearing, sink_on_mains, acknowledgements] = options;
        let mut problem = open_problem(seed);
        let energy = &mut problem.scenario.energy;
        (energy.overhearing, energy.sink_on_mains) = (overhearing, sink_on_mains);
        energy.acknowledgements = acknowledgements;
        if idles {
            (energy.idle_watts, energy.round_seconds) = (1e-3, Some(200.0));
        }
        if is_unequal {
            problem = with_random_batteries(problem, seed);
        }
        let Problem { scenario, instance, router, .. } = &problem;
        let found = Ceiling::find(scenario, instance, router, &Stop::default()).unwrap();

        let registry = joinbench::registry();
        let mut trials = Trials::new(&problem, &registry, None);
        let planners = registry.select(&PLANNERS.map(str::to_owned)).unwrap();
        let mut plans: Vec<(&str, Plan)> = (PLANNERS.into_iter().zip(&planners))
            .filter(|(name, _)| *name != "naive" || instance.query.mode == Mode::Stream)
            .filter_map(|(name, planner)| Some((name, trials.run(planner).plan?)))
            .collect();
        let shift = |index| {
            let plan = Arrangement::Open(random_open_plan(&problem, seed + index));
            Shift::new(plan, found.within_memory / 20.0)
        };
        plans.push(("a random schedule", Plan::schedule((0..6).map(shift).collect())));
        prop_assert!(plans.len() >= 6);

        let simulator = Simulator::new(scenario, instance, router);
        for (name, plan) in plans {
            let lasted = simulator.lifetime(&plan, None, false).unwrap().first_death.unwrap();
            let most = if name == "base-station" { found.rounds } else { found.within_memory };
            prop_assert!(lasted <= most, "{name} lasts {lasted}: {found:?}");
        }
    }
}

/// Small windows and batteries make rounded quotas and the moves matter most.
#[test]
fn rotation_and_balanced_never_die_before_their_warm_starts() {
    let registry = joinbench::registry();
    let names = ["graph-dp", "split", "balanced", "rotation:batches=3"].map(str::to_owned);
    for seed in 0..36 {
        let mut problem = any_problem(seed, 6 + seed as usize % 7);
        let query = &mut problem.instance.query;
        if seed % 2 == 0 && query.mode == Mode::Stream {
            query.windows = [5, 2];
        }
        match seed % 3 {
            0 => problem = with_random_batteries(problem, seed),
            1 => problem.scenario.energy.battery = 0.5,
            _ => {
                (problem.scenario.failures.link_loss, problem.scenario.failures.retries) = (0.1, 0)
            }
        }
        let mut trials = Trials::new(&problem, &registry, None);
        let simulator = Simulator::new(&problem.scenario, &problem.instance, &problem.router);
        let mut lasted = Vec::new();
        for planner in registry.select(&names).unwrap() {
            let life = simulator.lifetime(&trials.run(&planner).plan.unwrap(), None, false);
            lasted.push(life.unwrap().first_death.unwrap_or(f64::INFINITY));
        }
        assert!(lasted[2] >= 0.999_999 * lasted[0].max(lasted[1]), "seed {seed}: {lasted:?}");
        assert!(lasted[3] >= 0.999_999 * lasted[2], "seed {seed}: {lasted:?}");
    }
}

/// What `lifetime` prints for the example motes, after `init`.
fn lifetime_of_motes(planners: &str, settings: &[&str], flags: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let joinbench = || {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_joinbench"));
        command.current_dir(folder.path());
        command
    };
    let motes = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/motes.csv");
    joinbench().args(["init", motes]).assert().success();
    let mut command = joinbench();
    command.args(["lifetime", "scenario.toml", "--planners", planners]).args(flags);
    command.args(settings.iter().flat_map(|&setting| ["--set", setting]));
    String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap()
}

#[test]
fn where_frames_are_dropped_there_is_no_ceiling_and_rotation_still_dies_last() {
    let settings = [
        "query.mode=static",
        "query.selectivity=0.0045",
        "failures.link_loss=0.1",
        "failures.retries=0",
    ];
    let printed = lifetime_of_motes("graph-dp,balanced,rotation", &settings, &["--json"]);
    let report: Value = serde_json::from_str(&printed).unwrap();
    let [fixed, balanced, rotated] =
        [0, 1, 2].map(|run| report["runs"][run]["lifetime"]["first_death"].as_f64().unwrap());
    assert!(fixed <= balanced && fixed < rotated, "{fixed}, {balanced}, {rotated}");
    assert!(report["ceiling"].is_null() && printed.contains("frames can be lost"));
}

#[test]
fn the_table_gives_days_and_says_what_is_best_and_what_is_not_to_be_believed() {
    let table = |settings: &[&str]| lifetime_of_motes("base-station,graph-dp", settings, &[]);
    let plain = table(&[]);
    for words in ["of ceiling", "best region", "base-station **", "unlimited memory", "bottleneck"]
    {
        assert!(plain.contains(words), "{words}: {plain}");
    }
    assert!(!plain.contains(" d)") && !plain.contains("ten years"), "{plain}");

    // When a round takes a day, the two numbers are the same.
    let daily = table(&["energy.round_seconds=86400"]);
    let line = daily.lines().find(|line| line.contains("the ceiling.")).unwrap();
    let rounds = line.split_whitespace().skip_while(|word| *word != "round").nth(1).unwrap();
    assert!(line.contains(&format!("({rounds} d)")) && daily.contains("ten years"), "{daily}");
    assert!(!table(&["energy.round_seconds=60"]).contains("ten years"));
    let idling = table(&["energy.round_seconds=86400", "energy.idle_watts=1e-9"]);
    assert!(!idling.contains("ten years"), "{idling}");
}
