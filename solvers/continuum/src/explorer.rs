//! The search over starts and sizes.

use std::ops::RangeInclusive;

use joinbench_model::Workload;
use joinbench_planner::{Outcome, Problem, Search};

use crate::candidate::Quartet;
use crate::descent::descend;
use crate::objective::Objective;
use crate::starts::{starts, variations};
use crate::{Bend, Breadth, Candidate};

/// The smoothing of successive descents, as shares of the region's width.
const COARSE: [f64; 2] = [3e-2, 2e-3];
const FINE: [f64; 3] = [2e-3, 1e-4, 5e-6];
/// Coarse results whose costs differ by less than this share are taken to be one.
const SAME_BASIN: f64 = 1e-5;

/// Runs descents on one problem, and keeps the best shape that they meet.
pub struct Explorer<'a> {
    problem: &'a Problem,
    search: &'a Search,
    breadth: Breadth,
    best: Option<Candidate>,
}

impl<'a> Explorer<'a> {
    /// With the default breadth.
    pub fn new(problem: &'a Problem, search: &'a Search) -> Self {
        Explorer { problem, search, breadth: Breadth::default(), best: None }
    }

    /// With another breadth, which must be valid.
    #[must_use]
    pub fn with_breadth(self, breadth: Breadth) -> Self {
        Explorer { breadth, ..self }
    }

    /// Local optima over the three points and the size, for every workload, cheapest first.
    pub fn explore(&mut self, bend: &Bend) -> Vec<Candidate> {
        let bends = [bend.clone(), bend.clone()];
        let mut found = Vec::new();
        for workload in self.problem.instance.workloads() {
            for quartet in self.finalists(&workload, &bends) {
                let mut sizes = vec![quartet.size.floor(), quartet.size.ceil()];
                sizes.dedup();
                for size in sizes {
                    found.push(self.polish(workload, bends.clone(), Quartet { size, ..quartet }));
                }
            }
        }
        found.iter().for_each(|candidate| self.offer(candidate));
        found.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        found
    }

    /// The same points with other legs, shortened if they do not fit. It competes for the result.
    pub fn rebend(&mut self, candidate: &Candidate, bends: [Bend; 2]) -> Candidate {
        let Candidate { workload, quartet, floor, .. } = *candidate;
        let bent =
            Candidate { floor, ..Candidate::new(&self.problem.geometry, workload, bends, quartet) };
        self.offer(&bent);
        bent
    }

    /// Moves the three points to where these legs are cheapest. It does not compete for the result.
    pub fn move_ends(&self, candidate: &Candidate) -> Candidate {
        self.polish(candidate.workload, candidate.bends.clone(), candidate.quartet)
    }

    /// The outcome with the best shape met.
    pub fn conclude(self) -> Outcome {
        match self.best {
            Some(best) => self.search.conclude(best.plan()),
            None => Outcome::infeasible("no shape has a finite cost in the geometric model"),
        }
    }

    fn offer(&mut self, candidate: &Candidate) {
        if candidate.cost < self.best.as_ref().map_or(f64::INFINITY, Candidate::cost) {
            self.search.improved(candidate.plan());
            self.best = Some(candidate.clone());
        }
    }

    /// The best few results of coarse descents, from fixed starts and then from near the best.
    fn finalists(&mut self, workload: &Workload, bends: &[Bend; 2]) -> Vec<Quartet> {
        let model = &self.problem.geometry;
        let mut next = starts(
            model,
            workload,
            self.problem.network().node_count() as f64,
            self.breadth.starts,
        );
        let mut found = Vec::new();
        for _ in 0..2 {
            for start in next {
                found.push(self.sketch(workload, bends, start));
                if self.search.should_stop() {
                    return Vec::new();
                }
            }
            found.sort_by(|a, b| a.0.total_cmp(&b.0));
            found.dedup_by(|later, earlier| later.0 <= earlier.0 * (1.0 + SAME_BASIN));
            found.truncate(self.breadth.finalists);
            next = found.iter().take(1).flat_map(|&(_, best)| variations(model, best)).collect();
        }
        found.into_iter().map(|(_, quartet)| quartet).collect()
    }

    /// Descends coarsely, with the size free to take fractions. The cost is that of the nearest size.
    fn sketch(&mut self, workload: &Workload, bends: &[Bend; 2], start: Quartet) -> (f64, Quartet) {
        let sizes = workload.least_size as f64..=self.problem.network().node_count() as f64;
        let mut quartet = self.anneal(workload, bends, start, &sizes, &COARSE);
        // The size only approaches a bound, and rounding it away again would waste a polish.
        if (quartet.size - quartet.size.round()).abs() < 0.02 {
            quartet.size = quartet.size.round();
        }
        let candidate = Candidate::new(&self.problem.geometry, *workload, bends.clone(), quartet);
        self.offer(&candidate);
        (candidate.cost, quartet)
    }

    fn polish(&self, workload: Workload, bends: [Bend; 2], start: Quartet) -> Candidate {
        let model = &self.problem.geometry;
        let (sizes, [first, rest @ ..]) = (start.size..=start.size, FINE);
        // The penalty's slope gives λ, and is reliable only while the penalty is soft.
        let soft = self.anneal(&workload, &bends, start, &sizes, &[first]);
        let floor = self.objective(&workload, &bends, first).evaluate(&soft).floor;
        let quartet = self.anneal(&workload, &bends, soft, &sizes, &rest);
        Candidate { floor, ..Candidate::new(model, workload, bends, quartet) }.snapped(model)
    }

    /// One descent for each of the `shares` of smoothing, each from where the last one ended.
    fn anneal(
        &self,
        workload: &Workload,
        bends: &[Bend; 2],
        start: Quartet,
        sizes: &RangeInclusive<f64>,
        shares: &[f64],
    ) -> Quartet {
        shares.iter().fold(start, |quartet, &share| {
            descend(&self.objective(workload, bends, share), quartet, sizes.clone(), self.search)
        })
    }

    fn objective<'b>(
        &'b self,
        workload: &'b Workload,
        bends: &'b [Bend; 2],
        share: f64,
    ) -> Objective<'b> {
        let (model, least) = (&self.problem.geometry, workload.least_size as f64);
        let width = (least * model.hop_length).min(4.0 * model.disk_radius(least));
        Objective { model, workload, bends, softness: share * width }
    }
}
