//! LaTeX that compiles in a two-column class, inside a float or outside one.

mod blocks;
mod escape;

use blocks::{COLUMN_GAP, Column, TYPE_SIZE, lines, width};
use escape::escape;

use super::Table;
use crate::{Options, Width};

/// A page can break between the `tabular`s of a longer table. `longtable` would need a single column.
const MAX_TABULAR_LINES: usize = 45;
/// A float cannot hold more lines than this.
const MAX_FLOAT_LINES: usize = 60;

impl Table {
    /// The table as LaTeX to `\input`, with its caption in a comment. The type never shrinks. A table
    /// that is too wide for its line is split into blocks of columns, one under the other.
    pub fn latex(&self) -> String {
        let column = [Options::default().points_of(Width::Column)];
        let widths = if self.line_widths.is_empty() { &column[..] } else { &self.line_widths };
        let [narrow, wide] = [widths[0], widths[widths.len() - 1]];
        let [in_column, across] = [narrow, wide].map(|line| self.tabulars(line));
        let advice = match [&in_column, &across].map(|(_, lines)| *lines <= MAX_FLOAT_LINES) {
            [true, _] => "",
            [false, true] => "% It is too long for a float in one column, so use table*.\n",
            [false, false] => "% It is too long for a float, so \\input it after \\onecolumn.\n",
        };
        let body = match in_column == across {
            true => across.0,
            false => format!(
                "\\ifdim\\linewidth<{:.0}pt % in one column\n{}\\else % across the page\n{}\\fi\n",
                wide - 1.0,
                in_column.0,
                across.0
            ),
        };
        let notes = self.notes.iter().map(|note| format!("\\noindent {}\\par\n", escape(note)));
        format!(
            "% {}\n% Needs \\usepackage{{booktabs}}.\n{advice}\\begingroup\
             \\fontsize{{{TYPE_SIZE}}}{{9.5}}\\selectfont\\setlength{{\\tabcolsep}}{{{}pt}}%\n\
             {body}{}\\endgroup\n",
            escape(self.caption.trim_end()),
            COLUMN_GAP / 2.0,
            notes.collect::<String>(),
        )
    }

    /// The `tabular`s for a line of this width, and about how many lines of text they take.
    fn tabulars(&self, line: f64) -> (String, usize) {
        let (is_text, headings) = (self.text_columns(), self.headings());
        let side = |column: &Column| if is_text[column.index] { 'l' } else { 'r' };
        let (mut latex, mut length) = (String::new(), 0);
        for block in self.blocks(line) {
            let heading = |column: &Column| stacked(headings[column.index], column, side(column));
            let header = block.iter().map(heading).collect::<Vec<_>>().join(" & ");
            let mut tabulars: Vec<(String, usize)> = Vec::new();
            for (is_bold, row) in self.marked_rows() {
                let cells = block.iter().map(|it| cell(&row[it.index], is_bold, it, side(it)));
                let (cells, heights): (Vec<String>, Vec<usize>) = cells.unzip();
                let row = format!("{} \\\\\n", cells.join(" & "));
                let height = heights.into_iter().max().unwrap_or(1);
                match tabulars.last_mut().filter(|last| last.1 + height <= MAX_TABULAR_LINES) {
                    Some((rows, lines)) => {
                        (*rows, *lines) = (format!("{rows}{row}"), *lines + height)
                    }
                    None => tabulars.push((row, height)),
                }
            }
            for (rows, lines) in tabulars {
                latex += &format!(
                    "\\noindent\\begin{{tabular}}{{@{{}}{}@{{}}}}\n\\toprule\n{header} \\\\\n\
                     \\midrule\n{rows}\\bottomrule\n\\end{{tabular}}\\par\\smallskip\n",
                    block.iter().map(side).collect::<String>(),
                );
                length += lines + 4;
            }
        }
        (latex, length)
    }
}

fn stacked(heading: &str, column: &Column, side: char) -> String {
    let lines = lines(heading, column.width);
    if lines.iter().any(|line| width(line, false) > column.width) {
        return wrapped(heading, column, side, 'b');
    }
    match &lines.iter().map(|line| escape(line)).collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        all => {
            format!("\\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{}\\end{{tabular}}", all.join("\\\\"))
        }
    }
}

/// A cell's LaTeX, and about how many lines it takes.
fn cell(text: &str, is_bold: bool, column: &Column, side: char) -> (String, usize) {
    let lines = (width(text, is_bold) / column.width).ceil() as usize;
    let text = if lines > 1 { wrapped(text, column, side, 't') } else { escape(text) };
    (if is_bold { format!("\\textbf{{\\boldmath {text}}}") } else { text }, lines.max(1))
}

/// Text in a box of the column's width. A word that is wider than the box may break anywhere.
fn wrapped(text: &str, column: &Column, side: char, anchor: char) -> String {
    let word = |word: &str| match width(word, true) > column.width {
        true => {
            word.chars().map(|c| escape(&c.to_string())).collect::<Vec<_>>().join("\\hskip0pt{}")
        }
        false => escape(word),
    };
    let words: Vec<String> = text.split_whitespace().map(word).collect();
    let ragged = if side == 'l' { "right" } else { "left" };
    let (room, words) = (column.width, words.join(" "));
    format!("\\parbox[{anchor}]{{{room:.0}pt}}{{\\ragged{ragged}\\strut {words}\\strut}}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tables::Cell;

    #[test]
    fn a_long_table_is_several_tabulars_with_a_header_each() {
        let mut table = Table::default();
        (0..100).for_each(|row| table.push([("runs", Cell::count(row))]));
        let latex = table.latex();
        assert_eq!(["\\begin{tabular}", "Runs"].map(|text| latex.matches(text).count()), [3, 3]);
        assert!(latex.contains("\n99 \\\\\n") && latex.contains("after \\onecolumn"));
    }

    #[test]
    fn a_wide_table_is_split_into_blocks_that_fit_and_name_their_rows() {
        for name in ["split".to_owned(), "w".repeat(120)] {
            let mut table = Table::default();
            let values = ["cost", "seconds", "floor", "bound", "best_plan", "best_region"];
            let values = values.map(|column| (column, Cell::Number(Some(123_456_789.0))));
            table.push([("planner", Cell::text(&name))].into_iter().chain(values));
            let blocks = table.blocks(252.0);
            for block in &blocks {
                let total: f64 = block.iter().map(|column| column.width + COLUMN_GAP).sum();
                assert!(block[0].index == 0 && total - COLUMN_GAP <= 252.0);
            }
            let shown = blocks.iter().flat_map(|block| &block[1..]).map(|column| column.index);
            assert!(blocks.len() > 1 && shown.eq(1..=6));
        }
    }
}
