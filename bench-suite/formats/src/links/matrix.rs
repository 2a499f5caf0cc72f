//! Links from a square matrix, with a row for each sender and a column for each receiver.

use std::collections::HashSet;

use super::cells::quality;
use super::columns::{MEASURES, SETTING};
use super::measurements::{LinkQuality, MAX_MEASUREMENTS, Measurements};
use super::names;
use super::rows::skipped;
use crate::error::quoted;
use crate::ids::{IdIndex, plain_spelling};
use crate::positions::names_coordinates;
use crate::refusal::Expected;
use crate::table::{Row, TextTable, is_infinite, is_missing};
use crate::{ColumnUse, FormatError, LinkLayout};

/// Each cell counts as a measurement.
const MAX_SIDE: usize = MAX_MEASUREMENTS.isqrt();
/// The rows that may stand above a matrix, its header included.
const MAX_ABOVE: usize = 10;

/// Where a matrix is in its table.
pub(super) struct Matrix {
    /// How many of the table's rows stand above the numbers.
    above: usize,
    /// The id of each column's node.
    ids: Vec<String>,
    /// Whether each row starts with its sender's id. Otherwise the rows follow the columns' order.
    has_row_labels: bool,
}

impl Matrix {
    pub fn find(table: &TextTable) -> Option<Matrix> {
        let rows = || table.rows_from_top().flatten();
        let mut labels = Vec::new();
        for row in rows() {
            if labels.len() == MAX_SIDE + MAX_ABOVE || row.width() > MAX_SIDE + 1 {
                return None;
            }
            labels.push(plain_spelling(row.cell(0)).into_owned());
        }
        let labelled = rows().take(MAX_ABOVE).zip(1..).find_map(|(header, above)| {
            let (senders, names) = (&labels[above..], &header.cells[..header.width()]);
            let corner = names.len().checked_sub(senders.len()).filter(|&corner| corner <= 1)?;
            let ids: Vec<String> = names[corner..].iter().map(|id| id.to_string()).collect();
            let receivers: HashSet<_> = ids.iter().map(|id| plain_spelling(id)).collect();
            let is_square = receivers.len() == ids.len().max(2)
                && receivers == senders.iter().map(|id| id.as_str().into()).collect();
            // The first of some plain rows of links could pass for a header of numbered nodes.
            let is_header = corner == 0 && rows().nth(above)?.cells.len() > ids.len()
                || corner == 1
                    && (ids.len() > 2 || table.number(header.cell(0)).ok().flatten().is_none());
            (is_square && is_header).then_some(Matrix { above, ids, has_row_labels: true })
        });
        labelled.or_else(|| Matrix::without_row_labels(table, labels.len()))
    }

    /// Only the diagonal tells such a matrix from any other square table.
    fn without_row_labels(table: &TextTable, all_rows: usize) -> Option<Matrix> {
        let side = table.width();
        let above = all_rows.checked_sub(side).filter(|_| side >= 3)?;
        let top = above.checked_sub(1).and_then(|last| table.rows_from_top().flatten().nth(last));
        let header = top.or(table.header().cloned()).filter(|row| {
            let ids: HashSet<_> = row.cells.iter().filter(|id| !id.is_empty()).collect();
            let is_id =
                |id: &str| !table.number(id).is_ok_and(|id| id.is_some_and(|id| id.fract() != 0.0));
            row.width() == side && ids.len() == side && ids.iter().all(|id| is_id(id))
        });
        // A header of numbers is a row of data to the table.
        let spare = table.rows().count().checked_sub(side)?;
        let is_other_table = |row: &Row| names::is_header(row) || names_coordinates(row);
        if spare > usize::from(header.is_some()) || table.header().is_some_and(is_other_table) {
            return None;
        }
        let rows = || table.rows_from_top().flatten().skip(above);
        let value = |cell: &str| match is_missing(cell) || is_infinite(cell) {
            true => Some(0.0),
            false => table.small_number(cell).ok().flatten(),
        };
        let diagonal: Vec<_> = rows().zip(0..).map(|(row, at)| value(row.cell(at))).collect();
        let is_even =
            [0.0, 1.0, 100.0].iter().any(|&own| diagonal.iter().all(|&at| at == Some(own)));
        // Three rows of three numbers could also be links or positions.
        let is_plain = side > 3 || {
            let rows: Vec<Row> = rows().collect();
            let heard = |a: usize, b| value(rows[a].cell(b)).filter(|&p| p <= 1.0).map(|p| p > 0.0);
            [(0, 1), (0, 2), (1, 2)]
                .iter()
                .all(|&(a, b)| heard(a, b).is_some() && heard(a, b) == heard(b, a))
        };
        let ids = match header {
            Some(header) => header.cells[..side].iter().map(|id| id.to_string()).collect(),
            None => (0..side).map(|node| node.to_string()).collect(),
        };
        (is_even && is_plain).then_some(Matrix { above, ids, has_row_labels: false })
    }
}

