//! The library inside another program: data in memory, the prepared evaluator, and cancellation.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use joinbench::formats::{PlanFile, read_scenario};
use joinbench::model::{Deployment, LowerBound, PlanClass, Stop};
use joinbench::planner::{Outcome, Planner, Problem, Search};
use joinbench::records::Status;
use joinbench::runner::lifetime::lifetime;
use joinbench::runner::sweep::{Build, Experiment, Shard, Sweep};
use joinbench::runner::{Evaluator, Inputs, Loaded, Options, Registry, compare, load};
use serde_json::json;

fn names(list: &str) -> Vec<String> {
    list.split(',').map(str::to_owned).collect()
}

fn six_nodes() -> Loaded {
    load(read_scenario(Some(Path::new("examples/six-nodes.toml")), &[]).unwrap()).unwrap()
}

/// A planner that runs a closure, and then returns its warm start.
#[derive(Clone)]
struct Probe {
    identity: &'static str,
    warm_start: &'static str,
    act: Arc<dyn Fn(&Search) + Send + Sync>,
}

impl Probe {
    fn new(act: impl Fn(&Search) + Send + Sync + 'static) -> Probe {
        Probe { identity: "", warm_start: "sink-region", act: Arc::new(act) }
    }

    fn registry(self) -> Registry {
        let mut registry = joinbench::registry();
        registry.add(self).unwrap();
        registry
    }
}

impl Planner for Probe {
    fn name(&self) -> &str {
        "probe"
    }

    fn identity(&self) -> String {
        self.identity.to_owned()
    }

    fn warm_starts(&self, _: &Problem) -> Vec<&'static str> {
        vec![self.warm_start]
    }

    fn plan(&self, _: &Problem, search: &Search) -> Outcome {
        (self.act)(search);
        search.should_stop();
        search.conclude(joinbench::model::Plan::Nodes(search.warm_starts()[0].clone()))
    }
}

#[test]
fn the_prepared_evaluator_agrees_with_routing_afresh() {
    let registry = joinbench::registry();
    let planners = names("naive,base-station,centroid,split:moves=1,partition,ght");
    let planners = registry.select(&planners).unwrap();
    let mut options = Options::default();
    (options.simulate, options.work_limit) = (false, Some(1000));
    for (routing, mode, ship) in
        [("gpsr", "stream", "tuples"), ("rpl", "static", "keys"), ("shortest", "stream", "keys")]
    {
        let settings = format!(
            "network.nodes=150,network.radius=1.4,network.memory=900,query.predicate=equal,\
             network.routing={routing},query.mode={mode},query.ship={ship}"
        );
        let loaded = load(read_scenario(None, &names(&settings)).unwrap()).unwrap();
        let evaluator = Evaluator::new(&loaded.problem);
        for trial in compare(&loaded, &registry, &planners, &options, &|_| ()).unwrap().trials {
            let keys = PlanFile::from_keys(json!(PlanFile::of_run(&trial.run))).unwrap();
            let of_keys = evaluator.terms_of_keys(&keys).unwrap().total();
            for cost in [evaluator.cost(&trial.plan.unwrap()).unwrap(), of_keys] {
                let afresh = trial.run.cost.unwrap();
                assert!((cost - afresh).abs() < 1e-9 * afresh, "{}: {cost}", trial.run.planner);
            }
        }
        for (from, to) in [(0, 70), (70, 0), (5, 5)] {
            let hops = loaded.problem.router.to(to).route(from).unwrap().len();
            assert_eq!(evaluator.routes().route_cost(from, to), hops as f64);
        }
    }
}

#[test]
fn cancelling_keeps_what_is_finished_and_skips_the_rest() {
    for drains_batteries in [false, true] {
        let (loaded, options) = (six_nodes(), Options::default());
        let stop = options.stop.clone();
        let registry = Probe::new(move |_| stop.cancel()).registry();
        let planners = registry.select(&names("graph-dp,probe,split")).unwrap();
        let trials = match drains_batteries {
            true => lifetime(&loaded, &registry, &planners, &options, &|_| ()).unwrap().trials,
            false => compare(&loaded, &registry, &planners, &options, &|_| ()).unwrap().trials,
        };
        let ends: Vec<_> = trials.iter().map(|it| (it.run.status, it.plan.is_some())).collect();
        assert_eq!(
            ends,
            [(Status::Optimal, true), (Status::TimeLimit, true), (Status::Skipped, false)]
        );
    }
}

