//! A quartet with free points, and its exact cost.

use joinbench_cost::GeometricModel;
use joinbench_geometry::Point;
use joinbench_model::{Plan, Shape, Table, Workload};

use crate::Bend;

/// The entries, the junction and the size, which may be fractional during a search.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Quartet {
    pub(crate) entries: [Point; 2],
    pub(crate) junction: Point,
    pub(crate) size: f64,
}

/// A shape whose legs fit, with its cost as the evaluator gives it.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub(crate) quartet: Quartet,
    pub(crate) bends: [Bend; 2],
    pub(crate) workload: Workload,
    pub(crate) cost: f64,
    pub(crate) floor: f64,
}

impl Candidate {
    /// Rounds the size, and draws the entries toward the junction until the legs fit.
    pub(crate) fn new(
        model: &GeometricModel,
        workload: Workload,
        bends: [Bend; 2],
        quartet: Quartet,
    ) -> Candidate {
        let quartet = Quartet { size: quartet.size.round(), ..quartet };
        let mut candidate = Candidate { quartet, bends, workload, cost: f64::INFINITY, floor: 0.0 };
        let mut cost_at = |scale: f64| {
            candidate.quartet.entries = quartet.entries.map(|entry| match scale {
                1.0 => entry,
                _ => quartet.junction.lerp(entry, scale),
            });
            model.shape_cost(&workload, &candidate.shape())
        };
        let cost = cost_at(1.0).or_else(|| {
            let (mut fits, mut overflows) = (0.0, 1.0);
            for _ in 0..40 {
                let middle = (fits + overflows) / 2.0;
                *if cost_at(middle).is_some() { &mut fits } else { &mut overflows } = middle;
            }
            cost_at(fits)
        });
        candidate.cost = cost.filter(|cost| cost.is_finite()).unwrap_or(f64::INFINITY);
        candidate
    }

    /// The cheapest of this shape and its neighbours with a point exactly on a kink of the cost,
    /// which a smoothed descent only approaches.
    pub(crate) fn snapped(mut self, model: &GeometricModel) -> Candidate {
        let mut attempt = |change: &dyn Fn(&mut Quartet)| {
            let mut quartet = self.quartet;
            change(&mut quartet);
            let other = Candidate::new(model, self.workload, self.bends.clone(), quartet);
            if other.cost <= self.cost {
                self = Candidate { floor: self.floor, ..other };
            }
        };
        for table in Table::BOTH {
            let (own, sources) = (table.index(), &model.sources[table.index()]);
            attempt(&|quartet| quartet.entries[own] = quartet.junction);
            attempt(&|quartet| {
                let entry = quartet.entries[own];
                let nearer =
                    |a: &&Point, b: &&Point| a.distance(entry).total_cmp(&b.distance(entry));
                quartet.relocate(entry, *sources.iter().min_by(nearer).unwrap_or(&entry));
            });
        }
        attempt(&|quartet| quartet.relocate(quartet.junction, Point::ORIGIN));
        self
    }

    /// In the geometric model.
    pub fn cost(&self) -> f64 {
        self.cost
    }

    /// Each leg's entry and the junction.
    pub fn ends(&self) -> [[Point; 2]; 2] {
        self.quartet.entries.map(|entry| [entry, self.quartet.junction])
    }

    /// λ: the moment that one more unit of leg takes from the rest of the region. It is the distance
    /// from the sink of the last node placed, less the price of the limit on length if that binds.
    pub fn floor(&self) -> f64 {
        self.floor
    }

    /// The shape, ready to be laid out.
    pub fn plan(&self) -> Plan {
        Plan::Shape { shape: self.shape(), stored: self.workload.stored }
    }

    fn shape(&self) -> Shape {
        let Quartet { entries, junction, size } = self.quartet;
        let legs = [0, 1].map(|leg| self.bends[leg].curve(entries[leg], junction));
        Shape::Quartet { legs, size: size as usize }
    }
}

impl Quartet {
    /// Moves every point that is at `from`.
    fn relocate(&mut self, from: Point, to: Point) {
        let points = self.entries.iter_mut().chain([&mut self.junction]);
        points.filter(|point| **point == from).for_each(|point| *point = to);
    }
}
