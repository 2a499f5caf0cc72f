use std::sync::Arc;

use joinbench_planner::Planner;

use crate::RunError;

/// The planners that can be named, in the order that tables list them.
#[derive(Clone, Default)]
pub struct Registry {
    entries: Vec<Entry>,
}

#[derive(Clone)]
struct Entry {
    planner: Arc<dyn Planner>,
    is_for_lifetime: bool,
}

/// A planner picked for a run.
#[derive(Clone)]
#[non_exhaustive]
pub struct Selected {
    pub planner: Arc<dyn Planner>,
    /// Whether the user named it, rather than taking the default list.
    pub requested: bool,
}

impl Registry {
    pub fn add(&mut self, planner: impl Planner + 'static) -> Result<(), RunError> {
        self.insert(Entry { planner: Arc::new(planner), is_for_lifetime: false })
    }

    /// Adds a planner that aims at lifetime rather than cost, so `compare` runs it only by name.
    pub fn add_for_lifetime(&mut self, planner: impl Planner + 'static) -> Result<(), RunError> {
        self.insert(Entry { planner: Arc::new(planner), is_for_lifetime: true })
    }

    fn insert(&mut self, entry: Entry) -> Result<(), RunError> {
        let name = entry.planner.name();
        if self.get(name).is_ok() {
            return Err(RunError::Refused(format!(
                "a planner is already named {name:?}; choose another name"
            )));
        }
        self.entries.push(entry);
        Ok(())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|entry| entry.planner.name())
    }

    /// The planner of this name, in any letter case. An error suggests the nearest name.
    pub fn get(&self, name: &str) -> Result<Arc<dyn Planner>, RunError> {
        let name = name.trim();
        let found =
            self.entries.iter().find(|entry| entry.planner.name().eq_ignore_ascii_case(name));
        found.map(|entry| Arc::clone(&entry.planner)).ok_or_else(|| {
            let known: Vec<&str> = self.names().collect();
            RunError::Refused(joinbench_formats::unknown_name("planner", name, &known))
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
