use crate::Point;

/// An axis-aligned bounding box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The corner with the least coordinates.
    pub min: Point,
    /// The corner with the greatest.
    pub max: Point,
}

impl Rect {
    /// The smallest box that holds every point, or `None` if there is none.
    pub fn around(points: impl IntoIterator<Item = Point>) -> Option<Rect> {
        points.into_iter().map(|point| Rect { min: point, max: point }).reduce(Rect::union)
    }

    /// The least rectangle that holds both.
    #[inline]
    pub fn union(self, other: Rect) -> Rect {
        Rect {
            min: Point::new(self.min.x.min(other.min.x), self.min.y.min(other.min.y)),
            max: Point::new(self.max.x.max(other.max.x), self.max.y.max(other.max.y)),
        }
    }

    /// Its width and height.
    pub fn size(self) -> Point {
        self.max - self.min
    }

    /// The point midway between its corners.
    pub fn centre(self) -> Point {
        self.min.lerp(self.max, 0.5)
    }

    /// Never above `distance_squared` from `point` to anything in the box, even after rounding.
    #[inline]
    pub fn distance_squared(self, point: Point) -> f64 {
        let gap = |low: f64, high: f64, at: f64| (low - at).max(at - high).max(0.0);
        Point::new(gap(self.min.x, self.max.x, point.x), gap(self.min.y, self.max.y, point.y))
            .norm_squared()
    }
}
