use std::sync::Arc;

use joinbench_geometry::Point;

use crate::scenario::{ModelSpec, Ship, TableSpec};
use crate::site::Locator;
use crate::{
    Deployment, InputError, Mode, Network, Node, Query, RecordedKeys, Routing, Scenario, Site,
    Sizes, Stored, Table, Workload,
};

/// One concrete problem: a connected network, a sink, two sets of sources and a query.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Instance {
    /// The largest component of the deployment.
    pub network: Arc<Network>,
    /// The positions of the nodes outside that component.
    pub left_out: Vec<Point>,
    /// How a tuple finds its way between two nodes.
    pub routing: Routing,
    /// The sizes of the join. Planners read them here, and never from the scenario.
    pub query: Query,
    /// How shapes are costed and laid out.
    pub model: ModelSpec,
    /// The seed of every random choice that is made on this instance.
    pub seed: u64,
    /// The node that wants the results.
    pub sink: Node,
    /// How far the sink moved to reach a node.
    pub sink_moved: f64,
    /// Whether the sink's own node is outside the component, so that another stands in.
    pub sink_is_cut_off: bool,
    /// The sources of R and of S.
    pub tables: [Site; 2],
    pub(crate) keys: Option<Arc<RecordedKeys>>,
}

impl Instance {
    /// Links the deployment, keeps its largest component and resolves the scenario's places.
    pub fn new(scenario: &Scenario, deployment: Deployment) -> Result<Instance, InputError> {
        scenario.validate()?;
        let whole = Network::of(scenario, deployment)?;
        whole.require_routable(scenario.network.routing)?;
        let (spec, components) = (&scenario.query, whole.components());
        let locator = Locator::new(&whole, &components[0], scenario.network.seed);
        let sink = locator.sink(&spec.sink)?;
        let tables = [locator.table(&spec.r, Table::R)?, locator.table(&spec.s, Table::S)?];
        let left_out = components[1..].iter().flatten().map(|&node| whole.position(node)).collect();
        let network = if components.len() == 1 { whole } else { whole.subnetwork(&components[0]) };
        let window = |table: &TableSpec| match spec.mode {
            Mode::Stream => table.window.unwrap_or(0),
            Mode::Static => 0,
        };
        let sizes = Sizes::new(scenario);
        let instance = Instance {
            keys: None,
            left_out,
            routing: scenario.network.routing,
            query: Query {
                mode: spec.mode,
                selectivity: spec.selectivity,
                tuples: [spec.r.tuples, spec.s.tuples],
                windows: [window(&spec.r), window(&spec.s)],
                memory: sizes.slots(scenario.network.memory),
                predicate: scenario.predicate(),
                sizes,
                matched: None,
            },
            model: scenario.model.clone(),
            seed: scenario.network.seed,
            sink: sink.nodes[0],
            sink_moved: sink.moved,
            sink_is_cut_off: sink.is_cut_off,
            tables,
            network: Arc::new(network),
        };
        instance.check_capacity()?;
        Ok(instance)
    }

    /// A second instance that differs only in the sizes of its messages, and so in its slots. It
    /// takes them from `scenario`, which must otherwise be this instance's own.
    pub fn with_sizes(&self, scenario: &Scenario) -> Result<Instance, InputError> {
        scenario.validate()?;
        let sizes = Sizes::new(scenario);
        let query = Query { sizes, memory: sizes.slots(scenario.network.memory), ..self.query };
        let instance = Instance { query, ..self.clone() };
        instance.check_capacity().map(|()| instance)
    }

    /// The keys of real readings that are joined on equality.
    pub fn keys(&self) -> Option<&Arc<RecordedKeys>> {
        self.keys.as_ref()
    }

    /// The nodes that produce a table, ascending.
    pub fn sources(&self, table: Table) -> &[Node] {
        &self.tables[table.index()].nodes
    }

