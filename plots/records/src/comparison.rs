use serde::{Deserialize, Serialize};

use crate::{BestKnown, FORMAT, InstanceRecord, OtherShipping, Run};

/// Several planners on one instance.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The [`FORMAT`] that it was written in.
    pub format: u32,
    /// The instance and the build.
    #[serde(flatten)]
    pub setting: InstanceRecord,
    /// The time taken by the hop tables that the planners share, if any needed them.
    pub hop_table_seconds: Option<f64>,
    /// The runs, in the order that the planners were named.
    pub runs: Vec<Run>,
    /// What the other way of shipping would save. It is tried only if the scenario gives `key_bytes`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_shipping: Vec<OtherShipping>,
}

impl Comparison {
    /// A comparison in the current format.
    pub fn new(setting: InstanceRecord, runs: Vec<Run>) -> Self {
        Comparison {
            format: FORMAT,
            setting,
            hop_table_seconds: None,
            runs,
            other_shipping: Vec::new(),
        }
    }

    /// The references that its gaps are measured against.
    pub fn best_known(&self) -> BestKnown {
        BestKnown::on(&self.setting, &self.runs)
    }

    /// The JSON that `compare` prints: this record with its bound and gaps added.
    /// It deserializes as a `Comparison` again.
    pub fn with_gaps(&self) -> serde_json::Value {
        self.best_known().annotated(serde_json::json!(self), &self.runs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_printed_report_reads_back() {
        let run = Run { cost: Some(2.0), in_class: true, lower_bound: Some(1.0), ..Run::default() };
        let comparison = Comparison::new(InstanceRecord::default(), vec![run]);
        let report = comparison.with_gaps();
        assert_eq!(report["runs"][0]["gap_to_bound"], 1.0);
        assert_eq!(serde_json::from_value::<Comparison>(report).unwrap(), comparison);
    }
}
