//! The routes that tuples and results take under one dataflow, worked out once.

use std::collections::{BTreeMap, HashMap};

use joinbench_model::dataflow::{Flow, Part};
use joinbench_model::scenario::Ship;
use joinbench_model::{Dataflow, Network, Node, Subgraph, Table};

use crate::SimError;
use crate::fetch::FetchRoutes;
use crate::limits::{MAX_ROUTE_HOPS, require_within};
use crate::route::{Hop, Route};
use crate::topology::{RoutesTo, Topology};

/// The tree links kept at once. A large region joined in place has a tree for every source.
const MAX_KEPT_BRANCHES: usize = 1 << 22;

/// Every route that a round can use.
pub(crate) struct DataflowRoutes<'a> {
    pub(crate) parts: Vec<PartRoutes<'a>>,
    /// The routes between the sink and each source of each table. The lists are empty unless keys
    /// are shipped.
    pub(crate) fetch: [Vec<FetchRoutes>; 2],
}

/// The routes of one part.
pub(crate) struct PartRoutes<'a> {
    /// The routes of R, and then those of S.
    pub(crate) tables: [TableRoutes<'a>; 2],
    /// The route from each store to the sink.
    pub(crate) outbound: Vec<Route>,
}

/// The routes of one table through one part.
pub(crate) struct TableRoutes<'a> {
    /// The route from each source to where its tuples enter.
    pub(crate) inbound: Vec<Route>,
    /// What it crosses from there, if anything.
    pub(crate) trees: Option<Trees<'a>>,
    pub(crate) homeward: Homeward,
}

/// The last stretch to each store. It starts at the entry or on the tree.
pub(crate) enum Homeward {
    Shared(Vec<Route>),
    /// Each store has a route from each source.
    BySource(Vec<Vec<Route>>),
}

impl Homeward {
    #[inline]
    pub(crate) fn route(&self, source: usize, store: usize) -> &Route {
        match self {
            Homeward::Shared(routes) => &routes[store],
            Homeward::BySource(routes) => &routes[store][source],
        }
    }
}

/// Routes are found only from the sources that `is_used` by a part and a
/// table, given as places in their lists.
pub(crate) fn find_routes<'a>(
    topology: &'a Topology<'_>,
    dataflow: &'a Dataflow,
    is_used: &dyn Fn(usize, Table, usize) -> bool,
) -> Result<DataflowRoutes<'a>, SimError> {
    let mut to_sink = topology.routes_to(topology.intact.sink);
    let mut finder = Finder { topology, hops: 0, latest: None };
    let of_part = |(index, part): (usize, &'a Part)| {
        let outbound = part.stores.iter().map(|store| finder.counted(to_sink.from(store.node)));
        let outbound = outbound.collect::<Result<_, _>>()?;
        let [r, s] = Table::BOTH
            .map(|table| finder.table_routes(part, table, &|source| is_used(index, table, source)));
        Ok(PartRoutes { tables: [r?, s?], outbound })
    };
    let parts = dataflow.parts.iter().enumerate().map(of_part).collect::<Result<_, SimError>>()?;
    let [r, s] = Table::BOTH.map(|table| finder.fetch_routes(table, &mut to_sink));
    Ok(DataflowRoutes { parts, fetch: [r?, s?] })
}

/// Finds routes, within the limit on their total length.
struct Finder<'t, 'a> {
    topology: &'t Topology<'a>,
    hops: usize,
    /// The last search, since both tables often enter at one node.
    latest: Option<(Node, RoutesTo<'t, 'a>)>,
}

