//! A plotters range that is linear, log or symlog, and whose labels never touch.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::{IntoLogRange, LogCoord, Ranged};

use super::font::Font;
use super::ticks::{self, Ticks};
use super::{GUTTER, text};
use crate::Scale;

/// The share of the data's range left blank at each end, so that markers clear the frame.
const PADDING: f64 = 0.05;
/// No axis reaches further, or tells smaller sizes than its inverse from zero. Within that, no sum
/// or ratio of its ends overflows, on which plotters would count ticks without end.
pub const LARGEST: f64 = 1e100;

/// Whether an axis can show the value.
pub fn is_drawable(value: f64) -> bool {
    value.abs() <= LARGEST
}

/// An axis as a figure asks for it.
#[derive(Clone, Debug)]
pub struct AxisSpec {
    pub title: String,
    /// The heading of its column in the figure's CSV.
    pub column: String,
    pub scale: Scale,
    /// A value to keep in view, such as zero.
    pub anchor: Option<f64>,
    /// Smaller values are drawn at this one.
    pub least: f64,
    /// What a value is multiplied by to be in the title's unit.
    pub factor: f64,
}

impl AxisSpec {
    pub fn new(title: String, column: String, scale: Scale) -> Self {
        AxisSpec { title, column, scale, anchor: None, least: f64::NEG_INFINITY, factor: 1.0 }
    }

    pub fn with_zero(self) -> Self {
        AxisSpec { anchor: Some(0.0), ..self }
    }
}

#[derive(Clone, Debug)]
pub struct Axis {
    scale: Scale,
    /// A symlog axis is linear below about this size.
    knee: f64,
    low: f64,
    high: f64,
    least: f64,
    factor: f64,
    /// The choices of ticks, from dense to sparse. The first is drawn.
    ticks: Vec<Ticks>,
}

impl Axis {
    /// A linear axis without ticks.
    pub fn bare(low: f64, high: f64) -> Axis {
        let (least, ticks) = (f64::NEG_INFINITY, Vec::new());
        Axis { scale: Scale::Linear, knee: 1.0, low, high, least, factor: 1.0, ticks }
    }

    pub fn between(low: f64, high: f64, scale: Scale) -> Axis {
        Axis { scale, ..Axis::bare(low, high) }.with_round_ticks()
    }

    /// The labels stand at 0, 1, 2 and so on.
    pub fn of_labels(labels: &[String]) -> Axis {
        let all = || labels.iter().enumerate().map(|(place, label)| (place as f64, label.clone()));
        let strides = (1..=labels.len()).take_while(|&stride| stride <= 100);
        let ticks = strides.map(|stride| all().step_by(stride).collect()).collect();
        Axis { ticks, ..Axis::bare(-0.5, labels.len() as f64 - 0.5) }
    }

    /// Holds every value, and the ends of intervals where the scale can. A log scale would lose
    /// values of zero or less, so with those it becomes symlog.
    pub fn fit(spec: &AxisSpec, values: &[f64], ends: &[f64]) -> Axis {
        let shown = |values: &[f64]| -> Vec<f64> {
            let drawable = values.iter().filter(|&&value| is_drawable(value));
            let scaled = drawable.map(|value| value.max(spec.least) * spec.factor);
            scaled.map(|value| if value.abs() * LARGEST < 1.0 { 0.0 } else { value }).collect()
        };
        let (values, others) = (shown(values), shown(&[ends, spec.anchor.as_slice()].concat()));
        let loggable = !values.is_empty() && values.iter().all(|&value| value > 0.0);
        let scale = if spec.scale == Scale::Log && !loggable { Scale::Symlog } else { spec.scale };
        let others = others.iter().filter(|&&other| scale != Scale::Log || other > 0.0);
        let (low, high) = (values.iter().chain(others))
            .fold(None, |range, &v| Some(range.map_or((v, v), |(l, h)| (v.min(l), v.max(h)))))
            .unwrap_or((0.0, 1.0));
        // Three decades at most, and none that holds no value.
        let largest = high.abs().max(low.abs());
        let sizes = values.iter().map(|value| value.abs()).filter(|&size| size > 0.0);
        let decade = |smallest: f64| smallest.log10().floor().max(largest.log10().ceil() - 3.0);
        let knee = sizes.reduce(f64::min).map_or(1.0, |smallest| 10f64.powf(decade(smallest)));
        let (least, factor) = (spec.least, spec.factor);
        Axis { scale, knee, least, factor, ..Axis::bare(low, high) }.padded().with_round_ticks()
    }

