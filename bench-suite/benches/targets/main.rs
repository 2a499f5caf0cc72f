//! Measures each speed and memory target of `docs/performance.md`, and the planners' growth.
//!
//! A word on the command line picks the parts whose names contain it.

mod walker;

use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use joinbench::model::{Routing, Scenario, Table};
use joinbench::planner::{Problem, Search};
use joinbench::routing::HopTables;
use joinbench::runner::load;
use joinbench_tracking::paper_field;
use rayon::prelude::*;

const REPEATS: usize = 5;

fn main() {
    let wanted =
        std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    let parts: [(&str, fn()); 6] = [
        ("quartets", quartets),
        ("threads", threads),
        ("hop-tables", hop_tables),
        ("commands", commands),
        ("growth", growth),
        ("bounds", bounds),
    ];
    for (name, part) in parts.into_iter().filter(|(name, _)| name.contains(&wanted)) {
        println!("{name}");
        part();
    }
}

fn problem(scenario: Scenario) -> Problem {
    let problem = load(scenario).expect("the benchmark's scenario is valid").problem;
    problem.hop_tables();
    problem
}

/// The median of several runs, in seconds.
fn time<T>(work: impl Fn() -> T) -> f64 {
    let mut times = [(); REPEATS].map(|()| {
        let started = Instant::now();
        black_box(work());
        started.elapsed()
    });
    times.sort();
    times[REPEATS / 2].as_secs_f64()
}

fn time_planner(name: &str, problem: &Problem) -> f64 {
    let planner = joinbench::registry().get(name).expect("it is registered");
    time(|| planner.plan(problem, &Search::unlimited()))
}

fn quartets() {
    let plain = time_planner("brute-force", &problem(paper_field(200, Routing::Gpsr)));
    println!("  brute-force, 200 nodes: {plain:.3} s");
    for selectivity in [1e-6, 1e-5, 5e-5, 8e-5, 1e-4, 1.2e-4, 2e-4, 1e-3, 1e-2] {
        let mut scenario = paper_field(10_000, Routing::Gpsr);
        scenario.query.selectivity = selectivity;
        let pruned = time_planner("exhaustive", &problem(scenario));
        println!(
            "  exhaustive, 10,000 nodes, selectivity {selectivity:e}: {pruned:.3} s, {:.2}x",
            pruned / plain
        );
    }
}

fn threads() {
    let [small, large] =
        [10_000, 100_000].map(|nodes| problem(paper_field(nodes, Routing::Shortest)));
    for name in ["exhaustive", "graph-dp"] {
        let [one, two] = [1, 2].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
            pool.expect("threads can start").install(|| time_planner(name, &large))
        });
        println!(
            "  {name}, 100,000 nodes: {one:.3} s on one thread, {two:.3} s on two, {:.2}x",
            one / two
        );
    }
    let [small, large] = [&small, &large].map(|problem| time_planner("graph-dp", problem));
    println!(
        "  graph-dp: {small:.3} s at 10,000 nodes, {large:.3} s at 100,000, {:.1}x",
        large / small
    );
}

fn hop_tables() {
    for seed in 1..=3 {
        let mut scenario = Scenario::default();
        (scenario.network.radius, scenario.network.seed) = (0.13, seed);
        let problem = problem(scenario);
        let (instance, tables) = (&problem.instance, problem.hop_tables());
        let shared = time(|| HopTables::new(instance, &problem.router));

        let walker = walker::Walker::new(problem.network());
        let walk_all = |node: usize| {
            for table in Table::BOTH {
                let sources = instance.sources(table);
                let hops: u64 = sources.iter().map(|&source| walker.hops(source, node)).sum();
                assert_eq!(
                    hops as f64 / sources.len() as f64,
                    tables.from_table[table.index()][node]
                );
            }
            assert_eq!(walker.hops(node, instance.sink), u64::from(tables.to_sink[node]));
        };
        let started = Instant::now();
        problem.network().nodes().into_par_iter().for_each(walk_all);
        let walked = started.elapsed().as_secs_f64();
        let sources = Table::BOTH.map(|table| instance.sources(table).len());
        println!(
            "  seed {seed}, sources {sources:?}: {shared:.3} s, against {walked:.2} s walking, {:.1}x",
            walked / shared
        );
    }
}

