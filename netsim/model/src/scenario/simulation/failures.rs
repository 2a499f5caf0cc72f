use serde::{Deserialize, Serialize};

use super::{require_range, texts};
use crate::InputError;
use crate::limits::MAX_LENGTH;
use crate::scenario::{Place, require_share};

const MAX_RETRIES: u32 = 100;
const MAX_EVENTS: usize = 10_000;

/// The `[failures]` section: lossy links, and nodes that fail (§4.2.2.1).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct FailuresSpec {
    /// The chance that one attempt to send a frame fails.
    pub link_loss: f64,
    /// The further attempts made before a frame is given up.
    pub retries: u32,
    pub events: Vec<FailureEvent>,
}

/// Nodes that fail together: a random `share`, the listed `nodes`, or those in a disk.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FailureEvent {
    /// The time, in rounds.
    pub at: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<f64>,
    #[serde(default, deserialize_with = "texts", skip_serializing_if = "Option::is_none")]
    pub nodes: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub center: Option<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<f64>,
}

impl Default for FailuresSpec {
    /// Three retries is the default of 802.15.4.
    fn default() -> Self {
        FailuresSpec { link_loss: 0.0, retries: 3, events: Vec::new() }
    }
}

impl FailuresSpec {
    /// The chance that a frame crosses a link before its retries run out.
    pub fn hop_success(&self) -> f64 {
        1.0 - self.link_loss.powi(self.retries as i32 + 1)
    }

    /// The mean number of times that a frame is sent over one link.
    pub fn mean_attempts(&self) -> f64 {
        (0..=self.retries).map(|failed| self.link_loss.powi(failed as i32)).sum()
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