    fn padded(self) -> Axis {
        let (mut low, mut high) = (self.forward(self.low), self.forward(self.high));
        if self.high - self.low <= 1e-9 * self.high.abs() {
            (low, high) = match self.scale {
                Scale::Linear if high == 0.0 => (0.0, 1.0),
                Scale::Linear => (low - 0.1 * low.abs(), high + 0.1 * high.abs()),
                Scale::Log | Scale::Symlog => (low - 0.5, high + 0.5),
            };
        }
        let padding = PADDING * (high - low);
        Axis { low: self.backward(low - padding), high: self.backward(high + padding), ..self }
    }

    fn with_round_ticks(self) -> Axis {
        let mut ticks = match self.scale {
            Scale::Linear => Vec::new(),
            Scale::Log => ticks::log(self.low, self.high),
            Scale::Symlog => ticks::symlog(self.knee, self.high.abs().max(self.low.abs())),
        };
        let keep_inside = |ticks: &mut Vec<Ticks>| {
            let range = self.low.max(self.least * self.factor * (1.0 - 1e-9))..=self.high;
            ticks.iter_mut().for_each(|set| set.retain(|(value, _)| range.contains(value)));
        };
        keep_inside(&mut ticks);
        if ticks.iter().all(|set| set.len() < 2) {
            ticks = ticks::linear(self.low, self.high);
            keep_inside(&mut ticks);
        }
        ticks.iter_mut().flatten().for_each(|(value, _)| *value /= self.factor);
        Axis { ticks, ..self }
    }

    fn forward(&self, value: f64) -> f64 {
        match self.scale {
            Scale::Linear => value,
            Scale::Log => value.log10(),
            Scale::Symlog => (2.0 * value / self.knee).asinh(),
        }
    }

    fn backward(&self, place: f64) -> f64 {
        match self.scale {
            Scale::Linear => place,
            Scale::Log => 10f64.powf(place),
            Scale::Symlog => place.sinh() * self.knee / 2.0,
        }
    }

    /// The value that lies this share of the way along.
    pub fn at(&self, share: f64) -> f64 {
        let (low, high) = (self.forward(self.low), self.forward(self.high));
        self.backward(low + share * (high - low)) / self.factor
    }

    pub fn is_linear(&self) -> bool {
        self.scale == Scale::Linear
    }

    /// The title, which names the scale when that is not evident from the ticks.
    pub fn title(&self, spec: &AxisSpec) -> String {
        match self.scale {
            Scale::Symlog => format!("{}, symlog", spec.title),
            Scale::Linear | Scale::Log => spec.title.clone(),
        }
    }

    /// The width of the widest label that it may get.
    pub fn label_width(&self, font: &Font) -> f64 {
        font.widest(self.ticks.iter().flatten().map(|(_, label)| label))
    }

    pub fn label(&self, tick: f64) -> String {
        let found = self.ticks.iter().flatten().find(|(value, _)| *value == tick);
        found.map(|(_, label)| label.clone()).unwrap_or_default()
    }

    pub fn ticked_across(self, length: f64, font: &Font) -> Axis {
        self.ticked(length, |label| font.width(label), 6.0, GUTTER / 2.0 - 0.5)
    }

    pub fn ticked_upward(self, length: f64) -> Axis {
        // Any lower, and a label would meet the first one under the frame.
        self.ticked(length, |_| text::LINE, 4.0, 2.5)
    }

