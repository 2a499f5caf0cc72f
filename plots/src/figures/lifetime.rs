//! How long the network lasts under each plan.

use joinbench_records::NetworkState;

use super::axes::{Quantity, Side, scale_for};
use super::draft::Draft;
use super::finish::Best;
use super::subject::{Average, Subject};
use super::{references, trade};
use crate::Scale;
use crate::draw::{AxisSpec, Chart, Datum, Guide, Join, RowChart, RowPanel, Rule};
use crate::view::{Group, Milestone, Sample, View};

const INTERVALS: usize = 100;

pub fn figures(view: &View) -> Vec<Draft> {
    if !view.has_lifetimes() {
        return Vec::new();
    }
    let quantity = view.time_quantity("first-death", "First death");
    let (noun, average) =
        ("Time to the first node's death", Average::Lifetime(Milestone::FirstDeath));
    let first_death = Subject {
        references: references::ceilings,
        ..Subject::new(quantity, noun, &|sample| sample.first_death(), average)
    };
    let live = Quantity::new("live-nodes", "Live nodes (count)");
    let result_yield = Quantity::new("yield", "Result yield (%)");
    let drafts = [
        by_planner(view),
        trade::figure(view, &first_death),
        over_time(view, live, "The nodes still alive", |state| state.live_nodes as f64),
        over_time(
            view,
            result_yield,
            "The share of a central join's results that reach the sink",
            |state| 100.0 * state.result_yield,
        ),
    ];
    drafts.into_iter().flatten().chain(first_death.against_each_key(view)).collect()
}

fn by_planner(view: &View) -> Option<Draft> {
    let (example, quantity) = (view.example_point(), view.time_quantity("lifetime", "Lifetime"));
    let panel = |milestone: Milestone| {
        let (noun, references): (_, fn(&Group) -> Vec<Rule>) = match milestone {
            Milestone::FirstDeath => ("First death", references::ceilings),
            Milestone::LowYield => ("Low yield", |_| Vec::new()),
            Milestone::CutOff => ("Table cut off", |_| Vec::new()),
        };
        let (quantity, average) = (quantity.clone(), Average::Lifetime(milestone));
        let value = &|sample: &Sample| sample.reached(milestone);
        let subject = Subject { references, ..Subject::new(quantity, noun, value, average) };
        RowPanel { title: noun.to_owned(), ..subject.row_panel(view, &example, "not reached") }
    };
    let panels = Vec::from(Milestone::ALL.map(panel));
    let x = view.axis(Side::X, quantity, Scale::Linear).with_zero();
    let caption = format!(
        "Lifetime by planner{}: until the first node dies, until the yield of results falls below \
         the scenario's share, and until a table is cut off from the sink. {} A note such as (2/3) \
         marks a mean over only the runs that got that far, and ≥ a lower limit, where a run was \
         stopped first.",
        view.setting_of(&example),
        view.method(false)
    );
    let chart = RowChart { separate: true, ..RowChart::new(x, panels) };
    view.row_chart("lifetime-by-planner", caption, chart, Best::Most)
}

fn over_time(
    view: &View,
    quantity: Quantity,
    noun: &str,
    value: fn(&NetworkState) -> f64,
) -> Option<Draft> {
    let example = view.example_instance();
    let is_yield = quantity.name == "yield";
    let mut panel = view.panel(&example, |runs| {
        let lifetimes = runs.samples.iter().filter_map(|sample| sample.lifetime);
        let states = lifetimes.flat_map(|lifetime| &lifetime.timeline);
        let steps = states.map(|state| Datum::exact(state.round, value(state))).collect();
        if is_yield { averaged(steps) } else { steps }
    });
    let ends: Vec<f64> = panel.series.iter().filter_map(|s| Some(s.data.last()?.x.mean)).collect();
    let name = format!("{}-over-time", quantity.name);
    let x = view.axis(Side::X, view.time_quantity("time", "Time"), scale_for(&ends));
    let anchor = is_yield.then_some(0.0);
    let y = AxisSpec { anchor, ..view.axis(Side::Y, quantity, Scale::Linear) };
    let setting = view.setting_of(&example);
    let mut caption = format!("{noun}, over time{setting}. A line ends where its run did.");
    panel.guides = references::ceilings(&example).into_iter().map(Guide::upright).collect();
    if !panel.guides.is_empty() {
        caption += " The ceiling bounds the first death only.";
    }
    if is_yield {
        caption +=
            &format!(" A run with many changes is averaged over {INTERVALS} equal stretches.");
    }
    view.chart(&name, caption, Chart::new(x, y, Join::Steps, vec![panel]))
}

/// The mean over each of [`INTERVALS`] equal stretches of a run. After every death the yield dips
/// until the windows refill, and drawn one by one those dips would hide the trend.
fn averaged(steps: Vec<Datum>) -> Vec<Datum> {
    let Some(&last) = steps.last().filter(|last| steps.len() > INTERVALS && last.x.mean > 0.0)
    else {
        return steps;
    };
    let length = last.x.mean / INTERVALS as f64;
    let mean = |interval: usize| {
        let (start, end) = (interval as f64 * length, (interval + 1) as f64 * length);
        let overlap =
            |pair: &[Datum]| (pair[1].x.mean.min(end) - pair[0].x.mean.max(start)).max(0.0);
        let area: f64 = steps.windows(2).map(|pair| overlap(pair) * pair[0].y.mean).sum();
        Datum::exact(start, area / length)
    };
    (0..INTERVALS).map(mean).chain([last]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn averaging_weighs_each_state_by_how_long_it_held() {
        let dips =
            (0..INTERVALS).flat_map(|round| [(round as f64, 0.0), (round as f64 + 0.25, 100.0)]);
        let steps =
            dips.chain([(INTERVALS as f64, 0.0)]).map(|(x, y)| Datum::exact(x, y)).collect();
        let means: Vec<f64> = averaged(steps).iter().map(|datum| datum.y.mean).collect();
        assert_eq!(means, [vec![75.0; INTERVALS], vec![0.0]].concat());
    }
}
