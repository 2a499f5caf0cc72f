//! NetJSON's `NetworkGraph`, as mesh routing daemons export it.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::measurements::{Measurements, Quality};
use crate::error::quoted;
use crate::record::json_error;
use crate::tally::Tally;
use crate::text::{LineFinder, text_of};
use crate::{ColumnUse, FormatError, LinkLayout};

#[derive(Deserialize)]
#[serde(expecting = "a NetJSON object")]
struct Graph<'a> {
    #[serde(rename = "type")]
    kind: Option<String>,
    metric: Option<&'a RawValue>,
    #[serde(borrow)]
    nodes: Option<Vec<Vertex<'a>>>,
    links: Option<Vec<Edge<'a>>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a node with an id")]
struct Vertex<'a> {
    #[serde(borrow)]
    id: &'a RawValue,
}

#[derive(Deserialize)]
#[serde(expecting = "a link with a source, a target and a cost")]
struct Edge<'a> {
    #[serde(borrow)]
    source: &'a RawValue,
    target: &'a RawValue,
    cost: Option<&'a RawValue>,
}

pub(super) fn read(text: &str) -> Result<Measurements, FormatError> {
    let graph: Graph = serde_json::from_str(text).map_err(|error| json_error(&error))?;
    if !graph.kind.is_some_and(|kind| kind.eq_ignore_ascii_case("NetworkGraph")) {
        return Err(FormatError::new(
            "this JSON is no NetJSON NetworkGraph; save its links as CSV, with the columns \
             src,dst,pdr",
        ));
    }
    let mut lines = LineFinder::new(text);
    let metric = graph.metric.and_then(text_of).unwrap_or_default();
    if !metric.trim().eq_ignore_ascii_case("etx") {
        let message = format!(
            "its metric is {}, and only ETX counts transmissions; if the costs are ETX, write \
             \"metric\": \"ETX\"",
            quoted(&metric)
        );
        let line = graph.metric.map_or(1, |metric| lines.line_of(metric.get()));
        return Err(FormatError::new(message).at_line(line));
    }
    let (mut links, mut unmeasured) = (Measurements::default(), Tally::default());
    for edge in graph.links.iter().flatten() {
        let line = lines.line_of(edge.source.get());
        let Some(cost) = edge.cost.and_then(text_of) else {
            unmeasured.add_line(line);
            continue;
        };
        let mut add = || {
            let ends = links.ends(&id(edge.source), &id(edge.target))?;
            let unreadable = |_| format!("the cost {} is not a number", quoted(&cost));
            links.push(ends, Quality::etx(cost.trim().parse().map_err(unreadable)?)?, line)
        };
        add().map_err(|why| FormatError::new(why).at_line(line))?;
    }
    for node in graph.nodes.iter().flatten() {
        let refuse = |why| FormatError::new(why).at_line(lines.line_of(node.id.get()));
        links.node(&id(node.id)).map_err(refuse)?;
    }
    links.notices.extend(unmeasured.notice("links left out, for want of a cost"));
    let sources = [("src", "each link's source"), ("dst", "its target"), ("etx", "its cost")];
    links.layout = LinkLayout {
        kind: "netjson",
        description: "a NetJSON network graph".to_owned(),
        columns: sources.map(|(role, source)| ColumnUse::new(role, source)).into(),
        ..LinkLayout::default()
    };
    Ok(links)
}

fn id(value: &RawValue) -> String {
    text_of(value).unwrap_or_default().trim().to_owned()
}
