//! Colours and strokes, in plotters' units.

use joinbench_geometry::Point;
use plotters::style::{Color, RGBColor, ShapeStyle};

/// plotters' coordinates are whole numbers, so draw large and shrink with the view box.
pub const PIXELS_PER_POINT: f64 = 20.0;

pub fn pixels(points: f64) -> i32 {
    (points * PIXELS_PER_POINT).round() as i32
}

pub fn pixel(at: Point) -> (i32, i32) {
    (pixels(at.x), pixels(at.y))
}

/// A colour, written as 0xRRGGBB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub u32);

impl Colour {
    pub const INK: Colour = Colour(0x000000);
    pub const FRAME: Colour = Colour(0x555555);
    pub const GRID: Colour = Colour(0xe8e8e8);
    pub const PAPER: Colour = Colour(0xffffff);

    /// This `strength` of the way from white to the colour.
    pub fn tint(self, strength: f64) -> Colour {
        let mixed = |part: u8| 255 - (f64::from(255 - part) * strength) as u8;
        Colour(u32::from_be_bytes(self.0.to_be_bytes().map(mixed)) & 0xffffff)
    }

    pub(super) fn filled(self) -> ShapeStyle {
        let [_, red, green, blue] = self.0.to_be_bytes();
        RGBColor(red, green, blue).filled()
    }

    pub(super) fn stroke(self, width: f64) -> ShapeStyle {
        ShapeStyle { filled: false, stroke_width: pixels(width) as u32, ..self.filled() }
    }
}

/// The lengths of a dash and of the gap after it, or `None` for a solid line.
pub type Dash = Option<[f64; 2]>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pen {
    pub colour: Colour,
    pub width: f64,
    pub dash: Dash,
}

impl Pen {
    pub const fn solid(colour: Colour, width: f64) -> Pen {
        Pen { colour, width, dash: None }
    }

    /// A white line that shows on both sides of this one when it is drawn beneath it.
    pub fn edge(self) -> Pen {
        Pen::solid(Colour::PAPER, self.width + 0.9)
    }

    pub const fn dashed(colour: Colour, width: f64, dash: [f64; 2]) -> Pen {
        Pen { colour, width, dash: Some(dash) }
    }
}
