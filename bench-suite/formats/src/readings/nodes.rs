//! From the ids in a file to the instance's nodes.

use std::collections::HashSet;

use joinbench_model::{Instance, Node};

use crate::ids::IdIndex;
use crate::table::{Row, TextTable};

pub(super) struct Nodes<'a> {
    pub instance: &'a Instance,
    by_id: IdIndex<'a>,
}

impl<'a> Nodes<'a> {
    pub fn of(instance: &'a Instance) -> Self {
        let network = &instance.network;
        Nodes { instance, by_id: IdIndex::new(network.nodes().map(|node| network.id(node))) }
    }

    pub fn count(&self) -> usize {
        self.by_id.count()
    }

    /// A column with gaps is often saved as floats, which turns node 7 into "7.0".
    pub fn find(&self, id: &str, table: &TextTable) -> Option<Node> {
        let respelt = || self.by_id.find(&table.number(id).ok()??.to_string());
        self.by_id.find(id).or_else(respelt)
    }

    /// Whether a row repeats the `given` names, or without them is mostly distinct ids.
    pub fn are_listed_in(&self, row: &Row, given: Option<&[String]>) -> bool {
        let cells = row.cells.iter().map(|cell| &**cell).filter(|cell| !cell.is_empty());
        if let Some(names) = given {
            return cells.eq(names.iter().map(String::as_str));
        }
        let ids: HashSet<&str> = cells.filter(|id| self.by_id.has_exactly(id)).collect();
        row.width() > 1 && 2 * ids.len() > row.width()
    }

    pub fn has_any_in(&self, row: &Row) -> bool {
        row.cells.iter().any(|cell| self.by_id.has_exactly(cell))
    }

    pub fn is_source(&self, node: Node) -> bool {
        self.instance.tables.iter().any(|site| site.nodes.binary_search(&node).is_ok())
    }
}
