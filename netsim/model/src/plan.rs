use joinbench_geometry::{Curve, Point, Segment};

use crate::schedule::Shift;
use crate::{Instance, Node, OpenPlan, Placement, PlacementError, Stored, Table, deprecated};

/// A planner's answer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Plan {
    /// A region described by geometry, which can be laid out again when nodes fail.
    Shape {
        /// Where it lies.
        shape: Shape,
        /// What it keeps in the nodes' memory.
        stored: Stored,
    },
    /// A fixed set of nodes.
    Nodes(Placement),
    /// A schedule whose shifts are all regions.
    #[deprecated(note = "build a schedule with Plan::schedule, and read it with Plan::shifts")]
    #[allow(deprecated)]
    Schedule(Vec<deprecated::Shift>),
    /// Who stores what, and where each table goes.
    Open(OpenPlan),
    /// Plans that serve one after another. [`Plan::schedule`] builds it and [`Plan::shifts`] reads it.
    OpenSchedule(Vec<Shift>),
}

impl Plan {
    /// The schedule that serves these shifts in order.
    pub fn schedule(shifts: Vec<Shift>) -> Plan {
        deprecated::schedule_of_regions(&shifts).unwrap_or(Plan::OpenSchedule(shifts))
    }

    /// Whether it is a schedule, even one of a single shift.
    pub fn is_schedule(&self) -> bool {
        !matches!(self, Plan::Shape { .. } | Plan::Nodes(_) | Plan::Open(_))
    }

    /// Any plan as a list of shifts. A plan that is no schedule has a single shift, which never
    /// ends. `lay_out` gives the nodes of a shape.
    pub fn shifts(
        &self,
        lay_out: impl FnOnce(&Shape, Stored) -> Option<Placement>,
    ) -> Option<Vec<Shift>> {
        let only = match self {
            Plan::Shape { shape, stored } => Arrangement::Region(lay_out(shape, *stored)?),
            Plan::Nodes(placement) => Arrangement::Region(placement.clone()),
            Plan::Open(plan) => Arrangement::Open(plan.clone()),
            Plan::OpenSchedule(shifts) => return Some(shifts.clone()),
            #[allow(deprecated)]
            Plan::Schedule(shifts) => return Some(shifts.iter().map(Shift::from).collect()),
        };
        Some(vec![Shift::new(only, f64::INFINITY)])
    }
}

/// A plan on real nodes, at one time.
#[derive(Clone, Debug, PartialEq)]
pub enum Arrangement {
    /// Every tuple crosses all of one region, as in the paper.
    Region(Placement),
    /// The plan says which node stores which table, and where each table goes.
    Open(OpenPlan),
}

impl Arrangement {
    /// The region, or `None` if this is an open plan.
    pub fn placement(&self) -> Option<&Placement> {
        match self {
            Arrangement::Region(placement) => Some(placement),
            Arrangement::Open(_) => None,
        }
    }

    /// What it keeps in the nodes' memory.
    pub fn stored(&self) -> Stored {
        match self {
            Arrangement::Region(placement) => placement.stored(),
            Arrangement::Open(plan) => plan.stored,
        }
    }

    /// The nodes of the region, or those that store anything, in ascending order.
    pub fn nodes(&self) -> Vec<Node> {
        match self {
            Arrangement::Region(placement) => placement.region().to_vec(),
            Arrangement::Open(plan) => plan.storing_nodes(),
        }
    }

    /// Checks that it loses no result and overfills no node.
    pub fn validate(&self, instance: &Instance) -> Result<(), PlacementError> {
        match self {
            Arrangement::Region(placement) => placement.validate(instance),
            Arrangement::Open(plan) => Ok(plan.validate(instance)?),
        }
    }
}

impl From<Arrangement> for Plan {
    fn from(arrangement: Arrangement) -> Plan {
        match arrangement {
            Arrangement::Region(placement) => Plan::Nodes(placement),
            Arrangement::Open(plan) => Plan::Open(plan),
        }
    }
}

/// A join region in the plane, with the sink at the origin.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A disk of nodes. Both tables enter at its centre.
    Compact {
        /// The middle of the disk.
        centre: Point,
        /// The nodes that it has.
        size: usize,
    },
    /// A straight path. Both tables enter at its start.
    Path {
        /// The line that the path follows from its entry.
        line: Segment,
        /// The nodes that it has.
        size: usize,
    },
    /// The paper's region (§3.2.1): a leg from each table's entry to a shared junction, a tail
    /// from there toward the sink, and a disk round the sink. Both legs end at the junction.
    Quartet {
        /// R's leg, and then S's.
        legs: [Curve; 2],
        /// The nodes that it has.
        size: usize,
    },
    /// One table's own sources, grown until they are connected and have room.
    InPlace(Table),
    /// The sink alone, with unlimited memory.
    BaseStation,
}
