//! Cooja's `.csc` simulations. Older ones keep their motes in `<simulation>`, newer ones in each
//! `<motetype>`. A plugin's `<mote>` only refers to one.

use joinbench_model::limits::MAX_XML_NODES;
use roxmltree::{Document, Node, ParsingOptions};

use crate::FormatError;
use crate::refusal::Expected;
use crate::text::LineFinder;

/// Gives `read` the `<simulation>`, and a function that finds an element's line.
pub(crate) fn with_simulation<T>(
    text: &str,
    expected: Expected,
    read: impl FnOnce(Node, &mut dyn FnMut(Node) -> usize) -> Result<T, FormatError>,
) -> Result<T, FormatError> {
    // XML allows nothing before its declaration.
    let start = text.len() - text.trim_start().len();
    let options = ParsingOptions { nodes_limit: MAX_XML_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&text[start..], options)
        .map_err(|error| FormatError::new(format!("not valid XML: {error}")))?;
    let simulation = document.descendants().find(|node| node.has_tag_name("simulation"));
    let simulation = simulation.ok_or_else(|| {
        expected.refuse_document(&text[start + document.root_element().range().start..])
    })?;
    let mut lines = LineFinder::new(text);
    read(simulation, &mut |node| lines.line_at(start + node.range().start))
}

pub(crate) fn motes<'a>(simulation: Node<'a, 'a>) -> impl Iterator<Item = Node<'a, 'a>> {
    let holders = simulation.children().flat_map(|child| {
        let inner = child.has_tag_name("motetype").then(|| child.children());
        std::iter::once(child).chain(inner.into_iter().flatten())
    });
    holders.filter(|node| node.has_tag_name("mote"))
}

/// The `<radiomedium>`, and the last part of its Java class's name.
pub(crate) fn medium<'a>(simulation: Node<'a, 'a>) -> Option<(Node<'a, 'a>, &'a str)> {
    let medium = children(simulation, "radiomedium").next()?;
    Some((medium, medium.text().unwrap_or_default().trim().rsplit('.').next()?))
}

pub(crate) fn children<'a>(
    parent: Node<'a, 'a>,
    name: &'a str,
) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.children().filter(move |child| child.has_tag_name(name))
}

pub(crate) fn child_text<'a>(parent: Node<'a, 'a>, name: &'a str) -> Option<&'a str> {
    Some(children(parent, name).next()?.text().unwrap_or_default().trim())
}

/// An element that one of a mote's interfaces holds.
pub(crate) fn setting<'a>(mote: Node<'a, 'a>, name: &'a str) -> Option<Node<'a, 'a>> {
    children(mote, "interface_config").find_map(|config| children(config, name).next())
}

pub(crate) fn id_of<'a>(mote: Node<'a, 'a>) -> Option<&'a str> {
    setting(mote, "id")?.text().map(str::trim)
}
