use joinbench_plots::{Options, beyond_the_paper, paper_claims};

use crate::results::{At, costing, sweep};

/// The costs are those of naive, centroid, heuristic and exhaustive.
fn verdicts(costs: impl Fn(f64, f64) -> [f64; 4]) -> Vec<bool> {
    let run = |at: At| costing(costs(at.radius as f64, at.selectivity as f64)[at.planner]);
    let results = sweep(&["naive", "centroid", "heuristic", "exhaustive"], run);
    let section = paper_claims(&results, &Options::default(), "").unwrap();
    assert!(
        section
            .findings
            .iter()
            .all(|finding| section.figures.iter().any(|f| f.name == finding.figure))
    );
    section.findings.iter().map(|finding| finding.reproduced.unwrap()).collect()
}

#[test]
fn each_verdict_follows_the_results() {
    assert_eq!(verdicts(|r, f| [120.0 + 200.0 * f, 160.0 - 9.0 * (r + f), 100.0, 99.0]), [true; 4]);
    assert_eq!(
        verdicts(|r, f| [120.0 + 200.0 * f, 160.0 - 9.0 * (r + f), 100.0, 90.0]),
        [false, true, true, true]
    );
    assert_eq!(
        verdicts(|r, f| [120.0 + 200.0 * f, 99.0 - r - f, 100.0, 99.0]),
        [true, false, true, true]
    );
    assert_eq!(
        verdicts(|r, f| [300.0, 160.0 - 9.0 * (r + f), 100.0, 99.0]),
        [true, true, false, true]
    );
    assert_eq!(
        verdicts(|r, f| [120.0 + 200.0 * f, 160.0 - r + f, 100.0, 99.0]),
        [true, true, true, false]
    );
}

#[test]
fn the_base_station_wins_where_it_is_cheaper() {
    let results = sweep(&["base-station", "graph-dp"], |at| {
        let in_network = [90.0, 110.0, 500.0][at.selectivity];
        let mut run = costing([100.0, in_network][at.planner]);
        (run.in_class, run.lower_bound) = (at.planner == 1, Some(0.9 * in_network));
        run
    });
    let findings = beyond_the_paper(&[("", &results)], &Options::default()).unwrap().findings;
    assert!(findings[0].evidence.contains("graph-dp 11.1 ± 0.0%"), "{}", findings[0].evidence);
    assert!(findings[1].evidence.contains("at radius = 0.13 from selectivity 1e-4 up"));
    assert!(findings[1].evidence.contains("On 9 of 27 instances"));
}
