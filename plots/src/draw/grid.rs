//! Panels in rows and columns under one legend, on as many pages as they need.

use joinbench_geometry::{Point, Rect};

use super::legend::Entry;
use super::sheet::{Align, Drawn, LABEL_GAP, Sheet, TICK_ROOM, page, rect};
use super::{GUTTER, MARGIN, text};

/// The text of an IEEE or ACM page is at least 620 points high. The rest is for the caption.
const PAGE_HEIGHT: f64 = 560.0;
/// The room under a frame.
const FOOT: f64 = TICK_ROOM + 4.0;

pub struct Grid<'a> {
    pub legend: &'a [Entry],
    /// One for each panel.
    pub titles: Vec<&'a str>,
    pub x_title: String,
    pub y_title: String,
    /// The width of the labels beside the first column.
    pub labels: f64,
    /// The room to the right of every frame.
    pub notes: f64,
    /// The height of what a page gets after the grid.
    pub footer: f64,
    pub frames: Frames<'a>,
}

/// The sizes that suit a kind of panel.
pub struct Frames<'a> {
    /// Frames are at least this wide, while the page holds them all.
    pub roomy: f64,
    /// They narrow to this before a figure takes a second page.
    pub narrowest: f64,
    pub widest: f64,
    /// The least and the best height at a width.
    pub heights: &'a dyn Fn(f64) -> [f64; 2],
}

/// The place of one panel.
pub struct Cell {
    pub index: usize,
    pub frame: Rect,
    pub starts_row: bool,
}

struct Layout {
    columns: usize,
    /// Of one frame.
    size: Point,
    /// The room above a frame.
    head: f64,
    rows_per_page: usize,
}

impl Grid<'_> {
    /// The SVG of each page. `finish` adds the footer.
    pub fn draw(
        &self,
        width: f64,
        panel: impl Fn(&mut Sheet, Cell) -> Drawn,
        finish: impl Fn(&mut Sheet) -> Drawn,
    ) -> Drawn<Vec<String>> {
        let across = |left: f64| width - GUTTER / 2.0 - left - self.labels - LABEL_GAP;
        let best_height = self.layout(across(15.0), f64::INFINITY).size.y;
        let y_title = text::wrap(&self.y_title, best_height.max(120.0));
        let beside = MARGIN + text::height(&y_title) + if y_title.is_empty() { 0.0 } else { 3.0 };
        let x_title = text::height(&text::wrap(&self.x_title, width - 2.0 * MARGIN)) + MARGIN;

        let (mut pages, mut next) = (Vec::new(), 0);
        while next < self.titles.len() {
            pages.push(page(width, |sheet| {
                sheet.append_legend(self.legend)?;
                let room = PAGE_HEIGHT - sheet.height - x_title - self.footer;
                let Layout { columns, size, head, rows_per_page } =
                    self.layout(across(beside), room);
                let count = (self.titles.len() - next).min(columns * rows_per_page);
                let pitch = Point::new(size.x + self.notes + GUTTER, head + size.y + FOOT);
                let block =
                    Point::new(columns as f64 * pitch.x, count.div_ceil(columns) as f64 * pitch.y)
                        - Point::new(GUTTER, head + FOOT);
                let spare = (across(beside) - block.x) / 2.0;
                let overhang = ((text::widest(&y_title) - block.y) / 2.0).max(0.0);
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
                finish(sheet)
            })?);
        }
        Ok(pages)
    }

    /// The roomiest layout that fits all panels in `room`, or else the tightest.
    fn layout(&self, across: f64, room: f64) -> Layout {
        let panels = self.titles.len().max(1);
        // As many columns as fit, evened out over the rows that they need.
        let columns_of = |width: f64| {
            let most = ((across + GUTTER) / (width + self.notes + GUTTER)) as usize;
            panels.div_ceil(panels.div_ceil(most.max(1)))
        };
        let with = |columns: usize| {
            let cell = (across + GUTTER) / columns as f64 - GUTTER;
            let width = (cell - self.notes).clamp(10.0, self.frames.widest);
            let titles = self.titles.iter().map(|title| text::wrap(title, width + self.notes));
            let head = titles.map(|lines| text::height(&lines)).fold(2.0, f64::max) + 2.0;
            let [least, best] = (self.frames.heights)(width);
            let share = room / panels.div_ceil(columns) as f64 - head - FOOT;
            let height = share.floor().min(best).max(least);
            let rows_per_page = ((room / (head + height + FOOT)) as usize).clamp(1, panels);
            Layout { columns, size: Point::new(width, height), head, rows_per_page }
        };
        let most = columns_of(self.frames.narrowest);
        // One more column is worth it for full rows, which keep a swept key's values in line.
        let least = columns_of(self.frames.roomy);
        let full = (least..=most.min(least + 1)).find(|&columns| panels.is_multiple_of(columns));
        let mut layouts = (full.unwrap_or(least)..most).map(with);
        layouts.find(|it| it.columns * it.rows_per_page >= panels).unwrap_or_else(|| with(most))
    }

    fn draw_title(&self, sheet: &Sheet, title: &str, frame: Rect) -> Drawn {
        let lines = text::wrap(title, frame.size().x + self.notes);
        let middle = frame.centre().x.max(frame.min.x + text::widest(&lines) / 2.0);
        let above = frame.min.y - 2.0 - text::height(&lines) / 2.0;
        sheet.text(&lines, Point::new(middle, above), Align::Centre)
    }
}
