//! Which dataflow serves at each moment.

use std::borrow::Cow;

use joinbench_layout::{LayoutCache, lay_out, lay_out_again};
use joinbench_model::{Dataflow, Mode, Placement, PlacementError, Plan};

use crate::SimError;
use crate::repair;
use crate::simulator::Simulator;
use crate::topology::Topology;

/// The survivors cannot hold what the plan stores.
pub(super) struct NoRoom;

pub(super) struct Shifts<'a> {
    plan: &'a Plan,
    layout: LayoutCache,
    /// The dataflows as planned, each with the round at which it ends. The last never does.
    planned: Vec<(Dataflow, f64)>,
    current: usize,
    /// What has become of this shift's dataflow.
    pub(super) serving: Dataflow,
}

impl<'a> Shifts<'a> {
    /// The plan at time zero.
    pub(super) fn new(simulator: Simulator<'_>, plan: &'a Plan) -> Result<Self, SimError> {
        let (instance, mut planned, mut elapsed) = (simulator.instance, Vec::new(), 0.0);
        for shift in simulator.lay_out(plan)? {
            shift.arrangement.validate(instance)?;
            elapsed += shift.rounds.max(0.0);
            // A static join cannot change its stored table half way.
            let is_static = instance.query.mode == Mode::Static;
            let end = if is_static { elapsed.round() } else { elapsed };
            planned.push((Dataflow::new(instance, &shift.arrangement), end));
        }
        planned.last_mut().ok_or(PlacementError::Empty)?.1 = f64::INFINITY;
        let (layout, serving) = (LayoutCache::default(), planned[0].0.clone());
        Ok(Shifts { plan, layout, serving, planned, current: 0 })
    }

    /// When the current shift ends.
    pub(super) fn ends(&self) -> f64 {
        self.planned[self.current].1
    }

    /// Sets what serves at the finite time `now`. If that is a change, it gives what served before.
    pub(super) fn update(
        &mut self,
        now: f64,
        topology: &Topology<'_>,
    ) -> Result<Option<Dataflow>, NoRoom> {
        let (instance, mut current) = (topology.intact, &self.serving);
        while now >= self.ends() {
            self.current += 1;
            current = &self.planned[self.current].0;
        }
        let next = if topology.is_intact() || current.has_unlimited_memory {
            Cow::Borrowed(current)
        } else if let Some(region) = laid_out(self.plan, topology, &mut self.layout) {
            Cow::Owned(Dataflow::of_region(instance, &region))
        } else if repair::nodes(current).all(|node| topology.has(node)) {
            Cow::Borrowed(current)
        } else {
            let mended = repair::mend(topology, &self.planned[self.current].0, current);
            Cow::Owned(Dataflow::new(instance, &mended.ok_or(NoRoom)?))
        };
        let changed = (*next != self.serving).then(|| next.into_owned());
        Ok(changed.map(|next| std::mem::replace(&mut self.serving, next)))
    }
}

/// The plan's region on the live nodes, if it is a shape and that region is valid.
fn laid_out(plan: &Plan, topology: &Topology<'_>, cache: &mut LayoutCache) -> Option<Placement> {
    let Plan::Shape { shape, stored } = plan else { return None };
    if let Some(placement) = lay_out_again(topology.intact, topology, cache, shape, *stored) {
        return placement.validate(topology.intact).is_ok().then_some(placement);
    }
    let survivors = topology.survivors();
    let placement = lay_out(&survivors.instance, &survivors.router.until(topology.stop), plan)?;
    placement.validate(&survivors.instance).ok()?;
    Some(placement.renumbered(|node| survivors.originals[node]))
}

#[cfg(test)]
mod tests {
    use joinbench_geometry::{Curve, Point, Segment};
    use joinbench_model::{
        Deployment, Instance, Routing, Scenario, Shape, Stop, Stored, Table, generate,
    };
    use joinbench_routing::Router;

    use super::*;

    /// Each death is in the region or among the sources, where it matters. The lattice is full of ties.
    #[test]
    fn a_shape_is_laid_out_again_as_it_would_be_on_the_survivors_alone() {
        let stop = Stop::default();
        for seed in 0..12 {
            let mut scenario = Scenario::default();
            let network = &mut scenario.network;
            (network.nodes, network.seed, network.memory) = (Some(400), seed, 2000);
            network.routing =
                [Routing::Shortest, Routing::Gpsr, Routing::Etx, Routing::Rpl][seed as usize % 4];
            let nodes = if seed < 4 {
                network.radius = 0.75;
                let place =
                    |node: u32| Point::new(f64::from(node % 20) / 2.0, f64::from(node / 20) / 2.0);
                Deployment::numbered((0..400).map(place).collect())
            } else {
                network.radius = 1.1;
                generate(network).unwrap()
            };
            (scenario.query.r.radius, scenario.query.s.radius) = (2.5, 2.5);
            let intact = Instance::new(&scenario, nodes).unwrap();
            let leg = |x| Curve::Straight(Segment::new(Point::new(x, -8.0), Point::new(0.0, -4.0)));
            let shape = Shape::Quartet { legs: [leg(-4.0), leg(4.0)], size: 8 + 2 * seed as usize };
            let (plan, router) = (Plan::Shape { shape, stored: Stored::Both }, Router::of(&intact));
            let (mut topology, mut cache) =
                (Topology::new(&intact, &router, &stop), LayoutCache::default());
            let mut alive = vec![true; intact.network.node_count()];
            let mut region = lay_out(&intact, &router, &plan).unwrap();
            for death in 0..25 {
                let exposed =
                    if death % 5 == 0 { intact.sources(Table::R) } else { region.region() };
                alive[exposed[7 * death % exposed.len()]] = false;
                alive[intact.sink] = true;
                topology.update(&alive);
                let (survivors, kept) = intact.survivors(&alive).unwrap();
                let afresh = lay_out(&survivors, &Router::of(&survivors), &plan).unwrap();
                region = afresh.renumbered(|node| kept[node]);
                assert_eq!(
                    laid_out(&plan, &topology, &mut cache).as_ref(),
                    Some(&region),
                    "{seed} {death}"
                );
            }
        }
    }
}