    /// Keeps the densest ticks whose labels stay `spacing` apart, and pass neither end by more than
    /// `overhang`.
    fn ticked(
        self,
        length: f64,
        extent: impl Fn(&str) -> f64,
        spacing: f64,
        overhang: f64,
    ) -> Axis {
        const STEPS: i32 = 100_000;
        let span = |(value, label): &(f64, String)| {
            let middle = f64::from(self.map(value, (0, STEPS))) / f64::from(STEPS) * length;
            (middle - extent(label) / 2.0, middle + extent(label) / 2.0)
        };
        let mut sets = self.ticks.clone();
        for set in &mut sets {
            set.retain(|tick| span(tick).0 >= -overhang && span(tick).1 <= length + overhang);
        }
        sets.retain(|set| set.windows(2).all(|two| span(&two[0]).1 + spacing <= span(&two[1]).0));
        let with = |least: usize| sets.iter().find(|set| set.len() >= least).cloned();
        Axis { ticks: with(2).or(with(1)).into_iter().collect(), ..self }
    }
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    /// Only the ends of intervals can be outside. They stop at the frame.
    fn map(&self, value: &f64, limit: (i32, i32)) -> i32 {
        let value = if value.is_finite() { value.max(self.least) } else { *value };
        let value = (value * self.factor).max(self.low).min(self.high);
        match self.scale {
            Scale::Log => LogCoord::from((self.low..self.high).log_scale()).map(&value, limit),
            Scale::Linear | Scale::Symlog => {
                RangedCoordf64::from(self.forward(self.low)..self.forward(self.high))
                    .map(&self.forward(value), limit)
            }
        }
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let ticks = self.ticks.first().filter(|_| !hint.weight().allow_light_points());
        ticks.into_iter().flatten().map(|&(value, _)| value).collect()
    }

    fn range(&self) -> Range<f64> {
        self.low / self.factor..self.high / self.factor
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spec(scale: Scale) -> AxisSpec {
        AxisSpec::new(String::new(), String::new(), scale)
    }

    fn labels(axis: &Axis) -> Vec<String> {
        let axis = axis.clone().ticked_across(200.0, &Font::default());
        axis.ticks.concat().into_iter().map(|(_, label)| label).collect()
    }

    #[test]
    fn every_range_keeps_its_values_inside_and_gets_distinct_ticks() {
        let ranges: [&[f64]; 10] = [
            &[0.0],
            &[7.0],
            &[0.13, 0.18],
            &[1e-6, 1e-2],
            &[-60.0, 0.0, 9000.0],
            &[4_000_000.0, 4_000_030.0],
            &[1e-12, 3e-12],
            &[1e-9, 1e18],
            &[-5.0, -4.0],
            &[1e-99, 1e99],
        ];
        for values in ranges {
            for scale in [Scale::Linear, Scale::Log, Scale::Symlog] {
                let axis = Axis::fit(&spec(scale), values, &[]);
                assert!(values.iter().all(|value| (10..990).contains(&axis.map(value, (0, 1000)))));
                let labels = labels(&axis);
                assert!(labels.len() >= 2, "{values:?} on {scale:?}");
                assert!(labels.windows(2).all(|pair| pair[0] != pair[1]));
            }
        }
    }

    #[test]
    fn a_short_symlog_axis_still_has_ticks() {
        let axis = Axis::fit(&spec(Scale::Symlog), &[-40.0, 3.8, 368.0], &[]);
        assert!(axis.ticked_across(50.0, &Font::default()).ticks.concat().len() >= 2);
    }

    #[test]
    fn a_log_axis_spaces_decades_evenly() {
        let axis = Axis::fit(&spec(Scale::Log), &[1e-6, 1e-2], &[]);
        assert_eq!(labels(&axis), ["10⁻⁶", "10⁻⁵", "10⁻⁴", "10⁻³", "10⁻²"]);
        assert_eq!(axis.map(&1e-4, (0, 1000)), 500);
    }

    #[test]
    fn values_under_the_least_do_not_stretch_an_axis() {
        let axis = Axis::fit(&AxisSpec { least: 1e-3, ..spec(Scale::Log) }, &[1e-7, 1.0], &[]);
        assert_eq!(labels(&axis), ["0.001", "0.01", "0.1", "1"]);
        assert_eq!(axis.map(&1e-7, (0, 1000)), axis.map(&1e-3, (0, 1000)));
    }

    #[test]
    fn ticks_are_round_in_the_unit_shown() {
        let days = AxisSpec { factor: 1.0 / 24.0, ..spec(Scale::Linear) };
        let axis = Axis::fit(&days, &[0.0, 96.0], &[]);
        assert_eq!(labels(&axis), ["0", "1", "2", "3", "4"]);
        assert_eq!(axis.map(&48.0, (0, 1000)), 500);
    }
}
