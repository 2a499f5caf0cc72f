//! Splits the columns of a table into blocks that each fit a line, so that no text has to shrink.

use crate::tables::Table;

/// The size of the type, in points.
pub const TYPE_SIZE: f64 = 8.0;
/// The room between two columns, in points.
pub const COLUMN_GAP: f64 = 6.0;
/// A column is never narrowed below this width, in points, to make a block fit.
const NARROWEST: f64 = 20.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Column {
    /// The column's place in the table.
    pub index: usize,
    /// The width, in points, at which its heading and cells wrap.
    pub width: f64,
}

/// An upper estimate of a text's width, in points, in the fonts of IEEEtran and acmart.
pub fn width(text: &str, is_bold: bool) -> f64 {
    let ems = |letter: char| match letter {
        ' ' | '.' | ',' => 0.26,
        'i' | 'j' | 'l' | ':' | '\'' => 0.28,
        'f' | 't' | '-' | '(' | ')' | '[' | ']' | 'I' => 0.35,
        'r' | 's' => 0.39,
        'a' | 'c' | 'e' | 'z' => 0.46,
        '0'..='9' => 0.5,
        'M' | 'W' | '@' => 0.96,
        'm' | 'w' => 0.79,
        'a'..='z' | '†' | '–' | '_' => 0.54,
        'A'..='Z' => 0.73,
        _ => 0.84,
    };
    text.chars().map(ems).sum::<f64>() * TYPE_SIZE * if is_bold { 1.12 } else { 1.0 }
}

/// Breaks a heading between its words.
pub fn lines(text: &str, room: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if width(&format!("{line} {word}"), false) <= room => {
                *line += &format!(" {word}");
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

impl Table {
    /// Every block repeats the columns that name the rows, and takes as many others as fit.
    pub(super) fn blocks(&self, line: f64) -> Vec<Vec<Column>> {
        let (rows, headings) = (self.marked_rows().collect::<Vec<_>>(), self.headings());
        let natural = |index: usize| {
            let cells = rows.iter().map(|(is_bold, row)| width(&row[index], *is_bold));
            let words = headings[index].split_whitespace().map(|word| width(word, false));
            let two_lines = 0.62 * width(headings[index], false);
            Column { index, width: cells.chain(words).fold(two_lines, f64::max) }
        };
        let (names, values): (Vec<Column>, Vec<Column>) =
            (0..self.columns.len()).map(natural).partition(|column| self.names_rows(column.index));
        let mut blocks = vec![names.clone()];
        for column in values {
            let block = blocks.last_mut().expect("there is a first block");
            if block.len() == names.len() || total(block) + COLUMN_GAP + column.width <= line {
                block.push(column);
            } else {
                blocks.push([&names[..], &[column]].concat());
            }
        }
        for block in &mut blocks {
            block.sort_by_key(|column| column.index);
            narrow(block, line);
        }
        blocks
    }
}

fn total(block: &[Column]) -> f64 {
    block.iter().map(|column| column.width + COLUMN_GAP).sum::<f64>() - COLUMN_GAP
}

/// Narrows the widest columns of a block that is still too wide, so that their cells wrap.
fn narrow(block: &mut [Column], line: f64) {
    let mut cap = line;
    while total(block) > line && cap > NARROWEST {
        cap -= 1.0;
        block.iter_mut().for_each(|column| column.width = column.width.min(cap));
    }
}
