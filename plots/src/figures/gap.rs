//! How far each planner is from the best region and from the floor.

use super::axes::{Quantity, Side};
use super::draft::Draft;
use super::panels::missing_row;
use super::references;
use super::subject::{Average, Subject};
use crate::draw::{Chart, Join, RowChart, RowPanel, RowValue};
use crate::number;
use crate::view::{Group, Reference, Sample, View};

pub fn figures(view: &View) -> Vec<Draft> {
    let Some(reference) = view.reference(&view.all()) else {
        return to_floor(view).into_iter().collect();
    };
    let (noun, value) = (noun(reference), |sample: &Sample| view.gap(sample));
    let subject = subject(reference, &noun, &value);
    let method = view.gap_method(true) + &outsiders(view);

    let caption = format!("{noun}, by planner. {method}");
    let by_planner = subject.rows(view, "gap-by-planner", caption, &[view.all()]);
    let first = [by_planner, distribution(view, &subject), to_floor(view)];
    let by_runtime = against_runtime(view, &subject, &method);
    first.into_iter().flatten().chain(subject.against_each_key(view)).chain(by_runtime).collect()
}

/// A panel for each of several sweeps, if they have the same planners and all have bounds.
pub fn side_by_side(name: &str, views: &[View]) -> Option<Draft> {
    let [first, _, ..] = views else { return None };
    let planners = &first.results.outline.planners;
    let weakest = views.iter().map(|view| view.reference(&view.all())).min()??;
    if weakest < Reference::Bound || views.iter().any(|v| v.results.outline.planners != *planners) {
        return None;
    }
    let noun = noun(weakest);
    let panel = |view: &View| RowPanel {
        title: view.results.outline.title.clone(),
        ..subject(weakest, &noun, &|sample| view.gap(sample)).row_panel(view, &view.all(), "none")
    };
    let caption = format!("{noun}, by planner. {}{}", first.gap_method(true), outsiders(first));
    first.amount_rows(name, caption, quantity(weakest), views.iter().map(panel).collect())
}

fn noun(reference: Reference) -> String {
    format!("Gap to the {}", reference.noun())
}

fn quantity(reference: Reference) -> Quantity {
    Quantity::new("gap", format!("Gap to {} (%)", reference.noun()))
}

fn subject<'a>(
    reference: Reference,
    noun: &'a str,
    value: &'a dyn Fn(&Sample) -> Option<f64>,
) -> Subject<'a> {
    let quantity = quantity(reference);
    Subject { quantity, noun, value, average: Average::Gaps, references: references::none }
}

fn distribution(view: &View, gap: &Subject) -> Option<Draft> {
    let panel = view.row_panel(&view.all(), |runs: &Group| {
        let Some(median) = runs.median(gap.value) else { return missing_row(runs, "none") };
        let partial = gap.coverage(runs).note().map(|note| format!(" ({note})"));
        let note = number::short(median) + &partial.unwrap_or_default();
        (RowValue::Spread(runs.values(gap.value)), note)
    });
    panel.rows.iter().find(|row| row.value.values().len() > 1)?;
    let gaps: Vec<f64> = panel.rows.iter().flat_map(|row| row.value.values()).collect();
    let x = view.amount_axis(Side::X, gap.quantity.clone(), &gaps);
    let caption = format!(
        "{} on every instance. A box spans the middle half of the runs, round their median, which \
         is printed. A whisker reaches the last run within 1.5 times the box's length.{}",
        gap.noun,
        outsiders(view)
    );
    view.row_chart("gap-distribution", caption, RowChart::new(x, vec![panel]))
}

fn to_floor(view: &View) -> Option<Draft> {
    let subject = Subject {
        quantity: Quantity::new("gap-to-floor", "Cost above the floor (%)"),
        noun: "Cost above the floor",
        value: &|sample| sample.gap_to_floor(),
        average: Average::Gaps,
        references: references::gaps_to_floor,
    };
    let caption = format!(
        "{}, which no plan that sends its tuples whole can beat, beside the best region and the \
         best plan of any kind within the nodes' memory that were found. {}",
        subject.noun,
        view.gap_method(true)
    );
    subject.rows(view, "gap-to-floor", caption, &[view.all()])
}

fn against_runtime(view: &View, gap: &Subject, method: &str) -> Option<Draft> {
    let panel = view.panel(&view.all(), |runs| {
        let seconds = runs.mean(|sample: &Sample| view.gap(sample).and(sample.seconds()));
        seconds.and_then(|seconds| gap.datum(seconds, runs)).into_iter().collect()
    });
    let gaps: Vec<f64> = panel.series.iter().flat_map(|s| &s.data).map(|d| d.y.mean).collect();
    let (x, y) =
        (view.runtime_axis(Side::X), view.amount_axis(Side::Y, gap.quantity.clone(), &gaps));
    let caption = format!("{} against mean runtime, drawn as at least 1 ms. {method}", gap.noun);
    view.chart("gap-vs-runtime", caption, Chart::new(x, y, Join::Points, vec![panel]))
}

/// Explains negative gaps, if any planner can have them.
fn outsiders(view: &View) -> String {
    let outside = view.all().only(|sample| sample.run.cost.is_some() && !sample.run.in_class);
    let planners = view.planners.iter().enumerate();
    let names = planners.filter(|(planner, _)| !outside.of(*planner).samples.is_empty());
    let names: Vec<&str> = names.map(|(_, shown)| shown.label.as_str()).collect();
    match names.as_slice() {
        [] => String::new(),
        _ => {
            format!(" No bound applies to {}, so a gap there may be negative.", names.join(" or "))
        }
    }
}
