//! Which arrangement serves at each moment.

use joinbench_layout::{LayoutCache, lay_out, lay_out_again, lay_out_shifts};
use joinbench_model::{Arrangement, Class, Instance, Mode, Placement, PlacementError, Plan};
use joinbench_routing::Router;

use crate::SimError;
use crate::repair::{open, region};
use crate::topology::Topology;

pub(super) struct Shifts<'a> {
    plan: &'a Plan,
    layout: LayoutCache,
    /// The arrangements as planned, each with the round at which it ends. The last never does.
    planned: Vec<(Arrangement, f64)>,
    current: usize,
    /// What has become of this shift's arrangement.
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
        for shift in lay_out_shifts(instance, router, plan).unwrap_or_default() {
            shift.arrangement.validate(instance)?;
            elapsed += shift.rounds.max(0.0);
            // A static join cannot change its stored table half way.
            let is_static = instance.query.mode == Mode::Static;
            planned.push((shift.arrangement, if is_static { elapsed.round() } else { elapsed }));
        }
        planned.last_mut().ok_or(PlacementError::Empty)?.1 = f64::INFINITY;
        let (layout, serving) = (LayoutCache::default(), planned[0].0.clone());
        Ok(Shifts { plan, layout, serving, planned, current: 0 })
    }

    /// When the current shift ends.
    pub(super) fn ends(&self) -> f64 {
        self.planned[self.current].1
    }

    /// Sets what serves at the finite time `now`, and tells whether that has changed. `None` if the
    /// survivors have no room for it.
    pub(super) fn update(&mut self, now: f64, topology: &Topology<'_>) -> Option<bool> {
        let mut current = &self.serving;
        while now >= self.ends() {
            self.current += 1;
            current = &self.planned[self.current].0;
        }
        let next = match current {
            _ if topology.is_intact() => current.clone(),
            Arrangement::Region(placement) if placement.class() == Class::BaseStation => {
                current.clone()
            }
            Arrangement::Region(placement) => {
                let mended =
                    || region::mend(topology, self.planned[self.current].0.placement()?, placement);
                Arrangement::Region(
                    laid_out(self.plan, topology, &mut self.layout).or_else(mended)?,
                )
            }
            Arrangement::Open(plan) => Arrangement::Open(open::mend(topology, plan)?),
        };
        Some(std::mem::replace(&mut self.serving, next) != self.serving)
    }
}

/// The plan's region on the live nodes, if it is a shape and that region is valid.
fn laid_out(plan: &Plan, topology: &Topology<'_>, cache: &mut LayoutCache) -> Option<Placement> {
    let Plan::Shape { shape, stored } = plan else { return None };
    if let Some(placement) = lay_out_again(topology.intact, topology, cache, shape, *stored) {
        return placement.validate(topology.intact).is_ok().then_some(placement);
    }
    let survivors = topology.survivors();
    let placement = lay_out(&survivors.instance, &survivors.router, plan)?;
    placement.validate(&survivors.instance).ok()?;
    Some(placement.renumbered(|node| survivors.originals[node]))
}

#[cfg(test)]
mod tests {
    use joinbench_geometry::{Curve, Point, Segment};
    use joinbench_model::{Deployment, Routing, Scenario, Shape, Stored, Table, generate};

    use super::*;

    /// Each death is in the region or among the sources, where it matters. The lattice is full of ties.
    #[test]
    fn a_shape_is_laid_out_again_as_it_would_be_on_the_survivors_alone() {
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
                (Topology::new(&intact, &router), LayoutCache::default());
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
