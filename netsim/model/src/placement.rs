use crate::{Instance, Node, OpenPlanError, Stored, Table};

/// Which rules a placement follows. Lower bounds hold for [`Class::InNetwork`] only.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Class {
    /// Each table is routed to an entry of a connected region.
    InNetwork,
    /// The region contains this table's sources, so the table has no entry.
    InPlace(Table),
    /// The sink has unlimited memory and joins everything itself.
    BaseStation,
}

/// The nodes that compute the join, and where each table enters them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Placement {
    region: Vec<Node>,
    entries: [Option<Node>; 2],
    stored: Stored,
    class: Class,
}

/// Why a placement cannot compute the join. Nodes are named by id.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PlacementError {
    /// The region has no node.
    #[error("the region is empty")]
    Empty,
    /// A number past the network's nodes.
    #[error("node number {0} is not in the network")]
    UnknownNode(Node),
    /// Two nodes, by id, that no path within the region joins.
    #[error("the region is not connected: node {0} cannot reach node {1} inside it")]
    Disconnected(String, String),
    /// Too few nodes, where memories are equal.
    #[error("the region has {size} nodes, but holding {held} tuples takes {least_size}")]
    TooSmall {
        /// The nodes that it has.
        size: usize,
        /// The tuples to store.
        held: u64,
        /// The nodes that those take.
        least_size: usize,
    },
    /// A table's entry, by id, is not in the region.
    #[error("the entry of {0}, node {1}, is outside the region")]
    EntryOutside(Table, String),
    /// A source of a table in place, by id, is not in the region.
    #[error("{0} has no entry, so the region must contain its sources, but node {1} is outside")]
    SourceOutside(Table, String),
    /// The query's mode does not allow storing this.
    #[error("stored is \"{}\", but a stream stores \"both\" and a static join \"r\" or \"s\"", .0.name())]
    WrongStored(Stored),
    /// A base station's region is not the sink alone.
    #[error("a base station must be the sink")]
    NotTheSink,
    /// The region's unequal memories add up to less than it must hold.
    #[error("the region's nodes have room for {room} tuples, but it must hold {held}")]
    NoRoom {
        /// The sum of the memories.
        room: u64,
        /// The tuples to hold.
        held: u64,
    },
    /// An open plan could lose a result, or overfills a node.
    #[error(transparent)]
    Open(#[from] OpenPlanError),
}

impl Placement {
    /// An in-network placement. `entries` lists R's, then S's. A repeated node counts once.
    pub fn new(region: Vec<Node>, entries: [Node; 2], stored: Stored) -> Self {
        Placement::of_class(region, entries.map(Some), stored, Class::InNetwork)
    }

    /// A region that contains `table`'s sources. The other table enters at `entry`.
    pub fn in_place(region: Vec<Node>, table: Table, entry: Node, stored: Stored) -> Self {
        let entries = Table::BOTH.map(|each| (each != table).then_some(entry));
        Placement::of_class(region, entries, stored, Class::InPlace(table))
    }

    /// The sink alone, with unlimited memory.
    pub fn base_station(sink: Node, stored: Stored) -> Self {
        Placement::of_class(vec![sink], [Some(sink); 2], stored, Class::BaseStation)
    }

    fn of_class(
        mut region: Vec<Node>,
        entries: [Option<Node>; 2],
        stored: Stored,
        class: Class,
    ) -> Self {
        region.sort_unstable();
        region.dedup();
        Placement { region, entries, stored, class }
    }

    /// The nodes of the region in ascending order, without repeats.
    pub fn region(&self) -> &[Node] {
        &self.region
    }

    /// Whether a node is in the region.
    pub fn contains(&self, node: Node) -> bool {
        self.region.binary_search(&node).is_ok()
    }

    /// The node at which a table enters the region, or `None` if the table is joined in place.
    pub fn entry(&self, table: Table) -> Option<Node> {
        self.entries[table.index()]
    }

    /// What it keeps in the nodes' memory.
    pub fn stored(&self) -> Stored {
        self.stored
    }

    /// Which kind of plan it is, and so whether bounds hold for it.
    pub fn class(&self) -> Class {
        self.class
    }

    /// The same placement under another numbering of the nodes.
    pub fn renumbered(&self, number: impl Fn(Node) -> Node) -> Placement {
        let region = self.region.iter().map(|&node| number(node)).collect();
        Placement::of_class(
            region,
            self.entries.map(|entry| entry.map(&number)),
            self.stored,
            self.class,
        )
    }

    /// Checks that the region is connected, has room, and is entered from inside.
    pub fn validate(&self, instance: &Instance) -> Result<(), PlacementError> {
        let network = &instance.network;
        let name = |node: Node| network.id(node).to_owned();
        let mut mentioned = self.region.iter().chain(self.entries.iter().flatten());
        if let Some(&node) = mentioned.find(|&&node| node >= network.node_count()) {
            return Err(PlacementError::UnknownNode(node));
        }
        let &first = self.region.first().ok_or(PlacementError::Empty)?;
        if !instance.query.choices().contains(&self.stored) {
            return Err(PlacementError::WrongStored(self.stored));
        }
        if self.class == Class::BaseStation {
            return if first == instance.sink { Ok(()) } else { Err(PlacementError::NotTheSink) };
        }
        for table in Table::BOTH {
            let outside = |&node: &Node| !self.contains(node);
            if let Some(entry) = self.entry(table).filter(outside) {
                return Err(PlacementError::EntryOutside(table, name(entry)));
            }
            if self.entry(table).is_none()
                && let Some(source) = instance.sources(table).iter().copied().find(outside)
            {
                return Err(PlacementError::SourceOutside(table, name(source)));
            }
        }
        let (mut is_reached, mut pending) = (vec![false; self.region.len()], vec![first]);
        is_reached[0] = true;
        while let Some(node) = pending.pop() {
            pending.extend(network.neighbours(node).filter(|other| {
                let place = self.region.binary_search(other);
                place.is_ok_and(|place| !std::mem::replace(&mut is_reached[place], true))
            }));
        }
        if let Some(stray) = is_reached.iter().position(|is| !is).map(|place| self.region[place]) {
            return Err(PlacementError::Disconnected(name(first), name(stray)));
        }
        let held = instance.query.workload(self.stored).held;
        let (size, room) = (self.region.len(), instance.room(self.region.iter().copied()));
        if room < held && instance.has_equal_memories() {
            let least_size = instance.workload(self.stored).least_size;
            return Err(PlacementError::TooSmall { size, held, least_size });
        } else if room < held {
            return Err(PlacementError::NoRoom { room, held });
        }
        Ok(())
    }
}
