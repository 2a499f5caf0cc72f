use std::path::Path;

use joinbench_formats::{FormatError, locate_key, read_table, unknown_name};
use joinbench_model::Scenario;
use joinbench_records::FORMAT;
use joinbench_records::experiment::{CASE, Outline, SweepPoint, SweptKey};
use toml::{Table, Value};

use super::base::{Base, Change, PLANNERS, Start};
use super::file::{ExperimentFile, Stage, fault};
use super::planners;
use super::values::{expand, flatten, within};
use crate::external::ExternalPlanner;
use crate::{Inputs, Options, Registry, RunError, Selected, with_outside};

/// The most runs in one sweep: its points, times its seeds, times its planners.
pub const MAX_RUNS: usize = 250_000;

/// A valid experiment: every one of its scenarios has been checked.
pub struct Experiment {
    /// The points, seeds and planners that it covers.
    pub outline: Outline,
    pub(super) registry: Registry,
    pub(super) inputs: Inputs,
    pub(super) options: Options,
    pub(super) lifetime: bool,
    pub(super) threads: usize,
    base: Base,
    /// For each swept key and each of its values, what that value sets.
    choices: Vec<Vec<Change>>,
    /// The seeds that each point runs with. With none, it runs once, with its own scenario's seed.
    seeds: Vec<u64>,
}

impl Experiment {
    /// Reads an experiment file. It may name the planners in `registry`, beside its own commands.
    pub fn read(path: &Path, registry: Registry) -> Result<Self, FormatError> {
        let table = read_table(path)?;
        let folder = path.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let folder =
            folder.canonicalize().map_err(|error| FormatError::new(error).in_file(path))?;
        let title = path.file_stem().unwrap_or_default().to_string_lossy();
        Experiment::new(table, &title, &folder, registry).map_err(|error| locate_key(error, path))
    }

    /// An experiment with the keys of an experiment file. `title` serves if the table has none, and
    /// relative paths start from `folder`.
    pub fn new(
        table: Table,
        title: &str,
        folder: &Path,
        registry: Registry,
    ) -> Result<Self, FormatError> {
        Experiment::with_inputs(table, title, folder, registry, Inputs::default())
    }

    /// As [`new`](Self::new), with a network or readings that are held in memory. The key `scenario`
    /// may be a table of a scenario's keys, so that no file is needed at all.
    pub fn with_inputs(
        table: Table,
        title: &str,
        folder: &Path,
        mut registry: Registry,
        inputs: Inputs,
    ) -> Result<Self, FormatError> {
        let file = ExperimentFile::new(table)?;
        add_commands(&file, folder, &mut registry)?;
        let listed = select(&file, &registry)?;
        let base = Base::new(&file, folder, &inputs)?;
        let (swept, choices): (_, Vec<Vec<Change>>) =
            swept_keys(&file, &base, &listed, &registry, &inputs)?.into_iter().unzip();
        for change in choices.iter().flatten().chain([&base.set]) {
            for (key, value) in &change.settings {
                planners::check(&change.section, key, value, &listed, &registry)?;
            }
        }

        let mut outline = Outline::default();
        outline.format = FORMAT;
        outline.title = file.title.clone().unwrap_or_else(|| title.to_owned());
        outline.description = file.description.clone();
        outline.planners = listed;
        outline.swept = swept;
        outline.example = example(&outline.swept, file.example.clone())?;
        let mut experiment = Experiment {
            outline,
            registry,
            inputs,
            options: Options {
                simulate: file.run.contains(&Stage::Simulation),
                time_limit: file.time_limit()?,
                work_limit: file.work_limit,
                ..Options::default()
            },
            lifetime: file.run.contains(&Stage::Lifetime),
            threads: file.threads()?,
            base,
            choices,
            seeds: file.seeds()?.unwrap_or_default(),
        };
        experiment.check_size()?;
        experiment.list_seeds()?;
        Ok(experiment)
    }

