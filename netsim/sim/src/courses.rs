//! The ways that tuples and results take under one dataflow, worked out once.

use std::collections::{BTreeMap, HashMap};

use joinbench_model::dataflow::{Flow, Part};
use joinbench_model::{Dataflow, Network, Node, Subgraph, Table};

use crate::SimError;
use crate::limits::{MAX_ROUTE_HOPS, require_within};
use crate::topology::{Topology, WaysTo};
use crate::way::{Hop, Way};

/// The tree links kept at once. A large region joined in place has a tree for every source.
const MAX_KEPT_BRANCHES: usize = 1 << 22;

/// The ways of one part.
pub(crate) struct Courses<'a> {
    /// R's, then S's.
    pub(crate) tables: [Course<'a>; 2],
    /// By store: the way to the sink.
    pub(crate) outbound: Vec<Way>,
}

/// The ways of one table through one part.
pub(crate) struct Course<'a> {
    /// By source: the way to where a tuple enters.
    pub(crate) inbound: Vec<Way>,
    /// What it crosses from there, if anything.
    pub(crate) trees: Option<Trees<'a>>,
    pub(crate) homeward: Homeward,
}

/// The last stretch to each store. It starts at the entry or on the tree.
pub(crate) enum Homeward {
    Shared(Vec<Way>),
    /// By store, and then by source.
    BySource(Vec<Vec<Way>>),
}

impl Homeward {
    #[inline]
    pub(crate) fn way(&self, source: usize, store: usize) -> &Way {
        match self {
            Homeward::Shared(ways) => &ways[store],
            Homeward::BySource(ways) => &ways[store][source],
        }
    }
}

/// The courses of each part. Ways are found only from the sources that `is_used` by a part and a
/// table, given as places in their lists.
pub(crate) fn courses<'a>(
    topology: &'a Topology<'_>,
    dataflow: &'a Dataflow,
    is_used: &dyn Fn(usize, Table, usize) -> bool,
) -> Result<Vec<Courses<'a>>, SimError> {
    let mut to_sink = topology.ways_to(topology.intact.sink);
    let mut finder = Finder { topology, hops: 0, latest: None };
    let of_part = |(index, part): (usize, &'a Part)| {
        let outbound = part.stores.iter().map(|store| finder.counted(to_sink.from(store.node)));
        let outbound = outbound.collect::<Result<_, _>>()?;
        let [r, s] = Table::BOTH
            .map(|table| finder.course(part, table, &|source| is_used(index, table, source)));
        Ok(Courses { tables: [r?, s?], outbound })
    };
    dataflow.parts.iter().enumerate().map(of_part).collect()
}

/// Finds ways, within the limit on their total length.
struct Finder<'t, 'a> {
    topology: &'t Topology<'a>,
    hops: usize,
    /// The last search, since both tables often enter at one node.
    latest: Option<(Node, WaysTo<'t, 'a>)>,
}