impl<'t, 'a> Finder<'t, 'a> {
    fn table_routes(
        &mut self,
        part: &'t Part,
        table: Table,
        is_used: &dyn Fn(usize) -> bool,
    ) -> Result<TableRoutes<'t>, SimError> {
        let (network, flow) = (&*self.topology.intact.network, &part.flows[table.index()]);
        let trees = match flow {
            Flow::Flood { over, .. } => Some(Trees::new(network, over)),
            _ => None,
        };
        let inbound = self.leaving_sources(table, flow.entry(), is_used)?;
        let homes =
            part.stores.iter().map(|store| (store.quotas[table.index()] > 0).then_some(store.node));
        let homeward = match flow {
            Flow::Direct => {
                let routes = |home: Option<Node>| match home {
                    Some(_) => self.leaving_sources(table, home, is_used),
                    None => Ok(Vec::new()),
                };
                Homeward::BySource(homes.map(routes).collect::<Result<_, _>>()?)
            }
            Flow::Deal { entry, over } => {
                let links = over.tree_from(*entry).into_iter();
                let parents: HashMap<Node, Node> = links.map(|[up, down]| (down, up)).collect();
                self.shared(homes, |_, home| descent(network, &parents, home))?
            }
            Flow::Flood { over, .. } => {
                self.shared(homes, |finder, home| match over.nodes().binary_search(&home) {
                    Ok(_) => Route::at(home),
                    Err(_) => finder.topology.cheapest_route(over.nodes(), home),
                })?
            }
            Flow::AtRest => self.shared(homes, |_, home| Route::at(home))?,
        };
        Ok(TableRoutes { inbound, trees, homeward })
    }

    fn fetch_routes(
        &mut self,
        table: Table,
        to_sink: &mut RoutesTo<'_, '_>,
    ) -> Result<Vec<FetchRoutes>, SimError> {
        let instance = self.topology.intact;
        let sources = instance.sources(table).iter();
        let asked = sources.filter(|_| instance.query.sizes.ship() == Ship::Keys);
        let pairs: Vec<[Node; 2]> = asked.map(|&source| [instance.sink, source]).collect();
        let requests = self.topology.routes(&pairs);
        let routes = |(request, &[_, source]): (Route, &[Node; 2])| {
            let answer = self.counted(to_sink.from(source))?;
            Ok(FetchRoutes { request: self.counted(request)?, answer })
        };
        requests.into_iter().zip(&pairs).map(routes).collect()
    }

    /// The route from each source to `end`. Without an end, a tuple stays at its source.
    fn leaving_sources(
        &mut self,
        table: Table,
        end: Option<Node>,
        is_used: &dyn Fn(usize) -> bool,
    ) -> Result<Vec<Route>, SimError> {
        if let Some(routes) = end.and_then(|end| self.topology.kept_routes(table, end)) {
            return routes.iter().map(|(route, _)| self.counted(route.clone())).collect();
        }
        let sources = self.topology.intact.sources(table);
        let route = |(place, &source): (usize, &Node)| {
            let route = match end {
                _ if !is_used(place) || !self.topology.has(source) => Route::default(),
                Some(end) => self.routes_to(end).from(source),
                None => Route::at(source),
            };
            self.counted(route)
        };
        sources.iter().enumerate().map(route).collect()
    }

    fn shared(
        &mut self,
        homes: impl Iterator<Item = Option<Node>>,
        find: impl Fn(&mut Self, Node) -> Route,
    ) -> Result<Homeward, SimError> {
        let route = |home: Option<Node>| {
            let route = home.map_or_else(Route::default, |home| find(self, home));
            self.counted(route)
        };
        homes.map(route).collect::<Result<_, _>>().map(Homeward::Shared)
    }

    fn routes_to(&mut self, end: Node) -> &mut RoutesTo<'t, 'a> {
        self.latest.take_if(|(latest, _)| *latest != end);
        &mut self.latest.get_or_insert_with(|| (end, self.topology.routes_to(end))).1
    }

    fn counted(&mut self, route: Route) -> Result<Route, SimError> {
        if self.topology.is_due() {
            return Err(SimError::Stopped);
        }
        self.hops += route.nodes().len().max(1);
        require_within(self.hops as f64, MAX_ROUTE_HOPS, "hops of distinct routes").map(|()| route)
    }
}

/// The route down a tree, from its root to `home`.
fn descent(network: &Network, parents: &HashMap<Node, Node>, home: Node) -> Route {
    let mut path: Vec<Node> =
        std::iter::successors(Some(home), |node| parents.get(node).copied()).collect();
    path.reverse();
    Route::new(network, &path)
}

/// The breadth-first trees of a subgraph, grown as they are needed.
pub(crate) struct Trees<'a> {
    network: &'a Network,
    over: &'a Subgraph,
    /// The tree from each root that has been asked for.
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
