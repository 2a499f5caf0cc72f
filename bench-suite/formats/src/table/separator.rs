//! Finding a table's separator.

use super::number::is_number;
use super::split::{Row, Separator, Splitter};

/// Among equals, the earlier wins.
const CANDIDATES: [Separator; 6] = [
    Separator::Char('\t'),
    Separator::Char(';'),
    Separator::Char('|'),
    Separator::Char(','),
    Separator::Mixed,
    Separator::Spaces,
];

/// The separator under which the first rows of the text look most like rows of numbers.
pub(super) fn detect(text: &str) -> Separator {
    // No text holds a NUL, so these rows are whole lines, the same for each candidate.
    let lines = sample(text, Separator::Char('\0'));
    // Titles, which may hold anything, come first.
    let lines = &lines[lines.len() / 2..];
    let score = |separator| {
        let rows = lines.iter().filter_map(|line| Splitter::new(line.text, 1, separator).next());
        rows.flatten().map(|row| merit(&row, separator)).sum::<usize>()
    };
    let best = CANDIDATES.into_iter().rev().max_by_key(|&separator| score(separator));
    let even = |separator| even_width(&sample(text, separator));
    let best = best.unwrap_or(Separator::Spaces);
    // Spaces find more numbers in texts such as `lot 7`, but then the rows do not fit the header.
    if !best.keeps_empty_cells()
        && !fits_header(text, best)
        && let Some(&separator) = CANDIDATES[..4].iter().find(|&&other| fits_header(text, other))
    {
        return separator;
    }
    match best {
        // Tabs that only line the columns up.
        tab @ Separator::Char('\t') if even(tab).is_none() && even(Separator::Spaces).is_some() => {
            Separator::Spaces
        }
        // Aligned columns, with spaces inside names.
        Separator::Spaces
            if even(Separator::Gaps)
                .is_some_and(|width| Some(width) != even(Separator::Spaces))
                && score(Separator::Gaps) >= score(Separator::Spaces) =>
        {
            Separator::Gaps
        }
        separator => separator,
    }
}

/// Enough rows to see past any title, and no more.
pub(super) fn sample(text: &str, separator: Separator) -> Vec<Row<'_>> {
    const ROWS: usize = 500;
    const BYTES: usize = 1 << 20;
    let mut bytes = 0;
    let has_room = |row: &Row| {
        let had_room = bytes < BYTES;
        bytes += row.text.len();
        had_room
    };
    Splitter::new(text, 1, separator).take(ROWS).flatten().take_while(has_room).collect()
}

fn merit(row: &Row, separator: Separator) -> usize {
    if row.width() < 2 {
        return 0;
    }
    let numbers = row.cells.iter().filter(|cell| is_number(cell)).take(2).count();
    // Parting everything is no achievement.
    let is_clean = separator != Separator::Mixed && !row.cells.iter().any(|cell| is_unsplit(cell));
    1 + 2 * numbers + usize::from(is_clean)
}

/// Whether a cell is several numbers, which another separator would have parted.
pub(super) fn is_unsplit(cell: &str) -> bool {
    let mut parts = cell.split([' ', '\t', ',', ';', '|']).filter(|part| !part.is_empty());
    !cell.is_empty() && !is_number(cell) && parts.all(is_number)
}

/// Whether the first row is names, and each of the others has a whole cell for each.
fn fits_header(text: &str, separator: Separator) -> bool {
    let rows = sample(text, separator);
    let Some((header, rows)) = rows.split_first() else { return false };
    let fits = |row: &Row| {
        row.cells.len() == header.cells.len() && !row.cells.iter().any(|cell| is_unsplit(cell))
    };
    header.width() > 1 && !header.cells.iter().any(|cell| is_number(cell)) && rows.iter().all(fits)
}

/// The number of cells in each row of numbers, if it is always the same.
fn even_width(rows: &[Row]) -> Option<usize> {
    let has_numbers = |row: &&Row| row.cells.iter().filter(|cell| is_number(cell)).nth(1).is_some();
    let mut widths = rows.iter().filter(has_numbers).map(|row| row.cells.len());
    let first = widths.next()?;
    widths.all(|width| width == first).then_some(first)
}
