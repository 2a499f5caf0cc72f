//! One function lays out every planner's shape, as `model.layout` says.

use joinbench_geometry::{Curve, Point, Segment};
use joinbench_model::scenario::Layout;
use joinbench_model::schedule::Shift;
use joinbench_model::{
    Instance, Network, Node, Placement, Plan, RouteFinder, Shape, Stored, Table,
};

use crate::{LayoutCache, LiveNodes, Region, connect, fitted, literal};

/// Any plan on real nodes, as a list of shifts. A plan that is no schedule has a single shift.
///
/// The result is `None` if a route that a shape needs does not exist. It is not validated, so a
/// network with too few nodes gives too small a region.
pub fn lay_out_shifts(
    instance: &Instance,
    routes: &dyn RouteFinder,
    plan: &Plan,
) -> Option<Vec<Shift>> {
    plan.shifts(|shape, stored| {
        Builder { instance, nodes: Nodes::All(routes), stored }.shape(shape)
    })
}

/// The region of the first of [`lay_out_shifts`], unless that is an open plan.
pub fn lay_out(instance: &Instance, routes: &dyn RouteFinder, plan: &Plan) -> Option<Placement> {
    lay_out_shifts(instance, routes, plan)?.first()?.arrangement.placement().cloned()
}

/// What [`lay_out`] would give on a network of only the `live` nodes, without building one.
///
/// The result is `None` where only building that network would do: under the literal layout, with
/// unequal memories, and for a shape with no geometry.
pub fn lay_out_again(
    instance: &Instance,
    live: &dyn LiveNodes,
    cache: &mut LayoutCache,
    shape: &Shape,
    stored: Stored,
) -> Option<Placement> {
    let mut builder = Builder { instance, nodes: Nodes::Live(live, cache), stored };
    let is_in_place = matches!(shape, Shape::InPlace(_));
    (builder.is_fitted() && instance.has_equal_memories() && !is_in_place)
        .then(|| builder.shape(shape))?
}

struct Builder<'a> {
    instance: &'a Instance,
    nodes: Nodes<'a>,
    stored: Stored,
}

/// The nodes that a region may use.
enum Nodes<'a> {
    All(&'a dyn RouteFinder),
    Live(&'a dyn LiveNodes, &'a mut LayoutCache),
}

