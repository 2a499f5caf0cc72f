//! Who is cheapest, how far any plan could go, and why a region falls short.

use super::{Finding, mention};
use crate::number;
use crate::view::{Group, REGIONS, Sample, View};

/// A smaller gap, in percent, needs no explaining.
const NOTABLE_GAP: f64 = 1.0;

/// A planner, and the settings at which none is cheaper.
type Winner<'a> = (usize, Vec<Group<'a>>);

pub fn cheapest(view: &View) -> Option<Finding> {
    view.planners.get(1)?;
    let is_unlimited = |planner: usize| view.planners[planner].unlimited_memory;
    let won = winners(view, &view.all());
    let most = won.first()?.1.len();
    let leaders = won.iter().filter(|(_, settings)| settings.len() == most);
    let leaders: Vec<String> = leaders.map(|&(planner, _)| mention(view, planner)).collect();

    let mut evidence = describe(view, &won);
    let ordinary = winners(view, &view.all().only(|sample| !is_unlimited(sample.planner)));
    if won.iter().any(|&(planner, _)| is_unlimited(planner)) && !ordinary.is_empty() {
        evidence += &format!(" Within the nodes' memory: {}", describe(view, &ordinary));
    }
    let scope = if view.varied().is_empty() { "" } else { " most often" };
    let rule = "Planners are ranked by the geometric mean of their costs, and a tie counts for \
                each. One that gave no plan where another did is not ranked.";
    Some(Finding::new(
        format!("Cheapest{scope}: {}.", leaders.join(", ")),
        evidence,
        rule,
        "winners",
    ))
}

/// Those with the most settings come first.
fn winners<'a>(view: &'a View, runs: &Group<'a>) -> Vec<Winner<'a>> {
    let mut won: Vec<Winner> = (0..view.planners.len()).map(|planner| (planner, vec![])).collect();
    for setting in view.split(runs, &view.varied()) {
        for planner in view.cheapest(&setting) {
            won[planner].1.push(setting.of(planner));
        }
    }
    won.retain(|(_, settings)| !settings.is_empty());
    won.sort_by_key(|(_, settings)| std::cmp::Reverse(settings.len()));
    won
}

fn describe(view: &View, winners: &[Winner]) -> String {
    let all = view.split(&view.all(), &view.varied()).len();
    let phrase = |(planner, settings): &Winner| {
        let label = &view.planners[*planner].label;
        Some(if all == 1 {
            let cost = settings[0].mean(|sample| sample.run.cost)?;
            format!("{label} costs {} tuple-hops", number::with_interval(cost))
        } else {
            format!("{label} at {} of {all} settings{}", settings.len(), extent(view, settings))
        })
    };
    winners.iter().filter_map(phrase).collect::<Vec<_>>().join("; ") + "."
}

/// The values of each swept key among these settings, in brackets, where they are not all of them.
fn extent(view: &View, settings: &[Group]) -> String {
    let of_key = |key: usize| {
        let swept = &view.swept()[key];
        let mut places: Vec<usize> = settings.iter().map(|s| s.samples[0].point[key]).collect();
        places.sort_unstable();
        places.dedup();
        let values: Vec<String> =
            places.iter().map(|&p| number::setting(&swept.values[p])).collect();
        let is_range = swept.values.is_sorted_by_key(|value| value.as_f64())
            && swept.values[0].is_number()
            && places.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        let values = match &values[..] {
            [first, _, .., last] if is_range => format!("{first} to {last}"),
            _ => values.join(" or "),
        };
        (places.len() < swept.values.len())
            .then(|| format!("{} {values}", view.key_name(&swept.key)))
    };
    let parts: Vec<String> = view.varied().into_iter().filter_map(of_key).collect();
    if parts.is_empty() { String::new() } else { format!(" (only at {})", parts.join(", ")) }
}

pub fn references(view: &View) -> Option<Finding> {
    let instances = view.all().instances();
    let bounded =
        instances.only(|s| s.best_known.best_cost.is_some() && s.best_known.floor > Some(0.0));
    let above_floor = |cost: fn(&Sample) -> Option<f64>| {
        bounded.mean_gap(|sample| Some(100.0 * (cost(sample)? / sample.best_known.floor? - 1.0)))
    };
    let plan = above_floor(|sample| sample.best_known.best_plan)?;
    let region = above_floor(|sample| sample.best_known.best_cost)?;
    let evidence = format!(
        "The best region is {} above the floor, and the best plan of any kind within the nodes' \
         memory {}. The region is proven optimal on {} of {} instances.",
        number::percent(Some(region)),
        number::percent(Some(plan)),
        bounded.count(|sample| sample.best_known.is_proven()),
        bounded.samples.len(),
    );
    let reading = format!(
        "No plan that sends every tuple whole costs less than the floor, which may be out of \
         reach. \"Optimal\" holds only among {REGIONS}. {}",
        view.gap_method(true)
    );
    Some(Finding::new("Best region, best plan and floor.", evidence, reading, "gap-to-floor"))
}

/// Explains the planner whose regions are furthest from the best.
pub fn largest_cause(view: &View) -> Option<Finding> {
    let causes_of =
        |planner: usize| Some((planner, view.all().of(planner).causes()?.map(|cause| cause.mean)));
    let total = |causes: &[f64; 3]| causes.iter().sum::<f64>();
    let all = (0..view.planners.len()).filter_map(causes_of);
    let (planner, causes) = all.max_by(|a, b| total(&a.1).total_cmp(&total(&b.1)))?;
    let names = ["detours", "the region's size", "the region's position"];
    let (largest, _) = names.into_iter().zip(causes).max_by(|a, b| a.1.total_cmp(&b.1))?;
    let [detours, size, position] = causes.map(number::rounded);
    let label = mention(view, planner);
    let evidence = format!(
        "Its regions cost {}% more than the best: {detours} points for detours, {size} for size and \
         {position} for position.",
        number::rounded(total(&causes))
    );
    let reading = "Detours are what the routing spends beyond least-cost routes. The three causes \
                   add up to the geometric mean of the gap.";
    let statement = format!("The widest gap, that of {label}, comes most from {largest}.");
    (total(&causes) >= NOTABLE_GAP).then(|| Finding::new(statement, evidence, reading, "causes"))
}
