use std::collections::VecDeque;

/// A window that is refilling is followed in steps of this share of its length.
const REFILL_STEP: f64 = 1.0 / 8.0;
const ROUNDING: f64 = 1e-9;

/// How much of what one table should have in store is really there, at the steady rate.
///
/// `intake` is always the share of the table's new tuples that reach their slots.
#[derive(Clone)]
pub(super) enum Window {
    /// A stream's window covers `span` rounds. Each stretch of it, oldest first, has a length in
    /// rounds and a share of its tuples present.
    Sliding { span: f64, stretches: VecDeque<(f64, f64)> },
    /// A static table is stored afresh each round, so a loss lasts only to the round's end.
    Whole { fill: f64, rounds_left: f64 },
}

impl Window {
    pub(super) fn full(span: f64) -> Window {
        Window::Sliding { span, stretches: VecDeque::from([(span, 1.0)]) }
    }

    pub(super) fn fill(&self, intake: f64) -> f64 {
        match self {
            Window::Sliding { span, stretches } => {
                stretches.iter().map(|(rounds, share)| rounds * share).sum::<f64>() / span
            }
            &Window::Whole { fill, rounds_left } => {
                if rounds_left > 0.0 {
                    fill
                } else {
                    intake
                }
            }
        }
    }

    /// The mean fill over the next `rounds`, which must be no more than [`step`](Self::step).
    pub(super) fn mean_fill(&self, intake: f64, rounds: f64) -> f64 {
        let mut halfway = self.clone();
        halfway.pass(intake, rounds / 2.0);
        halfway.fill(intake)
    }

    /// How long the fill may be treated as constant.
    pub(super) fn step(&self, intake: f64) -> f64 {
        let is_off = |&(_, share): &(f64, f64)| (share - intake).abs() > ROUNDING;
        match self {
            Window::Sliding { span, stretches } if stretches.iter().any(is_off) => {
                span * REFILL_STEP
            }
            &Window::Whole { rounds_left, .. } if rounds_left > 0.0 => rounds_left,
            _ => f64::INFINITY,
        }
    }

    /// Only the share `kept` of the tuples in store at time `now` stays.
    pub(super) fn lose(&mut self, intake: f64, kept: f64, now: f64) {
        let before = self.fill(intake);
        match self {
            Window::Sliding { stretches, .. } => {
                stretches.iter_mut().for_each(|(_, share)| *share *= kept);
            }
            Window::Whole { fill, rounds_left } => {
                (*fill, *rounds_left) = (before * kept, now.ceil() - now);
            }
        }
    }

    pub(super) fn pass(&mut self, intake: f64, rounds: f64) {
        match self {
            Window::Sliding { span, stretches } => {
                let mut expiring = rounds.min(*span);
                stretches.push_back((expiring, intake));
                while let Some((oldest, _)) = stretches.front_mut() {
                    if *oldest > expiring + ROUNDING * *span {
                        *oldest -= expiring;
                        break;
                    }
                    expiring -= *oldest;
                    stretches.pop_front();
                }
            }
            Window::Whole { rounds_left, .. } => *rounds_left -= rounds,
        }
    }
}
