use serde::{Deserialize, Serialize};

use super::require_range;
use crate::InputError;

/// The `[network.shadowing]` section: the radio channel that lossy links are drawn from.
///
/// ```text
/// snr = power − (loss_at_1m + 10·exponent·log10(metres) + N(0, sigma)) − noise
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ShadowingSpec {
    /// The path loss at one metre, in dB.
    pub loss_at_1m: f64,
    /// The path-loss exponent.
    pub exponent: f64,
    /// The standard deviation of a pair's shadowing, in dB.
    pub sigma: f64,
    /// The sender's, in dBm.
    pub power: f64,
    /// The noise floor, in dBm.
    pub noise: f64,
}

impl Default for ShadowingSpec {
    fn default() -> Self {
        ShadowingSpec { loss_at_1m: 40.0, exponent: 3.0, sigma: 4.0, power: 0.0, noise: -100.0 }
    }
}

impl ShadowingSpec {
    pub(super) fn validate(&self) -> Result<(), InputError> {
        require_range("network.shadowing.loss_at_1m", self.loss_at_1m, 0.0, 300.0)?;
        require_range("network.shadowing.exponent", self.exponent, 1.0, 10.0)?;
        require_range("network.shadowing.sigma", self.sigma, 0.0, 30.0)?;
        require_range("network.shadowing.power", self.power, -300.0, 300.0)?;
        require_range("network.shadowing.noise", self.noise, -300.0, 300.0)
    }
}
