//! A cost that no plan of any kind goes below.

use joinbench_model::{Instance, Node, Stop, Table, Workload};
use rayon::prelude::*;

use crate::sources::{Group, affordable_groups, distances, groups};

/// No plan that sends every tuple whole costs less, under any routing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Floor {
    /// The floor, in tuple-hops.
    pub cost: f64,
    /// Whether sources were taken in groups to save time, which makes it lower than it could be.
    pub is_weakened: bool,
    /// Whether a [`Stop`] ended the work early. The floor then holds, but could be higher.
    pub stopped_early: bool,
}

/// Each pair of tuples must meet somewhere. With d the least cost of any path, the floor is the
/// mean over pairs of sources (i, j), each weighted by its share of the tuples, of
///
/// ```text
/// min over nodes v of N_R·d(i, v) + N_S·d(j, v) + J·d(v, Q)
/// ```
///
/// That takes a search for each source. Where those would take too long, nearby sources share one,
/// with d measured from the nearest of the group, which can only lower the result.
pub fn floor(instance: &Instance) -> Floor {
    floor_until(instance, &Stop::default())
}

/// As [`floor`], but it gives up once `stop` is due. Past a deadline it settles for one group of
/// sources for each table, which takes three searches. After a cancellation it settles for zero.
pub fn floor_until(instance: &Instance, stop: &Stop) -> Floor {
    let nothing = Floor { cost: 0.0, is_weakened: true, stopped_early: true };
    if stop.is_cancelled() {
        return nothing;
    }
    let near = near_the_sink(instance);
    floor_of_groups(&near, affordable_groups(&near), &|| stop.is_due()).unwrap_or_else(|| {
        let coarse = floor_of_groups(&near, 1, &|| stop.is_cancelled());
        coarse.map_or(nothing, |coarse| Floor { stopped_early: true, ..coarse })
    })
}

/// The part of the network that holds every pair's cheapest meeting, and the paths to it.
///
/// Let no source be further than D from the sink. A node beyond 2·D is further from each source than
/// the sink is, so it is no better. A least-cost path from a source to a nearer node stays within 3·D.
fn near_the_sink(instance: &Instance) -> Instance {
    let to_sink = distances(instance, &[instance.sink]);
    let sources = Table::BOTH.into_iter().flat_map(|table| instance.sources(table));
    let reach = 3.0 * sources.map(|&source| to_sink[source]).fold(0.0, f64::max);
    let is_near: Vec<bool> = to_sink.iter().map(|&cost| cost <= reach).collect();
    let near = is_near.contains(&false).then(|| instance.survivors(&is_near)).flatten();
    near.map_or_else(|| instance.clone(), |(near, _)| near)
}

/// The result is `None` if `is_due`, which is asked before each search, says to give up.
fn floor_of_groups(
    instance: &Instance,
    most: usize,
    is_due: &(dyn Fn() -> bool + Sync),
) -> Option<Floor> {
    let query = &instance.query;
    let Workload { tuples, results, .. } = query.workload(query.choices()[0]);
    let [r, s] = Table::BOTH.map(|table| (!is_due()).then(|| groups(instance, table, most)));
    let (r, s) = (r?, s?);
    let search = |origins: &[Node]| (!is_due()).then(|| distances(instance, origins));
    let to_sink = search(&[instance.sink])?;
    let partners = Partners::new(&s, tuples[1], &search)?;
    let with_all_of_s = |group: &Group| -> Option<f64> {
        let mut rest = search(&group.nodes)?;
        rest.iter_mut().zip(&to_sink).for_each(|(d, on)| *d = tuples[0] * *d + results * on);
        let costs = s.iter().zip(partners.cheapest_meetings(&rest));
        Some(costs.map(|(other, cost)| group.weight * other.weight * cost).sum())
    };
    let sums: Vec<f64> = r.par_iter().map(with_all_of_s).collect::<Option<_>>()?;
    let total = |groups: &[Group]| groups.iter().map(|group| group.weight).sum::<f64>();
    Some(Floor {
        cost: sums.iter().sum::<f64>() / (total(&r) * total(&s)).max(1.0),
        is_weakened: r.iter().chain(&s).any(|group| group.nodes.len() > 1),
        stopped_early: false,
    })
}

/// The least costs between S's groups of sources and every node.
struct Partners {
    /// N_S.
    tuples: f64,
    /// The cost between each group and each node. Costs are multiples of 1/128, so an `f32` holds
    /// any up to 131,072, and larger ones are rounded down.
    costs: Vec<Vec<f32>>,
    /// The least and the greatest of those costs at each node.
    ranges: Vec<[f32; 2]>,
}

impl Partners {
    fn new(
        groups: &[Group],
        tuples: f64,
        search: &(impl Fn(&[Node]) -> Option<Vec<f64>> + Sync),
    ) -> Option<Self> {
        let rounded_down = |cost: f64| match cost as f32 {
            near if f64::from(near) <= cost => near,
            near => near.next_down(),
        };
        let from =
            |group: &Group| Some(search(&group.nodes)?.into_iter().map(rounded_down).collect());
        let costs: Vec<Vec<f32>> = groups.par_iter().map(from).collect::<Option<_>>()?;
        let mut ranges = vec![[f32::INFINITY, 0.0]; costs.first().map_or(0, Vec::len)];
        for (node, &cost) in costs.iter().flat_map(|costs| costs.iter().enumerate()) {
            ranges[node] = [ranges[node][0].min(cost), ranges[node][1].max(cost)];
        }
        Some(Partners { tuples, costs, ranges })
    }

