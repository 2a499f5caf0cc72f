//! How far each planner is from the bound, from the best region and from the floor.

use super::axes::{Quantity, Side};
use super::draft::Draft;
use super::finish::Best;
use super::panels::missing_row;
use super::subject::{Average, GAP_COLUMN, Subject};
use super::{data, references};
use crate::draw::{Chart, Join, RowChart, RowPanel, RowValue};
use crate::number;
use crate::tables::Cell;
use crate::view::{Group, Reference, Sample, View};

/// A panel of rows, made for one of the two gaps from one view's runs.
type MakePanel = fn(&Subject, &View) -> RowPanel;

pub fn figures(view: &View) -> Vec<Draft> {
    let caption = format!("by planner. {}", view.gap_method(true));
    let by_planner = side_by_side_rows("gap-by-planner", &caption, &[view], means, "");
    let first = [by_planner, distribution(view), to_floor(view)].into_iter().flatten();

    // A static region has no gap to the bound, and a figure without the regions would mislead.
    let has_estimates = view.all().count(|s| s.run.cost.is_some() && s.run.is_estimate()) > 0;
    let (noun, region_gap) = (region_noun(&[view]), |sample: &Sample| view.region_gap(sample));
    let to_region = noun.map(|noun| gap(noun, &region_gap));
    let to_bound = (has_bound(view) && !(has_estimates && to_region.is_some())).then(|| {
        let released = gap(TO_BOUND, &region_gap);
        against_others(view, &Subject { released: Some(&released), ..gap(TO_BOUND, &|s| s.gap()) })
    });
    let others = to_bound.or_else(|| Some(against_others(view, &to_region?)));
    first.chain(others.into_iter().flatten()).collect()
}

/// The gaps of several sweeps, if they have the same planners and all have bounds on regions.
pub fn side_by_side(views: &[View]) -> Option<Draft> {
    let [first, _, ..] = views else { return None };
    let is_alike = |view: &View| {
        view.results.outline.planners == first.results.outline.planners
            && view.reference(&view.all()) >= Some(Reference::Bound)
    };
    let caption = format!("by planner. {}", first.gap_method(true));
    let views: Vec<&View> = views.iter().all(is_alike).then(|| views.iter().collect())?;
    side_by_side_rows("gap-by-routing", &caption, &views, means, "")
}

const TO_BOUND: &str = "Gap to the bound";

/// Names the weakest reference among the views, or nothing if one of them has no region.
fn region_noun(views: &[&View]) -> Option<&'static str> {
    Some(match views.iter().map(|view| view.reference(&view.all())).min()?? {
        Reference::BestFound => "Gap to the best region found",
        Reference::Bound => "Gap to the bound on regions",
        Reference::Optimum => "Gap to the best region",
    })
}

fn has_bound(view: &View) -> bool {
    !view.options.gap_to_best && view.all().count(|sample| sample.gap().is_some()) > 0
}

fn gap<'a>(noun: &'a str, value: &'a dyn Fn(&Sample) -> Option<f64>) -> Subject<'a> {
    Subject::new(Quantity::new("gap", format!("{noun} (%)")), noun, value, Average::Gaps)
}

/// The gap to the bound, and beside it the gap to the best region, with a panel for each view.
fn side_by_side_rows(
    name: &str,
    caption: &str,
    views: &[&View],
    panel: MakePanel,
    notes_title: &'static str,
) -> Option<Draft> {
    let first = views[0];
    let chart = |noun: Option<&'static str>, value: fn(&View, &Sample) -> Option<f64>| {
        let noun = noun?;
        let panel = |view: &&View| RowPanel {
            title: if views.len() > 1 { view.results.outline.title.clone() } else { String::new() },
            ..panel(&gap(noun, &|sample| value(view, sample)), view)
        };
        let quantity = gap(noun, &|_| None).quantity;
        Some((noun, first.amount_rows(quantity, views.iter().map(panel).collect())))
    };
    let is_bounded = views.iter().all(|view| has_bound(view));
    let to_bound = chart(is_bounded.then_some(TO_BOUND), |_, sample| sample.gap());
    let to_region = chart(region_noun(views), |view, sample| view.region_gap(sample));
    let [bound_data, region_data] = [&to_bound, &to_region]
        .map(|chart| chart.as_ref().map(|(_, chart)| data::of_rows(chart)).unwrap_or_default());

    let is_compact = views.len() == 1;
    let notes = explanations(first, to_bound.is_some(), to_region.is_some());
    let (noun, chart) = match (to_bound, to_region) {
        (Some(to_bound), Some(to_region)) => {
            let noun = format!("{}, and {}", to_bound.0, to_region.0.replacen("Gap ", "", 1));
            let panels = [to_bound, to_region].into_iter().flat_map(|(noun, chart)| {
                chart.panels.into_iter().map(move |panel| {
                    let colon = if panel.title.is_empty() { "" } else { ": " };
                    RowPanel { title: format!("{noun}{colon}{}", panel.title), ..panel }
                })
            });
            (noun, first.amount_rows(Quantity::new("gap", "Gap (%)"), panels.collect()))
        }
        (to_bound, to_region) => to_bound.or(to_region).map(|it| (it.0.to_owned(), it.1))?,
    };
    let (caption, chart) = (
        format!("{noun}, {caption}{notes}"),
        RowChart {
            notes_title,
            is_compact,
            separate: is_compact && notes_title.is_empty(),
            ..chart
        },
    );
    let draft = first.row_chart(name, caption, chart, Best::Least)?;
    Some(Draft { data: region_data.joined(bound_data, "gap", GAP_COLUMN), ..draft })
}

