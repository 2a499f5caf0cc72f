//! One run of argmin's L-BFGS.

use std::cell::RefCell;
use std::ops::RangeInclusive;

use argmin::core::{CostFunction, Error, Executor, Gradient};
use argmin::solver::linesearch::MoreThuenteLineSearch;
use argmin::solver::quasinewton::LBFGS;
use joinbench_geometry::Point;
use joinbench_planner::Search;
use ndarray::{Array1, array};

use crate::candidate::Quartet;
use crate::objective::Objective;

const MEMORY: usize = 8;
/// This also ends a line search that a kink keeps from converging, which argmin does not limit.
const MAX_CALLS: u64 = 2000;
/// A step that gains less than this share of the smoothing's own error ends the run.
const LEAST_GAIN: f64 = 1e-6;

type Vector = Array1<f64>;

/// The lowest quartet that L-BFGS meets on its way down from `start`, with a size within `sizes`.
pub(crate) fn descend(
    objective: &Objective,
    start: Quartet,
    sizes: RangeInclusive<f64>,
    search: &Search,
) -> Quartet {
    let unit = start.size * objective.model.hop_length;
    let chart = Chart { unit, least: *sizes.start(), room: sizes.end() - sizes.start() };
    let record =
        RefCell::new(Record { best: (f64::INFINITY, start), last: None, calls: 0, evaluations: 0 });
    let landscape = Landscape { objective, chart, search, record: &record };
    let run = || {
        let solver = LBFGS::new(MoreThuenteLineSearch::new(), MEMORY)
            .with_tolerance_cost(LEAST_GAIN * objective.softness / unit)?;
        let executor = Executor::new(landscape, solver).ctrlc(false);
        executor.configure(|state| state.param(chart.vector(start)).max_iters(MAX_CALLS)).run()
    };
    // However the run ends, the record holds its best point.
    let _ = run();
    let record = record.into_inner();
    search.count(record.evaluations);
    record.best.1
}

/// Coordinates of order one, free of bounds: the junction and both legs in lengths of the region,
/// and an angle whose squared sine places the size within its range.
#[derive(Clone, Copy)]
struct Chart {
    unit: f64,
    least: f64,
    room: f64,
}

impl Chart {
    /// Near the least size, a coordinate of one doubles it.
    fn pace(self) -> f64 {
        (self.least / self.room.max(self.least)).sqrt()
    }

    fn vector(self, quartet: Quartet) -> Vector {
        let [r, s] = quartet.entries.map(|entry| (entry - quartet.junction) / self.unit);
        let junction = quartet.junction / self.unit;
        let share = ((quartet.size - self.least) / self.room.max(1.0)).clamp(0.0, 1.0);
        array![junction.x, junction.y, r.x, r.y, s.x, s.y, share.sqrt().asin() / self.pace()]
    }

    fn quartet(self, vector: &Vector) -> Quartet {
        let [junction, r, s] =
            [0, 2, 4].map(|at| Point::new(vector[at], vector[at + 1]) * self.unit);
        let size = self.least + self.room * (vector[6] * self.pace()).sin().powi(2);
        Quartet { entries: [junction + r, junction + s], junction, size }
    }

    fn gradient(self, vector: &Vector, slope: Quartet) -> Vector {
        let [r, s] = slope.entries.map(|by_entry| by_entry * self.unit);
        let all = slope.junction * self.unit + r + s;
        let growth = self.room * self.pace() * (2.0 * vector[6] * self.pace()).sin();
        array![all.x, all.y, r.x, r.y, s.x, s.y, slope.size * growth]
    }
}

struct Record {
    best: (f64, Quartet),
    /// argmin asks for the cost and the gradient of one point separately.
    last: Option<(Vector, f64, Vector)>,
    calls: u64,
    evaluations: u64,
}

struct Landscape<'a> {
    objective: &'a Objective<'a>,
    chart: Chart,
    search: &'a Search,
    record: &'a RefCell<Record>,
}

impl Landscape<'_> {
    fn at(&self, vector: &Vector) -> Result<(f64, Vector), Error> {
        let mut record = self.record.borrow_mut();
        record.calls += 1;
        if record.calls > MAX_CALLS || self.search.should_stop() {
            return Err(Error::msg("the budget is spent"));
        }
        if let Some((_, cost, gradient)) = record.last.as_ref().filter(|last| last.0 == vector) {
            return Ok((*cost, gradient.clone()));
        }
        record.evaluations += 1;
        let quartet = self.chart.quartet(vector);
        let evaluation = self.objective.evaluate(&quartet);
        let scale = self.objective.rate() * self.chart.unit;
        let cost = evaluation.cost / scale;
        let gradient = self.chart.gradient(vector, evaluation.slope) / scale;
        if !(cost + gradient.sum()).is_finite() {
            return Err(Error::msg("the cost is not finite"));
        }
        if cost < record.best.0 {
            record.best = (cost, quartet);
        }
        record.last = Some((vector.clone(), cost, gradient.clone()));
        Ok((cost, gradient))
    }
}

impl CostFunction for Landscape<'_> {
    type Param = Vector;
    type Output = f64;

    fn cost(&self, vector: &Vector) -> Result<f64, Error> {
        Ok(self.at(vector)?.0)
    }
}

impl Gradient for Landscape<'_> {
    type Param = Vector;
    type Gradient = Vector;

    fn gradient(&self, vector: &Vector) -> Result<Vector, Error> {
        Ok(self.at(vector)?.1)
    }
}