fn commands() {
    let million = "compare --planners heuristic,graph-dp --set network.nodes=1000000 --set network.area=[100,100] \
                   --set network.radius=0.18 --set network.routing=shortest";
    let spread_out = format!("{million} --set query.s.center=[95,0] --set query.sink=[50,95]");
    let runs = [
        ("default compare", "compare"),
        ("lifetime of graph-dp", "lifetime --planners graph-dp"),
        ("a million nodes, the paper's triangle", million),
        ("a million nodes, the triangle ten times as large", &spread_out),
    ];
    for (name, arguments) in runs {
        let (seconds, megabytes) = run(arguments);
        println!(
            "  {name}: {seconds:.2} s, {}",
            megabytes.map_or("memory unknown".to_owned(), |peak| format!("{peak:.0} MB"))
        );
    }
}

/// The wall time of the binary, and on Linux its peak resident memory.
fn run(arguments: &str) -> (f64, Option<f64>) {
    let started = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_joinbench"));
    command.args(arguments.split_whitespace()).stdout(Stdio::null()).stderr(Stdio::null());
    let mut child = command.spawn().expect("the binary starts");
    let mut peak = None;
    while child.try_wait().expect("the binary can be awaited").is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let kibibytes = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<f64>().ok()
        });
        peak = kibibytes.map(|size| size * 1024e-6).or(peak);
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(child.wait().is_ok_and(|status| status.success()), "joinbench {arguments} failed");
    (started.elapsed().as_secs_f64(), peak)
}

/// The slope of log time against log nodes, as more nodes fill the same field at the same degree.
fn growth() {
    let large: &[usize] = &[2500, 5000, 10_000, 20_000, 40_000, 80_000];
    for (name, sizes) in [
        ("brute-force", &[50, 71, 100, 141, 200][..]),
        ("exhaustive", large),
        ("heuristic", large),
        ("graph-dp", large),
    ] {
        let point = |&nodes: &usize| {
            let mut scenario = Scenario::default();
            (scenario.network.nodes, scenario.network.routing) = (Some(nodes), Routing::Shortest);
            scenario.network.radius = 18.0 / (nodes as f64).sqrt();
            if nodes < 1000 {
                scenario.network.memory = 4000;
            }
            let problem = problem(scenario);
            [(problem.network().node_count() as f64).ln(), time_planner(name, &problem).ln()]
        };
        let points: Vec<[f64; 2]> = sizes.iter().map(point).collect();
        let mean = points.iter().map(|[x, _]| x).sum::<f64>() / points.len() as f64;
        let moment =
            |axis: usize| points.iter().map(|point| (point[0] - mean) * point[axis]).sum::<f64>();
        println!(
            "  {name}, {} to {} nodes: exponent {:.2}",
            sizes[0],
            sizes[sizes.len() - 1],
            moment(1) / moment(0)
        );
    }
}

/// How close graph-dp comes to its own bound on the paper's scenario.
fn bounds() {
    let registry = joinbench::registry();
    let selected = registry.select(&["graph-dp".to_owned()]).expect("it is registered");
    for routing in [Routing::Shortest, Routing::Gpsr] {
        for radius in [0.13, 0.15, 0.18] {
            let mut runs = Vec::new();
            for (seed, selectivity) in
                (1..=4).flat_map(|seed| [1e-6, 1e-5, 5e-5, 2e-4, 1e-2].map(|share| (seed, share)))
            {
                let mut scenario = Scenario::default();
                (scenario.network.seed, scenario.query.selectivity) = (seed, selectivity);
                (scenario.network.radius, scenario.network.routing) = (radius, routing);
                runs.push(
                    joinbench::runner::Trials::new(&problem(scenario), &registry, None)
                        .run(&selected[0])
                        .run,
                );
            }
            let gaps: Vec<f64> = runs
                .iter()
                .filter_map(|run| joinbench::records::Standing::of([run]).open_gap())
                .collect();
            runs.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
            println!(
                "  {routing:?}, radius {radius}: {} of {} proven, widest gap {:.3}%, median {:.2} s, longest {:.2} s",
                gaps.iter().filter(|&&gap| gap == 0.0).count(),
                runs.len(),
                100.0 * gaps.iter().copied().fold(0.0, f64::max),
                runs[runs.len() / 2].seconds,
                runs[runs.len() - 1].seconds,
            );
        }
    }
}
