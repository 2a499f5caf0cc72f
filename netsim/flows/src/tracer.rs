//! From a dataflow to its stages.

use std::collections::HashMap;
use std::iter::successors;

use joinbench_cost::nearest_on_tree;
use joinbench_model::dataflow::{self, Part};
use joinbench_model::{Dataflow, Instance, Message, Node, Stop, Table};
use joinbench_routing::Router;

use crate::{Flow, Stage, StageKind, Way};

/// Why a plan's stages were not written out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TraceError {
    /// The routes and trees have more links in all than the limit, which this holds.
    #[error("a plan's routes and trees may have {0} links in all, and these have more")]
    TooLong(usize),
    /// The work was cancelled or ran out of time.
    #[error("the plan's routes were not traced, because the run was stopped")]
    Stopped,
}

/// The stages of a valid plan, each after those that set it off. Their routes and trees may have
/// `most_links` links in all.
pub fn trace(
    instance: &Instance,
    router: &Router,
    dataflow: &Dataflow,
    most_links: usize,
    stop: &Stop,
) -> Result<Vec<Stage>, TraceError> {
    let mut tracer = Tracer { instance, router, stop, most_links, links: 0, stages: Vec::new() };
    let query = &instance.query;
    let found = query.found(dataflow.stored).map(|found| found / tracer.weight(Message::Result));
    let mut results = Vec::new();
    for (number, part) in dataflow.parts.iter().enumerate() {
        let [r, s] = Table::BOTH.map(|table| tracer.carry(part, (table, Some(number))));
        let carried = [r?, s?];
        for table in Table::BOTH.into_iter().filter(|table| found[table.index()] > 0.0) {
            let stores = scaled(homes(part, table), part.share * found[table.index()]);
            let flows = tracer.gather(stores, instance.sink)?;
            let probes = carried[table.other().index()].tree;
            let stage = tracer.push(StageKind::Results, (table, Some(number)), probes, flows);
            tracer.stages[stage].stored_by = carried[table.index()].home;
            results.push(stage);
        }
    }
    Table::BOTH.into_iter().try_for_each(|table| tracer.fetch(table, &results))?;
    Ok(tracer.stages)
}

/// A table, and the number of the part that a stage carries it for.
type Owner = (Table, Option<usize>);

/// The stages that take a table over its tree and to its homes, where it has them.
#[derive(Clone, Copy, Default)]
struct Carried {
    tree: Option<usize>,
    home: Option<usize>,
}

struct Tracer<'a> {
    instance: &'a Instance,
    router: &'a Router,
    stop: &'a Stop,
    most_links: usize,
    links: usize,
    stages: Vec<Stage>,
}

