use joinbench_records::{Lifetime, NetworkState};

use super::against::{Subject, means};
use super::axes::{Quantity, Side, scale_for};
use super::{Draft, mean_row, plain_rows};
use crate::Scale;
use crate::draw::{AxisSpec, Chart, Datum, Join, RowPanel};
use crate::view::{Sample, View};

type Ending = (&'static str, fn(&Lifetime) -> Option<f64>);

const ENDINGS: [Ending; 3] = [
    ("First death", |lifetime| lifetime.first_death),
    ("Low yield", |lifetime| lifetime.low_yield),
    ("Table cut off", |lifetime| lifetime.cut_off),
];

pub fn figures(view: &View) -> Vec<Draft> {
    if view.all().count(|sample| sample.record.lifetime.is_some()) == 0 {
        return Vec::new();
    }
    let live = Quantity::new("live-nodes", "Live nodes (count)");
    let result_yield = Quantity::new("yield", "Result yield (%)");
    let drafts = [
        by_planner(view),
        over_time(view, live, "The nodes still alive", |state| state.live_nodes as f64),
        over_time(
            view,
            result_yield,
            "The share of a central join's results that reach the sink",
            |state| 100.0 * state.result_yield,
        ),
    ];
    let first_death = Subject {
        quantity: Quantity::new("first-death", "First death (rounds)"),
        noun: "Time to the first node's death",
        value: &|sample| sample.first_death(),
    };
    drafts.into_iter().flatten().chain(first_death.against_each_key(view)).collect()
}

fn by_planner(view: &View) -> Option<Draft> {
    let example = view.example_point();
    let panel = |(title, ending): Ending| {
        let rounds = |sample: &Sample| ending(sample.record.lifetime.as_ref()?);
        let panel = view.row_panel(&example, |runs| mean_row(runs, rounds, "not reached"));
        RowPanel { title: title.to_owned(), ..panel }
    };
    let panels = Vec::from(ENDINGS.map(panel));
    let values = means(panels.iter().flat_map(|panel| &panel.rows).map(|row| &row.value));
    let x = view.amount_axis(Side::X, Quantity::new("lifetime", "Lifetime (rounds)"), &values);
    let setting = view.setting_of(&example);
    let caption = format!(
        "Lifetime by planner{setting}: until the first node dies, until the yield of results falls \
         below the scenario's share, and until a table is cut off from the sink. {} A note such as \
         (2/3) marks a mean over only the runs that got that far.",
        view.method(false)
    );
    view.row_chart("lifetime-by-planner", caption, plain_rows(x, panels))
}

fn over_time(
    view: &View,
    quantity: Quantity,
    noun: &str,
    value: fn(&NetworkState) -> f64,
) -> Option<Draft> {
    let example = view.example_instance();
    let panel = view.panel(&example, |runs| {
        let lifetimes = runs.samples.iter().filter_map(|sample| sample.record.lifetime.as_ref());
        let states = lifetimes.flat_map(|lifetime| &lifetime.timeline);
        states.map(|state| Datum::exact(state.round, value(state))).collect()
    });
    let ends: Vec<f64> = panel.series.iter().filter_map(|s| Some(s.data.last()?.x.mean)).collect();
    let name = format!("{}-over-time", quantity.name);
    let x = view.axis(Side::X, Quantity::new("time", "Time (rounds)"), scale_for(&ends));
    let anchor = (quantity.name == "yield").then_some(0.0);
    let y = AxisSpec { anchor, ..view.axis(Side::Y, quantity, Scale::Linear) };
    let setting = view.setting_of(&example);
    let caption = format!("{noun}, over time{setting}. A line ends where its run did.");
    view.chart(&name, caption, Chart::new(x, y, Join::Steps, vec![panel]))
}
