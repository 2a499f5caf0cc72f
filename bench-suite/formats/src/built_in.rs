//! Paths that start with `suite:`, which name what is built into the program.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use joinbench_instances::{INSTANCES, NETWORKS};
use toml::Table;

use crate::error::quoted;
use crate::{FormatError, nearest_name};

const PREFIX: &str = "suite:";

static TABLES: LazyLock<Table> =
    LazyLock::new(|| INSTANCES.parse().expect("the built-in instances are valid TOML"));

/// What follows `suite:` in a path that names a built-in scenario or link table.
pub fn built_in_name(path: &Path) -> Option<&str> {
    let (prefix, name) = path.to_str()?.split_at_checked(PREFIX.len())?;
    prefix.eq_ignore_ascii_case(PREFIX).then_some(name)
}

/// A path as it is meant by a file in `folder`. The name of something built in stays as it is.
pub fn path_from(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    if built_in_name(path).is_some() { path.to_owned() } else { folder.join(path) }
}

/// The name of each instance of the suite.
pub fn suite_names() -> impl Iterator<Item = &'static str> {
    TABLES.keys().map(String::as_str)
}

/// An instance's name as the suite spells it. `given` may start with `suite:`, and have capitals.
pub fn suite_name(given: &str) -> Result<&'static str, FormatError> {
    let given = built_in_name(Path::new(given)).unwrap_or(given).trim();
    suite_names().find(|name| name.eq_ignore_ascii_case(given)).ok_or_else(|| {
        let nearest = nearest_name(given, suite_names());
        let advice = nearest.map_or(String::new(), |name| format!("did you mean {name:?}? "));
        let given = quoted(given);
        FormatError::new(format!(
            "the suite has no instance {given}; {advice}`joinbench suite list` shows them all"
        ))
    })
}

/// The keys of an instance's scenario.
pub(crate) fn scenario(name: &str) -> Result<Table, FormatError> {
    Ok(TABLES[suite_name(name)?].as_table().cloned().unwrap_or_default())
}

/// The text of a published network's link table.
pub(crate) fn network(name: &str) -> Result<&'static str, FormatError> {
    let found = NETWORKS.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
    found.map(|&(_, text)| text).ok_or_else(|| {
        let known = NETWORKS.map(|(name, _)| format!("{PREFIX}{name}")).join(", ");
        FormatError::new(format!("{} is no built-in link table; those are {known}", quoted(name)))
    })
}
