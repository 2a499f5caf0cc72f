//! The checks that every format's measurements pass through, and how two directions become a link.

use std::collections::HashMap;

use joinbench_model::limits::MAX_NODES;
use joinbench_model::{Deployment, Link};

use crate::error::quoted;
use crate::text::decoded;
use crate::{FormatError, LinkLayout, LoadedDeployment};

/// Each direction counts. They take 32 bytes each.
pub(super) const MAX_MEASUREMENTS: usize = 20_000_000;

/// What a file says of one direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Quality {
    /// The share of frames that arrive.
    Ratio(f64),
    /// The expected transmissions, which already count both directions.
    Etx(f64),
}

impl Quality {
    pub fn ratio(value: f64) -> Result<Quality, String> {
        let is_usable = (0.0..=1.0).contains(&value);
        let fault = || format!("the delivery ratio {value:?} is outside 0 to 1");
        is_usable.then_some(Quality::Ratio(value)).ok_or_else(fault)
    }

    pub fn etx(value: f64) -> Result<Quality, String> {
        let fault = || format!("the ETX {value:?} is below 1, the cost of a perfect link");
        (value >= 1.0).then_some(Quality::Etx(value)).ok_or_else(fault)
    }
}

struct Measurement {
    /// The sender and the receiver.
    ends: [u32; 2],
    quality: Quality,
    line: usize,
}

impl Measurement {
    fn pair(&self) -> [u32; 2] {
        let [a, b] = self.ends;
        [a.min(b), a.max(b)]
    }
}

/// The links read so far.
#[derive(Default)]
pub(super) struct Measurements {
    pub layout: LinkLayout,
    pub notices: Vec<String>,
    /// Each id's place in the order of first mention.
    nodes: HashMap<String, u32>,
    all: Vec<Measurement>,
}

impl Measurements {
    pub fn node(&mut self, id: &str) -> Result<u32, String> {
        if let Some(&node) = self.nodes.get(id) {
            return Ok(node);
        }
        if id.is_empty() {
            return Err("a node's id is missing".to_owned());
        }
        if self.nodes.len() == MAX_NODES {
            return Err(format!("the file has more than {MAX_NODES} nodes, which is the limit"));
        }
        let node = self.nodes.len() as u32;
        self.nodes.insert(decoded(id)?.to_owned(), node);
        Ok(node)
    }

    pub fn ends(&mut self, sender: &str, receiver: &str) -> Result<[u32; 2], String> {
        Ok([self.node(sender)?, self.node(receiver)?])
    }

    pub fn push(&mut self, ends: [u32; 2], quality: Quality, line: usize) -> Result<(), String> {
        if self.all.len() == MAX_MEASUREMENTS {
            return Err(format!("the file has more than {MAX_MEASUREMENTS} links, the limit"));
        }
        self.all.extend((ends[0] != ends[1]).then_some(Measurement { ends, quality, line }));
        Ok(())
    }

    /// Gives the links to the nodes of a position file, or else to their own.
    pub fn join(
        mut self,
        positions: Option<LoadedDeployment>,
    ) -> Result<LoadedDeployment, FormatError> {
        let mut ids = vec![String::new(); self.nodes.len()];
        self.nodes.iter().for_each(|(id, &node)| ids[node as usize].clone_from(id));
        self.all.sort_unstable_by_key(|one| (one.pair(), one.ends, one.line));
        self.check_repeats(&ids)?;
        let mut loaded =
            positions.unwrap_or_else(|| LoadedDeployment::of(Deployment::unplaced(ids.clone())));
        let places = self.places_among(&ids, &loaded.deployment.ids)?;
        let mut links = Vec::new();
        for pair in self.all.chunk_by(|a, b| a.pair() == b.pair()) {
            let [Some(a), Some(b)] = pair[0].ends.map(|node| places[node as usize]) else {
                continue;
            };
            let heard = pair.iter().map(|one| one.quality).filter(|&q| q != Quality::Ratio(0.0));
            let etx = match heard.collect::<Vec<_>>()[..] {
                [Quality::Ratio(there), Quality::Ratio(back)] => 1.0 / (there * back),
                // Each end has estimated the same product.
                [Quality::Etx(there), Quality::Etx(back)] => (there * back).sqrt(),
                [Quality::Etx(both)] => both,
                [] => continue,
                _ => {
                    self.layout.one_way += 1;
                    continue;
                }
            };
            links.push(Link::new([a, b], etx));
        }
        if links.is_empty() {
            return Err(FormatError::new(match self.layout.one_way {
                0 => "it has no links",
                _ => {
                    "no two nodes hear each other; a link needs a delivery ratio for each \
                     direction, or else an ETX"
                }
            }));
        }
        loaded.link_layout = Some(LinkLayout { two_way: links.len(), ..self.layout });
        loaded.deployment.links = Some(links);
        loaded.notices.extend(self.notices);
        Ok(loaded)
    }

    fn check_repeats(&self, ids: &[String]) -> Result<(), FormatError> {
        let repeats = self.all.windows(2).filter(|two| two[0].ends == two[1].ends);
        let Some([first, again]) = repeats.min_by_key(|two| two[1].line) else { return Ok(()) };
        let [sender, receiver] = first.ends.map(|node| quoted(&ids[node as usize]));
        let message = format!(
            "the link from {sender} to {receiver} is repeated from line {}; give each direction \
             once, such as the mean of its measurements",
            first.line
        );
        Err(FormatError::new(message).at_line(again.line))
    }

    /// Where each of the file's ids is among the `known` ones.
    fn places_among(
        &mut self,
        ids: &[String],
        known: &[String],
    ) -> Result<Vec<Option<usize>>, FormatError> {
        let mut index: HashMap<&str, usize> = known.iter().map(String::as_str).zip(0..).collect();
        // The positions may have been saved as floats too, and keep their spelling.
        for (node, id) in known.iter().enumerate() {
            if let Some(number) =
                id.parse::<f64>().ok().filter(|number| number.fract() == 0.0 && id.contains('.'))
            {
                let Some(&same) = self.nodes.get(&number.to_string()) else { continue };
                index.entry(&ids[same as usize]).or_insert(node);
            }
        }
        let places: Vec<Option<usize>> = ids.iter().map(|id| index.get(&**id).copied()).collect();
        let lacking = || ids.iter().filter(|id| !index.contains_key(id.as_str()));
        let Some(example) = lacking().next().map(|id| quoted(id)) else { return Ok(places) };
        let count = lacking().count();
        if count == ids.len() {
            return Err(FormatError::new(format!(
                "none of its ids, such as {example}, is in the position file, whose ids are like {}",
                quoted(known.first().map_or("", String::as_str))
            )));
        }
        self.notices.push(format!(
            "linked nodes that the position file lacks were left out: {count}, such as {example}"
        ));
        Ok(places)
    }
}
