//! The lines that plans are measured against. Each looks the same in every figure.

use joinbench_records::BestKnown;

use crate::draw::{Colour, Pen, Rule};
use crate::statistics::Estimate;
use crate::view::{Group, Sample};

/// The bounds that hold for every plan: the floor of cost and the ceiling of lifetime.
pub const BOUND: Pen = Pen::solid(Colour(0x999999), 1.6);
/// The bounds that hold for some plans only.
pub const CLASS_BOUND: Pen = Pen::dashed(Colour(0x999999), 1.2, [3.0, 1.5]);
/// The two best plans often coincide, with each other and with a series, so one is the wider.
const BEST_REGION: Pen = Pen::solid(Colour(0xb3d4f0), 3.4);
const BEST_PLAN: Pen = Pen::solid(Colour(0x7cc79a), 1.6);

type Reference = (&'static str, Pen, fn(&BestKnown) -> Option<f64>);

const COSTS: [Reference; 3] = [
    ("best region", BEST_REGION, |best_known| best_known.best_cost),
    ("best plan", BEST_PLAN, |best_known| best_known.best_plan),
    ("floor", BOUND, |best_known| best_known.floor),
];

pub fn none(_: &Group) -> Vec<Rule> {
    Vec::new()
}

/// The mean costs of the best region, the best plan and the floor. Without a floor, the two best
/// would only repeat planners' own values.
pub fn costs(group: &Group) -> Vec<Rule> {
    let instances = solved(group).instances();
    if instances.count(|sample| sample.best_known.floor.is_none()) > 0 {
        return Vec::new();
    }
    let mean = |(label, pen, cost): Reference| {
        let cost = |sample: &Sample| cost(&sample.best_known);
        rule(label, pen, &instances, cost, instances.mean(cost))
    };
    COSTS.into_iter().filter_map(mean).collect()
}

/// The same three, in percent above the floor.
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
    let within = rule(&name, CLASS_BOUND, &instances, within, instances.mean(within));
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
