//! The fitted layout, and the causes of a gap.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use joinbench::geometry::Point;
use joinbench::model::scenario::{Layout, Place};
use joinbench::model::{Deployment, Instance, Routing, Scenario};
use joinbench::planner::{Outcome, Planner, Problem, Search};
use joinbench::records::Run;
use joinbench::runner::{Trials, load};
use joinbench_tracking::paper_field;

use crate::{document, joinbench, stdout};

fn run(problem: &Problem, planner: &str) -> Run {
    let registry = joinbench::registry();
    Trials::new(problem, &registry, None)
        .run(&registry.select(&[planner.to_owned()]).unwrap()[0])
        .run
}

#[test]
fn the_literal_layout_gives_the_regions_of_the_first_release() {
    let mut scenario = Scenario::default();
    (scenario.network.nodes, scenario.network.radius, scenario.network.memory) =
        (Some(600), 0.7, 3000);
    scenario.model.layout = Layout::Literal;
    let run = run(&load(scenario).unwrap().problem, "heuristic");
    assert_eq!(run.region, ["97", "138", "210", "252", "347", "438", "483"]);
}

#[test]
fn a_fitted_region_has_the_planner_s_size_and_the_cheapest_entries() {
    let problem = load(paper_field(2500, Routing::Gpsr)).unwrap().problem;
    let (network, tables) = (problem.network(), problem.hop_tables());
    for planner in ["centroid", "sink-region", "path-join", "heuristic"] {
        let run = run(&problem, planner);
        assert_eq!(run.region.len(), 54, "{planner}");
        for (entry, costs) in [run.entry_r, run.entry_s].iter().zip(&tables.from_table) {
            let cost = |id: &String| costs[network.find(id).unwrap()];
            assert!(
                run.region.iter().all(|id| cost(id) >= cost(entry.as_ref().unwrap())),
                "{planner}"
            );
        }
    }
}

#[test]
fn sink_region_takes_the_nodes_nearest_the_sink() {
    let mut scenario = Scenario::default();
    let at = |x| Place::Point(Point::new(x, 0.0));
    (scenario.network.radius, scenario.network.memory) = (1.0, 6000);
    (scenario.query.s.center, scenario.query.sink) = (at(9.0), at(4.0));
    let line = Deployment::numbered((0..10).map(|x| Point::new(f64::from(x), 0.0)).collect());
    let instance = Instance::new(&scenario, line).unwrap();
    let run = run(&Problem::new(scenario, instance), "sink-region");
    // 3 and 4 hops to the entries, two links crossed by both tables, and 6,400 results.
    assert_eq!(run.region, ["3", "4", "5"]);
    assert!((run.cost.unwrap() - (8000.0 * 7.0 + 16000.0 * 2.0 + 6400.0 * 2.0 / 3.0)).abs() < 1e-6);
}

/// From a, GPSR goes to the dead end d and then round the ring: 1 + 1 + 5 hops, where 5 would do.
#[test]
fn a_detour_is_counted_and_put_in_words() {
    let folder = tempfile::tempdir().unwrap();
    let nodes = "a 0 0\nd 1 0\nb 0 1\nc 0.6 1.8\ne 1.6 1.8\nf 2.2 1\nq 2.2 0\n";
    let scenario = "[network]\nfile = 'nodes.txt'\nradius = 1.01\nmemory = 20\n[query]\nsink = { node = 'q' }\n\
                    selectivity = 0\nr = { nodes = ['q'], tuples = 100, window = 10 }\n\
                    s = { nodes = ['a'], tuples = 10, window = 10 }";
    std::fs::write(folder.path().join("nodes.txt"), nodes).unwrap();
    std::fs::write(folder.path().join("s.toml"), scenario).unwrap();
    let route = stdout(joinbench(folder.path()).args(["route", "s.toml", "a", "q"]));
    assert!(route.contains("7 hops (") && route.ends_with("where 5 would do.\n"), "{route}");
    let words = ["compare", "s.toml", "--planners", "sink-region", "--json"];
    assert_eq!(
        document(joinbench(folder.path()).args(words))["runs"][0]["detours"]["route_s"],
        20.0
    );
}

#[test]
fn the_built_in_field_warns_of_its_cut_off_table_and_explains_the_literal_gap() {
    let words = "compare --planners heuristic,median --no-simulate --set model.layout=literal";
    let output = joinbench(Path::new(".")).args(words.split(' ')).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("warning: R is cut off"));
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("Under heuristic, S takes 1,318 hops where 33 would do."), "{text}");
    assert!(text.find("median").unwrap() < text.find("heuristic").unwrap());
}

/// The base station, with whether it may be repeated and a count of its calls.
struct Counting(bool, AtomicUsize);

impl Planner for Counting {
    fn name(&self) -> &str {
        "counting"
    }

    fn is_repeatable(&self) -> bool {
        self.0
    }

    fn uses_hop_tables(&self) -> bool {
        false
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        self.1.fetch_add(1, Ordering::Relaxed);
        joinbench_baselines::BaseStation.plan(problem, search)
    }
}

#[test]
fn a_short_run_is_timed_again_only_if_its_planner_allows_it() {
    let problem = load(paper_field(100, Routing::Shortest)).unwrap().problem;
    let registry = joinbench::registry();
    let calls = |is_repeatable: bool| {
        let planner = Arc::new(Counting(is_repeatable, AtomicUsize::new(0)));
        let mut selected = registry.select(&["naive".to_owned()]).unwrap().remove(0);
        selected.planner = planner.clone();
        assert!(Trials::new(&problem, &registry, None).run(&selected).run.cost.is_some());
        planner.1.load(Ordering::Relaxed)
    };
    assert_eq!(calls(false), 1);
    // A busy machine can stretch any one run past the limit for repeats.
    assert!((0..20).any(|_| calls(true) == 5));
}
