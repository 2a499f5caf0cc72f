mod connecting;

use joinbench_geometry::Point;
use rayon::slice::ParallelSliceMut;

use crate::InputError;
use crate::limits::{MAX_LENGTH, MAX_LINKS};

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

    /// Refuses at once a radius that is far past the limit on links, which counting them one by
    /// one would take seconds to find. Passing this is no promise of being within the limit.
    pub fn refuse_crowding(&self, radius: f64) -> Result<(), InputError> {
        let pairs = |nodes: usize| nodes * nodes.saturating_sub(1) / 2;
        if pairs(self.positions.len()) <= MAX_LINKS {
            return Ok(());
        }
        // The nodes in one square of this side are all linked.
        let side = radius / 1.5;
        let square = |at: &Point| [at.x, at.y].map(|value| (value / side).floor().to_bits());
        let mut squares: Vec<_> = self.positions.iter().map(square).collect();
        squares.par_sort_unstable();
        let links: usize = squares.chunk_by(|a, b| a == b).map(|nodes| pairs(nodes.len())).sum();
        if links <= MAX_LINKS {
            return Ok(());
        }
        let advice = format!("{radius} makes over {MAX_LINKS} links; use a smaller radius");
        Err(InputError::new("network.radius", advice))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn crowding_is_refused_only_past_the_limit() {
        let line = |nodes: u32| {
            Deployment::numbered((0..nodes).map(|x| Point::new(f64::from(x), 0.0)).collect())
        };
        // 14,142 nodes make 99,991,011 pairs, and one more makes 100,005,153.
        assert!(line(14_142).refuse_crowding(1e6).is_ok());
        assert!(line(14_143).refuse_crowding(1e6).is_err());
        assert!(line(14_143).refuse_crowding(100.0).is_ok());
    }
}
