//! A proven ceiling on the time to a network's first death.
//!
//! Any plan sends each table from its sources to meeting places, and the results on from there.
//! Let those flows take any links. The longest time for which they fit every battery is a linear
//! program, and its dual values prove that no plan lasts longer. Two more programs add that stores
//! are small and that results follow the routing, which can lower the ceiling.
//!
//! Each is solved by column generation. A planner can use the same [`Generator`] with real
//! plans for columns.

#![deny(missing_docs)]

mod bound;
mod deprecated;
mod flows;
mod generation;
mod master;
mod relaxation;
mod routes;
#[cfg(test)]
mod tests;
mod tree;
mod wear;

use std::rc::Rc;

use joinbench_model::scenario::{Advance, Predicate};
use joinbench_model::{Instance, Node, Scenario, Stop};
use joinbench_routing::Router;

use bound::{Bound, Plans};
#[allow(deprecated)]
pub use deprecated::ceiling;
use flows::Flows;
pub use generation::Generator;
pub use master::{Column, Mix};
use relaxation::Relaxation;
pub use routes::SinkRoutes;
pub use wear::{HopPrices, WearModel};

/// The nodes and links that the searches for a ceiling may visit, and the fewest searches.
const WORK: usize = 400_000_000;
const MIN_SEARCHES: usize = 100;
/// The programs that know of memory get this many times less.
const MEMORY_DIVISOR: usize = 4;
/// A node is in the bottleneck if its price is at least this share of the highest.
const TELLING_PRICE: f64 = 0.1;

/// No plan's first death comes later. Times are in rounds.
///
/// It holds for every region, open plan and schedule at its expected rates, but for one whose static
/// table starts in place and so is never sent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ceiling {
    /// The ceiling.
    pub rounds: f64,
    /// The ceiling for plans that keep within the nodes' memory, which is never higher.
    pub within_memory: f64,
    /// The life of the best flows found on any links, and the ceiling that holds under any routing.
    /// The flow program's value lies between the two.
    pub flow_program: [f64; 2],
    /// The nodes whose batteries set `rounds`, the tightest first. Each has its weight in the
    /// proof: a battery 1% larger there raises the ceiling by at most that many percent.
    pub bottleneck: Vec<(Node, f64)>,
    /// Whether the search was cancelled or ran out of time. The ceiling then holds, but could be lower.
    pub stopped_early: bool,
}

/// Why there is no ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoCeiling {
    /// Frames can be given up.
    LostFrames,
    /// The scenario has failure events.
    LostNodes,
    /// The run goes tuple by tuple.
    Sampled,
    /// Some flows drain no battery, or the search ended before it had a proof.
    Unbounded,
    /// The search was cancelled, or ran out of time, before it had a proof.
    Stopped,
}

impl std::fmt::Display for NoCeiling {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            NoCeiling::LostFrames => "frames can be lost, which spares the nodes further on",
            NoCeiling::LostNodes => "nodes fail, which changes the sources and the links",
            NoCeiling::Sampled => {
                "it holds at the expected rates, which a run tuple by tuple can beat by chance"
            }
            NoCeiling::Unbounded => "no battery was found that the join must drain",
            NoCeiling::Stopped => "the search for it was stopped before it had a proof",
        })
    }
}

impl std::error::Error for NoCeiling {}

impl Ceiling {
    /// Finds the ceiling of an instance under the scenario's radio, batteries and idle draw.
    ///
    /// Once `stop` is due, it returns the lowest ceiling that it has proven by then.
    pub fn find(
        scenario: &Scenario,
        instance: &Instance,
        router: &Router,
        stop: &Stop,
    ) -> Result<Ceiling, NoCeiling> {
        find(scenario, instance, router, None, stop)
    }
}

fn find(
    scenario: &Scenario,
    instance: &Instance,
    router: &Router,
    output: Option<&[Vec<f64>; 2]>,
    stop: &Stop,
) -> Result<Ceiling, NoCeiling> {
    let network = &instance.network;
    if scenario.failures.drops_frames(network) {
        return Err(NoCeiling::LostFrames);
    }
    if !scenario.failures.events.is_empty() {
        return Err(NoCeiling::LostNodes);
    }
    if scenario.lifetime.advance != Advance::Steady {
        return Err(NoCeiling::Sampled);
    }
    let routes = SinkRoutes::until(instance, router, stop).ok_or(NoCeiling::Stopped)?;
    let model = WearModel::new(scenario, instance);
    let flows = &Flows::new(instance, &model, &routes, output, stop);
    let searches = (WORK / (network.node_count() + 2 * network.link_count())).max(MIN_SEARCHES);

    let mut any = Bound::NONE;
    let free = any.tighten(&Plans { flows, relaxation: Relaxation::Meeting, also: None, searches });
    let flow_program = [free.map_or(0.0, |mix| 1.0 / mix.peak), any.rounds];

    // Every plan but the base station keeps within memory, and a schedule may mix the two.
    let (base_station, searches) = (Rc::new(flows.base_station()), searches / MEMORY_DIVISOR);
    let relaxations = match instance.query.predicate {
        Predicate::Any => &[Relaxation::Probing, Relaxation::Storing][..],
        _ => &[Relaxation::Storing],
    };
    let mut fitting = any.clone();
    for &relaxation in relaxations {
        let mix = any.tighten(&Plans { flows, relaxation, also: Some(&base_station), searches });
        if any.rounds < fitting.rounds {
            fitting = any.clone();
        }
        if mix.is_none_or(|mix| mix.parts.iter().any(|(used, _)| Rc::ptr_eq(used, &base_station))) {
            fitting.tighten(&Plans { flows, relaxation, also: None, searches });
        }
    }
    let stopped_early = stop.is_due();
    if any.rounds.is_infinite() {
        return Err(if stopped_early { NoCeiling::Stopped } else { NoCeiling::Unbounded });
    }
    let mut bottleneck = any.prices;
    bottleneck.sort_by(|a, b| b.1.total_cmp(&a.1));
    let highest = bottleneck[0].1;
    bottleneck.retain(|&(_, price)| price >= TELLING_PRICE * highest);
    Ok(Ceiling {
        rounds: any.rounds,
        within_memory: fitting.rounds,
        flow_program,
        bottleneck,
        stopped_early,
    })
}
