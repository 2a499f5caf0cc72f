//! The edges of Cooja's `DirectedGraphMedium`.

use roxmltree::Node;

use super::channels::ByChannel;
use super::measurements::{LinkQuality, Measurements};
use crate::cooja::{child_text, children, id_of, medium, motes};
use crate::error::quoted;
use crate::{ColumnUse, FormatError, LinkLayout};

/// Finds the radio medium, if it lists its links.
fn directed_graph<'a>(simulation: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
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
    let (mut links, mut measured) = (Measurements::default(), ByChannel::default());
    for edge in children(graph, "edge") {
        let line = line_of(edge);
        add(&mut links, &mut measured, edge).map_err(|why| FormatError::new(why).at_line(line))?;
    }
    average(&mut links, &measured).map_err(FormatError::new)?;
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

fn add(links: &mut Measurements, measured: &mut ByChannel, edge: Node) -> Result<(), String> {
    let incomplete = "an <edge> needs a <source>, and a <dest> that holds a <radio>";
    let source = child_text(edge, "source").ok_or(incomplete)?;
    children(edge, "dest").next().ok_or(incomplete)?;
    for dest in children(edge, "dest") {
        let ends = links.ends(source, child_text(dest, "radio").ok_or(incomplete)?)?;
        let ratio = child_text(dest, "ratio").unwrap_or("1");
        let unreadable = |_| format!("the <ratio> {} is not a number from 0 to 1", quoted(ratio));
        let ratio = links.checked(LinkQuality::Ratio(ratio.parse().map_err(unreadable)?))?;
        // Cooja writes -1 for an edge that works on every channel.
        let channel = child_text(dest, "channel").unwrap_or("-1");
        let unreadable = |_| format!("the <channel> {} is not a channel's number", quoted(channel));
        let channel = u16::try_from(channel.parse::<i16>().map_err(unreadable)?).ok();
        links.repeats += usize::from(measured.add(ends, channel, ratio)?);
    }
    Ok(())
}

fn average(links: &mut Measurements, measured: &ByChannel) -> Result<(), String> {
    let (channels, mut apart) = (measured.channels(), 0);
    measured.average(channels.len(), false, |[from, to], ratio| {
        // An acknowledgement comes back on the channel of its frame.
        let is_heard = |ends| channels.iter().any(|&on| measured.has(ends, on));
        let is_shared = |&on: &u16| measured.has([from, to], on) && measured.has([to, from], on);
        if is_heard([from, to]) && is_heard([to, from]) && !channels.iter().any(is_shared) {
            apart += usize::from(from < to);
            return Ok(());
        }
        links.push_directed([from, to], ratio)
    })?;
    if !channels.is_empty() {
        links.notices.push(format!(
            "the edges name {} channels, so a link's ratio is its mean over them, with 0 where it \
             has no edge; pairs left out as their directions share no channel: {apart}",
            channels.len()
        ));
    }
    Ok(())
}
