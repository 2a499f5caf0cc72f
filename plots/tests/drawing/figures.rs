//! What figures show, read from their CSV, their text and their marks.

use joinbench_plots::{Figure, Options, figure_names};
use joinbench_records::experiment::{CASE, Results, SweptKey};
use joinbench_records::{Ending, Improvement, Part, Quotas, Run, Shift, Status};
use serde_json::{Value, json};

use crate::layout::{check, figures};
use crate::results::{At, RADII, costing, doubling_costs, sweep};

pub fn figure(results: &Results, name: &str) -> Figure {
    let figure = joinbench_plots::figure(results, &Options::default(), name).unwrap();
    check(&figure);
    figure
}

#[test]
fn a_figure_drawn_alone_is_the_one_that_the_report_has() {
    let (results, mut options) = (doubling_costs(), Options::default());
    let (all, names) = (figures(&results, &options), figure_names(&results, &options).unwrap());
    assert!(all.iter().map(|figure| &figure.name).eq(&names));
    assert_eq!(figure(&results, &names[3]).svg, all[3].svg);
    let error = joinbench_plots::figure(&results, &options, "winners").unwrap_err().to_string();
    assert!(error.contains("no figure \"winners\"") && error.contains("causes"), "{error}");

    options.figures = vec!["maps".into(), "causes".into()];
    let drawn: Vec<String> = figures(&results, &options).into_iter().map(|it| it.name).collect();
    assert_eq!(drawn, ["causes", "maps"]);
}

/// A column of the figure's CSV, in the lines that have the cell `key`.
pub fn cells(figure: &Figure, key: &str, column: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(&figure.csv[..]);
    let index = reader.headers().unwrap().iter().position(|name| name == column).expect(column);
    let lines = reader.records().map(Result::unwrap).filter(|line| line.iter().any(|c| c == key));
    lines.map(|line| line[index].to_owned()).collect()
}

pub fn assert_numbers(figure: &Figure, key: &str, column: &str, expected: &[f64]) {
    let found: Vec<f64> = cells(figure, key, column).iter().map(|it| it.parse().unwrap()).collect();
    let is_close = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-9 * (1.0 + b.abs()));
    assert!(is_close && found.len() == expected.len(), "{column} of {key}: {found:?}");
}

pub fn has_text(figure: &Figure, text: &str) -> bool {
    figure.svg.lines().any(|line| line == text)
}

/// Gives the sweep's radius another name and other values.
pub fn rekeyed(mut results: Results, key: &str, values: [Value; 3]) -> Results {
    let points = results.records.iter_mut().map(|record| &mut record.point);
    for point in points.chain([&mut results.outline.example]) {
        let radius = point.remove("network.radius").unwrap();
        point.insert(key.into(), values[RADII.iter().position(|&r| radius == r).unwrap()].clone());
    }
    results.outline.swept[0] = SweptKey::new(key, values.to_vec());
    results
}

pub fn outside(cost: f64) -> Run {
    let mut run = costing(cost);
    (run.in_class, run.parts) = (false, vec![Part::default()]);
    run
}

#[test]
fn causes_add_up_to_the_geometric_mean_gap() {
    let results = doubling_costs();
    let causes = figure(&results, "causes");
    for (cause, percent) in [("detours", 25.0), ("size", 75.0), ("position", 0.0)] {
        assert_numbers(&causes, "centroid", cause, &[percent]);
    }
    assert_numbers(&figure(&results, "gap-by-planner"), "centroid", "gap", &[100.0]);
    let all = [[0.0; 9], [100.0; 9], [300.0; 9]].concat();
    assert_numbers(&figure(&results, "gap-distribution"), "centroid", "gap", &all);
}

#[test]
fn without_a_bound_the_gap_is_to_the_best_region() {
    let results = sweep(&["graph-dp", "split"], |at| {
        let mut run = [costing(150.0), outside(120.0)][at.planner].clone();
        run.lower_bound = Some(150.0);
        run
    });
    let gaps = figure(&results, "gap-by-planner");
    assert!(has_text(&gaps, "Gap to the best region (%)") && has_text(&gaps, "−20.0"));
}

#[test]
fn the_winner_is_measured_against_another_strategy() {
    let run = |at: At| match (at.planner, at.radius, at.seed) {
        (0 | 1, ..) => costing(100.0),
        (_, 0, 1) => Run::unplanned("", Status::Infeasible, "no room"),
        (_, memory, _) => outside([1.0, 125.0, 60.0][memory]),
    };
    let results = sweep(&["graph-dp", "ilp", "split"], run);
    let winners =
        figure(&rekeyed(results, "network.memory", [10, 20, 40].map(Value::from)), "winners");
    for (memory, winner) in [("10", "region"), ("20", "region"), ("40", "split")] {
        assert_eq!(cells(&winners, memory, "winner"), [winner; 3]);
    }
    assert!(["only", "20%", "40%"].iter().all(|note| has_text(&winners, note)));
}

