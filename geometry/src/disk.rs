use std::f64::consts::PI;

use crate::{Point, integrate};

/// The mean distance from the origin to a disk: 2·radius/3 when the disk is centred on it.
///
/// Computed by quadrature in polar coordinates, to about 1e-5 of the radius.
///
/// ```
/// use joinbench_geometry::{Point, mean_distance_to_disk};
///
/// assert!((mean_distance_to_disk(Point::ORIGIN, 3.0) - 2.0).abs() < 1e-12);
/// let from_rim = mean_distance_to_disk(Point::new(1.0, 0.0), 1.0);
/// assert!((from_rim - 32.0 / (9.0 * std::f64::consts::PI)).abs() < 1e-5);
/// ```
pub fn mean_distance_to_disk(centre: Point, radius: f64) -> f64 {
    let centre = Point::new(centre.norm(), 0.0);
    let ring = |share: f64| {
        let distance = |angle: f64| (centre + Point::from_angle(angle) * (share * radius)).norm();
        2.0 * share * integrate(distance, 0.0, PI, 4) / PI
    };
    integrate(ring, 0.0, 1.0, 4)
}
