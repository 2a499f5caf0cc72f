use joinbench_geometry::Point;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::scene::{Align, Colour, Dots, Mark, Scene};
use super::text;
use crate::PlotError;

/// plotters' coordinates are whole numbers, so draw large and shrink with the view box.
const ZOOM: f64 = 20.0;
/// plotters divides font sizes by this when it writes SVG.
const FONT_DIVISOR: f64 = 1.24;
/// Moves text from the middle of its small letters to the middle of its digits.
const TEXT_DROP: f64 = 0.7;

pub fn svg(scene: &Scene) -> Result<String, PlotError> {
    let (width, height) = (scene.width, scene.height.ceil());
    let (view_width, view_height) = (width * ZOOM, height * ZOOM);
    let mut drawn = String::new();
    let size = (view_width.ceil() as u32, view_height as u32);
    let area = SVGBackend::with_string(&mut drawn, size).into_drawing_area();
    for mark in &scene.marks {
        match mark {
            Mark::Line { points, colour, width } => {
                let stroke = rgb(*colour).stroke_width((width * ZOOM).round() as u32);
                area.draw(&PathElement::new(pixels(points), stroke))
            }
            Mark::Fill { points, colour } => area.draw(&Polygon::new(pixels(points), rgb(*colour))),
            Mark::Text { text, at, align } => area.draw(&label(text, *at, *align)),
        }
        .map_err(PlotError::new)?;
    }
    area.present().map_err(PlotError::new)?;
    drop(area);

    // plotters' own opening tag has no physical size.
    let (_, marks) = drawn.split_once('\n').unwrap_or_default();
    let dots: String = scene.dots.iter().map(dot_path).collect();
    Ok(format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.3}pt\" height=\"{height}pt\" \
         viewBox=\"0 0 {view_width:.2} {view_height}\" stroke-linejoin=\"round\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#FFFFFF\"/>\n{dots}{marks}"
    ))
}

fn label(content: &str, at: Point, align: Align) -> Text<'static, (i32, i32), String> {
    let font = text::font(text::SIZE * ZOOM * FONT_DIVISOR);
    let lowered = at + Point::new(0.0, TEXT_DROP);
    let (font, side, at) = match align {
        Align::Left => (font, HPos::Left, lowered),
        Align::Centre => (font, HPos::Center, lowered),
        Align::Right => (font, HPos::Right, lowered),
        Align::Upward => (
            font.transform(FontTransform::Rotate270),
            HPos::Center,
            at + Point::new(TEXT_DROP, 0.0),
        ),
    };
    Text::new(content.to_owned(), pixel(at), font.color(&BLACK).pos(Pos::new(side, VPos::Center)))
}

/// One path of round-capped specks: a tenth of the size of a circle element for each.
fn dot_path(dots: &Dots) -> String {
    let specks: String = pixels(&dots.centres).iter().map(|(x, y)| format!("M{x} {y}h1")).collect();
    format!(
        "<path fill=\"none\" stroke=\"#{:06X}\" stroke-width=\"{:.0}\" stroke-linecap=\"round\" \
         d=\"{specks}\"/>\n",
        dots.colour.0,
        dots.diameter * ZOOM
    )
}

fn pixel(point: Point) -> (i32, i32) {
    ((point.x * ZOOM).round() as i32, (point.y * ZOOM).round() as i32)
}

fn pixels(points: &[Point]) -> Vec<(i32, i32)> {
    points.iter().copied().map(pixel).collect()
}

fn rgb(colour: Colour) -> RGBColor {
    let [_, red, green, blue] = colour.0.to_be_bytes();
    RGBColor(red, green, blue)
}
