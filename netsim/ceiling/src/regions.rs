//! The regions that are no open plans, and that the bounds on open plans therefore miss.
//!
//! There are two kinds. A table that is joined *in place* enters the region at each of its own
//! sources, where an open plan has one entry. A static table that a region stores is dealt down the
//! region's tree, where an open plan would route it. Call a table *flooded* if each of its tuples
//! crosses the whole region, as it does whenever the other table is stored.
//!
//! # The bound on all regions of a kind
//!
//! A tuple reaches each node that finds its results. A flooded tuple also reaches every source of
//! the table in place. It pays at least the price of the dearest of those journeys, so a round
//! costs at least the mean over the stores v, weighted by their results, of
//!
//! ```text
//! meet(v) = Σ over T of N_T·max(reach_T(v), reach_T(j) for the sources j in place) + J·route(v, Q)
//! ```
//!
//! A store's share of the results is at most its memory over the smallest stored table, and the
//! bound fills the nodes in the order of meet(v) up to that share.
//!
//! # The bound on the regions that contain a set
//!
//! A flooded tuple takes one hop into every node of the region but the one where it enters. So the
//! cheapest hops into the set's nodes, the cheapest entry and the cheapest results add up to a bound
//! that can only grow with the set. The search tries each connected set that this leaves open.

use joinbench_model::dataflow::Flow;
use joinbench_model::{Arrangement, LeastCosts, Mode, Node, Placement, Stop, Stored, Table};
use joinbench_pairs::Costs;

use crate::route_table::MAX_SEARCHED_NODES;
use crate::{RouteTable, WearModel};

/// The most steps that the search of one kind may take, and the steps that a node counts for when
/// a set is tried and when it is priced exactly.
const MAX_STEPS: u64 = 30_000_000;
const STEPS_TO_TRY: u64 = 10;
const STEPS_TO_PRICE: u64 = 500;

pub(crate) struct Regions<'a> {
    table: &'a RouteTable<'a>,
    costs: &'a Costs<'a>,
    /// For each node, the price of each hop into it and the sender, cheapest first.
    hops_in: Vec<Vec<(f64, Node)>>,
}

/// The regions that store the same tables, and have the same table in place or none.
#[derive(Clone, Copy)]
struct Kind {
    stored: Stored,
    in_place: Option<Table>,
}

impl<'a> Regions<'a> {
    pub(crate) fn new(table: &'a RouteTable, costs: &'a Costs) -> Self {
        let into = |to: Node| {
            let links = costs.network().links(to);
            let mut hops: Vec<_> =
                links.map(|(from, cost)| (costs.hop(from, to, cost), from)).collect();
            hops.sort_by(|a, b| a.0.total_cmp(&b.0));
            hops
        };
        Regions { table, costs, hops_in: costs.network().nodes().map(into).collect() }
    }

    /// Returns a price that none of these regions is below, which is at most `cutoff`, and the
    /// cheapest region found below the cutoff. The search's steps are taken from `work`.
    pub(crate) fn cheapest(
        &self,
        cutoff: f64,
        work: &mut u64,
        stop: &Stop,
    ) -> (f64, Option<Placement>) {
        let (mut bound, mut best) = (cutoff, (cutoff, None));
        for kind in self.kinds() {
            let least = self.least_of_kind(kind);
            if least >= best.0 {
                continue;
            }
            let allowed = MAX_STEPS.min(*work);
            let mut search = Search::new(self, kind, &mut best, allowed, stop);
            let is_complete = search.run().is_some();
            *work -= allowed - search.steps;
            bound = bound.min(if is_complete { best.0 } else { least });
        }
        (bound, best.1)
    }

    /// A stream with one source in place is an open plan, and no ceiling holds for a static table
    /// that is stored in place.
    fn kinds(&self) -> Vec<Kind> {
        let instance = self.table.instance;
        let is_static = instance.query.mode == Mode::Static;
        let kinds = instance.workloads().into_iter().flat_map(|workload| {
            [None, Some(Table::R), Some(Table::S)]
                .map(|in_place| Kind { stored: workload.stored, in_place })
        });
        let is_new = |kind: &Kind| match kind.in_place {
            None => is_static,
            Some(table) if is_static => !kind.stored.holds(table),
            Some(table) => instance.sources(table).len() > 1,
        };
        kinds.filter(is_new).collect()
    }

