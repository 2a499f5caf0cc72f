use std::collections::BTreeMap;

use joinbench_formats::read_scenario;
use joinbench_geometry::Point;
use joinbench_model::scenario::Place;
use joinbench_model::{Mode, Routing, Scenario};
use joinbench_runner::{Options, Registry, RunError, compare, load};

use crate::Quality;

/// The paper's density, rates and triangle on a field of `nodes` nodes, at radius 0.18.
/// The triangle shrinks with a field smaller than the paper's, and stays put in a larger one.
pub fn paper_field(nodes: usize, routing: Routing) -> Scenario {
    let mut scenario = Scenario::default();
    let side = (nodes as f64).sqrt() / 10.0;
    let span = side.min(10.0);
    (scenario.network.nodes, scenario.network.area) = (Some(nodes), Some([side, side]));
    (scenario.network.radius, scenario.network.routing) = (0.18, routing);
    scenario.query.s.center = Place::Point(Point::new(0.95 * span, 0.0));
    scenario.query.sink = Place::Point(Point::new(0.5 * span, 0.95 * span));
    scenario
}

/// The instances whose results are tracked. Between them every planner of `compare` runs.
pub fn fixed_instances() -> Vec<(&'static str, Scenario)> {
    let with = |overrides: &str| {
        let overrides: Vec<String> = overrides.split_whitespace().map(str::to_owned).collect();
        read_scenario(None, &overrides).expect("the overrides are valid")
    };
    let mut selective = paper_field(10_000, Routing::Shortest);
    selective.query.selectivity = 2e-4;
    let mut tables = paper_field(2500, Routing::Gpsr);
    (tables.query.mode, tables.query.s.tuples) = (Mode::Static, 3000);
    let mut small = paper_field(60, Routing::Shortest);
    (small.network.memory, small.query.r.radius, small.query.s.radius) = (3000, 0.1, 0.1);
    let lossy = "network.nodes=1000 network.area=[1000,1000] network.shadowing={} \
                 network.routing=etx query.r.radius=60 query.s.radius=60 \
                 query.s.center=[950,0] query.sink=[500,950]";
    vec![
        ("paper", Scenario::default()),
        ("literal", with("model.layout=literal")),
        ("shortest", selective),
        ("static", tables),
        ("small", small),
        ("equal", with("network.radius=0.18 query.predicate=equal")),
        ("lossy", with(lossy)),
    ]
}

/// Runs the default planners on each instance. One that gives no plan has no entry.
pub fn measure_quality(
    registry: &Registry,
    instances: Vec<(&str, Scenario)>,
) -> Result<BTreeMap<String, Quality>, RunError> {
    let mut options = Options::default();
    options.simulate = false;
    let mut quality = BTreeMap::new();
    for (name, scenario) in instances {
        let comparison =
            compare(&load(scenario)?, registry, &registry.select(&[])?, &options, &|_| ())?
                .comparison;
        let best_known = comparison.best_known();
        quality.extend(comparison.runs.iter().filter_map(|run| {
            let measured = Quality {
                cost: run.cost?,
                gap: best_known.gap_to_bound(run),
                evaluations: run.evaluations,
            };
            Some((format!("{name}/{}", run.planner), measured))
        }));
    }
    Ok(quality)
}
