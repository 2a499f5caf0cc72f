use joinbench_geometry::{Point, Rect};

use super::scene::{Align, Colour, Scene};
use super::{GUTTER, text};
use crate::{Scale, number};

const TICK: f64 = 2.5;
/// The height of the ticks and their labels under a frame.
pub const TICK_ROOM: f64 = TICK + 1.0 + text::LINE;
/// The share of the data's range left blank at each end, so that markers clear the frame.
const PADDING: f64 = 0.05;

/// An axis as a figure asks for it.
#[derive(Clone, Debug)]
pub struct AxisSpec {
    pub title: String,
    /// The heading of its column in the figure's CSV.
    pub column: String,
    pub scale: Scale,
    /// A value to keep in view, such as zero.
    pub anchor: Option<f64>,
}

/// A range of values along a length.
#[derive(Clone, Copy, Debug)]
pub struct Axis {
    scale: Scale,
    /// A symlog axis is linear below about this size.
    knee: f64,
    low: f64,
    high: f64,
}

pub struct Tick {
    /// From 0 at the low end to 1 at the high end.
    pub share: f64,
    pub label: String,
}

impl Axis {
    pub fn linear(low: f64, high: f64) -> Axis {
        Axis { scale: Scale::Linear, knee: 1.0, low, high }
    }

    pub fn log(low: f64, high: f64) -> Axis {
        Axis { scale: Scale::Log, knee: 1.0, low, high }
    }

    /// Holds every value, and the ends of intervals where the scale can. A log scale would lose
    /// values of zero or less, so with those it becomes symlog.
    pub fn fit(spec: &AxisSpec, values: &[f64], ends: &[f64]) -> Axis {
        let loggable = !values.is_empty() && values.iter().all(|&value| value > 0.0);
        let scale = if spec.scale == Scale::Log && !loggable { Scale::Symlog } else { spec.scale };
        let least = values.iter().copied().fold(f64::INFINITY, f64::min);
        // An interval that reaches far below all the data would squeeze it, so it runs off instead.
        let floor = match scale {
            Scale::Linear if least < 0.0 => f64::NEG_INFINITY,
            Scale::Linear => 0.0,
            _ if least > 0.0 => least / 3.0,
            _ => least * 2.0,
        };
        let anchor = spec.anchor.filter(|&anchor| scale != Scale::Log || anchor > 0.0);
        let shown = values.iter().chain(ends.iter().filter(|&&end| end >= floor)).chain(&anchor);
        let (low, high) = shown
            .filter(|value| value.is_finite())
            .fold(None, |range, &v| Some(range.map_or((v, v), |(l, h)| (v.min(l), v.max(h)))))
            .unwrap_or((0.0, 1.0));
        let largest = high.abs().max(low.abs());
        // Three decades at most, and none that holds no value.
        let sizes = values.iter().map(|value| value.abs()).filter(|&size| size > 0.0);
        let decade = |smallest: f64| smallest.log10().floor().max(largest.log10().ceil() - 3.0);
        let knee = sizes.reduce(f64::min).map_or(1.0, |smallest| 10f64.powf(decade(smallest)));
        Axis { scale, knee, low, high }.padded()
    }

    fn padded(self) -> Axis {
        let (mut low, mut high) = (self.forward(self.low), self.forward(self.high));
        if self.high - self.low <= 1e-9 * self.high.abs() {
            (low, high) = match self.scale {
                Scale::Linear if high == 0.0 => (0.0, 1.0),
                Scale::Linear => (low - 0.1 * low.abs(), high + 0.1 * high.abs()),
                _ => (low - 0.5, high + 0.5),
            };
        }
        let padding = PADDING * (high - low);
        Axis { low: self.backward(low - padding), high: self.backward(high + padding), ..self }
    }

