use joinbench_geometry::Point;

/// Angles below this many radians make the triangle of R, S and the sink a line.
const FLAT: f64 = 1e-9;

/// Places S's entry "symmetrically" to R's, which the paper asks for but does not define.
///
/// The image lies on the ray that divides the triangle's angle at S in the ratio in which R's
/// entry divides the angle at R. A flat triangle has no ratio, so there the angle is reflected.
pub(crate) struct Mirror {
    r: Point,
    s: Point,
    /// The angle at S over the angle at R, both measured from the side RS.
    ratio: f64,
}

impl Mirror {
    /// The sink is at the origin.
    pub(crate) fn new(r: Point, s: Point) -> Mirror {
        let is_flat = r.cross(s).abs() <= FLAT * r.norm() * s.norm();
        let ratio = if is_flat { -1.0 } else { (r - s).angle_to(-s) / (s - r).angle_to(-r) };
        Mirror { r, s, ratio }
    }

    /// The image of `entry`, at `distance` from S.
    pub(crate) fn image(&self, entry: Point, distance: f64) -> Point {
        let heading = match (self.r - self.s).direction() {
            Some(toward_r) => {
                toward_r.times(Point::from_angle((-toward_r).angle_to(entry - self.r) * self.ratio))
            }
            None => (entry - self.r).direction().unwrap_or_default(),
        };
        self.s + heading * distance
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_isosceles_triangle_reflects() {
        let (r, s, entry) = (Point::new(-3.0, -8.0), Point::new(3.0, -8.0), Point::new(-1.0, -5.0));
        let image = Mirror::new(r, s).image(entry, entry.distance(r));
        assert!(image.distance(Point::new(1.0, -5.0)) < 1e-12);
    }

    #[test]
    fn the_side_from_r_to_the_sink_maps_to_the_side_from_s() {
        let (r, s) = (Point::new(-1.0, -4.0), Point::new(6.0, -8.0));
        assert!(Mirror::new(r, s).image(r * 0.5, 5.0).distance(s * 0.5) < 1e-12);
    }

    #[test]
    fn flat_triangles_still_give_an_image() {
        let (r, s) = (Point::new(-2.0, 0.0), Point::new(4.0, 0.0));
        assert!(
            Mirror::new(r, s).image(Point::new(-2.0, 1.0), 1.0).distance(Point::new(4.0, 1.0))
                < 1e-12
        );
        assert_eq!(Mirror::new(r, r).image(Point::ORIGIN, 1.0), Point::new(-1.0, 0.0));
    }
}