impl Builder<'_> {
    fn shape(&mut self, shape: &Shape) -> Option<Placement> {
        match *shape {
            Shape::InPlace(table) => self.in_place(table),
            Shape::BaseStation => Some(Placement::base_station(self.instance.sink, self.stored)),
            _ if !self.network().has_positions() => None,
            Shape::Compact { centre, size } => {
                let entry = self.node_at(centre);
                self.finish(Region::from_iter([entry]), size, centre, [entry; 2])
            }
            Shape::Path { line, size } => self.path(line, size),
            Shape::Quartet { ref legs, size } => self.quartet(legs, size),
            _ => None,
        }
    }

    /// A path that is too long is cut, and one that is too short is padded at its far end.
    fn path(&mut self, line: Segment, size: usize) -> Option<Placement> {
        let ends = [line.start, line.end].map(|end| self.node_at(end));
        let mut region = Region::default();
        region.fill_from(self.along(&Curve::Straight(line), ends)?, size);
        self.finish(region, size, line.end, [ends[0]; 2])
    }

    /// The tail, and then the disk, are added only while nodes are lacking.
    fn quartet(&mut self, legs: &[Curve; 2], size: usize) -> Option<Placement> {
        let junction = self.node_at(legs[0].end());
        let [r, s] = legs.each_ref().map(|leg| {
            let entry = self.node_at(leg.start());
            self.along(leg, [entry, junction])
        });
        let mut paths = [r?, s?];
        if self.is_fitted() {
            fitted::trim(&mut paths, size);
        }
        let mut region: Region = paths.iter().flatten().copied().collect();
        if region.nodes().len() < size {
            let tail = Curve::Straight(Segment::new(legs[0].end(), Point::ORIGIN));
            region.fill_from(self.along(&tail, [junction, self.instance.sink])?, size);
        }
        self.finish(region, size, Point::ORIGIN, paths.map(|path| path[0]))
    }

    /// Grows the region round `centre`, to `size` and then until it has room.
    fn finish(
        &self,
        mut region: Region,
        size: usize,
        centre: Point,
        planned: [Node; 2],
    ) -> Option<Placement> {
        let (network, centre) = (self.network(), self.position(centre));
        // A lost node is taken only when no other is left, and is then dropped again.
        region.grow(network, size, |node| match self.has(node) {
            true => network.position(node).distance_squared(centre),
            false => f64::INFINITY,
        });
        region = region.into_nodes().into_iter().filter(|&node| self.has(node)).collect();
        if self.network().has_resources() && matches!(self.nodes, Nodes::All(_)) {
            region.make_room_nearby(self.instance, self.stored, centre);
        }
        let [r, s] = Table::BOTH.map(|table| match self.is_fitted() {
            true => self.cheapest_entry(table, &region),
            false => Some(planned[table.index()]),
        });
        Some(Placement::new(region.into_nodes(), [r?, s?], self.stored))
    }

    /// Under the literal layout, the other table enters at the node nearest to its own centre.
    fn in_place(&self, table: Table) -> Option<Placement> {
        let network = self.network();
        let [own, other] = [table, table.other()].map(|table| &self.instance.tables[table.index()]);
        let mut region = connect(network, &own.nodes)?;
        region.make_room_nearby(self.instance, self.stored, own.requested);
        let entry = if self.is_fitted() || !network.has_positions() {
            self.cheapest_entry(table.other(), &region)?
        } else {
            least(
                &region,
                region
                    .nodes()
                    .iter()
                    .map(|&node| network.position(node).distance_squared(other.requested)),
            )?
        };
        Some(Placement::in_place(region.into_nodes(), table, entry, self.stored))
    }

    fn along(&mut self, curve: &Curve, ends: [Node; 2]) -> Option<Vec<Node>> {
        let is_fitted = self.is_fitted();
        match &mut self.nodes {
            Nodes::All(_) if is_fitted => fitted::path(self.instance, curve, ends),
            Nodes::All(routes) => literal::path(self.instance, *routes, curve, ends),
            Nodes::Live(live, cache) => cache.path(self.instance, *live, curve, ends),
        }
    }

    fn cheapest_entry(&self, table: Table, region: &Region) -> Option<Node> {
        match &self.nodes {
            Nodes::All(routes) => {
                least(region, routes.table_costs(self.instance, table, region.nodes()))
            }
            Nodes::Live(live, _) => live.cheapest_entry(table, region.nodes()),
        }
    }

    fn has(&self, node: Node) -> bool {
        match &self.nodes {
            Nodes::All(_) => true,
            Nodes::Live(live, _) => live.has(node),
        }
    }

    fn is_fitted(&self) -> bool {
        self.instance.model.layout == Layout::Fitted
    }

    fn network(&self) -> &Network {
        &self.instance.network
    }

    fn position(&self, offset: Point) -> Point {
        self.network().position(self.instance.sink) + offset
    }

    fn node_at(&mut self, offset: Point) -> Node {
        let point = self.position(offset);
        match &mut self.nodes {
            Nodes::All(_) => self.instance.network.nearest(point),
            Nodes::Live(live, cache) => cache.nearest(self.instance, *live, point),
        }
    }
}

/// The node with the least of `values`, which follow the region's order. The earliest wins a tie.
fn least(region: &Region, values: impl IntoIterator<Item = f64>) -> Option<Node> {
    let valued = values.into_iter().zip(region.nodes());
    valued.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1))).map(|(_, &node)| node)
}
