//! The edges of Cooja's `DirectedGraphMedium`.

use roxmltree::Node;

use super::measurements::{Measurements, Quality};
use crate::cooja::{child_text, children, id_of, medium, motes};
use crate::error::quoted;
use crate::{ColumnUse, FormatError, LinkLayout};

/// The radio medium, if it lists its links.
pub(super) fn directed_graph<'a>(simulation: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    medium(simulation)
        .filter(|&(_, class)| class == "DirectedGraphMedium")
        .map(|(medium, _)| medium)
}

pub(super) fn read(
    simulation: Node,
    line_of: &mut dyn FnMut(Node) -> usize,
) -> Result<Measurements, FormatError> {
    let graph = directed_graph(simulation).ok_or_else(|| {
        FormatError::new(
            "its radio medium is no DirectedGraphMedium, so it lists no links; give it as \
             network.file, for its positions",
        )
    })?;
    let mut links = Measurements::default();
    for edge in children(graph, "edge") {
        let line = line_of(edge);
        add(&mut links, edge, line).map_err(|why| FormatError::new(why).at_line(line))?;
    }
    for id in motes(simulation).filter_map(id_of) {
        links.node(id).map_err(FormatError::new)?;
    }
    let sources = [("src", "each edge's source"), ("dst", "its radio"), ("pdr", "its ratio")];
    links.layout = LinkLayout {
        kind: "cooja",
        description: "a Cooja directed graph".to_owned(),
        columns: sources.map(|(role, source)| ColumnUse::new(role, source)).into(),
        ..LinkLayout::default()
    };
    Ok(links)
}

fn add(links: &mut Measurements, edge: Node, line: usize) -> Result<(), String> {
    let incomplete = "an <edge> needs a <source>, and a <dest> that holds a <radio>";
    let source = child_text(edge, "source").ok_or(incomplete)?;
    children(edge, "dest").next().ok_or(incomplete)?;
    for dest in children(edge, "dest") {
        let ends = links.ends(source, child_text(dest, "radio").ok_or(incomplete)?)?;
        let ratio = child_text(dest, "ratio").unwrap_or("1");
        let unreadable = |_| format!("the <ratio> {} is not a number from 0 to 1", quoted(ratio));
        links.push(ends, Quality::ratio(ratio.parse().map_err(unreadable)?)?, line)?;
    }
    Ok(())
}
