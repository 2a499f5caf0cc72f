//! Panels in rows and columns under one legend, on as many pages as they need.

use joinbench_geometry::{Point, Rect};

use super::canvas::Canvas;
use super::legend::Entry;
use super::sheet::{Align, Drawn, LABEL_GAP, Sheet, TICK_ROOM, page, rect};
use super::{GUTTER, MARGIN, text};

/// The room under a frame.
const FOOT: f64 = TICK_ROOM + 4.0;

pub struct Grid<'a> {
    pub canvas: &'a Canvas<'a>,
    pub legend: &'a [Entry],
    /// The title of each panel.
    pub titles: Vec<&'a str>,
    pub x_title: String,
    pub y_title: String,
    /// The width of the labels beside the first column.
    pub labels: f64,
    /// The room to the right of every frame.
    pub notes: f64,
    /// The heading above the room for notes.
    pub notes_title: &'a str,
    /// The height of what a page gets after the grid.
    pub footer: f64,
    pub frames: Frames<'a>,
}

/// The sizes that suit a kind of panel.
pub struct Frames<'a> {
    /// Frames are at least this wide, while the page holds them all.
    pub roomy: f64,
    /// Frames narrow to this width before a figure takes a second page.
    pub narrowest: f64,
    pub widest: f64,
    /// The least and the best height at a width.
    pub heights: &'a dyn Fn(f64) -> [f64; 2],
    /// Whether a frame can become lower only by becoming narrower too, as a map's does.
    pub keeps_shape: bool,
}

/// The place of one panel.
pub struct Cell {
    pub index: usize,
    pub frame: Rect,
    pub starts_row: bool,
}

struct Layout {
    columns: usize,
    /// The size of one frame.
    size: Point,
    /// The room above a frame.
    head: f64,
    rows_per_page: usize,
}

