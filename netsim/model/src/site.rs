//! From the places that a scenario names to nodes of the largest component.

use std::collections::{BTreeMap, HashMap};

use joinbench_geometry::Point;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::scenario::{Place, TableSpec};
use crate::{InputError, LeastCosts, Network, Node, Table};

/// Random places have a stream of the seed to themselves, so they do not disturb the field.
const PLACES_STREAM: u64 = 8;

/// A place that the user named, and the nodes that stand for it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// The point asked for, or the mean position of the nodes listed.
    pub requested: Point,
    /// The nodes in ascending order. Only failures can leave none.
    pub nodes: Vec<Node>,
    /// How far the place moved to reach a node: zero if its disk held any.
    pub moved: f64,
    /// How many of the place's own nodes are outside the largest component.
    pub left_out: usize,
    /// Whether all of them are, so that the nearest connected node stands in.
    pub is_cut_off: bool,
    /// How many real readings each node has. It is empty where the nodes are equally busy.
    pub readings: BTreeMap<Node, u64>,
    /// The most real readings that each node has in the table's window at one time.
    pub(crate) most_in_window: BTreeMap<Node, u64>,
}

/// A network, and its largest component in ascending order. Sites are numbered as in the component.
pub(crate) struct Locator<'a> {
    whole: &'a Network,
    kept: &'a [Node],
    /// The nodes that stand for a random centre of R, a random centre of S and a random sink.
    drawn: [Node; 3],
}

