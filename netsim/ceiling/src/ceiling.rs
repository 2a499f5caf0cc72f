//! The ceiling, and the order in which its proofs are tried.

use std::rc::Rc;

use joinbench_model::scenario::Predicate;
use joinbench_model::{Instance, Node, Scenario, Stop};
use joinbench_routing::Router;

use crate::bound::{Bound, Plans};
use crate::prepared::Prepared;
use crate::relaxation::Relaxation;
use crate::routed::Routed;
use crate::{Column, WearModel};

/// The programs that know of memory get this many times fewer searches than the flow program.
const MEMORY_DIVISOR: usize = 4;

/// A time that no plan's first death can pass. Times are in rounds.
///
/// It holds for every region, open plan and schedule at its expected rates, except for one whose
/// static table is stored in place and so is never sent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ceiling {
    /// The ceiling for all plans, the base station among them.
    pub rounds: f64,
    /// The ceiling for plans that keep within the nodes' memory, which is never higher.
    pub within_memory: f64,
    /// The life of the best flows found on any links, and the ceiling that holds under any routing.
    /// The flow program's value lies between the two.
    pub flow_program: [f64; 2],
    /// The nodes whose batteries prove `rounds`, the tightest first. Each has its weight in the
    /// proof: a battery 1% larger there raises the ceiling by at most that many percent. Other
    /// nodes may tie with these, and [`Upgrade`](crate::Upgrade) finds them.
    pub bottleneck: Vec<(Node, f64)>,
    /// Whether the search was cancelled or ran out of time. The ceiling then holds, but could be
    /// lower.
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
    /// Some flows drain no battery, or the search used up its work before it had a proof.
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
        Ceiling::of(&Prepared::new(scenario, instance, router, None, stop)?)
    }

    pub(crate) fn of(prepared: &Prepared) -> Result<Ceiling, NoCeiling> {
        let proofs = Proofs::find(prepared, &prepared.wear_model(), [0.0; 2]);
        let stopped_early = prepared.stop.is_due();
        if proofs.any.rounds.is_infinite() {
            return Err(if stopped_early { NoCeiling::Stopped } else { NoCeiling::Unbounded });
        }
        let original = |(node, price)| (prepared.original(node), price);
        Ok(Ceiling {
            rounds: proofs.any.rounds,
            within_memory: proofs.fitting.rounds,
            flow_program: proofs.flow_program,
            bottleneck: proofs.any.bottleneck().into_iter().map(original).collect(),
            stopped_early,
        })
    }
}

/// The two ceilings, with their prices.
pub(crate) struct Proofs {
    /// The ceiling for all plans.
    pub(crate) any: Bound,
    /// The ceiling for plans within memory.
    pub(crate) fitting: Bound,
    flow_program: [f64; 2],
    /// The searches of the network that were made.
    pub(crate) searches: usize,
}

impl Proofs {
    /// Tries each relaxation in turn. It ends as soon as `any` or `fitting` is down to its one of
    /// the two values in `enough`.
    pub(crate) fn find(prepared: &Prepared, model: &WearModel, enough: [f64; 2]) -> Proofs {
        let (flows, searches) = (&prepared.flows(model), prepared.searches());
        let [mut any, fitting] = enough.map(Bound::new);
        let plans = Plans { flows, relaxation: Relaxation::Meeting, also: None, searches };
        let attained = any.tighten(&plans).map_or(0.0, |mix| 1.0 / mix.peak);
        let mut proofs = Proofs { flow_program: [attained, any.rounds], any, fitting, searches };
        proofs.fitting.keep_lower(&proofs.any);

        let (base_station, searches) = (Rc::new(flows.base_station()), searches / MEMORY_DIVISOR);
        let relaxations = match prepared.instance.query.predicate {
            Predicate::Any => &[Relaxation::Probing, Relaxation::Storing][..],
            _ => &[Relaxation::Storing],
        };
        for &relaxation in relaxations {
            proofs.lower(&base_station, |bound, also| {
                let mix = bound.tighten(&Plans { flows, relaxation, also, searches });
                mix.is_none_or(|mix| also.is_some_and(|also| mix.uses(also)))
            });
        }
        if let Some(mut routed) =
            prepared.routes_between.as_ref().map(|all| Routed::new(flows, all))
        {
            proofs.lower(&base_station, |bound, also| routed.tighten(bound, also));
        }
        Proofs { searches: flows.searches(), ..proofs }
    }

    /// Lowers both ceilings by a relaxation of the plans within memory. A schedule may mix those
    /// with the base station, so `tighten` is first given that round too. If it answers that the
    /// base station may have mattered, it is run again without.
    fn lower(
        &mut self,
        base_station: &Rc<Column<()>>,
        mut tighten: impl FnMut(&mut Bound, Option<&Rc<Column<()>>>) -> bool,
    ) {
        if self.any.is_enough() || self.fitting.is_enough() {
            return;
        }
        let has_mattered = tighten(&mut self.any, Some(base_station));
        self.fitting.keep_lower(&self.any);
        if has_mattered && !self.any.is_enough() && !self.fitting.is_enough() {
            tighten(&mut self.fitting, None);
        }
    }
}
