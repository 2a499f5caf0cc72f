//! Putting readings in order of time.

use std::cmp::Ordering;
use std::collections::HashMap;

use super::columns::Columns;
use super::recording::Recording;
use super::time::{self, Style};
use super::time_column::{doubt, unit_of};
use crate::FormatError;
use crate::table::TextTable;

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
        if columns.time.is_doubtful
            && let Some(at) = turning_point(recording, &values)
        {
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
        recording.reorder(&order);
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
