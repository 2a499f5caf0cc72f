//! The lines that plans are measured against. Each looks the same in every figure.

use joinbench_records::BestKnown;

use crate::draw::{Colour, Pen, Rule};
use crate::statistics::Estimate;
use crate::style::ReferenceLine;
use crate::view::{Group, Sample};

/// The bound on cost and the ceiling on lifetime. It is wide enough to show on both sides of a series
/// that meets it.
const BOUND: Pen = Pen::solid(Colour(0xb4b4b4), 3.0);
/// The floor, and the ceiling on the plans that fit the nodes' memory.
pub const OTHER_BOUND: Pen = Pen::dashed(Colour(0x888888), 1.2, [4.0, 2.0]);
pub const REGION_BOUND: Pen = Pen::dashed(BEST_REGION.colour, 1.2, [4.0, 2.0]);
const BEST_REGION: Pen = Pen::solid(Colour(0x7fb2e0), 1.2);
const BEST_PLAN: Pen = Pen::solid(Colour(0x5cb885), 1.2);

type Reference = (&'static str, Pen, fn(&BestKnown) -> Option<f64>);

const COSTS: [Reference; 4] = [
    ("bound", BOUND, |best_known| best_known.bound),
    ("best region", BEST_REGION, |best_known| best_known.best_cost),
    ("best plan", BEST_PLAN, |best_known| best_known.best_plan),
    ("floor", OTHER_BOUND, |best_known| best_known.floor),
];

/// The name by which a style hides the line with this label.
pub fn kind(label: &str) -> Option<ReferenceLine> {
    match label {
        "bound" => Some(ReferenceLine::Bound),
        "floor" => Some(ReferenceLine::Floor),
        "best region" | "bound on regions" => Some(ReferenceLine::BestRegion),
        "best plan" => Some(ReferenceLine::BestPlan),
        _ => label
            .trim_start_matches("mean ")
            .starts_with("ceiling")
            .then_some(ReferenceLine::Ceiling),
    }
}

/// The mean costs of the best region, the best plan, the floor and the bound. Without a bound, the two best
/// would only repeat planners' own values.
pub fn costs(group: &Group) -> Vec<Rule> {
    let instances = solved(group).instances();
    if instances.count(|sample| sample.best_known.bound.is_none()) > 0 {
        return Vec::new();
    }
    let mean = |(label, pen, cost): Reference| {
        let cost = |sample: &Sample| cost(&sample.best_known);
        rule(label, pen, &instances, cost, instances.mean(cost))
    };
    COSTS.into_iter().filter_map(mean).collect()
}

/// The same lines, in percent above the floor.
pub fn gaps_to_floor(group: &Group) -> Vec<Rule> {
    let instances = solved(group).only(|s| s.best_known.floor.is_some_and(|f| f > 0.0)).instances();
    let mean = |(label, pen, cost): Reference| {
        let gap = |s: &Sample| Some(100.0 * (cost(&s.best_known)? / s.best_known.floor? - 1.0));
        rule(label, pen, &instances, gap, instances.mean_gap(gap))
    };
    COSTS.into_iter().filter_map(mean).collect()
}

/// The mean ceiling on the first death, and the one within memory if that is lower.
pub fn ceilings(group: &Group) -> Vec<Rule> {
    let instances = solved(group).instances();
    let within = |sample: &Sample| sample.record.setting.bounds.ceiling_within_memory;
    let any = |sample: &Sample| sample.ceiling();
    // One field's plan may outlive the mean of several fields' ceilings.
    let varies = instances.values(any).windows(2).any(|pair| pair[0] != pair[1]);
    let name = if varies { "mean ceiling" } else { "ceiling" };
    let ceiling = rule(name, BOUND, &instances, any, instances.mean(any));
    let name = format!("{name} within memory");
    let within = rule(&name, OTHER_BOUND, &instances, within, instances.mean(within));
    let within =
        within.filter(|it| ceiling.as_ref().is_none_or(|ceiling| it.value < ceiling.value));
    ceiling.into_iter().chain(within).collect()
}

fn solved<'a>(group: &Group<'a>) -> Group<'a> {
    group.only(|sample| sample.run.cost.is_some())
}

/// A mean over only some of the instances would bound nothing, so it gives no rule.
fn rule(
    label: &str,
    pen: Pen,
    instances: &Group,
    value: impl Fn(&Sample) -> Option<f64>,
    mean: Option<Estimate>,
) -> Option<Rule> {
    let mean = mean.filter(|_| instances.count(|sample| value(sample).is_none()) == 0)?;
    Some(Rule { label: label.to_owned(), pen, value: mean.mean })
}
