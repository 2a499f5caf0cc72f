//! What the page shows before anything is unfolded.

use joinbench_plots::{Options, Section, paper_claims, report_html, table_names};
use joinbench_records::experiment::Results;
use joinbench_records::{Comparison, InstanceRecord};
use serde_json::json;

use crate::results::{costing, sweep};

#[test]
fn a_comparison_opens_with_a_title_the_network_the_query_and_the_answer() {
    let mut instance = InstanceRecord::default();
    instance.scenario = json!({
        "network": { "links": "data/<lab>.txt", "memory": 1300, "routing": "etx" },
        "query": { "selectivity": 0.01, "r": { "tuples": 8000 }, "s": { "tuples": 20 } },
    });
    (instance.network.nodes, instance.network.connected, instance.network.links) = (54, 51, 230);
    (instance.places.sink.nodes, instance.bounds.floor) = (vec!["43".into()], Some(100.0));
    let mut run = costing(107.0);
    run.planner = "mine".into();
    let results = Results::of_comparison(Comparison::new(instance, vec![run]), None);
    let sections = [Section::new(&results, &Options::default(), "").unwrap()];
    let page = report_html(&sections[0].title, &sections, &Options::default()).unwrap();
    let parts = [
        "<h1>Which join plan costs least on the network of &#60;lab&#62;.txt?",
        "connects 51 nodes by 230 links. That leaves out 3 nodes",
        "Each node can store 1,300 tuples. Routing is by ETX.",
        "The sink, node 43, wants",
        "R has 8,000 tuples and S has 20 in each round",
        "comes from mine. It needs 107 tuple-hops, which is within 7.00% of optimal.",
        "With one seed",
        "<figure",
        "<details open><summary><code>tables/summary<",
        "<details><summary>Scenario",
    ];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
}

#[test]
fn a_long_report_of_one_seed_shows_eight_figures_and_says_once_that_it_has_no_verdicts() {
    let planners = ["naive", "centroid", "heuristic", "exhaustive"];
    let mut results = sweep(&planners, |at| costing(9.0 - at.planner as f64));
    results.records.retain(|record| record.seed == 1);
    results.outline.seeds.truncate(1);
    let options = Options::default();
    let mut sections = vec![paper_claims(&results, &options, "").unwrap()];
    sections.extend(["a-", "b-", "c-"].map(|it| Section::new(&results, &options, it).unwrap()));
    let page = report_html("", &sections, &options).unwrap();

    let unfolded = page.split("</details>").map(|part| part.split("<details").next().unwrap());
    assert_eq!(unfolded.map(|part| part.matches("<figure").count()).sum::<usize>(), 8);
    let body = page.split_once("<body>").unwrap().1.to_lowercase();
    let counts =
        ["one seed", "verdict", "inconclusive", "in doubt"].map(|it| body.matches(it).count());
    assert_eq!(counts, [1, 1, 0, 0]);
}

#[test]
fn two_sizes_give_no_exponent() {
    let (mut results, options) = (sweep(&["a"], |_| costing(1.0)), Options::default());
    let has_exponent = |results: &Results| {
        let figure = joinbench_plots::figure(results, &options, "runtime-vs-size").unwrap();
        [
            figure.svg.contains("b = "),
            table_names(results, &options).unwrap().contains(&"exponents".into()),
        ]
    };
    assert_eq!(has_exponent(&results), [true; 2]);
    results.records.retain(|record| record.setting.network.nodes < 400);
    assert_eq!(has_exponent(&results), [false; 2]);
}
