//! joinbench inside another program, with no file touched: `cargo run --release --example embedding`.

use std::error::Error;
use std::sync::mpsc::channel;

use joinbench::layout::Region;
use joinbench::model::{Deployment, Placement, Plan, Scenario, Stored};
use joinbench::records::experiment::Results;
use joinbench::runner::{Evaluator, Inputs, Options, compare};

fn main() -> Result<(), Box<dyn Error>> {
    // The network is a grid of 40 by 40 nodes, under the paper's query.
    let at = |node: u32| [f64::from(node % 40) / 4.0, f64::from(node / 40) / 4.0].into();
    let ids = (0..1600).map(|node| format!("mote-{node}")).collect();
    let nodes = Deployment::new(ids, (0..1600).map(at).collect());
    let mut scenario = Scenario::default();
    scenario.network.radius = 0.36;
    let loaded = Inputs::default().with_network(nodes).load(scenario)?;

    // Each of a thousand plans grows a region from another node toward the sink.
    let (evaluator, instance) = (Evaluator::new(&loaded.problem), &loaded.problem.instance);
    let (size, mut best) = (instance.workloads()[0].least_size, f64::INFINITY);
    for entry in 0..1000 {
        let mut region = Region::from_iter([entry]);
        region.grow(&instance.network, size, |node| {
            evaluator.routes().route_cost(node, instance.sink)
        });
        let placement = Placement::new(region.into_nodes(), [entry; 2], Stored::Both);
        best = best.min(evaluator.cost(&Plan::Nodes(placement))?);
    }
    println!("The best of 1,000 plans costs {best:.0} tuple-hops.");

    // Another thread cancels the comparison once two planners have finished.
    let (mut options, (finished, runs)) = (Options::default(), channel());
    options.on_each_run(move |_| finished.send(()).unwrap_or_default());
    let stop = options.stop.clone();
    std::thread::spawn(move || runs.iter().nth(1).map(|()| stop.cancel()));
    let registry = joinbench::registry();
    let names = ["centroid", "heuristic", "split", "graph-dp"].map(String::from);
    let compared = compare(&loaded, &registry, &registry.select(&names)?, &options, &|_step| ())?;
    for run in &compared.comparison.runs {
        let cost = run.cost.map_or("no plan".to_owned(), |cost| format!("{cost:.0}"));
        println!("{:<12}{cost:>10}  {}", run.planner, run.reason.as_deref().unwrap_or_default());
    }

    let results = Results::of_comparison(compared.comparison, None);
    let figure = joinbench::plots::figure(&results, &Default::default(), "gap-by-planner")?;
    println!("The figure is {} bytes of SVG.", figure.svg.len());
    Ok(())
}
