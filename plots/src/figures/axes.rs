//! The titles, units and scales of axes.

use crate::draw::AxisSpec;
use crate::view::View;
use crate::{Scale, keys};

/// Linear axes suit values that span less than this ratio.
const WIDE_RATIO: f64 = 20.0;
/// A linear axis suits gaps of up to this many percent, however small the others are.
const LARGE_GAP: f64 = 250.0;
/// Reading the clock takes about this many seconds, so no shorter runtime can be told from it.
pub const INSTANT: f64 = 1e-7;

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
        let is_wide = |sizes: Vec<f64>| {
            sizes.iter().any(|&size| size > LARGE_GAP) && scale_for(&sizes) == Scale::Log
        };
        let scale = match matches!(quantity.name.as_str(), "gap" | "gap-to-floor" | "excess") {
            true if is_wide(values.iter().map(|gap| gap.abs()).collect()) => Scale::Symlog,
            true => Scale::Linear,
            false => scale_for(values),
        };
        self.axis(side, quantity, scale).with_zero()
    }

    pub(super) fn key_quantity(&self, key: &str) -> Quantity {
        let unit = keys::unit(key, self.length_unit()).map(|unit| format!(" ({unit})"));
        Quantity::new(key, keys::noun(key) + &unit.unwrap_or_default())
    }
}

/// Chooses a log scale where the positive values span a wide ratio.
pub fn scale_for(values: &[f64]) -> Scale {
    let positive = || values.iter().copied().filter(|&value| value > 0.0);
    match (positive().reduce(f64::min), positive().reduce(f64::max)) {
        (Some(least), Some(most)) if most >= WIDE_RATIO * least => Scale::Log,
        _ => Scale::Linear,
    }
}
