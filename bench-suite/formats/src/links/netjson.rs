//! NetJSON's `NetworkGraph`, as mesh routing daemons such as olsrd export it.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::json::{Graph, id};
use super::measurements::{LinkQuality, Measurements};
use crate::error::quoted;
use crate::table::is_missing;
use crate::tally::Tally;
use crate::text::{LineFinder, text_of};
use crate::{ColumnUse, FormatError, LinkLayout};

#[derive(Deserialize)]
struct Edge<'a> {
    #[serde(borrow)]
    source: &'a RawValue,
    target: &'a RawValue,
    cost: Option<&'a RawValue>,
}

/// Reads a graph, or all the graphs of a `NetworkCollection` as one.
pub(super) fn read(text: &str, top: &Graph) -> Result<Measurements, FormatError> {
    let graphs = top.collection.iter().chain([top]).filter(|graph| graph.is("NetworkGraph"));
    // olsrd names its metric after the way it estimates the ETX, as in etx_ff.
    let metric = |graph: &Graph| graph.metric.map(id).unwrap_or_default();
    let (graphs, others): (Vec<&Graph>, Vec<&Graph>) =
        graphs.partition(|graph| metric(graph).to_lowercase().split('_').next() == Some("etx"));
    let (mut links, mut lines) = (Measurements::default(), LineFinder::new(text));
    if let Some(other) = others.first() {
        let why =
            format!("its metric is {}, and only ETX counts transmissions", quoted(&metric(other)));
        let line = other.metric.map_or(1, |metric| lines.line_of(metric.get()));
        if graphs.is_empty() {
            let advice = "if the costs are ETX, write \"metric\": \"ETX\"";
            return Err(FormatError::new(format!("{why}; {advice}")).at_line(line));
        }
        links.notices.push(format!("the graph on line {line} was left out, as {why}"));
    }
    // A router with several radios has an address for each, and a link may name any of them.
    let vertices = || graphs.iter().flat_map(|graph| graph.vertices());
    let addresses = vertices().flat_map(|node| {
        node.local_addresses.into_iter().flatten().map(move |address| (id(address), id(node.id)))
    });
    let mut owners: HashMap<String, String> = addresses.collect();
    vertices().for_each(|node| drop(owners.remove(&id(node.id))));
    links.are_repeats_parallel = true;

    let [mut unmeasured, mut wired, mut aliased] = [(); 3].map(|()| Tally::default());
    for edge in graphs.iter().flat_map(|graph| graph.links()) {
        let line = lines.line_of(edge.get());
        let mut add = || {
            let edge: Edge = serde_json::from_str(edge.get())
                .map_err(|_| "a link needs a source, a target and a cost".to_owned())?;
            let Some(cost) = edge.cost.and_then(text_of).filter(|cost| !is_missing(cost)) else {
                unmeasured.add_line(line);
                return Ok(());
            };
            let unreadable = |_| format!("the cost {} is not a number", quoted(&cost));
            let mut etx: f64 = cost.trim().parse().map_err(unreadable)?;
            // olsrd's etx_ffeth makes a cable cheaper than a perfect radio link.
            if 0.0 < etx && etx < 1.0 {
                wired.add_line(line);
                etx = 1.0;
            }
            let [from, to] = [edge.source, edge.target].map(id).map(|end| match owners.get(&end) {
                Some(owner) => {
                    aliased.add(|| format!("{} for {}", quoted(&end), quoted(owner)));
                    owner.clone()
                }
                None => end,
            });
            let ends = links.ends(&from, &to)?;
            links.push(ends, LinkQuality::Etx(etx), 1.0)
        };
        add().map_err(|why| FormatError::new(why).at_line(line))?;
    }
    graphs.iter().try_for_each(|graph| graph.add_nodes(text, &mut links))?;
    links.notices.extend(unmeasured.notice("links left out, for want of a cost"));
    links.notices.extend(wired.notice("costs below 1, as of wired links, were read as 1"));
    links.notices.extend(aliased.notice("ends of links that are a node's local_addresses"));
    let sources = [("src", "each link's source"), ("dst", "its target"), ("etx", "its cost")];
    links.layout = LinkLayout {
        kind: "netjson",
        description: "a NetJSON network graph".to_owned(),
        columns: sources.map(|(role, source)| ColumnUse::new(role, source)).into(),
        ..LinkLayout::default()
    };
    Ok(links)
}
