//! A table of coloured tiles over two lists of values.

use joinbench_geometry::Point;
use plotters::prelude::Rectangle;

use super::axis::Axis;
use super::canvas::Canvas;
use super::grid::{Cell, Frames, Grid};
use super::legend::{Entry, Swatch, distinct};
use super::pen::{Colour, pixels};
use super::sheet::{Align, Drawn, Mesh, Sheet, place};
use super::symbol::Style;

const HEIGHT: f64 = 22.0;

pub struct Tile {
    pub column: usize,
    /// The tile's row, counted from the bottom.
    pub row: usize,
    /// What the legend calls tiles of this style.
    pub label: String,
    pub style: Style,
    /// The depth of its colour, from 0 to 1.
    pub strength: f64,
    pub is_outlined: bool,
    /// The text that is printed in the tile, if there is room.
    pub note: String,
}

pub struct TilePanel {
    pub title: String,
    pub tiles: Vec<Tile>,
}

pub struct TileChart {
    pub x_title: String,
    pub y_title: String,
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    pub panels: Vec<TilePanel>,
}

impl TileChart {
    pub fn draw(&self, canvas: &Canvas) -> Drawn<Vec<String>> {
        let font = canvas.font;
        let (x, y) = (Axis::of_labels(&self.columns), Axis::of_labels(&self.rows));
        let tiles = self.panels.iter().flat_map(|panel| &panel.tiles);
        let entry = |Tile { label, style, .. }: &Tile| {
            Entry::new(label, Swatch::Marker(style.marker, style.colour))
        };
        let least = (HEIGHT * self.rows.len() as f64).min(400.0);
        let heights = |_| [least, least.max(110.0)];
        let tile_width = font.widest(tiles.clone().map(|tile| &tile.note)).max(25.0) + 3.0;
        let roomy = tile_width * self.columns.len() as f64;
        let grid = Grid {
            canvas,
            legend: &distinct(tiles.map(entry)),
            titles: self.panels.iter().map(|panel| panel.title.as_str()).collect(),
            x_title: self.x_title.clone(),
            y_title: self.y_title.clone(),
            labels: y.label_width(font),
            notes: 0.0,
            notes_title: "",
            footer: 0.0,
            frames: Frames {
                roomy,
                narrowest: roomy,
                widest: 2.0 * roomy,
                heights: &heights,
                keeps_shape: false,
            },
        };
        let panel = |sheet: &mut Sheet, Cell { index, frame, starts_row }: Cell| {
            let mesh = Mesh { grid: false, y_labels: starts_row };
            let mut plot = sheet.plot(frame, x.clone(), y.clone(), mesh)?;
            for tile in &self.panels[index].tiles {
                let (x, y, style) = (tile.column as f64, tile.row as f64, tile.style);
                let corners = [(x - 0.5, y + 0.5), (x + 0.5, y - 0.5)];
                let fill: Colour = style.colour.tint(0.12 + 0.38 * tile.strength);
                let (mut block, gap) = (Rectangle::new(corners, fill.filled()), pixels(0.4) as u32);
                block.set_margin(gap, gap, gap, gap);
                let (mut outline, inset) =
                    (Rectangle::new(corners, Colour::INK.stroke(0.7)), 2 * gap);
                outline.set_margin(inset, inset, inset, inset);
                plot.draw_series([block].into_iter().chain(tile.is_outlined.then_some(outline)))?;

                let size = place(&plot, corners[1]) - place(&plot, corners[0]);
                let mut at = place(&plot, (x, y));
                if size.y > HEIGHT - 1.0 && size.x > font.width(&tile.note) + 1.0 {
                    let note = std::slice::from_ref(&tile.note);
                    sheet.text(note, at + Point::new(0.0, 4.5), Align::Centre)?;
                    at.y -= 5.0;
                }
                sheet.marker(style.marker, style.colour, at, 2.4)?;
            }
            Ok(())
        };
        grid.draw(panel, |_| Ok(()))
    }
}
