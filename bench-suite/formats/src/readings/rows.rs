//! From a table's rows to readings.

use std::collections::{HashMap, HashSet};

use joinbench_model::scenario::{Comparator, ReadingsForm, ReadingsSpec};
use joinbench_model::{Instance, Node, Table};

use super::columns::{Columns, bad_columns, has_usual_name, parse_setting};
use super::keys::{self, Cell};
use super::{Reading, ReadingsFile, time};
use crate::FormatError;
use crate::error::quoted;
use crate::table::{Row, TextTable, is_missing};

/// The most readings that the sources may have. They take about 300 bytes each while being read.
const MAX_READINGS: usize = 10_000_000;

pub(super) fn read(
    text: &str,
    spec: &ReadingsSpec,
    instance: &Instance,
) -> Result<ReadingsFile, FormatError> {
    let nodes = Nodes::of(instance);
    let given = spec.columns.as_deref().map(parse_setting).transpose()?;
    // Whole-numbered readings can look like ids, so no row below a header as wide is taken for one.
    let widest = std::cell::Cell::new(0);
    let is_header = |row: &Row| {
        let may_list = spec.form == ReadingsForm::Wide && row.width() > widest.get();
        let is_header =
            has_usual_name(row) || (may_list && nodes.are_listed_in(row, given.as_deref()));
        widest.set(widest.get().max(if is_header { row.width() } else { 0 }));
        is_header
    };
    let table = TextTable::new(text, is_header);
    if table.rows().next().is_none() {
        return Err(FormatError::new("it has no rows of readings"));
    }
    let columns = Columns::new(&table, spec, given)?;
    let mut reader = Reader::new(&table, spec, &columns, &nodes)?;
    for row in table.rows() {
        let row = row?;
        reader.row(&row).map_err(|why| FormatError::new(why).at_line(row.line))?;
    }
    reader.finish()
}

struct Nodes<'a> {
    instance: &'a Instance,
    by_id: HashMap<&'a str, Node>,
}

impl<'a> Nodes<'a> {
    fn of(instance: &'a Instance) -> Self {
        let network = &instance.network;
        Nodes { instance, by_id: network.nodes().map(|node| (network.id(node), node)).collect() }
    }

    /// A column with gaps is often saved as floats, which turns node 7 into "7.0".
    fn find(&self, id: &str, table: &TextTable) -> Option<Node> {
        let respelt = || self.by_id.get(table.number(id).ok()??.to_string().as_str());
        self.by_id.get(id).or_else(respelt).copied()
    }

    /// Whether a row repeats the `given` names, or without them is mostly distinct ids.
    fn are_listed_in(&self, row: &Row, given: Option<&[String]>) -> bool {
        let cells = row.cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty());
        if let Some(names) = given {
            return cells.eq(names.iter().map(String::as_str));
        }
        let ids: HashSet<&str> = cells.filter(|id| self.by_id.contains_key(id)).collect();
        row.width() > 1 && 2 * ids.len() > row.width()
    }

    fn is_source(&self, node: Node) -> bool {
        self.instance.tables.iter().any(|site| site.nodes.binary_search(&node).is_ok())
    }
}

/// A reading before its time and its values are understood.
struct Raw {
    line: usize,
    values: [Option<Cell>; 2],
    reading: Reading,
}

/// How often something happened, and the first time.
#[derive(Default)]
struct Tally(usize, String);

impl Tally {
    fn add(&mut self, example: impl FnOnce() -> String) {
        if self.0 == 0 {
            self.1 = example();
        }
        self.0 += 1;
    }

    fn notice(&self, what: &str) -> Option<String> {
        (self.0 > 0).then(|| format!("{what}: {}, the first being {}", self.0, self.1))
    }
}

enum Form {
    /// The node's column, and those that R and S are joined on.
    Long(usize, [usize; 2]),
    /// Each source's column.
    Wide(Vec<(usize, Node)>),
}

struct Reader<'a> {
    table: &'a TextTable<'a>,
    spec: &'a ReadingsSpec,
    columns: &'a Columns,
    nodes: &'a Nodes<'a>,
    form: Form,
    raw: Vec<Raw>,
    rows: usize,
    left_out: Tally,
    with_gaps: Tally,
    strangers: Tally,
}

