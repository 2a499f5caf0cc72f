//! The titles, units and scales of axes.

use crate::Scale;
use crate::draw::AxisSpec;
use crate::view::View;

/// Linear axes suit values that span less than this ratio.
const WIDE_RATIO: f64 = 20.0;
/// Shorter runtimes, in seconds, are mostly noise, which a ratio or a log axis would magnify.
pub const INSTANT: f64 = 1e-3;

#[derive(Clone, Copy)]
pub enum Side {
    X,
    Y,
}

/// What an axis measures. `name` is its CSV column, and what a user relabels it by.
#[derive(Clone)]
pub struct Quantity {
    pub name: String,
    pub title: String,
    /// Takes a value from the unit of the CSV to that of the title.
    pub factor: f64,
}

impl Quantity {
    pub fn new(name: &str, title: impl Into<String>) -> Self {
        Quantity { name: name.to_owned(), title: title.into(), factor: 1.0 }
    }

    pub fn cost() -> Self {
        Quantity::new("cost", "Cost (tuple-hops)")
    }

    pub fn runtime() -> Self {
        Quantity::new("runtime", "Runtime (s)")
    }
}

impl View<'_> {
    /// `scale` is the figure's own choice, which the user's overrides.
    pub(super) fn axis(&self, side: Side, quantity: Quantity, scale: Scale) -> AxisSpec {
        let chosen = match side {
            Side::X => self.options.x_scale,
            Side::Y => self.options.y_scale,
        };
        let title = self.options.label(&quantity.name, &quantity.title);
        let axis = AxisSpec::new(title, quantity.name, chosen.unwrap_or(scale));
        AxisSpec { factor: quantity.factor, ..axis }
    }

    pub(super) fn runtime_axis(&self, side: Side) -> AxisSpec {
        AxisSpec { least: INSTANT, ..self.axis(side, Quantity::runtime(), Scale::Log) }
    }

    /// A time in rounds. It is shown in days if all the runs agree on how long a round takes.
    pub(super) fn time_quantity(&self, name: &str, noun: &str) -> Quantity {
        let all = self.all();
        let days = all.samples.first().and_then(|first| first.days(1.0));
        match days.filter(|&days| days > 0.0 && all.count(|s| s.days(1.0) != Some(days)) == 0) {
            Some(factor) => Quantity { factor, ..Quantity::new(name, format!("{noun} (days)")) },
            None => Quantity::new(name, format!("{noun} (rounds)")),
        }
    }

    /// An axis that shows zero, unless the values need a log scale.
    pub(super) fn amount_axis(&self, side: Side, quantity: Quantity, values: &[f64]) -> AxisSpec {
        let scale = match matches!(quantity.name.as_str(), "gap" | "gap-to-floor" | "excess") {
            true if values.iter().any(|gap| gap.abs() > 250.0) => Scale::Symlog,
            true => Scale::Linear,
            false => scale_for(values),
        };
        self.axis(side, quantity, scale).with_zero()
    }

    pub(super) fn key_quantity(&self, key: &str) -> Quantity {
        if let Some((planner, setting)) = planner_setting(key) {
            return Quantity::new(
                key,
                format!("{setting} of {}", self.options.label(planner, planner)),
            );
        }
        let length = self.length_unit();
        let (name, unit) = match (key, key.rsplit('.').next().unwrap_or(key)) {
            ("network.radius", _) => ("Radio radius", length),
            ("network.nodes", _) => ("Network size", "nodes"),
            ("network.memory", _) => ("Memory per node", "tuples"),
            ("query.selectivity", _) => ("Join selectivity", "share of pairs"),
            ("energy.battery", _) => ("Battery", "J"),
            (_, "tuples" | "window") => (key, "tuples"),
            (_, "radius" | "hop_length" | "hole_radius" | "cluster_spread" | "corridor_width") => {
                (key, length)
            }
            (_, "tuple_bytes") => (key, "bytes"),
            (_, "holes" | "clusters" | "corridors" | "retries") => (key, "count"),
            _ => (key, "as in the scenario"),
        };
        Quantity::new(key, format!("{name} ({unit})"))
    }
}

/// The planner and the setting of a swept key such as `planners.rotation.max_traffic`.
pub fn planner_setting(key: &str) -> Option<(&str, &str)> {
    key.strip_prefix("planners.")?.rsplit_once('.')
}

/// Log where the positive values span a wide ratio.
pub fn scale_for(values: &[f64]) -> Scale {
    let positive = || values.iter().copied().filter(|&value| value > 0.0);
    match (positive().reduce(f64::min), positive().reduce(f64::max)) {
        (Some(least), Some(most)) if most >= WIDE_RATIO * least => Scale::Log,
        _ => Scale::Linear,
    }
}