    fn least_of_kind(&self, kind: Kind) -> f64 {
        let (instance, costs) = (self.table.instance, self.costs);
        let required = kind.in_place.map_or(&[][..], |table| instance.sources(table));
        let mut meet = vec![0.0; self.hops_in.len()];
        for table in Table::BOTH {
            let visited = if kind.stored.holds(table.other()) { required } else { &[] };
            let mut add = |share: f64, reach: &[f64]| {
                let tuples = share * instance.query.sent()[table.index()];
                let furthest = visited.iter().map(|&node| reach[node]).fold(0.0, f64::max);
                meet.iter_mut()
                    .zip(reach)
                    .for_each(|(sum, own)| *sum += tuples * own.max(furthest));
            };
            if kind.in_place != Some(table) {
                add(1.0, costs.reach(table));
                continue;
            }
            for (source, share) in instance.source_shares(table) {
                let step = |from, to, cost| costs.hop(from, to, cost);
                add(
                    share,
                    &LeastCosts::priced(costs.network(), [(source, 0.0)], step).into_costs(),
                );
            }
        }
        self.with_results(kind, &meet)
    }

    /// The least mean, over the stores, of `meet` and the price of the results.
    fn with_results(&self, kind: Kind, meet: &[f64]) -> f64 {
        let (instance, to_sink) = (self.table.instance, self.costs.to_sink());
        let (found, held) = (instance.query.found(kind.stored), instance.query.held(kind.stored));
        let price = |node: Node| (meet[node] + (found[0] + found[1]) * to_sink[node], node);
        let mut nodes: Vec<(f64, Node)> = (0..meet.len()).map(price).collect();
        nodes.sort_by(|a, b| a.0.total_cmp(&b.0));
        let smallest = held.into_iter().filter(|&tuples| tuples > 0).min().unwrap_or(1) as f64;
        let (mut left, mut total) = (1.0f64, 0.0);
        for (price, node) in nodes {
            let share = left.min(instance.memory(node) as f64 / smallest);
            (left, total) = (left - share, total + share * price);
        }
        total
    }

    /// The cheapest placement on `nodes`, as the simulator would play it, and its price.
    fn place(&self, kind: Kind, nodes: Vec<Node>) -> (f64, Placement) {
        let (instance, costs) = (self.table.instance, self.costs);
        let placement = |entries: [Node; 2]| match kind.in_place {
            None => Placement::new(nodes.clone(), entries, kind.stored),
            Some(table) => Placement::in_place(
                nodes.clone(),
                table,
                entries[table.other().index()],
                kind.stored,
            ),
        };
        let any_entries = Arrangement::Region(placement([nodes[0]; 2]));
        let part = WearModel::dataflow(instance, &any_entries).parts.remove(0);
        let hop = |[from, to]: [Node; 2]| {
            costs.hop(from, to, costs.network().link_cost(from, to).expect("a tree has only links"))
        };
        let (mut total, mut entries, mut depths) =
            (0.0, [nodes[0]; 2], vec![0.0; self.hops_in.len()]);
        for table in Table::BOTH {
            let index = table.index();
            let mean = |prices: &[f64]| -> f64 {
                part.stores.iter().map(|store| store.shares[index] * prices[store.node]).sum()
            };
            let mut crossing = |root: Node| match &part.flows[index] {
                Flow::Flood { over, .. } => over.tree_from(root).into_iter().map(hop).sum(),
                Flow::Deal { over, .. } => {
                    depths[root] = 0.0;
                    over.tree_from(root)
                        .into_iter()
                        .for_each(|link| depths[link[1]] = depths[link[0]] + hop(link));
                    mean(&depths)
                }
                Flow::Direct | Flow::AtRest => unreachable!("these regions send both tables"),
            };
            let each: f64 = if kind.in_place == Some(table) {
                instance.source_shares(table).map(|(source, share)| share * crossing(source)).sum()
            } else {
                let ways =
                    nodes.iter().map(|&node| (costs.entries(table)[node] + crossing(node), node));
                let (price, entry) =
                    ways.min_by(|a, b| a.0.total_cmp(&b.0)).expect("it has a node");
                entries[index] = entry;
                price
            };
            let results = instance.query.found(kind.stored)[index] * mean(costs.to_sink());
            total += instance.query.sent()[index] * each + results;
        }
        (total, placement(entries))
    }
}

