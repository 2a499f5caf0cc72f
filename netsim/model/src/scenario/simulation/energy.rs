use serde::{Deserialize, Serialize};

use super::require_range;
use crate::limits::{MAX_ITEM_BYTES, MAX_ITEMS_PER_FRAME};
use crate::scenario::{require_count, require_length};
use crate::sizes::{FRAME_OVERHEAD, FRAME_PAYLOAD};
use crate::{InputError, Instance, Node};

/// A whole acknowledgement frame.
const ACKNOWLEDGEMENT_BYTES: f64 = 11.0;

/// A model of what sending and receiving cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Radio {
    /// 17.4 mA to send and 18.8 mA to receive, at 3 V and 250 kb/s.
    #[default]
    Cc2420,
    /// Castalia's parameters: 31.2 mW to send and 22.2 mW to receive, at 19.2 kb/s.
    Cc1000,
    /// The model used with LEACH: 50 nJ/bit at each end, and 100 pJ/bit/m² to amplify.
    FirstOrder,
}

impl Radio {
    #[inline]
    fn send_per_byte(self, metres: f64) -> f64 {
        match self {
            Radio::Cc2420 => 1.67e-6,
            Radio::Cc1000 => 13.0e-6,
            Radio::FirstOrder => 8.0 * (50e-9 + 100e-12 * metres * metres),
        }
    }

    /// The first-order model states no rate, so it gets that of 802.15.4.
    fn seconds_per_byte(self) -> f64 {
        match self {
            Radio::Cc2420 | Radio::FirstOrder => 8.0 / 250e3,
            Radio::Cc1000 => 8.0 / 19.2e3,
        }
    }

    #[inline]
    fn receive_per_byte(self) -> f64 {
        match self {
            Radio::Cc2420 => 1.80e-6,
            Radio::Cc1000 => 9.25e-6,
            Radio::FirstOrder => 8.0 * 50e-9,
        }
    }
}

/// What sending each frame of one tuple once over a link costs, in joules.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HopJoules {
    /// Sending the frames, and listening for their acknowledgements.
    pub sender: f64,
    /// Receiving the frames, and acknowledging them.
    pub receiver: f64,
    /// What each other live neighbour of the sender pays. It is zero without overhearing.
    pub bystander: f64,
}

/// The `[energy]` section. Its joules are those of one standard tuple that is sent alone. Any other
/// message costs them times its [weight](crate::Size::weight).
///
/// ```
/// let energy = joinbench_model::scenario::EnergySpec::default();
/// assert_eq!(energy.frame_bytes(), 45);
/// assert!((energy.send_joules(1.0) + energy.receive_joules() - 156.15e-6).abs() < 1e-12);
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EnergySpec {
    /// The radio of every node.
    pub radio: Radio,
    /// The joules that each node starts with, unless it has a battery of its own.
    pub battery: f64,
    /// The size of a standard tuple, which is the unit of costs and of memory. A message of over
    /// 116 bytes is split into several frames.
    pub tuple_bytes: u64,
    /// The most items that share one frame.
    #[serde(skip_serializing_if = "is_one")]
    pub items_per_frame: u64,
    /// Whether the sink's energy is unlimited.
    pub sink_on_mains: bool,
    /// Whether every neighbour of a sender pays to receive the frame, and not only the addressee.
    pub overhearing: bool,
    /// Whether each attempt also costs both ends an acknowledgement of 11 bytes.
    pub acknowledgements: bool,
    /// What a live node draws at all times.
    pub idle_watts: f64,
    /// The length of a round, which idle draw needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round_seconds: Option<f64>,
    /// The length of the coordinates' unit, which the first-order radio needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metres_per_unit: Option<f64>,
}

fn is_one(items: &u64) -> bool {
    *items == 1
}

impl Default for EnergySpec {
    fn default() -> Self {
        EnergySpec {
            radio: Radio::default(),
            battery: 18_720.0,
            tuple_bytes: 28,
            items_per_frame: 1,
            sink_on_mains: true,
            overhearing: false,
            acknowledgements: false,
            idle_watts: 0.0,
            round_seconds: None,
            metres_per_unit: None,
        }
    }
}

impl EnergySpec {
    /// The largest frame of a tuple, with its overhead.
    pub fn frame_bytes(&self) -> u64 {
        self.tuple_bytes.min(FRAME_PAYLOAD) + FRAME_OVERHEAD
    }

    /// The bytes of a tuple in its largest frame.
    pub fn payload_bytes(&self) -> u64 {
        self.frame_bytes() - FRAME_OVERHEAD
    }

