use joinbench_geometry::Point;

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
}