impl<'a> Reader<'a> {
    fn new(
        table: &'a TextTable<'a>,
        spec: &'a ReadingsSpec,
        columns: &'a Columns,
        nodes: &'a Nodes<'a>,
    ) -> Result<Self, FormatError> {
        let mut strangers = Tally::default();
        let form = match columns.node {
            Some(node) => Form::Long(node, columns.compared(spec)?),
            None => Form::Wide(source_columns(table, columns, nodes, &mut strangers)?),
        };
        let (left_out, with_gaps) = Default::default();
        let raw = Vec::new();
        Ok(Reader {
            table,
            spec,
            columns,
            nodes,
            form,
            raw,
            rows: 0,
            left_out,
            with_gaps,
            strangers,
        })
    }

    fn row(&mut self, row: &Row) -> Result<(), String> {
        let Columns { names, time, node, values } = self.columns;
        let line = || format!("line {}", row.line);
        self.rows += 1;
        if row.width() > names.len() {
            return Err(format!(
                "this row has {} cells, but {} columns are named; look for a stray separator or \
                 an unquoted decimal comma",
                row.width(),
                names.len()
            ));
        }
        // Between spaces, an absent cell shifts the others, and nothing tells which it was.
        let is_shifted =
            row.cells.len() < names.len() && !self.table.separator().keeps_empty_cells();
        if is_shifted || time.iter().chain(node).any(|&column| is_missing(row.cell(column))) {
            self.left_out.add(line);
            return Ok(());
        }
        if values.iter().any(|&column| self.is_missing(row.cell(column))) {
            self.with_gaps.add(line);
        }
        let when = match time[..] {
            [] => self.rows.to_string(),
            _ => time.iter().map(|&column| row.cell(column)).collect::<Vec<_>>().join(" "),
        };
        let readings: Vec<Raw> = match &self.form {
            Form::Wide(sources) => {
                let read = |&(at, node): &(usize, Node)| self.raw(row, &when, node, [at; 2], &[at]);
                sources.iter().map(read).collect::<Result<_, _>>()?
            }
            &Form::Long(id, compared) => match self.nodes.find(row.cell(id), self.table) {
                Some(node) if self.nodes.is_source(node) => {
                    vec![self.raw(row, &when, node, compared, values)?]
                }
                Some(_) => Vec::new(),
                None => {
                    self.strangers.add(|| format!("{} on {}", quoted(row.cell(id)), line()));
                    Vec::new()
                }
            },
        };
        self.raw.extend(readings);
        if self.raw.len() > MAX_READINGS {
            return Err(format!("the sources pass the limit of {MAX_READINGS} readings here"));
        }
        Ok(())
    }

    fn raw(
        &self,
        row: &Row,
        when: &str,
        node: Node,
        [r, s]: [usize; 2],
        shown: &[usize],
    ) -> Result<Raw, String> {
        let id = self.nodes.instance.network.id(node);
        let values = shown.iter().map(|&column| self.tidy(row, column));
        let cells = [when.into(), id.into()].into_iter().chain(values).collect();
        let values = [self.value(row, r)?, self.value(row, s)?];
        Ok(Raw { line: row.line, values, reading: Reading { node, keys: [None; 2], cells } })
    }

    fn is_missing(&self, cell: &str) -> bool {
        let is_spelling = |word: &String| {
            let same_number = |number| self.table.number(cell) == Ok(Some(number));
            word.eq_ignore_ascii_case(cell) || word.parse().is_ok_and(same_number)
        };
        is_missing(cell) || self.spec.missing.iter().flatten().any(is_spelling)
    }

    /// Only equality can be asked of texts.
    fn value(&self, row: &Row, column: usize) -> Result<Option<Cell>, String> {
        let cell = row.cell(column);
        let may_be_text = matches!(self.spec.predicate, Comparator::Equal | Comparator::NotEqual);
        match self.table.number(cell) {
            _ if self.is_missing(cell) => Ok(None),
            Ok(number) => Ok(number.map(|number| Cell::number(cell, number))),
            Err(_) if may_be_text && !self.table.is_numeric(column) => {
                Ok(Some(Cell::Text(cell.into())))
            }
            Err(cause) => Err(format!(
                "column {}: {cause}; if it stands for no value, add it to readings.missing",
                quoted(&self.columns.names[column])
            )),
        }
    }

    /// A cell as the joined rows show it: empty if missing, and a number with a decimal point.
    fn tidy(&self, row: &Row, column: usize) -> Box<str> {
        let cell = row.cell(column);
        match self.table.number(cell) {
            _ if self.is_missing(cell) => "".into(),
            Ok(Some(number)) if cell.parse() != Ok(number) => number.to_string().into(),
            _ => cell.into(),
        }
    }

