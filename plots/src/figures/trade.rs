//! Traffic against lifetime: what a later first death costs.

use super::axes::{Quantity, Side, scale_for};
use super::draft::Draft;
use super::references;
use super::subject::Subject;
use crate::draw::{Chart, Guide, Join, Pen, Series};
use crate::keys::planner_setting;
use crate::style;
use crate::view::{Group, Sample, View};

/// The example point, with a point for each variant of a planner and each value of its swept
/// settings.
pub fn figure(view: &View, first_death: &Subject) -> Option<Draft> {
    let example = &view.results.outline.example;
    let is_example =
        |key: &String, sample: &Sample| sample.record.point.get(key) == example.get(key);
    let runs = view.all().only(|sample| {
        let family = style::family(&sample.record.run.planner);
        let is_own = |key| planner_setting(key).is_some_and(|it| style::family(it.0) == family);
        view.swept().iter().all(|swept| is_own(&swept.key) || is_example(&swept.key, sample))
    });
    let mut panel = view.panel(&runs, |runs| {
        let point = |runs: &Group| {
            let cost = runs.mean(|sample| sample.first_death().and(sample.run.cost))?;
            first_death.datum(cost, runs)
        };
        view.split(runs, &view.varied()).iter().filter_map(point).collect()
    });
    let data = || panel.series.iter().flat_map(|series| &series.data);
    data().nth(1)?;
    let (costs, rounds): (Vec<f64>, Vec<f64>) = data().map(|it| (it.x.mean, it.y.mean)).unzip();
    let ceilings = references::ceilings(&view.example_point()).into_iter().map(Guide::level);
    panel.guides = ceilings.chain(trades(view, &panel.series)).collect();
    let x = view.axis(Side::X, Quantity::cost(), scale_for(&costs));
    let y = view.amount_axis(Side::Y, first_death.quantity.clone(), &rounds);
    let mut caption = format!(
        "The first death against the traffic of a round{}. Up and to the left is better. {}",
        view.setting_of(&view.example_point()),
        view.method(false)
    );
    if panel.series.iter().any(|series| series.data.len() > 1) {
        caption += " A planner whose own setting is swept has a point for every value of it.";
    }
    view.chart("traffic-vs-lifetime", caption, Chart::new(x, y, Join::Points, vec![panel]))
}

/// A line through the variants of each planner that has several.
fn trades(view: &View, series: &[Series]) -> Vec<Guide> {
    let mut series: Vec<&Series> = series.iter().filter(|it| !it.data.is_empty()).collect();
    series.sort_by_key(|series| style::family(&series.name));
    let families = series.chunk_by(|a, b| style::family(&a.name) == style::family(&b.name));
    let line = |variants: &[&Series]| {
        let data = variants.iter().flat_map(|variant| &variant.data);
        let mut values: Vec<(f64, f64)> = data.map(|it| (it.x.mean, it.y.mean)).collect();
        values.sort_by(|a, b| a.0.total_cmp(&b.0));
        let family = style::family(&variants[0].name);
        let label = format!("variants of {}", view.options.label(family, family));
        Guide { label, pen: Pen::solid(variants[0].style.colour.tint(0.5), 0.9), values }
    };
    families.map(line).filter(|line| line.values.len() > 1).collect()
}
