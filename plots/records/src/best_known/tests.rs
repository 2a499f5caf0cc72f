use serde_json::json;

use super::*;
use crate::{LowerBound, Part, Shift};

fn run(cost: f64, in_class: bool, lower_bound: Option<f64>) -> Run {
    Run { cost: Some(cost), in_class, lower_bound, ..Run::default() }
}

fn open(cost: f64, parts: usize) -> Run {
    Run { parts: vec![Part::default(); parts], ..run(cost, false, None) }
}

/// An instance as the first releases saved it, with a floor of 40 and a one-part bound of 80.
fn instance(scenario: serde_json::Value) -> InstanceRecord {
    let mut instance = InstanceRecord { scenario, ..InstanceRecord::default() };
    (instance.bounds.floor, instance.bounds.one_part_bound) = (Some(40.0), Some(80.0));
    instance
}

#[test]
fn plans_that_are_no_regions_get_gaps_but_set_no_reference() {
    let runs = [run(50.0, false, None), run(100.0, true, Some(80.0)), run(120.0, true, None)];
    let best_known = BestKnown::of(&runs);
    assert_eq!(best_known.gap_to_best(&runs[0]), Some(-0.5));
    assert_eq!(best_known.gap_to_bound(&runs[2]), Some(0.5));
    assert_eq!((best_known.open_gap(), best_known.is_proven()), (Some(0.25), false));
}

#[test]
fn a_base_station_in_any_shift_does_not_fit_memory() {
    let base_station = Run { base_station: true, ..run(10.0, false, None) };
    let shifts = vec![
        Shift { parts: vec![Part::default()], ..Shift::default() },
        Shift { base_station: true, ..Shift::default() },
    ];
    let runs = [base_station, Run { shifts, ..open(20.0, 1) }, open(100.0, 1)];
    let best_known = BestKnown::on(&instance(json!({})), &runs);
    assert_eq!(best_known.best_plan, Some(100.0));
    assert_eq!(runs.each_ref().map(|run| best_known.gap(run)), [None, None, Some(0.25)]);
}

#[test]
fn a_bound_on_one_part_does_not_count_under_an_equality() {
    let bound = |scenario| BestKnown::on(&instance(scenario), &[open(100.0, 1)]).bound;
    let [any, equal] = ["any", "equal"].map(|predicate| json!({ "predicate": predicate }));
    assert_eq!(bound(json!({ "query": any })), Some(80.0));
    assert_eq!(bound(json!({ "query": equal })), Some(40.0));
    assert_eq!(bound(json!({ "query": any, "readings": equal })), Some(40.0));
    assert_eq!(bound(json!({ "query": equal, "readings": { "predicate": "band" } })), Some(80.0));
}

#[test]
fn a_planners_bound_counts_and_says_when_it_stopped_early() {
    for (cost, gap) in [(100.0, 0.25), (125.0, 0.0)] {
        let mut bound = LowerBound::new(PlanClass::OnePart, cost);
        bound.stopped_early = true;
        let runs = [Run { open_bound: Some(bound), ..open(125.0, 1) }];
        let best_known = BestKnown::on(&instance(json!({})), &runs);
        assert_eq!(best_known.gap(&runs[0]), Some(gap));
        assert_eq!(best_known.bound_stopped_early, gap > 0.0);
    }
}

#[test]
fn a_static_region_and_a_stand_in_have_no_gap() {
    let estimate = Run { stored: Some("r".into()), ..run(70.0, true, None) };
    let stand_in = Run { plan_by: Some("centroid".into()), ..run(90.0, true, None) };
    let runs = [estimate, stand_in];
    let best_known = BestKnown::on(&instance(json!({})), &runs);
    assert_eq!(runs.each_ref().map(|run| best_known.gap(run)), [None, None]);
    assert_eq!((runs[1].own_cost(), best_known.gap_to_best(&runs[1])), (None, None));
}

#[test]
fn a_table_in_place_that_beats_a_bound_leaves_the_floor() {
    let runs = [run(60.0, false, None), open(80.0, 1)];
    let best_known = BestKnown::on(&instance(json!({})), &runs);
    assert_eq!((best_known.bound, best_known.is_optimal(&runs[1])), (Some(40.0), false));
}

#[test]
fn a_free_optimum_is_proven_and_gives_no_ratio() {
    let runs = [run(0.0, true, Some(0.0)), run(3.0, true, None)];
    let best_known = BestKnown::of(&runs);
    assert!(best_known.is_proven());
    assert_eq!(best_known.gap_to_best(&runs[1]), None);
}