impl Tracer<'_> {
    /// Adds the stages of one table's tuples in one part.
    fn carry(&mut self, part: &Part, owner: Owner) -> Result<Carried, TraceError> {
        let table = owner.0;
        let tuples = part.share * self.instance.query.tuples[table.index()] as f64;
        let sources = scaled(self.instance.source_shares(table), tuples);
        let (mut carried, mut to_homes) = (Carried::default(), Vec::new());
        let homes = scaled(homes(part, table), tuples);
        let after = match &part.flows[table.index()] {
            dataflow::Flow::AtRest => None,
            dataflow::Flow::Direct => {
                for (home, items) in homes {
                    let starts = scaled(self.instance.source_shares(table), items);
                    to_homes.extend(self.gather(starts, home)?);
                }
                None
            }
            dataflow::Flow::Deal { entry, over } => {
                let links = over.tree_from(*entry).into_iter();
                let parents: HashMap<_, _> = links.map(|[parent, child]| (child, parent)).collect();
                for (home, items) in homes {
                    let upward = successors(Some(home), |node| parents.get(node).copied());
                    let mut route: Vec<Node> = upward.collect();
                    route.reverse();
                    to_homes.push(self.flow(items, Way::Route { route })?);
                }
                Some(self.enter(owner, sources, *entry)?)
            }
            dataflow::Flow::Flood { entry, over } => {
                let (entered, roots) = match *entry {
                    Some(entry) => {
                        (Some(self.enter(owner, sources, entry)?), vec![(entry, tuples)])
                    }
                    None => (None, sources.collect()),
                };
                let tree = |(root, items)| {
                    self.flow(items, Way::Tree { root, tree: over.tree_from(root) })
                };
                let trees = roots.into_iter().map(tree).collect::<Result<_, _>>()?;
                carried.tree = Some(self.push(StageKind::Tree, owner, entered, trees));
                for (home, items) in homes {
                    let exit = nearest_on_tree(self.router, over.nodes(), home);
                    to_homes.extend(self.gather(exit.map(|(exit, _)| (exit, items)), home)?);
                }
                carried.tree
            }
        };
        if !to_homes.is_empty() {
            carried.home = Some(self.push(StageKind::Home, owner, after, to_homes));
        }
        Ok(carried)
    }

    fn enter(
        &mut self,
        owner: Owner,
        sources: impl Iterator<Item = (Node, f64)>,
        entry: Node,
    ) -> Result<usize, TraceError> {
        let flows = self.gather(sources, entry)?;
        Ok(self.push(StageKind::Entry, owner, None, flows))
    }

    /// Adds a semi-join's requests for the tuples of a table that have a match, and the answers.
    fn fetch(&mut self, table: Table, results: &[usize]) -> Result<(), TraceError> {
        let (sink, fetched) = (self.instance.sink, self.instance.query.fetched()[table.index()]);
        if fetched == 0.0 {
            return Ok(());
        }
        let sources = scaled(self.instance.source_shares(table), fetched);
        let mut requests = Vec::new();
        for (source, items) in sources.clone() {
            requests.extend(self.gather([(sink, items)], source)?);
        }
        let asked = self.push(StageKind::Request, (table, None), results.iter().copied(), requests);
        let answers = self.gather(sources, sink)?;
        self.push(StageKind::Fetch, (table, None), Some(asked), answers);
        Ok(())
    }

    /// The routes of some items from each of `starts` to `end`.
    fn gather(
        &mut self,
        starts: impl IntoIterator<Item = (Node, f64)>,
        end: Node,
    ) -> Result<Vec<Flow>, TraceError> {
        // Most homes are on their trees, and setting up a search takes time on a large network.
        let (router, mut routes) = (self.router, None);
        let route = |(start, items): (Node, f64)| {
            let route = match start == end {
                true => Some(vec![end]),
                false => routes.get_or_insert_with(|| router.to(end)).path(start),
            };
            self.flow(items, Way::Route { route: route.expect("the network is connected") })
        };
        starts.into_iter().map(route).collect()
    }

    fn flow(&mut self, items: f64, way: Way) -> Result<Flow, TraceError> {
        self.links += way.link_count();
        if self.links > self.most_links {
            return Err(TraceError::TooLong(self.most_links));
        }
        if self.stop.is_due() { Err(TraceError::Stopped) } else { Ok(Flow { items, way }) }
    }

    fn weight(&self, message: Message) -> f64 {
        self.instance.query.sizes.of(message).weight
    }

    /// Adds a stage, and returns its place among the stages.
    fn push(
        &mut self,
        kind: StageKind,
        (table, part): Owner,
        after: impl IntoIterator<Item = usize>,
        flows: Vec<Flow>,
    ) -> usize {
        let size = self.instance.query.sizes.of(match kind {
            StageKind::Entry | StageKind::Tree | StageKind::Home => Message::Tuple(table),
            StageKind::Results => Message::Result,
            StageKind::Request => Message::Request,
            StageKind::Fetch => Message::Answer(table),
        });
        self.stages.push(Stage {
            kind,
            table,
            part,
            item_bytes: size.bytes,
            items_per_frame: size.items_per_frame,
            frames_per_item: size.frames,
            weight: size.weight,
            after: after.into_iter().collect(),
            stored_by: None,
            flows,
        });
        self.stages.len() - 1
    }
}

/// The stores of a part, each with its share of the part's tuples of a table.
fn homes(part: &Part, table: Table) -> impl Iterator<Item = (Node, f64)> + Clone {
    part.stores.iter().map(move |store| (store.node, store.shares[table.index()]))
}

/// Turns nodes' shares into their items, and leaves out the nodes that have none.
fn scaled(
    shares: impl Iterator<Item = (Node, f64)> + Clone,
    items: f64,
) -> impl Iterator<Item = (Node, f64)> + Clone {
    shares.map(move |(node, share)| (node, share * items)).filter(|&(_, items)| items > 0.0)
}
