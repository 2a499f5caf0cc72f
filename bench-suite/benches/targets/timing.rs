//! Times work inside this process.

use std::hint::black_box;
use std::time::Instant;

use joinbench::model::Scenario;
use joinbench::planner::{Problem, Search};
use joinbench::runner::load;

const REPEATS: usize = 5;

/// With its hop tables ready.
pub fn problem(scenario: Scenario) -> Problem {
    let problem = load(scenario).expect("the benchmark's scenario is valid").problem;
    problem.hop_tables();
    problem
}

/// The median of several runs, in seconds.
pub fn time<T>(work: impl Fn() -> T) -> f64 {
    let mut times = [(); REPEATS].map(|()| {
        let started = Instant::now();
        black_box(work());
        started.elapsed()
    });
    times.sort();
    times[REPEATS / 2].as_secs_f64()
}

pub fn time_planner(name: &str, problem: &Problem) -> f64 {
    let planner = joinbench::registry().get(name).expect("it is registered");
    time(|| planner.plan(problem, &Search::unlimited()))
}
