//! Two planners on the same instances.

use std::collections::HashMap;

use super::{Group, Milestone, Sample};
use crate::statistics::{Estimate, by_seed, is_tie, mean, signed_rank};

/// One planner's runs, each with a rival's run on its instance. Both gave a plan.
pub struct Pairs<'a> {
    pub runs: Group<'a>,
    rivals: HashMap<usize, &'a Sample<'a>>,
}

impl<'a> Group<'a> {
    pub fn paired(&self, planner: usize, rival: usize) -> Pairs<'a> {
        let planned = |planner| self.only(|s| s.planner == planner && s.run.cost.is_some());
        let rivals: HashMap<_, _> =
            planned(rival).samples.into_iter().map(|sample| (sample.instance, sample)).collect();
        Pairs { runs: planned(planner).only(|s| rivals.contains_key(&s.instance)), rivals }
    }
}

impl Pairs<'_> {
    fn rival(&self, sample: &Sample) -> &Sample<'_> {
        self.rivals[&sample.instance]
    }

    fn excess(&self, sample: &Sample) -> Option<f64> {
        sample.excess(self.rival(sample))
    }

    /// The logarithm of the planner's cost ÷ the rival's, unless just one of the plans is free.
    pub fn log_ratio(&self, sample: &Sample) -> Option<f64> {
        self.unbounded_log_ratio(sample).filter(|ratio| ratio.is_finite())
    }

    /// A difference of logarithms, so that swapping the planners changes only its sign.
    fn unbounded_log_ratio(&self, sample: &Sample) -> Option<f64> {
        match self.excess(sample)? {
            0.0 => Some(0.0),
            _ => Some(sample.run.cost?.ln() - self.rival(sample).run.cost?.ln()),
        }
    }

    /// The seed and log ratio of each pair that is evidence of its own. A pair is left out if an
    /// earlier seed gave the same ratio on the same problem, even if other settings did change.
    fn evidence(&self) -> Vec<(u64, f64)> {
        let mut evidence = Vec::new();
        for setting in self.runs.samples.chunk_by(|a, b| a.point == b.point) {
            let mut kept: Vec<(&Sample, f64)> = Vec::new();
            for &sample in setting {
                let is_new = |&ratio: &f64| {
                    !kept.iter().any(|old| is_tie(old.1, ratio) && old.0.has_same_problem(sample))
                };
                let ratio = self.unbounded_log_ratio(sample).filter(is_new);
                kept.extend(ratio.map(|ratio| (sample, ratio)));
            }
            evidence.extend(kept.into_iter().map(|(sample, ratio)| (sample.unit, ratio)));
        }
        evidence
    }

    /// How often the planner is cheaper, level and dearer.
    pub fn wins_ties_losses(&self) -> [usize; 3] {
        let evidence = self.evidence();
        [f64::lt, f64::eq, f64::gt].map(|is| evidence.iter().filter(|(_, e)| is(e, &0.0)).count())
    }

    /// The geometric mean of the planner's cost ÷ the rival's. Swapping the two inverts it.
    pub fn ratio(&self) -> Option<Estimate> {
        Some(self.runs.mean(|sample| self.log_ratio(sample))?.map(f64::exp))
    }

    /// The [`ratio`](Self::ratio) less one, in percent.
    pub fn percent_above(&self) -> Option<Estimate> {
        self.runs.mean_gap(|sample| sample.percent_above(self.rival(sample)))
    }

    /// Wilcoxon's test on each seed's mean log ratio. A free plan is cheaper by an infinite ratio,
    /// which ranks like any other.
    pub fn p_value(&self) -> Option<f64> {
        let seeds = by_seed(self.evidence());
        let means = seeds.iter().filter_map(|ratios| mean(ratios)).filter(|mean| !mean.is_nan());
        signed_rank(&means.collect::<Vec<_>>())
    }

    /// The planner's mean cost less the rival's.
    pub fn difference(&self) -> Option<Estimate> {
        self.runs.mean(|sample| self.excess(sample))
    }

    /// The [`difference`](Self::difference) in percent of the rival's mean cost. Both are
    /// resampled together, so it has the difference's sign and never passes below −100.
    pub fn difference_percent(&self) -> Option<Estimate> {
        let seeds = self.runs.observations(|s| Some((self.excess(s)?, self.rival(s).run.cost?)));
        let means = |seed: Vec<(f64, f64)>| {
            let (excesses, costs): (Vec<f64>, Vec<f64>) = seed.into_iter().unzip();
            Some([mean(&excesses)?, mean(&costs)?])
        };
        let percent = |seeds: &[[f64; 2]]| {
            let [excess, cost] = [0, 1].map(|side| seeds.iter().map(|s| s[side]).sum::<f64>());
            if excess == 0.0 { 0.0 } else { 100.0 * (excess / cost) }
        };
        let seeds: Vec<_> = seeds.into_iter().filter_map(means).collect();
        Estimate::bootstrap(&seeds, percent).filter(|percent| percent.mean.is_finite())
    }

    /// How much later the planner's first death comes, with runs stopped by `max_rounds` counted
    /// up to there. It is a lower limit if only the planner's own runs were stopped.
    pub fn first_death_difference(&self) -> Option<Estimate> {
        let later = self.runs.mean(|s| Some(s.first_death()? - self.rival(s).first_death()?))?;
        Some(self.limited(later))
    }

    /// The geometric mean of the planner's first death ÷ the rival's, counted likewise.
    pub fn first_death_ratio(&self) -> Option<Estimate> {
        let ratio = |sample: &Sample| {
            Some(sample.first_death()? / self.rival(sample).first_death().filter(|&r| r > 0.0)?)
        };
        Some(self.limited(self.runs.geometric_mean(ratio)?))
    }

    fn limited(&self, gain: Estimate) -> Estimate {
        match self.runs.count(|sample| self.rival(sample).outlasted(Milestone::FirstDeath)) {
            0 => self.runs.limited_by(Milestone::FirstDeath, gain),
            _ => gain,
        }
    }
}
