use std::sync::{Arc, OnceLock};

use joinbench_cost::{GeometricModel, score_with_tables};
use joinbench_model::{Instance, Network, Placement, RecordedKeys, Scenario};
use joinbench_routing::{HopTables, Router};

use crate::ReachCosts;

/// An instance with everything that planners share.
#[derive(Debug)]
#[non_exhaustive]
pub struct Problem {
    /// For the settings that an instance leaves out, such as the radio and the batteries.
    pub scenario: Scenario,
    /// The network and the query.
    pub instance: Instance,
    /// The instance's routes.
    pub router: Router,
    /// What the paper's planners minimise.
    pub geometry: GeometricModel,
    /// The keys of real readings that are joined on equality.
    pub keys: Option<Arc<RecordedKeys>>,
    hop_tables: OnceLock<HopTables>,
    reach_costs: OnceLock<ReachCosts>,
    fetch: OnceLock<f64>,
}

/// A clone shares the network, copies any hop tables and builds a router of its own.
impl Clone for Problem {
    fn clone(&self) -> Self {
        let (hop_tables, fetch) = (self.hop_tables.clone(), self.fetch.clone());
        Problem { hop_tables, fetch, ..self.with_instance(self.instance.clone()) }
    }
}

impl Problem {
    /// The instance alone says what the query is. Readings and estimates change its sizes, so the
    /// scenario's are made to follow.
    pub fn new(mut scenario: Scenario, instance: Instance) -> Self {
        scenario.query.selectivity = instance.query.selectivity;
        [scenario.query.r.tuples, scenario.query.s.tuples] = instance.query.tuples;
        let router = Router::of(&instance);
        let geometry = GeometricModel::new(&instance, &router);
        let (hop_tables, reach_costs, fetch) = Default::default();
        let keys = instance.keys().cloned();
        Problem { scenario, instance, router, geometry, keys, hop_tables, reach_costs, fetch }
    }

    /// The same scenario and readings on another instance, such as the survivors or an estimate.
    pub fn with_instance(&self, instance: Instance) -> Self {
        Problem { keys: self.keys.clone(), ..Problem::new(self.scenario.clone(), instance) }
    }

    /// The instance's network.
    pub fn network(&self) -> &Network {
        &self.instance.network
    }

    /// The hop tables. The first call builds them on all threads, so make it outside any parallel loop.
    pub fn hop_tables(&self) -> &HopTables {
        self.hop_tables.get_or_init(|| HopTables::new(&self.instance, &self.router))
    }

    /// As [`hop_tables`](Self::hop_tables), unless `watch` [gives up](HopTables::watched) on them.
    pub fn watched_hop_tables(&self, watch: impl FnMut(f64) -> bool) -> Option<&HopTables> {
        self.hop_tables.get().or_else(|| {
            let built = HopTables::watched(&self.instance, &self.router, watch)?;
            Some(self.hop_tables.get_or_init(|| built))
        })
    }

    /// The reach costs, which the first call builds from the [`hop_tables`](Self::hop_tables).
    pub fn reach_costs(&self) -> &ReachCosts {
        let hops = self.hop_tables();
        self.reach_costs.get_or_init(|| ReachCosts::new(&self.instance.network, &self.router, hops))
    }

    /// What a semi-join pays to [fetch](joinbench_cost::fetch) its tuples, and otherwise zero.
    /// Planners can ignore it, since the runner adds it to every cost and every bound.
    pub fn fetch(&self) -> f64 {
        *self.fetch.get_or_init(|| joinbench_cost::fetch(&self.instance, &self.router))
    }

    /// The cost of a valid placement, from the hop tables. Like every cost and bound that a planner
    /// works with, it leaves out a semi-join's fetch, which no plan can change.
    pub fn cost(&self, placement: &Placement) -> f64 {
        score_with_tables(&self.instance, self.hop_tables(), placement).total()
    }
}
