//! What one arriving tuple does: travel, probe, and take its place.

use joinbench_model::{Dataflow, Message, Table};

use crate::SimError;
use crate::dataflow_routes::{DataflowRoutes, PartRoutes};
use crate::fetch::Fetcher;
use crate::medium::{Cargo, Medium};
use crate::simulator::Simulator;
use crate::storage::Storage;
use crate::tuples::{Pair, Tuples};
use crate::values::Id;

/// So many tuples arrive between two looks at the clock.
pub(crate) const ARRIVALS_PER_CHECK: u32 = 16;

/// A join in progress.
pub(crate) struct Join<'a> {
    tuples: &'a Tuples,
    pub(crate) storage: Storage,
    /// The id of each table's next tuple.
    pub(crate) next: [Id; 2],
    /// Whether the current tuple got to each node of its tree.
    reached: Vec<bool>,
    /// A tuple of R, a tuple of S and a result.
    cargo: [Cargo; 3],
    /// Only a semi-join has one.
    fetcher: Option<Fetcher>,
}

impl<'a> Join<'a> {
    /// The start of the first round, with the preloaded tuples in store at no charge.
    pub(crate) fn new(
        simulator: Simulator<'_>,
        tuples: &'a Tuples,
        dataflow: &Dataflow,
    ) -> Result<Self, SimError> {
        let instance = simulator.instance;
        let mut storage = Storage::new(instance, tuples, dataflow)?;
        for table in Table::BOTH {
            for id in 0..tuples.preloaded[table.index()] {
                if id % ARRIVALS_PER_CHECK == 0 {
                    simulator.go_on()?;
                }
                if let Some(home) = storage.admit(tuples, table, id) {
                    storage.put(table, id, tuples.value(table, id), home)?;
                }
            }
        }
        let reached = vec![false; instance.network.node_count()];
        let messages = [Message::Tuple(Table::R), Message::Tuple(Table::S), Message::Result];
        let cargo = messages.map(|message| simulator.cargo(message));
        let fetcher = Fetcher::new(simulator, tuples);
        Ok(Join { tuples, storage, next: tuples.preloaded, reached, cargo, fetcher })
    }

    /// The tuples of each table that the sink has fetched.
    pub(crate) fn fetched(&self) -> [u64; 2] {
        self.fetcher.as_ref().map_or([0; 2], |fetcher| fetcher.fetched)
    }

    /// Plays the next tuple of `table`. `sink` gets each result that is whole at the sink.
    pub(crate) fn arrive(
        &mut self,
        table: Table,
        DataflowRoutes { parts, fetch }: &mut DataflowRoutes<'_>,
        medium: &mut impl Medium,
        sink: &mut impl FnMut(Table, Pair),
    ) -> Result<(), SimError> {
        let Join { tuples, storage, next, reached, cargo, fetcher } = self;
        let id = next[table.index()];
        next[table.index()] += 1;
        let (value, source) = (tuples.value(table, id), tuples.origin(table, id));
        let (home, part) = (storage.admit(tuples, table, id), storage.partition.part(table, id));
        let PartRoutes { tables, outbound } = &mut parts[part];
        let routes = &mut tables[table.index()];
        let inbound = &routes.inbound[source];
        medium.select(cargo[table.index()]);
        let Some(&entry) = inbound.nodes().last().filter(|_| medium.carry(inbound)) else {
            return Ok(());
        };
        if let Some(trees) = &mut routes.trees {
            reached[entry as usize] = true;
            medium.flood(trees.rooted_at(entry), reached);
            for range in tuples.predicate.partners(table, value).into_iter().flatten() {
                storage.probe(part, table.other(), range, reached, |member, partner| {
                    let pair = if table == Table::R { [id, partner] } else { [partner, id] };
                    medium.select(cargo[2]);
                    if medium.carry(&outbound[member])
                        && fetcher
                            .as_mut()
                            .is_none_or(|it| it.assemble(tuples, pair, fetch, medium))
                    {
                        sink(table, pair);
                    }
                });
            }
        }
        let Some(home) = home else { return Ok(()) };
        let route = routes.homeward.route(source, home as usize);
        let is_at_start = |&start: &u32| routes.trees.is_none() || reached[start as usize];
        medium.select(cargo[table.index()]);
        if route.nodes().first().is_some_and(is_at_start) && medium.carry(route) {
            storage.put(table, id, value, home)?;
        }
        Ok(())
    }
}
