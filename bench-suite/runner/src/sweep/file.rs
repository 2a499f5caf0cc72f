//! The keys of an experiment file.

use std::time::Duration;

use joinbench_formats::{FormatError, from_table, unquoted};
use joinbench_records::FORMAT;
use serde::Deserialize;
use toml::{Table, Value};

use super::MAX_RUNS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    /// Scores each plan. The other stages need it, so it always runs.
    Evaluation,
    Simulation,
    Lifetime,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ExperimentFile {
    pub title: Option<String>,
    pub description: String,
    /// The path of a scenario file, or a table of a scenario's keys.
    pub scenario: Option<Value>,
    pub planners: Vec<String>,
    pub seeds: Option<Value>,
    pub run: Vec<Stage>,
    pub time_limit: Option<f64>,
    pub work_limit: Option<u64>,
    pub threads: Option<usize>,
    pub set: Table,
    pub sweep: Table,
    pub case: Vec<Table>,
    pub example: Table,
    pub commands: std::collections::BTreeMap<String, String>,
}

pub fn fault(key: impl Into<String>, message: impl std::fmt::Display) -> FormatError {
    FormatError::new(message).at_key(key)
}

impl ExperimentFile {
    pub fn new(mut table: Table) -> Result<Self, FormatError> {
        let is_readable =
            |format: &Value| format.as_integer().is_some_and(|f| (1..=FORMAT.into()).contains(&f));
        if let Some(format) =
            table.remove("format").map(unquoted).filter(|format| !is_readable(format))
        {
            // TOML would print a huge number in all its digits.
            let format = serde_json::json!(format);
            let message = format!("this joinbench reads up to format {FORMAT}, not {format}");
            return Err(fault("format", format!("{message}; install a newer joinbench")));
        }
        if let Some(section) = ["network", "query"].into_iter().find(|&key| table.contains_key(key))
        {
            let message = format!(
                "this belongs in a scenario; name that file with `scenario`, or write [set.{section}]"
            );
            return Err(fault(section, message));
        }
        for key in ["planners", "run"] {
            if let Some(one @ Value::String(_)) = table.get_mut(key) {
                *one = one.as_str().unwrap_or_default().split(',').collect::<Vec<_>>().into();
            }
        }
        from_table(table)
    }

    /// A count n stands for the seeds 1 to n.
    pub fn seeds(&self) -> Result<Option<Vec<u64>>, FormatError> {
        let whole = |value: &Value| match unquoted(value.clone()) {
            Value::Float(number) if number.fract() == 0.0 && (0.0..9e15).contains(&number) => {
                Some(number as u64)
            }
            value => u64::try_from(value.as_integer()?).ok(),
        };
        let seeds = match &self.seeds {
            None => return Ok(None),
            Some(Value::Array(list)) => list.iter().map(whole).collect::<Option<Vec<u64>>>(),
            Some(count) => whole(count)
                .filter(|&count| count <= MAX_RUNS as u64)
                .map(|count| (1..=count).collect()),
        };
        let mut seeds = seeds.filter(|seeds| !seeds.is_empty()).ok_or_else(|| {
            fault("seeds", format!("give a count from 1 to {MAX_RUNS}, or a list of whole numbers such as [1, 2, 7]"))
        })?;
        // A repeated seed is the same network again, and would make intervals look narrower.
        seeds.sort_unstable();
        seeds.dedup();
        Ok(Some(seeds))
    }

    pub fn time_limit(&self) -> Result<Option<Duration>, FormatError> {
        let limit = self.time_limit.map(Duration::try_from_secs_f64).transpose();
        limit.map_err(|_| fault("time_limit", "give a finite number of seconds, zero or more"))
    }

    pub fn threads(&self) -> Result<usize, FormatError> {
        match self.threads.unwrap_or(1) {
            threads @ 1..=1024 => Ok(threads),
            _ => Err(fault("threads", "give the threads of each run, from 1 to 1024")),
        }
    }
}
