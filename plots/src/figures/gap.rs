use super::Draft;
use super::against::Subject;
use super::axes::{Quantity, Side};
use crate::Scale;
use crate::draw::{Chart, Datum, Join};
use crate::view::{Sample, View};

pub fn figures(view: &View) -> Vec<Draft> {
    let noun = format!("Gap to the {}", view.reference(&view.all()));
    let gap = |sample: &Sample| view.gap(sample);
    let subject = Subject { quantity: view.gap_quantity(), noun: &noun, value: &gap };
    let method = view.method(true) + &outsiders(view);

    let caption = format!("{noun}, by planner. {method}");
    let by_planner = subject.rows(view, "gap-by-planner", caption, &[view.all()]);
    let by_runtime = against_runtime(view, format!("{noun} against runtime. {method}"));
    by_planner.into_iter().chain(subject.against_each_key(view)).chain(by_runtime).collect()
}

fn against_runtime(view: &View, caption: String) -> Option<Draft> {
    let panel = view.panel(&view.all(), |runs| {
        let runs = runs.only(|sample| view.gap(sample).is_some() && sample.run.seconds > 0.0);
        let means = runs.mean(|sample| sample.seconds()).zip(runs.mean(|sample| view.gap(sample)));
        means.map(|(x, y)| Datum { x, y }).into_iter().collect()
    });
    let gaps: Vec<f64> = panel.series.iter().flat_map(|s| &s.data).map(|d| d.y.mean).collect();
    let x = view.axis(Side::X, Quantity::runtime(), Scale::Log);
    let y = view.amount_axis(Side::Y, view.gap_quantity(), &gaps);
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
