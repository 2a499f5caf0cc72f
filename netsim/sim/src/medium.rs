//! What happens when one node sends a tuple to another.

use joinbench_model::scenario::FailuresSpec;
use rand::{Rng, RngCore};
use rand_chacha::ChaCha8Rng;

use crate::random::{Purpose, random_stream};
use crate::way::{Hop, Way};

/// The frames of one node. Each retry counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frames {
    /// Those that the node sent.
    pub sent: u64,
    /// Those addressed to the node, whether or not they came through whole.
    pub received: u64,
}

pub(crate) trait Medium {
    /// Sends something over one link, and tells whether it arrived.
    fn transmit(&mut self, hop: Hop) -> bool;

    /// Takes it along a way, hop by hop, and tells whether it got to the end.
    #[inline]
    fn carry(&mut self, way: &Way) -> bool {
        way.exists() && way.hops().all(|hop| self.transmit(hop))
    }
}

/// Links that never lose a frame, with the count of each node's frames.
pub(crate) struct Perfect(pub(crate) Vec<Frames>);

impl Medium for Perfect {
    #[inline]
    fn transmit(&mut self, hop: Hop) -> bool {
        self.0[hop.from as usize].sent += 1;
        self.0[hop.to as usize].received += 1;
        true
    }
}

/// Splits a tuple into frames, loses each attempt by chance, and retries.
/// [`FailuresSpec::delivery`] gives the means of what this samples.
pub(crate) struct Lossy<M> {
    /// What makes each attempt.
    pub(crate) inner: M,
    frames_per_tuple: u64,
    loss: f64,
    retries: u32,
    limits_attempts: bool,
    rng: ChaCha8Rng,
    /// The frames that were given up.
    pub(crate) dropped: u64,
}

impl<M: Medium> Lossy<M> {
    pub(crate) fn new(inner: M, failures: &FailuresSpec, frames_per_tuple: u64, seed: u64) -> Self {
        Lossy {
            inner,
            frames_per_tuple,
            loss: failures.link_loss,
            retries: failures.retries,
            limits_attempts: failures.limits_attempts(),
            rng: random_stream(seed, Purpose::Losses),
            dropped: 0,
        }
    }

    #[inline]
    fn send_frame(&mut self, hop: Hop) -> bool {
        let mut failed = 0;
        while failed <= self.retries {
            if !self.inner.transmit(hop) {
                failed += 1;
            } else if hop.cost > 1.0 && self.fades(hop.cost) {
                failed += u32::from(self.limits_attempts);
            } else if self.loss > 0.0 && self.rng.random_bool(self.loss) {
                failed += 1;
            } else {
                return true;
            }
        }
        self.dropped += 1;
        false
    }

    /// False with chance 1/`cost`.
    #[inline]
    fn fades(&mut self, cost: f32) -> bool {
        f64::from(self.rng.next_u32()) * f64::from(cost) > f64::from(u32::MAX)
    }
}

impl<M: Medium> Medium for Lossy<M> {
    #[inline]
    fn transmit(&mut self, hop: Hop) -> bool {
        (0..self.frames_per_tuple).all(|_| self.send_frame(hop))
    }
}
