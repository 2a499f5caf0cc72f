//! Which column of a link table holds what: from the setting, or from the header.

use crate::error::quoted;
use crate::table::{ColumnSetting, Row, simplified};
use crate::{ColumnUse, FormatError};

pub(super) const SETTING: ColumnSetting = ColumnSetting {
    key: "network.link_columns",
    roles: &["src", "dst", "pdr", "percent", "etx", "_"],
    synonym: role_of,
    examples: ["src,dst,pdr", "src=a,dst=b,pdr=c"],
};

#[rustfmt::skip]
const NAMES: [(&str, &[&str]); 4] = [
    ("src", &["src", "source", "sender", "from", "tx", "transmitter", "node1", "nodea"]),
    ("dst", &["dst", "dest", "destination", "receiver", "to", "rx", "target", "node2", "nodeb"]),
    ("pdr", &[
        "pdr", "prr", "ratio", "deliveryratio", "packetdeliveryratio", "receptionratio",
        "packetreceptionratio", "deliveryrate", "successratio", "successrate", "probability",
    ]),
    ("etx", &["etx"]),
];

/// The role of a name such as `src`, `Sender ID` or `from_node`.
fn role_of(name: &str) -> Option<&'static str> {
    let name = simplified(name);
    let stem = ["id", "node", "mote"]
        .iter()
        .fold(name.as_str(), |stem, word| stem.strip_suffix(word).unwrap_or(stem));
    NAMES.iter().find(|(_, names)| names.contains(&stem)).map(|(role, _)| *role)
}

pub(super) fn names_ends(row: &Row) -> bool {
    ["src", "dst"].iter().all(|&role| row.cells.iter().any(|name| role_of(name) == Some(role)))
}

/// Column numbers, from 0.
#[derive(Clone, Copy, Debug)]
pub(super) struct Columns {
    pub src: usize,
    pub dst: usize,
    pub value: usize,
    /// `pdr`, `percent` or `etx`.
    pub measure: &'static str,
}

impl Columns {
    pub const PLAIN: Columns = Columns { src: 0, dst: 1, value: 2, measure: "pdr" };

    pub fn from_setting(setting: &str, header: Option<&Row>) -> Result<Self, FormatError> {
        let column = SETTING.resolve(setting, header)?;
        let measures = ["pdr", "percent", "etx"].map(|role| Some((column(role)?, role)));
        let measures: Vec<_> = measures.into_iter().flatten().collect();
        match (column("src"), column("dst"), &measures[..]) {
            (Some(src), Some(dst), &[(value, measure)]) => Ok(Columns { src, dst, value, measure }),
            _ => Err(SETTING.refuse("name src, dst and one of pdr, percent and etx")),
        }
    }

    pub fn from_header(header: &Row) -> Result<Self, String> {
        let only = |role: &str| {
            let mut named =
                (0..header.width()).filter(|&at| role_of(header.cell(at)) == Some(role));
            match (named.next(), named.next()) {
                (Some(one), Some(other)) => Err(format!(
                    "the columns are ambiguous: both {} and {} could be {role}",
                    quoted(header.cell(one)),
                    quoted(header.cell(other))
                )),
                (column, _) => Ok(column),
            }
        };
        let ratio = only("pdr")?.map(|column| (column, "pdr"));
        let measure = if ratio.is_some() { ratio } else { only("etx")?.map(|at| (at, "etx")) };
        let (Some(src), Some(dst), Some((value, measure))) = (only("src")?, only("dst")?, measure)
        else {
            return Err(format!(
                "the columns are ambiguous: the header {} does not name a sender, a receiver and \
                 a delivery ratio",
                quoted(header.text.trim())
            ));
        };
        Ok(Columns { src, dst, value, measure })
    }

    /// The number of cells that a row needs.
    pub fn reach(self) -> usize {
        1 + self.src.max(self.dst).max(self.value)
    }

    /// The setting that chooses these columns, as a user would write it.
    pub fn advice(self) -> String {
        let mut roles = vec!["_"; self.reach()];
        (roles[self.src], roles[self.dst], roles[self.value]) = ("src", "dst", self.measure);
        format!("{}=\"{}\"", SETTING.key, roles.join(","))
    }

    pub fn describe(self, header: Option<&Row>) -> Vec<ColumnUse> {
        [("src", self.src), ("dst", self.dst), (self.measure, self.value)]
            .map(|(role, column)| ColumnUse::of_table(role, column, header))
            .into()
    }
}