    /// Puts every seed that is used in the outline. On the way, it checks each point's scenario.
    fn list_seeds(&mut self) -> Result<(), FormatError> {
        let own = (0..self.points()).map(|point| Ok(self.scenario_at(point)?.network.seed));
        let mut own = own.collect::<Result<Vec<u64>, FormatError>>()?;
        if !self.seeds.is_empty() {
            self.outline.seeds = self.seeds.clone();
            return Ok(());
        }
        let example = (0..self.points()).find(|&point| self.point(point) == self.outline.example);
        let example_seed = example.map(|point| own[point]);
        own.sort_unstable();
        own.dedup();
        self.outline.example_seed = example_seed.filter(|_| own.len() > 1);
        self.outline.seeds = own;
        Ok(())
    }

    fn check_size(&self) -> Result<(), FormatError> {
        let points: f64 = self.choices.iter().map(|values| values.len() as f64).product();
        let (seeds, planners) = (self.seeds.len().max(1), self.outline.planners.len());
        if points * (seeds * planners) as f64 <= MAX_RUNS as f64 {
            return Ok(());
        }
        Err(FormatError::new(format!(
            "{points} points × {seeds} seeds × {planners} planners is over the limit of {MAX_RUNS} \
             runs; sweep fewer values, or split the experiment"
        )))
    }

    fn points(&self) -> usize {
        self.choices.iter().map(Vec::len).product()
    }

    /// How many instances it has. They are numbered with the seed slowest, so that early runs foretell the time left.
    pub fn instances(&self) -> usize {
        self.points() * self.seeds.len().max(1)
    }

    /// How many runs it has: its instances times its planners.
    pub fn runs(&self) -> usize {
        self.instances() * self.outline.planners.len()
    }

    /// The index of each swept key's value. The last key varies fastest.
    fn indices(&self, instance: usize) -> Vec<usize> {
        let mut stride = self.points();
        let index = |values: &Vec<Change>| {
            stride /= values.len();
            instance / stride % values.len()
        };
        self.choices.iter().map(index).collect()
    }

    pub(super) fn point(&self, instance: usize) -> SweepPoint {
        let keys = self.outline.swept.iter().zip(self.indices(instance));
        keys.map(|(swept, index)| (swept.key.clone(), swept.values[index].clone())).collect()
    }

    pub(super) fn scenario(&self, instance: usize) -> Result<Scenario, FormatError> {
        let mut scenario = self.scenario_at(instance)?;
        if let Some(&seed) = self.seeds.get(instance / self.points()) {
            scenario.network.seed = seed;
        }
        Ok(scenario)
    }

    /// A listed planner's name, with the settings that it has on this instance.
    pub(super) fn planner_name(&self, instance: usize, planner: usize) -> String {
        let changes = [vec![&self.base.set], self.changes(instance)].concat();
        planners::variant_name(&self.outline.planners[planner], &changes)
    }

    pub(super) fn planner(&self, instance: usize, planner: usize) -> Result<Selected, RunError> {
        Ok(Selected {
            planner: self.registry.get(&self.planner_name(instance, planner))?,
            requested: true,
        })
    }

    fn scenario_at(&self, point: usize) -> Result<Scenario, FormatError> {
        self.base.with(&self.changes(point))
    }

    fn changes(&self, point: usize) -> Vec<&Change> {
        self.choices.iter().zip(self.indices(point)).map(|(values, index)| &values[index]).collect()
    }
}

fn add_commands(
    file: &ExperimentFile,
    folder: &Path,
    registry: &mut Registry,
) -> Result<(), FormatError> {
    file.commands.iter().try_for_each(|(name, command)| {
        let planner = ExternalPlanner::new(name, command).map(|planner| planner.in_folder(folder));
        let added = planner.and_then(|planner| registry.add_command(planner));
        added.map_err(|error| fault(format!("commands.{name}"), error))
    })
}

fn select(file: &ExperimentFile, registry: &Registry) -> Result<Vec<String>, FormatError> {
    let names = with_outside(&file.planners, file.commands.keys());
    if names.is_empty() {
        let known = registry.names().collect::<Vec<_>>().join(", ");
        return Err(fault(
            "planners",
            format!("list the planners to run; the choices are: {known}"),
        ));
    }
    let selected = registry.select(&names).map_err(|error| fault("planners", error))?;
    Ok(selected.iter().map(|selected| selected.planner.name().to_owned()).collect())
}

