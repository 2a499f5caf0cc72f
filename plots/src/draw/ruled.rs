//! Rows of text between three rules, as a printed table has them.

use joinbench_geometry::Point;

use super::canvas::Canvas;
use super::font::Font;
use super::pen::{Colour, Pen};
use super::sheet::{Align, Drawn, Sheet, page};
use super::{MARGIN, text};

const COLUMN_GAP: f64 = 9.0;
const ROW_GAP: f64 = 2.0;
/// A longer heading is broken between its words.
const HEADING_WIDTH: f64 = 60.0;
/// Notes get this much room, in points, even under a narrow table.
const LEAST_WIDTH: f64 = 240.0;

/// A table's text. Its page is as large as the text needs.
pub struct Ruled<'a> {
    pub headings: Vec<&'a str>,
    pub rows: Vec<Vec<String>>,
    /// Whether each column aligns left.
    pub is_text: Vec<bool>,
    pub notes: &'a [String],
}

impl Ruled<'_> {
    pub fn svg(&self, font: &Font) -> Drawn<String> {
        let header: Vec<_> = self.headings.iter().map(|it| font.wrap(it, HEADING_WIDTH)).collect();
        let one_line = |cell: &String| vec![cell.replace(char::is_control, " ")];
        let rows: Vec<Vec<_>> =
            self.rows.iter().map(|row| row.iter().map(one_line).collect()).collect();
        let width_of = |column: usize| {
            let cells = rows.iter().chain([&header]).map(|row| font.widest(&row[column]));
            cells.fold(0.0, f64::max) + COLUMN_GAP
        };
        let widths: Vec<f64> = (0..header.len()).map(width_of).collect();
        let right = MARGIN + widths.iter().sum::<f64>();
        let rule = |sheet: &mut Sheet| {
            let ends = [MARGIN, right].map(|x| Point::new(x, sheet.height + ROW_GAP / 2.0));
            sheet.height += ROW_GAP;
            sheet.line(ends, Pen::solid(Colour::FRAME, 0.5))
        };
        page(&Canvas::new(font, None, (right + MARGIN).max(LEAST_WIDTH), None), |sheet| {
            rule(sheet)?;
            self.append_row(sheet, &header, &widths)?;
            rule(sheet)?;
            rows.iter().try_for_each(|row| self.append_row(sheet, row, &widths))?;
            rule(sheet)?;
            for note in self.notes {
                let lines = font.wrap(note, sheet.width - 2.0 * MARGIN);
                let height = text::height(&lines) + ROW_GAP;
                sheet.text(&lines, Point::new(MARGIN, sheet.height + height / 2.0), Align::Left)?;
                sheet.height += height;
            }
            sheet.height += MARGIN;
            Ok(())
        })
    }

    fn append_row(&self, sheet: &mut Sheet, cells: &[Vec<String>], widths: &[f64]) -> Drawn {
        let height = cells.iter().map(|lines| text::height(lines)).fold(0.0, f64::max) + ROW_GAP;
        let (mut left, middle) = (MARGIN, sheet.height + height / 2.0);
        for ((lines, width), &is_text) in cells.iter().zip(widths).zip(&self.is_text) {
            let (x, align) = match is_text {
                true => (left + COLUMN_GAP / 2.0, Align::Left),
                false => (left + width - COLUMN_GAP / 2.0, Align::Right),
            };
            sheet.text(lines, Point::new(x, middle), align)?;
            left += width;
        }
        sheet.height += height;
        Ok(())
    }
}
