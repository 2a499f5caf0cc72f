//! From a table's rows to readings.

use std::borrow::Cow;
use std::collections::HashSet;

use joinbench_model::scenario::{ReadingsForm, ReadingsSpec};
use joinbench_model::{Instance, Mode, Node, Table};

use super::columns::{Columns, bad_columns, is_header, parse_setting};
use super::node_column;
use super::nodes::Nodes;
use super::order::{check_unused, put_in_order};
use super::recording::Recording;
use super::values::Values;
use crate::FormatError;
use crate::error::quoted;
use crate::table::{Row, TextTable, is_missing, is_number};
use crate::tally::Tally;
use crate::text::decoded;

/// In the wide form, each source's reading holds a copy of the time.
const MAX_TIME_BYTES: usize = 100;

/// The sources may have `limit` readings.
pub(super) fn read(
    text: &str,
    spec: &ReadingsSpec,
    instance: &Instance,
    limit: usize,
) -> Result<Recording, FormatError> {
    let nodes = Nodes::of(instance);
    let given = spec.columns.as_deref().map(parse_setting).transpose()?;
    // Whole-numbered readings can look like ids, and a logger's units like names, so no row below
    // one as wide that names the nodes is taken for the header.
    let widest = std::cell::Cell::new(0);
    let is_wide = spec.form == ReadingsForm::Wide;
    let table = TextTable::new(text, |row| {
        let is_header = row.width() > widest.get()
            && (is_header(row, spec) || (is_wide && nodes.are_listed_in(row, given.as_deref())));
        let is_sure = match is_wide {
            true => given.is_some() || nodes.has_any_in(row),
            false => row.cells.iter().any(|name| node_column::is_usual_name(name)),
        };
        if is_header && is_sure {
            widest.set(row.width());
        }
        is_header
    });
    if table.rows().next().is_none() {
        return Err(FormatError::new("it has no rows of readings"));
    }
    let columns = Columns::new(&table, spec, given, &nodes)?;
    let mut reader = Reader::new(&table, spec, &columns, &nodes)?;
    reader.check_count(text.lines().count(), limit)?;
    for row in table.rows() {
        let row = row?;
        reader.row(&row).map_err(|why| reader.refuse(&row, why))?;
    }
    reader.finish()
}

enum Form {
    /// The node's column, the columns that R and S are joined on, and those that are kept.
    Long { node: usize, compared: [usize; 2], kept: Vec<usize> },
    /// Each source's column.
    Wide(Vec<(usize, Node)>),
}

