//! The lines, markers and error bars inside one panel of a chart.

use joinbench_geometry::Point;
use plotters::prelude::ErrorBar;

use super::axis::is_drawable;
use super::chart::{Chart, Datum, Guide, Join, Panel, Series};
use super::pen::{Colour, pixels};
use super::sheet::{Drawn, Plot, Sheet, edged_line, line, place};
use super::symbol::Flag;

/// The radius of a marker.
const MARKER: f64 = 2.2;

impl Chart {
    pub(super) fn draw_panel(&self, sheet: &Sheet, plot: &mut Plot, panel: &Panel) -> Drawn {
        for Guide { pen, values, .. } in &panel.guides {
            let can_draw = |value: f64| is_drawable(value) || value.is_infinite();
            let values = values.iter().copied().filter(|&(x, y)| can_draw(x) && can_draw(y));
            edged_line(plot, values.collect(), *pen)?;
        }
        let mut order: Vec<(usize, &Series)> = panel.series.iter().enumerate().collect();
        order.sort_by_key(|(_, series)| series.style.emphasis);
        // All the edges come first, so that they hide the guides beneath a series but no other series.
        for (_, series) in order.iter().filter(|_| !panel.guides.is_empty()) {
            let edge = series.style.pen().edge();
            self.stretches(plot, series).into_iter().try_for_each(|it| line(plot, it, edge))?;
        }
        let mut markers = Vec::new();
        for (index, series) in order {
            let data: Vec<Datum> = series.data.iter().copied().filter(Datum::is_drawable).collect();
            for datum in &data {
                error_bars(plot, datum, series.style.colour)?;
                let at = place(plot, datum.values());
                datum.flags().try_for_each(|flag| sheet.flag(flag, series.style.colour, at))?;
            }
            for stretch in self.stretches(plot, series) {
                line(plot, stretch, series.style.pen())?;
            }
            let mut marked: Vec<(f64, f64)> = data.iter().map(Datum::values).collect();
            if self.join == Join::Steps {
                marked = spaced(plot, &marked, (index as f64 + 0.5) / panel.series.len() as f64);
            }
            markers.extend(marked.into_iter().map(|at| (series.style, at)));
        }
        // Hollow markers go underneath, so that equal values hide less of each other.
        markers.sort_by_key(|(style, _)| (style.emphasis, style.marker.filled));
        plot.draw_series(markers.into_iter().map(|(style, at)| style.element(at, MARKER)))?;
        draw_holes(sheet, plot, panel)
    }

    /// The unbroken parts of a series' line.
    fn stretches(&self, plot: &Plot, series: &Series) -> Vec<Vec<(f64, f64)>> {
        let drawable = series.data.iter().filter(|datum| datum.is_drawable());
        let values: Vec<(f64, f64)> = drawable.map(Datum::values).collect();
        let joined = |a: &(f64, f64), b: &(f64, f64)| {
            !series.holes.iter().any(|hole| (a.0..b.0).contains(hole))
        };
        match self.join {
            Join::Points => Vec::new(),
            Join::Lines => values.chunk_by(joined).map(<[_]>::to_vec).collect(),
            Join::Steps => vec![staircase(plot, &values)],
        }
    }
}

fn error_bars(plot: &mut Plot, &Datum { x, y, .. }: &Datum, colour: Colour) -> Drawn {
    let (style, cap) = (colour.stroke(0.5), pixels(2.4) as u32);
    let across =
        |[low, high]: [f64; 2]| ErrorBar::new_horizontal(y.mean, low, x.mean, high, style, cap);
    let upright =
        |[low, high]: [f64; 2]| ErrorBar::new_vertical(x.mean, low, y.mean, high, style, cap);
    plot.draw_series(x.interval().map(across))?;
    plot.draw_series(y.interval().map(upright)).map(drop)
}

/// Draws crosses on the bottom edge, stacked where several series have a hole.
fn draw_holes(sheet: &Sheet, plot: &Plot, panel: &Panel) -> Drawn {
    for (index, series) in panel.series.iter().enumerate() {
        for hole in &series.holes {
            let below = panel.series[..index].iter().filter(|s| s.holes.contains(hole)).count();
            let at = place(plot, (*hole, f64::NEG_INFINITY)) - Point::new(0.0, 3.5 * below as f64);
            sheet.flag(Flag::Hole, series.style.colour, at)?;
        }
    }
    Ok(())
}

/// The corners of a step line, without the steps too small to see.
fn staircase(plot: &Plot, steps: &[(f64, f64)]) -> Vec<(f64, f64)> {
    let later = steps.windows(2).flat_map(|pair| [(pair[1].0, pair[0].1), pair[1]]);
    let mut corners: Vec<_> = steps.first().copied().into_iter().chain(later).collect();
    corners.dedup_by(|a, b| place(plot, *a).distance(place(plot, *b)) <= 0.15);
    corners
}

/// The places for a step line's markers: its start, and then at intervals that begin at `phase`, so
/// that lines which coincide still show all their markers.
fn spaced(plot: &Plot, steps: &[(f64, f64)], phase: f64) -> Vec<(f64, f64)> {
    let (Some(&first), Some(last)) = (steps.first(), steps.last()) else { return Vec::new() };
    let count = (plot.plotting_area().dim_in_pixel().0 / pixels(60.0) as u32).max(1);
    let axis = plot.as_coord_spec().x_spec();
    let places = (0..count).map(|index| axis.at((f64::from(index) + phase) / f64::from(count)));
    let on_line = places
        .filter(|x| (first.0..=last.0).contains(x))
        .map(|x| (x, steps[steps.partition_point(|step| step.0 <= x).saturating_sub(1)].1));
    std::iter::once(first).chain(on_line).collect()
}