impl<'t, 'a> Finder<'t, 'a> {
    fn course(
        &mut self,
        part: &'t Part,
        table: Table,
        is_used: &dyn Fn(usize) -> bool,
    ) -> Result<Course<'t>, SimError> {
        let (network, flow) = (&*self.topology.intact.network, &part.flows[table.index()]);
        let (entry, trees) = match flow {
            Flow::Flood { entry, over } => (*entry, Some(Trees::new(network, over))),
            Flow::Deal { entry, .. } => (Some(*entry), None),
            Flow::Direct | Flow::AtRest => (None, None),
        };
        let inbound = self.leaving_sources(table, entry, is_used)?;
        let homes =
            part.stores.iter().map(|store| (store.quotas[table.index()] > 0).then_some(store.node));
        let homeward = match flow {
            Flow::Direct => {
                let ways = |home: Option<Node>| match home {
                    Some(_) => self.leaving_sources(table, home, is_used),
                    None => Ok(Vec::new()),
                };
                Homeward::BySource(homes.map(ways).collect::<Result<_, _>>()?)
            }
            Flow::Deal { entry, over } => {
                let links = over.tree_from(*entry).into_iter();
                let parents: HashMap<Node, Node> = links.map(|[up, down]| (down, up)).collect();
                self.shared(homes, |_, home| descent(network, &parents, home))?
            }
            Flow::Flood { over, .. } => {
                self.shared(homes, |finder, home| match over.nodes().binary_search(&home) {
                    Ok(_) => Way::at(home),
                    Err(_) => finder.topology.cheapest_way(over.nodes(), home),
                })?
            }
            Flow::AtRest => self.shared(homes, |_, home| Way::at(home))?,
        };
        Ok(Course { inbound, trees, homeward })
    }

    /// By source: its way to `end`. Without one, a tuple stays at its source.
    fn leaving_sources(
        &mut self,
        table: Table,
        end: Option<Node>,
        is_used: &dyn Fn(usize) -> bool,
    ) -> Result<Vec<Way>, SimError> {
        if let Some(routes) = end.and_then(|end| self.topology.kept_routes(table, end)) {
            return routes.iter().map(|(way, _)| self.counted(way.clone())).collect();
        }
        let sources = self.topology.intact.sources(table);
        let way = |(place, &source): (usize, &Node)| {
            let way = match end {
                _ if !is_used(place) || !self.topology.has(source) => Way::default(),
                Some(end) => self.ways_to(end).from(source),
                None => Way::at(source),
            };
            self.counted(way)
        };
        sources.iter().enumerate().map(way).collect()
    }

    fn shared(
        &mut self,
        homes: impl Iterator<Item = Option<Node>>,
        find: impl Fn(&mut Self, Node) -> Way,
    ) -> Result<Homeward, SimError> {
        let way = |home: Option<Node>| {
            let way = home.map_or_else(Way::default, |home| find(self, home));
            self.counted(way)
        };
        homes.map(way).collect::<Result<_, _>>().map(Homeward::Shared)
    }

    fn ways_to(&mut self, end: Node) -> &mut WaysTo<'t, 'a> {
        self.latest.take_if(|(latest, _)| *latest != end);
        &mut self.latest.get_or_insert_with(|| (end, self.topology.ways_to(end))).1
    }

    fn counted(&mut self, way: Way) -> Result<Way, SimError> {
        self.hops += way.nodes().len().max(1);
        require_within(self.hops as f64, MAX_ROUTE_HOPS, "hops of distinct routes").map(|()| way)
    }
}

/// The way down a tree, from its root to `home`.
fn descent(network: &Network, parents: &HashMap<Node, Node>, home: Node) -> Way {
    let mut path: Vec<Node> =
        std::iter::successors(Some(home), |node| parents.get(node).copied()).collect();
    path.reverse();
    Way::new(network, &path)
}

/// The breadth-first trees of a subgraph, grown as they are needed.
pub(crate) struct Trees<'a> {
    network: &'a Network,
    over: &'a Subgraph,
    /// By root.
    kept: BTreeMap<u32, Vec<Hop>>,
    /// The latest tree for which there was no room.
    spare: Vec<Hop>,
}

impl<'a> Trees<'a> {
    fn new(network: &'a Network, over: &'a Subgraph) -> Self {
        Trees { network, over, kept: BTreeMap::new(), spare: Vec::new() }
    }

    /// Every link as parent and child, each after the link to its parent.
    #[inline]
    pub(crate) fn rooted_at(&mut self, root: u32) -> &[Hop] {
        if !self.kept.contains_key(&root) {
            let links = self.over.tree_from(root as Node).into_iter();
            self.spare = links.map(|[from, to]| Hop::new(self.network, from, to)).collect();
            if self.kept.len() * self.over.nodes().len() < MAX_KEPT_BRANCHES {
                self.kept.insert(root, std::mem::take(&mut self.spare));
            }
        }
        self.kept.get(&root).unwrap_or(&self.spare)
    }
}
