use std::sync::Arc;

use joinbench_geometry::Point;

use crate::scenario::{ModelSpec, Place, TableSpec};
use crate::{
    Deployment, InputError, Mode, Network, Node, Query, Routing, Scenario, Table, Workload,
};

/// A place that the user named, and the nodes that stand for it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    pub requested: Point,
    /// Ascending. Empty only after failures.
    pub nodes: Vec<Node>,
    /// How far the place moved to reach a node: zero if its disk held any.
    pub moved: f64,
}

/// One concrete problem: a connected network, a sink, two sets of sources and a query.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instance {
    /// The largest component of the deployment.
    pub network: Arc<Network>,
    /// The positions of the nodes outside that component.
    pub left_out: Vec<Point>,
    pub routing: Routing,
    pub query: Query,
    pub model: ModelSpec,
    pub seed: u64,
    pub sink: Node,
    /// How far the sink moved to reach a node.
    pub sink_moved: f64,
    /// The sources of R and of S.
    pub tables: [Site; 2],
}

impl Instance {
    /// Links the deployment, keeps its largest component and resolves the scenario's places.
    pub fn new(scenario: &Scenario, deployment: Deployment) -> Result<Instance, InputError> {
        scenario.validate()?;
        let whole = Network::new(deployment, scenario.network.radius)?;
        let spec = &scenario.query;
        let sink_place = locate(&whole, &spec.sink, "query.sink")?;
        let centre_r = locate(&whole, &spec.r.center, "query.r.center")?;
        let centre_s = locate(&whole, &spec.s.center, "query.s.center")?;

        let components = whole.components();
        let left_out = components[1..].iter().flatten().map(|&node| whole.position(node)).collect();
        let network = if components.len() == 1 { whole } else { whole.subnetwork(&components[0]) };
        let sink = resolve(&network, &spec.sink, sink_place);
        let window = |table: &TableSpec| match spec.mode {
            Mode::Stream => table.window.unwrap_or(0),
            Mode::Static => 0,
        };
        let instance = Instance {
            left_out,
            routing: scenario.network.routing,
            query: Query {
                mode: spec.mode,
                selectivity: spec.selectivity,
                tuples: [spec.r.tuples, spec.s.tuples],
                windows: [window(&spec.r), window(&spec.s)],
                memory: scenario.network.memory,
            },
            model: scenario.model.clone(),
            seed: scenario.network.seed,
            sink,
            sink_moved: network.position(sink).distance(sink_place),
            tables: [site(&network, &spec.r, centre_r), site(&network, &spec.s, centre_s)],
            network: Arc::new(network),
        };
        instance.check_capacity()?;
        Ok(instance)
    }

    pub fn sources(&self, table: Table) -> &[Node] {
        &self.tables[table.index()].nodes
    }

    /// Each choice of what to store that the network has room for. Planners try them all.
    pub fn workloads(&self) -> Vec<Workload> {
        let all = self.query.choices().iter().map(|&stored| self.query.workload(stored));
        all.filter(|workload| workload.least_size <= self.network.node_count()).collect()
    }

    /// A node's position relative to the sink, as the geometric model and every shape have it.
    #[inline]
    pub fn offset(&self, node: Node) -> Point {
        self.network.position(node) - self.network.position(self.sink)
    }

    /// The same query on the nodes that are still `alive` and can reach the sink, or `None` if the
    /// sink is dead. The list gives each of the new instance's nodes as a node of this one.
    ///
    /// A table may be left without sources, and the survivors without room for the join.
    pub fn survivors(&self, alive: &[bool]) -> Option<(Instance, Vec<Node>)> {
        if !alive[self.sink] {
            return None;
        }
        let mut reached = vec![false; alive.len()];
        reached[self.sink] = true;
        let mut pending = vec![self.sink];
        while let Some(node) = pending.pop() {
            let is_new =
                |&other: &Node| alive[other] && !std::mem::replace(&mut reached[other], true);
            pending.extend(self.network.neighbours(node).filter(is_new));
        }
        let kept: Vec<Node> = self.network.nodes().filter(|&node| reached[node]).collect();
        let renumber = |node: &Node| kept.binary_search(node).ok();
        let mut instance = self.clone();
        instance.network = Arc::new(self.network.subnetwork(&kept));
        instance.sink = renumber(&self.sink)?;
        for site in &mut instance.tables {
            site.nodes = site.nodes.iter().filter_map(renumber).collect();
        }
        Some((instance, kept))
    }

    fn check_capacity(&self) -> Result<(), InputError> {
        if !self.workloads().is_empty() {
            return Ok(());
        }
        let Query { tuples, windows, memory, .. } = self.query;
        let (key, subject, held) = match self.query.mode {
            Mode::Stream => ("window", "the two windows hold", windows[0] + windows[1]),
            Mode::Static => ("tuples", "the smaller table has", tuples[0].min(tuples[1])),
        };
        let nodes = self.network.node_count();
        let mut advice = format!(
            "{subject} {held} tuples, but the {nodes} connected nodes have room for {}; \
             lower {key} or raise network.memory",
            nodes as u64 * memory
        );
        if !self.left_out.is_empty() {
            advice +=
                &format!(", or raise network.radius to link {} more nodes", self.left_out.len());
        }
        Err(InputError::new(format!("query.r.{key}, query.s.{key}"), advice))
    }
}

fn locate(network: &Network, place: &Place, key: &str) -> Result<Point, InputError> {
    match place {
        Place::Point(point) => Ok(*point),
        Place::Node { node } => {
            network.find(node).map(|node| network.position(node)).ok_or_else(|| {
                let advice =
                    format!("no node has the id {node:?}; ids look like {:?}", network.id(0));
                InputError::new(key, advice)
            })
        }
        Place::Geographic { .. } => Err(InputError::new(
            key,
            "lat and lon need a position file with latitudes and longitudes; give [x, y]",
        )),
    }
}

/// A node named by id stands for itself, even where an earlier node shares its position.
fn resolve(network: &Network, place: &Place, point: Point) -> Node {
    let named = if let Place::Node { node } = place { network.find(node) } else { None };
    named.unwrap_or_else(|| network.nearest(point))
}

fn site(network: &Network, spec: &TableSpec, centre: Point) -> Site {
    let inside = |&node: &Node| network.position(node).distance(centre) <= spec.radius;
    let nodes: Vec<Node> = network.nodes().filter(inside).collect();
    if nodes.is_empty() {
        let nearest = network.nearest(centre);
        let moved = network.position(nearest).distance(centre);
        return Site { requested: centre, nodes: vec![nearest], moved };
    }
    Site { requested: centre, nodes, moved: 0.0 }
}
