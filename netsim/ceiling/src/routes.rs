//! The routes to the sink, stored so that pricing them takes no routing.

use joinbench_model::{Instance, Node, Stop};
use joinbench_routing::{HopMode, Router};

/// The start of a route. From `next` on it is that node's own route.
#[derive(Clone, Debug, Default)]
struct Stretch {
    /// Each hop's ends, and its link's cost.
    hops: Vec<([u32; 2], f32)>,
    next: Node,
}

/// Every node's route to the sink. A packet outside perimeter mode has no memory, so routes merge
/// wherever they leave that mode.
#[derive(Debug)]
pub struct SinkRoutes {
    /// By node. The sink's is empty.
    stretches: Vec<Stretch>,
    /// Every node but the sink, each after its `next`.
    order: Vec<Node>,
}

impl SinkRoutes {
    /// Walks each stretch once.
    pub fn new(instance: &Instance, router: &Router) -> Self {
        SinkRoutes::until(instance, router, &Stop::default()).expect("nothing stops it")
    }

    /// As [`new`](Self::new), or `None` if `stop` is due first.
    pub fn until(instance: &Instance, router: &Router, stop: &Stop) -> Option<Self> {
        let (network, mut routes) = (&instance.network, router.to(instance.sink));
        let mut stretches = vec![Stretch::default(); network.node_count()];
        let mut order = Vec::new();
        for mut start in network.nodes() {
            if !stretches[start].hops.is_empty() {
                continue;
            }
            if stop.is_due() {
                return None;
            }
            let (route, known) = (routes.route(start).unwrap_or_default(), order.len());
            let mut at = start;
            for (index, hop) in route.iter().enumerate() {
                let cost = network.link_cost(at, hop.to).expect("routes follow links");
                stretches[start].hops.push(([at as u32, hop.to as u32], cost as f32));
                at = hop.to;
                if route.get(index + 1).is_none_or(|onward| onward.mode != HopMode::Perimeter) {
                    stretches[start].next = at;
                    order.push(std::mem::replace(&mut start, at));
                    if !stretches[start].hops.is_empty() {
                        break;
                    }
                }
            }
            order[known..].reverse();
        }
        Some(SinkRoutes { stretches, order })
    }

    /// The price of each node's route, where `step(from, to, link cost)` is that of a hop.
    pub fn prices(&self, step: impl Fn(Node, Node, f64) -> f64) -> Vec<f64> {
        let mut prices = vec![0.0; self.stretches.len()];
        for &node in &self.order {
            let Stretch { hops, next } = &self.stretches[node];
            let paid =
                |&([from, to], cost): &([u32; 2], f32)| step(from as Node, to as Node, cost.into());
            prices[node] = hops.iter().map(paid).sum::<f64>() + prices[*next];
        }
        prices
    }

    /// For each node but the sink: where its route joins another's, which comes earlier, and its
    /// first hop with that link's cost.
    pub(crate) fn tree(&self) -> impl Iterator<Item = (Node, [Node; 2], f64)> {
        self.order.iter().map(|&node| {
            let Stretch { hops, next } = &self.stretches[node];
            (*next, hops[0].0.map(|end| end as Node), hops[0].1.into())
        })
    }

    /// For each node, the first node on its route whose own stretch has a hop that starts or ends
    /// at a marked node, or else the sink.
    pub(crate) fn first_to_touch(&self, is_marked: impl Fn(Node) -> bool) -> Vec<Node> {
        let mut first: Vec<Node> = (0..self.stretches.len()).collect();
        for &node in &self.order {
            let Stretch { hops, next } = &self.stretches[node];
            if !hops.iter().flat_map(|(ends, _)| ends).any(|&end| is_marked(end as Node)) {
                first[node] = first[*next];
            }
        }
        first
    }

    /// The same routes, with each node called by its new `number`.
    pub(crate) fn renumbered(&self, number: &[Node]) -> SinkRoutes {
        let mut stretches = vec![Stretch::default(); number.len()];
        let hop =
            |&(ends, cost): &([u32; 2], f32)| (ends.map(|end| number[end as Node] as u32), cost);
        let mut order: Vec<Node> = Vec::new();
        for &node in &self.order {
            let Stretch { hops, next } = &self.stretches[node];
            stretches[number[node]] =
                Stretch { hops: hops.iter().map(hop).collect(), next: number[*next] };
            order.push(number[node]);
        }
        SinkRoutes { stretches, order }
    }

    /// The nodes that a tuple visits, both ends included.
    pub fn path(&self, from: Node) -> Vec<Node> {
        let (mut path, mut stretch) = (vec![from], &self.stretches[from]);
        while !stretch.hops.is_empty() {
            path.extend(stretch.hops.iter().map(|&([_, to], _)| to as Node));
            stretch = &self.stretches[stretch.next];
        }
        path
    }
}
