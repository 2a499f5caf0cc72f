//! Layout and output, with no knowledge of what is plotted. Lengths are in points, y downward.
//!
//! Legends and value labels get room of their own outside the frames, and every text is measured
//! before it is placed. That is why nothing overlaps.

mod axis;
mod chart;
mod export;
mod legend;
mod map;
mod rows;
mod scene;
mod svg;
mod symbol;
mod text;

pub(crate) use axis::AxisSpec;
pub(crate) use chart::{Chart, Datum, Join, Panel, Series};
pub(crate) use export::{pdf, png};
pub(crate) use legend::{Entry, Swatch};
pub(crate) use map::{Atlas, ColourBar, Layer, MapPanel};
pub(crate) use rows::{Row, RowChart, RowPanel, RowValue};
pub(crate) use scene::{Colour, Scene};
pub(crate) use svg::svg;
pub(crate) use symbol::{Marker, Outline, Style};

/// The blank border of a figure.
const MARGIN: f64 = 2.0;
/// The room between panels. Tick labels may hang into half of it.
const GUTTER: f64 = 12.0;

/// How many columns of at least `least` fit in `width`, evened out over the rows they need.
fn columns(panels: usize, width: f64, least: f64) -> usize {
    let most = (((width + GUTTER) / (least + GUTTER)) as usize).max(1);
    panels.max(1).div_ceil(panels.max(1).div_ceil(most))
}