impl<'a> Locator<'a> {
    /// All three places are always drawn, so fixing one of them does not move the others. They are
    /// different nodes, if the component has three.
    pub(crate) fn new(whole: &'a Network, kept: &'a [Node], seed: u64) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(PLACES_STREAM);
        let mut drawn = Vec::new();
        while drawn.len() < 3 {
            let node = kept[rng.random_range(0..kept.len() as u32) as usize];
            if !drawn.contains(&node) || drawn.len() >= kept.len() {
                drawn.push(node);
            }
        }
        Locator { whole, kept, drawn: [drawn[0], drawn[1], drawn[2]] }
    }

    /// A node named by id stands for itself, even where an earlier node shares its position.
    pub(crate) fn sink(&self, place: &Place) -> Result<Site, InputError> {
        let key = "query.sink";
        let (point, named) = self.locate(place, self.drawn[2], key)?;
        let own = named.unwrap_or_else(|| self.whole.nearest(point));
        Ok(self.moved_to_its_node(self.site(point, &[own], key)?))
    }

    pub(crate) fn table(&self, spec: &TableSpec, table: Table) -> Result<Site, InputError> {
        let (whole, key) = (self.whole, ["query.r", "query.s"][table.index()]);
        if let Some(ids) = &spec.nodes {
            let key = format!("{key}.nodes");
            let by_id: HashMap<&str, Node> = whole.nodes().map(|n| (whole.id(n), n)).collect();
            let find =
                |id: &String| by_id.get(id.as_str()).copied().ok_or_else(|| self.unknown(id, &key));
            let mut own = ids.iter().map(find).collect::<Result<Vec<Node>, _>>()?;
            own.sort_unstable();
            own.dedup();
            let sum = own.iter().fold(Point::ORIGIN, |sum, &node| sum + whole.position(node));
            return self.site(sum / own.len() as f64, &own, &key);
        }
        let centre_key = format!("{key}.center");
        let (centre, named) = self.locate(&spec.center, self.drawn[table.index()], &centre_key)?;
        if let Some(count) = spec.sources {
            let middle = named.unwrap_or_else(|| whole.nearest(centre));
            return self.grown(self.site(centre, &[middle], &centre_key)?, count, key);
        }
        if !whole.has_positions() {
            let advice = "a disk needs the nodes' positions; give a number of sources instead";
            let own = named.filter(|_| spec.radius == 0.0);
            let own = own.ok_or_else(|| InputError::new(format!("{key}.radius"), advice))?;
            return self.site(centre, &[own], &centre_key);
        }
        let inside = |&node: &Node| whole.position(node).distance(centre) <= spec.radius;
        let own: Vec<Node> = whole.nodes().filter(inside).collect();
        if own.is_empty() {
            return Ok(self.moved_to_its_node(self.site(centre, &[whole.nearest(centre)], key)?));
        }
        self.site(centre, &own, key)
    }

    /// Widens a site of one node to the `count` nodes that it reaches most cheaply.
    fn grown(&self, site: Site, count: usize, key: &str) -> Result<Site, InputError> {
        if count > self.kept.len() {
            let advice = format!("only {} nodes are connected; give fewer", self.kept.len());
            return Err(InputError::new(format!("{key}.sources"), advice));
        }
        let nearest = LeastCosts::new(self.whole, &[self.kept[site.nodes[0]]]).take(count);
        let mut nodes: Vec<Node> =
            nearest.filter_map(|node| self.kept.binary_search(&node).ok()).collect();
        nodes.sort_unstable();
        Ok(Site { nodes, ..site })
    }

    /// The connected ones of a place's `own` nodes, or else the connected node nearest to it.
    fn site(&self, requested: Point, own: &[Node], key: &str) -> Result<Site, InputError> {
        let nodes: Vec<Node> =
            own.iter().filter_map(|node| self.kept.binary_search(node).ok()).collect();
        let (left_out, is_cut_off) = (own.len() - nodes.len(), nodes.is_empty());
        let (readings, most_in_window) = Default::default();
        let mut site =
            Site { requested, nodes, moved: 0.0, left_out, is_cut_off, readings, most_in_window };
        if !is_cut_off {
            return Ok(site);
        }
        if !self.whole.has_positions() {
            let advice = format!(
                "node {:?} is cut off from the largest component, of {} nodes; \
                 name one of those, such as {:?}, or raise network.max_etx",
                self.whole.id(own[0]),
                self.kept.len(),
                self.whole.id(self.kept[0]),
            );
            return Err(InputError::new(key, advice));
        }
        let distances =
            self.kept.iter().map(|&node| self.whole.position(node).distance_squared(requested));
        site.nodes
            .extend(distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(node, _)| node));
        Ok(self.moved_to_its_node(site))
    }

    fn moved_to_its_node(&self, site: Site) -> Site {
        Site {
            moved: self.whole.position(self.kept[site.nodes[0]]).distance(site.requested),
            ..site
        }
    }

    /// A place's point, and the node if it names one. `drawn` stands for a random place.
    fn locate(
        &self,
        place: &Place,
        drawn: Node,
        key: &str,
    ) -> Result<(Point, Option<Node>), InputError> {
        let advice = match place {
            Place::Random => return Ok((self.whole.position(drawn), Some(drawn))),
            Place::Node { node: id } => {
                let node = self.whole.find(id).ok_or_else(|| self.unknown(id, key))?;
                return Ok((self.whole.position(node), Some(node)));
            }
            _ if !self.whole.has_positions() => {
                "the nodes have no positions; give { node = \"17\" }, \"random\" or network.file"
            }
            Place::Point(point) => return Ok((*point, None)),
            Place::Geographic { .. } => {
                "lat and lon need a position file with latitudes and longitudes; give [x, y]"
            }
            Place::Absent => "this key is missing",
        };
        Err(InputError::new(key, advice))
    }

    fn unknown(&self, id: &str, key: &str) -> InputError {
        let like = self.whole.id(0);
        InputError::new(key, format!("no node has the id {id:?}; ids look like {like:?}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Deployment, Instance, Link, Routing, Scenario};

    /// Nodes 1 to 6 form a ring whose link from 1 to 2 costs 3, and node 0 is cut off.
    fn ring(seed: u64, change: impl Fn(&mut Scenario)) -> Result<Instance, InputError> {
        let mut deployment = Deployment::unplaced((0..7).map(|id| id.to_string()).collect());
        let link = |a| Link::new([a, a % 6 + 1], if a == 1 { 3.0 } else { 1.0 });
        deployment.links = Some((1..=6).map(link).collect());
        let mut scenario = Scenario::default();
        let Scenario { network, query, .. } = &mut scenario;
        (network.seed, network.routing, network.memory) = (seed, Routing::Etx, 8000);
        query.sink = Place::Random;
        for table in [&mut query.r, &mut query.s] {
            (table.center, table.radius) = (Place::Random, 0.0);
        }
        change(&mut scenario);
        Instance::new(&scenario, deployment)
    }

    #[test]
    fn random_places_are_three_connected_nodes_and_every_triple_occurs() {
        let places = |seed| {
            let instance = ring(seed, |_| {}).unwrap();
            [instance.sources(Table::R)[0], instance.sources(Table::S)[0], instance.sink]
        };
        let triples: std::collections::HashSet<_> = (0..1500).map(places).collect();
        assert!(triples.iter().all(|[r, s, sink]| r != s && r != sink && s != sink));
        assert_eq!(triples.len(), 6 * 5 * 4);
        let fix_sink =
            |scenario: &mut Scenario| scenario.query.sink = Place::Node { node: "1".into() };
        assert_eq!(ring(9, fix_sink).unwrap().tables, ring(9, |_| {}).unwrap().tables);
    }

    #[test]
    fn a_count_of_sources_takes_the_cheapest_to_reach() {
        let round_node_1 = |count| {
            ring(1, |scenario| {
                scenario.query.r.center = Place::Node { node: "1".into() };
                scenario.query.r.sources = Some(count);
            })
        };
        let instance = round_node_1(3).unwrap();
        let ids = instance.sources(Table::R).iter().map(|&node| instance.network.id(node));
        assert_eq!(ids.collect::<Vec<_>>(), ["1", "5", "6"]);
        assert_eq!(round_node_1(7).unwrap_err().key, "query.r.sources");
    }
}
