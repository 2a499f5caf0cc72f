//! The usual names of the columns of a link table.

use crate::table::{Row, simplified};

#[rustfmt::skip]
const NAMES: [(&str, &[&str]); 8] = [
    ("src", &["src", "source", "sender", "from", "transmitter", "node1", "nodea", "mote1", "id1"]),
    ("dst", &[
        "dst", "dest", "destination", "receiver", "to", "target", "node2", "nodeb", "mote2", "id2",
    ]),
    ("pdr", &[
        "pdr", "prr", "ratio", "deliveryratio", "packetdeliveryratio", "receptionratio",
        "packetreceptionratio", "deliveryrate", "receptionrate", "packetreceptionrate",
        "successratio", "successrate", "probability",
    ]),
    ("etx", &["etx"]),
    ("loss", &[
        "loss", "lossrate", "lossratio", "packetloss", "packetlossrate", "packetlossratio", "plr",
        "per", "packeterrorrate",
    ]),
    ("sent", &["sent", "transmitted"]),
    ("received", &["received", "recv", "rcvd", "delivered"]),
    ("lost", &["lost"]),
];

/// Names that can mean other things, and so are a link's ends only as a pair.
const END_PAIRS: [[&str; 2]; 5] =
    [["localip", "remoteip"], ["tx", "rx"], ["u", "v"], ["a", "b"], ["i", "j"]];
/// A node's table of its neighbours has one column from each of these lists.
const NEIGHBOUR_TABLE: [&[&str]; 2] =
    [&["node", "mote", "id"], &["neighbor", "neighbour", "nbr", "peer"]];
/// Words that mark the two ratios in a row for a pair, as in `pdr_ab` and `pdr_ba`.
#[rustfmt::skip]
const DIRECTIONS: [[&str; 2]; 17] = [
    ["ab", "ba"], ["12", "21"], ["uv", "vu"], ["ij", "ji"], ["atob", "btoa"], ["1to2", "2to1"],
    ["fwd", "rev"], ["fwd", "bwd"], ["fwd", "back"], ["forward", "reverse"], ["forward", "backward"],
    ["forward", "back"], ["out", "in"], ["up", "down"], ["uplink", "downlink"],
    ["srcdst", "dstsrc"], ["srctodst", "dsttosrc"],
];
/// Whole names of the two ratios. olsrd's NLQ is the one toward the neighbour.
const RATIO_PAIRS: [[&str; 2]; 2] = [["nlq", "lq"], ["df", "dr"]];
const COUNTED: [&str; 8] = ["packets", "pkts", "frames", "count", "cnt", "num", "total", "n"];

fn role_named(name: &str) -> Option<&'static str> {
    NAMES.iter().find(|(_, names)| names.contains(&name)).map(|(role, _)| *role)
}

/// Returns what is left of a name once one of these words is taken from its start or its end.
fn stems<'a>(name: &'a str, words: &'a [&str]) -> impl Iterator<Item = &'a str> {
    words.iter().flat_map(move |word| [name.strip_suffix(word), name.strip_prefix(word)]).flatten()
}

/// Returns the role of a name such as `src`, `Sender ID`, `pdr_percent` or `packets_sent`.
pub(super) fn role_of(name: &str) -> Option<&'static str> {
    let name = simplified(name);
    let among = |words: &[&str], roles: &[&'static str]| {
        stems(&name, words).find_map(|stem| match stem {
            "tx" | "rx" if roles.len() == 2 => Some(roles[usize::from(stem == "rx")]),
            _ => role_named(stem).filter(|role| roles.contains(role)),
        })
    };
    role_named(&name)
        .or_else(|| among(&["id", "node", "mote", "nodeid", "moteid", "mac"], &["src", "dst"]))
        .or_else(|| among(&COUNTED, &["sent", "received"]))
        .or_else(|| among(&COUNTED, &["lost"]))
        .or_else(|| among(&["percent", "percentage", "pct"], &["pdr"]))
        .or_else(|| among(&["percent", "percentage", "pct"], &["loss"]))
}

pub(super) fn says_percent(name: &str) -> bool {
    ["%", "percent", "pct"].iter().any(|word| name.to_lowercase().contains(word))
}

/// Finds the column with this name, which `id` may follow.
pub(super) fn column_called(header: &Row, name: &str) -> Option<usize> {
    let fits = |cell: &str| cell == name || cell.strip_suffix("id") == Some(name);
    header.cells.iter().position(|cell| fits(&simplified(cell)))
}

/// Finds the columns of a node and its neighbour.
pub(super) fn node_and_neighbour(header: &Row) -> Option<[usize; 2]> {
    let [node, neighbour] =
        NEIGHBOUR_TABLE.map(|names| names.iter().find_map(|name| column_called(header, name)));
    Some([node?, neighbour?])
}

/// Lists the pairs of columns whose names may be a link's ends, the likeliest first.
pub(super) fn possible_ends<'a>(header: &'a Row) -> impl Iterator<Item = [usize; 2]> + 'a {
    END_PAIRS
        .iter()
        .filter_map(|[a, b]| Some([column_called(header, a)?, column_called(header, b)?]))
}

/// Says whether a row is the header of a link table. Single letters are as likely to be ids.
pub(super) fn is_header(row: &Row) -> bool {
    let has = |role| row.cells.iter().any(|name| role_of(name) == Some(role));
    has("src") && has("dst")
        || node_and_neighbour(row).is_some()
        || possible_ends(row).any(|[from, _]| row.cell(from).len() > 1)
}

/// Finds the two columns of a row for a pair, with the role of the first.
pub(super) fn both_directions(header: &Row) -> Option<(&'static str, [usize; 2])> {
    let names: Vec<String> = header.cells.iter().map(|name| simplified(name)).collect();
    let marked = |word: &str| {
        names.iter().enumerate().find_map(|(column, name)| {
            let role = stems(name, &[word]).find_map(|stem| match stem {
                "" if word.len() > 4 => Some("pdr"),
                "p" if word.len() > 1 => Some("pdr"),
                _ => role_named(stem),
            });
            Some((role.filter(|role| ["pdr", "loss", "etx"].contains(role))?, column))
        })
    };
    let by_word = DIRECTIONS.iter().find_map(|&[there, back]| {
        // Beside `pdr_11`, the columns `pdr_12` and `pdr_21` are channels.
        let numbered = names.iter().filter(|name| name.ends_with(char::is_numeric));
        let mut others = numbered.filter(|name| !name.ends_with("12") && !name.ends_with("21"));
        let is_channel = |name: &String| {
            role_named(name.trim_end_matches(char::is_numeric)).is_some_and(|role| role == "pdr")
        };
        let (role, back) = marked(back).filter(|_| there != "12" || !others.any(is_channel))?;
        let unmarked =
            || Some((role, names.iter().position(|name| role_named(name) == Some(role))?));
        let there = marked(there).or_else(|| unmarked().filter(|_| there != "12"))?;
        (there.0 == role).then_some((role, [there.1, back]))
    });
    by_word.or_else(|| {
        let columns =
            |[a, b]: &[&str; 2]| Some([column_called(header, a)?, column_called(header, b)?]);
        Some(("pdr", RATIO_PAIRS.iter().find_map(columns)?))
    })
}
