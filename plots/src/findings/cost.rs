//! Who is cheapest, how far any plan could go, and why a region falls short.

use joinbench_records::BestKnown;

use super::{Finding, mention};
use crate::number;
use crate::view::{Group, Sample, View};

/// A smaller gap, in percent, needs no explaining.
const NOTABLE_GAP: f64 = 1.0;

/// A planner, and the settings at which none is cheaper.
type Winner<'a> = (usize, Vec<Group<'a>>);

pub fn cheapest(view: &View) -> Option<Finding> {
    let is_unlimited = |planner: usize| view.planners[planner].unlimited_memory;
    let won = winners(view, &view.all());
    let most = won.first()?.1.len();
    let leaders = won.iter().filter(|(_, settings)| settings.len() == most);
    let leaders: Vec<String> = leaders.map(|&(planner, _)| mention(view, planner)).collect();

    let mut evidence = describe(view, &won, leaders.len() == 1);
    let ordinary = winners(view, &view.all().only(|sample| !is_unlimited(sample.planner)));
    if won.iter().any(|&(planner, _)| is_unlimited(planner)) && !ordinary.is_empty() {
        evidence += &format!(" Within the nodes' memory, {}", describe(view, &ordinary, false));
    }
    let scope = if view.varied().is_empty() { "" } else { " most often" };
    let statement = format!("The cheapest plan{scope} comes from {}.", number::listed(&leaders));
    let rule = "Planners are ranked by the geometric mean of their costs, and a tie counts for \
                each. One that gave no plan where another did is not ranked.";
    Some(Finding::new(statement, evidence, rule, "winners"))
}

/// The planners that are cheapest at some setting. Those with the most settings come first.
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

/// `is_named` says whether the sentence before has named the only winner.
fn describe(view: &View, winners: &[Winner], is_named: bool) -> String {
    let all = view.split(&view.all(), &view.varied()).len();
    if let (1, Some((planner, settings))) = (all, winners.first()) {
        let label = if is_named { "It" } else { &view.planners[*planner].label };
        let runs = &settings[0];
        let cost = runs.mean(|sample| sample.run.cost).map(number::with_interval);
        let gap = runs.mean_gap(|sample| sample.gap()).map(|gap| match gap.mean {
            0.0 => ", which is optimal".to_owned(),
            _ => format!(", which is within {} of optimal", number::percent(Some(gap))),
        });
        return format!(
            "{label} needs {} tuple-hops{}.",
            cost.unwrap_or_default(),
            gap.unwrap_or_default()
        );
    }
    let phrase = |(planner, settings): &Winner| {
        let (label, count) = (&view.planners[*planner].label, settings.len());
        format!("{label} is cheapest at {count} of {all} settings{}", extent(view, settings))
    };
    winners.iter().map(phrase).collect::<Vec<_>>().join("; ") + "."
}

/// The values of each swept key among these settings, in brackets, where they are not all of them.
fn extent(view: &View, settings: &[Group]) -> String {
    let of_key = |key: usize| {
        let swept = &view.swept()[key];
        let mut places: Vec<usize> = settings.iter().map(|s| s.samples[0].point[key]).collect();
        places.sort_unstable();
        places.dedup();
        let values: Vec<String> =
            places.iter().map(|&p| view.options.value_label(&swept.values[p])).collect();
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

/// How far the best plan can be from the optimum, and how far the best region is from that plan.
pub fn references(view: &View) -> Option<Finding> {
    let instances = view.all().instances().only(|sample| view.least_gap(sample).is_some());
    let gap = instances.mean_gap(|sample| view.least_gap(sample))?;
    let count = instances.samples.len();
    let optimal = instances.count(|sample| view.least_gap(sample) == Some(0.0));
    let (statement, mut evidence) = if count == 1 {
        let bound = number::rounded(instances.samples[0].best_known.bound?);
        let verdict = match optimal {
            0 => format!("within {} of optimal", number::percent(Some(gap))),
            _ => "optimal".to_owned(),
        };
        (
            format!("The best plan is {verdict}."),
            format!("The proven lower bound is {bound} tuple-hops."),
        )
    } else {
        (
            format!(
                "On average the best plan is within {} of optimal.",
                number::percent(Some(gap))
            ),
            format!("It meets the bound, and so is optimal, on {optimal} of {count} instances."),
        )
    };
    let above_best_plan = |Sample { best_known, .. }: &Sample| {
        Some(100.0 * (best_known.best_cost? / best_known.best_plan.filter(|&it| it > 0.0)? - 1.0))
    };
    if let Some(excess) = instances.mean_gap(above_best_plan) {
        let cost = match excess.mean > 100.0 * BestKnown::TOLERANCE {
            true => format!("costs {} more than that plan", number::percent(Some(excess))),
            false => "is that plan".to_owned(),
        };
        let proof = match instances.count(|sample| sample.best_known.is_proven()) {
            0 => "not proven to be the best region".to_owned(),
            proven if proven == count => "proven to be the best region".to_owned(),
            proven => format!("proven to be the best region on {proven} instances"),
        };
        evidence += &format!(" The cheapest region found {cost}, and is {proof}.");
    }
    if instances.count(|sample| sample.best_known.bound_stopped_early) > 0 {
        evidence += " A limit stopped the proof of a bound, which holds but might be raised.";
    }
    let reading = format!(
        "A tuple-hop is one attempt to send a tuple over a link. The bound is a proven limit on the cost of \
         every plan that fits the nodes' memory, ships what the query ships and routes each table to \
         an entry. It leaves out a region that holds a table in place, as naive's does. A plan's gap \
         is how far it is above the bound. A region is a connected set of nodes that share the join. {}",
        view.gap_method(true)
    );
    Some(Finding::new(statement, evidence, reading, "gap-by-planner"))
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
                   add up to the whole excess.";
    let statement = format!("The dearest regions, those of {label}, lose most through {largest}.");
    (total(&causes) >= NOTABLE_GAP).then(|| Finding::new(statement, evidence, reading, "causes"))
}
