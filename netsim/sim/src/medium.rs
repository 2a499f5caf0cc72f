//! What happens when one node sends a message to another.

mod losses;

pub(crate) use self::losses::{Lossy, Persistent, UniformLoss};
use crate::route::{Hop, Route};

/// The frames of one node. Each retry counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frames {
    /// The frames that the node sent.
    pub sent: u64,
    /// The frames that were addressed to the node, whether or not they came through whole.
    pub received: u64,
}

/// The kind of message that is being sent.
#[derive(Clone, Copy)]
pub(crate) struct Cargo {
    /// The frames that it is split into.
    pub(crate) frames: u64,
    /// Its energy as a multiple of a standard tuple's.
    pub(crate) weight: f64,
    /// How many frames of a standard tuple one of its own frames counts for.
    frame_weight: f64,
}

impl Cargo {
    /// A standard tuple is split into `standard_frames`.
    pub(crate) fn new(frames: u64, weight: f64, standard_frames: u64) -> Cargo {
        Cargo { frames, weight, frame_weight: weight * standard_frames as f64 / frames as f64 }
    }
}

/// Until it is told otherwise, a medium takes each message to be a single standard frame.
pub(crate) trait Medium {
    /// Says what the coming transmissions carry.
    fn select(&mut self, cargo: Cargo);

    /// Sends something over one link, and tells whether it arrived.
    fn transmit(&mut self, hop: Hop) -> bool;

    /// Takes it along a route, hop by hop, and tells whether it got to the end.
    #[inline]
    fn carry(&mut self, route: &Route) -> bool {
        for hop in route.hops() {
            if !self.transmit(hop) {
                return false;
            }
        }
        route.exists()
    }

    /// Takes it down a tree whose root it has `reached`, and notes for each node whether it gets there.
    #[inline]
    fn flood(&mut self, tree: &[Hop], reached: &mut [bool]) {
        for &hop in tree {
            reached[hop.to as usize] = reached[hop.from as usize] && self.transmit(hop);
        }
    }
}

/// Links that never lose a frame, with the count of each node's frames.
pub(crate) struct Perfect {
    pub(crate) frames: Vec<Frames>,
    /// The frames sent since the cargo was selected, and what each of them counts for.
    pub(crate) sent: u64,
    frame_weight: f64,
    /// The standard frames that were sent before that.
    earlier: f64,
}

impl Perfect {
    pub(crate) fn new(nodes: usize) -> Perfect {
        Perfect { frames: vec![Frames::default(); nodes], sent: 0, frame_weight: 1.0, earlier: 0.0 }
    }

    /// Everything that was sent, in frames of a standard tuple.
    #[inline]
    pub(crate) fn standard_frames(&self) -> f64 {
        self.earlier + self.sent as f64 * self.frame_weight
    }

    #[inline]
    fn count(&mut self, hop: Hop, attempts: u64) {
        self.frames[hop.from as usize].sent += attempts;
        self.frames[hop.to as usize].received += attempts;
        self.sent += attempts;
    }

    #[inline]
    fn cross(&mut self, path: &[u32]) {
        let frames = self.frames.as_mut_slice();
        if let [first, relays @ .., last] = path {
            self.sent += relays.len() as u64 + 1;
            frames[*first as usize].sent += 1;
            for &relay in relays {
                let relay = &mut frames[relay as usize];
                *relay = Frames { sent: relay.sent + 1, received: relay.received + 1 };
            }
            frames[*last as usize].received += 1;
        }
    }
}

impl Medium for Perfect {
    #[inline]
    fn select(&mut self, cargo: Cargo) {
        (self.earlier, self.sent, self.frame_weight) =
            (self.standard_frames(), 0, cargo.frame_weight);
    }

    #[inline]
    fn transmit(&mut self, hop: Hop) -> bool {
        self.count(hop, 1);
        true
    }

    #[inline]
    fn carry(&mut self, route: &Route) -> bool {
        self.cross(route.nodes());
        route.exists()
    }

    #[inline]
    fn flood(&mut self, tree: &[Hop], reached: &mut [bool]) {
        self.sent += tree.len() as u64;
        let frames = self.frames.as_mut_slice();
        for hop in tree {
            frames[hop.from as usize].sent += 1;
            frames[hop.to as usize].received += 1;
            reached[hop.to as usize] = true;
        }
    }
}
