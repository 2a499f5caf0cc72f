//! How long planners take, and performance profiles.

use std::collections::{HashMap, HashSet};

use joinbench_records::{BestKnown, Status};

use super::axes::{INSTANT, Quantity, Side};
use super::draft::Draft;
use super::subject::{Average, Subject};
use crate::draw::{Chart, Datum, Join, is_drawable};
use crate::tables::growth;
use crate::view::{Group, Sample, View};
use crate::{Scale, number};

pub fn figures(view: &View) -> Vec<Draft> {
    let cost = profile(view, "cost", "Cost ÷ least cost (ratio)", |sample| sample.run.cost);
    let runtime = profile(view, "runtime", "Runtime ÷ least runtime (ratio)", |sample| {
        Some(sample.seconds()?.max(INSTANT)).filter(|_| sample.run.status != Status::TimeLimit)
    });
    [against_size(view), cost, runtime].into_iter().flatten().collect()
}

fn against_size(view: &View) -> Option<Draft> {
    let finished = growth::finished(view);
    let value =
        |sample: &Sample| sample.seconds().filter(|_| sample.run.status != Status::TimeLimit);
    let runtime = Subject::new(Quantity::runtime(), "Runtime", &value, Average::Arithmetic);
    let built = view.all().only(|sample| sample.record.setting.network.nodes > 0);
    let mut panel = runtime.line_panel(view, &built, |s| s.record.setting.network.nodes as f64);
    panel.series.iter().find(|series| series.data.len() > 1)?;
    let mut fit = "";
    for (planner, series) in panel.series.iter_mut().enumerate() {
        if let Some(exponent) = growth::exponent(&finished.of(planner)) {
            series.label += &format!(", b = {}", number::fixed(exponent.mean, 2));
            fit = ", with the exponent b of a fitted a·nᵇ";
        }
    }
    let x = view.axis(Side::X, view.key_quantity("network.nodes"), Scale::Log);
    let y = view.runtime_axis(Side::Y);
    let caption = format!(
        "Runtime against network size n{fit}. Runs stopped by the time limit count as missing. {}",
        view.method(false)
    );
    view.chart("runtime-vs-size", caption, Chart::new(x, y, Join::Lines, vec![panel]))
}

/// Dolan and Moré's profile: the share of instances on which a planner is within a given ratio
/// of the best of those shown. A run without a value is never within any.
fn profile(
    view: &View,
    name: &str,
    title: &str,
    value: fn(&Sample) -> Option<f64>,
) -> Option<Draft> {
    let all = view.all();
    let instances = all.samples.iter().map(|sample| sample.instance).collect::<HashSet<_>>().len();
    if instances < 2 {
        return None;
    }
    let mut least: HashMap<usize, f64> = HashMap::new();
    for (instance, value) in all.samples.iter().filter_map(|s| Some((s.instance, value(s)?))) {
        least.entry(instance).and_modify(|least| *least = least.min(value)).or_insert(value);
    }
    let ratio = |sample: &&Sample| {
        let (value, least) = (value(sample)?, least[&sample.instance]);
        let is_tied = value <= least * (1.0 + BestKnown::TOLERANCE);
        Some(if is_tied { 1.0 } else { value / least }).filter(|&ratio| is_drawable(ratio))
    };
    let worst = all.samples.iter().filter_map(ratio).reduce(f64::max)?;
    let end = (worst * worst.powf(0.05)).max(1.01);
    let steps = |runs: &Group| {
        profile_steps(runs.samples.iter().filter_map(ratio).collect(), instances, end)
    };

    let scale = if worst > 2.0 { Scale::Log } else { Scale::Linear };
    let x = view.axis(Side::X, Quantity::new("ratio", title), scale);
    let y =
        view.axis(Side::Y, Quantity::new("share", "Instances within the ratio (%)"), Scale::Linear);
    let caption = format!(
        "Dolan-Moré performance profile of {name} over {instances} instances. Higher is better. \
         A planner that gave no result on some never reaches 100%."
    );
    let chart = Chart::new(x, y.with_zero(), Join::Steps, vec![view.panel(&all, steps)]);
    view.chart(&format!("profile-{name}"), caption, chart)
}

fn profile_steps(mut ratios: Vec<f64>, instances: usize, end: f64) -> Vec<Datum> {
    ratios.sort_by(f64::total_cmp);
    let mut places: Vec<f64> =
        [1.0].into_iter().chain(ratios.iter().copied()).chain([end]).collect();
    places.dedup();
    let share =
        |place: f64| ratios.partition_point(|&ratio| ratio <= place) as f64 / instances as f64;
    places.into_iter().map(|place| Datum::exact(place, 100.0 * share(place))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_profile_counts_ties_and_never_counts_failures() {
        let steps = profile_steps(vec![3.0, 1.0, 1.0], 4, 5.0);
        let steps: Vec<_> = steps.iter().map(|datum| (datum.x.mean, datum.y.mean)).collect();
        assert_eq!(steps, [(1.0, 50.0), (3.0, 75.0), (5.0, 75.0)]);
    }
}
