//! The best known plans and bounds, and their two files.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use joinbench_formats::{
    FormatError, PlanFile, parse_record, read_text, suite_name, write_together,
};
use joinbench_model::limits::MAX_FILE_BYTES;
use joinbench_records::FORMAT;
use joinbench_runner::RunError;
use serde::{Deserialize, Serialize};
use serde_json::json;
use serde_json::value::RawValue;

use crate::{Entry, Track, instance};

const FILES: [&str; 2] = ["records.json", "plans.jsonl"];
/// Another platform's rounding may move a re-scored value by this share.
const ROUNDING: f64 = 1e-7;

/// The best known plan and bound of each instance. They improve, while the instances stay.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Records {
    /// Grows by one whenever a record changes. Quote it with any gap to the records.
    pub version: u32,
    /// The entries, by track and then by size.
    pub instances: Vec<Entry>,
    /// Each plan stays text until it is asked for.
    #[serde(skip)]
    pub(crate) plans: BTreeMap<String, Box<RawValue>>,
}

/// One line of the file of plans.
#[derive(Deserialize)]
struct NamedPlan {
    name: String,
    plan: Box<RawValue>,
}

impl Records {
    /// The records that this program was built with.
    pub fn built_in() -> &'static Records {
        static BUILT_IN: LazyLock<Records> = LazyLock::new(|| {
            let values = include_str!("../records/records.json");
            let parsed = Records::parse(values, include_str!("../records/plans.jsonl"));
            parsed.expect("the built-in records are valid")
        });
        &BUILT_IN
    }

    /// Reads the records that [`write`](Self::write) saved in a folder.
    pub fn read(folder: &Path) -> Result<Records, FormatError> {
        let [values, plans] = FILES.map(|file| read_text(&folder.join(file), MAX_FILE_BYTES));
        Records::parse(&values?, &plans?).map_err(|error| error.in_file(folder))
    }

    fn parse(values: &str, plans: &str) -> Result<Records, FormatError> {
        let mut records: Records = parse_record(values)?;
        for line in serde_json::Deserializer::from_str(plans).into_iter() {
            let NamedPlan { name, plan } = line.map_err(FormatError::new)?;
            records.plans.insert(name, plan);
        }
        Ok(records)
    }

    /// Saves both files together. Each has a line for each instance, so that a change reads well.
    pub fn write(&self, folder: &Path) -> Result<(), FormatError> {
        let lines: Vec<String> =
            self.instances.iter().map(|entry| json!(entry).to_string()).collect();
        let (version, lines) = (self.version, lines.join(",\n"));
        let values =
            format!("{{\"format\":{FORMAT},\"version\":{version},\"instances\":[\n{lines}\n]}}\n");
        let line = |(name, plan)| format!("{{\"name\":{},\"plan\":{plan}}}\n", json!(name));
        let plans: String = self.plans.iter().map(line).collect();
        let [values_path, plans_path] = FILES.map(|file| folder.join(file));
        write_together(&[(&values_path, values.as_bytes()), (&plans_path, plans.as_bytes())])
    }

    /// The entries of one track.
    pub fn of_track(&self, track: Track) -> impl Iterator<Item = &Entry> {
        self.instances.iter().filter(move |entry| entry.track == track)
    }

    /// The entry of this name, which may start with `suite:`. An error suggests the nearest name.
    pub fn entry(&self, name: &str) -> Result<&Entry, FormatError> {
        let name = suite_name(name)?;
        let found = self.instances.iter().find(|entry| entry.name == name);
        found.ok_or_else(|| FormatError::new(format!("{name} has no record yet")))
    }

    /// The best known plan of the instance of this name.
    pub fn plan(&self, name: &str) -> Result<PlanFile, FormatError> {
        let entry = self.entry(name)?;
        let missing = || FormatError::new(format!("the records lack the plan of {}", entry.name));
        let mut plan = PlanFile::parse(self.plans.get(&entry.name).ok_or_else(missing)?.get())?;
        plan.cost = (entry.track != Track::Lifetime).then_some(entry.best);
        Ok(plan)
    }

    /// Checks an entry with no planner: its digest, that its plan is valid and has the recorded
    /// value, and that the plan does not beat the bound. The bound's proof is not made again.
    pub fn verify(&self, entry: &Entry) -> Result<(), RunError> {
        let value = instance::rescore(entry.track, &entry.load()?, &self.plan(&entry.name)?)?;
        let Entry { best, bound, .. } = entry;
        let fault = if entry.track.gap(value, *best).abs() > ROUNDING {
            format!("its plan scores {value}, and not the recorded {best}")
        } else if entry.gap() < 0.0 {
            format!("its plan scores {best}, which beats the bound of {bound}")
        } else {
            return Ok(());
        };
        Err(RunError::Refused(fault))
    }
}
