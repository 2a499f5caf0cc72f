use std::ops::{Add, Div, Mul, Neg, Sub};

use serde::{Deserialize, Serialize};

/// A position or a displacement. Where a formula needs it, it is the complex number x + iy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct Point {
    /// The first coordinate, or the real part.
    pub x: f64,
    /// The second coordinate, or the imaginary part.
    pub y: f64,
}

impl Point {
    /// Zero.
    pub const ORIGIN: Point = Point::new(0.0, 0.0);

    /// The point (x, y).
    #[inline]
    pub const fn new(x: f64, y: f64) -> Self {
        Point { x, y }
    }

    /// The unit vector `angle` radians counterclockwise from the x axis.
    #[inline]
    pub fn from_angle(angle: f64) -> Self {
        Point::new(angle.cos(), angle.sin())
    }

    /// The scalar product.
    #[inline]
    pub fn dot(self, other: Point) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// Positive when `other` lies counterclockwise of `self`.
    #[inline]
    pub fn cross(self, other: Point) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// The square of [`norm`](Self::norm), which needs no root.
    #[inline]
    pub fn norm_squared(self) -> f64 {
        self.dot(self)
    }

    /// The distance from the origin.
    #[inline]
    pub fn norm(self) -> f64 {
        self.norm_squared().sqrt()
    }

    /// The square of [`distance`](Self::distance), which needs no root.
    #[inline]
    pub fn distance_squared(self, other: Point) -> f64 {
        (self - other).norm_squared()
    }

    /// The Euclidean distance.
    #[inline]
    pub fn distance(self, other: Point) -> f64 {
        (self - other).norm()
    }

    /// The unit vector in this direction, or `None` at the origin.
    #[inline]
    pub fn direction(self) -> Option<Point> {
        let norm = self.norm();
        (norm > 0.0).then(|| self / norm)
    }

    /// The signed angle from `self` to `other`, in (−π, π].
    #[inline]
    pub fn angle_to(self, other: Point) -> f64 {
        self.cross(other).atan2(self.dot(other))
    }

    /// The point a share `t` of the way to `other`.
    #[inline]
    pub fn lerp(self, other: Point, t: f64) -> Point {
        self + (other - self) * t
    }

    /// The complex product, which rotates and scales.
    #[inline]
    pub fn times(self, other: Point) -> Point {
        Point::new(self.x * other.x - self.y * other.y, self.x * other.y + self.y * other.x)
    }

    /// The complex square root with a non-negative real part.
    pub fn sqrt(self) -> Point {
        Point::from_angle(self.y.atan2(self.x) / 2.0) * self.norm().sqrt()
    }

    /// Whether neither coordinate is infinite or NaN.
    pub fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }
}

impl From<[f64; 2]> for Point {
    #[inline]
    fn from([x, y]: [f64; 2]) -> Self {
        Point::new(x, y)
    }
}

impl From<Point> for [f64; 2] {
    #[inline]
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl Add for Point {
    type Output = Point;
    #[inline]
    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;
    #[inline]
    fn sub(self, other: Point) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Point {
    type Output = Point;
    #[inline]
    fn neg(self) -> Point {
        Point::new(-self.x, -self.y)
    }
}

impl Mul<f64> for Point {
    type Output = Point;
    #[inline]
    fn mul(self, factor: f64) -> Point {
        Point::new(self.x * factor, self.y * factor)
    }
}

impl Div<f64> for Point {
    type Output = Point;
    #[inline]
    fn div(self, divisor: f64) -> Point {
        Point::new(self.x / divisor, self.y / divisor)
    }
}
