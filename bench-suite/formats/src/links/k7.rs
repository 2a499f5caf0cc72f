//! K7, the 6TiSCH simulator's connectivity traces: a line of JSON, then a table that measures each
//! link many times on each channel.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::cells::quality;
use super::channels::ByChannel;
use super::columns::Columns;
use super::measurements::{MAX_MEASUREMENTS, Measurements};
use super::names::{column_called, is_header};
use super::rows::check_row;
use crate::error::quoted;
use crate::record::parse_json;
use crate::refusal::Expected;
use crate::table::{TextTable, is_missing};
use crate::tally::Tally;
use crate::{FormatError, LinkLayout};

#[derive(Deserialize)]
#[serde(expecting = "a K7 header")]
struct Header {
    channels: Option<BTreeSet<u16>>,
    /// Older traces give only the number of channels.
    channel_count: Option<u16>,
}

/// Reads a trace whose JSON is `json_length` bytes long.
pub(super) fn read(text: &str, json_length: usize) -> Result<Measurements, FormatError> {
    let (json, rest) = text.split_at(json_length);
    let Header { channels, channel_count } = parse_json(json)?;
    let table = TextTable::new(rest, is_header).starting_at(1 + json.matches('\n').count());
    table.check_length(MAX_MEASUREMENTS)?;
    let found = table.header().and_then(|header| {
        let columns = Columns::from_header(header, &[]).ok()?;
        let (_, pdr) = columns.measure.filter(|measure| measure.0 == "pdr")?;
        Some((columns, pdr, column_called(header, "channel")?))
    });
    let (columns, pdr, channel) = found.ok_or_else(|| {
        let cause = "after its JSON, a K7 trace needs a header with src, dst, channel and pdr";
        Expected::Links.refuse_table(&table, FormatError::new(cause))
    })?;

    let (mut links, mut measured) = (Measurements::default(), ByChannel::default());
    let (mut unmeasured, mut elsewhere) = (Tally::default(), Tally::default());
    let mut omits_silence = true;
    for row in table.rows() {
        let row = row?;
        let mut add = || {
            check_row(&table, &row, columns)?;
            let Some(ratio) = quality(&table, row.cell(pdr), "pdr")? else {
                unmeasured.add_line(row.line);
                return Ok(());
            };
            let ratio = links.checked(ratio)?;
            omits_silence &= ratio > 0.0;
            let ends = links.ends(row.cell(columns.ends[0]), row.cell(columns.ends[1]))?;
            let channel = channel_of(&table, row.cell(channel))?;
            if channel.zip(channels.as_ref()).is_some_and(|(on, listed)| !listed.contains(&on)) {
                elsewhere.add_line(row.line);
                return Ok(());
            }
            measured.add(ends, channel, ratio).map(drop)
        };
        add().map_err(|why: String| FormatError::new(why).at_line(row.line))?;
    }
    let stated = channels.map_or(channel_count.map_or(0, usize::from), |listed| listed.len());
    let count = stated.max(measured.channels().len());
    measured
        .average(count, omits_silence, |ends, ratio| links.push_directed(ends, ratio))
        .map_err(FormatError::new)?;
    links.notices.extend(unmeasured.notice("rows left out, for want of a pdr"));
    links
        .notices
        .extend(elsewhere.notice("rows left out, as the JSON does not list their channel"));
    let rule = match omits_silence {
        true => {
            "no pdr is 0, so a burst that has a row for another receiver only counts as unheard"
        }
        false => "some pdr is 0, so unheard bursts have rows, and a ratio is the mean of its rows",
    };
    links.notices.push(format!("in this K7 trace {rule}"));
    links.layout = LinkLayout {
        kind: "k7",
        description: format!("a K7 trace, averaged over time and {count} channels"),
        columns: columns.describe(table.header()),
        ..LinkLayout::default()
    };
    Ok(links)
}

fn channel_of(table: &TextTable, cell: &str) -> Result<Option<u16>, String> {
    // pandas writes 11.0 in a column that has gaps.
    match table.number(cell) {
        _ if is_missing(cell) => Ok(None),
        Ok(Some(number)) if f64::from(number as u16) == number => Ok(Some(number as u16)),
        _ => Err(format!("the channel {} is not a channel's number", quoted(cell))),
    }
}
