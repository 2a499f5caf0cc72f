//! The names that a reader's choices may mention.

use joinbench_formats::unknown_name;
use joinbench_plots::{Options, QUANTITIES, REFERENCE_LINES, Section};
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
    let known = labelled(outlines);
    let known: Vec<&str> = known.iter().map(String::as_str).collect();
    match options.labels.keys().find(|name| !known.contains(&name.as_str())) {
        Some(name) => Err(refused(format!("--label: {}", unknown_name("name", name, &known)))),
        None => Ok(()),
    }
}

/// Every name that can have a label in these results.
fn labelled<'a>(outlines: impl Iterator<Item = &'a Outline>) -> Vec<String> {
    let fixed = QUANTITIES.into_iter().chain(REFERENCE_LINES).chain(["network.nodes"]);
    let (mut names, plain): (Vec<String>, _) =
        (fixed.map(String::from).collect(), Options::default());
    for outline in outlines {
        names.extend(outline.planners.iter().cloned());
        for swept in &outline.swept {
            names.push(swept.key.clone());
            names.extend(swept.values.iter().map(|value| plain.value_label(value)));
        }
    }
    names
}

/// The names in the style that changed nothing. One style may serve several experiments, so they are
/// no error, but one of them may be mistyped.
pub(super) fn unused_in_style<'a>(
    options: &Options,
    outlines: impl Iterator<Item = &'a Outline>,
    sections: &[Section],
) -> Vec<String> {
    let known = labelled(outlines);
    let is_used = |name: &str| {
        let name = name.to_ascii_lowercase();
        let mut figures = sections.iter().flat_map(|section| &section.figures);
        let is_family = |known: &str| known.split(':').next() == Some(&name);
        known.iter().any(|known| known.eq_ignore_ascii_case(&name) || is_family(known))
            || figures.any(|figure| figure.name.ends_with(&name))
    };
    options.style.names().filter(|name| !is_used(name)).map(String::from).collect()
}
