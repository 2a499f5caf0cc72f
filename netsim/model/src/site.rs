//! From the places that a scenario names to nodes of the largest component.

use std::collections::HashMap;

use joinbench_geometry::Point;

use crate::scenario::{Place, TableSpec};
use crate::{InputError, Network, Node};

/// A place that the user named, and the nodes that stand for it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// The point asked for, or the mean position of the nodes listed.
    pub requested: Point,
    /// Ascending. Empty only after failures.
    pub nodes: Vec<Node>,
    /// How far the place moved to reach a node: zero if its disk held any.
    pub moved: f64,
    /// How many of the place's own nodes are outside the largest component.
    pub left_out: usize,
    /// Whether all of them are, so that the nearest connected node stands in.
    pub is_cut_off: bool,
}

/// A network, and its largest component in ascending order. Sites are numbered as in the component.
pub(crate) struct Locator<'a> {
    pub(crate) whole: &'a Network,
    pub(crate) kept: &'a [Node],
}

impl Locator<'_> {
    /// A node named by id stands for itself, even where an earlier node shares its position.
    pub(crate) fn sink(&self, place: &Place) -> Result<Site, InputError> {
        let key = "query.sink";
        let (point, named) = self.locate(place, key)?;
        let own = named.unwrap_or_else(|| self.whole.nearest(point));
        Ok(self.moved_to_its_node(self.site(point, &[own], key)?))
    }

    pub(crate) fn table(&self, spec: &TableSpec, key: &str) -> Result<Site, InputError> {
        let whole = self.whole;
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
        let (centre, named) = self.locate(&spec.center, &centre_key)?;
        if !whole.has_positions() {
            let advice = "a disk needs the nodes' positions; list the sources as nodes instead";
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

    /// The connected ones of a place's `own` nodes, or else the connected node nearest to it.
    fn site(&self, requested: Point, own: &[Node], key: &str) -> Result<Site, InputError> {
        let nodes: Vec<Node> =
            own.iter().filter_map(|node| self.kept.binary_search(node).ok()).collect();
        let (left_out, is_cut_off) = (own.len() - nodes.len(), nodes.is_empty());
        let mut site = Site { requested, nodes, moved: 0.0, left_out, is_cut_off };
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

    /// A place's point, and the node if it names one.
    fn locate(&self, place: &Place, key: &str) -> Result<(Point, Option<Node>), InputError> {
        let advice = match place {
            Place::Node { node: id } => {
                let node = self.whole.find(id).ok_or_else(|| self.unknown(id, key))?;
                return Ok((self.whole.position(node), Some(node)));
            }
            _ if !self.whole.has_positions() => {
                "the nodes have no positions; give { node = \"17\" }, or network.file"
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
