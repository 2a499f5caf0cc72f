use crate::Point;

/// The point that minimises the weighted sum of distances to three `(corner, weight)` pairs.
///
/// A corner is the answer when its weight outpulls the other two, which settles every collinear
/// or coinciding case. Otherwise Weiszfeld's iteration runs; it is slow just beside a corner.
pub fn fermat_weber(corners: [(Point, f64); 3]) -> Point {
    const MAX_STEPS: usize = 100_000;
    if let Some(&(corner, _)) = corners.iter().find(|(corner, _)| outpulls(*corner, &corners)) {
        return corner;
    }
    let anchor = corners[0].0;
    let local = corners.map(|(corner, weight)| (corner - anchor, weight));
    let tolerance = 1e-13 * (local[1].0.norm() + local[2].0.norm());
    let mut point = weighted_mean(local);
    for _ in 0..MAX_STEPS {
        let pulls = local.map(|(at, weight)| (at, weight / at.distance(point).max(tolerance)));
        let previous = std::mem::replace(&mut point, weighted_mean(pulls));
        if point.distance(previous) <= tolerance {
            break;
        }
    }
    anchor + point
}

fn outpulls(corner: Point, corners: &[(Point, f64); 3]) -> bool {
    let (mut held, mut pull) = (0.0, Point::ORIGIN);
    for &(other, weight) in corners {
        match (other - corner).direction() {
            Some(direction) => pull = pull + direction * weight,
            None => held += weight,
        }
    }
    pull.norm() <= held * (1.0 + 1e-12)
}

/// The point that minimises the weighted sum of squared distances to `(point, weight)` pairs.
pub fn weighted_mean(points: [(Point, f64); 3]) -> Point {
    let total: f64 = points.iter().map(|(_, weight)| weight).sum();
    points.iter().fold(Point::ORIGIN, |sum, &(point, weight)| sum + point * (weight / total))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solve(corners: [([f64; 2], f64); 3]) -> Point {
        fermat_weber(corners.map(|(corner, weight)| (corner.into(), weight)))
    }

    #[test]
    fn equal_weights_see_each_side_at_120_degrees() {
        let point = solve([([-1.0, 0.0], 1.0), ([1.0, 0.0], 1.0), ([0.0, 5.0], 1.0)]);
        assert!(point.distance(Point::new(0.0, 1.0 / 3f64.sqrt())) < 1e-9);
    }

    #[test]
    fn heavy_collinear_and_coinciding_corners_win() {
        let heavy = solve([([0.0, 0.0], 1.0), ([4.0, 0.0], 1.0), ([2.0, 3.0], 2.0)]);
        assert_eq!(heavy, Point::new(2.0, 3.0));
        let middle = solve([([0.0, 0.0], 1.0), ([4.0, 0.0], 1.0), ([1.0, 0.0], 1.0)]);
        assert_eq!(middle, Point::new(1.0, 0.0));
        let twins = solve([([5.0, 5.0], 1.5), ([1.0, 0.0], 1.0), ([1.0, 0.0], 1.0)]);
        assert_eq!(twins, Point::new(1.0, 0.0));
    }
}
