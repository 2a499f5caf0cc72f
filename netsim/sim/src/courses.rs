//! The ways that tuples and results take under one placement, worked out once.

use joinbench_model::{Instance, Network, Node, Placement, Table};

use crate::SimError;
use crate::limits::{MAX_ROUTE_HOPS, require_within};
use crate::storage::Member;
use crate::topology::Topology;

/// The tree links kept at once. A large region joined in place has a tree for every source.
const MAX_KEPT_BRANCHES: usize = 1 << 22;

/// The nodes from one node to another, both included. It is empty if there is no way.
pub(crate) type Way = Vec<u32>;

pub(crate) struct Courses {
    /// The region, ascending.
    pub(crate) members: Vec<u32>,
    /// By table and source: the way into the region, and the member at which it ends.
    pub(crate) inbound: [Vec<(Way, Member)>; 2],
    /// By member: the way to the sink.
    pub(crate) outbound: Vec<Way>,
    pub(crate) trees: Trees,
    /// By table: whether its tuples are on their nodes from the start, and never travel.
    pub(crate) at_rest: [bool; 2],
}

impl Courses {
    pub(crate) fn new(
        intact: &Instance,
        topology: Topology<'_>,
        placement: &Placement,
    ) -> Result<Courses, SimError> {
        let region = placement.region();
        let mut hops = 0;
        let mut ways = |starts: &[Node], end: Node| {
            let mut way_from = topology.ways_to(end);
            let counted = |&start: &Node| {
                let way = way_from(start);
                hops += way.len();
                require_within(hops as f64, MAX_ROUTE_HOPS, "hops of distinct routes").map(|()| way)
            };
            starts.iter().map(counted).collect::<Result<Vec<Way>, _>>()
        };
        let outbound = ways(region, intact.sink)?;
        let member = |node: Node| region.binary_search(&node).ok().map(|index| index as Member);
        let mut inbound = |table: Table| -> Result<Vec<(Way, Member)>, SimError> {
            let sources = intact.sources(table);
            let Some(entry) = placement.entry(table) else {
                let stay = |&node: &Node| member(node).map(|at| (vec![node as u32], at));
                return Ok(sources.iter().map(|source| stay(source).unwrap_or_default()).collect());
            };
            let root = member(entry).unwrap_or_default();
            Ok(ways(sources, entry)?.into_iter().map(|way| (way, root)).collect())
        };
        let is_at_rest = |table: Table| {
            placement.entry(table).is_none() && !placement.stored().holds(table.other())
        };
        Ok(Courses {
            members: region.iter().map(|&node| node as u32).collect(),
            inbound: [inbound(Table::R)?, inbound(Table::S)?],
            outbound,
            trees: Trees::new(&intact.network, region),
            at_rest: Table::BOTH.map(is_at_rest),
        })
    }
}

/// The breadth-first tree of the region from one member, taking neighbours in ascending order.
#[derive(Default)]
pub(crate) struct Tree {
    /// Every link as parent and child, in the order of the search.
    pub(crate) branches: Vec<[Member; 2]>,
    /// By member. The root is its own parent.
    pub(crate) parents: Vec<Member>,
}

/// The region's trees, grown as they are needed.
pub(crate) struct Trees {
    neighbours: Vec<Vec<Member>>,
    /// By root.
    kept: Vec<Option<Tree>>,
    room: usize,
    /// The latest tree for which there was no room.
    spare: Tree,
}

impl Trees {
    pub(crate) fn new(network: &Network, region: &[Node]) -> Trees {
        let inside = |&node: &Node| {
            let members = network.neighbours(node).filter_map(|to| region.binary_search(&to).ok());
            members.map(|member| member as Member).collect()
        };
        Trees {
            neighbours: region.iter().map(inside).collect(),
            kept: region.iter().map(|_| None).collect(),
            room: (MAX_KEPT_BRANCHES / region.len()).max(2),
            spare: Tree::default(),
        }
    }

    #[inline]
    pub(crate) fn rooted_at(&mut self, root: Member) -> &Tree {
        if self.kept[root as usize].is_none() {
            let tree = self.grow(root);
            if self.room == 0 {
                self.spare = tree;
            } else {
                self.room -= 1;
                self.kept[root as usize] = Some(tree);
            }
        }
        self.kept[root as usize].as_ref().unwrap_or(&self.spare)
    }

    fn grow(&self, root: Member) -> Tree {
        let mut parents = vec![Member::MAX; self.neighbours.len()];
        parents[root as usize] = root;
        let mut branches = Vec::with_capacity(parents.len());
        let (mut parent, mut expanded) = (root, 0);
        loop {
            for &child in &self.neighbours[parent as usize] {
                if parents[child as usize] == Member::MAX {
                    parents[child as usize] = parent;
                    branches.push([parent, child]);
                }
            }
            let Some(&[_, next]) = branches.get(expanded) else {
                return Tree { branches, parents };
            };
            (parent, expanded) = (next, expanded + 1);
        }
    }
}
