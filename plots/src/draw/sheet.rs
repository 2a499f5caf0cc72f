//! One SVG page, and the plotters charts on it.

use std::fmt::Write;

use joinbench_geometry::{Point, Rect};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Axis;
use super::canvas::Canvas;
use super::font::Font;
use super::pen::{Colour, PIXELS_PER_POINT, Pen, pixel, pixels};
use super::{MARGIN, text};

const TICK: f64 = 2.0;
/// The room between a frame and its tick labels. plotters makes it twice the tick.
pub const LABEL_GAP: f64 = 2.0 * TICK;
/// The height of the ticks and their labels under a frame.
pub const TICK_ROOM: f64 = LABEL_GAP + text::LINE - 1.0;
/// Moves text from the middle of its small letters to the middle of its digits.
const TEXT_DROP: f64 = 0.7;

pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;
pub type Plot<'a> = ChartContext<'a, SVGBackend<'a>, Cartesian2d<Axis, Axis>>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Centre,
    Right,
    /// The text is centred, and reads from the bottom up.
    Upward,
}

/// What a frame has beside its ticks along the bottom.
#[derive(Clone, Copy)]
pub struct Mesh {
    pub grid: bool,
    pub y_labels: bool,
}

/// Layout runs down the page, so `height` is also its cursor.
pub struct Sheet<'a> {
    pub area: DrawingArea<SVGBackend<'a>, Shift>,
    pub font: Font,
    pub width: f64,
    pub height: f64,
    /// SVG that lies beneath all that plotters draws.
    underlay: String,
}

/// The SVG of what `draw` puts on a sheet, cut off below it.
pub fn page(canvas: &Canvas, draw: impl FnOnce(&mut Sheet) -> Drawn) -> Drawn<String> {
    let (mut drawn, &Canvas { font, width, zoom, .. }) = (String::new(), canvas);
    let (height, underlay) = {
        let size = (pixels(width) as u32, i32::MAX as u32 / 2);
        let area = SVGBackend::with_string(&mut drawn, size).into_drawing_area();
        let mut sheet =
            Sheet { area, font: font.clone(), width, height: MARGIN, underlay: String::new() };
        draw(&mut sheet)?;
        sheet.area.present()?;
        (sheet.height.ceil(), sheet.underlay)
    };
    // plotters' own opening tag has no physical size, and it gives rectangles no stroke width.
    let outline = pixels(0.5);
    let (_, marks) = drawn.split_once('\n').unwrap_or_default();
    let (view_width, view_height) = (width * PIXELS_PER_POINT, height * PIXELS_PER_POINT);
    let (width, height) = (width * zoom, height * zoom);
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.3}pt\" height=\"{height:.3}pt\" \
         viewBox=\"0 0 {view_width:.2} {view_height}\" stroke-linejoin=\"round\" \
         stroke-width=\"{outline}\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#FFFFFF\"/>\n{underlay}{marks}"
    ))
}

