use serde::{Deserialize, Serialize};

use crate::{FORMAT, Run, Setting};

/// Several planners on one instance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    pub format: u32,
    #[serde(flatten)]
    pub setting: Setting,
    /// The time taken by the hop tables that the planners share, if any needed them.
    pub hop_table_seconds: Option<f64>,
    pub runs: Vec<Run>,
}

impl Comparison {
    pub fn new(setting: Setting, runs: Vec<Run>) -> Self {
        Comparison { format: FORMAT, setting, hop_table_seconds: None, runs }
    }

    pub fn standing(&self) -> Standing {
        Standing::of(&self.runs)
    }

    /// The JSON that `compare` prints: this record with its bound and gaps added.
    /// It deserializes as a `Comparison` again.
    pub fn with_gaps(&self) -> serde_json::Value {
        let standing = self.standing();
        let mut report = serde_json::json!(self);
        report["lower_bound"] = standing.lower_bound.into();
        report["proven_optimal"] = standing.is_proven().into();
        for (index, run) in self.runs.iter().enumerate() {
            report["runs"][index]["gap_to_best"] = standing.gap_to_best(run).into();
            report["runs"][index]["gap_to_bound"] = standing.gap_to_bound(run).into();
        }
        report
    }
}

/// What a set of runs on one instance says about its optimum.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// The cost of the cheapest in-class plan.
    pub best_cost: Option<f64>,
    /// The highest lower bound.
    pub lower_bound: Option<f64>,
}

impl Standing {
    /// Costs this close, relatively, are equal: sums in another order differ by rounding.
    pub const TOLERANCE: f64 = 1e-9;

    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Run> + Clone) -> Standing {
        let in_class = runs.clone().into_iter().filter(|run| run.in_class);
        Standing {
            best_cost: in_class.filter_map(|run| run.cost).reduce(f64::min),
            lower_bound: runs.into_iter().filter_map(|run| run.lower_bound).reduce(f64::max),
        }
    }

    pub fn gap_to_best(&self, run: &Run) -> Option<f64> {
        gap(run.cost?, self.best_cost?)
    }

    pub fn gap_to_bound(&self, run: &Run) -> Option<f64> {
        gap(run.cost?, self.lower_bound?)
    }

    /// How far the best plan may be above the optimum. Negative means that a bound is wrong.
    pub fn open_gap(&self) -> Option<f64> {
        gap(self.best_cost?, self.lower_bound?)
    }

    pub fn is_proven(&self) -> bool {
        self.open_gap() == Some(0.0)
    }
}

/// cost ÷ reference − 1, or `None` where a positive cost meets a reference of zero.
fn gap(cost: f64, reference: f64) -> Option<f64> {
    if (cost - reference).abs() <= Standing::TOLERANCE * reference {
        return Some(0.0);
    }
    (reference > 0.0).then(|| cost / reference - 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(cost: f64, in_class: bool, lower_bound: Option<f64>) -> Run {
        Run { cost: Some(cost), in_class, lower_bound, ..Run::default() }
    }

    #[test]
    fn plans_outside_the_class_get_gaps_but_set_no_reference() {
        let runs = [run(50.0, false, None), run(100.0, true, Some(80.0)), run(120.0, true, None)];
        let standing = Standing::of(&runs);
        assert_eq!(standing.gap_to_best(&runs[0]), Some(-0.5));
        assert_eq!(standing.gap_to_bound(&runs[2]), Some(0.5));
        assert_eq!((standing.open_gap(), standing.is_proven()), (Some(0.25), false));
    }

    #[test]
    fn a_free_optimum_is_proven_and_gives_no_ratio() {
        let runs = [run(0.0, true, Some(0.0)), run(3.0, true, None)];
        let standing = Standing::of(&runs);
        assert!(standing.is_proven());
        assert_eq!(standing.gap_to_best(&runs[1]), None);
    }

    #[test]
    fn the_printed_report_reads_back() {
        let comparison = Comparison::new(Setting::default(), vec![run(2.0, true, Some(1.0))]);
        let report = comparison.with_gaps();
        assert_eq!(report["runs"][0]["gap_to_bound"], 1.0);
        assert_eq!(serde_json::from_value::<Comparison>(report).unwrap(), comparison);
    }
}
