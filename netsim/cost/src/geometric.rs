use std::f64::consts::PI;

use joinbench_geometry::{Curve, Measure, Point, mean_distance_to_disk};
use joinbench_model::{Instance, Plan, Shape, Table, Workload};
use joinbench_routing::Router;

use crate::measure;

/// Legs may be longer than the region by this share, so that rounding cannot reject an exact fit.
const FIT_SLACK: f64 = 1e-12;

/// The paper's continuum (§3.2.3), with the sink at the origin.
///
/// A curve of length ℓ holds ℓ/`hop_length` nodes, and a disk of M nodes has radius √(M/(π·`density`)).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GeometricModel {
    /// The distance that one hop covers.
    pub hop_length: f64,
    /// Nodes per unit of area.
    pub density: f64,
    /// The positions of R's sources, and of S's.
    pub sources: [Vec<Point>; 2],
    /// How busy each of those sources is, as a multiple of its table's mean.
    pub rates: [Vec<f64>; 2],
}

impl GeometricModel {
    /// Takes the constants from the scenario, or measures them on the network.
    pub fn new(instance: &Instance, router: &Router) -> Self {
        let offsets =
            |table| instance.sources(table).iter().map(|&node| instance.offset(node)).collect();
        let rates = |table| {
            let weights = instance.source_weights(table).map(|(_, weight)| weight as f64);
            let mean = weights.clone().sum::<f64>() / instance.sources(table).len() as f64;
            weights.map(|weight| weight / mean).collect()
        };
        GeometricModel {
            rates: Table::BOTH.map(rates),
            hop_length: instance
                .model
                .hop_length
                .unwrap_or_else(|| measure::hop_length(instance, router)),
            density: instance.model.density.unwrap_or_else(|| measure::density(instance)),
            sources: Table::BOTH.map(offsets),
        }
    }

    /// The mean position of a table's sources: the paper's point R or S.
    pub fn centre(&self, table: Table) -> Point {
        let sources = self.sources[table.index()].iter().zip(&self.rates[table.index()]);
        let count = sources.len() as f64;
        sources.fold(Point::ORIGIN, |sum, (&source, &rate)| sum + source * rate) / count
    }

    /// d(table, point): the mean straight-line distance from the table's sources.
    #[inline]
    pub fn distance(&self, table: Table, point: Point) -> f64 {
        let sources = self.sources[table.index()].iter().zip(&self.rates[table.index()]);
        let count = sources.len() as f64;
        sources.map(|(source, rate)| rate * source.distance(point)).sum::<f64>() / count
    }

    /// N·d(table, entry)/hop.
    #[inline]
    pub fn entry_cost(&self, workload: &Workload, table: Table, entry: Point) -> f64 {
        workload.tuples[table.index()] * self.distance(table, entry) / self.hop_length
    }

    /// The radius of a disk that holds this many nodes.
    #[inline]
    pub fn disk_radius(&self, nodes: f64) -> f64 {
        (nodes / (PI * self.density)).sqrt()
    }

    /// The greatest total length of the two legs in a region of `size` nodes.
    #[inline]
    pub fn leg_allowance(&self, size: usize) -> f64 {
        size as f64 * self.hop_length * (1.0 + FIT_SLACK)
    }

    /// The moment of the tail and the disk, when `left` of the region's length remains for them
    /// and the junction is `reach` from the sink. It never falls as either argument grows.
    #[inline]
    pub fn remainder_moment(&self, left: f64, reach: f64) -> f64 {
        let tail = left.min(reach);
        let disk = left - tail;
        // A disk's radius goes with the root of its nodes, and this factor is constant in a loop.
        let mean_radius_factor = (2.0 / 3.0) * self.disk_radius(1.0 / self.hop_length);
        tail * (reach - tail / 2.0) + disk * disk.sqrt() * mean_radius_factor
    }

    /// The cost of one unit of moment in a region of `size` nodes: J/(k·hop²).
    #[inline]
    pub fn moment_price(&self, workload: &Workload, size: usize) -> f64 {
        workload.results / (size as f64 * self.hop_length * self.hop_length)
    }

    /// All of a quartet's cost but the two entry costs, or `None` if the legs do not fit.
    /// `legs` measures both legs together, and the junction is `reach` from the sink.
    #[inline]
    pub fn region_cost(
        &self,
        workload: &Workload,
        legs: Measure,
        reach: f64,
        size: usize,
    ) -> Option<f64> {
        (legs.length <= self.leg_allowance(size)).then(|| {
            let left = (size as f64 * self.hop_length - legs.length).max(0.0);
            let moment = legs.moment + self.remainder_moment(left, reach);
            workload.per_link * (size - 1) as f64 + self.moment_price(workload, size) * moment
        })
    }

    /// The model's cost of a shape. `None` if its legs do not fit, or it is outside the model.
    pub fn shape_cost(&self, workload: &Workload, shape: &Shape) -> Option<f64> {
        let enter = |entries: [Point; 2]| -> f64 {
            Table::BOTH
                .map(|table| self.entry_cost(workload, table, entries[table.index()]))
                .iter()
                .sum()
        };
        let spread = |size: usize| workload.per_link * size.saturating_sub(1) as f64;
        match *shape {
            Shape::Compact { centre, size } => {
                let to_sink = mean_distance_to_disk(centre, self.disk_radius(size as f64));
                Some(
                    enter([centre; 2])
                        + spread(size)
                        + workload.results * to_sink / self.hop_length,
                )
            }
            Shape::Path { line, size } => {
                let results = self.moment_price(workload, size) * line.measure().moment;
                Some(enter([line.start; 2]) + spread(size) + results)
            }
            Shape::Quartet { ref legs, size } if size > 0 => {
                let measure = legs.iter().map(Curve::measure).sum();
                let region = self.region_cost(workload, measure, legs[0].end().norm(), size)?;
                Some(enter(legs.each_ref().map(Curve::start)) + region)
            }
            _ => None,
        }
    }

    /// [`shape_cost`](Self::shape_cost) for a plan that is a shape.
    pub fn plan_cost(&self, instance: &Instance, plan: &Plan) -> Option<f64> {
        let Plan::Shape { shape, stored } = plan else { return None };
        self.shape_cost(&instance.query.workload(*stored), shape)
    }
}
