//! Whose network lasts longest, and how long any could.

use super::{Finding, mention};
use crate::number;
use crate::view::{Group, Milestone, View};

/// A longer list of bottleneck nodes is cut short.
const MAX_NAMED_NODES: usize = 40;

/// Ranks the planners at the example point only, since other settings differ too much to pool.
pub fn longest(view: &View) -> Option<Finding> {
    let example = view.example_point();
    let lasting = |planner| Some((planner, example.of(planner).lifetime(Milestone::FirstDeath)?));
    let mut ranking: Vec<_> = (0..view.planners.len()).filter_map(lasting).collect();
    ranking.sort_by(|a, b| b.1.mean.total_cmp(&a.1.mean));
    let &(first, _) = ranking.first()?;

    let mut evidence = vec![format!("It lasts {}.", span(&example.of(first)))];
    if let Some(&(second, _)) = ranking.get(1) {
        let role = match [first, second].map(|planner| view.planners[planner].unlimited_memory) {
            [true, false] => "Within the nodes' memory the best",
            _ => "Next",
        };
        let name = mention(view, second);
        evidence.push(format!("{role} is {name}, with {}.", span(&example.of(second))));
    }
    evidence.extend(limits(view, &example));
    let (name, setting) = (mention(view, first), view.setting_of(&example));
    let statement = format!("The first node dies latest under {name}{setting}.");
    let reading = format!(
        "The plan with the least traffic need not be the one that lasts longest. {}",
        view.method(false)
    );
    Some(Finding::new(statement, evidence.join(" "), reading, "lifetime-by-planner"))
}

/// The first death in rounds, and where they are known in days and as a share of the ceiling.
fn span(runs: &Group) -> String {
    let parts = [
        (runs.lifetime(Milestone::FirstDeath), " rounds"),
        (runs.lifetime_in_days(Milestone::FirstDeath), " days"),
        (runs.share_of_ceiling(), "% of the ceiling"),
    ];
    let parts = parts.iter().filter_map(|&(mean, unit)| Some(number::with_interval(mean?) + unit));
    parts.collect::<Vec<_>>().join(", or ")
}

fn limits(view: &View, example: &Group) -> Vec<String> {
    let (instances, mut sentences) = (example.instances(), Vec::new());
    if let Some(ceiling) = instances.mean(|sample| sample.ceiling()) {
        sentences.push(format!("No plan passes {} rounds.", number::with_interval(ceiling)));
    }
    if let Some(ceiling) = instances.mean(|s| s.record.setting.bounds.ceiling_within_memory) {
        let ceiling = number::with_interval(ceiling);
        sentences.push(format!("None within the nodes' memory passes {ceiling}."));
    }
    let instance = view.example_instance();
    let Some(bounds) = instance.samples.first().map(|sample| &sample.record.setting.bounds) else {
        return sentences;
    };
    if !bounds.bottleneck.is_empty() {
        let (named, others) =
            bounds.bottleneck.split_at(bounds.bottleneck.len().min(MAX_NAMED_NODES));
        let more =
            if others.is_empty() { "".into() } else { format!(" and {} more", others.len()) };
        sentences.push(format!(
            "The batteries of these nodes set the ceiling{}: {}{more}.",
            view.setting_of(&instance),
            named.join(", ")
        ));
    }
    let notes = bounds.bound_notes.iter();
    sentences.extend(notes.map(|note| format!("Note: {}.", note.trim_end_matches('.'))));
    sentences
}
