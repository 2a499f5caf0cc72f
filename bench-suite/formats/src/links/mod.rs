//! Measured links, from a file or from memory. `docs/links.md` describes each format.

mod cells;
mod channels;
mod columns;
mod cooja;
mod json;
mod k7;
mod likeness;
mod matrix;
mod measurements;
mod names;
mod netjson;
mod networkx;
mod pairing;
mod rows;

use std::path::Path;

use joinbench_model::Deployment;

use crate::cooja::with_simulation;
use crate::error::quoted;
use crate::files::without_fence;
use crate::ids::IdIndex;
use crate::record::json_error;
use crate::refusal::Expected;
use crate::text::{is_json, is_xml, read_data};
use crate::{FormatError, LinkLayout, LoadedDeployment};
use json::Graph;
pub(crate) use likeness::{Likeness, likeness};
pub use measurements::LinkQuality;
use measurements::Measurements;

/// Makes a network of measurements that are held in memory. Each gives the id of a sender, the id of
/// a receiver and the quality of that direction.
///
/// The readers of link files gather and pair their rows with the same code, so the rules in
/// `docs/links.md` hold here too. For example, repeats are averaged, and a pair that is heard one
/// way only is no link. The result's notices say which rules had an effect.
///
/// The links join the given `nodes`, which may have positions. Without those, the nodes are the ones
/// that the measurements name, in the order of their first mention. `symmetric` is the scenario's
/// `network.symmetric`: whether a ratio also holds for the way back where that is not listed.
///
/// ```
/// use joinbench_formats::{LinkQuality::Ratio, measured_network};
/// use joinbench_model::Network;
///
/// let heard = [("a", "b", Ratio(0.8)), ("b", "a", Ratio(0.5)), ("b", "c", Ratio(0.9))];
/// let network = Network::measured(measured_network(heard, None, None)?.deployment, 4.0)?;
/// assert_eq!((network.link_cost(0, 1), network.link_cost(1, 2)), (Some(2.5), None));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn measured_network<Id: AsRef<str>>(
    measurements: impl IntoIterator<Item = (Id, Id, LinkQuality)>,
    nodes: Option<Deployment>,
    symmetric: Option<bool>,
) -> Result<LoadedDeployment, FormatError> {
    let nodes = nodes.map(with_distinct_ids).transpose()?;
    let description = "measurements in memory".to_owned();
    let layout = LinkLayout { kind: "memory", description, ..LinkLayout::default() };
    let mut links = Measurements { layout, ..Measurements::default() };
    for (from, to, quality) in measurements {
        let (from, to) = (from.as_ref(), to.as_ref());
        links.ends(from, to).and_then(|ends| links.push(ends, quality, 1.0)).map_err(|why| {
            FormatError::new(format!("the link from {} to {}: {why}", quoted(from), quoted(to)))
        })?;
    }
    links.into_network(nodes, symmetric)
}

/// As [`measured_network`], from the text of a link file. `columns` is `network.link_columns`.
pub fn links_from_text(
    text: &str,
    columns: Option<&str>,
    nodes: Option<Deployment>,
    symmetric: Option<bool>,
) -> Result<LoadedDeployment, FormatError> {
    let nodes = nodes.map(with_distinct_ids).transpose()?;
    measurements(text, columns)?.into_network(nodes, symmetric)
}

fn with_distinct_ids(nodes: Deployment) -> Result<LoadedDeployment, FormatError> {
    match IdIndex::new(nodes.ids.iter().map(String::as_str)).count() < nodes.ids.len() {
        true => Err(FormatError::new("two of the nodes have the same id")),
        false => Ok(LoadedDeployment::of(nodes)),
    }
}

/// Reads a file of links in any of the formats in `docs/links.md`, whatever the file's name.
///
/// `columns` is the scenario's `network.link_columns`. The links join the nodes of `positions`.
/// Without those, the nodes are the file's own, in the order of their first mention.
pub fn read_links(
    path: &Path,
    columns: Option<&str>,
    positions: Option<LoadedDeployment>,
) -> Result<LoadedDeployment, FormatError> {
    read_link_file(path, columns, positions, None)
}

/// Does what [`read_links`] does, under the scenario's `network.symmetric`.
pub(crate) fn read_link_file(
    path: &Path,
    columns: Option<&str>,
    positions: Option<LoadedDeployment>,
    symmetric: Option<bool>,
) -> Result<LoadedDeployment, FormatError> {
    let links = measurements(without_fence(&read_data(path)?), columns);
    links
        .and_then(|links| links.into_network(positions, symmetric))
        .map_err(|why| why.in_file(path))
}

pub(crate) fn parse_links(text: &str) -> Result<LoadedDeployment, FormatError> {
    measurements(text, None)?.into_network(None, None)
}

fn measurements(text: &str, columns: Option<&str>) -> Result<Measurements, FormatError> {
    let without_columns = || match columns {
        Some(_) => Err(columns::SETTING.refuse("this format has no columns; remove this key")),
        None => Ok(()),
    };
    if is_xml(text) {
        without_columns()?;
        return with_simulation(text, Expected::Links, cooja::read);
    }
    if !is_json(text) {
        return match networkx::edge_list_start(text) {
            Some(titles) => networkx::read_edge_list(text, titles, columns),
            None => rows::read(text, columns),
        };
    }
    if let Some(length) = k7_json_length(text) {
        without_columns()?;
        return k7::read(text, length);
    }
    let text = &json::with_quoted_infinities(text);
    json::first_length(text).map_err(|error| json_error(&error))?;
    let graph = Graph::parse(text).ok_or_else(|| Expected::Links.refuse_document(text))?;
    if graph.is("NetworkGraph") || graph.is("NetworkCollection") {
        without_columns()?;
        return netjson::read(text, &graph);
    }
    networkx::read_node_link(text, &graph, columns)
}

/// Returns the length of the JSON that starts the text, if a table of links follows it.
fn k7_json_length(text: &str) -> Option<usize> {
    let length = json::first_length(text).ok()?;
    let rest = text[length..].trim_start();
    let mut lines = rest.lines().take(10).take_while(|line| !line.contains(['{', '[']));
    lines.any(|line| line.to_lowercase().contains("pdr")).then_some(length)
}