#[test]
fn a_winning_base_station_gets_a_panel_without_it() {
    let run = |at: At| [costing(100.0), outside(80.0), outside(10.0)][at.planner].clone();
    let results = sweep(&["graph-dp", "split", "base-station"], run);
    let winners =
        figure(&rekeyed(results, "network.memory", [1, 2, 4].map(Value::from)), "winners");
    assert_numbers(&winners, "with base station", "saving_percent", &[87.5; 9]);
    assert_eq!(cells(&winners, "without base station", "winner"), ["split"; 9]);
}

#[test]
fn a_swept_setting_charts_its_planners_trade() {
    let results = sweep(&["rotation", "naive"], |at| costing(1.0 + at.radius as f64));
    let results = rekeyed(results, "planners.rotation.max_traffic", [1, 2, 3].map(Value::from));
    let trade = figure(&results, "traffic-vs-lifetime");
    assert_numbers(&trade, "rotation", "cost", &[1.0, 2.0, 3.0]);
    assert_numbers(&trade, "naive", "cost", &[2.0]);
    assert!(has_text(&trade, "variants of rotation"));
}

#[test]
fn lines_mark_missing_runs() {
    let results = sweep(&["naive", "ilp", "spring"], |at| match (at.planner, at.radius, at.seed) {
        (1, 1, _) | (1, 2, 1) | (2, ..) => Run::unplanned("", Status::Failed, "broke"),
        _ => costing(100.0),
    });
    let cost = figure(&results, "cost-vs-radius");
    assert_eq!(cells(&cost, "ilp", "note"), ["", "2/3"].repeat(3));
    assert!(has_text(&cost, "some runs missing") && has_text(&cost, "all runs missing"));
    assert!(cost.caption.contains("no value for spring"));
}

#[test]
fn a_stopped_lifetime_is_a_lower_limit_in_days_under_the_ceiling() {
    let mut results =
        sweep(&["rotation", "rotation:max_traffic=1"], |at| costing(9.0 - at.planner as f64));
    for record in &mut results.records {
        record.setting.scenario = json!({ "energy": { "round_seconds": 3600 } });
        record.setting.bounds.ceiling = Some(2400.0);
        let lifetime = record.lifetime.as_mut().unwrap();
        lifetime.first_death = (record.run.planner != "rotation").then_some(240.0);
        (lifetime.ending, lifetime.rounds) = (Ending::MaxRounds, 1200.0);
    }
    let rows = figure(&results, "lifetime-by-planner");
    assert!(["≥ 50.0", "10.0", "Lifetime (days)", "ceiling"].iter().all(|it| has_text(&rows, it)));
    let trade = figure(&results, "traffic-vs-lifetime");
    assert!(
        ["lower limit", "variants of rotation", "ceiling"].iter().all(|it| has_text(&trade, it))
    );
    assert_numbers(&trade, "rotation", "first-death", &[1200.0]);
    let mut unequal = results.clone();
    for record in &mut unequal.records {
        record.setting.bounds.ceiling = Some(2400.0 + record.seed as f64);
    }
    assert!(has_text(&figure(&unequal, "lifetime-by-planner"), "mean ceiling"));
    assert_eq!(
        cells(&figure(&results, "first-death-vs-radius"), "rotation", "note"),
        ["lower limit"; 9]
    );
}

#[test]
fn cases_get_a_numeric_axis_unless_they_differ_in_kind() {
    let names = |routing: [&str; 3]| {
        let mut results = sweep(&["naive"], |at| costing(at.radius as f64));
        for record in &mut results.records {
            let (case, nodes) = (record.run.cost.unwrap() as usize, record.setting.network.nodes);
            let network = json!({ "nodes": nodes, "area": [case, case], "routing": routing[case] });
            record.setting.scenario = json!({ "network": network });
        }
        figures(&rekeyed(results, CASE, ["a", "b", "c"].map(Value::from)), &Options::default())
    };
    let growing = names(["gpsr"; 3]);
    let cost = growing.iter().find(|figure| figure.name == "cost-vs-nodes").unwrap();
    assert_numbers(cost, "naive", "network.nodes", &[100.0, 200.0, 400.0].repeat(3));
    assert!(growing.iter().any(|figure| figure.name == "cost-vs-case"));
    assert!(names(["gpsr", "gpsr", "rpl"]).iter().all(|figure| figure.name != "cost-vs-nodes"));
}