/// Returns `None` if the table is no matrix, or if the setting names columns.
pub(super) fn read(
    table: &TextTable,
    setting: Option<&str>,
) -> Result<Option<Measurements>, FormatError> {
    let measure = match setting.map(|setting| SETTING.parse(setting)).transpose()?.as_deref() {
        None => "pdr",
        Some(&[(role, None)]) if MEASURES[..5].contains(&role) => role,
        Some(_) => return Ok(None),
    };
    let Some(Matrix { above, ids, has_row_labels }) = Matrix::find(table) else { return Ok(None) };
    let mut links = Measurements::default();
    let receivers: Result<Vec<u32>, String> = ids.iter().map(|id| links.node(id)).collect();
    let receivers = receivers.map_err(FormatError::new)?;
    let index = IdIndex::new(ids.iter().map(String::as_str));
    for (place, row) in table.rows_from_top().filter(Result::is_ok).skip(above).enumerate() {
        let (row, first) = (row?, usize::from(has_row_labels));
        let refuse = |why| FormatError::new(why).at_line(row.line);
        let is_short =
            row.cells.len() < first + ids.len() && !table.separator().keeps_empty_cells();
        if is_short || row.width() > first + ids.len() {
            let (cells, side) = (row.width() - first, ids.len());
            return Err(refuse(format!("this row of the matrix has {cells} values, not {side}")));
        }
        let place = if has_row_labels { index.find(row.cell(0)).unwrap_or(place) } else { place };
        for (cell, &to) in row.cells[first..].iter().zip(&receivers) {
            let mut add = || match quality(table, cell, measure)? {
                // A matrix has a zero wherever nothing was measured.
                None | Some(LinkQuality::Ratio(0.0) | LinkQuality::Etx(0.0)) => Ok(()),
                Some(quality) => links.push([receivers[place], to], quality, 1.0),
            };
            add().map_err(|why| {
                let advice = "If the matrix holds another measure, set network.link_columns to \
                              \"etx\", \"percent\", \"loss\" or \"loss_percent\"";
                Expected::Links.refuse_table(table, refuse(format!("{why}. {advice}")))
            })?;
        }
    }
    let is_title = |row: &Row| row.width() < ids.len();
    let titles = table.rows_from_top().flatten().take(above).filter(is_title);
    links.notices.extend(titles.map(|title| skipped(title.line, title.text)));
    if setting.is_none() {
        links.notices.push(format!(
            "the table was read as a matrix of delivery ratios, with a row for each sender and the \
             nodes {} to {}; for loss rates, set network.link_columns=\"loss\"",
            quoted(&ids[0]),
            quoted(&ids[ids.len() - 1])
        ));
    }
    let sources = [("src", "each row"), ("dst", "each column"), (measure, "their cell")];
    links.layout = LinkLayout {
        kind: "matrix",
        description: format!("a square matrix separated by {}", table.separator().name()),
        columns: sources.map(|(role, source)| ColumnUse::new(role, source)).into(),
        ..LinkLayout::default()
    };
    Ok(Some(links))
}