struct Reader<'a> {
    table: &'a TextTable<'a>,
    spec: &'a ReadingsSpec,
    columns: &'a Columns,
    nodes: &'a Nodes<'a>,
    values: Values<'a>,
    form: Form,
    recording: Recording,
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
        let (left_out, with_gaps, mut strangers) = Default::default();
        let mut names = vec!["time".to_owned(), "node".to_owned()];
        let (form, places) = match columns.node {
            Some(node) => {
                let (compared, mut kept) = (columns.compared(spec)?, columns.values.clone());
                names.extend(kept.iter().map(|&column| columns.names[column].clone()));
                kept.extend(compared.iter().filter(|column| !columns.values.contains(column)));
                let place = |column| 1 + kept.iter().take_while(|&&kept| kept != column).count();
                let places = compared.map(place);
                (Form::Long { node, compared, kept }, places)
            }
            None => {
                names.push(spec.column.clone().unwrap_or("value".to_owned()));
                (Form::Wide(source_columns(table, columns, nodes, &mut strangers)?), [1, 1])
            }
        };
        let (values, recording) = (Values { table, spec }, Recording::new(names, places));
        Ok(Reader {
            table,
            spec,
            columns,
            nodes,
            values,
            form,
            recording,
            rows: 0,
            left_out,
            with_gaps,
            strangers,
        })
    }

    /// Counts the readings before any is stored, if so many lines could hold too many.
    fn check_count(&self, lines: usize, limit: usize) -> Result<(), FormatError> {
        let most = if let Form::Wide(sources) = &self.form { sources.len() } else { 1 };
        if lines.saturating_mul(most) <= limit {
            return Ok(());
        }
        let is_read = |row: &Row| {
            let is_source = |column| {
                self.nodes
                    .find(row.cell(column), self.table)
                    .is_some_and(|node| self.nodes.is_source(node))
            };
            self.is_complete(row) && self.columns.node.is_none_or(is_source)
        };
        let Some(row) = self.table.rows().flatten().filter(is_read).nth(limit / most) else {
            return Ok(());
        };
        let message = format!("the sources pass the limit of {limit} readings here");
        Err(FormatError::new(message).at_line(row.line))
    }

    fn is_complete(&self, row: &Row) -> bool {
        let Columns { names, time, node, .. } = self.columns;
        // Between spaces, an absent cell shifts the others, and nothing tells which it was.
        let is_shifted =
            row.cells.len() < names.len() && !self.table.separator().keeps_empty_cells();
        !is_shifted && !time.columns.iter().chain(node).any(|&column| is_missing(row.cell(column)))
    }

    fn row(&mut self, row: &Row) -> Result<(), String> {
        let Columns { names, time, values, .. } = self.columns;
        self.rows += 1;
        if row.width() > names.len() {
            return Err(format!(
                "this row has {} cells, but {} columns are named; look for a stray separator or \
                 an unquoted decimal comma",
                row.width(),
                names.len()
            ));
        }
        if !self.is_complete(row) {
            self.left_out.add_line(row.line);
            return Ok(());
        }
        if values.iter().any(|&column| self.values.is_missing(row.cell(column))) {
            self.with_gaps.add_line(row.line);
        }
        let when: Cow<str> = match time.columns[..] {
            [] => self.rows.to_string().into(),
            [column] => row.cell(column).into(),
            ref parts => parts.iter().map(|&at| row.cell(at)).collect::<Vec<_>>().join(" ").into(),
        };
        if when.len() > MAX_TIME_BYTES {
            return Err(format!("{} is too long to be a time", quoted(&when)));
        }
        let mut add = |node, compared: &[usize], kept: &[usize]| {
            compared.iter().try_for_each(|&at| self.values.check(row, at, &names[at]))?;
            self.recording.push(node, self.nodes.instance.network.id(node), row.line, &when);
            kept.iter().for_each(|&at| self.recording.push_cell(&self.values.tidy(row.cell(at))));
            Ok(())
        };
        match &self.form {
            Form::Wide(sources) => {
                sources.iter().try_for_each(|&(at, node)| add(node, &[at], &[at]))
            }
            Form::Long { node, compared, kept } => {
                match self.nodes.find(row.cell(*node), self.table) {
                    Some(node) if self.nodes.is_source(node) => add(node, compared, kept),
                    Some(_) => Ok(()),
                    None => {
                        let id = decoded(row.cell(*node))?;
                        self.strangers.add(|| format!("{} on line {}", quoted(id), row.line));
                        Ok(())
                    }
                }
            }
        }
    }

    fn refuse(&self, row: &Row, why: String) -> FormatError {
        let is_units = self.recording.is_empty() && !row.cells.iter().any(|cell| is_number(cell));
        let hint = ". If this row is more of the header, such as a logger's units, delete it or \
                    start it with #";
        FormatError::new(why + if is_units { hint } else { "" }).at_line(row.line)
    }

    fn finish(mut self) -> Result<Recording, FormatError> {
        self.recording.assign_keys(self.spec.within)?;
        let format = self.spec.time_format.as_deref();
        let was_sorted = put_in_order(&mut self.recording, self.table, self.columns, format)?;
        if self.nodes.instance.query.mode == Mode::Stream {
            check_unused(&self.recording, self.columns)?;
        }
        let (notices, mut recording) = (self.notices(was_sorted), self.recording);
        for table in Table::BOTH {
            let sources = self.nodes.instance.sources(table);
            if !(0..recording.len()).any(|at| sources.binary_search(&recording.node(at)).is_ok()) {
                let example = quoted(self.nodes.instance.network.id(sources[0]));
                return Err(FormatError::new(format!(
                    "no reading comes from a source of {table}, such as node {example}; \
                     check the ids, or choose other sources; {}",
                    notices.join("; ")
                )));
            }
        }
        (recording.rows_left_out, recording.rows_with_gaps) = (self.left_out.0, self.with_gaps.0);
        recording.notices = notices;
        Ok(recording)
    }

    fn columns_used(&self) -> String {
        let named = |columns: &[usize]| self.columns.listed(columns, " and ");
        let time = match &self.columns.time.columns[..] {
            [] => "no column is a time, so rows count in order".to_owned(),
            columns => format!("the time is {}", named(columns)),
        };
        match &self.form {
            Form::Long { node, compared, .. } => {
                let compared = if compared[0] == compared[1] { &compared[..1] } else { compared };
                format!(
                    "{time}; the node is {}; the join is on {}",
                    named(&[*node]),
                    named(compared)
                )
            }
            Form::Wide(sources) => format!("{time}; {} sources have a column", sources.len()),
        }
    }

    fn notices(&self, was_sorted: bool) -> Vec<String> {
        let strangers = match self.form {
            Form::Long { .. } => "rows left out, as their node is not in the connected network",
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
            Some(self.columns_used()),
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
            None => {
                decoded(id).map_err(|why| {
                    FormatError::new(why).at_line(table.header().map_or(1, |row| row.line))
                })?;
                strangers.add(|| quoted(id));
            }
        }
    }
    Ok(sources)
}
