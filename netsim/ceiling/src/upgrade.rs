//! Where more battery would help, and by how much.

use joinbench_model::{Instance, Node, Scenario, Stop};
use joinbench_routing::Router;

use crate::Ceiling;
use crate::ceiling::Proofs;
use crate::prepared::Prepared;

/// Other nodes tie with those found so far if they hold a ceiling within this factor of the old.
const TIE: f64 = 1.05;
/// The search for ties may take this many times the searches that a ceiling may, in so many tries.
const EFFORT: usize = 2;
const MAX_TRIES: usize = 60;

/// The nodes whose batteries must all grow before the ceilings rise, and the ceilings if they do.
///
/// One proof names one cut of the network. Along a chain of relays, or where both tables have
/// equally narrow ways out, other cuts prove the same ceiling, and upgrading one gains nothing. So
/// the named batteries are enlarged and the ceilings are found again, until no other cut ties.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Upgrade {
    /// The nodes, in the order in which they were found.
    pub nodes: Vec<Node>,
    /// [`Ceiling::rounds`] when those nodes' batteries are [`FACTOR`](Self::FACTOR) times as large.
    pub rounds: f64,
    /// [`Ceiling::within_memory`] with the same batteries.
    pub within_memory: f64,
}

impl Upgrade {
    /// The number of times as large that an upgraded battery is.
    pub const FACTOR: f64 = 2.0;

    /// Starts from the bottleneck of `ceiling`, which must be this instance's. It returns `None` if
    /// `stop` is due, or the work runs out, while nodes still tie.
    pub fn find(
        scenario: &Scenario,
        instance: &Instance,
        router: &Router,
        ceiling: &Ceiling,
        stop: &Stop,
    ) -> Option<Upgrade> {
        let prepared = Prepared::new(scenario, instance, router, None, stop).ok()?;
        let mut nodes: Vec<Node> = ceiling.bottleneck.iter().map(|&(node, _)| node).collect();
        let (mut searches, ties) = (0, [TIE * ceiling.rounds, TIE * ceiling.within_memory]);
        for _ in 0..MAX_TRIES {
            let is_upgraded = |node| nodes.contains(&prepared.original(node));
            let model = prepared.wear_model().with_larger_batteries(is_upgraded, Upgrade::FACTOR);
            let Proofs { any, fitting, searches: made, .. } = Proofs::find(&prepared, &model, ties);
            if stop.is_due() {
                return None;
            }
            let Some(tie) = [&any, &fitting].into_iter().find(|bound| bound.is_enough()) else {
                return Some(Upgrade { nodes, rounds: any.rounds, within_memory: fitting.rounds });
            };
            let mut tie = tie.clone();
            tie.prices.retain(|&(node, _)| !is_upgraded(node));
            nodes.extend(tie.bottleneck().into_iter().map(|(node, _)| prepared.original(node)));
            searches += made;
            if tie.prices.is_empty() || searches > EFFORT * prepared.searches() {
                break;
            }
        }
        None
    }
}
