//! Sizes in bytes, turned into weights in the cost and slots in memory.

use crate::scenario::Ship;
use crate::{Scenario, Table};

/// The bytes that 802.15.4 adds to each frame.
pub(crate) const FRAME_OVERHEAD: u64 = 17;
/// The most bytes of data that one frame holds.
pub(crate) const FRAME_PAYLOAD: u64 = 116;
/// The bytes of the id by which a semi-join names a tuple.
const ID_BYTES: u64 = 4;
const DEFAULT_KEY_BYTES: u64 = 4;

/// A kind of item that crosses links.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Message {
    /// A tuple on its way through the join. In a semi-join it is only the tuple's key and id.
    Tuple(Table),
    /// A result on its way to the sink. In a semi-join it is only the ids of the two tuples.
    Result,
    /// In a semi-join, the sink asks a source for a tuple by its id.
    Request,
    /// In a semi-join, a source answers a request with the whole tuple.
    Answer(Table),
}

impl Message {
    /// Every kind of message, in the order of [`index`](Self::index).
    pub const ALL: &[Message] = &[
        Message::Tuple(Table::R),
        Message::Tuple(Table::S),
        Message::Result,
        Message::Request,
        Message::Answer(Table::R),
        Message::Answer(Table::S),
    ];

    /// The place of this kind in [`ALL`](Self::ALL).
    #[inline]
    pub fn index(self) -> usize {
        match self {
            Message::Tuple(table) => table.index(),
            Message::Result => 2,
            Message::Request => 3,
            Message::Answer(table) => 4 + table.index(),
        }
    }
}

/// The size of one kind of message.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Size {
    /// The bytes of data, without the overhead of any frame.
    pub bytes: u64,
    /// The frames that must all arrive for the message to arrive. A packed item has one.
    pub frames: u64,
    /// How many messages of this kind share one frame.
    pub items_per_frame: u64,
    /// The message's bytes on the air, divided by those of one standard tuple that is sent alone.
    pub weight: f64,
}

/// What travels in a join, and how large each kind of message is.
///
/// An item of b bytes, of which k may share a frame, takes this many bytes on the air:
///
/// ```text
/// air(b) = b + 17·⌈b/116⌉ ÷ max(1, min(k, ⌊116/b⌋))
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sizes {
    ship: Ship,
    standard_bytes: u64,
    by_message: [Size; Message::ALL.len()],
}

impl Sizes {
    /// The scenario must be valid.
    pub(crate) fn new(Scenario { query, energy, .. }: &Scenario) -> Sizes {
        let standard_bytes = energy.tuple_bytes;
        let whole = [&query.r, &query.s].map(|table| table.bytes.unwrap_or(standard_bytes));
        let size = |place: usize| {
            let bytes = match (Message::ALL[place], query.ship) {
                (Message::Tuple(_), Ship::Keys) => {
                    query.key_bytes.unwrap_or(DEFAULT_KEY_BYTES) + ID_BYTES
                }
                (Message::Tuple(table) | Message::Answer(table), _) => whole[table.index()],
                (Message::Result, Ship::Keys) => 2 * ID_BYTES,
                (Message::Result, Ship::Tuples) => query.result_bytes.unwrap_or(standard_bytes),
                (Message::Request, _) => ID_BYTES,
            };
            let items_per_frame = energy.items_per_frame.min(FRAME_PAYLOAD / bytes).max(1);
            let weight = air(bytes, items_per_frame) / air(standard_bytes, 1);
            Size { bytes, frames: bytes.div_ceil(FRAME_PAYLOAD), items_per_frame, weight }
        };
        Sizes { ship: query.ship, standard_bytes, by_message: std::array::from_fn(size) }
    }

    /// Whether whole tuples travel through the join, or only their keys.
    pub fn ship(&self) -> Ship {
        self.ship
    }

    /// The size of one kind of message.
    #[inline]
    pub fn of(&self, message: Message) -> Size {
        self.by_message[message.index()]
    }

    /// Whether whole tuples travel, and each tuple and result is a standard tuple that is sent alone.
    pub fn are_standard(&self) -> bool {
        let is_standard = |size: &Size| size.bytes == self.standard_bytes && size.weight == 1.0;
        self.ship == Ship::Tuples && self.by_message[..3].iter().all(is_standard)
    }

    /// The most frames that any message of the join is split into.
    pub fn most_frames(&self) -> u64 {
        self.by_message.iter().map(|size| size.frames).fold(1, u64::max)
    }

    /// The bytes of one slot of memory, which holds an item of either table.
    #[inline]
    pub fn slot_bytes(&self) -> u64 {
        self.by_message[0].bytes.max(self.by_message[1].bytes)
    }

    /// The slots in a `memory` that is given in standard tuples.
    #[inline]
    pub(crate) fn slots(&self, memory: u64) -> u64 {
        if self.slot_bytes() == self.standard_bytes {
            return memory;
        }
        let bytes = u128::from(memory) * u128::from(self.standard_bytes);
        (bytes / u128::from(self.slot_bytes())).min(i64::MAX as u128) as u64
    }
}

fn air(bytes: u64, sharing: u64) -> f64 {
    bytes as f64 + (FRAME_OVERHEAD * bytes.div_ceil(FRAME_PAYLOAD)) as f64 / sharing as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weights(scenario: &Scenario) -> Vec<f64> {
        let sizes = Sizes::new(scenario);
        Message::ALL.iter().map(|&message| sizes.of(message).weight).collect()
    }

    #[test]
    fn items_share_a_frames_overhead_as_far_as_they_fit_in_it() {
        let mut scenario = Scenario::default();
        assert!(Sizes::new(&scenario).are_standard());
        scenario.energy.items_per_frame = 8;
        let query = &mut scenario.query;
        (query.r.bytes, query.s.bytes, query.result_bytes) = (Some(36), Some(6), Some(150));
        // Three tuples of R fit in a frame and eight of S may share one. A result takes two frames.
        let air = [36.0 + 17.0 / 3.0, 6.0 + 17.0 / 8.0, 150.0 + 34.0];
        assert_eq!(weights(&scenario)[..3], air.map(|air| air / 45.0));
        assert_eq!(Sizes::new(&scenario).slots(300), 300 * 28 / 36);
    }

    #[test]
    fn a_semi_join_sends_keys_and_ids_until_it_fetches() {
        let mut scenario = Scenario::default();
        let query = &mut scenario.query;
        (query.ship, query.key_bytes, query.r.bytes) = (Ship::Keys, Some(2), Some(60));
        let bytes = [6.0, 6.0, 8.0, 4.0, 60.0, 28.0];
        assert_eq!(weights(&scenario), bytes.map(|bytes| (bytes + 17.0) / 45.0));
        assert_eq!(Sizes::new(&scenario).slots(u64::MAX), i64::MAX as u64);
    }
}
