//! What happens when one node sends a frame to another.

use joinbench_model::scenario::FailuresSpec;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// What random numbers are for. Each use has its own stream, so that none disturbs another.
pub(crate) enum Purpose {
    Values = 16,
    Losses,
    Failures,
    Sample,
    Slots,
}

pub(crate) fn random_stream(seed: u64, purpose: Purpose) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(purpose as u64);
    rng
}

/// The frames of one node. Each retry counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frames {
    pub sent: u64,
    /// Those addressed to the node, whether or not they came through whole.
    pub received: u64,
}

pub(crate) trait Medium {
    /// Sends one frame over one link, and tells whether it arrived.
    fn transmit(&mut self, from: u32, to: u32) -> bool;

    /// Takes one frame along a way, hop by hop, and tells whether it got to the end.
    #[inline]
    fn carry(&mut self, way: &[u32]) -> bool {
        !way.is_empty() && way.windows(2).all(|hop| self.transmit(hop[0], hop[1]))
    }
}

/// Links that never lose a frame, with the count of each node's frames.
pub(crate) struct Perfect(pub(crate) Vec<Frames>);

impl Medium for Perfect {
    #[inline]
    fn transmit(&mut self, from: u32, to: u32) -> bool {
        self.0[from as usize].sent += 1;
        self.0[to as usize].received += 1;
        true
    }
}

/// Loses each attempt by chance, and retries a bounded number of times.
pub(crate) struct Lossy<M> {
    pub(crate) inner: M,
    loss: f64,
    retries: u32,
    rng: ChaCha8Rng,
    /// The frames that were given up.
    pub(crate) dropped: u64,
}

impl<M> Lossy<M> {
    pub(crate) fn new(inner: M, failures: &FailuresSpec, seed: u64) -> Self {
        let rng = random_stream(seed, Purpose::Losses);
        Lossy { inner, loss: failures.link_loss, retries: failures.retries, rng, dropped: 0 }
    }
}

impl<M: Medium> Medium for Lossy<M> {
    #[inline]
    fn transmit(&mut self, from: u32, to: u32) -> bool {
        let arrived = (0..=self.retries).any(|_| {
            self.inner.transmit(from, to) && (self.loss == 0.0 || !self.rng.random_bool(self.loss))
        });
        self.dropped += u64::from(!arrived);
        arrived
    }
}
