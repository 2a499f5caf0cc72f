//! The pairs of trees that the search starts from.

use joinbench_model::{Instance, LeastCosts, Node};
use joinbench_planner::{Growth, Problem, Search};
use joinbench_routing::hop_distances;
use rayon::prelude::*;

use crate::demand::Demand;
use crate::legs::Legs;
use crate::trees::{Candidate, Trees};

/// Makes each warm start into two equal trees, and builds `count` more pairs, which it shares among
/// the ways of storing.
pub(crate) fn all(problem: &Problem, search: &Search, count: usize) -> Vec<Candidate> {
    problem.reach_costs();
    let demand = |stored| Demand::new(&problem.instance.query, stored);
    let regions = search.warm_starts().iter().map(|placement| {
        Trees::new(demand(placement.stored()), [0, 1].map(|_| placement.region().to_vec()))
    });
    let mut starts: Vec<Candidate> = regions.filter_map(|trees| trees.evaluate(problem)).collect();
    let mut kinds = Vec::new();
    for demand in problem.instance.workloads().iter().map(|workload| demand(workload.stored)) {
        let direct = (0..2).find(|&table| demand.may_go_direct(table));
        kinds.push((demand, direct));
        // By least-cost routes, no way home through an entry is cheaper than the direct one.
        kinds.extend(direct.filter(|_| !problem.router.is_least_cost()).map(|_| (demand, None)));
    }
    for &(demand, direct) in &kinds {
        let is_late = search.should_stop();
        if is_late && !starts.is_empty() {
            break;
        }
        let builder = Builder::new(problem, demand, direct);
        let junctions = builder.junctions(if is_late { 1 } else { count.div_ceil(kinds.len()) });
        search.count(junctions.len() as u64);
        let build = |&junction: &Node| builder.trees_at(junction).evaluate(problem);
        starts.par_extend(junctions.par_iter().filter_map(build));
    }
    starts
}

struct Builder<'a> {
    instance: &'a Instance,
    demand: Demand,
    /// A table that goes direct has no legs.
    legs: [Option<Legs<'a>>; 2],
}

impl<'a> Builder<'a> {
    fn new(problem: &'a Problem, demand: Demand, direct: Option<usize>) -> Self {
        let legs = |table: usize| {
            (direct != Some(table)).then(|| Legs::new(problem, &demand, table, direct.is_some()))
        };
        let legs = rayon::join(|| legs(0), || legs(1)).into();
        Builder { instance: &problem.instance, demand, legs }
    }

    /// Nodes where both legs can end cheaply.
    ///
    /// The legs' costs leave out the ways home, which shorten as the legs close up on their way to
    /// the sink. So half are the best at even steps from the best of all to the sink. The others
    /// are the best that lie some way from those already chosen.
    fn junctions(&self, count: usize) -> Vec<Node> {
        let network = &*self.instance.network;
        let legs = || self.legs.iter().flatten();
        let costs: Vec<f64> =
            network.nodes().map(|node| legs().map(|legs| legs.cost(node)).sum()).collect();
        let mut ranked: Vec<Node> = network.nodes().collect();
        ranked.sort_by(|&a, &b| costs[a].total_cmp(&costs[b]));

        // A leg's homes lie half its length from its end on average, so no more can be saved.
        let size = legs().map(|legs| legs.size).max().unwrap_or(1) as f64;
        let dearest = costs[ranked[0]] + self.demand.tuples.iter().sum::<f64>() * size / 2.0;
        let levels = hop_distances(network, &[self.instance.sink]);
        let hopeful = ranked.iter().take_while(|&&node| costs[node] <= dearest);
        let (top, steps) = (levels[ranked[0]] as usize, count.div_ceil(2));
        let bottom = hopeful.map(|&node| levels[node] as usize).fold(top, usize::min);
        let mut chosen: Vec<Node> = (0..steps)
            .map(|step| top - (top - bottom) * step / (steps - 1).max(1))
            .filter_map(|level| ranked.iter().copied().find(|&node| levels[node] as usize == level))
            .collect();
        chosen.dedup();

        while chosen.len() < count {
            let mut apart = LeastCosts::new(network, &chosen);
            let Some(&next) = ranked.iter().find(|&&node| apart.cost(node) > size / 8.0) else {
                break;
            };
            chosen.push(next);
        }
        chosen
    }

    /// Makes trees of both legs to a junction, and grows them until they have room.
    fn trees_at(&self, junction: Node) -> Trees {
        let (instance, demand) = (self.instance, &self.demand);
        let mut taken = vec![false; instance.network.node_count()];
        let mut growths = [0, 1].map(|table| {
            let legs = self.legs[table].as_ref()?;
            let price = move |node: Node, way: f64| {
                let filled = (instance.memory(node) as f64 * legs.size as f64
                    / demand.held[1 - table] as f64)
                    .min(1.0);
                demand.tuples[table] * way / filled.max(1e-9) + legs.prices[node]
            };
            Some(Growth::new(&instance.network, &legs.walk_to(junction, &mut taken), price))
        });
        let nodes = |growths: &[Option<Growth<'_, _>>; 2]| {
            growths
                .each_ref()
                .map(|growth| growth.as_ref().map_or(Vec::new(), |growth| growth.nodes().to_vec()))
        };
        let mut shortfall = Shortfall::new(instance, demand, &Trees::new(*demand, nodes(&growths)));
        while let Some((table, must_be_free)) = shortfall.neediest() {
            let is_wanted = |node: Node| {
                instance.memory(node) > 0 && !(must_be_free && shortfall.is_taken[node])
            };
            let Some(added) = growths[table].as_mut().and_then(|growth| growth.grow(is_wanted))
            else {
                break;
            };
            added.iter().for_each(|&node| shortfall.add(table, node));
        }
        Trees::new(*demand, nodes(&growths))
    }
}

/// The room that growing trees still lack.
struct Shortfall<'a> {
    instance: &'a Instance,
    /// Each tree must have room for the other table.
    of_tree: [u64; 2],
    /// Each tree should have that room on the nodes that it reached first.
    of_own: [u64; 2],
    /// Together they must have room for both.
    of_both: u64,
    is_taken: Vec<bool>,
}

impl<'a> Shortfall<'a> {
    fn new(instance: &'a Instance, demand: &Demand, trees: &Trees) -> Self {
        let ([r, s], is_taken) = (demand.held, vec![false; instance.network.node_count()]);
        let mut shortfall =
            Shortfall { instance, of_tree: [s, r], of_own: [s, r], of_both: r + s, is_taken };
        for table in 0..2 {
            trees.nodes[table].iter().for_each(|&node| shortfall.add(table, node));
        }
        shortfall
    }

    fn add(&mut self, table: usize, node: Node) {
        let memory = self.instance.memory(node);
        self.of_tree[table] = self.of_tree[table].saturating_sub(memory);
        if !std::mem::replace(&mut self.is_taken[node], true) {
            self.of_own[table] = self.of_own[table].saturating_sub(memory);
            self.of_both = self.of_both.saturating_sub(memory);
        }
    }

    /// The tree to grow next, and whether it must be by a node that is on neither.
    fn neediest(&self) -> Option<(usize, bool)> {
        if self.of_both > 0 {
            return Some((usize::from(self.of_own[1] > self.of_own[0]), true));
        }
        (0..2).find(|&table| self.of_tree[table] > 0).map(|table| (table, false))
    }
}
