//! From shape to nodes (§4.2.1): one function for every planner.

use std::collections::HashMap;

use joinbench_geometry::{Curve, Point, Segment};
use joinbench_model::{Instance, Network, Node, Placement, Plan, Shape, Stored, Table};

use crate::trajectory::{self, SAMPLES_PER_RADIUS};
use crate::{Region, Router, connect};

/// The placement that a plan stands for; for a schedule, its first.
///
/// `None` if the plan has no placement or a route that it needs does not exist. The result is not
/// validated: a network with too few nodes gives too small a region.
pub fn lay_out(instance: &Instance, router: &Router, plan: &Plan) -> Option<Placement> {
    match plan {
        Plan::Shape { shape, stored } => Layout { instance, router, stored: *stored }.shape(shape),
        Plan::Nodes(placement) => Some(placement.clone()),
        Plan::Schedule(shifts) => shifts.first().map(|shift| shift.placement.clone()),
        _ => None,
    }
}

struct Layout<'a> {
    instance: &'a Instance,
    router: &'a Router,
    stored: Stored,
}

impl Layout<'_> {
    fn shape(&self, shape: &Shape) -> Option<Placement> {
        match *shape {
            Shape::Compact { centre, size } => Some(self.compact(centre, size)),
            Shape::Path { line, size } => self.path(line, size),
            Shape::Quartet { ref legs, size } => self.quartet(legs, size),
            Shape::InPlace(table) => self.in_place(table),
            Shape::BaseStation => Some(Placement::base_station(self.instance.sink, self.stored)),
            _ => None,
        }
    }

    fn compact(&self, centre: Point, size: usize) -> Placement {
        let entry = self.node_at(centre);
        let mut region = Region::from_iter([entry]);
        region.grow_round(self.network(), size, self.position(centre));
        Placement::new(region.into_nodes(), [entry; 2], self.stored)
    }

    /// A route that is too long is cut, and one that is too short is padded at its far end.
    fn path(&self, line: Segment, size: usize) -> Option<Placement> {
        let entry = self.node_at(line.start);
        let mut region = Region::default();
        region.fill_from(self.straight(entry, self.node_at(line.end))?, size);
        region.grow_round(self.network(), size, self.position(line.end));
        Some(Placement::new(region.into_nodes(), [entry; 2], self.stored))
    }

    /// Legs are kept whole. The tail, and then the disk, are added only while nodes are lacking.
    fn quartet(&self, legs: &[Curve; 2], size: usize) -> Option<Placement> {
        let junction = self.node_at(legs[0].end());
        let entries = legs.each_ref().map(|leg| self.node_at(leg.start()));
        let mut region = Region::default();
        for (leg, entry) in legs.iter().zip(entries) {
            region.extend(self.leg(leg, entry, junction)?);
        }
        region.fill_from(self.straight(junction, self.instance.sink)?, size);
        region.grow_round(self.network(), size, self.position(Point::ORIGIN));
        Some(Placement::new(region.into_nodes(), entries, self.stored))
    }

    fn leg(&self, leg: &Curve, entry: Node, junction: Node) -> Option<Vec<Node>> {
        match leg {
            Curve::Straight(_) => self.straight(entry, junction),
            Curve::Geodesic(geodesic) if geodesic.passes_origin() => {
                let sink = self.instance.sink;
                Some(erase_loops(
                    [self.straight(entry, sink)?, self.straight(sink, junction)?].concat(),
                ))
            }
            _ => {
                let samples = leg.sample(self.network().radius() / SAMPLES_PER_RADIUS as f64);
                let course: Vec<Point> =
                    samples.into_iter().map(|offset| self.position(offset)).collect();
                trajectory::follow(self.router, &course, entry, junction).map(erase_loops)
            }
        }
    }

    fn straight(&self, from: Node, to: Node) -> Option<Vec<Node>> {
        self.router.to(to).path(from).map(erase_loops)
    }

    /// The other table enters at the node of the region nearest to its own centre.
    fn in_place(&self, table: Table) -> Option<Placement> {
        let network = self.network();
        let site = &self.instance.tables[table.index()];
        let mut region = connect(network, &site.nodes)?;
        region.grow_round(
            network,
            self.instance.query.workload(self.stored).least_size,
            site.requested,
        );
        let other = self.instance.tables[table.other().index()].requested;
        let distance = |node: Node| network.position(node).distance_squared(other);
        let nodes = region.nodes().iter().copied();
        let entry = nodes.min_by(|&a, &b| distance(a).total_cmp(&distance(b)).then(a.cmp(&b)))?;
        Some(Placement::in_place(region.into_nodes(), table, entry, self.stored))
    }

    fn network(&self) -> &Network {
        &self.instance.network
    }

    fn position(&self, offset: Point) -> Point {
        self.network().position(self.instance.sink) + offset
    }

    fn node_at(&self, offset: Point) -> Node {
        self.network().nearest(self.position(offset))
    }
}

fn erase_loops(walk: Vec<Node>) -> Vec<Node> {
    let last_visit: HashMap<Node, usize> =
        walk.iter().zip(0..).map(|(&node, step)| (node, step)).collect();
    std::iter::successors(walk.first(), |node| walk.get(last_visit[node] + 1)).copied().collect()
}
