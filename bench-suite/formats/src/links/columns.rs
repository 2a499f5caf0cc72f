//! Which column of a link table holds what: from the setting, or from the header.

use std::collections::HashSet;

use super::names::{
    both_directions, column_called, node_and_neighbour, possible_ends, role_of, says_percent,
};
use crate::error::quoted;
use crate::table::{ColumnSetting, Row};
use crate::{ColumnUse, FormatError};

/// The roles that say how good a link is. A table has one of them.
pub(super) const MEASURES: [&str; 7] =
    ["pdr", "percent", "loss", "loss_percent", "etx", "received", "lost"];

#[rustfmt::skip]
pub(super) const SETTING: ColumnSetting = ColumnSetting {
    key: "network.link_columns",
    roles: &[
        "src", "dst", "pdr", "percent", "loss", "loss_percent", "etx", "sent", "received", "lost",
        "reverse", "_",
    ],
    synonym: |word| role_of(word).or(match &*word.to_lowercase() {
        "tx" => Some("src"),
        "rx" => Some("dst"),
        _ => None,
    }),
    examples: ["src,dst,pdr", "src=a,dst=b,pdr=c"],
};

/// Column numbers, from 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Columns {
    /// The sender and the receiver.
    pub ends: [usize; 2],
    /// One of the [`MEASURES`] and its column. A list of pairs and nothing else has none.
    pub measure: Option<(&'static str, usize)>,
    /// The frames sent, where the measure counts those received or lost.
    pub sent: Option<usize>,
    /// The same measure for the way back.
    pub reverse: Option<usize>,
}

