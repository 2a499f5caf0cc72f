use joinbench_geometry::{Point, Rect};

use super::text::LINE;

/// 0xRRGGBB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Colour(pub u32);

impl Colour {
    pub const INK: Colour = Colour(0x000000);
    pub const FRAME: Colour = Colour(0x555555);
    pub const FAINT: Colour = Colour(0xc8c8c8);
    pub const GRID: Colour = Colour(0xe8e8e8);
    pub const PAPER: Colour = Colour(0xffffff);

    /// A quarter of the way from white to this colour.
    pub fn lightened(self) -> Colour {
        Colour(
            u32::from_be_bytes(self.0.to_be_bytes().map(|part| 255 - (255 - part) / 4)) & 0xffffff,
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Align {
    Left,
    Centre,
    Right,
    /// Centred, and read from the bottom up.
    Upward,
}

#[derive(Debug)]
pub enum Mark {
    Line { points: Vec<Point>, colour: Colour, width: f64 },
    Fill { points: Vec<Point>, colour: Colour },
    Text { text: String, at: Point, align: Align },
}

/// Many dots of one size and colour.
#[derive(Debug)]
pub struct Dots {
    pub centres: Vec<Point>,
    pub colour: Colour,
    pub diameter: f64,
}

/// A figure as a list of marks. Layout runs down the page, so `height` is also its cursor.
#[derive(Debug)]
pub struct Scene {
    pub width: f64,
    pub height: f64,
    /// Drawn beneath the marks.
    pub(super) dots: Vec<Dots>,
    pub(super) marks: Vec<Mark>,
}

impl Scene {
    pub(super) fn new(width: f64) -> Self {
        Scene { width, height: super::MARGIN, dots: Vec::new(), marks: Vec::new() }
    }

    pub(super) fn line(&mut self, points: impl Into<Vec<Point>>, colour: Colour, width: f64) {
        self.marks.push(Mark::Line { points: points.into(), colour, width });
    }

    /// `pattern` alternates drawn and blank lengths. An empty one is a solid line.
    pub(super) fn dashed(&mut self, points: &[Point], colour: Colour, width: f64, pattern: &[f64]) {
        let Some(&start) = points.first() else { return };
        if pattern.is_empty() {
            return self.line(points, colour, width);
        }
        let (mut phase, mut left, mut dash) = (0, pattern[0], vec![start]);
        for pair in points.windows(2) {
            let (mut from, to) = (pair[0], pair[1]);
            while from.distance(to) > left {
                from = from.lerp(to, left / from.distance(to));
                dash.push(from);
                let ended = std::mem::replace(&mut dash, vec![from]);
                if phase % 2 == 0 {
                    self.line(ended, colour, width);
                }
                phase += 1;
                left = pattern[phase % pattern.len()];
            }
            left -= from.distance(to);
            dash.push(to);
        }
        if phase % 2 == 0 {
            self.line(dash, colour, width);
        }
    }

    /// An interval. An end that the frame cuts off gets no cap.
    pub(super) fn whisker(&mut self, ends: [Point; 2], frame: Rect, cap: Point, colour: Colour) {
        const WIDTH: f64 = 0.5;
        self.line(ends, colour, WIDTH);
        let clearance = |at: Point| (at.x - frame.min.x).min(frame.max.y - at.y);
        for end in ends.into_iter().filter(|&end| clearance(end) > 0.01) {
            self.line([end - cap, end + cap], colour, WIDTH);
        }
    }

    pub(super) fn fill(&mut self, points: impl Into<Vec<Point>>, colour: Colour) {
        self.marks.push(Mark::Fill { points: points.into(), colour });
    }

    pub(super) fn block(&mut self, rect: Rect, colour: Colour) {
        self.fill(&corners(rect)[..4], colour);
    }

    pub(super) fn frame(&mut self, rect: Rect) {
        self.line(corners(rect), Colour::FRAME, 0.5);
    }

    /// `at.y` is the middle of the line.
    pub(super) fn text(&mut self, text: &str, at: Point, align: Align) {
        if !text.is_empty() {
            self.marks.push(Mark::Text { text: text.to_owned(), at, align });
        }
    }

    /// Lines of text whose block is centred on `at`, across the direction of reading.
    pub(super) fn paragraph(&mut self, lines: &[String], at: Point, align: Align) {
        let across =
            if align == Align::Upward { Point::new(1.0, 0.0) } else { Point::new(0.0, 1.0) };
        for (index, line) in lines.iter().enumerate() {
            let offset = (index as f64 - (lines.len() - 1) as f64 / 2.0) * LINE;
            self.text(line, at + across * offset, align);
        }
    }

    /// Adds centred text at the bottom, wrapped between `left` and `right`.
    pub(super) fn append_title(&mut self, title: &str, left: f64, right: f64) {
        let lines = super::text::wrap(title, right - left);
        let height = super::text::height(&lines);
        let middle = Point::new((left + right) / 2.0, self.height + height / 2.0);
        self.paragraph(&lines, middle, Align::Centre);
        self.height += height + super::MARGIN;
    }
}

pub(super) fn rect(left: f64, top: f64, width: f64, height: f64) -> Rect {
    Rect { min: Point::new(left, top), max: Point::new(left + width, top + height) }
}

fn corners(Rect { min, max }: Rect) -> [Point; 5] {
    [min, Point::new(max.x, min.y), max, Point::new(min.x, max.y), min]
}
