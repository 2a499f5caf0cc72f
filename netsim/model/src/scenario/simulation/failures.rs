use serde::{Deserialize, Serialize};

use super::{require_range, texts};
use crate::limits::MAX_LENGTH;
use crate::scenario::{Place, require_share};
use crate::{InputError, Network};

/// The number of retries that 802.15.4 makes by default.
const DEFAULT_RETRIES: u32 = 3;
const MAX_RETRIES: u32 = 100;
const MAX_EVENTS: usize = 10_000;

/// The `[failures]` section: lossy links, and nodes that fail (§4.2.2.1).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Written")]
#[non_exhaustive]
pub struct FailuresSpec {
    /// The chance that one attempt to send a frame fails, whatever its link.
    pub link_loss: f64,
    /// The further attempts made before a frame is given up.
    pub retries: u32,
    /// Whether `retries` was left out. See [`limits_attempts`](Self::limits_attempts).
    pub default_retries: bool,
    /// The nodes that fail, and when.
    pub events: Vec<FailureEvent>,
}

/// The section as it stands in a file. A saved scenario has both keys for retries.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    link_loss: f64,
    retries: Option<u32>,
    default_retries: bool,
    events: Vec<FailureEvent>,
}

impl From<Written> for FailuresSpec {
    fn from(Written { link_loss, retries, default_retries, events }: Written) -> Self {
        FailuresSpec {
            link_loss,
            retries: retries.unwrap_or(DEFAULT_RETRIES),
            default_retries: retries.is_none_or(|n| default_retries && n == DEFAULT_RETRIES),
            events,
        }
    }
}

/// What becomes of one tuple on one link, on average.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Delivery {
    /// The frames sent, divided by the frames of a tuple.
    pub attempts: f64,
    /// The chance that all of it arrives.
    pub success: f64,
}

/// Nodes that fail together: a random `share`, the listed `nodes`, or those in a disk.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FailureEvent {
    /// The time, in rounds.
    pub at: f64,
    /// This share of the nodes that have not yet failed, but never the sink.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    /// The nodes with these ids.
    #[serde(default, deserialize_with = "texts", skip_serializing_if = "Option::is_none")]
    pub nodes: Option<Vec<String>>,
    /// The middle of the disk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub center: Option<Place>,
    /// The radius of the disk in which every node fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<f64>,
}

impl Default for FailuresSpec {
    fn default() -> Self {
        Written::default().into()
    }
}

impl FailuresSpec {
    /// Whether `retries` was given, and so limits all attempts. Otherwise it counts only those that
    /// fail by `link_loss`, and a measured link's own losses are retried until the frame arrives.
    pub fn limits_attempts(&self) -> bool {
        !self.default_retries || self.retries != DEFAULT_RETRIES
    }

    /// Whether a frame can be given up on some link of the network.
    pub fn drops_frames(&self, network: &Network) -> bool {
        self.link_loss > 0.0 || (self.limits_attempts() && !network.has_unit_costs())
    }

    /// A tuple of `frames` frames on a link of `cost`, where an attempt succeeds with chance
    /// (1 − `link_loss`)/`cost`. Once one frame is given up, the rest are not sent.
    #[inline]
    pub fn delivery(&self, cost: f64, frames: u64) -> Delivery {
        let (loss, attempts_a_try) = match self.limits_attempts() && cost > 1.0 {
            true => (1.0 - (1.0 - self.link_loss) / cost, 1.0),
            false => (self.link_loss, cost),
        };
        if loss == 0.0 {
            return Delivery { attempts: attempts_a_try, success: 1.0 };
        }
        let tries = u64::from(self.retries) + 1;
        let success = 1.0 - loss.powi(tries as i32);
        let begun = geometric_sum(success, frames) / frames as f64;
        Delivery {
            attempts: attempts_a_try * geometric_sum(loss, tries) * begun,
            success: success.powi(frames as i32),
        }
    }

    /// The chance that a frame crosses a link of cost 1 before its retries run out.
    pub fn hop_success(&self) -> f64 {
        self.delivery(1.0, 1).success
    }

    /// The mean number of times that a frame is sent over a link of cost 1.
    pub fn mean_attempts(&self) -> f64 {
        self.delivery(1.0, 1).attempts
    }

    pub(super) fn validate(&self) -> Result<(), InputError> {
        require_share("failures.link_loss", self.link_loss)?;
        if self.retries > MAX_RETRIES {
            let advice = format!("{} is not usable; give 0 to {MAX_RETRIES}", self.retries);
            return Err(InputError::new("failures.retries", advice));
        }
        if self.events.len() > MAX_EVENTS {
            let advice = format!("there are {}; give at most {MAX_EVENTS}", self.events.len());
            return Err(InputError::new("failures.events", advice));
        }
        let mut events = self.events.iter().enumerate();
        events.try_for_each(|(index, event)| event.validate(&format!("failures.events[{index}]")))
    }
}

impl FailureEvent {
    fn validate(&self, key: &str) -> Result<(), InputError> {
        require_range(&format!("{key}.at"), self.at, 0.0, 1e18)?;
        match (self.share, &self.nodes, &self.center, self.radius) {
            (Some(share), None, None, None) => require_share(&format!("{key}.share"), share),
            (None, Some(_), None, None) => Ok(()),
            (None, None, Some(_), Some(radius)) => {
                require_range(&format!("{key}.radius"), radius, 0.0, MAX_LENGTH)
            }
            _ => Err(InputError::new(
                key,
                "say which nodes fail in exactly one way: share, nodes, or center with radius",
            )),
        }
    }
}

/// 1 + ratio + ratio² + …, to so many terms.
fn geometric_sum(ratio: f64, terms: u64) -> f64 {
    (0..terms).fold(0.0, |sum, _| 1.0 + ratio * sum)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_given_retries_cut_short_a_measured_link() {
        let unlimited = FailuresSpec::default();
        assert_eq!(unlimited.delivery(4.0, 3), Delivery { attempts: 4.0, success: 1.0 });
        let three = FailuresSpec::from(Written { retries: Some(3), ..Written::default() });
        assert_eq!(three.delivery(2.0, 1), Delivery { attempts: 1.875, success: 0.9375 });
        // The second frame is sent only half of the time.
        let none = FailuresSpec { retries: 0, ..FailuresSpec::default() };
        assert_eq!(none.delivery(2.0, 2), Delivery { attempts: 0.75, success: 0.25 });
        let lossy = FailuresSpec { link_loss: 0.5, ..FailuresSpec::default() };
        assert_eq!(lossy.delivery(2.0, 1), Delivery { attempts: 3.75, success: 0.9375 });
    }
}
