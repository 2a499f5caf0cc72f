//! Telling links from positions, for `inspect` and `init`, which are given a file with no key.

use std::collections::HashSet;

use super::columns::{Columns, come_both_ways, ends_of};
use super::json::{Graph, with_quoted_infinities};
use super::matrix::Matrix;
use super::measurements::HIGHEST_RATIO;
use super::{k7_json_length, names, networkx, rows};
use crate::positions::{id_columns, names_coordinates};
use crate::table::{Row, TextTable};
use crate::text::{is_json, is_xml};

/// How far a file looks like links.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Likeness {
    None,
    /// It has two columns that could be ids as well as coordinates.
    Faint,
    /// Its first two columns are ordered like the ends of links, which coordinates seldom are.
    Doubtful,
    /// It has no header, but its rows can only be two ids and perhaps a measurement.
    Bare,
    /// Its format or its header says so.
    Stated,
}

pub(crate) fn likeness(text: &str) -> Likeness {
    let is_stated = if is_json(text) {
        k7_json_length(text).is_some() || Graph::parse(&with_quoted_infinities(text)).is_some()
    } else if is_xml(text) {
        text.contains("DirectedGraphMedium") && text.contains("<edge")
    } else {
        networkx::edge_list_start(text).is_some() || return of_table(text)
    };
    if is_stated { Likeness::Stated } else { Likeness::None }
}

fn of_table(text: &str) -> Likeness {
    let table = TextTable::new(text, |row| names::is_header(row) || names_coordinates(row));
    let sample = rows::sample(&table);
    match table.header() {
        Some(header) if is_link_header(header, &sample) => Likeness::Stated,
        Some(header) if names_coordinates(header) => Likeness::None,
        _ if Matrix::find(&table).is_some() => Likeness::Stated,
        None if (2..=3).contains(&table.width()) => of_bare_rows(&table, &sample),
        _ => Likeness::None,
    }
}

/// Links may carry a place, and a node's row may name the ends of some flow.
fn is_link_header(header: &Row, sample: &[Row]) -> bool {
    let is_measured = Columns::from_header(header, sample).is_ok();
    let names: Vec<&str> = header.cells.iter().map(|name| &**name).collect();
    ends_of(header, sample).is_ok_and(|ends| match names_coordinates(header) {
        true => {
            is_measured
                || id_columns(&names).0.is_none_or(|id| ends.contains(&id) || names[id].is_empty())
        }
        false => is_measured && header.width() > 2 || names::is_header(header),
    })
}

fn of_bare_rows(table: &TextTable, sample: &[Row]) -> Likeness {
    let number = |row: &Row, column| table.small_number(row.cell(column)).ok().flatten();
    let has_fractions =
        |column| sample.iter().any(|row| number(row, column).is_some_and(|at| at.fract() != 0.0));
    let [senders, receivers, values] =
        [0, 1, 2].map(|column| sample.iter().map(|row| row.cell(column)).collect::<HashSet<_>>());
    if has_fractions(0) || has_fractions(1) || table.is_numeric(0) != table.is_numeric(1) {
        return Likeness::None;
    }
    let is_ratio = |row: &Row| number(row, 2).is_none_or(|at| (0.0..=HIGHEST_RATIO).contains(&at));
    let has_ratios = has_fractions(2) && sample.iter().all(is_ratio);
    let has_loops = sample.iter().any(|row| row.cell(0) == row.cell(1));
    let shares_ids = 2 * receivers.intersection(&senders).count() >= receivers.len();
    let ascends = sample.iter().all(|row| number(row, 0) < number(row, 1));
    let is_ordered = sample.len() > 3 && (ascends || come_both_ways(sample, [0, 1]));
    // A lattice repeats its coordinates too, but it has points such as (1, 1).
    if !table.is_numeric(1) && (table.is_numeric(2) || shares_ids)
        || has_ratios && senders.len() < sample.len() && (values.len() > 2 || !has_loops)
    {
        Likeness::Bare
    } else if has_loops || !shares_ids {
        Likeness::None
    } else if has_ratios || is_ordered && (table.width() == 2 || values.len() > 1) {
        Likeness::Doubtful
    } else if table.width() == 2 {
        Likeness::Faint
    } else {
        Likeness::None
    }
}