    /// The frames that one tuple is split into.
    #[inline]
    pub fn frames_per_tuple(&self) -> u64 {
        self.tuple_bytes.div_ceil(FRAME_PAYLOAD).max(1)
    }

    /// All that one transmission of a tuple costs over `distance`, in the network's unit of length.
    /// [`FailuresSpec::delivery`](super::FailuresSpec::delivery) tells how many a link takes.
    #[inline]
    pub fn hop_joules(&self, distance: f64) -> HopJoules {
        let acknowledged = if self.acknowledgements { self.frames_per_tuple() } else { 0 };
        let reply = acknowledged as f64 * ACKNOWLEDGEMENT_BYTES;
        HopJoules {
            sender: self.send_joules(distance) + reply * self.radio.receive_per_byte(),
            receiver: self.receive_joules() + reply * self.send_per_byte(distance),
            bystander: if self.overhearing { self.receive_joules() } else { 0.0 },
        }
    }

    /// Sending one tuple's frames over `distance`, without acknowledgements.
    #[inline]
    pub fn send_joules(&self, distance: f64) -> f64 {
        self.send_per_byte(distance) * self.bytes_on_air()
    }

    /// Receiving or overhearing one tuple's frames, without acknowledgements.
    #[inline]
    pub fn receive_joules(&self) -> f64 {
        self.radio.receive_per_byte() * self.bytes_on_air()
    }

    /// The time that one tuple's frames are on the air.
    pub fn tuple_seconds(&self) -> f64 {
        self.radio.seconds_per_byte() * self.bytes_on_air()
    }

    /// The time that one acknowledgement is on the air.
    pub fn acknowledgement_seconds(&self) -> f64 {
        self.radio.seconds_per_byte() * ACKNOWLEDGEMENT_BYTES
    }

    /// The joules that a node starts with, which are infinite for a sink on mains.
    pub fn battery_of(&self, instance: &Instance, node: Node) -> f64 {
        if self.sink_on_mains && node == instance.sink {
            return f64::INFINITY;
        }
        instance.network.resources(node).battery.unwrap_or(self.battery)
    }

    /// What a live node pays in each round, whatever it carries.
    pub fn idle_joules(&self) -> f64 {
        self.idle_watts * self.round_seconds.unwrap_or(0.0)
    }

    #[inline]
    fn send_per_byte(&self, distance: f64) -> f64 {
        self.radio.send_per_byte(distance * self.metres_per_unit.unwrap_or(1.0))
    }

    #[inline]
    fn bytes_on_air(&self) -> f64 {
        self.tuple_bytes.saturating_add(self.frames_per_tuple() * FRAME_OVERHEAD) as f64
    }

    pub(super) fn validate(&self) -> Result<(), InputError> {
        require_range("energy.battery", self.battery, 1e-9, 1e12)?;
        require_count("energy.tuple_bytes", self.tuple_bytes, MAX_ITEM_BYTES)?;
        require_count("energy.items_per_frame", self.items_per_frame, MAX_ITEMS_PER_FRAME)?;
        require_range("energy.idle_watts", self.idle_watts, 0.0, 1e6)?;
        match self.round_seconds {
            Some(seconds) => require_range("energy.round_seconds", seconds, 1e-9, 1e12)?,
            None if self.idle_watts > 0.0 => {
                let advice = "idle draw needs the length of a round; give it in seconds";
                return Err(InputError::new("energy.round_seconds", advice));
            }
            None => {}
        }
        match self.metres_per_unit {
            Some(metres) => require_length("energy.metres_per_unit", metres),
            None if self.radio == Radio::FirstOrder => Err(InputError::new(
                "energy.metres_per_unit",
                "the first-order radio needs distances in metres; give the length of the \
                 coordinates' unit, which is 1 if they are metres or latitude and longitude",
            )),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_frame_of_a_split_tuple_has_its_own_overhead_and_acknowledgement() {
        for (tuple_bytes, frames) in [(116, 1.0), (117, 2.0), (232, 2.0), (300, 3.0)] {
            let energy = EnergySpec { tuple_bytes, acknowledgements: true, ..Default::default() };
            let (data, reply) = (tuple_bytes as f64 + 17.0 * frames, 11.0 * frames);
            let joules = energy.hop_joules(1.0);
            assert!((joules.sender - (data * 1.67e-6 + reply * 1.80e-6)).abs() < 1e-15);
            assert!((joules.receiver - (data * 1.80e-6 + reply * 1.67e-6)).abs() < 1e-15);
            assert_eq!((joules.bystander, energy.frame_bytes()), (0.0, 133));
        }
    }
}
