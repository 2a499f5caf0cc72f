//! Cooja's `.csc` simulations. Older ones keep their motes in `<simulation>` with `<x>` and `<y>`,
//! newer ones in each `<motetype>` with `<pos x= y=>`. A plugin's `<mote>` only refers to one.

use joinbench_geometry::Point;
use joinbench_model::limits::MAX_XML_NODES;
use roxmltree::{Document, Node, ParsingOptions};

use super::nodes::{Nodes, plain_coordinate};
use super::{ColumnUse, LineFinder, PositionLayout};
use crate::{FormatError, LoadedDeployment};

pub(super) fn is_xml(text: &str) -> bool {
    let starts = ["<?xml", "<!", "<simconf", "<simulation", "<kml", "<gpx", "<html"];
    starts.iter().any(|start| text.trim_start().starts_with(start))
}

pub(super) fn read(text: &str) -> Result<LoadedDeployment, FormatError> {
    // XML allows nothing before its declaration.
    let start = text.len() - text.trim_start().len();
    let mut lines = LineFinder::new(text);
    let options = ParsingOptions { nodes_limit: MAX_XML_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(&text[start..], options)
        .map_err(|error| FormatError::new(format!("not valid XML: {error}")))?;
    let simulation = document.descendants().find(|node| node.has_tag_name("simulation"));
    let simulation = simulation.ok_or_else(|| {
        FormatError::new("this XML has no <simulation>, so it is not a Cooja .csc file")
    })?;

    let mut nodes = Nodes::new(false);
    let (mut has_z, mut all_named) = (false, true);
    let holders = simulation.children().flat_map(|child| {
        let inner = child.has_tag_name("motetype").then(|| child.children());
        std::iter::once(child).chain(inner.into_iter().flatten())
    });
    for mote in holders.filter(|node| node.has_tag_name("mote")) {
        let line = lines.line_at(start + mote.range().start);
        let coordinate = |name| {
            plain_coordinate(&format!("the mote's {name}"), coordinate_text(mote, name))
                .map_err(|error| error.at_line(line))
        };
        let id = setting(mote, "id").and_then(|id| id.text()).map(str::trim);
        all_named &= id.is_some();
        has_z |= coordinate("z").is_ok_and(|z| z != 0.0);
        nodes.push(id, Point::new(coordinate("x")?, coordinate("y")?), line)?;
    }
    if has_z {
        nodes.note_dropped_z();
    }
    if !all_named {
        nodes.renumber();
        nodes.notices.push("not every mote has an id, so all are numbered from 0".to_owned());
    }
    let columns = vec![
        ColumnUse::new(
            "id",
            if all_named { "each mote's id" } else { "the mote's number, from 0" },
        ),
        ColumnUse::new("x", "each mote's x"),
        ColumnUse::new("y", "each mote's y"),
    ];
    let description = "a Cooja simulation".to_owned();
    let layout =
        PositionLayout { kind: "cooja", description, columns, radio_range: range(simulation) };
    nodes.finish(layout, "give each mote its own id")
}

fn children<'a>(parent: Node<'a, 'a>, name: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    parent.children().filter(move |child| child.has_tag_name(name))
}

fn setting<'a>(mote: Node<'a, 'a>, name: &'a str) -> Option<Node<'a, 'a>> {
    children(mote, "interface_config").find_map(|config| children(config, name).next())
}

fn coordinate_text<'a>(mote: Node<'a, 'a>, name: &'a str) -> Option<&'a str> {
    let attribute = setting(mote, "pos").and_then(|pos| pos.attribute(name));
    attribute.or_else(|| setting(mote, name)?.text())
}

fn range(simulation: Node) -> Option<f64> {
    let medium = children(simulation, "radiomedium").next()?;
    let text = children(medium, "transmitting_range").next()?.text();
    plain_coordinate("the range", text).ok().filter(|&range| range > 0.0)
}
