//! The names that a reader's choices may mention.

use joinbench_formats::unknown_name;
use joinbench_plots::{Options, QUANTITIES};
use joinbench_records::experiment::Outline;
use joinbench_runner::RunError;

use super::refused;

/// Refuses a planner or a label that these results have no use for.
pub fn check_names<'a>(
    options: &Options,
    outlines: impl Iterator<Item = &'a Outline> + Clone,
) -> Result<(), RunError> {
    let mut known: Vec<&str> =
        outlines.clone().flat_map(|outline| &outline.planners).map(String::as_str).collect();
    known.sort_unstable();
    known.dedup();
    let is_known =
        |name: &&String| known.iter().any(|known| known.eq_ignore_ascii_case(name.trim()));
    if let Some(name) = options.planners.iter().find(|name| !is_known(name)) {
        return Err(refused(format!("--planners: {}", unknown_name("planner", name, &known))));
    }
    if let Some(name) = &options.highlight {
        if !is_known(&name) {
            return Err(refused(format!("--highlight: {}", unknown_name("planner", name, &known))));
        }
        let is_shown = options.planners.iter().any(|shown| shown.trim().eq_ignore_ascii_case(name));
        if !is_shown && !options.planners.is_empty() {
            return Err(refused(format!("--highlight: {name} is not shown; add it to --planners")));
        }
    }
    known.extend(outlines.flat_map(|outline| &outline.swept).map(|swept| swept.key.as_str()));
    known.extend(QUANTITIES.into_iter().chain(["network.nodes"]));
    match options.labels.keys().find(|name| !known.contains(&name.as_str())) {
        Some(name) => Err(refused(format!("--label: {}", unknown_name("name", name, &known)))),
        None => Ok(()),
    }
}
