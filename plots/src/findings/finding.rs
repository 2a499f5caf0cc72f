//! A statement about the results, and the verdict on a claim.

use serde::Serialize;

use crate::statistics::Estimate;

/// Two fields agree by chance half of the time, so their range settles nothing.
pub const MIN_FIELDS: usize = 3;

/// A statement, and what the results say about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// One sentence, which heads the finding.
    pub statement: String,
    /// Whether the verdict is [`Verdict::Reproduced`]. Only a claim of the paper has this.
    pub reproduced: Option<bool>,
    /// The verdict, if the finding applies the rule of a claim.
    pub verdict: Option<Verdict>,
    /// The rule that turns the results into a verdict, or how to read them.
    pub criterion: String,
    /// The numbers behind the statement.
    pub evidence: String,
    /// The name of the figure that shows it. It is empty if none does.
    pub figure: String,
}

impl Finding {
    pub(crate) fn new(
        statement: impl Into<String>,
        evidence: String,
        criterion: impl Into<String>,
        figure: &str,
    ) -> Finding {
        let (statement, criterion, figure) = (statement.into(), criterion.into(), figure.into());
        Finding { statement, criterion, evidence, figure, ..Finding::default() }
    }

    pub(crate) fn judged(self, verdict: Verdict) -> Finding {
        Finding { reproduced: Some(verdict == Verdict::Reproduced), verdict: Some(verdict), ..self }
    }
}

/// Whether a rule holds. Verdicts are ordered, so that "and" is the least and "or" the greatest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The rule fails all through the 95% intervals.
    NotReproduced,
    /// An interval spans its threshold, or there are too few fields for one.
    Inconclusive,
    /// The rule holds all through the 95% intervals.
    Reproduced,
}

impl Verdict {
    /// `holds` compares a value with the rule's threshold.
    pub(crate) fn of(estimate: Option<Estimate>, holds: impl Fn(f64) -> bool) -> Verdict {
        let interval = estimate.filter(|e| e.count >= MIN_FIELDS).and_then(|e| e.interval());
        match interval.map(|ends| ends.map(holds)) {
            Some([true, true]) => Verdict::Reproduced,
            Some([false, false]) => Verdict::NotReproduced,
            _ => Verdict::Inconclusive,
        }
    }

    /// Whether `needed` of these hold: surely, possibly, or not even with every doubtful one.
    pub(crate) fn at_least(needed: usize, verdicts: &[Verdict]) -> Verdict {
        let reaches = |least: &Verdict| verdicts.iter().filter(|&v| v >= least).count() >= needed;
        let possible = [Verdict::Reproduced, Verdict::Inconclusive];
        possible.into_iter().find(reaches).unwrap_or(Verdict::NotReproduced)
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Verdict::NotReproduced => "not reproduced",
            Verdict::Inconclusive => "inconclusive",
            Verdict::Reproduced => "reproduced",
        })
    }
}