/// The cases, if there are any, and then each key of `[sweep]`.
fn swept_keys(
    file: &ExperimentFile,
    base: &Base,
    listed: &[String],
    registry: &Registry,
    inputs: &Inputs,
) -> Result<Vec<(SweptKey, Vec<Change>)>, FormatError> {
    let (names, cases) = cases(file, &base.folder, inputs)?;
    let mut keys: Vec<(SweptKey, Vec<Change>)> = Vec::new();
    let mut points = 1usize;
    for (key, given) in flatten(file.sweep.clone(), "sweep")? {
        let mut in_cases = cases.iter().flat_map(|case| &case.settings);
        if in_cases.any(|(other, _)| within(other, &key)) || key == CASE {
            return Err(fault(
                format!("sweep.{key}"),
                "a case sets this key too; remove one of the two",
            ));
        }
        let change = |value: Value| Change {
            section: "sweep".to_owned(),
            settings: vec![(key.clone(), value)],
            start: None,
        };
        // Another swept key may be needed to complete the scenario, so only this key's faults count.
        let accepts = |value| {
            if within(&key, PLANNERS) {
                return planners::check("sweep", &key, &value, listed, registry).is_ok();
            }
            let faulty = base.with(&[&change(value)]).err().and_then(|error| error.key);
            faulty.is_none_or(|faulty| !within(&faulty, &format!("sweep.{key}")))
        };
        let values = expand(&key, given, accepts)?;
        let shown = values.iter().map(|value| serde_json::json!(value)).collect();
        points = points.saturating_mul(values.len());
        if points > MAX_RUNS {
            let message = format!(
                "with this key the sweep is over the limit of {MAX_RUNS} runs; sweep fewer values, or split the experiment"
            );
            return Err(fault(format!("sweep.{key}"), message));
        }
        keys.push((SweptKey::new(&key, shown), values.into_iter().map(change).collect()));
    }
    if !cases.is_empty() {
        keys.insert(0, (SweptKey::new(CASE, names), cases));
    }
    Ok(keys)
}

fn cases(
    file: &ExperimentFile,
    folder: &Path,
    inputs: &Inputs,
) -> Result<(Vec<serde_json::Value>, Vec<Change>), FormatError> {
    let (mut names, mut cases, mut seen) =
        (Vec::new(), Vec::new(), std::collections::HashSet::new());
    for (index, mut table) in file.case.iter().cloned().enumerate() {
        let section = format!("case[{index}]");
        let name = table
            .remove("name")
            .map(|name| name.as_str().map_or_else(|| name.to_string(), str::to_owned));
        let Some(name) = name.filter(|name| seen.insert(name.clone())) else {
            return Err(fault(format!("{section}.name"), "give each case a name of its own"));
        };
        names.push(name.into());
        let (own, key) = (table.remove("scenario"), format!("{section}.scenario"));
        let start = own.map(|own| Start::new(Some(&own), &key, folder, inputs)).transpose()?;
        cases.push(Change { settings: flatten(table, &section)?, section, start });
    }
    Ok((names, cases))
}

/// The user's choice for each key, or else the middle of its numbers, or else its first value.
fn example(swept: &[SweptKey], chosen: Table) -> Result<SweepPoint, FormatError> {
    let usual = |key: &SweptKey| {
        let index = if key.values[0].is_number() { (key.values.len() - 1) / 2 } else { 0 };
        (key.key.clone(), key.values[index].clone())
    };
    let mut point: SweepPoint = swept.iter().map(usual).collect();
    for (key, value) in flatten(chosen, "example")? {
        let (place, wanted) = (format!("example.{key}"), serde_json::json!(value));
        let known: Vec<&str> = swept.iter().map(|swept| swept.key.as_str()).collect();
        let values = swept.iter().find(|swept| swept.key == key).map(|swept| &swept.values);
        let values =
            values.ok_or_else(|| fault(&place, unknown_name("swept key", &key, &known)))?;
        let number = serde_json::json!(joinbench_formats::unquoted(value)).as_f64();
        let found =
            values.iter().find(|&v| *v == wanted || (v.is_number() && v.as_f64() == number));
        let found = found
            .ok_or_else(|| fault(&place, format!("{wanted} is not among the swept values")))?;
        point.insert(key, found.clone());
    }
    Ok(point)
}
