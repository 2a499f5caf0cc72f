use joinbench_model::{Node, Table};
use serde::Serialize;

/// The job that a stage does for its table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum StageKind {
    /// Tuples go from their sources to the part's entry.
    Entry,
    /// Tuples cross the tree that reaches every store of the other table.
    Tree,
    /// Tuples go to the nodes that store them.
    Home,
    /// Results go to the sink from the nodes that store this table.
    Results,
    /// In a semi-join, the sink asks the sources for the tuples that have a match.
    Request,
    /// In a semi-join, the sources send those tuples to the sink.
    Fetch,
}

/// One step in the journey of a table's items through one part of a plan.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stage {
    /// The job that the stage does.
    pub kind: StageKind,
    /// The table that it does it for.
    pub table: Table,
    /// The part of the plan, counted from 0. A semi-join's requests and fetches belong to no part.
    pub part: Option<usize>,
    /// The bytes of data in one item.
    pub item_bytes: u64,
    /// The items that share one frame.
    pub items_per_frame: u64,
    /// The frames that one item is split into.
    pub frames_per_item: u64,
    /// What one item counts for in a cost, on a link that costs 1.
    pub weight: f64,
    /// The earlier stages that set this one off. A flow starts when one of them delivers an item
    /// at the flow's first node. If there are none, it starts when a tuple arrives at its source.
    pub after: Vec<usize>,
    /// For results, the stage that brought the stored tuples, unless they never had to move.
    pub stored_by: Option<usize>,
    /// The flows, each of which carries some items.
    pub flows: Vec<Flow>,
}

/// Items that take the same way.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Flow {
    /// The expected number of items in a round.
    pub items: f64,
    /// The way that each of them takes.
    #[serde(flatten)]
    pub way: Way,
}

/// The links that each item of a flow crosses.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Way {
    /// An item is delivered at the last node only.
    Route {
        /// The nodes in order. One node alone means that the item stays where it is.
        route: Vec<Node>,
    },
    /// An item is delivered at every node.
    Tree {
        /// The node where it starts.
        root: Node,
        /// Each link as parent and child. A link comes after the one that reaches its parent.
        tree: Vec<[Node; 2]>,
    },
}

impl Way {
    /// The node where an item starts.
    pub fn start(&self) -> Node {
        match self {
            Way::Route { route } => route[0],
            Way::Tree { root, .. } => *root,
        }
    }

    /// Each link as sender and receiver.
    pub fn links(&self) -> impl Iterator<Item = [Node; 2]> + '_ {
        let (route, tree): (&[Node], &[[Node; 2]]) = match self {
            Way::Route { route } => (route, &[]),
            Way::Tree { tree, .. } => (&[], tree),
        };
        route.windows(2).map(|hop| [hop[0], hop[1]]).chain(tree.iter().copied())
    }

    pub(crate) fn link_count(&self) -> usize {
        match self {
            Way::Route { route } => route.len() - 1,
            Way::Tree { tree, .. } => tree.len(),
        }
    }
}
