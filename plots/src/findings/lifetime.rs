//! Whose network lasts longest, and how long any could.

use joinbench_records::Bounds;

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

/// How long any plan could last at the example point, and which nodes set that limit.
pub fn ceiling(view: &View) -> Option<Finding> {
    let instances = view.example_point().instances();
    let ceiling = number::with_interval(instances.mean(|sample| sample.ceiling())?);
    let statement = format!("Under no plan can the first death come after {ceiling} rounds.");
    let within = instances.mean(|sample| sample.record.setting.bounds.ceiling_within_memory);
    let within = within.map(number::with_interval).filter(|within| *within != ceiling);
    let mut evidence = Vec::from_iter(
        within.map(|it| format!("For the plans that fit the nodes' memory, the limit is {it}.")),
    );
    let instance = view.example_instance();
    for bounds in instance.samples.iter().take(1).map(|sample| &sample.record.setting.bounds) {
        evidence.extend(bottleneck(bounds, &view.setting_of(&instance)));
        evidence.extend(upgrade(bounds));
        let notes = bounds.bound_notes.iter();
        evidence.extend(notes.map(|note| format!("Note: {}.", note.trim_end_matches('.'))));
    }
    let reading =
        "This limit is the ceiling. It is proven, but it may be out of every plan's reach.";
    Some(Finding::new(statement, evidence.join(" "), reading, "load-maps"))
}

fn bottleneck(bounds: &Bounds, setting: &str) -> Option<String> {
    bounds.bottleneck.first()?;
    let (named, others) = bounds.bottleneck.split_at(bounds.bottleneck.len().min(MAX_NAMED_NODES));
    let more = if others.is_empty() { "".into() } else { format!(" and {} more", others.len()) };
    Some(format!(
        "The batteries of these nodes set the limit{setting}: {}{more}.",
        named.join(", ")
    ))
}

fn upgrade(bounds: &Bounds) -> Option<String> {
    let (ceiling, upgrade) = (bounds.ceiling?, bounds.upgrade?);
    Some(format!(
        "If all of them were {} times as large, the limit would rise by {:.0}%.",
        upgrade.factor,
        100.0 * (upgrade.ceiling / ceiling - 1.0)
    ))
}
