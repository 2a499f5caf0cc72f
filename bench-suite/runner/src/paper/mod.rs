//! The experiments of the paper's §5, and some that it could not run.

use std::path::Path;

use joinbench_formats::FormatError;
use toml::{Table, Value};

use crate::Registry;
use crate::sweep::Experiment;

/// The sweep of §5.2, on which the paper's claims are judged.
pub const TRIANGLE: &str = "triangle";
/// The same sweep under shortest paths.
pub const SHORTEST: &str = "shortest";
/// The same sweep with `model.layout = "literal"`.
pub const LITERAL: &str = "literal";

const FILES: [(&str, &str); 9] = [
    (TRIANGLE, include_str!("triangle.toml")),
    (SHORTEST, include_str!("shortest.toml")),
    ("shapes", include_str!("shapes.toml")),
    ("strategies", include_str!("strategies.toml")),
    ("shipping", include_str!("shipping.toml")),
    ("lifetime", include_str!("lifetime.toml")),
    ("trade", include_str!("trade.toml")),
    ("scaling", include_str!("scaling.toml")),
    (LITERAL, include_str!("literal.toml")),
];

/// A built-in experiment.
#[non_exhaustive]
pub struct BuiltIn {
    /// The name of its folder.
    pub name: &'static str,
    /// An experiment file that `sweep` accepts.
    pub text: String,
    /// The experiment that this text describes.
    pub experiment: Experiment,
}

/// The built-in experiments, in the order that they run.
pub fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().map(|&(name, _)| name)
}

/// With `quick`, the keys in each file's `[quick]` section take the place of the file's own.
pub fn experiments(quick: bool, registry: &Registry) -> Result<Vec<BuiltIn>, FormatError> {
    experiments_with_seeds(quick, None, registry)
}

/// As [`experiments`], with the seeds from 1 to `seeds` in place of each file's own.
pub fn experiments_with_seeds(
    quick: bool,
    seeds: Option<u32>,
    registry: &Registry,
) -> Result<Vec<BuiltIn>, FormatError> {
    let build = |&(name, text): &(&'static str, &str)| {
        let mut table: Table = text.parse().map_err(FormatError::new)?;
        if let (Some(Value::Table(smaller)), true) = (table.remove("quick"), quick) {
            table.extend(smaller);
        }
        table.extend(seeds.map(|seeds| ("seeds".to_owned(), seeds.into())));
        let text = table.to_string();
        let experiment = Experiment::new(table, name, Path::new(""), registry.clone())?;
        Ok(BuiltIn { name, text, experiment })
    };
    FILES.iter().map(build).collect()
}
