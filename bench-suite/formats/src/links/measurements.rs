//! The measurements of every format, and of callers that hold them in memory, as they are gathered.

use std::collections::HashMap;

use joinbench_model::limits::MAX_NODES;

use crate::LinkLayout;
use crate::tally::Tally;
use crate::text::decoded;

/// The most rows of a link file, and the most directions of links, which take 24 bytes each.
pub(super) const MAX_MEASUREMENTS: usize = 20_000_000;
/// A receiver that counts a few frames twice measures a ratio of up to this much.
pub(super) const HIGHEST_RATIO: f64 = 1.05;

/// What was measured on one direction of a link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum LinkQuality {
    /// The share of the sender's frames that arrive, from 0 to 1.
    Ratio(f64),
    /// The expected transmissions of a frame, from 1 to infinity. They count the lost
    /// acknowledgements too, so one ETX holds for both directions.
    Etx(f64),
}

/// The mean of the measurements of one direction.
#[derive(Clone, Copy)]
pub(super) struct Direction {
    /// The sender and the receiver.
    pub ends: [u32; 2],
    pub value: f64,
    weight: f64,
}

impl Direction {
    /// Returns the two ends with the earlier first.
    pub fn pair(&self) -> [u32; 2] {
        let [a, b] = self.ends;
        [a.min(b), a.max(b)]
    }
}

/// The links read so far.
#[derive(Default)]
pub(super) struct Measurements {
    pub layout: LinkLayout,
    pub notices: Vec<String>,
    /// Whether a ratio holds for the way back too where that is not listed. If the format does not
    /// say, it holds provided that no pair at all is listed both ways.
    pub is_symmetric: Option<bool>,
    /// Whether repeats are parallel links, of which the cheapest counts, and not samples of one link.
    pub are_repeats_parallel: bool,
    /// Whether the values are ETX and not ratios. The first measurement decides.
    pub holds_etx: Option<bool>,
    /// Each id's place in the order of first mention.
    pub nodes: HashMap<String, u32>,
    pub directions: Vec<Direction>,
    /// How many measurements were merged into an earlier one.
    pub repeats: usize,
    /// The ratios just above 1.
    pub capped: Tally,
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
            return Err(format!("there are more than {MAX_NODES} nodes, which is the limit"));
        }
        let node = self.nodes.len() as u32;
        self.nodes.insert(decoded(id)?.to_owned(), node);
        Ok(node)
    }

    pub fn ends(&mut self, sender: &str, receiver: &str) -> Result<[u32; 2], String> {
        Ok([self.node(sender)?, self.node(receiver)?])
    }

    /// Returns the number in a measurement, if a link can have it.
    pub fn checked(&mut self, quality: LinkQuality) -> Result<f64, String> {
        match quality {
            LinkQuality::Ratio(ratio) if (0.0..=HIGHEST_RATIO).contains(&ratio) => {
                if ratio > 1.0 {
                    self.capped.add(|| ratio.to_string());
                }
                Ok(ratio.min(1.0))
            }
            LinkQuality::Etx(etx) if etx >= 1.0 => Ok(etx),
            LinkQuality::Ratio(value) | LinkQuality::Etx(value) if value.is_nan() => {
                Err("the measurement is NaN; leave out a link that was not measured".to_owned())
            }
            LinkQuality::Ratio(ratio) => {
                Err(format!("the delivery ratio {ratio:?} is outside 0 to 1"))
            }
            LinkQuality::Etx(etx) => {
                Err(format!("the ETX {etx:?} is below 1, the cost of a perfect link"))
            }
        }
    }

    /// Adds a measurement, which has this `weight` in the mean of its direction.
    pub fn push(
        &mut self,
        ends: [u32; 2],
        quality: LinkQuality,
        weight: f64,
    ) -> Result<(), String> {
        if ends[0] == ends[1] {
            return Ok(());
        }
        let (value, is_etx) = (self.checked(quality)?, matches!(quality, LinkQuality::Etx(_)));
        if *self.holds_etx.get_or_insert(is_etx) != is_etx {
            return Err("ratios and ETX are mixed; give every link in the same way".to_owned());
        }
        // Merging before each growth keeps the memory in step with the links, not with the rows.
        if self.directions.len() == self.directions.capacity() {
            self.merge_repeats();
            if self.directions.len() > MAX_MEASUREMENTS {
                return Err(format!("there are more than {MAX_MEASUREMENTS} links, the limit"));
            }
            let room = self.directions.len().clamp(1024, MAX_MEASUREMENTS / 4);
            self.directions.reserve_exact(room);
        }
        self.directions.push(Direction { ends, value, weight });
        Ok(())
    }

    /// Leaves one entry for each direction, with the two directions of a pair side by side.
    pub fn merge_repeats(&mut self) {
        self.directions.sort_unstable_by_key(|one| (one.pair(), one.ends));
        self.directions.dedup_by(|again, first| {
            if again.ends != first.ends {
                return false;
            }
            let weight = first.weight + again.weight;
            first.value = match self.are_repeats_parallel || first.value == again.value {
                true => first.value.min(again.value),
                false => (first.value * first.weight + again.value * again.weight) / weight,
            };
            first.weight = weight;
            self.repeats += 1;
            true
        });
    }
}
