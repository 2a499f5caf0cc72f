//! Splitting the regions by workload, size and room, with bounds that ignore connectivity.

use joinbench_model::{Node, Table};
use joinbench_planner::{Problem, lesser};

use crate::costs::{Costs, rank};

/// The most room of a range, over its least.
const ROOM_RATIO: f64 = 1.25;

/// Every workload, size and range of room whose bound is below `cutoff`, with that bound: the
/// cheapest entries, links that cost 1, and results from the memories nearest the sink.
pub(crate) fn sizes(problem: &Problem, cutoff: f64) -> Vec<(Costs<'_>, f64)> {
    let mut order: Vec<Node> = problem.network().nodes().collect();
    order.sort_unstable_by_key(|&node| rank(problem, node));
    let mut sizes = Vec::new();
    for workload in problem.instance.workloads() {
        let any = Costs { problem, workload, size: 1, rooms: None };
        let [r, s] = Table::BOTH
            .map(|table| order.iter().map(|&at| any.entry(table, at)).fold(f64::INFINITY, lesser));
        let mut offer = |costs, results: f64| {
            let bound = r + s + Costs::spread(&costs) + results;
            sizes.extend((bound < cutoff).then_some((costs, bound)));
        };
        if problem.instance.has_equal_memories() {
            by_size(any, &order, &mut offer);
        } else {
            by_room(any, &order, &mut offer);
        }
    }
    sizes
}

fn by_size<'a>(any: Costs<'a>, order: &[Node], offer: &mut impl FnMut(Costs<'a>, f64)) {
    let mut levels = 0.0;
    for (&node, size) in order.iter().zip(1..) {
        let costs = Costs { size, ..any };
        levels += costs.level(node);
        if size >= any.workload.least_size {
            offer(costs, costs.hop_price() * levels);
        }
    }
}

fn by_room<'a>(any: Costs<'a>, order: &[Node], offer: &mut impl FnMut(Costs<'a>, f64)) {
    let mut memories: Vec<f64> = order.iter().map(|&node| any.memory(node)).collect();
    memories.sort_by(f64::total_cmp);
    let (mut least, total) = (any.workload.held as f64, memories.iter().sum());
    while least <= total {
        let most = (least * ROOM_RATIO).floor();
        let (mut lacking, mut load) = (least, 0.0);
        for &node in order {
            let stored = lesser(any.memory(node), lacking);
            (lacking, load) = (lacking - stored, load + stored * any.level(node));
        }
        let admitted = &memories[..memories.partition_point(|&memory| memory <= most)];
        // The room of the smallest memories, and of the largest.
        let (mut low, mut high) = (0.0, 0.0);
        for ((small, large), size) in admitted.iter().zip(admitted.iter().rev()).zip(1..) {
            (low, high) = (low + small, high + large);
            let rooms = [least.max(low), most.min(high)];
            if rooms[0] <= rooms[1] {
                offer(
                    Costs { size, rooms: Some(rooms), ..any },
                    any.workload.results * load / least,
                );
            }
        }
        least = most + 1.0;
    }
}
