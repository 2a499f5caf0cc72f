//! Links that lose frames, and the retries that make up for them.

use joinbench_model::scenario::FailuresSpec;
use rand::distr::OpenClosed01;
use rand::{Rng, RngCore};
use rand_chacha::ChaCha8Rng;

use super::{Cargo, Medium, Perfect};
use crate::random::{Purpose, random_stream};
use crate::route::{Hop, Route};

/// Links on which each frame is sent until it arrives. An attempt does with chance 1/cost.
pub(crate) struct Persistent {
    pub(crate) inner: Perfect,
    frames_per_message: u64,
    rng: ChaCha8Rng,
}

impl Persistent {
    pub(crate) fn new(inner: Perfect, seed: u64) -> Self {
        Persistent { inner, frames_per_message: 1, rng: random_stream(seed, Purpose::Losses) }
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
    #[inline]
    fn select(&mut self, cargo: Cargo) {
        self.frames_per_message = cargo.frames;
        self.inner.select(cargo);
    }

    #[inline(always)]
    fn transmit(&mut self, hop: Hop) -> bool {
        let mut attempts = self.attempts(hop.cost);
        for _ in 1..self.frames_per_message {
            attempts += self.attempts(hop.cost);
        }
        self.inner.count(hop, attempts);
        true
    }
}

/// Splits a message into frames, loses each attempt by chance, and retries.
/// [`FailuresSpec::delivery`] gives the means of what this samples.
pub(crate) struct Lossy<M> {
    /// What makes each attempt.
    pub(crate) inner: M,
    frames_per_message: u64,
    /// An attempt is lost if a random number is below this.
    loss: u64,
    /// Whether each of the coming attempts is, a bit each, under a leading 1.
    losses: u64,
    retries: u32,
    limits_attempts: bool,
    rng: ChaCha8Rng,
    /// The frames that were given up.
    pub(crate) dropped: u64,
}

impl<M: Medium> Lossy<M> {
    pub(crate) fn new(inner: M, failures: &FailuresSpec, seed: u64) -> Self {
        Lossy {
            inner,
            frames_per_message: 1,
            loss: (failures.link_loss * 2f64.powi(64)) as u64,
            losses: 1,
            retries: failures.retries,
            limits_attempts: failures.limits_attempts(),
            rng: random_stream(seed, Purpose::Losses),
            dropped: 0,
        }
    }

    #[inline(always)]
    fn send_frame(&mut self, hop: Hop) -> bool {
        let mut failed = 0;
        while failed <= self.retries {
            if !self.inner.transmit(hop) {
                failed += 1;
            } else if hop.cost > 1.0 && self.fades(hop.cost) {
                failed += u32::from(self.limits_attempts);
            } else if self.loss > 0 && self.is_lost() {
                failed += 1;
            } else {
                return true;
            }
        }
        self.dropped += 1;
        false
    }

    #[inline(never)]
    fn send_further_frames(&mut self, hop: Hop) -> bool {
        (1..self.frames_per_message).all(|_| self.send_frame(hop))
    }

    #[inline]
    fn is_lost(&mut self) -> bool {
        if self.losses == 1 {
            self.draw_losses();
        }
        let is_lost = self.losses & 1 == 1;
        self.losses >>= 1;
        is_lost
    }

    #[inline(never)]
    fn draw_losses(&mut self) {
        let mut lots = [0u64; 32];
        self.rng.fill(&mut lots);
        self.losses =
            lots.iter().rev().fold(1, |bits, &lot| bits << 1 | u64::from(lot < self.loss));
    }

    /// False with chance 1/`cost`.
    #[inline]
    fn fades(&mut self, cost: f32) -> bool {
        f64::from(self.rng.next_u32()) * f64::from(cost) > f64::from(u32::MAX)
    }
}

impl<M: Medium> Medium for Lossy<M> {
    #[inline]
    fn select(&mut self, cargo: Cargo) {
        self.frames_per_message = cargo.frames;
        self.inner.select(cargo);
    }

    #[inline(always)]
    fn transmit(&mut self, hop: Hop) -> bool {
        self.send_frame(hop) && (self.frames_per_message == 1 || self.send_further_frames(hop))
    }
}

/// [`Lossy`] where links cost 1 and each message is one frame. It samples the same losses, but takes the
/// attempts that arrive, which are most, without the retry loop.
pub(crate) struct UniformLoss<'a>(pub(crate) &'a mut Lossy<Perfect>);

impl UniformLoss<'_> {
    /// Uses up the coming attempts that are known to arrive, up to `most`, and counts them.
    #[inline]
    fn clear_run(&mut self, most: usize) -> usize {
        let run = most.min(self.0.losses.trailing_zeros() as usize);
        self.0.losses >>= run;
        run
    }
}

impl Medium for UniformLoss<'_> {
    #[inline]
    fn select(&mut self, cargo: Cargo) {
        self.0.select(cargo);
    }

    #[inline]
    fn transmit(&mut self, hop: Hop) -> bool {
        self.0.send_frame(hop)
    }

    #[inline]
    fn carry(&mut self, route: &Route) -> bool {
        let mut nodes = route.nodes();
        while nodes.len() > 1 {
            let run = self.clear_run(nodes.len() - 1);
            self.0.inner.cross(&nodes[..=run]);
            nodes = &nodes[run..];
            if let &[from, to, ..] = nodes {
                if !self.transmit(Hop { from, to, cost: 1.0 }) {
                    return false;
                }
                nodes = &nodes[1..];
            }
        }
        route.exists()
    }

    #[inline]
    fn flood(&mut self, mut tree: &[Hop], reached: &mut [bool]) {
        while !tree.is_empty() {
            let (clear, rest) = tree.split_at(self.clear_run(tree.len()));
            self.0.inner.flood(clear, reached);
            let Some((&hop, rest)) = rest.split_first() else { return };
            reached[hop.to as usize] = self.transmit(hop);
            if !reached[hop.to as usize] {
                return self.0.flood(rest, reached);
            }
            tree = rest;
        }
    }
}

#[cfg(test)]
mod tests {
    use joinbench_model::{Deployment, Network};

    use super::*;

    #[test]
    fn uniform_loss_samples_what_the_general_medium_does() {
        let line = Deployment::numbered((0..40).map(|x| [f64::from(x), 0.0].into()).collect());
        let route = Route::new(&Network::new(line, 1.0).unwrap(), &Vec::from_iter(0..40));
        let tree: Vec<Hop> = (1..40).map(|to| Hop { from: (to - 1) / 2, to, cost: 1.0 }).collect();
        let mut failures = FailuresSpec::default();
        (failures.link_loss, failures.retries) = (0.15, 1);
        let [mut general, mut special] =
            [(); 2].map(|()| Lossy::new(Perfect::new(40), &failures, 7));
        for _ in 0..200 {
            assert_eq!(general.carry(&route), UniformLoss(&mut special).carry(&route));
            let [mut expected, mut reached] = [[true; 40]; 2];
            general.flood(&tree, &mut expected);
            UniformLoss(&mut special).flood(&tree, &mut reached);
            assert_eq!(reached, expected);
        }
        assert!(general.dropped > 0);
        let [general, special] =
            [general, special].map(|links| (links.inner.sent, links.inner.frames, links.dropped));
        assert_eq!(general, special);
    }

    #[test]
    fn attempts_are_geometric() {
        const DRAWS: usize = 40_000;
        let mut links = Persistent::new(Perfect::new(0), 1);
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
