//! Which column holds what: from the `columns` setting, or from the header.

use super::ColumnUse;
use super::names::{coordinate_role, id_column, simplified};
use crate::error::quoted;
use crate::table::Row;
use crate::{FormatError, unknown_name};

const ROLES: [&str; 7] = ["id", "x", "y", "z", "lat", "lon", "_"];

/// Column numbers, from 0. Longitude counts as x and latitude as y.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Columns {
    pub id: Option<usize>,
    pub x: usize,
    pub y: usize,
    pub z: Option<usize>,
    pub is_geographic: bool,
}

impl Columns {
    /// Plain x and y, side by side.
    pub fn pair(id: Option<usize>, x: usize) -> Self {
        Columns { id, x, y: x + 1, z: None, is_geographic: false }
    }

    /// Reads `id,x,y`, which goes by position, or `id=name,x=posx,y=posy`, which goes by name.
    pub fn from_setting(setting: &str, header: Option<&Row>) -> Result<Self, FormatError> {
        let mut found: Vec<(&str, usize)> = Vec::new();
        for (position, (role, name)) in parse_setting(setting)?.into_iter().enumerate() {
            let column = name.map_or(Ok(position), |name| column_named(name, header))?;
            if found.iter().any(|&(other, at)| role != "_" && (other == role || at == column)) {
                return Err(bad_setting(format!("{role} or its column is given twice")));
            }
            found.push((role, column));
        }
        let column = |role| found.iter().find(|found| found.0 == role).map(|found| found.1);
        let (x, y, is_geographic) = match ["x", "y", "lon", "lat"].map(column) {
            [Some(x), Some(y), None, None] => (x, y, false),
            [None, None, Some(lon), Some(lat)] => (lon, lat, true),
            _ => return Err(bad_setting("name either x and y, or lat and lon, as in \"id,x,y\"")),
        };
        Ok(Columns { id: column("id"), x, y, z: column("z"), is_geographic })
    }

    /// `None` if the header names no pair of coordinates.
    pub fn from_header(header: &Row, notices: &mut Vec<String>) -> Result<Option<Self>, String> {
        let names: Vec<&str> = header.cells.iter().map(|name| &**name).collect();
        let roles: Vec<_> = names.iter().map(|name| coordinate_role(name)).collect();
        let first = |role| roles.iter().position(|&found| found == Some(role));
        let (id, z) = (id_column(&names), first("z"));
        let pair = |x, y, is_geographic| {
            Some(Columns { id, x: first(x)?, y: first(y)?, z, is_geographic })
        };
        let (geographic, planar) = (pair("lon", "lat", true), pair("x", "y", false));
        let Some(columns) = geographic.or(planar) else { return Ok(None) };
        for column in [columns.x, columns.y] {
            if let Some(other) = (column + 1..names.len()).find(|&at| roles[at] == roles[column]) {
                return Err(format!(
                    "the columns are ambiguous: both {} and {} could be {}; for the first, set {}",
                    quoted(names[column]),
                    quoted(names[other]),
                    roles[column].unwrap_or_default(),
                    columns.advice()
                ));
            }
        }
        if let (Some(_), Some(planar)) = (geographic, planar) {
            let advice = planar.advice();
            notices.push(format!("latitude and longitude were used; for x and y, set {advice}"));
        }
        Ok(Some(columns))
    }

    /// The roles of the columns `x` and `y`.
    pub fn roles(self) -> [&'static str; 2] {
        if self.is_geographic { ["lon", "lat"] } else { ["x", "y"] }
    }

    /// The number of cells that a row needs.
    pub fn reach(self) -> usize {
        1 + self.x.max(self.y).max(self.id.unwrap_or(0))
    }

    /// The setting that chooses these columns, as a user would write it.
    pub fn advice(self) -> String {
        self.advice_as(self.roles(), 0)
    }

    /// The same with other roles for the coordinates, and naming at least `width` columns.
    pub fn advice_as(self, [x, y]: [&str; 2], width: usize) -> String {
        let mut roles = vec!["_"; width.max(self.reach()).max(self.z.map_or(0, |z| z + 1))];
        for (column, role) in [(self.id, "id"), (self.z, "z"), (Some(self.x), x), (Some(self.y), y)]
        {
            column.into_iter().for_each(|column| roles[column] = role);
        }
        format!("network.columns=\"{}\"", roles.join(","))
    }

    pub fn describe(self, header: Option<&Row>) -> Vec<ColumnUse> {
        let source = |column: usize| match header.map(|header| header.cell(column)) {
            None | Some("") => format!("column {}", column + 1),
            Some(name) => format!("column {} ({})", column + 1, quoted(name)),
        };
        let [x, y] = self.roles();
        vec![
            ColumnUse::new("id", self.id.map_or("the row number, from 0".to_owned(), source)),
            ColumnUse::new(x, source(self.x)),
            ColumnUse::new(y, source(self.y)),
        ]
    }
}

pub(super) fn bad_setting(message: impl std::fmt::Display) -> FormatError {
    FormatError::new(message).at_key("network.columns")
}

/// Each role in the setting, with the name of its column if it gives one.
pub(super) fn parse_setting(text: &str) -> Result<Vec<(&'static str, Option<&str>)>, FormatError> {
    let parts: Vec<&str> = match text.contains([',', ';', '=']) {
        true => text.trim().trim_end_matches(',').split([',', ';']).collect(),
        false => text.split_whitespace().collect(),
    };
    let by_name = parts.iter().filter(|part| part.contains('=')).count();
    if by_name != 0 && by_name != parts.len() {
        return Err(bad_setting("go by position, as in \"id,x,y\", or by name, as in \"x=a,y=b\""));
    }
    parts.into_iter().map(parse_part).collect()
}

fn parse_part(part: &str) -> Result<(&'static str, Option<&str>), FormatError> {
    let (word, name) = part.split_once('=').map_or((part, None), |(a, b)| (a, Some(b.trim())));
    let role = ROLES.into_iter().find(|role| role.eq_ignore_ascii_case(word.trim()));
    let role = role.or_else(|| coordinate_role(word));
    Ok((role.ok_or_else(|| bad_setting(unknown_name("role", word.trim(), &ROLES)))?, name))
}

fn column_named(name: &str, header: Option<&Row>) -> Result<usize, FormatError> {
    let Some(header) = header else {
        return Err(bad_setting("the file has no header, so go by position, as in \"id,x,y\""));
    };
    let names: Vec<&str> = header.cells.iter().map(|name| &**name).collect();
    let exact = names.iter().position(|known| *known == name);
    let loose = || names.iter().position(|known| simplified(known) == simplified(name));
    exact.or_else(loose).ok_or_else(|| bad_setting(unknown_name("column", name, &names)))
}