fn means(gap: &Subject, view: &View) -> RowPanel {
    gap.row_panel(view, &view.all(), Cell::ABSENT)
}

fn distribution(view: &View) -> Option<Draft> {
    let has_several = |planner| view.all().of(planner).values(|sample| sample.run.cost).len() > 1;
    (0..view.planners.len()).find(|&planner| has_several(planner))?;
    let spreads: MakePanel = |gap, view| {
        view.row_panel(&view.all(), |runs: &Group| {
            let Some(median) = runs.median(gap.value) else {
                return missing_row(runs, Cell::ABSENT);
            };
            let partial = gap.coverage(runs).note().map(|note| format!(" ({note})"));
            let note = number::short(median) + &partial.unwrap_or_default();
            (RowValue::Spread(runs.values(gap.value)), note)
        })
    };
    let caption = "on every instance. A box spans the middle half of the runs, round their median. \
                   A whisker reaches the last run within 1.5 times the box's length.";
    side_by_side_rows("gap-distribution", caption, &[view], spreads, "Median")
}

fn to_floor(view: &View) -> Option<Draft> {
    let quantity = Quantity::new("gap-to-floor", "Cost above the floor (%)");
    let subject = Subject {
        references: references::gaps_to_floor,
        ..Subject::new(quantity, "", &|sample| sample.gap_to_floor(), Average::Gaps)
    };
    let caption = format!(
        "Cost above the floor, which not even the base station can beat. The optimum lies between \
         the bound and the best plan found that fits the nodes' memory. {}",
        view.gap_method(true)
    );
    subject.rows(view, "gap-to-floor", caption, &[view.all()])
}

/// The gap against each swept key, and against runtime.
fn against_others(view: &View, gap: &Subject) -> Vec<Draft> {
    let chart = |gap: &Subject| {
        let panel = view.panel(&view.all(), |runs| {
            let seconds = runs.mean(|sample: &Sample| (gap.value)(sample).and(sample.seconds()));
            seconds.and_then(|seconds| gap.datum(seconds, runs)).into_iter().collect()
        });
        let gaps: Vec<f64> = panel.series.iter().flat_map(|s| &s.data).map(|d| d.y.mean).collect();
        let y = view.amount_axis(Side::Y, gap.quantity.clone(), &gaps);
        Chart::new(view.runtime_axis(Side::X), y, Join::Points, vec![panel])
    };
    let caption = format!(
        "{} against runtime, without the hop tables that the planners share. {}",
        gap.noun,
        view.gap_method(true)
    );
    let by_runtime = view.chart("gap-vs-runtime", caption, chart(gap));
    let by_runtime =
        by_runtime.map(|draft| gap.with_released(draft, |it| data::of_chart(&chart(it))));
    gap.against_each_key(view).into_iter().chain(by_runtime).collect()
}

/// Says what the bound is, and why a gap may be missing or negative.
fn explanations(view: &View, to_bound: bool, to_region: bool) -> String {
    let any = |holds: &dyn Fn(&Sample) -> bool| view.all().count(holds) > 0;
    let sentences = [
        (to_bound, " The bound holds for the plans that fit memory and route tables to entries."),
        (
            to_bound && any(&|sample| sample.run.cost.is_some() && sample.run.is_estimate()),
            " A static region's cost is an estimate, so it is not measured against the bound.",
        ),
        (
            to_region && any(&|sample| view.region_gap(sample).is_some_and(|gap| gap < 0.0)),
            " A plan that is not a region can cost less than the best region.",
        ),
    ];
    sentences.iter().filter(|(applies, _)| *applies).map(|(_, sentence)| *sentence).collect()
}
