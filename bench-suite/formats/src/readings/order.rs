//! Putting readings in order of time.

use std::cmp::Ordering;
use std::collections::{HashMap, HashSet};

use super::columns::Columns;
use super::node_column;
use super::recording::Recording;
use super::time::{self, Style};
use super::time_column::{Trust, doubt, unit_of};
use crate::FormatError;
use crate::error::quoted;
use crate::table::TextTable;

/// A column may rise fewer times than this by chance.
const LEAST_STEPS: usize = 4;

/// Returns whether they were in order already. Equal times keep the order of the file.
pub(super) fn put_in_order(
    recording: &mut Recording,
    table: &TextTable,
    columns: &Columns,
    format: Option<&str>,
) -> Result<bool, FormatError> {
    let parts = &columns.time.columns;
    if recording.is_empty() || parts.is_empty() {
        return Ok(true);
    }
    let values = |format, part: &dyn Fn(&str) -> &str| {
        time::values(table, format, recording.len(), |at| part(recording.time(at)))
            .map_err(|(at, why)| FormatError::new(why).at_line(recording.line(at)))
    };
    let reads_as_one = |&style: &Style| time::parse(table, recording.time(0), style).is_some();
    let order = if parts.len() == 1 || format.is_some() || Style::EITHER.iter().any(reads_as_one) {
        let values = values(format, &|time| time)?;
        let suspect = match columns.time.trust {
            Trust::Whole | Trust::Date => None,
            Trust::IfMonotone => turning_point(recording, &values),
            Trust::IfSorted => (1..values.len()).find(|&at| values[at] < values[at - 1]),
        };
        if let Some(at) = suspect {
            return Err(doubt(&columns.names[parts[0]]).at_line(recording.line(at)));
        }
        time::order(&values)
    } else {
        // Such as a date and an hour: a stable sort by each part, the smallest unit first.
        let mut by_size: Vec<usize> = (0..parts.len()).collect();
        let unit = |part: usize| unit_of(&columns.names[parts[part]]);
        if by_size.iter().all(|&part| unit(part).is_some()) {
            by_size.sort_by_key(|&part| std::cmp::Reverse(unit(part)));
        }
        let mut order: Vec<u32> = (0..recording.len() as u32).collect();
        for &part in by_size.iter().rev() {
            // Only the first part, a date, may have spaces of its own.
            let from_end = parts.len() - 1 - part;
            let values =
                values(None, &|time| time.rsplitn(parts.len(), ' ').nth(from_end).unwrap_or(""))?;
            order.sort_by_key(|&place| values[place as usize]);
        }
        order
    };
    let was_sorted = order.is_sorted();
    if !was_sorted {
        recording.reorder(order);
    }
    Ok(was_sorted)
}

/// The first reading at which a node's times, having run one way, run the other.
fn turning_point(recording: &Recording, values: &[i128]) -> Option<usize> {
    let mut latest = HashMap::new();
    let mut direction = Ordering::Equal;
    (0..values.len()).find(|&at| {
        let step =
            latest.insert(recording.node(at), values[at]).map(|before| before.cmp(&values[at]));
        let step = step.unwrap_or(Ordering::Equal);
        direction = direction.then(step);
        step.is_ne() && step != direction
    })
}

/// Where the time is absent or only a date, readings that come node by node may owe their order to
/// a column that was not recognised, such as an hour. This asks if one looks like it.
pub(super) fn check_unused(recording: &Recording, columns: &Columns) -> Result<(), FormatError> {
    let is_timeless = columns.time.columns.is_empty();
    if columns.time.trust != Trust::Date {
        return Ok(());
    }
    let places: Vec<u32> = (0..recording.len() as u32).collect();
    let time = |place: u32| recording.time(place as usize);
    let node = |place: u32| recording.node(place as usize);
    let ties = || places.chunk_by(|&a, &b| is_timeless || time(a) == time(b));
    let runs = || ties().flat_map(|tie| tie.chunk_by(|&a, &b| node(a) == node(b)));
    let is_node_by_node = |tie: &[u32]| {
        let mut seen = HashSet::new();
        tie.chunk_by(|&a, &b| node(a) == node(b)).all(|run| seen.insert(node(run[0])))
    };
    if !ties().all(is_node_by_node) {
        return Ok(());
    }
    let orders_them = |cell: usize| {
        let text = |place: u32| recording.stored(place as usize, cell);
        let number = |place: u32| text(place).parse::<f64>().ok();
        let has_clock = |place: u32| text(place).contains(':') && text(place).contains(' ');
        let rises = |pair: &[u32]| match number(pair[0]).zip(number(pair[1])) {
            Some((earlier, later)) => earlier < later,
            None => has_clock(pair[0]) && text(pair[0]) != text(pair[1]),
        };
        let starts_again =
            |pair: &[u32]| node(pair[0]) != node(pair[1]) && (has_clock(pair[0]) || !rises(pair));
        let steps = || runs().flat_map(|run| run.windows(2));
        steps().nth(LEAST_STEPS - 1).is_some()
            && steps().all(rises)
            && ties().flat_map(|tie| tie.windows(2)).any(starts_again)
    };
    let mut unused = recording.unused().filter(|(name, _)| !node_column::is_usual_name(name));
    let Some((name, _)) = unused.find(|&(_, cell)| orders_them(cell)) else { return Ok(()) };
    let advice = format!(
        "{} may be the time, or a part of it; name the time's columns, the largest unit first, or \
         give \"_\" to keep the order of the rows",
        quoted(name)
    );
    Err(FormatError::new(advice).at_key("readings.time"))
}
