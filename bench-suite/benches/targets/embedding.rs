//! What a program that embeds joinbench needs: quick scores, and a quick end to cancelled work.

use std::thread;
use std::time::{Duration, Instant};

use joinbench::formats::{PlanFile, read_scenario};
use joinbench::model::Stop;
use joinbench::runner::lifetime::lifetime;
use joinbench::runner::{Evaluator, Loaded, Options, Trials, compare, load};

/// Work is cancelled this many milliseconds after it starts.
const DELAYS: [u64; 4] = [5, 40, 200, 700];

fn loaded(settings: &[&str]) -> Loaded {
    let settings: Vec<String> = settings.iter().map(|&setting| setting.to_owned()).collect();
    load(read_scenario(None, &settings).expect("the settings are valid")).expect("it has room")
}

/// The plans that one thread scores in a second, from a plan file's keys, on the default field.
pub fn evaluator() {
    const SCORES: u32 = 5_000;
    let (problem, registry) = (loaded(&[]).problem, joinbench::registry());
    let (evaluator, mut trials) =
        (Evaluator::new(&problem), Trials::new(&problem, &registry, None));
    for selected in registry.select(&["graph-dp", "split"].map(String::from)).expect("they exist") {
        let run = trials.run(&selected).run;
        let keys = PlanFile::of_run(&run).expect("it has a plan");
        let score = || evaluator.terms_of_keys(&keys).expect("the plan is valid");
        score();
        let started = Instant::now();
        let total: f64 = (0..SCORES).map(|_| score().total()).sum();
        let rate = f64::from(SCORES) / started.elapsed().as_secs_f64();
        println!(
            "  {}: {rate:.0} plans a second, of cost {:.0}",
            run.planner,
            total / f64::from(SCORES)
        );
    }
}

/// The longest time from a cancellation to the end of the work, which should be under 0.2 s.
pub fn cancelling() {
    let registry = joinbench::registry();
    let field = loaded(&["network.radius=0.18", "query.predicate=equal"]);
    let small = loaded(&["network.nodes=300", "network.radius=1"]);
    for selected in registry.select_for_lifetime(&[]).expect("all are registered") {
        let is_small = selected.planner.declines(&field.problem, false).is_some();
        let problem = if is_small { &small.problem } else { &field.problem };
        problem.hop_tables();
        let named = registry.select(&[selected.planner.name().to_owned()]).expect("it exists");
        report(selected.planner.name(), |stop| {
            Trials::new(problem, &registry, None).with_stop(stop).run(&named[0]);
        });
    }
    let planners = registry.select(&["centroid".to_owned()]).expect("it is registered");
    let options = |stop: &Stop| {
        let mut options = Options::default();
        options.stop = stop.clone();
        options
    };
    for (name, field) in [("any predicate", &loaded(&[])), ("an equality", &field)] {
        report(&format!("compare, {name}"), |stop| {
            compare(field, &registry, &planners, &options(stop), &|_| ()).expect("it is valid");
        });
        report(&format!("lifetime, {name}"), |stop| {
            lifetime(field, &registry, &planners, &options(stop), &|_| ()).expect("it is valid");
        });
    }
}

fn report(name: &str, work: impl Fn(&Stop) + Sync) {
    let lag = |delay| {
        let stop = Stop::default();
        let (cancelled, ended) = thread::scope(|scope| {
            let worker = scope.spawn(|| {
                work(&stop);
                Instant::now()
            });
            thread::sleep(Duration::from_millis(delay));
            stop.cancel();
            (Instant::now(), worker.join().expect("the work does not panic"))
        });
        ended.checked_duration_since(cancelled)
    };
    match DELAYS.into_iter().map_while(lag).max() {
        Some(lag) => println!("  {name}: ends within {:.3} s", lag.as_secs_f64()),
        None => println!("  {name}: finished before it was cancelled"),
    }
}
