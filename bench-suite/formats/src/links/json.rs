//! What the JSON forms of links have in common.

use std::borrow::Cow;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::measurements::Measurements;
use crate::FormatError;
use crate::text::{LineFinder, text_of};

/// The top of a NetJSON or node-link document. Its links stay text until they are needed.
#[derive(Deserialize)]
pub(super) struct Graph<'a> {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(borrow)]
    pub metric: Option<&'a RawValue>,
    pub directed: Option<bool>,
    #[serde(default)]
    pub nodes: Vec<&'a RawValue>,
    /// networkx has called them both `links` and `edges`.
    #[serde(alias = "edges")]
    links: Option<Vec<&'a RawValue>>,
    #[serde(default)]
    pub collection: Vec<Graph<'a>>,
}

#[derive(Deserialize)]
pub(super) struct Vertex<'a> {
    #[serde(borrow)]
    pub id: &'a RawValue,
    pub local_addresses: Option<Vec<&'a RawValue>>,
}

impl<'a> Graph<'a> {
    /// Returns `None` for JSON that is no graph. GeoJSON may have `links` too, to web pages.
    pub fn parse(text: &'a str) -> Option<Self> {
        let graph: Graph = serde_json::from_str(text).ok()?;
        let is_node_link = graph.kind.is_none() && graph.links.is_some();
        let is_graph = graph.is("NetworkGraph") || graph.is("NetworkCollection") || is_node_link;
        (is_graph && text.trim_start().starts_with('{')).then_some(graph)
    }

    pub fn is(&self, kind: &str) -> bool {
        self.kind.as_ref().is_some_and(|own| own.trim().eq_ignore_ascii_case(kind))
    }

    pub fn links(&self) -> &[&'a RawValue] {
        self.links.as_deref().unwrap_or_default()
    }

    pub fn vertices(&self) -> impl Iterator<Item = Vertex<'a>> {
        self.nodes.iter().filter_map(|node| serde_json::from_str(node.get()).ok())
    }

    /// Adds the nodes that no link mentions.
    pub fn add_nodes(&self, text: &str, links: &mut Measurements) -> Result<(), FormatError> {
        self.vertices().try_for_each(|node| {
            let line = || LineFinder::new(text).line_of(node.id.get());
            links.node(&id(node.id)).map(drop).map_err(|why| FormatError::new(why).at_line(line()))
        })
    }
}

pub(super) fn id(value: &RawValue) -> String {
    text_of(value).unwrap_or_default().trim().to_owned()
}

/// Returns the length of the JSON document that the text starts with.
pub(super) fn first_length(text: &str) -> serde_json::Result<usize> {
    let mut documents = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    documents.next().transpose()?;
    Ok(documents.byte_offset())
}

/// Puts quotes round the `Infinity` and `NaN` that Python writes, which JSON does not allow.
pub(super) fn with_quoted_infinities(text: &str) -> Cow<'_, str> {
    let mut mended = Cow::Borrowed(text);
    for word in ["Infinity", "NaN"] {
        // Such a value is a member's whole value, so it follows the quote and colon of a key.
        for space in ["", " "] {
            let bare = format!("\":{space}{word}");
            if mended.contains(&bare) {
                mended = mended.replace(&bare, &format!("\":\"{word}\"")).into();
            }
        }
    }
    mended
}
