//! Which column is which.

use joinbench_model::limits::MAX_COLUMNS;
use joinbench_model::scenario::{ReadingsForm, ReadingsSpec};

use crate::error::quoted;
use crate::table::{Row, TextTable};
use crate::{FormatError, unknown_name};

/// The usual names, best first. A `date` is read together with a `time`.
const TIMES: [&str; 10] =
    ["time", "timestamp", "datetime", "date", "ts", "t", "epoch", "seconds", "step", "round"];
const NODES: [&str; 13] = [
    "node",
    "nodeid",
    "moteid",
    "mote",
    "sensorid",
    "sensor",
    "deviceid",
    "device",
    "stationid",
    "station",
    "mac",
    "source",
    "id",
];
const SKIP: &str = "_";

pub(super) struct Columns {
    pub names: Vec<String>,
    /// None, one, or a date and a time of day.
    pub time: Vec<usize>,
    /// Absent in the wide form.
    pub node: Option<usize>,
    /// The columns of values, which in the wide form are the nodes.
    pub values: Vec<usize>,
}

impl Columns {
    pub fn new(
        table: &TextTable,
        spec: &ReadingsSpec,
        given: Option<Vec<String>>,
    ) -> Result<Columns, FormatError> {
        let is_long = spec.form == ReadingsForm::Long;
        let names = match (given, table.header()) {
            (Some(names), _) if names.len() < table.width() => {
                let (named, width) = (names.len(), table.width());
                let advice = format!("it names {named} columns, but the rows have {width}");
                return Err(bad_columns(advice));
            }
            (Some(names), _) => names,
            (None, Some(header)) => {
                header.cells[..header.width()].iter().map(|name| name.to_string()).collect()
            }
            (None, None) if is_long && table.width() == 3 => {
                ["time", "node", spec.column.as_deref().unwrap_or("value")].map(String::from).into()
            }
            (None, None) => {
                let example = if is_long { "time,node,temperature,light" } else { "time,1..4,6" };
                let advice = format!("the file has no header; name its columns, as in {example:?}");
                return Err(bad_columns(advice));
            }
        };
        let is_compared = |name: &String| {
            [&spec.column, &spec.s_column].into_iter().flatten().any(|c| plain(c) == plain(name))
        };
        let find = |usual: &[&str]| {
            let is = |usual: &str, name: &String| plain(name) == usual;
            // "T" may as well be a temperature.
            let fits = |usual: &str, name| is(usual, name) && !(usual == "t" && is_compared(name));
            usual.iter().find_map(|usual| names.iter().position(|name| fits(usual, name)))
        };
        let time = match (find(&["date"]), find(&TIMES)) {
            (Some(date), Some(time)) if plain(&names[time]) == "time" => vec![date, time],
            (_, time) => Vec::from_iter(time),
        };
        let node = is_long.then(|| find(&NODES).ok_or_else(|| no_node(&names))).transpose()?;
        let is_value = |column: &usize| {
            !time.contains(column)
                && node != Some(*column)
                && !["", SKIP].contains(&&*names[*column])
        };
        let values = (0..names.len()).filter(is_value).collect();
        Ok(Columns { names, time, node, values })
    }

    /// In the long form: the column that R is joined on, and the one that S is.
    pub fn compared(&self, spec: &ReadingsSpec) -> Result<[usize; 2], FormatError> {
        let known: Vec<&str> = self.values.iter().map(|&column| &*self.names[column]).collect();
        let find = |key: &str, name: &str| {
            let columns = || (0..self.names.len()).filter(|&column| self.names[column] != SKIP);
            let mut found: Vec<usize> = columns().filter(|&at| self.names[at] == name).collect();
            if found.is_empty() {
                found.extend(columns().filter(|&at| plain(&self.names[at]) == plain(name)));
            }
            let advice = match found[..] {
                [column] => return Ok(column),
                [] => unknown_name("column", name, &known),
                _ => format!(
                    "several columns are named {}; rename them in readings.columns",
                    quoted(name)
                ),
            };
            Err(FormatError::new(advice).at_key(key))
        };
        let r = match (&spec.column, &self.values[..]) {
            (Some(name), _) => find("readings.column", name)?,
            (None, &[only]) => only,
            (None, []) => return Err(bad_columns("no column holds values".to_owned())),
            (None, _) => {
                let advice = format!("say which column to join on: {}", known.join(", "));
                return Err(FormatError::new(advice).at_key("readings.column"));
            }
        };
        Ok([r, spec.s_column.as_ref().map_or(Ok(r), |name| find("readings.s_column", name))?])
    }
}

/// The names in `readings.columns`, where `1..4` stands for 1, 2, 3, 4.
pub(super) fn parse_setting(setting: &str) -> Result<Vec<String>, FormatError> {
    let separators: &[char] = if setting.contains([',', ';']) { &[',', ';'] } else { &[' ', '\t'] };
    let mut names = Vec::new();
    for name in setting.split(separators).map(str::trim).filter(|name| !name.is_empty()) {
        let ends = name.split_once("..").map(|(first, last)| (first.parse(), last.parse::<u64>()));
        match ends {
            Some((Ok(first), Ok(last))) if first <= last => {
                names.extend((first..=last).take(MAX_COLUMNS + 1).map(|id| id.to_string()));
            }
            _ => names.push(name.to_owned()),
        }
        if names.len() > MAX_COLUMNS {
            return Err(bad_columns(format!("it may name at most {MAX_COLUMNS} columns")));
        }
    }
    Ok(names)
}

/// Whether a row has the usual name of a time or a node.
pub(super) fn has_usual_name(row: &Row) -> bool {
    let is_usual = |name: &str| NODES.contains(&name) || TIMES.contains(&name);
    row.width() > 1 && row.cells.iter().any(|cell| is_usual(&plain(cell)))
}

/// Lower case, without punctuation or a unit in brackets.
fn plain(name: &str) -> String {
    let stem = name.split(['(', '[']).next().filter(|stem| !stem.is_empty()).unwrap_or(name);
    stem.chars().filter(|next| next.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn bad_columns(advice: String) -> FormatError {
    FormatError::new(advice).at_key("readings.columns")
}

fn no_node(names: &[String]) -> FormatError {
    bad_columns(format!(
        "none of {} names the node; list the columns with one called \"node\", or set \
         readings.form = \"wide\" if each node has its own column",
        quoted(&names.join(","))
    ))
}
