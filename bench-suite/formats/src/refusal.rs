//! The one refusal for a file in a form that is not read.
//!
//! It does not try to tell what the file is, because a wrong guess sends the user the wrong way. It
//! shows how the file starts and lists the forms that are read, so that the user sees the difference.

use std::fmt;

use crate::FormatError;
use crate::error::quoted;
use crate::table::{Row, TextTable};

const POSITIONS: &str = "
Positions (network.file) are read from:
  - a table with one row for each node, such as id,x,y or id,lat,lon. Each coordinate is a decimal
    number in a cell of its own, without brackets. A transposed table, or one that lists a node's
    moves, is not read. network.columns says which column is which.
  - a Cooja simulation, an ns-2 movement file or GeoJSON points.";

const LINKS: &str = "
Links (network.links, or --links) are read from:
  - a table with a row for each direction or for each pair, such as src,dst,pdr. In place of the
    delivery ratio it may hold an ETX, a loss rate, or counts of frames sent and received, but not a
    signal strength in dB. network.link_columns says which column is which, with the roles src,
    dst, pdr, percent, loss, loss_percent, etx, sent, received, lost, reverse and _.
  - a square matrix, a networkx edge list or node-link JSON, NetJSON, a K7 trace or a Cooja graph.";

const ADVICE: &str = "
Where spaces separate the cells, put quotes round a cell that holds a space, such as a timestamp.
Convert any other format, such as KML or GraphML, to CSV.";

/// What a refused file was expected to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expected {
    Positions,
    Links,
    Either,
}

impl fmt::Display for Expected {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Expected::Positions => write!(out, "{POSITIONS}{ADVICE}"),
            Expected::Links => write!(out, "{LINKS}{ADVICE}"),
            Expected::Either => write!(out, "{POSITIONS}{LINKS}{ADVICE}"),
        }
    }
}

impl Expected {
    /// Refuses a table. The `cause` says what was found wanting.
    pub fn refuse_table(self, table: &TextTable, cause: FormatError) -> FormatError {
        let how = format!("split at {}", table.separator().name());
        // Where no row looks like data, all were taken for titles.
        match (table.rows().flatten().next(), table.rows_from_top().flatten().next()) {
            (Some(first), _) => self.refuse_row(&first, table.header(), &how, cause),
            (None, Some(top)) => self.refuse_row(&top, None, &how, cause),
            (None, None) => cause,
        }
    }

    /// Refuses rows whose cells were found as `how` says.
    pub fn refuse_row(
        self,
        first: &Row,
        header: Option<&Row>,
        how: &str,
        mut cause: FormatError,
    ) -> FormatError {
        cause.message += &format!(". The first row was {how} into {}", cells(first));
        cause.message.extend(header.map(|header| format!(", under the names {}", cells(header))));
        FormatError { line: cause.line.or(Some(first.line)), expected: Some(self), ..cause }
    }

    /// Refuses JSON or XML, which has no rows to show.
    pub fn refuse_document(self, text: &str) -> FormatError {
        let start: Vec<&str> = text.split_whitespace().take(30).collect();
        let message = format!("this form is not read. It starts with {}", quoted(&start.join(" ")));
        FormatError { expected: Some(self), ..FormatError::new(message) }
    }
}

fn cells(row: &Row) -> String {
    const SHOWN: usize = 12;
    let mut cells: Vec<String> = row.cells.iter().take(SHOWN).map(|cell| quoted(cell)).collect();
    cells.extend((row.cells.len() > SHOWN).then(|| format!("{} more", row.cells.len() - SHOWN)));
    format!("[{}]", cells.join(", "))
}
