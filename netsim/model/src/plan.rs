use joinbench_geometry::{Curve, Point, Segment};

use crate::{Instance, Node, OpenPlan, Placement, PlacementError, Stored, Table};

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
    /// Placements that take turns.
    Schedule(Vec<Shift>),
    /// Who stores what, and where each table goes.
    Open(OpenPlan),
    /// Plans that take turns, of which some are open.
    OpenSchedule(Vec<Turn>),
}

impl Plan {
    /// A schedule of these turns: [`Plan::Schedule`] if all are regions.
    pub fn schedule(turns: Vec<Turn>) -> Plan {
        let shift =
            |turn: &Turn| Some(Shift::new(turn.arrangement.placement()?.clone(), turn.rounds));
        let shifts: Option<Vec<Shift>> = turns.iter().map(shift).collect();
        shifts.map_or(Plan::OpenSchedule(turns), Plan::Schedule)
    }

    /// Whether it is a schedule, even one of a single turn.
    pub fn is_schedule(&self) -> bool {
        match self {
            Plan::Schedule(_) | Plan::OpenSchedule(_) => true,
            Plan::Shape { .. } | Plan::Nodes(_) | Plan::Open(_) => false,
        }
    }

    /// Any plan as a list of turns. One that is no schedule has a single turn, which never ends.
    /// `lay_out` gives the nodes of a shape.
    pub fn turns(
        &self,
        lay_out: impl FnOnce(&Shape, Stored) -> Option<Placement>,
    ) -> Option<Vec<Turn>> {
        let only = match self {
            Plan::Shape { shape, stored } => Arrangement::Region(lay_out(shape, *stored)?),
            Plan::Nodes(placement) => Arrangement::Region(placement.clone()),
            Plan::Open(plan) => Arrangement::Open(plan.clone()),
            Plan::OpenSchedule(turns) => return Some(turns.clone()),
            Plan::Schedule(shifts) => {
                let turn = |shift: &Shift| {
                    Turn::new(Arrangement::Region(shift.placement.clone()), shift.rounds)
                };
                return Some(shifts.iter().map(turn).collect());
            }
        };
        Some(vec![Turn::new(only, f64::INFINITY)])
    }
}

/// A plan on real nodes, at one time.
#[derive(Clone, Debug, PartialEq)]
pub enum Arrangement {
    /// Every tuple crosses all of one region, as in the paper.
    Region(Placement),
    /// Any other.
    Open(OpenPlan),
}

impl Arrangement {
    /// `None` for an open plan.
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

    /// The nodes of the region, or those that store anything. Ascending.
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

/// One arrangement of a schedule.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Turn {
    /// What serves.
    pub arrangement: Arrangement,
    /// How long it is planned to serve, in rounds.
    pub rounds: f64,
}

impl Turn {
    /// An arrangement that serves for `rounds`.
    pub fn new(arrangement: Arrangement, rounds: f64) -> Self {
        Turn { arrangement, rounds }
    }
}

/// One placement of a schedule.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shift {
    /// What serves.
    pub placement: Placement,
    /// How long it is planned to serve, in rounds.
    pub rounds: f64,
}

impl Shift {
    /// A placement that serves for `rounds`.
    pub fn new(placement: Placement, rounds: f64) -> Self {
        Shift { placement, rounds }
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
        /// From the entry onward.
        line: Segment,
        /// The nodes that it has.
        size: usize,
    },
    /// The paper's region (§3.2.1): a leg from each table's entry to a shared junction, a tail
    /// from there toward the sink, and a disk round the sink. Both legs end at the junction.
    Quartet {
        /// R's, then S's.
        legs: [Curve; 2],
        /// The nodes that it has.
        size: usize,
    },
    /// One table's own sources, grown until they are connected and have room.
    InPlace(Table),
    /// The sink alone, with unlimited memory.
    BaseStation,
}
