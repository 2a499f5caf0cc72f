//! One round, tuple by tuple.

use joinbench_model::{Dataflow, Plan, Table};

use crate::SimError;
use crate::central::Audit;
use crate::dataflow_routes::{DataflowRoutes, PartRoutes, find_routes};
use crate::join::{ARRIVALS_PER_CHECK, Join};
use crate::limits::{MAX_HOPS, MAX_RESULTS, require_within};
use crate::medium::{Lossy, Medium, Perfect, Persistent, UniformLoss};
use crate::partition::Partition;
use crate::route::Route;
use crate::simulator::{Round, Simulator};
use crate::tuples::{Pair, Tuples};

/// The tuples that a round brings from each source of each table to each part, indexed by part
/// first.
type Demand = Vec<[Vec<u32>; 2]>;

impl Simulator<'_> {
    /// Plays the first round of a plan, tuple by tuple and hop by hop. `observe` sees each result at
    /// the sink. A shape is laid out again if nodes fail during the round.
    ///
    /// It is an error if the sink gets a pair that the central join lacks, or if it misses one
    /// although nothing was lost.
    pub fn play(
        &self,
        tuples: &Tuples,
        plan: &Plan,
        mut observe: impl FnMut(Pair),
    ) -> Result<Round, SimError> {
        let Simulator { scenario, instance, .. } = *self;
        let first = &self.lay_out(plan)?[0].arrangement;
        first.validate(instance)?;
        require_within(tuples.results as f64, MAX_RESULTS, "results")?;
        let dataflow = Dataflow::new(instance, first);
        let mut join = Join::new(*self, tuples, &dataflow)?;
        let demand = self.demand(tuples, &join.storage.partition, dataflow.parts.len());
        let is_used =
            |part: usize, table: Table, source: usize| demand[part][table.index()][source] > 0;
        let topology = self.intact();
        let mut routes = find_routes(&topology, &dataflow, &is_used)?;
        let (failures, split) = (&scenario.failures, instance.query.sizes.most_frames());
        let hops = hops(tuples, &dataflow, &demand, &mut routes.parts);
        require_within(hops * split as f64 * failures.mean_attempts(), MAX_HOPS, "hops")?;

        let mut audit = Audit::new(tuples);
        let mut sink = |prober, pair| {
            audit.receive(prober, pair);
            observe(pair);
        };
        let round = if failures.events.iter().any(|event| event.at < 1.0) {
            self.round_with_failures(tuples, plan, sink)?
        } else {
            let mut links = Perfect::new(instance.network.node_count());
            let mut dropped = 0;
            let tables = (0..tuples.steps()).map(|step| tuples.table_at(step, dataflow.stored));
            let has_costs = !instance.network.has_unit_costs();
            if failures.link_loss > 0.0 || has_costs && failures.limits_attempts() {
                let mut lossy = Lossy::new(links, failures, instance.seed);
                if has_costs || split > 1 {
                    self.play_arrivals(tables, &mut join, &mut routes, &mut lossy, &mut sink)?;
                } else {
                    let mut uniform = UniformLoss(&mut lossy);
                    self.play_arrivals(tables, &mut join, &mut routes, &mut uniform, &mut sink)?;
                }
                (links, dropped) = (lossy.inner, lossy.dropped);
            } else if has_costs || split > 1 {
                let mut persistent = Persistent::new(links, instance.seed);
                self.play_arrivals(tables, &mut join, &mut routes, &mut persistent, &mut sink)?;
                links = persistent.inner;
            } else {
                self.play_arrivals(tables, &mut join, &mut routes, &mut links, &mut sink)?;
            }
            self.round_of(links, &join, dropped, 0)
        };
        let anything_lost = round.dropped > 0 || round.failed > 0 || round.overflowed > 0;
        Ok(Round { results: audit.finish(anything_lost)?, ..round })
    }

    /// What a round did. Its count of results is left at 0.
    pub(crate) fn round_of(
        &self,
        links: Perfect,
        join: &Join<'_>,
        dropped: u64,
        failed: usize,
    ) -> Round {
        Round {
            tuple_hops: links.standard_frames() / self.scenario.energy.frames_per_tuple() as f64,
            frames: links.frames,
            fetched: join.fetched(),
            results: 0,
            dropped,
            failed,
            overflowed: join.storage.overflowed,
        }
    }

    fn play_arrivals(
        &self,
        tables: impl Iterator<Item = Table>,
        join: &mut Join<'_>,
        routes: &mut DataflowRoutes<'_>,
        medium: &mut impl Medium,
        sink: &mut impl FnMut(Table, Pair),
    ) -> Result<(), SimError> {
        for (arrival, table) in (0..).zip(tables) {
            if arrival % ARRIVALS_PER_CHECK == 0 {
                self.go_on()?;
            }
            join.arrive(table, routes, medium, sink)?;
        }
        Ok(())
    }

    fn demand(&self, tuples: &Tuples, partition: &Partition, parts: usize) -> Demand {
        let none = Table::BOTH.map(|table| vec![0; self.instance.sources(table).len()]);
        let mut demand = vec![none; parts];
        for table in Table::BOTH {
            for id in tuples.ids_of_round(table) {
                demand[partition.part(table, id)][table.index()][tuples.origin(table, id)] += 1;
            }
        }
        demand
    }
}

/// About how many transmissions of a tuple a round takes, if none is given up.
fn hops(
    tuples: &Tuples,
    dataflow: &Dataflow,
    demand: &Demand,
    routes: &mut [PartRoutes<'_>],
) -> f64 {
    let mut hops = 0.0;
    for ((part, demand), routes) in dataflow.parts.iter().zip(demand).zip(routes) {
        let outbound = routes.outbound.iter().map(Route::cost).sum::<f64>();
        hops += part.share * tuples.results as f64 * outbound / part.stores.len().max(1) as f64;
        for (table, routes) in routes.tables.iter_mut().enumerate() {
            let Some(source) = demand[table].iter().position(|&tuples| tuples > 0) else {
                continue;
            };
            // What follows the entry is taken to be the same for every source.
            let rooted = routes.trees.as_mut().zip(routes.inbound[source].nodes().last());
            let tree = rooted.into_iter().flat_map(|(trees, &entry)| trees.rooted_at(entry));
            let homes = part.stores.iter().enumerate().filter(|(_, store)| store.quotas[table] > 0);
            let homeward = homes.map(|(member, store)| {
                store.shares[table] * routes.homeward.route(source, member).cost()
            });
            let onward = tree.map(|hop| f64::from(hop.cost)).sum::<f64>() + homeward.sum::<f64>();
            let inbound = routes.inbound.iter().zip(&demand[table]);
            hops += inbound
                .map(|(route, &tuples)| f64::from(tuples) * (route.cost() + onward))
                .sum::<f64>();
        }
    }
    hops
}
