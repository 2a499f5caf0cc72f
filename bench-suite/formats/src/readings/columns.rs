//! Which column is which.

use joinbench_model::limits::MAX_COLUMNS;
use joinbench_model::scenario::{ReadingsForm, ReadingsSpec};

use super::node_column;
use super::nodes::Nodes;
use super::time_column::{self, TimeColumns, Trust, unit_of};
use crate::error::quoted;
use crate::table::{Row, TextTable, is_number, simplified};
use crate::{FormatError, unknown_name};

const SKIP: &str = "_";

pub(super) struct Columns {
    pub names: Vec<String>,
    pub time: TimeColumns,
    /// Absent in the wide form.
    pub node: Option<usize>,
    /// The columns of values, which in the wide form are the nodes.
    pub values: Vec<usize>,
}

impl Columns {
    /// `given` are the names in `readings.columns`.
    pub fn new(
        table: &TextTable,
        spec: &ReadingsSpec,
        given: Option<Vec<String>>,
        nodes: &Nodes,
    ) -> Result<Columns, FormatError> {
        let names = names_of(table, spec, given)?;
        let is_long = spec.form == ReadingsForm::Long;
        let node =
            spec.node.as_ref().map(|name| find(&names, "readings.node", name)).transpose()?;
        let is_compared = |name: &str| {
            let compared = [&spec.column, &spec.s_column].into_iter().flatten();
            is_long && compared.map(|name| simplified(name)).any(|given| given == simplified(name))
        };
        // A join may be on the time or the node, but "T" and "hours" may as well be values.
        let is_free = |&column: &usize| {
            let name = names[column].as_str();
            let is_value =
                is_compared(name) && (simplified(name) == "t" || unit_of(name).is_some());
            let is_node = node == Some(column) || (!is_long && nodes.find(name, table).is_some());
            name != SKIP && !is_value && !is_node
        };
        let mut free: Vec<usize> = (0..names.len()).filter(is_free).collect();
        let time = match &spec.time {
            Some(given) => TimeColumns { columns: named_time(&names, given)?, trust: Trust::Whole },
            None => time_column::choose(table, &names, &free)?,
        };
        if time.columns.is_empty() && spec.time_format.is_some() {
            let advice = "no column is the time; name it in readings.time, or remove this key";
            return Err(FormatError::new(advice).at_key("readings.time_format"));
        }
        free.retain(|&column| {
            let name = &names[column];
            let may_be_node =
                node_column::is_usual_name(name) || !(name.is_empty() || is_compared(name));
            may_be_node && !time.columns.contains(&column)
        });
        let node = match node {
            None if is_long => Some(node_column::choose(table, &names, &free, nodes)?),
            node => node,
        };
        let is_value = |column: &usize| {
            !time.columns.contains(column)
                && node != Some(*column)
                && !["", SKIP].contains(&&*names[*column])
        };
        let values = (0..names.len()).filter(is_value).collect();
        Ok(Columns { names, time, node, values })
    }

    /// In the long form: the column that R is joined on, and the one that S is.
    pub fn compared(&self, spec: &ReadingsSpec) -> Result<[usize; 2], FormatError> {
        let r = match (&spec.column, &self.values[..]) {
            (Some(name), _) => find(&self.names, "readings.column", name)?,
            (None, &[only]) => only,
            (None, []) => return Err(bad_columns("no column holds values".to_owned())),
            (None, values) => {
                let advice = format!("say which column to join on: {}", self.listed(values, ", "));
                return Err(FormatError::new(advice).at_key("readings.column"));
            }
        };
        let s = spec.s_column.as_ref().map(|name| find(&self.names, "readings.s_column", name));
        Ok([r, s.unwrap_or(Ok(r))?])
    }

    /// The first few of these columns' names, in quotes.
    pub fn listed(&self, columns: &[usize], between: &str) -> String {
        let names = columns.iter().take(20).map(|&column| quoted(&self.names[column]));
        names.collect::<Vec<_>>().join(between)
    }
}

fn names_of(
    table: &TextTable,
    spec: &ReadingsSpec,
    given: Option<Vec<String>>,
) -> Result<Vec<String>, FormatError> {
    let is_long = spec.form == ReadingsForm::Long;
    match (given, table.header()) {
        (Some(names), _) if names.len() < table.width() => {
            let (named, width) = (names.len(), table.width());
            Err(bad_columns(format!("it names {named} columns, but the rows have {width}")))
        }
        (Some(names), _) => Ok(names),
        (None, Some(header)) if header.width() < table.width() => {
            let (named, width) = (header.width(), table.width());
            let advice = format!(
                "the header has {named} names, but the rows have {width} cells; look for an \
                 unquoted decimal comma or a space in a timestamp, or name each column here, as in \
                 \"date,time,node,value\""
            );
            Err(bad_columns(advice).at_line(header.line))
        }
        (None, Some(header)) => {
            // Any name may matter, as the columns are chosen by their values.
            table.check_header(None, "name the columns in readings.columns")?;
            Ok(header.cells[..header.width()].iter().map(|name| name.to_string()).collect())
        }
        (None, None) if is_long && table.width() == 3 => {
            Ok(["time", "node", spec.column.as_deref().unwrap_or("value")].map(String::from).into())
        }
        (None, None) => {
            let example = if is_long { "time,node,temperature,light" } else { "time,1..4,6" };
            Err(bad_columns(format!("the file has no header; name its columns, as in {example:?}")))
        }
    }
}

/// The column that the setting `key` names.
fn find(names: &[String], key: &str, name: &str) -> Result<usize, FormatError> {
    let columns = || (0..names.len()).filter(|&column| names[column] != SKIP);
    let mut found: Vec<usize> = columns().filter(|&at| names[at] == name).collect();
    if found.is_empty() {
        found.extend(columns().filter(|&at| simplified(&names[at]) == simplified(name)));
    }
    let advice = match found[..] {
        [column] => return Ok(column),
        [] => unknown_name("column", name, &columns().map(|at| &*names[at]).collect::<Vec<_>>()),
        _ => format!("several columns are named {}; rename them in readings.columns", quoted(name)),
    };
    Err(FormatError::new(advice).at_key(key))
}

/// The columns of `readings.time`, where one text may list several.
fn named_time(names: &[String], given: &[String]) -> Result<Vec<usize>, FormatError> {
    let each = given.iter().flat_map(|text| match names.contains(text) {
        true => vec![text.as_str()],
        false => text.split(',').map(str::trim).collect(),
    });
    each.filter(|&name| name != SKIP).map(|name| find(names, "readings.time", name)).collect()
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

/// Whether a row names the time or the node, as usual or as the scenario does.
pub(super) fn is_header(row: &Row, spec: &ReadingsSpec) -> bool {
    let given = || spec.node.iter().chain(spec.time.iter().flatten());
    let is_known = |name: &str| {
        time_column::is_usual_name(name)
            || node_column::is_usual_name(name)
            || given().any(|given| given == name && !is_number(name))
    };
    row.width() > 1 && row.cells.iter().any(|cell| is_known(cell))
}

pub(super) fn bad_columns(advice: String) -> FormatError {
    FormatError::new(advice).at_key("readings.columns")
}
