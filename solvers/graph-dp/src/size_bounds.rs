//! Carrying a dual ascent at the least of some sizes over to the others.
//!
//! The ascent ignores the size, so its bound B at the size k₁ and the price λ says something of a
//! region of any size k ≥ k₁. Let E be the least that the routes can cost. The region's results
//! weigh k₁/k times as much as at k₁. Scaling down its surcharges, and its routes beyond E, in the
//! same way can only lower its cost, which is therefore at least
//!
//! ```text
//! E + c·(k − 1) + (k₁/k)·(B − E − c·(k₁ − 1) + λ·(k − k₁))
//! ```

use std::ops::RangeInclusive;

use joinbench_model::Workload;

use crate::relaxation::least;

/// A bound for each of a range of sizes.
#[derive(Clone)]
pub(crate) struct SizeBounds {
    pub(crate) smallest: usize,
    bounds: Vec<f64>,
}

/// What the formula needs besides B and λ.
pub(crate) struct Terms<'a> {
    pub(crate) workload: &'a Workload,
    /// E.
    pub(crate) routes: f64,
    /// Whether the routes cost exactly E, and all links cost 1.
    pub(crate) is_integral: bool,
    pub(crate) cutoff: f64,
}

impl Terms<'_> {
    fn fixed(&self, size: usize) -> f64 {
        self.routes + self.workload.per_link * (size - 1) as f64
    }

    /// Where costs come in steps of J/k, the cutoff falls to just above the step below it.
    fn cutoff(&self, size: usize) -> f64 {
        let step = self.workload.results / size as f64;
        if !self.is_integral || step == 0.0 {
            return self.cutoff;
        }
        let steps = ((self.cutoff - self.fixed(size)) / step).ceil() - 1.0;
        self.cutoff.min(self.fixed(size) + step * (steps + 1e-3) + 1e-12 * self.cutoff)
    }
}

impl SizeBounds {
    pub(crate) fn new(sizes: &RangeInclusive<usize>, bound: f64) -> SizeBounds {
        SizeBounds { smallest: *sizes.start(), bounds: vec![bound; sizes.clone().count()] }
    }

    pub(crate) fn largest(&self) -> usize {
        self.smallest + self.bounds.len() - 1
    }

    pub(crate) fn least(&self) -> f64 {
        least(&self.bounds)
    }

    /// The size with the least bound.
    pub(crate) fn most_promising(&self) -> usize {
        let least = self.least();
        self.smallest + self.bounds.iter().position(|&bound| bound == least).unwrap_or(0)
    }

    /// Those of `sizes` from the first to the last that may cost less than `cutoff`, if any.
    pub(crate) fn within(&self, sizes: RangeInclusive<usize>, cutoff: f64) -> Option<SizeBounds> {
        let at = |size: usize| self.bounds.get(size.checked_sub(self.smallest)?);
        let mut open = sizes.filter(|&size| at(size).is_some_and(|&bound| bound < cutoff));
        let smallest = open.next()?;
        let kept = smallest - self.smallest..=open.next_back().unwrap_or(smallest) - self.smallest;
        Some(SizeBounds { smallest, bounds: self.bounds[kept].to_vec() })
    }

    /// The B at this price that would rule out every size that is still open.
    pub(crate) fn needed(&self, terms: &Terms<'_>, price: f64) -> f64 {
        let open = self.bounds.iter().zip(self.smallest..).filter(|(bound, _)| bound.is_finite());
        let needed = open.map(|(_, size)| {
            let scaled = (terms.cutoff(size) - terms.fixed(size)) * self.ratio(size);
            scaled + terms.fixed(self.smallest) - price * (size - self.smallest) as f64
        });
        needed.fold(f64::NEG_INFINITY, f64::max)
    }

    /// Takes in the bound B at this price. The sizes that are ruled out become infinite.
    pub(crate) fn raise(&mut self, terms: &Terms<'_>, price: f64, bound: f64) {
        for size in self.smallest..=self.largest() {
            let rest = bound - terms.fixed(self.smallest) + price * (size - self.smallest) as f64;
            let carried = terms.fixed(size) + rest / self.ratio(size);
            let known = &mut self.bounds[size - self.smallest];
            *known = known.max(carried);
            if *known >= terms.cutoff(size) {
                *known = f64::INFINITY;
            }
        }
    }

    fn ratio(&self, size: usize) -> f64 {
        size as f64 / self.smallest as f64
    }
}
