//! The gap to the bound leads, and the released columns still hold the gap to the best region.

use joinbench_plots::{Options, Section, report_html};
use joinbench_records::experiment::Results;
use joinbench_records::{LowerBound, PlanClass, Run, Status};

use crate::figures::{assert_numbers, cells, figure, has_text, outside};
use crate::results::{costing, sweep};
use crate::tables::{assert_near, table};

/// The floor is 50, the bound 100, the best plan 120 and the best region 150. A base station costs 75.
pub fn bounded() -> Results {
    let mut results = sweep(&["base-station", "graph-dp", "ilp", "split"], |at| {
        let (mut base_station, mut region) = (costing(75.0), costing(150.0));
        (base_station.in_class, base_station.base_station) = (false, true);
        (region.status, region.lower_bound) = (Status::Optimal, Some(150.0));
        let skipped = Run::unplanned("", Status::Skipped, "too large");
        [base_station, region, skipped, outside(120.0)][at.planner].clone()
    });
    for record in &mut results.records {
        record.setting.bounds.floor = Some(50.0);
        record.setting.bounds.lower_bounds = vec![LowerBound::new(PlanClass::OnePart, 100.0)];
    }
    results
}

#[test]
fn tables_lead_with_the_gap_to_the_bound() {
    let (results, options) = (bounded(), Options::default());
    let summary = table(&results, &options, "summary");
    assert_near(&summary[3], "optimality_gap_percent", 20.0);
    assert_near(&summary[3], "gap_percent", -20.0);
    assert_eq!(summary[0]["optimality_gap_percent"], "");
    assert_eq!(summary[1]["gap_against"], "proven optimum");
    let references = &table(&results, &options, "references")[0];
    assert_eq!(["bound", "optimal", "proven"].map(|it| &references[it]), ["100.0", "0", "3"]);

    let shown =
        joinbench_plots::table(&results, &options, "summary").unwrap().for_reading(&options);
    assert_eq!(shown.headings()[2..4], ["Gap (%)", "Above best region (%)"]);
    let planners: Vec<String> = shown.shown_rows().map(|row| row[0].clone()).collect();
    assert_eq!(planners, ["base-station†", "split", "graph-dp"]);
    assert!(shown.notes().contains(&"Skipped: ilp.".to_owned()));
}

#[test]
fn figures_draw_the_gap_to_the_bound_and_save_both_gaps() {
    let results = bounded();
    for (name, rows) in [
        ("gap-by-planner", 1),
        ("gap-vs-runtime", 1),
        ("gap-vs-radius", 9),
        ("gap-distribution", 27),
    ] {
        let figure = figure(&results, name);
        assert!(figure.caption.starts_with("Gap to the bound"), "{name}");
        assert_numbers(&figure, "split", "optimality_gap", &vec![20.0; rows]);
        assert_numbers(&figure, "split", "gap", &vec![-20.0; rows]);
        assert_eq!(cells(&figure, "base-station", "optimality_gap"), vec![""; rows]);
    }
    let rows = figure(&results, "gap-by-planner");
    let labels =
        ["split", "graph-dp", "base-station†"].map(|it| rows.svg.find(&format!("\n{it}\n")));
    assert!(labels.is_sorted() && labels[0].is_some() && !has_text(&rows, "ilp"));
    assert!(has_text(&rows, "† Needs a sink with unlimited memory."));
    assert!(has_text(&figure(&results, "gap-distribution"), "Median"));
}

#[test]
fn reference_lines_are_drawn_once_where_they_coincide() {
    let mut results = bounded();
    let gaps = figure(&results, "gap-to-floor");
    for (line, percent) in
        [("best region", 200.0), ("best plan", 140.0), ("bound", 100.0), ("floor", 0.0)]
    {
        assert_numbers(&gaps, "split", line, &[percent]);
        assert!(has_text(&figure(&results, "cost-by-term"), line), "{line}");
    }
    // The lines of graph-dp and split are those of the best region and the best plan.
    for lines in ["cost-vs-radius", "cost-over-time"].map(|name| figure(&results, name)) {
        assert!(has_text(&lines, "bound") && !lines.svg.contains("best "));
    }

    results.records.iter_mut().for_each(|record| record.setting.bounds.floor = Some(120.0));
    assert!(has_text(&figure(&results, "cost-by-term"), "bound = best plan = floor"));
}

#[test]
fn only_a_plan_that_meets_the_bound_is_called_optimal() {
    let page = |results: &Results| {
        let options = Options::default();
        report_html("", &[Section::new(results, &options, "").unwrap()], &options).unwrap()
    };
    let mut results = bounded();
    results.records.retain(|it| results.outline.is_example(&it.point, it.seed));
    results.records[1].run.reason = Some("a remark".into());
    let open = page(&results);
    assert!(open.contains("split needs 120 tuple-hops, which is within 20.0% of optimal."));
    let claims =
        ["proven optim", "optimal region", ">optimal<", "which is optimal", "best plan is optimal"];
    assert!(claims.iter().all(|claim| !open.contains(claim)));

    results.records.iter_mut().for_each(|record| record.setting.bounds.floor = Some(120.0));
    assert!(page(&results).contains("split needs 120 tuple-hops, which is optimal."));
}
