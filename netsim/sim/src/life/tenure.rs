//! Which placement serves at each moment.

use joinbench_layout::lay_out;
use joinbench_model::{Class, Instance, Mode, Placement, PlacementError, Plan};
use joinbench_routing::Router;

use crate::SimError;
use crate::repair::mend;
use crate::topology::Topology;

pub(super) struct Tenure<'a> {
    /// The plan, if it is a shape and so can be laid out again.
    shape: Option<&'a Plan>,
    /// The placements as planned, each with the round at which it ends. The last never does.
    shifts: Vec<(Placement, f64)>,
    turn: usize,
    /// What has become of this turn's placement.
    serving: Placement,
}

impl<'a> Tenure<'a> {
    /// The plan at time zero, and its placement then.
    pub(super) fn new(
        instance: &Instance,
        router: &Router,
        plan: &'a Plan,
    ) -> Result<(Self, Placement), SimError> {
        let first = lay_out(instance, router, plan).ok_or(PlacementError::Empty)?;
        let mut shifts = Vec::new();
        let mut elapsed = 0.0;
        for shift in if let Plan::Schedule(shifts) = plan { &shifts[..] } else { &[] } {
            shift.placement.validate(instance)?;
            elapsed += shift.rounds.max(0.0);
            // A static join cannot change its stored table half way.
            let is_static = instance.query.mode == Mode::Static;
            shifts
                .push((shift.placement.clone(), if is_static { elapsed.round() } else { elapsed }));
        }
        first.validate(instance)?;
        let last = shifts.pop().map_or_else(|| first.clone(), |(placement, _)| placement);
        shifts.push((last, f64::INFINITY));
        let shape = matches!(plan, Plan::Shape { .. }).then_some(plan);
        Ok((Tenure { shape, shifts, turn: 0, serving: first.clone() }, first))
    }

    /// When the current shift ends.
    pub(super) fn ends(&self) -> f64 {
        self.shifts[self.turn].1
    }

    /// The placement for the finite time `now`, or `None` if the survivors have no room for one.
    pub(super) fn placement(
        &mut self,
        now: f64,
        intact: &Instance,
        topology: Topology<'_>,
    ) -> Option<Placement> {
        while now >= self.ends() {
            self.turn += 1;
            self.serving = self.shifts[self.turn].0.clone();
        }
        if topology.kept.is_none() || self.serving.class() == Class::BaseStation {
            return Some(self.serving.clone());
        }
        let Topology { instance, router, .. } = topology;
        let laid_out = self.shape.and_then(|shape| lay_out(instance, router, shape));
        self.serving = match laid_out.filter(|placement| placement.validate(instance).is_ok()) {
            Some(placement) => placement.renumbered(|node| topology.original(node)),
            None => mend(intact, topology, &self.shifts[self.turn].0, &self.serving)?,
        };
        Some(self.serving.clone())
    }
}
