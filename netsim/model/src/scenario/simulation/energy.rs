use serde::{Deserialize, Serialize};

use super::require_range;
use crate::InputError;
use crate::scenario::{require_count, require_length};

/// The bytes that 802.15.4 adds to each frame.
const FRAME_OVERHEAD: u64 = 17;
const MAX_TUPLE_BYTES: u64 = 1_000_000;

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

/// The `[energy]` section. A frame carries one tuple or one result.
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
    pub radio: Radio,
    /// The joules that each node starts with.
    pub battery: f64,
    pub tuple_bytes: u64,
    /// Whether the sink's energy is unlimited.
    pub sink_on_mains: bool,
    /// Whether every neighbour of a sender pays to receive the frame, and not only the addressee.
    pub overhearing: bool,
    /// What a live node draws at all times.
    pub idle_watts: f64,
    /// The length of a round, which idle draw needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round_seconds: Option<f64>,
    /// The length of the coordinates' unit, which the first-order radio needs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metres_per_unit: Option<f64>,
}

impl Default for EnergySpec {
    fn default() -> Self {
        EnergySpec {
            radio: Radio::default(),
            battery: 18_720.0,
            tuple_bytes: 28,
            sink_on_mains: true,
            overhearing: false,
            idle_watts: 0.0,
            round_seconds: None,
            metres_per_unit: None,
        }
    }
}

impl EnergySpec {
    pub fn frame_bytes(&self) -> u64 {
        self.tuple_bytes.saturating_add(FRAME_OVERHEAD)
    }

    /// What the sender pays for one frame over `distance`, in the network's unit of length.
    #[inline]
    pub fn send_joules(&self, distance: f64) -> f64 {
        let metres = distance * self.metres_per_unit.unwrap_or(1.0);
        let per_byte = match self.radio {
            Radio::Cc2420 => 1.67e-6,
            Radio::Cc1000 => 13.0e-6,
            Radio::FirstOrder => 8.0 * (50e-9 + 100e-12 * metres * metres),
        };
        per_byte * self.frame_bytes() as f64
    }

    /// What the receiver pays for one frame, and so does a node that overhears it.
    #[inline]
    pub fn receive_joules(&self) -> f64 {
        let per_byte = match self.radio {
            Radio::Cc2420 => 1.80e-6,
            Radio::Cc1000 => 9.25e-6,
            Radio::FirstOrder => 8.0 * 50e-9,
        };
        per_byte * self.frame_bytes() as f64
    }

    /// What a live node pays in each round, whatever it carries.
    pub fn idle_joules(&self) -> f64 {
        self.idle_watts * self.round_seconds.unwrap_or(0.0)
    }

    pub(super) fn validate(&self) -> Result<(), InputError> {
        require_range("energy.battery", self.battery, 1e-9, 1e12)?;
        require_count("energy.tuple_bytes", self.tuple_bytes, MAX_TUPLE_BYTES)?;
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