    fn forward(&self, value: f64) -> f64 {
        match self.scale {
            Scale::Linear => value,
            Scale::Log => value.max(f64::MIN_POSITIVE).log10(),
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

    /// Where a value lies, from 0 to 1. Only intervals' ends can be outside; they stop at the frame.
    pub fn share(&self, value: f64) -> f64 {
        let (low, high) = (self.forward(self.low), self.forward(self.high));
        ((self.forward(value) - low) / (high - low)).clamp(0.0, 1.0)
    }

    pub fn shows_zero(&self) -> bool {
        self.scale != Scale::Log
    }

    /// The title, which names the scale when that is not evident from the ticks.
    pub fn title(&self, spec: &AxisSpec) -> String {
        match self.scale {
            Scale::Symlog => format!("{}, symlog", spec.title),
            _ => spec.title.clone(),
        }
    }

    pub fn horizontal_ticks(&self, length: f64) -> Vec<Tick> {
        self.ticks(length, text::width, 7.0)
    }

    pub fn vertical_ticks(&self, length: f64) -> Vec<Tick> {
        self.ticks(length, |_| text::LINE, 5.0)
    }

    /// The densest set of round values whose labels stay `spacing` apart.
    fn ticks(&self, length: f64, extent: impl Fn(&str) -> f64, spacing: f64) -> Vec<Tick> {
        let span = |tick: &Tick| {
            let (middle, half) = (tick.share * length, extent(&tick.label) / 2.0);
            (middle - half, middle + half)
        };
        let overhang = GUTTER / 2.0 - 0.5;
        let sets = self.decade_sets().into_iter().chain(self.even_sets()).map(|set| {
            let inside =
                set.into_iter().filter(|(value, _)| (self.low..=self.high).contains(value));
            let ticks = inside.map(|(value, label)| Tick { share: self.share(value), label });
            ticks.filter(|tick| span(tick).0 >= -overhang && span(tick).1 <= length + overhang)
        });
        let mut fitting: Vec<Vec<Tick>> = sets
            .map(|ticks| ticks.collect::<Vec<_>>())
            .filter(|ticks| ticks.windows(2).all(|t| span(&t[0]).1 + spacing <= span(&t[1]).0))
            .collect();
        let with = |least: usize| fitting.iter().position(|ticks| ticks.len() >= least);
        with(2).or(with(1)).map_or(Vec::new(), |index| fitting.swap_remove(index))
    }

    /// Powers of ten, from dense to sparse.
    fn decade_sets(&self) -> Vec<Vec<(f64, String)>> {
        let last = self.high.abs().max(self.low.abs()).log10().ceil() as i32;
        let first = match self.scale {
            Scale::Linear => return Vec::new(),
            Scale::Log => self.low.log10().floor() as i32,
            Scale::Symlog => self.knee.log10().round() as i32,
        };
        let plain = (first >= -3 && last <= 5) || (first >= 2 && last <= 11);
        let set = |start: i32, stride: usize, multiples: &[u8]| {
            let decades = (start..=last).step_by(stride);
            let ticks = decades.flat_map(|power| multiples.iter().map(move |&m| (m, power)));
            let mut ticks: Vec<_> =
                ticks.map(|(m, power)| number::decade(m, power, plain)).collect();
            if self.scale == Scale::Symlog {
                let mirrored =
                    ticks.iter().rev().map(|(value, label)| (-value, format!("−{label}")));
                ticks = mirrored.chain([(0.0, "0".into())]).chain(ticks.iter().cloned()).collect();
            }
            ticks
        };
        let mut sets = Vec::new();
        if self.scale == Scale::Log && self.high / self.low < 100.0 {
            sets.push(set(first, 1, &[1, 2, 5]));
            sets.push(set(first, 1, &[1, 3]));
        }
        for stride in [1, 2, 3, 5, 10, 50] {
            let start =
                if self.scale == Scale::Log { first - first.rem_euclid(stride) } else { first };
            sets.extend([set(start, stride as usize, &[1]), set(start + 1, stride as usize, &[1])]);
        }
        sets
    }

    /// Multiples of 1, 2 or 5 times a power of ten, from dense to sparse.
    fn even_sets(&self) -> Vec<Vec<(f64, String)>> {
        let range = self.high - self.low;
        let first = (range / 8.0).log10().floor().clamp(-300.0, 300.0) as i32;
        let largest = self.high.abs().max(self.low.abs());
        let steps = (first..first + 3).flat_map(|p| [1.0, 2.0, 5.0].map(|m| m * 10f64.powi(p)));
        let set = |step: f64| {
            let multiples = (self.low / step).ceil() as i64..=(self.high / step).floor() as i64;
            let values = multiples.map(|multiple| multiple as f64 * step);
            values.map(|value| (value, number::tick(value, step, largest))).collect()
        };
        steps.filter(|step| range / step <= 8.0).map(set).collect()
    }
}

/// The width that the labels of a vertical axis take beside its frame.
pub fn label_room(ticks: &[Tick]) -> f64 {
    text::widest(ticks.iter().map(|tick| &tick.label)) + TICK + 1.5
}

impl Scene {
    pub(super) fn bottom_ticks(&mut self, frame: Rect, ticks: &[Tick], grid: bool) {
        for tick in ticks {
            let foot = Point::new(frame.min.x + tick.share * frame.size().x, frame.max.y);
            if grid {
                self.line([foot, Point::new(foot.x, frame.min.y)], Colour::GRID, 0.4);
            }
            self.line([foot, foot + Point::new(0.0, TICK)], Colour::FRAME, 0.5);
            let below = Point::new(0.0, TICK_ROOM - text::LINE / 2.0);
            self.text(&tick.label, foot + below, Align::Centre);
        }
    }

    pub(super) fn left_ticks(&mut self, frame: Rect, ticks: &[Tick], grid: bool, labelled: bool) {
        for tick in ticks {
            let side = Point::new(frame.min.x, frame.max.y - tick.share * frame.size().y);
            if grid {
                self.line([side, Point::new(frame.max.x, side.y)], Colour::GRID, 0.4);
            }
            self.line([side, side - Point::new(TICK, 0.0)], Colour::FRAME, 0.5);
            if labelled {
                self.text(&tick.label, side - Point::new(TICK + 1.5, 0.0), Align::Right);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(scale: Scale, values: &[f64]) -> Axis {
        let spec = AxisSpec { title: String::new(), column: String::new(), scale, anchor: None };
        Axis::fit(&spec, values, &[])
    }

    #[test]
    fn every_range_keeps_its_values_inside_and_gets_distinct_ticks() {
        let ranges: [&[f64]; 9] = [
            &[0.0],
            &[7.0],
            &[0.13, 0.18],
            &[1e-6, 1e-2],
            &[-60.0, 0.0, 9000.0],
            &[4_000_000.0, 4_000_030.0],
            &[1e-12, 3e-12],
            &[1e-9, 1e18],
            &[-5.0, -4.0],
        ];
        for values in ranges {
            for scale in [Scale::Linear, Scale::Log, Scale::Symlog] {
                let axis = fitted(scale, values);
                assert!(values.iter().all(|&value| (0.01..0.99).contains(&axis.share(value))));
                let ticks = axis.horizontal_ticks(200.0);
                assert!(ticks.len() >= 2, "{values:?} on {scale:?}");
                assert!(ticks.windows(2).all(|pair| pair[0].label != pair[1].label));
            }
        }
    }

    #[test]
    fn a_log_axis_spaces_decades_evenly() {
        let axis = fitted(Scale::Log, &[1e-6, 1e-2]);
        let ticks = axis.horizontal_ticks(200.0);
        let labels: Vec<&str> = ticks.iter().map(|tick| tick.label.as_str()).collect();
        assert_eq!(labels, ["10⁻⁶", "10⁻⁵", "10⁻⁴", "10⁻³", "10⁻²"]);
        assert!((ticks[2].share - 0.5).abs() < 1e-12);
    }
}
