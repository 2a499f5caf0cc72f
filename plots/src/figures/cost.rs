use std::collections::HashMap;

use joinbench_geometry::Point;
use joinbench_records::CostTerms;

use super::against::Subject;
use super::axes::{Quantity, Side, scale_for};
use super::{Draft, why_missing};
use crate::draw::{AxisSpec, Chart, Colour, Datum, Entry, Join, RowChart, RowValue, Swatch};
use crate::view::{Group, Sample, View, excess_percents};
use crate::{Scale, number};

type Term = (&'static str, Colour, fn(CostTerms) -> f64);

/// Neighbours differ in lightness, so that the parts stay apart in greyscale.
const TERMS: [Term; 4] = [
    ("routing R", Colour(0x004488), |terms| terms.route_r),
    ("routing S", Colour(0x6699cc), |terms| terms.route_s),
    ("in the region", Colour(0xeecc66), |terms| terms.spread),
    ("results", Colour(0x994455), |terms| terms.results),
];

pub fn figures(view: &View) -> Vec<Draft> {
    let others = [by_term(view), predicted_against_simulated(view), over_time(view)];
    against_each_key(view).into_iter().chain(others.into_iter().flatten()).collect()
}

fn against_each_key(view: &View) -> Vec<Draft> {
    let cost = |sample: &Sample| sample.run.cost;
    Subject { quantity: Quantity::cost(), noun: "Cost", value: &cost }.against_each_key(view)
}

pub fn relative_to(view: &View, planner: usize) -> Vec<Draft> {
    let label = &view.planners[planner].label;
    let pairs = (0..view.planners.len()).map(|other| view.all().pairs(other, planner));
    let percents = pairs.flat_map(|pairs| excess_percents(&pairs));
    let percents: HashMap<_, _> =
        percents.map(|(run, percent)| ((run.planner, run.instance), percent)).collect();
    let excess = Subject {
        quantity: Quantity::new("excess", format!("Cost above {label} (%)")),
        noun: &format!("Cost above that of {label} on the same networks,"),
        value: &|sample| percents.get(&(sample.planner, sample.instance)).copied(),
    };
    against_each_key(view).into_iter().chain(excess.against_each_key(view)).collect()
}

fn by_term(view: &View) -> Option<Draft> {
    let example = view.example_point();
    example.mean(|sample| sample.run.cost)?;
    let stack = |runs: &Group| {
        let part =
            |&(_, colour, term): &Term| Some((runs.mean(|s| s.run.terms.map(term))?.mean, colour));
        match TERMS.iter().map(part).collect::<Option<Vec<_>>>() {
            Some(parts) => {
                let total = number::short(parts.iter().map(|(part, _)| part).sum());
                (RowValue::Stack(parts), total)
            }
            None => (RowValue::Missing, why_missing(runs, "none")),
        }
    };
    // Stacked parts add up only on a linear axis, whatever the user chose for the others.
    let x = view.axis(Side::X, Quantity::cost(), Scale::Linear);
    let x = AxisSpec { scale: Scale::Linear, anchor: Some(0.0), ..x };
    let legend = TERMS.map(|(label, colour, _)| Entry::new(label, Swatch::Block(colour))).to_vec();
    let chart =
        RowChart { x, panels: vec![view.row_panel(&example, stack)], legend, separate: false };
    let caption = format!(
        "Mean cost by term{}: routing each table to its entry, crossing the join region, and \
         routing the results to the sink.",
        view.setting_of(&example)
    );
    view.row_chart("cost-by-term", caption, chart)
}

fn predicted_against_simulated(view: &View) -> Option<Draft> {
    let datum = |sample: &&Sample| {
        Some(Datum::exact(sample.run.cost?, sample.run.simulated.as_ref()?.transmissions as f64))
    };
    let all = view.all();
    let values: Vec<f64> =
        all.samples.iter().filter_map(datum).flat_map(|d| [d.x.mean, d.y.mean]).collect();
    let ends = [values.iter().copied().reduce(f64::min)?, values.iter().copied().reduce(f64::max)?];
    let scale = scale_for(&values);
    let x = view.axis(Side::X, Quantity::new("predicted", "Predicted cost (tuple-hops)"), scale);
    let y = view.axis(Side::Y, Quantity::new("simulated", "Simulated (transmissions)"), scale);
    let panel = view.panel(&all, |runs| runs.samples.iter().filter_map(datum).collect());
    let mut chart = Chart::new(x, y, Join::Points, vec![panel]);
    // Many points, since the line of equality bends where the two scales differ.
    let along =
        (0..=60).map(|step| ends[0] + (ends[1] - ends[0]) * (f64::from(step) / 60.0).powi(4));
    chart.guide = Some(("equal".to_owned(), along.map(|value| Point::new(value, value)).collect()));
    let caption = "The evaluator's cost against the transmissions that the simulator counted. \
                   One point is one run.";
    view.chart("predicted-vs-simulated", caption.to_owned(), chart)
}

fn over_time(view: &View) -> Option<Draft> {
    let example = view.example_instance();
    let steps =
        || example.samples.iter().flat_map(|s| &s.run.trace).filter(|step| step.seconds > 0.0);
    let start = steps().map(|step| step.seconds).reduce(f64::min)?;
    let end = 2.0 * steps().map(|step| step.seconds).reduce(f64::max)?;
    let panel = view.panel(&example, |runs| {
        let trace = runs.samples.iter().flat_map(|sample| &sample.run.trace);
        let mut data: Vec<_> =
            trace.map(|step| Datum::exact(step.seconds.max(start), step.cost)).collect();
        data.extend(data.last().map(|last| Datum::exact(end, last.y.mean)));
        data
    });
    let costs: Vec<f64> = steps().map(|step| step.cost).collect();
    let x = view.axis(Side::X, Quantity::runtime(), Scale::Log);
    let y = view.axis(Side::Y, Quantity::cost(), scale_for(&costs));
    let mut chart = Chart::new(x, y, Join::Steps, vec![panel]);
    let standing = example.samples.first()?.standing;
    let label = if standing.is_proven() { "optimum" } else { "lower bound" };
    chart.guide = (standing.lower_bound)
        .map(|bound| (label.to_owned(), vec![Point::new(start, bound), Point::new(end, bound)]));
    let caption = format!(
        "The cost of each planner's best plan so far{}. A geometric planner goes by its model, so \
         its cost on the network can rise.",
        view.setting_of(&example)
    );
    view.chart("cost-over-time", caption, chart)
}
