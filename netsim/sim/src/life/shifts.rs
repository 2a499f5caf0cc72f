//! Which arrangement serves at each moment.

use joinbench_layout::{lay_out, lay_out_turns};
use joinbench_model::{Arrangement, Class, Instance, Mode, Placement, PlacementError, Plan};
use joinbench_routing::Router;

use crate::SimError;
use crate::repair::{open, region};
use crate::topology::Topology;

pub(super) struct Shifts<'a> {
    /// The plan, if it is a shape and so can be laid out again.
    shape: Option<&'a Plan>,
    /// The arrangements as planned, each with the round at which it ends. The last never does.
    planned: Vec<(Arrangement, f64)>,
    turn: usize,
    /// What has become of this turn's arrangement.
    pub(super) serving: Arrangement,
}

impl<'a> Shifts<'a> {
    /// The plan at time zero.
    pub(super) fn new(
        instance: &Instance,
        router: &Router,
        plan: &'a Plan,
    ) -> Result<Self, SimError> {
        let (mut planned, mut elapsed) = (Vec::new(), 0.0);
        for turn in lay_out_turns(instance, router, plan).unwrap_or_default() {
            turn.arrangement.validate(instance)?;
            elapsed += turn.rounds.max(0.0);
            // A static join cannot change its stored table half way.
            let is_static = instance.query.mode == Mode::Static;
            planned.push((turn.arrangement, if is_static { elapsed.round() } else { elapsed }));
        }
        planned.last_mut().ok_or(PlacementError::Empty)?.1 = f64::INFINITY;
        let shape = matches!(plan, Plan::Shape { .. }).then_some(plan);
        Ok(Shifts { shape, serving: planned[0].0.clone(), planned, turn: 0 })
    }

    /// When the current shift ends.
    pub(super) fn ends(&self) -> f64 {
        self.planned[self.turn].1
    }

    /// Sets what serves at the finite time `now`, and tells whether that has changed. `None` if the
    /// survivors have no room for it.
    pub(super) fn update(&mut self, now: f64, topology: &Topology<'_>) -> Option<bool> {
        let mut current = &self.serving;
        while now >= self.ends() {
            self.turn += 1;
            current = &self.planned[self.turn].0;
        }
        let next = match current {
            _ if topology.is_intact() => current.clone(),
            Arrangement::Region(placement) => {
                Arrangement::Region(self.region(topology, placement)?)
            }
            Arrangement::Open(plan) => Arrangement::Open(open::mend(topology, plan)?),
        };
        Some(std::mem::replace(&mut self.serving, next) != self.serving)
    }

    fn region(&self, topology: &Topology<'_>, current: &Placement) -> Option<Placement> {
        if current.class() == Class::BaseStation {
            return Some(current.clone());
        }
        let laid_out = self.shape.and_then(|shape| {
            let survivors = topology.survivors();
            let placement = lay_out(&survivors.instance, topology, shape)?;
            placement.validate(&survivors.instance).ok()?;
            Some(placement.renumbered(|node| survivors.originals[node]))
        });
        laid_out.or_else(|| region::mend(topology, self.planned[self.turn].0.placement()?, current))
    }
}
