//! Seeded, generated deployments.

use joinbench_geometry::Point;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::scenario::NetworkSpec;
use crate::{Deployment, InputError};

/// Scatters `spec.nodes` nodes over `spec.area`. The same seed gives the same field everywhere.
pub fn generate(spec: &NetworkSpec) -> Result<Deployment, InputError> {
    spec.validate()?;
    let mut rng = ChaCha8Rng::seed_from_u64(spec.seed);
    let [width, height] = spec.area();
    let mut scatter = || Point::new(rng.random::<f64>() * width, rng.random::<f64>() * height);
    Ok(Deployment::numbered((0..spec.nodes()).map(|_| scatter()).collect()))
}