impl<'a> Sheet<'a> {
    /// A chart whose plotting area is `frame`, with its grid, ticks and labels drawn.
    pub fn plot(&self, frame: Rect, x: Axis, y: Axis, mesh: Mesh) -> Drawn<Plot<'a>> {
        let x = x.ticked_across(frame.size().x, &self.font);
        let y = y.ticked_upward(frame.size().y);
        let left = if mesh.y_labels { pixels(LABEL_GAP) + 1 } else { 0 };
        let ((x0, y0), (x1, y1), below) = (pixel(frame.min), pixel(frame.max), pixels(TICK_ROOM));
        let area = self.area.clone().shrink((x0 - left, y0), (x1 - x0 + left, y1 - y0 + below));
        let mut plot = ChartBuilder::on(&area)
            .x_label_area_size(below)
            .y_label_area_size(left)
            .build_cartesian_2d(x.clone(), y.clone())?;
        plot.configure_mesh()
            .set_all_tick_mark_size(pixels(TICK))
            .axis_style(Colour::FRAME.stroke(0.5))
            .bold_line_style(if mesh.grid { Colour::GRID.stroke(0.4) } else { TRANSPARENT.into() })
            .label_style(self.font.style())
            .y_label_offset(pixels(TEXT_DROP))
            .x_label_formatter(&|&value| x.label(value))
            .y_label_formatter(&|&value| y.label(value))
            .draw()?;
        self.frame(frame)?;
        Ok(plot)
    }

    pub fn frame(&self, frame: Rect) -> Drawn {
        self.area
            .draw(&Rectangle::new([frame.min, frame.max].map(pixel), Colour::FRAME.stroke(0.5)))
    }

    pub fn line(&self, ends: [Point; 2], pen: Pen) -> Drawn {
        let (ends, style) = (ends.map(pixel), pen.colour.stroke(pen.width));
        match pen.dash.map(|dash| dash.map(pixels)) {
            None => self.area.draw(&PathElement::new(ends, style)),
            Some([dash, gap]) => {
                self.area.draw(&plotters::element::DashedPathElement::new(ends, dash, gap, style))
            }
        }
    }

    /// Draws many segments with round ends, beneath all else. A segment of no length is a dot.
    /// plotters would
    /// write an element for each, at ten times the size of this one path.
    pub fn underlay(&mut self, segments: &[[Point; 2]], colour: Colour, width: f64) {
        if segments.is_empty() {
            return;
        }
        let mut path = String::new();
        for [(x, y), (to_x, to_y)] in segments.iter().map(|ends| ends.map(pixel)) {
            let _ = match (to_x - x, to_y - y) {
                (0, 0) => write!(path, "M{x} {y}h1"),
                (across, down) => write!(path, "M{x} {y}l{across} {down}"),
            };
        }
        self.underlay += &format!(
            "<path fill=\"none\" stroke=\"#{:06X}\" stroke-width=\"{}\" stroke-linecap=\"round\" \
             d=\"{path}\"/>\n",
            colour.0,
            pixels(width)
        );
    }

    /// Draws lines of text whose block is centred on `at`, across the direction of reading.
    pub fn text(&self, lines: &[String], at: Point, align: Align) -> Drawn {
        let (side, turn, across) = match align {
            Align::Left => (HPos::Left, FontTransform::None, Point::new(0.0, 1.0)),
            Align::Centre => (HPos::Center, FontTransform::None, Point::new(0.0, 1.0)),
            Align::Right => (HPos::Right, FontTransform::None, Point::new(0.0, 1.0)),
            Align::Upward => (HPos::Center, FontTransform::Rotate270, Point::new(1.0, 0.0)),
        };
        let style = self.font.style().transform(turn).pos(Pos::new(side, VPos::Center));
        for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
            let offset = (index as f64 - (lines.len() - 1) as f64 / 2.0) * text::LINE + TEXT_DROP;
            self.area.draw_text(line, &style, pixel(at + across * offset))?;
        }
        Ok(())
    }

    /// Adds a title at the bottom, as nearly centred on `middle` as the sheet allows.
    pub fn append_title(&mut self, title: &str, middle: f64) -> Drawn {
        let lines = self.font.wrap(title, self.width - 2.0 * MARGIN);
        let (half, height) = (self.font.widest(&lines) / 2.0 + MARGIN, text::height(&lines));
        let at = Point::new(middle.max(half).min(self.width - half), self.height + height / 2.0);
        self.height += height + MARGIN;
        self.text(&lines, at, Align::Centre)
    }
}

/// Draws a line through values of a chart.
pub fn line(plot: &mut Plot, values: Vec<(f64, f64)>, pen: Pen) -> Drawn {
    let style = pen.colour.stroke(pen.width);
    match pen.dash.map(|dash| dash.map(pixels)) {
        None => plot.draw_series(LineSeries::new(values, style)),
        Some([dash, gap]) => plot.draw_series(DashedLineSeries::new(values, dash, gap, style)),
    }
    .map(drop)
}

/// Draws a line with a white edge. Without it, a line on another would look like one line of a third
/// colour.
pub fn edged_line(plot: &mut Plot, values: Vec<(f64, f64)>, pen: Pen) -> Drawn {
    line(plot, values.clone(), pen.edge())?;
    line(plot, values, pen)
}

/// Where values of a chart lie on its sheet.
pub fn place(plot: &Plot, values: (f64, f64)) -> Point {
    let (x, y) = plot.backend_coord(&values);
    Point::new(f64::from(x), f64::from(y)) * PIXELS_PER_POINT.recip()
}

pub fn rect(left: f64, top: f64, width: f64, height: f64) -> Rect {
    Rect { min: Point::new(left, top), max: Point::new(left + width, top + height) }
}