    /// Each source of a table, ascending, with the share of the table's tuples that it produces.
    pub fn source_shares(&self, table: Table) -> impl Iterator<Item = (Node, f64)> + Clone + '_ {
        let total: u64 = self.source_weights(table).map(|(_, weight)| weight).sum();
        self.source_weights(table)
            .map(move |(source, weight)| (source, weight as f64 / total as f64))
    }

    /// As [`source_shares`](Self::source_shares), but in whole numbers, whose sums are exact. A
    /// source weighs its real readings, or else 1.
    pub fn source_weights(&self, table: Table) -> impl Iterator<Item = (Node, u64)> + Clone + '_ {
        let Site { nodes, readings, .. } = &self.tables[table.index()];
        let count = |node: &Node| readings.get(node).copied().unwrap_or(0);
        let are_equal = nodes.iter().all(|node| count(node) == 0);
        nodes.iter().map(move |node| (*node, if are_equal { 1 } else { count(node) }))
    }

    /// Each source of a table, with the most of its own tuples that it must keep at one time, for
    /// the sink to fetch. It keeps a tuple while the key is in the window, and only in a semi-join.
    pub fn kept_by_sources(&self, table: Table) -> impl Iterator<Item = (Node, u64)> + '_ {
        let (site, query) = (&self.tables[table.index()], &self.query);
        let window = if query.mode == Mode::Stream { query.windows } else { query.tuples };
        let in_turn = window[table.index()].div_ceil(site.nodes.len().max(1) as u64);
        let sources = site.nodes.iter().filter(|_| query.sizes.ship() == Ship::Keys);
        sources.map(move |node| (*node, site.most_in_window.get(node).copied().unwrap_or(in_turn)))
    }

    /// The slots of a node. Each holds one tuple, or in a semi-join one key.
    #[inline]
    pub fn memory(&self, node: Node) -> u64 {
        let own = self.network.resources(node).memory;
        own.map_or(self.query.memory, |memory| self.query.sizes.slots(memory))
    }

    /// Whether all nodes have the same number of slots. It scans them if any has resources of its own.
    pub fn has_equal_memories(&self) -> bool {
        !self.network.has_resources()
            || self.network.nodes().all(|node| self.memory(node) == self.memory(0))
    }

    /// The tuples that these nodes can hold together.
    pub fn room(&self, nodes: impl IntoIterator<Item = Node>) -> u64 {
        nodes.into_iter().map(|node| self.memory(node)).fold(0, u64::saturating_add)
    }

    /// The coefficients of the cost. Its least size passes the network's where there is no room.
    pub fn workload(&self, stored: Stored) -> Workload {
        let mut workload = self.query.workload(stored);
        if self.network.has_resources() {
            let mut memories: Vec<u64> =
                self.network.nodes().map(|node| self.memory(node)).collect();
            memories.sort_unstable();
            let mut room = 0u64;
            let short = memories.iter().rev().take_while(|&&memory| {
                room = room.saturating_add(memory);
                room < workload.held
            });
            workload.least_size = short.count() + 1;
        }
        workload
    }

    /// Each choice of what to store that the network has room for. Planners try them all.
    pub fn workloads(&self) -> Vec<Workload> {
        let all = self.query.choices().iter().map(|&stored| self.workload(stored));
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
            for counts in [&mut site.readings, &mut site.most_in_window] {
                *counts =
                    counts.iter().filter_map(|(node, &n)| Some((renumber(node)?, n))).collect();
            }
        }
        Some((instance, kept))
    }

    fn check_capacity(&self) -> Result<(), InputError> {
        if self.query.memory == 0 {
            let bytes = self.query.sizes.slot_bytes();
            let advice = format!(
                "it counts tuples of energy.tuple_bytes, and is too small for one item of {bytes} \
                 bytes; raise it"
            );
            return Err(InputError::new("network.memory", advice));
        }
        if !self.workloads().is_empty() {
            return Ok(());
        }
        let Query { tuples, windows, .. } = self.query;
        let (key, subject, held) = match self.query.mode {
            Mode::Stream => ("window", "the two windows hold", windows[0] + windows[1]),
            Mode::Static => ("tuples", "the smaller table has", tuples[0].min(tuples[1])),
        };
        let nodes = self.network.node_count();
        let mut advice = format!(
            "{subject} {held} tuples, but the {nodes} connected nodes have room for {}; \
             lower {key} or raise network.memory",
            self.room(self.network.nodes())
        );
        if !self.left_out.is_empty() {
            let key = if self.network.is_unit_disk() { "radius" } else { "max_etx" };
            advice +=
                &format!(", or raise network.{key} to link {} more nodes", self.left_out.len());
        }
        Err(InputError::new(format!("query.r.{key}, query.s.{key}"), advice))
    }
}
