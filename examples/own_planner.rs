//! A planner of your own beside the built-in ones: `cargo run --release --example own_planner`.

use joinbench::layout::Region;
use joinbench::model::{Placement, Plan, Scenario};
use joinbench::planner::{Outcome, Planner, Problem, Search};
use joinbench::runner::{Options, RunError, compare, load};

/// Lets both tables enter where they meet most cheaply, and grows the region toward the sink.
struct Downhill;

impl Planner for Downhill {
    fn name(&self) -> &str {
        "downhill"
    }

    fn plan(&self, problem: &Problem, _search: &Search) -> Outcome {
        let (network, hops) = (problem.network(), problem.hop_tables());
        // One workload for a stream; for static tables, one for each that could be stored.
        let placements = problem.instance.workloads().into_iter().filter_map(|workload| {
            let ([r, s], [from_r, from_s]) = (workload.tuples, &hops.from_table);
            let to_meet = |node: usize| r * from_r[node] + s * from_s[node];
            let entry = network.nodes().min_by(|&a, &b| to_meet(a).total_cmp(&to_meet(b)))?;
            let mut region = Region::from_iter([entry]);
            region.grow(network, workload.least_size, |node| f64::from(hops.to_sink[node]));
            Some(Placement::new(region.into_nodes(), [entry; 2], workload.stored))
        });
        match placements.min_by(|a, b| problem.cost(a).total_cmp(&problem.cost(b))) {
            Some(best) => Outcome::finished(Plan::Nodes(best)),
            None => Outcome::no_room(),
        }
    }
}

fn main() -> Result<(), RunError> {
    let mut registry = joinbench::registry();
    registry.add(Downhill)?;
    let planners = registry.select(&["downhill", "centroid", "heuristic"].map(String::from))?;
    let loaded = load(Scenario::default())?;
    let compared = compare(&loaded, &registry, &planners, &Options::default(), &|_step| ())?;
    for run in &compared.comparison.runs {
        println!("{:<10} {:>10.0} tuple-hops", run.planner, run.cost.unwrap_or(f64::NAN));
    }
    Ok(())
}
