//! A distribution as dots under a box plot.

use plotters::prelude::*;

use super::axis::{Axis, is_drawable};
use super::pen::{Colour, Pen, pixels};
use super::sheet::{Drawn, Plot, line, place};

/// Draws the values along the row at `y`, whose neighbours are `pitch` away.
pub fn draw(plot: &mut Plot, values: &[f64], colour: Colour, y: f64, pitch: f64) -> Drawn {
    /// Multiples of the golden ratio spread evenly, with no seed.
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let mut values: Vec<f64> = values.iter().copied().filter(|&v| is_drawable(v)).collect();
    values.sort_by(f64::total_cmp);
    if values.is_empty() {
        return Ok(());
    }
    // Eight dots fill a row's height, so more in one point of its length would only add bytes.
    let crowds =
        values.chunk_by(|&a, &b| place(plot, (a, y)).x as i32 == place(plot, (b, y)).x as i32);
    let dots: Vec<f64> = crowds.flat_map(|crowd| crowd.iter().take(8)).copied().collect();
    plot.draw_series(dots.into_iter().enumerate().map(|(index, value)| {
        let offset = ((index as f64 * GOLDEN + 0.5).fract() - 0.5) * 6.0 / pitch;
        Circle::new((value, y + offset), pixels(0.8), colour.tint(0.6).filled())
    }))?;

    let quartiles = Quartiles::new(&values);
    let [low, first, _, _, high] = quartiles.values();
    let inside = || values.iter().copied().filter(|&value| (low..=high).contains(&(value as f32)));
    let ends = [inside().next(), inside().next_back()].map(|end| end.unwrap_or(values[0]));
    let pen = Pen::solid(Colour::INK, 0.5);
    // plotters draws the lower whisker as a hairline, whatever the style.
    line(plot, vec![(ends[0].min(f64::from(first)), y), (f64::from(first), y)], pen)?;
    let whiskers = Whiskers { plane: plot.as_coord_spec().clone(), quartiles: &quartiles, ends };
    let boxplot = Boxplot::new_horizontal(y, &quartiles).width(pixels(8.0) as u32);
    let boxplot = boxplot.whisker_width(0.5).style(pen.colour.stroke(pen.width));
    plot.plotting_area().strip_coord_spec().apply_coord_spec(whiskers).draw(&boxplot)
}

/// The plane of a box plot. plotters runs whiskers out to the fences, 1.5 boxes away, where no value
/// may be; here they stop at the last value within them, as Tukey's do.
struct Whiskers<'a> {
    plane: Cartesian2d<Axis, Axis>,
    quartiles: &'a Quartiles,
    ends: [f64; 2],
}

impl CoordTranslate for Whiskers<'_> {
    type From = (f32, f64);

    fn translate(&self, &(x, y): &(f32, f64)) -> (i32, i32) {
        let [_, first, _, third, _] = self.quartiles.values().map(f64::from);
        let x = f64::from(x).max(self.ends[0].min(first)).min(self.ends[1].max(third));
        self.plane.translate(&(x, y))
    }
}
