//! Operator placement as the literature has it: pick one node as if it could hold everything.
//! A compact region is then grown round it.

use joinbench_layout::Region;
use joinbench_model::{Node, Placement, Plan, Workload};
use joinbench_planner::{Outcome, Planner, Problem, Search};

use crate::cheapest;

/// The best single node by real hop counts: the weighted 1-median of the network.
#[derive(Clone, Copy, Debug, Default)]
pub struct Median;

impl Planner for Median {
    fn name(&self) -> &str {
        "median"
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn guarantee(&self) -> &str {
        "the best single node, were its memory unlimited"
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        plan_around(problem, search, |workload| {
            cheapest_node(problem, search, workload, problem.network().nodes())
        })
    }
}

/// Starts at the sink and moves to the cheapest neighbour until none is cheaper, in the style of
/// Bonfils and Bonnet (2003).
#[derive(Clone, Copy, Debug, Default)]
pub struct HillClimb;

impl Planner for HillClimb {
    fn name(&self) -> &str {
        "hill-climb"
    }

    fn is_repeatable(&self) -> bool {
        true
    }

    fn guarantee(&self) -> &str {
        "a locally best single node, were its memory unlimited"
    }

    fn plan(&self, problem: &Problem, search: &Search) -> Outcome {
        plan_around(problem, search, |workload| {
            let step = |&host: &Node| {
                let choices = std::iter::once(host).chain(problem.network().neighbours(host));
                cheapest_node(problem, search, workload, choices).filter(|&next| next != host)
            };
            std::iter::successors(Some(problem.instance.sink), step).last()
        })
    }
}

/// The first of `nodes` with the least N_R·h(R, v) + N_S·h(S, v) + J·h(v, Q).
fn cheapest_node(
    problem: &Problem,
    search: &Search,
    workload: &Workload,
    nodes: impl Iterator<Item = Node>,
) -> Option<Node> {
    let tables = problem.hop_tables();
    let cost = |node: Node| {
        let routes = workload.tuples[0] * tables.from_table[0][node]
            + workload.tuples[1] * tables.from_table[1][node];
        routes + workload.results * tables.cost_to_sink[node]
    };
    search.count(nodes.size_hint().0 as u64);
    nodes.map(|node| (cost(node), node)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, node)| node)
}

fn plan_around(
    problem: &Problem,
    search: &Search,
    choose: impl Fn(&Workload) -> Option<Node>,
) -> Outcome {
    let compact = |workload: Workload| {
        let host = choose(&workload)?;
        let region = Region::around(&problem.instance, workload.stored, host).into_nodes();
        let placement = Placement::new(region, [host; 2], workload.stored);
        Some((problem.cost(&placement), Plan::Nodes(placement)))
    };
    cheapest(search, problem.instance.workloads().into_iter().filter_map(compact))
}
