//! Which column holds what: from the `columns` setting, or from the header.

use super::names::coordinate_role;
use crate::error::quoted;
use crate::table::{ColumnSetting, Row};
use crate::{ColumnUse, FormatError};

pub(super) const SETTING: ColumnSetting = ColumnSetting {
    key: "network.columns",
    roles: &["id", "x", "y", "z", "lat", "lon", "xy", "lonlat", "_"],
    synonym: coordinate_role,
    examples: ["id,x,y", "x=a,y=b"],
};

/// Column numbers, from 0. Longitude counts as x and latitude as y. A column of points is both.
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
        let column = SETTING.resolve(setting, header)?;
        let (x, y, is_geographic) = match ["x", "y", "lon", "lat", "xy", "lonlat"].map(&column) {
            [Some(x), Some(y), None, None, None, None] => (x, y, false),
            [None, None, Some(lon), Some(lat), None, None] => (lon, lat, true),
            [None, None, None, None, Some(point), None] => (point, point, false),
            [None, None, None, None, None, Some(point)] => (point, point, true),
            _ => return Err(bad_setting("name either x and y, or lat and lon, as in \"id,x,y\"")),
        };
        Ok(Columns { id: column("id"), x, y, z: column("z"), is_geographic })
    }

    /// Returns `None` if the header names no pair of coordinates.
    pub fn from_header(
        header: &Row,
        id: Option<usize>,
        notices: &mut Vec<String>,
    ) -> Result<Option<Self>, String> {
        let names: Vec<&str> = header.cells.iter().map(|name| &**name).collect();
        let roles: Vec<_> = names.iter().map(|name| coordinate_role(name)).collect();
        let first = |role| roles.iter().position(|&found| found == Some(role));
        let z = first("z");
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

    /// The columns from the first coordinate on that are read.
    pub fn used(self) -> Vec<usize> {
        let id = self.id.filter(|&id| id > self.x.min(self.y));
        [id, Some(self.x), Some(self.y)].into_iter().flatten().collect()
    }

    /// How a row would be read, such as `id "7", x "1.5", y "2"`.
    pub fn show(self, row: &Row) -> String {
        let [x, y] = self.roles();
        let cells = [("id", self.id), (x, Some(self.x)), (y, Some(self.y))].into_iter();
        let shown =
            cells.filter_map(|(role, at)| Some(format!("{role} {}", quoted(row.cell(at?)))));
        shown.collect::<Vec<_>>().join(", ")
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
        if self.x == self.y {
            roles[self.x] = if x == "x" { "xy" } else { "lonlat" };
        }
        format!("network.columns=\"{}\"", roles.join(","))
    }

    pub fn describe(self, header: Option<&Row>) -> Vec<ColumnUse> {
        let [x, y] = self.roles();
        vec![
            self.id.map_or(ColumnUse::new("id", "the row number, from 0"), |id| {
                ColumnUse::of_table("id", id, header)
            }),
            ColumnUse::of_table(x, self.x, header),
            ColumnUse::of_table(y, self.y, header),
        ]
    }
}

pub(super) fn bad_setting(message: impl std::fmt::Display) -> FormatError {
    SETTING.refuse(message)
}
