use joinbench_geometry::Point;
use serde::{Deserialize, Serialize};

use super::{require_count, require_share};
use crate::InputError;
use crate::limits::{MAX_LENGTH, MAX_TUPLES};

/// Whether the tables are joined once (§3) or as sliding windows (§4.1).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Stream,
    Static,
}

/// Where the sink or the centre of a table is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = r#"expected [x, y], { node = "17" } or { lat = 42.37, lon = -71.11 }"#
)]
#[non_exhaustive]
pub enum Place {
    Point(Point),
    Node {
        node: String,
    },
    /// The reader of a geographic file projects this to a point.
    Geographic {
        lat: f64,
        lon: f64,
    },
}

/// One table: the disk that produces it, and how much it produces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TableSpec {
    pub center: Place,
    #[serde(default)]
    pub radius: f64,
    pub tuples: u64,
    /// Streams need it; static mode ignores it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<u64>,
}

/// The `[query]` section.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct QuerySpec {
    #[serde(default)]
    pub mode: Mode,
    pub sink: Place,
    pub selectivity: f64,
    pub r: TableSpec,
    pub s: TableSpec,
}

impl Default for QuerySpec {
    fn default() -> Self {
        let table = |x: f64| TableSpec {
            center: Place::Point(Point::new(x, 0.0)),
            radius: 0.5,
            tuples: 8000,
            window: Some(8000),
        };
        QuerySpec {
            mode: Mode::Stream,
            sink: Place::Point(Point::new(5.0, 9.5)),
            selectivity: 5e-5,
            r: table(0.0),
            s: table(9.5),
        }
    }
}

impl QuerySpec {
    pub(crate) fn validate(&self) -> Result<(), InputError> {
        require_share("query.selectivity", self.selectivity)?;
        self.sink.validate("query.sink")?;
        self.r.validate("query.r", self.mode)?;
        self.s.validate("query.s", self.mode)
    }
}

impl TableSpec {
    fn validate(&self, key: &str, mode: Mode) -> Result<(), InputError> {
        self.center.validate(&format!("{key}.center"))?;
        if !(0.0..=MAX_LENGTH).contains(&self.radius) {
            let advice = format!("{} is not usable; give 0 to {MAX_LENGTH:e}", self.radius);
            return Err(InputError::new(format!("{key}.radius"), advice));
        }
        require_count(&format!("{key}.tuples"), self.tuples, MAX_TUPLES)?;
        let key = format!("{key}.window");
        match (mode, self.window) {
            (Mode::Static, _) => Ok(()),
            (Mode::Stream, Some(window)) => require_count(&key, window, MAX_TUPLES),
            (Mode::Stream, None) => Err(InputError::new(
                key,
                "a stream needs a window; give its size in tuples, or set query.mode = \"static\"",
            )),
        }
    }
}

impl Place {
    fn validate(&self, key: &str) -> Result<(), InputError> {
        let advice = match *self {
            Place::Point(Point { x, y }) if !(x.abs() <= MAX_LENGTH && y.abs() <= MAX_LENGTH) => {
                format!("[{x}, {y}] is not usable; give finite coordinates up to {MAX_LENGTH:e}")
            }
            Place::Geographic { lat, lon } if !(lat.abs() <= 90.0 && lon.abs() <= 360.0) => {
                format!("lat = {lat}, lon = {lon} is not on Earth; latitude runs from -90 to 90")
            }
            _ => return Ok(()),
        };
        Err(InputError::new(key, advice))
    }
}