    /// For each group j, the least `rest`(v) + N_S·d(j, v).
    ///
    /// Nodes are tried in the order of their cost with the nearest group, until that cannot win.
    fn cheapest_meetings(&self, rest: &[f64]) -> impl Iterator<Item = f64> {
        let meet = move |node: Node, cost: f32| rest[node] + self.tuples * f64::from(cost);
        let bounds = |end: usize| {
            self.ranges.iter().enumerate().map(move |(node, range)| (meet(node, range[end]), node))
        };
        let enough = bounds(1).map(|(cost, _)| cost).fold(f64::INFINITY, f64::min);
        let mut hopeful: Vec<(f64, Node)> = bounds(0).filter(|&(cost, _)| cost < enough).collect();
        hopeful.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.costs.iter().map(move |costs| {
            let mut least = enough;
            for &(bound, node) in &hopeful {
                if bound >= least {
                    break;
                }
                least = least.min(meet(node, costs[node]));
            }
            least
        })
    }
}

#[cfg(test)]
mod tests {
    use joinbench_model::scenario::Place;
    use joinbench_model::{Deployment, Link, Mode, Routing, Scenario, generate};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const NODES: usize = 9;

    /// The definition, on distances from Floyd and Warshall's method.
    fn enumerated(instance: &Instance) -> f64 {
        let cost = |a, b| {
            if a == b { 0.0 } else { instance.network.link_cost(a, b).unwrap_or(f64::INFINITY) }
        };
        let mut d: [[f64; NODES]; NODES] =
            std::array::from_fn(|a| std::array::from_fn(|b| cost(a, b)));
        for via in 0..NODES {
            d = std::array::from_fn(|a| {
                std::array::from_fn(|b| d[a][b].min(d[a][via] + d[via][b]))
            });
        }
        let query = &instance.query;
        let [r, s] = query.tuples.map(|tuples| tuples as f64);
        let pairs = if query.mode == Mode::Static { r * s } else { r * 20.0 + s * 30.0 };
        let meet = |i: Node, j: Node| {
            let costs =
                (0..NODES).map(|v| r * d[i][v] + s * d[j][v] + query.selectivity * pairs * d[v][0]);
            costs.fold(f64::INFINITY, f64::min)
        };
        let [from_r, from_s] = Table::BOTH.map(|table| instance.source_shares(table));
        from_r.flat_map(|(i, a)| from_s.clone().map(move |(j, b)| a * b * meet(i, j))).sum()
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn the_floor_is_the_mean_of_each_pairs_cheapest_meeting(
            shortcuts in prop::collection::vec([0..NODES, 0..NODES], 0..6),
            costs in prop_oneof![Just(vec![1.0; 14]), prop::collection::vec(1.0..4.0, 14)],
            sources in prop::array::uniform2(prop::collection::btree_set(0..NODES, 1..5)),
            tuples in [1..200u64, 1..200u64],
            readings in prop::option::of(prop::array::uniform9(0..20u64)),
            selectivity in 0.0..0.05,
            mode in prop_oneof![Just(Mode::Stream), Just(Mode::Static)],
        ) {
            let mut nodes = Deployment::unplaced((0..NODES).map(|node| node.to_string()).collect());
            let ends = (1..NODES).map(|node| [node - 1, node]).chain(shortcuts).filter(|[a, b]| a != b);
            nodes.links = Some(ends.zip(costs).map(|(ends, cost)| Link::new(ends, cost)).collect());
            let mut scenario = Scenario::default();
            scenario.network.routing = Routing::Etx;
            let query = &mut scenario.query;
            (query.mode, query.selectivity, query.sink) = (mode, selectivity, Place::Node { node: "0".into() });
            for (index, table) in [&mut query.r, &mut query.s].into_iter().enumerate() {
                table.nodes = Some(sources[index].iter().map(Node::to_string).collect());
                (table.center, table.radius) = (Place::Absent, 0.0);
                (table.tuples, table.window) = (tuples[index], Some([30, 20][index]));
            }
            let mut instance = Instance::new(&scenario, nodes).unwrap();
            instance.tables[0].readings = readings.into_iter().flatten().enumerate().collect();
            let (found, expected) = (floor(&instance), enumerated(&instance));
            prop_assert!(!found.is_weakened && (found.cost - expected).abs() <= 1e-9 * expected);
            prop_assert!(floor_of_groups(&instance, 2, &|| false).unwrap().cost <= expected * (1.0 + 1e-9));
        }
    }

    #[test]
    fn grouping_sources_only_lowers_the_floor() {
        let mut scenario = Scenario::default();
        (scenario.network.nodes, scenario.network.radius) = (Some(300), 1.2);
        (scenario.query.r.radius, scenario.query.s.radius) = (4.0, 4.0);
        let instance = Instance::new(&scenario, generate(&scenario.network).unwrap()).unwrap();
        let [one, few, all] =
            [1, 8, 300].map(|most| floor_of_groups(&instance, most, &|| false).unwrap());
        assert!(
            0.0 < one.cost && one.cost < few.cost && few.cost < all.cost,
            "{one:?} {few:?} {all:?}"
        );
        assert_eq!([few.is_weakened, all.is_weakened], [true, false]);
        let stop = Stop::default().after(Some(std::time::Duration::ZERO));
        assert_eq!(floor_until(&instance, &stop), Floor { stopped_early: true, ..one });
        stop.cancel();
        assert_eq!(floor_until(&instance, &stop).cost, 0.0);
    }
}
