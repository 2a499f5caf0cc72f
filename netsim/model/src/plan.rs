use joinbench_geometry::{Curve, Point, Segment};

use crate::{Placement, Stored, Table};

/// A planner's answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Plan {
    /// A region described by geometry, which can be laid out again when nodes fail.
    Shape { shape: Shape, stored: Stored },
    /// A fixed set of nodes.
    Nodes(Placement),
    /// Placements that take turns.
    Schedule(Vec<Shift>),
}

/// One placement of a schedule.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shift {
    pub placement: Placement,
    /// How long it is planned to serve, in rounds.
    pub rounds: f64,
}

impl Shift {
    pub fn new(placement: Placement, rounds: f64) -> Self {
        Shift { placement, rounds }
    }
}

/// A join region in the plane, with the sink at the origin. `size` is in nodes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A disk of nodes. Both tables enter at its centre.
    Compact { centre: Point, size: usize },
    /// A straight path. Both tables enter at its start.
    Path { line: Segment, size: usize },
    /// The paper's region (§3.2.1): a leg from each table's entry to a shared junction, a tail
    /// from there toward the sink, and a disk round the sink. Both legs end at the junction.
    Quartet { legs: [Curve; 2], size: usize },
    /// One table's own sources, grown until they are connected and have room.
    InPlace(Table),
    /// The sink alone, with unlimited memory.
    BaseStation,
}
