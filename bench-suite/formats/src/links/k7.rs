//! K7, the 6TiSCH simulator's connectivity traces: a line of JSON, then a table that measures each
//! link many times on each channel.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::columns::{Columns, names_ends};
use super::measurements::{MAX_MEASUREMENTS, Measurements, Quality};
use super::rows::quality_of;
use crate::error::quoted;
use crate::record::parse_json;
use crate::table::{TextTable, is_missing, simplified};
use crate::tally::Tally;
use crate::{FormatError, LinkLayout};

#[derive(Deserialize)]
#[serde(expecting = "a K7 header")]
struct Header {
    channels: BTreeSet<u16>,
}

/// The ratios measured on one channel of a link.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: f64,
}

/// By link and channel. The rows of no channel count for every one.
type Means = BTreeMap<([u32; 2], Option<u16>), Mean>;

/// `header_length` is that of the JSON.
pub(super) fn read(text: &str, header_length: usize) -> Result<Measurements, FormatError> {
    let Header { channels } = parse_json(&text[..header_length])?;
    // Empty lines stand in for the JSON, so that the rows keep their numbers.
    let rows = "\n".repeat(text[..header_length].matches('\n').count()) + &text[header_length..];
    let table = TextTable::new(&rows, names_ends);
    let header = table.header().ok_or_else(|| {
        FormatError::new("after its JSON, a K7 trace needs a header such as src,dst,channel,pdr")
    })?;
    let refuse = |why: String| FormatError::new(why).at_line(header.line);
    let columns = Columns { measure: "pdr", ..Columns::from_header(header).map_err(refuse)? };
    let channel_column = header.cells.iter().position(|name| simplified(name) == "channel");
    let channel_column = channel_column
        .filter(|_| simplified(header.cell(columns.value)) == "pdr")
        .ok_or_else(|| refuse("a K7 trace needs the columns channel and pdr".to_owned()))?;

    let (mut links, mut means) = (Measurements::default(), Means::new());
    let (mut unmeasured, mut elsewhere) = (Tally::default(), Tally::default());
    for row in table.rows() {
        let row = row?;
        let mut add = || {
            let Some(Quality::Ratio(ratio)) = quality_of(&table, &row, columns)? else {
                unmeasured.add_line(row.line);
                return Ok(());
            };
            let ends = links.ends(row.cell(columns.src), row.cell(columns.dst))?;
            let channel = channel_of(&table, row.cell(channel_column))?;
            if channel.is_some_and(|channel| !channels.contains(&channel)) {
                elsewhere.add_line(row.line);
                return Ok(());
            }
            if means.len() > MAX_MEASUREMENTS {
                return Err(format!(
                    "it measures over {MAX_MEASUREMENTS} channels of links, the limit"
                ));
            }
            let mean = means.entry((ends, channel)).or_default();
            (mean.sum, mean.count) = (mean.sum + ratio, mean.count + 1.0);
            Ok(())
        };
        add().map_err(|why: String| FormatError::new(why).at_line(row.line))?;
    }
    let means: Vec<_> = means.into_iter().collect();
    for link in means.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
        let by_channel = link.iter().map(|&((_, channel), mean)| (channel, mean));
        let ratio = mean_over_channels(by_channel, channels.len().max(1));
        links.push(link[0].0.0, Quality::Ratio(ratio), header.line).map_err(refuse)?;
    }
    links.notices.extend(unmeasured.notice("rows left out, for want of a pdr"));
    links
        .notices
        .extend(elsewhere.notice("rows left out, as the JSON does not list their channel"));
    links.layout = LinkLayout {
        kind: "k7",
        description: format!("a K7 trace, averaged over time and {} channels", channels.len()),
        columns: columns.describe(Some(header)),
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

/// Frames hop over all the channels, so one on which nothing was heard counts as 0.
fn mean_over_channels(means: impl Iterator<Item = (Option<u16>, Mean)>, channels: usize) -> f64 {
    let (mut shared, mut total, mut unlisted) = (Mean::default(), 0.0, channels);
    // `None` sorts first.
    for (channel, mean) in means {
        if channel.is_none() {
            shared = mean;
        } else {
            total += (mean.sum + shared.sum) / (mean.count + shared.count);
            unlisted -= 1;
        }
    }
    (total + unlisted as f64 * shared.sum / shared.count.max(1.0)) / channels as f64
}
