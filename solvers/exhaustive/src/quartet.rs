//! The search space that both planners share.

use joinbench_cost::GeometricModel;
use joinbench_geometry::{Curve, Geodesic, Point};
use joinbench_model::{Node, Plan, Shape, Table, Workload};
use joinbench_planner::{Problem, Search};
use rayon::prelude::*;

/// One choice of entries, junction and size, with its cost in the geometric model.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quartet {
    pub(crate) cost: f64,
    pub(crate) entries: [Node; 2],
    pub(crate) junction: Node,
    pub(crate) size: usize,
    pub(crate) workload: Workload,
}

impl Quartet {
    /// The first, among equals.
    pub(crate) fn cheaper(self, other: Quartet) -> Quartet {
        if other.cost < self.cost { other } else { self }
    }

    pub(crate) fn plan(&self, problem: &Problem) -> Plan {
        let offset = |node| problem.instance.offset(node);
        let legs = self
            .entries
            .map(|entry| Curve::Geodesic(Geodesic::new(offset(entry), offset(self.junction))));
        Plan::Shape {
            shape: Shape::Quartet { legs, size: self.size },
            stored: self.workload.stored,
        }
    }
}

/// A node as the geometric model sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub(crate) at: Point,
    /// The distance from the sink.
    pub(crate) reach: f64,
    /// The cost of routing R, and S, here.
    pub(crate) entering: [f64; 2],
}

pub(crate) struct Field<'a> {
    pub(crate) model: &'a GeometricModel,
    pub(crate) workloads: Vec<Workload>,
    pub(crate) spots: Vec<Spot>,
}

impl<'a> Field<'a> {
    /// A node that the clock leaves no time for gets an infinite entry cost. The sink never does.
    pub(crate) fn new(problem: &'a Problem, search: &Search) -> Self {
        const CLOCK_STRIDE: usize = 256;
        let (model, instance) = (&problem.geometry, &problem.instance);
        let workloads = instance.workloads();
        let spot = |node: Node, is_late: bool| {
            let at = instance.offset(node);
            let entering = Table::BOTH.map(|table| match workloads.first() {
                Some(workload) if !is_late || node == instance.sink => {
                    model.entry_cost(workload, table, at)
                }
                _ => f64::INFINITY,
            });
            Spot { at, reach: at.norm(), entering }
        };
        let stride = |nodes: Vec<Node>| {
            let is_late = search.should_stop();
            nodes.into_iter().map(move |node| spot(node, is_late))
        };
        let nodes = problem.network().nodes().into_par_iter();
        let spots = nodes.chunks(CLOCK_STRIDE).flat_map_iter(stride).collect();
        Field { model, workloads, spots }
    }

    /// The best quartet of the least size whose three points coincide. Such legs always fit.
    pub(crate) fn best_legless(&self) -> Option<Quartet> {
        let for_workload = |&workload: &Workload| {
            let size = workload.least_size;
            let costs = self.spots.par_iter().enumerate().filter_map(|(node, spot)| {
                let region =
                    self.model.region_cost(&workload, Default::default(), spot.reach, size)?;
                Some((spot.entering[0] + spot.entering[1] + region, node))
            });
            let (cost, node) = costs.reduce_with(|a, b| if b.0 < a.0 { b } else { a })?;
            Some(Quartet { cost, entries: [node; 2], junction: node, size, workload })
        };
        self.workloads.iter().filter_map(for_workload).reduce(Quartet::cheaper)
    }
}