/// The search through the connected sets of one kind. A set is a mask of bits.
struct Search<'a> {
    regions: &'a Regions<'a>,
    kind: Kind,
    best: &'a mut (f64, Option<Placement>),
    steps: u64,
    stop: &'a Stop,
    /// The sources of the table in place.
    required: u64,
    /// For each node, the flooded tuples that do not start there.
    heard: Vec<f64>,
    /// The least price of the results, and of a table that is dealt.
    fixed: f64,
    /// The tables that are flooded from an entry.
    entering: Vec<Table>,
}

impl<'a> Search<'a> {
    fn new(
        regions: &'a Regions,
        kind: Kind,
        best: &'a mut (f64, Option<Placement>),
        steps: u64,
        stop: &'a Stop,
    ) -> Self {
        let (instance, nodes) = (regions.table.instance, regions.hops_in.len());
        let (mut heard, mut dealt) = (vec![0.0; nodes], vec![0.0; nodes]);
        let (mut required, mut entering) = (0, Vec::new());
        for (table, sent) in Table::BOTH.into_iter().zip(instance.query.sent()) {
            if !kind.stored.holds(table.other()) {
                dealt = regions.costs.reach(table).iter().map(|reach| sent * reach).collect();
                continue;
            }
            heard.iter_mut().for_each(|tuples| *tuples += sent);
            if kind.in_place != Some(table) {
                entering.push(table);
                continue;
            }
            for (source, share) in instance.source_shares(table) {
                heard[source] = (heard[source] - share * sent).max(0.0);
                required |= 1u64.unbounded_shl(source as u32);
            }
        }
        let fixed = regions.with_results(kind, &dealt);
        Search { regions, kind, best, steps, stop, required, heard, fixed, entering }
    }

    /// Returns `None` unless every region of the kind was tried or ruled out.
    fn run(&mut self) -> Option<()> {
        let nodes = Some(self.heard.len()).filter(|&nodes| nodes <= MAX_SEARCHED_NODES)?;
        match members(self.required).next() {
            Some(source) => self.grow(1 << source, 0),
            None => (0..nodes).try_for_each(|first| self.grow(1 << first, (1 << first) - 1)),
        }
    }

    /// Tries `set`, and each connected set that contains it and none of `barred`, exactly once.
    fn grow(&mut self, set: u64, mut barred: u64) -> Option<()> {
        let (instance, network) = (self.regions.table.instance, self.regions.costs.network());
        self.spend(STEPS_TO_TRY * self.heard.len() as u64)?;
        if barred & self.required != 0 || self.least(set | self.required, !barred) >= self.best.0 {
            return Some(());
        }
        let held: u64 = instance.query.held(self.kind.stored).iter().sum();
        let is_region = self.required & !set == 0 && instance.room(members(set)) >= held;
        if is_region && self.least(set, set) < self.best.0 {
            self.spend(STEPS_TO_PRICE * u64::from(set.count_ones()).pow(2))?;
            let (price, placement) = self.regions.place(self.kind, members(set).collect());
            if price < self.best.0 {
                *self.best = (price, Some(placement));
            }
        }
        let around = members(set).flat_map(|node| network.neighbours(node));
        for next in members(around.fold(0, |mask, node| mask | 1 << node) & !set & !barred) {
            self.grow(set | 1 << next, barred)?;
            barred |= 1 << next;
        }
        Some(())
    }

    /// The bound on the regions that contain `set` and lie within `allowed`.
    fn least(&self, set: u64, allowed: u64) -> f64 {
        let Regions { table, costs, hops_in } = self.regions;
        let hop_in = |node: Node| {
            let cheapest = hops_in[node].iter().find(|(_, from)| allowed >> from & 1 == 1);
            cheapest.map_or(0.0, |&(price, _)| price)
        };
        let entering = self.entering.iter().map(|&entering| {
            let saved = |node: Node| if set >> node & 1 == 1 { hop_in(node) } else { 0.0 };
            let entries = members(allowed).take_while(|&node| node < hops_in.len());
            let prices = entries.map(|node| costs.entries(entering)[node] - saved(node));
            table.instance.query.sent()[entering.index()] * prices.fold(f64::INFINITY, f64::min)
        });
        let hearing = members(set).map(|node| self.heard[node] * hop_in(node));
        self.fixed + entering.chain(hearing).sum::<f64>()
    }

    fn spend(&mut self, steps: u64) -> Option<()> {
        self.steps = self.steps.checked_sub(steps).filter(|_| !self.stop.is_due())?;
        Some(())
    }
}

fn members(set: u64) -> impl Iterator<Item = Node> {
    let rests = std::iter::successors(Some(set), |&rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as Node)
}