impl Columns {
    /// Returns the columns of a table that starts with the two ends.
    pub fn plain(measure: Option<(&'static str, usize)>) -> Self {
        Columns { ends: [0, 1], measure, sent: None, reverse: None }
    }

    /// A setting by name may leave out the ends or the measure, if the header makes them plain.
    pub fn from_setting(
        setting: &str,
        header: Option<&Row>,
        sample: &[Row],
    ) -> Result<Self, FormatError> {
        let column = SETTING.resolve(setting, header)?;
        let header = header.filter(|_| setting.contains('='));
        let ends = match (column("src"), column("dst")) {
            (Some(src), Some(dst)) => Some([src, dst]),
            (None, None) => header.and_then(|header| ends_of(header, sample).ok()),
            _ => None,
        };
        let measures = MEASURES.iter().filter_map(|&role| Some((role, column(role)?)));
        let (sent, reverse) = (column("sent"), column("reverse"));
        let is_count = |role| ["received", "lost"].contains(&role);
        let columns = ends.and_then(|ends| match measures.collect::<Vec<_>>()[..] {
            [] if sent.or(reverse).is_some() => None,
            [] if sample.iter().all(|row| row.width() <= 2) => {
                Some(Columns { ends, ..Columns::plain(None) })
            }
            [] => Columns::with_ends(header?, ends, sample).ok(),
            [(role, _)] if is_count(role) != sent.is_some() => None,
            [measure] => Some(Columns { ends, measure: Some(measure), sent, reverse }),
            _ => None,
        });
        columns.ok_or_else(|| {
            SETTING.refuse(
                "name src, dst and one measure: pdr, percent, loss, loss_percent or etx, or else \
                 sent together with received or lost",
            )
        })
    }

    pub fn from_header(header: &Row, sample: &[Row]) -> Result<Self, String> {
        Columns::with_ends(header, ends_of(header, sample)?, sample)
    }

    fn with_ends(header: &Row, ends: [usize; 2], sample: &[Row]) -> Result<Self, String> {
        let with = |role, column| {
            let role = match (role, says_percent(header.cell(column))) {
                ("pdr", true) => "percent",
                ("loss", true) => "loss_percent",
                _ => role,
            };
            Columns { ends, ..Columns::plain(Some((role, column))) }
        };
        if let Some((role, [there, back])) = both_directions(header) {
            return Ok(Columns { reverse: Some(back), ..with(role, there) });
        }
        // In a row for a pair, an ETX counts the way back and a single ratio does not.
        let is_by_direction = sample.is_empty() || come_both_ways(sample, ends);
        for role in if is_by_direction { ["pdr", "etx"] } else { ["etx", "pdr"] } {
            if let Some(column) = only(header, role)? {
                return Ok(with(role, column));
            }
        }
        // In a node's table of its neighbours, rx counts the frames that came the other way.
        let is_directed = role_of(header.cell(ends[0])) == Some("src");
        let counter =
            |name| column_called(header, name).filter(|at| is_directed && !ends.contains(at));
        let sent = only(header, "sent")?.or(counter("tx"));
        let received = only(header, "received")?.or(counter("rx")).filter(|_| is_directed);
        match (sent, received, only(header, "lost")?, only(header, "loss")?) {
            (Some(_), Some(column), ..) => Ok(Columns { sent, ..with("received", column) }),
            (Some(_), _, Some(column), _) => Ok(Columns { sent, ..with("lost", column) }),
            (.., Some(column)) => Ok(with("loss", column)),
            _ if header.width() == 2 => Ok(Columns { ends, ..Columns::plain(None) }),
            _ => {
                Err("the columns are ambiguous: no name says how many of a link's frames arrive. \
                      If some columns do, give their roles in network.link_columns, as in \
                      \"pdr=NAME\", \"pdr=NAME,reverse=NAME\", \"etx=NAME\" or \
                      \"sent=NAME,received=NAME\""
                    .to_owned())
            }
        }
    }

    /// Lists each column that is read, with its role.
    pub fn roles(self) -> impl Iterator<Item = (&'static str, usize)> {
        let [src, dst] = self.ends;
        let others = [("sent", self.sent), ("reverse", self.reverse)];
        let others = others.into_iter().filter_map(|(role, column)| Some((role, column?)));
        [("src", src), ("dst", dst)].into_iter().chain(self.measure).chain(others)
    }

    /// Returns the number of cells that a row needs.
    pub fn reach(self) -> usize {
        self.roles().map(|(_, column)| column + 1).max().unwrap_or(0)
    }

    pub fn describe(self, header: Option<&Row>) -> Vec<ColumnUse> {
        self.roles().map(|(role, column)| ColumnUse::of_table(role, column, header)).collect()
    }
}

/// Finds the one column whose name has this role.
fn only(header: &Row, role: &str) -> Result<Option<usize>, String> {
    let mut named = (0..header.width()).filter(|&at| role_of(header.cell(at)) == Some(role));
    match (named.next(), named.next()) {
        (Some(one), Some(other)) => Err(format!(
            "the columns are ambiguous: both {} and {} could be {role}",
            quoted(header.cell(one)),
            quoted(header.cell(other))
        )),
        (column, _) => Ok(column),
    }
}

/// Finds the sender's and the receiver's columns.
///
/// Names such as `tx` and `rx` may as well be counters. They are the ends only if the rows list pairs
/// both ways round, or if they come first and their values do not look like counts.
pub(super) fn ends_of(header: &Row, sample: &[Row]) -> Result<[usize; 2], String> {
    if let (Some(src), Some(dst)) = (only(header, "src")?, only(header, "dst")?) {
        return Ok([src, dst]);
    }
    let first = usize::from(header.cell(0).is_empty());
    let is_borne_out = |&[from, to]: &[usize; 2]| {
        // No more frames arrive than were sent, and the real ends would take two more columns.
        let count = |row: &Row, column| row.cell(column).parse::<u64>().ok();
        let never_gains =
            |row: &Row| count(row, to).is_some() && count(row, from) >= count(row, to);
        let may_count = header.width() >= first + 4 && sample.iter().all(never_gains);
        from.max(to) == first + 1 && !may_count || come_both_ways(sample, [from, to])
    };
    let cause = "the columns are ambiguous: the header does not name a sender and a receiver";
    let ends = node_and_neighbour(header).or_else(|| possible_ends(header).find(is_borne_out));
    ends.ok_or_else(|| cause.to_owned())
}

/// Says whether most pairs in these columns are also listed the other way round. A sample may end
/// before a receiver's own rows, so only the receivers that it shows as senders count.
pub(super) fn come_both_ways(sample: &[Row], [from, to]: [usize; 2]) -> bool {
    let pairs: HashSet<_> = sample.iter().map(|row| (row.cell(from), row.cell(to))).collect();
    let senders: HashSet<&str> = pairs.iter().map(|pair| pair.0).collect();
    let judged = pairs.iter().filter(|(a, b)| a != b && senders.contains(b));
    2 * judged.clone().filter(|&&(a, b)| pairs.contains(&(b, a))).count() > judged.count()
}
