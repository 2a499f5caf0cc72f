use joinbench_geometry::Point;
use serde::{Deserialize, Serialize};

use super::values::{brief, require_count, require_range, require_share, texts};
use crate::InputError;
use crate::limits::{MAX_ITEM_BYTES, MAX_LENGTH, MAX_NODES, MAX_TUPLES};

/// Whether the tables are joined once (§3) or as sliding windows (§4.1).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Each new tuple meets the other table's sliding window.
    #[default]
    Stream,
    /// Two tables are joined once.
    Static,
}

/// What a plan may assume of the join's condition.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Predicate {
    /// Nothing, so every pair of tuples must meet.
    #[default]
    Any,
    /// Only tuples with the same key match, so each key may be joined elsewhere.
    Equal,
}

/// What the sources send into the join.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Ship {
    /// Whole tuples travel and are stored.
    #[default]
    Tuples,
    /// Only keys travel and are stored, and the sink then fetches the tuples that have a match.
    /// This is a semi-join.
    Keys,
}

impl Ship {
    fn is_default(&self) -> bool {
        *self == Ship::default()
    }
}

/// Where the sink or the centre of a table is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = r#"expected [x, y], { node = "17" }, { lat = 42.37, lon = -71.11 } or "random""#
)]
#[non_exhaustive]
pub enum Place {
    /// A point in the coordinates of the positions.
    Point(Point),
    /// Where a node is.
    Node {
        /// The id of that node.
        node: String,
    },
    /// The reader of a geographic file projects this to a point.
    Geographic {
        /// Degrees north.
        lat: f64,
        /// Degrees east.
        lon: f64,
    },
    /// The centre of a table that lists its sources instead.
    #[serde(skip)]
    Absent,
    /// A node of the largest component that the scenario's seed draws. It is written `"random"`.
    #[serde(with = "random")]
    Random,
}

/// An untagged variant has no name in a file, so [`Place::Random`] reads and writes its own.
mod random {
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub(super) fn serialize<S: Serializer>(output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str("random")
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<(), D::Error> {
        let is_random = String::deserialize(input)?.trim().eq_ignore_ascii_case("random");
        is_random.then_some(()).ok_or_else(|| de::Error::custom("this is not a place"))
    }
}

/// One table: the nodes that produce it, and how much it produces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct TableSpec {
    /// The middle of the disk.
    #[serde(default = "Place::absent", skip_serializing_if = "Place::is_absent")]
    pub center: Place,
    /// The radius of the disk that holds the sources.
    #[serde(default)]
    pub radius: f64,
    /// In place of a radius, this many nodes produce the table: those that the node at the centre
    /// reaches most cheaply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sources: Option<usize>,
    /// The ids of the sources, in place of a disk.
    #[serde(default, deserialize_with = "texts", skip_serializing_if = "Option::is_none")]
    pub nodes: Option<Vec<String>>,
    /// N: its size, or a stream's arrivals in a round.
    pub tuples: u64,
    /// W: the tuples in its window. A stream needs it, and static mode ignores it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<u64>,
    /// The size of one of its tuples, which is `energy.tuple_bytes` by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bytes: Option<u64>,
}

/// The `[query]` section.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct QuerySpec {
    /// Whether the tables are streams, as they are by default, or are joined once.
    #[serde(default)]
    pub mode: Mode,
    /// Where the results go.
    pub sink: Place,
    /// The share of pairs that match.
    pub selectivity: f64,
    /// What a plan may assume of the condition.
    #[serde(default)]
    pub predicate: Predicate,
    /// Whether whole tuples travel through the join, or only their keys.
    #[serde(default, skip_serializing_if = "Ship::is_default")]
    pub ship: Ship,
    /// The size of a key, which is 4 bytes by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key_bytes: Option<u64>,
    /// The size of a result where tuples are shipped, which is `energy.tuple_bytes` by default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result_bytes: Option<u64>,
    /// The first table.
    pub r: TableSpec,
    /// The second table.
    pub s: TableSpec,
}

impl Default for QuerySpec {
    fn default() -> Self {
        let table = |x: f64| TableSpec {
            center: Place::Point(Point::new(x, 0.0)),
            radius: 0.5,
            sources: None,
            nodes: None,
            tuples: 8000,
            window: Some(8000),
            bytes: None,
        };
        QuerySpec {
            mode: Mode::Stream,
            sink: Place::Point(Point::new(5.0, 9.5)),
            selectivity: 5e-5,
            predicate: Predicate::Any,
            ship: Ship::Tuples,
            key_bytes: None,
            result_bytes: None,
            r: table(0.0),
            s: table(9.5),
        }
    }
}

impl QuerySpec {
    pub(crate) fn validate(&self) -> Result<(), InputError> {
        require_share("query.selectivity", self.selectivity)?;
        let sizes = [
            ("query.r.bytes", self.r.bytes),
            ("query.s.bytes", self.s.bytes),
            ("query.key_bytes", self.key_bytes),
            ("query.result_bytes", self.result_bytes),
        ];
        for (key, bytes) in sizes {
            bytes.map_or(Ok(()), |bytes| require_count(key, bytes, MAX_ITEM_BYTES))?;
        }
        if self.ship == Ship::Keys && self.result_bytes.is_some() {
            let advice = "a semi-join sends each match as two ids, so this has no effect; \
                          remove it, or set query.ship = \"tuples\"";
            return Err(InputError::new("query.result_bytes", advice));
        }
        self.sink.validate("query.sink")?;
        self.r.validate("query.r", self.mode)?;
        self.s.validate("query.s", self.mode)
    }
}

impl TableSpec {
    fn validate(&self, key: &str, mode: Mode) -> Result<(), InputError> {
        match &self.nodes {
            None => self.center.validate(&format!("{key}.center"))?,
            Some(ids) if ids.is_empty() || !self.center.is_absent() || self.radius != 0.0 => {
                let advice = "give either a list of at least one id, or center with radius";
                return Err(InputError::new(format!("{key}.nodes"), advice));
            }
            Some(_) => {}
        }
        if let Some(count) = self.sources {
            let key = format!("{key}.sources");
            if self.nodes.is_some() || self.radius != 0.0 {
                return Err(InputError::new(key, "give only one of sources, radius and nodes"));
            }
            require_count(&key, count as u64, MAX_NODES as u64)?;
        }
        require_range(&format!("{key}.radius"), self.radius, 0.0, MAX_LENGTH)?;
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
    fn absent() -> Place {
        Place::Absent
    }

    fn is_absent(&self) -> bool {
        *self == Place::Absent
    }

    fn validate(&self, key: &str) -> Result<(), InputError> {
        let advice = match *self {
            Place::Point(Point { x, y }) if !(x.abs() <= MAX_LENGTH && y.abs() <= MAX_LENGTH) => {
                let [x, y] = [x, y].map(brief);
                format!("[{x}, {y}] is not usable; give finite coordinates up to {MAX_LENGTH:e}")
            }
            Place::Geographic { lat, lon } if !(lat.abs() <= 90.0 && lon.abs() <= 360.0) => {
                let [lat, lon] = [lat, lon].map(brief);
                format!("lat = {lat}, lon = {lon} is not on Earth; latitude runs from -90 to 90")
            }
            Place::Absent => {
                "this key is missing; give a place, or list the sources as nodes".into()
            }
            _ => return Ok(()),
        };
        Err(InputError::new(key, advice))
    }
}
