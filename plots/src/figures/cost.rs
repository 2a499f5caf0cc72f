//! What plans cost: against the swept keys, by term, against the simulator, and over time.

use std::collections::HashMap;

use joinbench_records::{CostTerms, Run};

use super::axes::{INSTANT, Quantity, Side, scale_for};
use super::draft::Draft;
use super::finish::Best;
use super::panels::missing_row;
use super::references::{self, OTHER_BOUND, REGION_BOUND};
use super::subject::{Average, Subject};
use crate::draw::{
    AxisSpec, Chart, Colour, Datum, Entry, Guide, Join, RowChart, RowPanel, RowValue, Rule, Swatch,
    is_drawable,
};
use crate::view::{Group, Sample, View};
use crate::{Scale, number};

type Term = (&'static str, Colour, fn(CostTerms) -> f64);

/// Neighbours differ in lightness, so that the parts stay apart in greyscale.
const TERMS: [Term; 5] = [
    ("routing R", Colour(0x004488), |terms| terms.route_r),
    ("routing S", Colour(0x6699cc), |terms| terms.route_s),
    ("in the region", Colour(0xeecc66), |terms| terms.spread),
    ("results", Colour(0x994455), |terms| terms.results),
    ("fetch", Colour(0xee99aa), |terms| terms.fetch),
];

pub fn figures(view: &View) -> Vec<Draft> {
    let others = [by_term(view), predicted_against_simulated(view), over_time(view)];
    against_each_key(view, references::costs)
        .into_iter()
        .chain(others.into_iter().flatten())
        .collect()
}

fn against_each_key(view: &View, references: fn(&Group) -> Vec<Rule>) -> Vec<Draft> {
    let cost = Subject {
        references,
        ..Subject::new(Quantity::cost(), "Cost", &|sample| sample.run.cost, Average::Arithmetic)
    };
    cost.against_each_key(view)
}

pub fn relative_to(view: &View, planner: usize) -> Vec<Draft> {
    let label = &view.planners[planner].label;
    let rivals: HashMap<usize, &Sample> =
        view.all().of(planner).samples.into_iter().map(|rival| (rival.instance, rival)).collect();
    let quantity = Quantity::new("excess", format!("Cost above {label} (%)"));
    let noun = format!("Cost above that of {label} on the same networks,");
    let value = |sample: &Sample| sample.percent_above(rivals.get(&sample.instance)?);
    let excess = Subject::new(quantity, &noun, &value, Average::Gaps);
    // These planners come so near the best region that its line would only blur theirs.
    let bounds = |group: &Group| {
        let is_bound = |rule: &Rule| !rule.label.starts_with("best");
        references::costs(group).into_iter().filter(is_bound).collect()
    };
    against_each_key(view, bounds).into_iter().chain(excess.against_each_key(view)).collect()
}

fn by_term(view: &View) -> Option<Draft> {
    let example = view.example_point();
    example.mean(|sample| sample.run.cost)?;
    let fetches = example.count(|s| s.run.terms.is_some_and(|terms| terms.fetch > 0.0)) > 0;
    let terms = &TERMS[..TERMS.len() - usize::from(!fetches)];
    let stack = |runs: &Group| {
        let part =
            |&(_, colour, term): &Term| Some((runs.mean(|s| s.run.terms.map(term))?.mean, colour));
        match terms.iter().map(part).collect::<Option<Vec<_>>>() {
            Some(parts) => {
                let total = number::short(parts.iter().map(|(part, _)| part).sum());
                (RowValue::Stack(parts), total)
            }
            None => missing_row(runs, "none"),
        }
    };
    // Stacked parts add up only on a linear axis, whatever the user chose for the others.
    let x = view.axis(Side::X, Quantity::cost(), Scale::Linear);
    let x = AxisSpec { scale: Scale::Linear, anchor: Some(0.0), ..x };
    let parts =
        terms.iter().map(|&(label, colour, _)| Entry::new(label, Swatch::Block(colour))).collect();
    let panel = RowPanel { rules: references::costs(&example), ..view.row_panel(&example, stack) };
    let chart = RowChart { parts, notes_title: "Total", ..RowChart::new(x, vec![panel]) };
    let caption = format!(
        "Cost by term{}: routing each table to its entry, crossing the join region, and \
         routing the results to the sink.{}",
        view.setting_of(&example),
        if fetches { " A semi-join then fetches the tuples that have a match." } else { "" }
    );
    view.row_chart("cost-by-term", caption, chart, Best::Least)
}

fn predicted_against_simulated(view: &View) -> Option<Draft> {
    let datum = |sample: &&Sample| {
        Some(Datum::exact(sample.run.cost?, sample.run.simulated.as_ref()?.transmissions as f64))
    };
    let all = view.all();
    let values: Vec<f64> = all
        .samples
        .iter()
        .filter_map(datum)
        .flat_map(|d| [d.x.mean, d.y.mean])
        .filter(|&value| is_drawable(value))
        .collect();
    let ends = [values.iter().copied().reduce(f64::min)?, values.iter().copied().reduce(f64::max)?];
    let scale = scale_for(&values);
    let x = view.axis(Side::X, Quantity::new("predicted", "Predicted cost (tuple-hops)"), scale);
    let y = view.axis(Side::Y, Quantity::new("simulated", "Simulated (transmissions)"), scale);
    let mut panel = view.panel(&all, |runs| runs.samples.iter().filter_map(datum).collect());
    // Many points, since the line of equality bends where the two scales differ.
    let along =
        (0..=60).map(|step| ends[0] + (ends[1] - ends[0]) * (f64::from(step) / 60.0).powi(4));
    let values = along.map(|value| (value, value)).collect();
    panel.guides.push(Guide { label: "equal".to_owned(), pen: OTHER_BOUND, values });
    let chart = Chart::new(x, y, Join::Points, vec![panel]);
    let caption = "The evaluator's cost against the transmissions that the simulator counted. \
                   One point is one run.";
    view.chart("predicted-vs-simulated", caption.to_owned(), chart)
}

fn over_time(view: &View) -> Option<Draft> {
    let example = view.example_instance();
    let times = example.samples.iter().flat_map(|s| held_plans(s.run)).map(|step| step.x.mean);
    let end = 2.0 * times.filter(|&time| is_drawable(2.0 * time)).reduce(f64::max)?.max(INSTANT);
    let mut panel = view.panel(&example, |runs| {
        runs.samples
            .iter()
            .flat_map(|sample| {
                let mut steps = held_plans(sample.run);
                steps.extend(steps.last().map(|last| Datum::exact(end, last.y.mean)));
                steps
            })
            .collect()
    });
    let costs: Vec<f64> = panel.series.iter().flat_map(|s| &s.data).map(|d| d.y.mean).collect();

    let best_known = example.samples.first()?.best_known;
    let mut rules = references::costs(&example);
    if let Some(value) =
        best_known.lower_bound.filter(|_| rules.is_empty() || !best_known.is_proven())
    {
        let label = if best_known.is_proven() { "best region" } else { "bound on regions" };
        rules.push(Rule { label: label.to_owned(), pen: REGION_BOUND, value });
    }
    panel.guides = rules.into_iter().map(Guide::level).collect();
    let (x, y) =
        (view.runtime_axis(Side::X), view.axis(Side::Y, Quantity::cost(), scale_for(&costs)));
    let caption = format!(
        "The cost of each planner's best plan so far{}, down to the plan that it returned. A \
         geometric planner judges by its model, so it may pass over cheaper plans, which are not drawn.",
        view.setting_of(&example)
    );
    view.chart("cost-over-time", caption, Chart::new(x, y, Join::Steps, vec![panel]))
}

/// The steps that lowered the cost on the way to the plan that the run returned.
fn held_plans(run: &Run) -> Vec<Datum> {
    let Some(cost) = run.cost else { return Vec::new() };
    let held = run.trace.iter().filter(|step| step.cost >= cost);
    let mut steps: Vec<Datum> = held.map(|step| Datum::exact(step.seconds, step.cost)).collect();
    let last = steps.last().map_or(0.0, |last| last.x.mean);
    steps.push(Datum::exact(run.seconds.max(last), cost));
    steps.dedup_by(|later, best| later.y.mean >= best.y.mean);
    steps
}