#[test]
fn a_mistyped_warm_start_fails_the_run() {
    let registry = Probe { warm_start: "grpah-dp", ..Probe::new(|_| ()) }.registry();
    let planners = registry.select(&names("probe")).unwrap();
    let compared = compare(&six_nodes(), &registry, &planners, &Options::default(), &|_| ());
    let run = &compared.unwrap().comparison.runs[0];
    assert!(run.status == Status::Failed && run.reason.as_ref().unwrap().contains("grpah-dp"));
}

/// Nodes 0 to 4 are in a line, with R on the first and S on the last. The sink is at 2, and then at 0.
fn on_a_line(registry: Registry) -> Experiment {
    let line = Deployment::numbered((0..5).map(|x| [f64::from(x), 0.0].into()).collect());
    let readings = [(0, 7), (0, 8), (0, 9), (4, 1)];
    let inputs = Inputs::default().with_network(line).with_values(readings).unwrap();
    let table = toml::toml! {
        planners = ["base-station", "probe"]
        [sweep]
        query.sink.node = [2, 0]
        [scenario]
        network = { radius = 1.0, memory = 10 }
        readings = { predicate = "equal" }
        query = { mode = "stream", r = { nodes = ["0"], window = 2 }, s = { nodes = ["4"], window = 2 } }
    };
    Experiment::with_inputs(table, "line", Path::new(""), registry, inputs).unwrap()
}

#[test]
fn a_sweep_runs_in_memory_on_the_callers_pool_and_can_be_cancelled() {
    let (stop, calls) = (Stop::default(), AtomicUsize::new(0));
    let cancel = stop.clone();
    let second_call_cancels = Probe::new(move |_| {
        assert_eq!(rayon::current_num_threads(), 3);
        if calls.fetch_add(1, Ordering::Relaxed) == 1 {
            cancel.cancel();
        }
    });
    let experiment = on_a_line(second_call_cancels.registry());
    let sweep = Sweep::in_memory(&experiment, joinbench::provenance()).unwrap().with_stop(&stop);
    let pools = [rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap()];
    sweep.run_on(&sweep.pending(Shard::WHOLE, false), &pools, &|_| ()).unwrap();
    let records = sweep.collect_finished().unwrap().records;
    let costs: Vec<_> = records.iter().map(|record| record.run.cost.unwrap()).collect();
    // Four readings go two hops to the middle, and then one goes four hops to the end.
    assert_eq!(costs, [8.0, 8.0, 4.0]);
    assert_eq!(sweep.pending(Shard::WHOLE, false).runs(), 1);
}

#[test]
fn a_saved_run_is_reused_only_for_the_same_build_and_planner() {
    let folder = tempfile::tempdir().unwrap();
    let runs_made = |build: &str, identity| {
        let experiment = on_a_line(Probe { identity, ..Probe::new(|_| ()) }.registry());
        let build = Build::new(build, joinbench::provenance());
        let sweep = Sweep::in_folder(&experiment, folder.path(), &build).unwrap();
        let pending = sweep.pending(Shard::WHOLE, false);
        sweep.run(&pending, 1, &|_| ()).unwrap();
        pending.runs()
    };
    let made = [("a", "one"), ("a", "one"), ("a", "edited"), ("b", "edited")];
    assert_eq!(made.map(|(build, identity)| runs_made(build, identity)), [4, 0, 2, 4]);
}

struct Boaster;

impl Planner for Boaster {
    fn name(&self) -> &str {
        "boaster"
    }

    fn plan(&self, _: &Problem, _: &Search) -> Outcome {
        Outcome::out_of_time(None).with_open_bound(LowerBound::new(PlanClass::OnePart, 345.0))
    }
}

#[test]
fn a_planners_bound_counts_until_a_plan_beats_it() {
    let mut registry = joinbench::registry();
    registry.add(Boaster).unwrap();
    let beside = |other: &str| {
        let planners = registry.select(&["boaster", other].map(String::from)).unwrap();
        compare(&six_nodes(), &registry, &planners, &Options::default(), &|_| ())
    };
    // The best region costs 350, and the best open plan 340.
    assert_eq!(beside("graph-dp").unwrap().comparison.best_known().bound, Some(345.0));
    let error = beside("split").unwrap_err().to_string();
    assert!(error.contains("boaster gave a lower bound of 345"), "{error}");
}
