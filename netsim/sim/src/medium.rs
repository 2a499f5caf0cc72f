//! What happens when one node sends a tuple to another.

use joinbench_model::scenario::FailuresSpec;
use rand::distr::{Bernoulli, OpenClosed01};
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

    /// Takes it down a tree whose root it has `reached`, and notes for each node whether it gets there.
    #[inline]
    fn flood(&mut self, tree: &[Hop], reached: &mut [bool]) {
        for &hop in tree {
            reached[hop.to as usize] = reached[hop.from as usize] && self.transmit(hop);
        }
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

    #[inline]
    fn carry(&mut self, way: &Way) -> bool {
        let frames = self.0.as_mut_slice();
        if let [first, relays @ .., last] = way.nodes() {
            frames[*first as usize].sent += 1;
            for &relay in relays {
                let relay = &mut frames[relay as usize];
                *relay = Frames { sent: relay.sent + 1, received: relay.received + 1 };
            }
            frames[*last as usize].received += 1;
        }
        way.exists()
    }

    #[inline]
    fn flood(&mut self, tree: &[Hop], reached: &mut [bool]) {
        let frames = self.0.as_mut_slice();
        for hop in tree {
            frames[hop.from as usize].sent += 1;
            frames[hop.to as usize].received += 1;
            reached[hop.to as usize] = true;
        }
    }
}

/// Links on which each frame is sent until it arrives. An attempt does with chance 1/cost.
pub(crate) struct Persistent {
    pub(crate) frames: Vec<Frames>,
    frames_per_tuple: u64,
    rng: ChaCha8Rng,
}

impl Persistent {
    pub(crate) fn new(frames: Vec<Frames>, frames_per_tuple: u64, seed: u64) -> Self {
        Persistent { frames, frames_per_tuple, rng: random_stream(seed, Purpose::Losses) }
    }

    /// A geometric sample by inversion: attempt k + 1 is needed if a uniform number is below qᵏ.
    /// The first four comparisons are made with no branch, as their outcome is hard to predict.
    #[inline(always)]
    fn attempts(&mut self, cost: f32) -> u64 {
        let (q, lot) = (1.0 - 1.0 / cost, self.rng.sample::<f32, _>(OpenClosed01));
        let powers = [q, q * q, q * q * q, (q * q) * (q * q)];
        let mut attempts = 1 + powers.iter().map(|&power| u64::from(lot < power)).sum::<u64>();
        let mut power = powers[3] * q;
        while lot < power {
            (attempts, power) = (attempts + 1, power * q);
        }
        attempts
    }
}

impl Medium for Persistent {
    #[inline(always)]
    fn transmit(&mut self, hop: Hop) -> bool {
        let mut attempts = self.attempts(hop.cost);
        for _ in 1..self.frames_per_tuple {
            attempts += self.attempts(hop.cost);
        }
        self.frames[hop.from as usize].sent += attempts;
        self.frames[hop.to as usize].received += attempts;
        true
    }
}

/// Splits a tuple into frames, loses each attempt by chance, and retries.
/// [`FailuresSpec::delivery`] gives the means of what this samples.
pub(crate) struct Lossy<M> {
    /// What makes each attempt.
    pub(crate) inner: M,
    frames_per_tuple: u64,
    loss: Option<Bernoulli>,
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
            loss: Bernoulli::new(failures.link_loss).ok().filter(|_| failures.link_loss > 0.0),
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
            } else if self.loss.is_some_and(|loss| self.rng.sample(loss)) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attempts_are_geometric() {
        const DRAWS: usize = 40_000;
        let mut links = Persistent::new(Vec::new(), 1, 1);
        for cost in [1.0, 1.25, 4.0] {
            let draws: Vec<u64> = (0..DRAWS).map(|_| links.attempts(cost)).collect();
            for failed in 0..9 {
                let share = draws.iter().filter(|&&all| all > failed).count() as f32 / DRAWS as f32;
                assert!(
                    (share - (1.0 - 1.0 / cost).powi(failed as i32)).abs() < 0.01,
                    "{cost} {failed}"
                );
            }
        }
    }
}
