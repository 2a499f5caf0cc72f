use std::sync::Arc;

use joinbench_formats::{parse_override, unknown_name};
use joinbench_planner::{Planner, Tunable};

use crate::RunError;
use crate::external::ExternalPlanner;
use crate::variant::{FreeSettings, PlannerSetting, Tuner};

/// The settings of a planner that has no Rust type for them, by their names in lower case.
pub type Settings = serde_json::Map<String, serde_json::Value>;

/// The planners that can be named, in the order that tables list them.
#[derive(Clone, Default)]
pub struct Registry {
    entries: Vec<Entry>,
}

#[derive(Clone)]
struct Entry {
    planner: Arc<dyn Planner>,
    tuner: Option<Arc<dyn Tuner>>,
    is_for_lifetime: bool,
}

impl Entry {
    fn tunable(planner: impl Tunable, is_for_lifetime: bool) -> Entry {
        let planner = Arc::new(planner);
        Entry { tuner: Some(planner.clone()), planner, is_for_lifetime }
    }
}

/// A planner picked for a run.
#[derive(Clone)]
#[non_exhaustive]
pub struct Selected {
    /// The planner, with its settings if the user gave any.
    pub planner: Arc<dyn Planner>,
    /// Whether the user named it, rather than taking the default list.
    pub requested: bool,
}

impl Registry {
    /// Adds a planner that aims at cost.
    pub fn add(&mut self, planner: impl Planner + 'static) -> Result<(), RunError> {
        self.insert(Entry { planner: Arc::new(planner), tuner: None, is_for_lifetime: false })
    }

    /// Adds a planner that aims at lifetime rather than cost, so `compare` runs it only by name.
    pub fn add_for_lifetime(&mut self, planner: impl Planner + 'static) -> Result<(), RunError> {
        self.insert(Entry { planner: Arc::new(planner), tuner: None, is_for_lifetime: true })
    }

    /// As [`add`](Self::add), for a planner whose settings users may give.
    pub fn add_tunable(&mut self, planner: impl Tunable) -> Result<(), RunError> {
        self.insert(Entry::tunable(planner, false))
    }

    /// As [`add_for_lifetime`](Self::add_for_lifetime), for a planner whose settings users may give.
    pub fn add_tunable_for_lifetime(&mut self, planner: impl Tunable) -> Result<(), RunError> {
        self.insert(Entry::tunable(planner, true))
    }

    /// Adds a planner whose settings have no Rust type, such as a function in another language.
    ///
    /// `build` gets the planner's full name, such as `mine:steps=500`, and its settings as JSON. It
    /// must give a planner of that name, or say which setting is wrong.
    pub fn add_with_settings(
        &mut self,
        name: &str,
        build: impl Fn(String, Settings) -> Result<Arc<dyn Planner>, String> + Send + Sync + 'static,
    ) -> Result<(), RunError> {
        let planner = build(name.to_owned(), Settings::new()).map_err(RunError::Refused)?;
        let tuner: Arc<dyn Tuner> = Arc::new(FreeSettings(build));
        self.insert(Entry { planner, tuner: Some(tuner), is_for_lifetime: false })
    }

    /// Adds an outside planner, which is handed whatever settings follow its name.
    pub fn add_command(&mut self, planner: ExternalPlanner) -> Result<(), RunError> {
        let name = planner.name().to_owned();
        self.add_with_settings(&name, move |name, settings| {
            Ok(Arc::new(planner.variant(name, settings)))
        })
    }

    fn insert(&mut self, entry: Entry) -> Result<(), RunError> {
        let name = entry.planner.name();
        if self.entry(name).is_ok() {
            return Err(RunError::Refused(format!(
                "a planner is already named {name:?}; choose another name"
            )));
        }
        self.entries.push(entry);
        Ok(())
    }

    /// The planners' names, in the order that they were added.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.planner.name())
    }

    /// The planner of this name, in any letter case. An error suggests the nearest name.
    ///
    /// Settings follow the name after colons, as in `gradient:starts=8`, and are part of the name
    /// of the planner returned.
    pub fn get(&self, name: &str) -> Result<Arc<dyn Planner>, RunError> {
        let mut words = name.split(':');
        let entry = match self.entry(name) {
            Ok(entry) => return Ok(Arc::clone(&entry.planner)),
            Err(_) => self.entry(words.next().unwrap_or_default())?,
        };
        let mut full_name = entry.planner.name().to_owned();
        let refuse =
            |fault: String| RunError::Refused(format!("planner {:?}: {fault}", name.trim()));
        let tuner =
            entry.tuner.as_ref().ok_or_else(|| refuse(format!("{full_name} has no settings")))?;
        let mut settings = toml::Table::new();
        for word in words {
            let usage = |_| refuse("write each setting as in gradient:starts=8".to_owned());
            let (key, value) = parse_override(word).map_err(usage)?;
            let key = key.to_lowercase().replace('-', "_");
            full_name += &format!(":{key}={}", word.split_once('=').unwrap_or_default().1.trim());
            if settings.insert(key.clone(), value).is_some() {
                return Err(refuse(format!("{key} is given twice")));
            }
        }
        tuner.variant(full_name, settings).map_err(|error| refuse(error.to_string()))
    }

    /// What a user may set of the planner of this name.
    pub fn settings(&self, name: &str) -> Result<Vec<PlannerSetting>, RunError> {
        Ok(self.entry(name)?.tuner.as_ref().map_or(Vec::new(), |tuner| tuner.settings()))
    }

    fn entry(&self, name: &str) -> Result<&Entry, RunError> {
        let name = name.trim();
        let found =
            self.entries.iter().find(|entry| entry.planner.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let mut fault = unknown_name("planner", name, &self.names().collect::<Vec<_>>());
            if name.contains('=') {
                fault += "; a setting follows its planner after a colon, as in gradient:starts=8";
            }
            RunError::Refused(fault)
        })
    }

    /// The named planners, each once. With no names, every planner that aims at cost.
    pub fn select(&self, names: &[String]) -> Result<Vec<Selected>, RunError> {
        if names.is_empty() {
            let defaults = self.entries.iter().filter(|entry| !entry.is_for_lifetime);
            return Ok(defaults
                .map(|entry| Selected { planner: Arc::clone(&entry.planner), requested: false })
                .collect());
        }
        let mut selected: Vec<Selected> = Vec::new();
        for name in names {
            let planner = self.get(name)?;
            if selected.iter().all(|earlier| earlier.planner.name() != planner.name()) {
                selected.push(Selected { planner, requested: true });
            }
        }
        Ok(selected)
    }

    /// As [`select`](Self::select), but the default list has the planners that aim at lifetime too.
    pub fn select_for_lifetime(&self, names: &[String]) -> Result<Vec<Selected>, RunError> {
        if !names.is_empty() {
            return self.select(names);
        }
        Ok(self
            .entries
            .iter()
            .map(|entry| Selected { planner: Arc::clone(&entry.planner), requested: false })
            .collect())
    }
}

/// Appends to `names` each of the `outside` planners that is not among them, with or without settings.
pub fn with_outside<'a>(
    names: &[String],
    outside: impl Iterator<Item = &'a String>,
) -> Vec<String> {
    let unnamed = outside.filter(|planner| !names.iter().any(|name| is_variant_of(name, planner)));
    names.iter().cloned().chain(unnamed.cloned()).collect()
}

/// Whether `name` is that of `planner`, followed by any settings.
pub(crate) fn is_variant_of(name: &str, planner: &str) -> bool {
    name.split(':').next().is_some_and(|name| name.trim().eq_ignore_ascii_case(planner))
}
