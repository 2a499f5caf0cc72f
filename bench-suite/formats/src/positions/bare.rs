//! The columns of a table that has no header, where only the values can tell.

use std::collections::HashSet;

use super::columns::Columns;
use crate::FormatError;
use crate::error::quoted;
use crate::table::{Row, TextTable, is_missing, is_number};

/// The rows that the judgement rests on.
const SAMPLE: usize = 10_000;

/// What one column's values are like.
struct Values {
    numbers: Vec<f64>,
    has_words: bool,
}

impl Values {
    fn of(table: &TextTable, column: usize) -> Values {
        let mut values = Values { numbers: Vec::new(), has_words: false };
        for row in table.rows().take(SAMPLE).flatten() {
            match table.number(row.cell(column)) {
                Ok(number) => values.numbers.extend(number),
                Err(_) => values.has_words = true,
            }
        }
        values
    }

    fn are_whole(&self) -> bool {
        self.numbers.iter().all(|number| number.fract() == 0.0)
    }

    /// Whole numbers that fill most of their range, in any order, as ids do and few coordinates.
    fn are_serial(&self) -> bool {
        let mut sorted = self.numbers.clone();
        sorted.sort_by(f64::total_cmp);
        sorted.dedup();
        let (Some(&low), Some(&high)) = (sorted.first(), sorted.last()) else { return false };
        let (distinct, all) = (sorted.len() as f64, self.numbers.len() as f64);
        // A stray repeat is then refused as one.
        self.are_whole() && low >= 0.0 && high - low < 1.5 * distinct && distinct > 0.6 * all
    }

    fn are_constant(&self) -> bool {
        self.numbers.len() > 1 && self.numbers.windows(2).all(|pair| pair[0] == pair[1])
    }

    fn increase(&self) -> bool {
        self.numbers.first() >= Some(&0.0) && self.numbers.is_sorted_by(|a, b| a < b)
    }
}

pub(super) fn guess(table: &TextTable, notices: &mut Vec<String>) -> Result<Columns, FormatError> {
    let numeric: Vec<usize> = (0..table.width()).filter(|&at| table.is_numeric(at)).collect();
    let first_row = table.rows().next().ok_or_else(|| FormatError::new("it has no nodes"))??;
    let name = (!table.is_numeric(0) && !is_missing(first_row.cell(0))).then_some(0);
    let serial = |column| Values::of(table, column).are_serial();
    let adjacent = |x: usize, y: usize| x + 1 == y;
    let choices = match numeric[..] {
        [] | [_] => {
            let message = "a node needs two coordinates, but the rows do not have two numbers";
            return Err(FormatError::new(message).at_line(first_row.line));
        }
        [x, y] if adjacent(x, y) => {
            return judge_two(table, &first_row, Columns::pair(name, x), notices);
        }
        [first, x, y] if adjacent(x, y) && !adjacent(first, x) && serial(first) => {
            return Ok(Columns::pair(Some(first), x));
        }
        [first, second, third] if adjacent(first, second) && adjacent(second, third) => {
            let id_x_y = Columns::pair(Some(first), second);
            let x_y_z = Columns { z: Some(third), ..Columns::pair(name, first) };
            match judge_three([first, second, third].map(|column| Values::of(table, column))) {
                Three::IdFirst if name.is_none() => return Ok(id_x_y),
                Three::LikelyIdFirst if name.is_none() => {
                    notices.push(assumed("id, x, y", x_y_z));
                    return Ok(id_x_y);
                }
                Three::Unclear if name.is_none() => [id_x_y, x_y_z],
                Three::NoId | Three::Unclear => {
                    notices.push(assumed("x, y, z", Columns { z: None, ..id_x_y }));
                    return Ok(x_y_z);
                }
                Three::IdFirst | Three::LikelyIdFirst => [id_x_y, x_y_z],
            }
        }
        [a, b] => [(a, b), (b, a)].map(|(x, y)| Columns { y, ..Columns::pair(name, x) }),
        [a, b, c, ..] => {
            let with_id = Columns { y: c, ..Columns::pair(Some(a), b) };
            let without = Columns { y: b, ..Columns::pair(name, a) };
            if Values::of(table, a).are_whole() { [with_id, without] } else { [without, with_id] }
        }
    };
    Err(FormatError::new(ambiguous(table, &first_row, &numeric, choices)).at_line(first_row.line))
}

