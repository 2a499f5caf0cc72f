//! An open plan of one part, under construction.

use std::collections::BTreeMap;

use joinbench_model::{Arrangement, Node, OpenFlow, OpenPart, OpenPlan, Stored, Table};

/// Two trees, and the stores that have been placed on them so far.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    pub(crate) stored: Stored,
    /// R's, then S's.
    pub(crate) trees: [Tree; 2],
    pub(crate) stores: BTreeMap<Node, [u64; 2]>,
    /// An estimate of what a round of it costs, at the prices that it was built for.
    pub(crate) price: f64,
}

/// Each node, and its parent. The entry is its own.
#[derive(Clone, Debug)]
pub(crate) struct Tree {
    entry: Node,
    parents: BTreeMap<Node, Node>,
}

impl Draft {
    pub(crate) fn tree(&self, table: Table) -> &Tree {
        &self.trees[table.index()]
    }

    /// The nodes that store `table`.
    pub(crate) fn homes(&self, table: Table) -> Vec<Node> {
        let homes = self.stores.iter().filter(|(_, quotas)| quotas[table.index()] > 0);
        homes.map(|(&node, _)| node).collect()
    }

    /// Gives `table` a new tree, and takes away the other table's stores, which lay on the old one.
    pub(crate) fn replace_tree(&mut self, table: Table, tree: Tree) {
        self.trees[table.index()] = tree;
        self.stores.values_mut().for_each(|quotas| quotas[table.other().index()] = 0);
        self.stores.retain(|_, quotas| *quotas != [0; 2]);
    }

    pub(crate) fn arrangement(&self) -> Arrangement {
        let flows = self.trees.each_ref().map(|tree| {
            let links = tree.parents.iter().filter(|(child, parent)| child != parent);
            OpenFlow::new(tree.entry, links.map(|(&child, &parent)| [parent, child]).collect())
        });
        let part = OpenPart::new(1.0, self.stores.clone(), flows);
        Arrangement::Open(OpenPlan::new(self.stored, vec![part]))
    }
}

impl Tree {
    /// A path, which starts at the entry.
    pub(crate) fn along(path: &[Node]) -> Tree {
        let links = path.windows(2).map(|hop| (hop[1], hop[0]));
        Tree { entry: path[0], parents: links.chain([(path[0], path[0])]).collect() }
    }

    pub(crate) fn contains(&self, node: Node) -> bool {
        self.parents.contains_key(&node)
    }

    pub(crate) fn attach(&mut self, child: Node, parent: Node) {
        self.parents.insert(child, parent);
    }
}
