//! Plans as JSON, with nodes named by id. `docs/extending.md` describes the keys.

mod naming;
mod parts;
mod resolve;

use std::path::Path;

use joinbench_model::limits::MAX_PLAN_BYTES;
use joinbench_model::{Instance, Placement, Plan};
use joinbench_records::{FORMAT, Run, Shift};
use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::value::RawValue;

pub use self::naming::name_shift;
use self::parts::PartFile;
pub use self::resolve::{NodeIds, PlanResolver};
use crate::files::without_fence;
use crate::record::{json_error, parse_json, version_of};
use crate::{FormatError, read_text};

/// The format of a file with an open plan. Regions keep the first, which every release reads.
const OPEN_FORMAT: u32 = 2;

/// A plan as it is saved, or as anyone wrote it. Unknown keys, and any cost, are not read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, expecting = "a plan, as a JSON object")]
#[non_exhaustive]
pub struct PlanFile {
    #[serde(skip_serializing_if = "Option::is_none")]
    format: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    /// Names its row in `score`.
    pub planner: Option<String>,
    /// The plan's cost, which is written for people and never read back.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// How long a plan in a schedule serves.
    #[serde(skip_serializing_if = "Option::is_none")]
    rounds: Option<f64>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    base_station: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    stored: Option<String>,
    /// A null entry is a table in place, and an absent one is a mistake.
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    entry_r: Option<Option<Id>>,
    #[serde(deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    entry_s: Option<Option<Id>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    region: Option<Vec<Id>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parts: Option<Vec<PartFile>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    schedule: Option<Vec<PlanFile>>,
    /// A saved run's name for its schedule.
    #[serde(skip_serializing)]
    shifts: Option<Vec<PlanFile>>,
}

/// Reads a plan file. One that states no `format` is taken for the first.
pub fn read_plan(path: &Path) -> Result<PlanFile, FormatError> {
    PlanFile::parse(without_fence(&read_text(path, MAX_PLAN_BYTES)?))
        .map_err(|error| error.in_file(path))
}

/// Reads one or more plans that follow each other, as in JSON Lines. Each comes with its first line.
pub fn read_plans(path: &Path) -> Result<Vec<(usize, PlanFile)>, FormatError> {
    parse_plans(&read_text(path, MAX_PLAN_BYTES)?).map_err(|error| error.in_file(path))
}

/// As [`read_plans`], from text.
pub fn parse_plans(text: &str) -> Result<Vec<(usize, PlanFile)>, FormatError> {
    let text = without_fence(text);
    let mut documents = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let (mut plans, mut line, mut counted) = (Vec::new(), 1, 0);
    while let Some(document) = documents.next() {
        let document = document.map_err(|error| json_error(&error))?.get();
        let start = documents.byte_offset() - document.len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        let plan = PlanFile::parse(document).map_err(|error| {
            let inner = error.line.unwrap_or(1);
            error.at_line(line + inner - 1)
        })?;
        plans.push((line, plan));
    }
    match plans.is_empty() {
        true => Err(FormatError::new("it is empty; give a plan as a JSON object")),
        false => Ok(plans),
    }
}

impl PlanFile {
    /// Reads one plan from JSON text.
    pub fn parse(text: &str) -> Result<PlanFile, FormatError> {
        // Serde would fill the keys from a list, in order.
        if text.trim_start().starts_with('[') {
            return Err(FormatError::new(
                "a plan is a JSON object, with region, entry_r and entry_s",
            ));
        }
        version_of(text, OPEN_FORMAT)?;
        parse_json(text)
    }

    /// Takes one plan's keys from any source that serde can read, such as a JSON value or a
    /// dictionary of another language. Unlike [`parse`](Self::parse), it names no key in an error.
    pub fn from_keys<'de>(keys: impl Deserializer<'de>) -> Result<PlanFile, FormatError> {
        let file = PlanFile::deserialize(keys).map_err(FormatError::new)?;
        match file.format.filter(|&format| format > OPEN_FORMAT) {
            Some(format) => Err(FormatError::new(format!(
                "this joinbench reads up to format {OPEN_FORMAT}, not {format}"
            ))),
            None => Ok(file),
        }
    }

    /// Saves a shape as the `placement` that it was laid out to, and any other plan whole.
    pub fn new(instance: &Instance, plan: &Plan, placement: &Placement) -> PlanFile {
        let laid_out = plan.shifts(|_, _| Some(placement.clone())).unwrap_or_default();
        let shifts: Vec<Shift> =
            laid_out.iter().map(|shift| name_shift(&instance.network, shift)).collect();
        PlanFile::of_shifts(&shifts, plan.is_schedule())
    }

    /// The plan of a run, with its planner and cost. `None` if it has no plan.
    pub fn of_run(run: &Run) -> Option<PlanFile> {
        let file = match run.shifts.as_slice() {
            [] => PlanFile::of_shifts(&[run.first_shift()?], false),
            shifts => PlanFile::of_shifts(shifts, true),
        };
        Some(PlanFile { planner: Some(run.planner.clone()), cost: run.cost, ..file })
    }

    fn of_shifts(shifts: &[Shift], is_schedule: bool) -> PlanFile {
        let timed =
            |shift: &Shift| PlanFile { rounds: Some(shift.rounds), ..PlanFile::of_shift(shift) };
        let file = match shifts {
            [only] if !is_schedule => PlanFile::of_shift(only),
            _ => PlanFile { schedule: Some(shifts.iter().map(timed).collect()), ..Self::default() },
        };
        let is_open = shifts.iter().any(|shift| !shift.parts.is_empty());
        PlanFile { format: Some(if is_open { OPEN_FORMAT } else { FORMAT }), ..file }
    }

    fn of_shift(shift: &Shift) -> PlanFile {
        let file = PlanFile { stored: Some(shift.stored.clone()), ..PlanFile::default() };
        if !shift.parts.is_empty() {
            return PlanFile {
                parts: Some(shift.parts.iter().map(PartFile::from).collect()),
                ..file
            };
        }
        PlanFile {
            base_station: shift.base_station,
            entry_r: Some(shift.entry_r.clone().map(Id)),
            entry_s: Some(shift.entry_s.clone().map(Id)),
            region: Some(shift.region.iter().cloned().map(Id).collect()),
            ..file
        }
    }

    fn has_own_plan(&self) -> bool {
        self.region.is_some() || self.parts.is_some()
    }
}

fn present<'de, D: Deserializer<'de>>(json: D) -> Result<Option<Option<Id>>, D::Error> {
    Option::deserialize(json).map(Some)
}

/// A node's id. The number 17 stands for the id "17".
#[derive(Clone, Debug, PartialEq, Serialize)]
struct Id(String);

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Id, D::Error> {
        match serde_json::Value::deserialize(json)? {
            serde_json::Value::String(text) => Ok(Id(text)),
            // NumPy turns 17 into 17.0.
            serde_json::Value::Number(number) => {
                Ok(Id(number.to_string().trim_end_matches(".0").to_owned()))
            }
            _ => Err(de::Error::custom("give a node's id, such as \"17\"")),
        }
    }
}
