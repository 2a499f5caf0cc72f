//! What one arriving tuple does: travel, probe, and take its place.

use joinbench_model::{Dataflow, Instance, Table};

use crate::SimError;
use crate::dataflow_routes::PartRoutes;
use crate::medium::Medium;
use crate::storage::Storage;
use crate::tuples::{Pair, Tuples};
use crate::values::Id;

/// A join in progress.
pub(crate) struct Join<'a> {
    tuples: &'a Tuples,
    pub(crate) storage: Storage,
    /// The id of each table's next tuple.
    pub(crate) next: [Id; 2],
    /// By node of the current tuple's tree: whether it got there.
    reached: Vec<bool>,
}

impl<'a> Join<'a> {
    /// The start of the first round, with the preloaded tuples in store at no charge.
    pub(crate) fn new(
        instance: &Instance,
        tuples: &'a Tuples,
        dataflow: &Dataflow,
    ) -> Result<Self, SimError> {
        let mut storage = Storage::new(instance, tuples, dataflow)?;
        for table in Table::BOTH {
            for id in 0..tuples.preloaded[table.index()] {
                if let Some(home) = storage.admit(tuples, table, id) {
                    storage.put(table, id, tuples.value(table, id), home)?;
                }
            }
        }
        let reached = vec![false; instance.network.node_count()];
        Ok(Join { tuples, storage, next: tuples.preloaded, reached })
    }

    /// Plays the next tuple of `table`. `sink` gets each result that reaches the sink.
    pub(crate) fn arrive(
        &mut self,
        table: Table,
        routes: &mut [PartRoutes<'_>],
        medium: &mut impl Medium,
        sink: &mut impl FnMut(Table, Pair),
    ) -> Result<(), SimError> {
        let Join { tuples, storage, next, reached } = self;
        let id = next[table.index()];
        next[table.index()] += 1;
        let (value, source) = (tuples.value(table, id), tuples.origin(table, id));
        let (home, part) = (storage.admit(tuples, table, id), storage.partition.part(table, id));
        let PartRoutes { tables, outbound } = &mut routes[part];
        let routes = &mut tables[table.index()];
        let inbound = &routes.inbound[source];
        let Some(&entry) = inbound.nodes().last().filter(|_| medium.carry(inbound)) else {
            return Ok(());
        };
        if let Some(trees) = &mut routes.trees {
            reached[entry as usize] = true;
            medium.flood(trees.rooted_at(entry), reached);
            for range in tuples.predicate.partners(table, value).into_iter().flatten() {
                storage.probe(part, table.other(), range, reached, |member, partner| {
                    if medium.carry(&outbound[member]) {
                        sink(table, if table == Table::R { [id, partner] } else { [partner, id] });
                    }
                });
            }
        }
        let Some(home) = home else { return Ok(()) };
        let route = routes.homeward.route(source, home as usize);
        let is_at_start = |&start: &u32| routes.trees.is_none() || reached[start as usize];
        if route.nodes().first().is_some_and(is_at_start) && medium.carry(route) {
            storage.put(table, id, value, home)?;
        }
        Ok(())
    }
}
