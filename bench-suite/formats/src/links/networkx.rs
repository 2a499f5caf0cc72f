//! The two forms in which networkx saves edges with their attributes: the edge list and node-link
//! JSON. Each is read as a table that has a column for each attribute.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde_json::value::RawValue;

use super::cells::RowReader;
use super::columns::Columns;
use super::json::Graph;
use super::measurements::{MAX_MEASUREMENTS, Measurements};
use super::rows::skipped;
use crate::error::quoted;
use crate::refusal::Expected;
use crate::table::{Row, TextTable};
use crate::text::{LineFinder, text_of};
use crate::{ColumnUse, FormatError, LinkLayout};

/// The most attributes that the edges may have between them.
const MAX_ATTRIBUTES: usize = 1000;

/// An edge's line, and its attributes by name. Its ends are the attributes `source` and `target`.
type Edge<'a> = (usize, Vec<(Cow<'a, str>, Cow<'a, str>)>);

/// Lists the lines that are neither empty nor comments, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| line.contains(char::is_alphanumeric) && !line.starts_with('#'))
}

/// Counts the titles above the first edge, if the text is an edge list.
pub(super) fn edge_list_start(text: &str) -> Option<usize> {
    lines(text).take(5).position(|(_, line)| parse_edge(line).is_some())
}

/// Reads lines such as `1 2 {'prr': 0.9}`, below this many `titles`.
pub(super) fn read_edge_list(
    text: &str,
    titles: usize,
    setting: Option<&str>,
) -> Result<Measurements, FormatError> {
    if lines(text).nth(MAX_MEASUREMENTS).is_some() {
        return Err(FormatError::new(format!("it has over {MAX_MEASUREMENTS} rows, the limit")));
    }
    let edges = lines(text).skip(titles).map(|(line, text)| {
        let fault = || format!("{} is not an edge such as 1 2 {{'pdr': 0.9}}", quoted(text));
        Ok((line, parse_edge(text).ok_or_else(|| FormatError::new(fault()).at_line(line))?))
    });
    let mut links = read_edges(edges, setting, "edge-list", "a networkx edge list")?;
    links.notices.extend(lines(text).take(titles).map(|(line, text)| skipped(line, text)));
    Ok(links)
}

pub(super) fn read_node_link(
    text: &str,
    graph: &Graph,
    setting: Option<&str>,
) -> Result<Measurements, FormatError> {
    let edges = graph.links().iter().scan(LineFinder::new(text), |lines, edge| {
        let line = lines.line_of(edge.get());
        let fields = serde_json::from_str::<BTreeMap<Cow<str>, &RawValue>>(edge.get());
        let field = |(name, value)| (name, text_of(value).unwrap_or_default().into());
        let fault = |_| FormatError::new("an edge must be an object with a source and a target");
        let fields = fields.map_err(fault).map_err(|error| error.at_line(line));
        Some(fields.map(|fields| (line, fields.into_iter().map(field).collect())))
    });
    let mut links = read_edges(edges, setting, "node-link", "networkx's node-link JSON")?;
    links.is_symmetric = links.is_symmetric.or(graph.directed.map(|directed| !directed));
    graph.add_nodes(text, &mut links)?;
    Ok(links)
}

fn read_edges<'a>(
    edges: impl Iterator<Item = Result<Edge<'a>, FormatError>> + Clone,
    setting: Option<&str>,
    kind: &'static str,
    description: &str,
) -> Result<Measurements, FormatError> {
    let mut header = Row { line: 1, text: "", cells: vec!["source".into(), "target".into()] };
    for edge in edges.clone() {
        for (name, _) in edge?.1 {
            if header.cells.len() < MAX_ATTRIBUTES && !header.cells.contains(&name) {
                header.cells.push(name);
            }
        }
    }
    let rows = edges.flatten().map(|(line, fields)| {
        let cell =
            |name: &str| fields.iter().find(|field| field.0 == name).map(|field| field.1.clone());
        Row {
            line,
            text: "",
            cells: header.cells.iter().map(|name| cell(name).unwrap_or_default()).collect(),
        }
    });
    let sample: Vec<Row> = rows.clone().take(500).collect();
    let first = sample.first().ok_or_else(|| FormatError::new("it has no links"))?;
    let refuse = |cause| Expected::Links.refuse_row(first, Some(&header), "taken apart", cause);
    let columns = match setting {
        Some(setting) => Columns::from_setting(setting, Some(&header), &sample)?,
        None => Columns::from_header(&header, &sample).map_err(FormatError::new).map_err(refuse)?,
    };
    let numbers = TextTable::with_decimal_points();
    let mut reader = RowReader::new(&numbers, columns);
    reader.check_unit(Some(&header), &sample).map_err(refuse)?;
    for row in rows {
        let ends = columns.ends.map(|column| row.cell(column).trim());
        reader.add(&row, ends).map_err(|why| FormatError::new(why).at_line(row.line))?;
    }
    let mut links = reader.finish();
    let source =
        |(role, at)| ColumnUse::new(role, format!("each edge's {}", quoted(header.cell(at))));
    let (description, columns) = (description.to_owned(), columns.roles().map(source).collect());
    links.layout = LinkLayout { kind, description, columns, ..LinkLayout::default() };
    Ok(links)
}

/// Takes apart two ids and a Python dictionary. Any delimiter may stand between the three.
fn parse_edge(line: &str) -> Option<Vec<(Cow<'_, str>, Cow<'_, str>)>> {
    let (ends, dictionary) = line.strip_suffix('}')?.split_once('{')?;
    let split = |delimiter| <[&str; 2]>::try_from(split_outside(ends, delimiter)).ok();
    let [source, target] = ['\t', ',', ';', ' '].into_iter().find_map(split)?;
    let mut fields = vec![("source".into(), source.into()), ("target".into(), target.into())];
    for item in split_outside(dictionary, ',') {
        let [name, value] = split_outside(item, ':').try_into().ok()?;
        // NumPy 2 writes its numbers as np.float64(0.9).
        let number = value.strip_prefix("np.").and_then(|call| call.split(['(', ')']).nth(1));
        let [name, value] =
            [name, number.unwrap_or(value)].map(|text| text.trim_matches(['\'', '"']));
        fields.push((name.into(), value.into()));
    }
    Some(fields)
}

/// Splits at each delimiter that is outside quotes and brackets, and drops the empty parts.
fn split_outside(text: &str, delimiter: char) -> Vec<&str> {
    let (mut depth, mut quote, mut previous) = (0, None, ' ');
    let ends_part = |next: char| {
        match (quote, next) {
            (Some(open), _) if next == open && previous != '\\' => quote = None,
            (Some(_), _) => {}
            (None, '\'' | '"') if !previous.is_alphanumeric() => quote = Some(next),
            (None, '(' | '[' | '{') => depth += 1,
            (None, ')' | ']' | '}') => depth -= 1,
            _ => {}
        }
        previous = next;
        next == delimiter && depth == 0 && quote.is_none()
    };
    text.split(ends_part).map(str::trim).filter(|part| !part.is_empty()).collect()
}
