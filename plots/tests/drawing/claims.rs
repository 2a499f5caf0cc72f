use joinbench_plots::Verdict::{Inconclusive, NotReproduced, Reproduced};
use joinbench_plots::{Options, Section, Verdict, beyond_the_paper, paper_claims};
use joinbench_records::experiment::Results;

use crate::figures::assert_numbers;
use crate::results::{At, costing, sweep};

/// From the places of the radius and the selectivity, and the seed, to the costs of naive,
/// centroid, heuristic and exhaustive.
fn triangle(costs: impl Fn(f64, f64, u64) -> [f64; 4]) -> Results {
    let run = |at: At| costing(costs(at.radius as f64, at.selectivity as f64, at.seed)[at.planner]);
    sweep(&["naive", "centroid", "heuristic", "exhaustive"], run)
}

fn as_claimed(r: f64, f: f64, _seed: u64) -> [f64; 4] {
    [120.0 + 200.0 * f, 160.0 - 9.0 * (r + f), 100.0, 99.0]
}

fn claims(results: &Results) -> Section {
    paper_claims(results, &Options::default(), "").unwrap()
}

fn verdicts(results: &Results) -> Vec<Verdict> {
    let findings = claims(results).findings;
    assert!(findings.iter().all(|f| f.reproduced == Some(f.verdict == Some(Reproduced))));
    findings.iter().map(|finding| finding.verdict.unwrap()).collect()
}

#[test]
fn each_verdict_follows_the_results() {
    assert_eq!(verdicts(&triangle(as_claimed)), [Reproduced; 4]);
    assert!(claims(&triangle(as_claimed)).findings.iter().all(|f| !f.figure.is_empty()));
    // Each changes one planner's cost so that one claim fails.
    type Change = (usize, fn(f64, f64) -> f64);
    let changes: [Change; 4] =
        [(3, |_, _| 90.0), (1, |r, f| 99.0 - r - f), (0, |_, _| 300.0), (1, |r, f| 160.0 - r + f)];
    for (claim, (planner, cost)) in changes.into_iter().enumerate() {
        for (seeds, verdict) in [(1..=3, NotReproduced), (2..=2, Inconclusive)] {
            let results = triangle(|r, f, seed| {
                let mut costs = as_claimed(r, f, seed);
                costs[planner] = if seeds.contains(&seed) { cost(r, f) } else { costs[planner] };
                costs
            });
            let mut expected = [Reproduced; 4];
            expected[claim] = verdict;
            assert_eq!(verdicts(&results), expected, "claim {claim}, changed in seeds {seeds:?}");
        }
    }
}

#[test]
fn one_seed_settles_nothing() {
    let mut results = triangle(as_claimed);
    results.records.retain(|record| record.seed == 1);
    assert_eq!(verdicts(&results), [Inconclusive; 4]);
}

#[test]
fn fields_with_a_place_cut_off_are_counted_and_not_judged() {
    let mut results = triangle(as_claimed);
    let mut cut_off = triangle(|_, _, _| [1.0, 1.0, 1000.0, 1.0]).records;
    cut_off.retain(|record| record.seed == 1);
    for record in &mut cut_off {
        (record.seed, record.setting.places.r.cut_off) = (4, true);
    }
    results.records.extend(cut_off);
    assert_eq!(verdicts(&results), [Reproduced; 4]);
    assert!(claims(&results).description.contains("3 of 12 (1 at radius = 0.13, 1 at"));

    results.records.iter_mut().for_each(|record| record.setting.places.sink.cut_off = true);
    assert_eq!(verdicts(&results), [Inconclusive; 4]);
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
    assert!(findings[0].evidence.contains("graph-dp 11.1%"), "{}", findings[0].evidence);
    assert!(findings[1].evidence.contains("at radius = 0.13 from selectivity 1e-4 up"));
    assert!(findings[1].evidence.contains("On 9 of 27 instances"));
}

#[test]
fn two_routings_stand_side_by_side_and_are_not_pooled() {
    let [gpsr, shortest] = [("GPSR", 150.0), ("Shortest paths", 102.0)].map(|(title, cost)| {
        let mut results = sweep(&["heuristic"], |_| costing(cost));
        results.records.iter_mut().for_each(|record| record.run.lower_bound = Some(100.0));
        results.outline.title = title.to_owned();
        results
    });
    let section = beyond_the_paper(&[("a-", &gpsr), ("b-", &shortest)], &Options::default());
    let figure = &section.unwrap().figures[0];
    assert_eq!(figure.name, "gap-by-routing");
    assert_numbers(figure, "GPSR", "gap", &[50.0]);
    assert_numbers(figure, "Shortest paths", "gap", &[2.0]);
}