/// Offers the `choices` that fit, each with its reading of the first row: their ids are distinct
/// and have no fractions, and no two other columns side by side vary much more than their coordinates.
fn ambiguous(
    table: &TextTable,
    first_row: &Row,
    numeric: &[usize],
    choices: [Columns; 2],
) -> String {
    let sample: Vec<Row> = table.rows().take(SAMPLE).flatten().collect();
    let distinct = |columns: &[usize]| {
        let cells = sample.iter().map(|row| columns.iter().map(|&at| row.cell(at)).collect());
        cells.collect::<HashSet<Vec<_>>>().len()
    };
    let repeats = |columns: &[usize]| distinct(columns) < sample.len();
    // Rows that only a pair of columns tells apart are not one for each node.
    let is_keyed_by_pair =
        numeric[..2].iter().all(|&column| repeats(&[column])) && !repeats(&numeric[..2]);
    let width = table.width().min(12);
    let variety = |columns: &Columns| distinct(&[columns.x]).min(distinct(&[columns.y]));
    let pairs = numeric.windows(2).skip(1).take(10);
    let holds_ids =
        |id: usize| !repeats(&[id]) && (!table.is_numeric(id) || Values::of(table, id).are_whole());
    let id = Some(0).filter(|&id| holds_ids(id));
    let pairs = pairs.map(|pair| Columns { y: pair[1], ..Columns::pair(id, pair[0]) });
    let most = pairs.rev().max_by_key(variety);
    let is_varied = |columns: &Columns| 4 * variety(columns) > 3 * most.as_ref().map_or(0, variety);
    let mut fitting: Vec<Columns> = choices.into_iter().filter(is_varied).collect();
    if fitting.is_empty() {
        fitting.extend(most);
    }
    fitting.retain(|columns| !is_keyed_by_pair && columns.id.is_none_or(holds_ids));
    let offer = |columns: &Columns| {
        let setting = columns.advice_as(["x", "y"], width);
        format!(". --set {setting} would read this row as {}", columns.show(first_row))
    };
    format!(
        "the columns are ambiguous: {} hold numbers, and no header names them{}",
        numeric.len(),
        fitting.iter().map(offer).collect::<String>()
    )
}

/// Two numbers are `x y`, unless they are what is left of `id x y`.
fn judge_two(
    table: &TextTable,
    first_row: &Row,
    columns: Columns,
    notices: &mut Vec<String>,
) -> Result<Columns, FormatError> {
    let [x, y] = [columns.x, columns.y].map(|column| Values::of(table, column));
    let third = first_row.cells.get(columns.y + 1);
    let is_damaged = third.is_some_and(|cell| {
        let core = cell.trim_matches(|next: char| !next.is_ascii_digit());
        is_number(core) && (core.contains(['.', ',']) || !cell.starts_with(char::is_alphabetic))
    });
    let may_be_ids = columns.id.is_none() && x.are_whole() && x.increase() && !y.are_constant();
    let is_empty = third.is_some_and(|cell| is_missing(cell));
    if is_damaged && x.are_whole() || is_empty && may_be_ids && !y.are_whole() {
        return Err(FormatError::new(format!(
            "the columns are ambiguous: column {} is not a number in {}. If the two before it \
             are x and y, set {}",
            columns.y + 2,
            quoted(first_row.text.trim()),
            columns.advice()
        ))
        .at_line(first_row.line));
    }
    if may_be_ids && x.are_serial() && !y.are_whole() {
        notices.push(
            "the first of the two numbers was read as x, though it counts up like an id".into(),
        );
    }
    Ok(columns)
}

enum Three {
    IdFirst,
    LikelyIdFirst,
    NoId,
    Unclear,
}

/// Three numbers are `id x y` or `x y z`.
fn judge_three([first, second, third]: [Values; 3]) -> Three {
    if !first.are_whole() {
        return Three::NoId;
    }
    if first.are_serial() {
        return Three::IdFirst;
    }
    let others_are_whole = second.are_whole() || third.are_whole();
    let is_likely = first.has_words || first.increase() || !others_are_whole;
    if is_likely && !third.are_constant() { Three::LikelyIdFirst } else { Three::Unclear }
}

fn assumed(reading: &str, other: Columns) -> String {
    let advice = other.advice();
    format!("with no header, the numbers were read as {reading}; if not, set {advice} or the like")
}