#[test]
fn a_best_so_far_line_never_rises_and_ends_on_the_plan_returned() {
    let results = sweep(&["gradient"], |_| {
        let mut run = costing(7.0);
        let steps = [(0.1, 9.0), (0.2, 5.0), (0.3, 8.0), (0.4, 7.0)];
        run.trace = steps.map(|(seconds, cost)| Improvement::new(seconds, cost)).to_vec();
        run
    });
    assert_numbers(&figure(&results, "cost-over-time"), "gradient", "cost", &[9.0, 8.0, 7.0, 7.0]);
}

#[test]
fn a_map_shows_every_shift_store_and_link_used() {
    let mut results = sweep(&["rotation"], |_| {
        let (mut run, mut shifts) = (costing(9.0), [Shift::default(), Shift::default()]);
        let (mut part, mut quotas) = (Part::default(), Quotas::default());
        quotas.s = 5;
        part.stores.insert("7".into(), quotas);
        (shifts[0].region, shifts[0].rounds) = (run.region.clone(), 1.0);
        (shifts[1].region, shifts[1].rounds, shifts[1].parts) = (vec!["7".into()], 3.0, vec![part]);
        run.shifts = [shifts.clone(), shifts].concat();
        run.traffic = vec![(0, 1, 100.0), (1, 2, 1.0), (4, 7, 1.0)];
        run
    });
    results.map.as_mut().unwrap().graph_layout = true;
    for record in &mut results.records {
        record.lifetime.as_mut().unwrap().dead = vec![2];
        record.setting.bounds.bottleneck = vec!["1".into()];
    }
    let map = figure(&results, "map-rotation");
    assert_eq!(cells(&map, "region", "id"), ["1", "2", "7"]);
    assert_eq!(cells(&map, "store_s", "id"), ["7"]);
    assert!(["stores S", "8"].iter().all(|text| has_text(&map, text)));
    assert!(map.svg.contains("Graph layout") && !map.svg.contains("length units"));
    // Paths of links have steps `l`, and come from the thinnest to the widest.
    let paths = map.svg.lines().filter_map(|line| line.split_once(" d=\""));
    let links: Vec<usize> = paths.map(|(_, d)| d.matches('l').count()).filter(|&n| n > 0).collect();
    assert_eq!(links, [2, 1]);

    let shifts = figure(&results, "shifts-rotation");
    assert!(has_text(&shifts, "Shift 2: 75.0%") && !shifts.svg.contains("Shift 4"));
    let loads = figure(&results, "load-maps");
    assert_eq!(cells(&loads, "rotation", "dead"), ["false", "true"]);
    assert_eq!(cells(&loads, "rotation", "bottleneck"), ["true", "false"]);
    assert!(has_text(&loads, "dead") && has_text(&loads, "bottleneck"));
}

#[test]
fn a_highlight_changes_widths_and_no_colour() {
    let results = sweep(&["graph-dp", "heuristic"], |_| costing(1.0));
    let mut options = Options::default();
    options.highlight = Some("Heuristic".into());
    let svg = joinbench_plots::figure(&results, &options, "cost-vs-radius").unwrap().svg;
    for (colour, width) in [("#000000", 11), ("#009E73", 40)] {
        assert!(svg.contains(&format!("stroke=\"{colour}\" stroke-width=\"{width}\"")), "{colour}");
    }
}

#[test]
fn both_ways_of_shipping_compete_for_a_tile() {
    let run = |at: At| [costing(100.0), outside(80.0)][at.planner].clone();
    let mut results =
        rekeyed(sweep(&["graph-dp", "split"], run), CASE, ["a", "b", "c"].map(Value::from));
    results.outline.swept.push(SweptKey::new("query.ship", vec![json!("tuples"), json!("keys")]));
    let mut keys = results.records.clone();
    for (tuples, keys) in results.records.iter_mut().zip(&mut keys) {
        tuples.point.insert("query.ship".into(), json!("tuples"));
        keys.point.insert("query.ship".into(), json!("keys"));
        keys.run.cost =
            keys.run.cost.map(|it| it * if keys.point[CASE] == "c" { 0.5 } else { 2.0 });
    }
    results.records.extend(keys);
    let winners = figure(&results, "winners");
    assert_eq!(cells(&winners, "a", "winner_ships"), ["tuples"; 3]);
    assert_eq!(cells(&winners, "c", "winner_ships"), ["keys"; 3]);
    assert!(has_text(&winners, "split, keys") && has_text(&winners, "split, tuples"));
}
