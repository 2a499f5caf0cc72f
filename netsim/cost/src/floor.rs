//! A cost that no plan of any kind goes below.

use joinbench_model::{Instance, LeastCosts, Node, Table};
use rayon::prelude::*;

/// The nodes and links that the searches for a floor may visit in all: about a second's work.
const WORK: usize = 100_000_000;
/// The costs kept at once, at four bytes each.
const MAX_KEPT: usize = 25_000_000;

/// No plan that sends every tuple whole costs less, under any routing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Floor {
    /// In tuple-hops.
    pub cost: f64,
    /// Whether sources were taken in groups to save time, which makes it lower than it could be.
    pub is_weakened: bool,
}

/// Each pair of tuples must meet somewhere. With d the least cost of any path, the floor is the
/// mean over pairs of sources (i, j) of
///
/// ```text
/// min over nodes v of N_R·d(i, v) + N_S·d(j, v) + J·d(v, Q)
/// ```
///
/// That takes a search for each source. Where those would take too long, nearby sources share one,
/// with d measured from the nearest of the group, which can only lower the result.
pub fn floor(instance: &Instance) -> Floor {
    let network = &instance.network;
    let search = network.node_count() + 2 * network.link_count();
    let most = (WORK / 2 / search).min(MAX_KEPT / network.node_count());
    floor_of_groups(instance, most.min((WORK / network.node_count()).isqrt() * 4).max(1))
}

fn floor_of_groups(instance: &Instance, most: usize) -> Floor {
    let (network, query) = (&*instance.network, &instance.query);
    let (to_sink, workload) =
        (distances(instance, &[instance.sink]), query.workload(query.choices()[0]));
    let [r, s] = Table::BOTH.map(|table| groups(instance, instance.sources(table), most));
    // The costs are multiples of 1/128, so an f32 holds any up to 131,072 and is rounded down past it.
    let rounded_down = |cost: f64| {
        Some(cost as f32)
            .filter(|&near| f64::from(near) <= cost)
            .unwrap_or((cost as f32).next_down())
    };
    let from_s: Vec<Vec<f32>> = s
        .par_iter()
        .map(|group| distances(instance, group).into_iter().map(rounded_down).collect())
        .collect();
    let with_all_of_s = |group: &Vec<Node>| -> f64 {
        let mut rest = distances(instance, group);
        network
            .nodes()
            .for_each(|v| rest[v] = workload.tuples[0] * rest[v] + workload.results * to_sink[v]);
        let meet = |from: &Vec<f32>| {
            let costs =
                rest.iter().zip(from).map(|(rest, &d)| rest + workload.tuples[1] * f64::from(d));
            costs.fold(f64::INFINITY, |least, cost| if cost < least { cost } else { least })
        };
        s.iter()
            .zip(&from_s)
            .map(|(other, from)| (group.len() * other.len()) as f64 * meet(from))
            .sum()
    };
    let sums: Vec<f64> = r.par_iter().map(with_all_of_s).collect();
    let pairs = instance.sources(Table::R).len() * instance.sources(Table::S).len();
    Floor { cost: sums.iter().sum::<f64>() / pairs as f64, is_weakened: r.len() * s.len() < pairs }
}

/// At most `most` groups, each of the sources nearest to one of evenly chosen leaders.
fn groups(instance: &Instance, sources: &[Node], most: usize) -> Vec<Vec<Node>> {
    if sources.len() <= most {
        return sources.iter().map(|&source| vec![source]).collect();
    }
    let leaders: Vec<Node> = (0..most).map(|group| sources[group * sources.len() / most]).collect();
    let mut search = LeastCosts::new(&instance.network, &leaders);
    let mut groups = vec![Vec::new(); most];
    for &source in sources {
        let leader = search.path_to(source).and_then(|path| leaders.binary_search(&path[0]).ok());
        groups[leader.unwrap_or_default()].push(source);
    }
    groups
}

/// The least cost between each node and the nearest of `origins`.
fn distances(instance: &Instance, origins: &[Node]) -> Vec<f64> {
    match instance.network.has_unit_costs() {
        true => joinbench_routing::hop_distances(&instance.network, origins)
            .into_iter()
            .map(f64::from)
            .collect(),
        false => LeastCosts::new(&instance.network, origins).into_costs(),
    }
}

#[cfg(test)]
mod tests {
    use joinbench_model::{Scenario, generate};

    use super::*;

    #[test]
    fn grouping_sources_only_lowers_the_floor() {
        let mut scenario = Scenario::default();
        (scenario.network.nodes, scenario.network.radius) = (Some(300), 1.2);
        (scenario.query.r.radius, scenario.query.s.radius) = (4.0, 4.0);
        let instance = Instance::new(&scenario, generate(&scenario.network).unwrap()).unwrap();
        let [one, few, all] = [1, 8, 300].map(|most| floor_of_groups(&instance, most));
        assert!(
            0.0 < one.cost && one.cost < few.cost && few.cost < all.cost,
            "{one:?} {few:?} {all:?}"
        );
        assert_eq!([few.is_weakened, all.is_weakened], [true, false]);
    }
}
