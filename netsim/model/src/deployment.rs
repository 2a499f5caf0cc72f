mod connecting;

use joinbench_geometry::Point;

use crate::Link;
use crate::limits::MAX_LENGTH;

/// Named nodes as their files give them, before a [`Network`](crate::Network) is made of them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Deployment {
    /// Each node's name.
    pub ids: Vec<String>,
    /// One for each id.
    pub positions: Vec<Point>,
    /// Whether only links are known. Every position is then the origin.
    pub lacks_positions: bool,
    /// The measured links, whatever their cost. Without them, positions decide the links.
    pub links: Option<Vec<Link>>,
    /// One for each id, or empty if all nodes have the scenario's.
    pub resources: Vec<Resources>,
}

/// What one node has in place of the scenario's values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Resources {
    /// The tuples that it can hold. With none, it only relays.
    pub memory: Option<u64>,
    /// The joules that it starts with.
    pub battery: Option<f64>,
}

impl Deployment {
    /// Nodes at known positions.
    ///
    /// # Panics
    /// If there is not one id for each position.
    pub fn new(ids: Vec<String>, positions: Vec<Point>) -> Self {
        assert_eq!(ids.len(), positions.len(), "every node needs an id and a position");
        Deployment { ids, positions, ..Deployment::default() }
    }

    /// Nodes without positions, which need [`links`](Self::links).
    pub fn unplaced(ids: Vec<String>) -> Self {
        let positions = vec![Point::ORIGIN; ids.len()];
        Deployment { lacks_positions: true, ..Deployment::new(ids, positions) }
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