impl Grid<'_> {
    /// The SVG of each page. `finish` adds the footer.
    pub fn draw(
        &self,
        panel: impl Fn(&mut Sheet, Cell) -> Drawn,
        finish: impl Fn(&mut Sheet) -> Drawn,
    ) -> Drawn<Vec<String>> {
        let &Canvas { font, width, footnote, .. } = self.canvas;
        let across = |left: f64| width - GUTTER / 2.0 - left - self.labels - LABEL_GAP;
        let best_height = self.layout(across(15.0), 0.0).size.y;
        let title_room =
            self.canvas.height.map_or(best_height.max(120.0), |it| (it - 50.0).max(60.0));
        let y_title = font.wrap(&self.y_title, title_room);
        let beside = MARGIN + text::height(&y_title) + if y_title.is_empty() { 0.0 } else { 3.0 };
        let height_of = |line| text::height(&font.wrap(line, width - 2.0 * MARGIN)) + MARGIN;
        let footnotes = Some(footnote).filter(|note| !note.is_empty());
        let below = height_of(&self.x_title) + self.footer + footnotes.map_or(0.0, height_of);

        let (mut pages, mut next) = (Vec::new(), 0);
        while next < self.titles.len() {
            pages.push(page(self.canvas, |sheet| {
                sheet.append_legend(self.legend)?;
                let Layout { columns, size, head, rows_per_page } =
                    self.layout(across(beside), sheet.height + below);
                let count = (self.titles.len() - next).min(columns * rows_per_page);
                let pitch = Point::new(size.x + self.notes + GUTTER, head + size.y + FOOT);
                let block =
                    Point::new(columns as f64 * pitch.x, count.div_ceil(columns) as f64 * pitch.y)
                        - Point::new(GUTTER, head + FOOT);
                let spare = (across(beside) - block.x) / 2.0;
                let overhang = ((font.widest(&y_title) - block.y) / 2.0).max(0.0);
                let left = spare + beside + self.labels + LABEL_GAP;
                let top = sheet.height + head.max(overhang);

                for place in 0..count {
                    let (row, column) = ((place / columns) as f64, (place % columns) as f64);
                    let frame = rect(left + column * pitch.x, top + row * pitch.y, size.x, size.y);
                    self.draw_title(sheet, self.titles[next + place], frame)?;
                    panel(sheet, Cell { index: next + place, frame, starts_row: column == 0.0 })?;
                }
                next += count;
                let middle = spare + MARGIN + text::height(&y_title) / 2.0;
                sheet.text(&y_title, Point::new(middle, top + block.y / 2.0), Align::Upward)?;
                sheet.height = top + block.y + FOOT.max(overhang);
                sheet.append_title(&self.x_title, left + (block.x - self.notes) / 2.0)?;
                finish(sheet)?;
                footnotes.iter().try_for_each(|note| sheet.append_title(note, 0.0))
            })?);
        }
        Ok(pages)
    }

    /// The roomiest layout that fits all panels on a page, or else the tightest. `taken` is the
    /// height of everything else on the page.
    fn layout(&self, across: f64, taken: f64) -> Layout {
        let (panels, room) = (self.titles.len().max(1), self.canvas.page_height() - taken);
        // As many columns as fit, evened out over the rows that they need.
        let columns_of = |width: f64| {
            let most = ((across + GUTTER) / (width + self.notes + GUTTER)) as usize;
            panels.div_ceil(panels.div_ceil(most.max(1)))
        };
        let with = |columns: usize| {
            let cell = (across + GUTTER) / columns as f64 - GUTTER;
            let width = (cell - self.notes).clamp(10.0, self.frames.widest);
            let [least, best] = (self.frames.heights)(width);
            let share =
                |room: f64| room / panels.div_ceil(columns) as f64 - self.head(width) - FOOT;
            let size = match self.canvas.height.map(|wanted| share(wanted - taken) - 1e-6) {
                None => Point::new(width, share(room).floor().min(best).max(least)),
                Some(height) if self.frames.keeps_shape => {
                    let smallest = self.frames.narrowest / width;
                    Point::new(width, best) * (height / best).max(smallest).min(1.0)
                }
                Some(height) => Point::new(width, height.max(least)),
            };
            let head = self.head(size.x);
            let rows_per_page = ((room / (head + size.y + FOOT)) as usize).clamp(1, panels);
            Layout { columns, size, head, rows_per_page }
        };
        let most = columns_of(self.frames.narrowest);
        // One more column is worth it for full rows, which keep a swept key's values in line.
        let least = columns_of(self.frames.roomy);
        let full = (least..=most.min(least + 1)).find(|&columns| panels.is_multiple_of(columns));
        let mut layouts = (full.unwrap_or(least)..most).map(with);
        layouts.find(|it| it.columns * it.rows_per_page >= panels).unwrap_or_else(|| with(most))
    }

    /// A title may reach over the notes, unless they have a heading.
    fn title_lines(&self, title: &str, width: f64) -> Vec<String> {
        let room = if self.notes_title.is_empty() { width + self.notes } else { width };
        self.canvas.font.wrap(title, room)
    }

    /// The room that the titles need above frames of this width.
    fn head(&self, width: f64) -> f64 {
        let titles = self.titles.iter().chain([&self.notes_title]);
        titles.map(|title| text::height(&self.title_lines(title, width))).fold(2.0, f64::max) + 2.0
    }

    fn draw_title(&self, sheet: &Sheet, title: &str, frame: Rect) -> Drawn {
        let corner = Point::new(frame.max.x + self.notes, frame.min.y - 2.0 - text::LINE / 2.0);
        sheet.text(&[self.notes_title.to_owned()], corner, Align::Right)?;
        let lines = self.title_lines(title, frame.size().x);
        let middle = frame.centre().x.max(frame.min.x + sheet.font.widest(&lines) / 2.0);
        let above = frame.min.y - 2.0 - text::height(&lines) / 2.0;
        sheet.text(&lines, Point::new(middle, above), Align::Centre)
    }
}
