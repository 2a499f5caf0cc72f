mod connecting;

use joinbench_geometry::Point;

use crate::limits::MAX_LENGTH;

/// Named nodes in the plane, before any radius links them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Deployment {
    pub ids: Vec<String>,
    pub positions: Vec<Point>,
}

impl Deployment {
    /// # Panics
    /// If there is not one id for each position.
    pub fn new(ids: Vec<String>, positions: Vec<Point>) -> Self {
        assert_eq!(ids.len(), positions.len(), "every node needs an id and a position");
        Deployment { ids, positions }
    }

    /// Names each node by its row number, from 0.
    pub fn numbered(positions: Vec<Point>) -> Self {
        Deployment::new((0..positions.len()).map(|row| row.to_string()).collect(), positions)
    }

    /// The least radius that links all the nodes: the longest link of a minimum spanning tree.
    ///
    /// It is NaN if a coordinate is past the [`limits`](crate::limits).
    pub fn connecting_radius(&self) -> f64 {
        let is_usable = |at: &Point| at.x.abs() <= MAX_LENGTH && at.y.abs() <= MAX_LENGTH;
        if !self.positions.iter().all(is_usable) {
            return f64::NAN;
        }
        connecting::connecting_radius(&self.positions)
    }
}