    /// Gives each reading its keys, and returns the band's width.
    fn assign_keys(&mut self) -> Result<u64, FormatError> {
        let present = || {
            self.raw.iter().flat_map(|raw| raw.values.iter().flatten().map(move |cell| (raw, cell)))
        };
        let cells: Vec<&Cell> = present().map(|(_, cell)| cell).collect();
        let (keys, band) = match self.spec.within.filter(|&width| width > 0.0) {
            None => (keys::ranks(&cells), 0),
            Some(width) => keys::scaled(&cells, width).map_err(|largest| {
                let advice = "a value here is too large beside readings.within; if it stands for \
                              no value, add it to readings.missing";
                FormatError::new(advice)
                    .at_line(present().nth(largest).map_or(0, |(raw, _)| raw.line))
            })?,
        };
        let mut keys = keys.into_iter();
        for Raw { values, reading, .. } in &mut self.raw {
            reading.keys = values.each_ref().map(|value| value.as_ref().and_then(|_| keys.next()));
        }
        Ok(band)
    }

    fn finish(mut self) -> Result<ReadingsFile, FormatError> {
        let band = self.assign_keys()?;
        let times: Vec<_> = self.raw.iter().map(|raw| (&*raw.reading.cells[0], raw.line)).collect();
        let order = time::order(self.table, &times)?;
        let notices = self.notices(order.is_sorted());
        for table in Table::BOTH {
            let sources = self.nodes.instance.sources(table);
            if !self.raw.iter().any(|raw| sources.binary_search(&raw.reading.node).is_ok()) {
                let example = quoted(self.nodes.instance.network.id(sources[0]));
                let causes: String = notices.iter().map(|notice| format!("; {notice}")).collect();
                return Err(FormatError::new(format!(
                    "no reading comes from a source of {table}, such as node {example}; \
                     check the ids, or move or widen its disk{causes}"
                )));
            }
        }
        let names: Vec<&str> = match self.form {
            Form::Long(..) => {
                self.columns.values.iter().map(|&at| &*self.columns.names[at]).collect()
            }
            Form::Wide(_) => vec![self.spec.column.as_deref().unwrap_or("value")],
        };
        let mut unsorted: Vec<_> = self.raw.into_iter().map(|raw| Some(raw.reading)).collect();
        Ok(ReadingsFile {
            columns: ["time", "node"].into_iter().chain(names).map(String::from).collect(),
            readings: order.into_iter().filter_map(|place| unsorted[place].take()).collect(),
            band,
            rows_left_out: self.left_out.0,
            rows_with_gaps: self.with_gaps.0,
            notices,
        })
    }

    fn notices(&self, was_sorted: bool) -> Vec<String> {
        let strangers = match self.form {
            Form::Long(..) => "rows left out, as their node is not in the connected network",
            Form::Wide(_) => "columns left out, as their node is not in the connected network",
        };
        let is_unnamed = self.table.header().is_none() && self.spec.columns.is_none();
        let title =
            |row: &Row| format!("line {}, {}, was not read", row.line, quoted(row.text.trim()));
        let remarks = [
            self.left_out.notice("incomplete rows left out, for want of a time, a node or a cell"),
            self.with_gaps.notice("incomplete rows read, whose missing values match nothing"),
            self.strangers.notice(strangers),
            is_unnamed.then(|| "with no header, the columns were read as time, node, value".into()),
            self.columns
                .time
                .is_empty()
                .then(|| "no column is a time, so rows count in order".into()),
            (!was_sorted).then(|| "the rows were put in order of time".into()),
        ];
        self.table.titles().iter().map(title).chain(remarks.into_iter().flatten()).collect()
    }
}

/// In the wide form, the column of each source that has one.
fn source_columns(
    table: &TextTable,
    columns: &Columns,
    nodes: &Nodes,
    strangers: &mut Tally,
) -> Result<Vec<(usize, Node)>, FormatError> {
    let (mut seen, mut sources) = (HashSet::new(), Vec::new());
    for &column in &columns.values {
        let id = &columns.names[column];
        match nodes.find(id, table) {
            Some(node) if !seen.insert(node) => {
                return Err(bad_columns(format!("node {} has two columns", quoted(id))));
            }
            Some(node) => sources.extend(nodes.is_source(node).then_some((column, node))),
            None => strangers.add(|| quoted(id)),
        }
    }
    Ok(sources)
}
