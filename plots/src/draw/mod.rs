//! Charts and maps on plotters, with no knowledge of what is plotted.
//!
//! plotters draws the axes, grids, series, error bars and boxes. This module adds what it lacks: a
//! symlog range, more markers, and a layout in which every text is measured before it is placed, so
//! that nothing overlaps. Lengths are in points, y downward.

mod axis;
mod canvas;
mod chart;
mod export;
mod font;
mod grid;
mod legend;
mod lines;
mod map;
mod pen;
mod rows;
mod ruled;
mod sheet;
mod spread;
mod symbol;
mod text;
mod ticks;
mod tiles;

pub(crate) use axis::{AxisSpec, LARGEST, is_drawable};
pub(crate) use canvas::Canvas;
pub(crate) use chart::{Chart, Coverage, Datum, Guide, Join, Panel, Series};
pub(crate) use export::{pdf, png};
pub use font::Font;
pub(crate) use legend::{Entry, Swatch};
pub(crate) use map::{ColourBar, Layer, MapChart, MapPanel};
pub(crate) use pen::{Colour, Dash, Pen};
pub(crate) use rows::{Row, RowChart, RowPanel, RowValue, Rule};
pub(crate) use ruled::Ruled;
pub(crate) use sheet::Drawn;
pub(crate) use symbol::{Emphasis, Marker, Outline, Style};
pub(crate) use tiles::{Tile, TileChart, TilePanel};

/// The blank border of a figure.
const MARGIN: f64 = 2.0;
/// The room between panels. Tick labels may hang into half of it.
const GUTTER: f64 = 12.0;
