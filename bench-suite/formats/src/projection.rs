//! Latitude and longitude to metres in a plane, and back.

use geographiclib_rs::{DirectGeodesic, Geodesic, InverseGeodesic};
use joinbench_geometry::Point;

/// A place on the WGS 84 ellipsoid, in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LatLon {
    /// North of the equator.
    pub lat: f64,
    /// East of Greenwich.
    pub lon: f64,
}

/// The azimuthal equidistant projection about one place, with x east and y north in metres.
///
/// Distances from that place are exact. Any other short distance at an arc c from it is
/// stretched by at most c/sin c: one part in a million at 15 km, and 0.1% at 500 km.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Projection {
    centre: LatLon,
}

impl Projection {
    /// Centres on the mean direction of the places, which the antimeridian does not disturb.
    pub fn around(places: impl IntoIterator<Item = LatLon>) -> Self {
        let [x, y, z] = places.into_iter().fold([0.0; 3], |[x, y, z], place| {
            let (lat, lon) = (place.lat.to_radians(), place.lon.to_radians());
            [x + lat.cos() * lon.cos(), y + lat.cos() * lon.sin(), z + lat.sin()]
        });
        // Rounded, so that the order of the rows does not move the nodes.
        let degrees = |angle: f64| (angle.to_degrees() * 1e4).round() / 1e4;
        let centre = LatLon { lat: degrees(z.atan2(x.hypot(y))), lon: degrees(y.atan2(x)) };
        Projection { centre }
    }

    /// The place that becomes the origin.
    pub fn centre(&self) -> LatLon {
        self.centre
    }

    /// Metres east and north of the centre.
    pub fn project(&self, place: LatLon) -> Point {
        let LatLon { lat, lon } = self.centre;
        let (distance, azimuth, _, _): (f64, f64, f64, f64) =
            Geodesic::wgs84().inverse(lat, lon, place.lat, place.lon);
        let (east, north) = azimuth.to_radians().sin_cos();
        Point::new(distance * east, distance * north)
    }

    /// The inverse of [`project`](Self::project), with the longitude between -180 and 180.
    pub fn unproject(&self, point: Point) -> LatLon {
        let azimuth = point.x.atan2(point.y).to_degrees();
        let (lat, lon) =
            Geodesic::wgs84().direct(self.centre.lat, self.centre.lon, azimuth, point.norm());
        LatLon { lat, lon }
    }
}
