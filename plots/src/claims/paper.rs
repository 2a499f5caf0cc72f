//! The four claims, each with our rule for it.

use super::grid::Grid;
use crate::findings::{Finding, Verdict};
use crate::number::{self, percent};
use crate::statistics::{Estimate, slope};
use crate::tables::{Cell, Table, keyed};
use crate::view::{Group, Sample};

pub const PLANNERS: [&str; 4] = ["naive", "centroid", "heuristic", "exhaustive"];
const NAIVE: usize = 0;
const CENTROID: usize = 1;
pub const HEURISTIC: usize = 2;
const EXHAUSTIVE: usize = 3;

/// The largest excess that counts as very close, in percent.
const VERY_CLOSE: f64 = 5.0;
const FIGURE: &str = "claims-excess-vs-selectivity";

pub fn findings(grid: &Grid) -> Vec<Finding> {
    let findings = [is_close(grid), beats_rivals(grid), naive_worsens(grid), gain_shrinks(grid)];
    let judged = |it: Finding| if grid.can_judge() { it } else { it.judged(Verdict::Inconclusive) };
    findings.map(judged).to_vec()
}

/// The verdicts in a sentence, if there can be any, and the three comparisons behind them.
pub fn answer(grid: &Grid, findings: &[Finding]) -> String {
    let with = |verdict: Verdict| {
        let count = findings.iter().filter(|finding| finding.verdict == Some(verdict)).count();
        (count > 0).then(|| format!("{count} {} {verdict}", if count == 1 { "is" } else { "are" }))
    };
    let verdicts = [Verdict::Reproduced, Verdict::NotReproduced, Verdict::Inconclusive];
    let verdicts = number::listed(&verdicts.into_iter().filter_map(with).collect::<Vec<_>>());
    let verdicts = grid.can_judge().then(|| format!("Of the paper's four claims, {verdicts}. "));
    let [close, centroid, naive] =
        [[HEURISTIC, EXHAUSTIVE], [CENTROID, HEURISTIC], [NAIVE, HEURISTIC]].map(
            |[first, second]| match excess(&grid.view.all(), first, second).map(|it| it.mean) {
                Some(excess) if excess < 0.0 => format!("{}% less", number::rounded(-excess)),
                Some(excess) => format!("{}% more", number::rounded(excess)),
                None => "an unknown amount more".to_owned(),
            },
        );
    format!(
        "{}On average the paper's heuristic costs {close} than its exhaustive search. Centroid \
         costs {centroid} than the heuristic, and naive {naive}.",
        verdicts.unwrap_or_default()
    )
}

/// How much more the first planner costs than the second, in percent.
fn excess(group: &Group, first: usize, second: usize) -> Option<Estimate> {
    group.paired(first, second).percent_above()
}

/// Each setting's verdict on whether that excess `holds`. With too few seeds for any interval, the
/// mean alone decides, so that the evidence can still count settings.
fn judge(grid: &Grid, first: usize, second: usize, holds: fn(f64) -> bool) -> Vec<Verdict> {
    let verdict = |group: &Group| match excess(group, first, second) {
        Some(excess) if !grid.can_judge() && holds(excess.mean) => Verdict::Reproduced,
        Some(_) if !grid.can_judge() => Verdict::NotReproduced,
        excess => Verdict::of(excess, holds),
    };
    let counts = |group: &&Group| grid.can_judge() || !group.samples.is_empty();
    grid.settings().iter().filter(counts).map(verdict).collect()
}

fn tally(verdicts: &[Verdict]) -> String {
    let [sure, doubtful] = [Verdict::Reproduced, Verdict::Inconclusive]
        .map(|kind| verdicts.iter().filter(|&&verdict| verdict == kind).count());
    let doubts = if doubtful == 0 { String::new() } else { format!(", with {doubtful} in doubt") };
    format!("at {sure} of {} settings{doubts}", verdicts.len())
}

/// The largest excess of any setting, and where it is.
fn largest_excess(settings: &[Group], first: usize, second: usize) -> String {
    let all =
        settings.iter().filter_map(|group| Some((excess(group, first, second)?, &group.title)));
    all.max_by(|a, b| a.0.mean.total_cmp(&b.0.mean))
        .map_or(percent(None), |(most, title)| format!("{} ({title})", percent(Some(most))))
}

fn is_close(grid: &Grid) -> Finding {
    let settings = grid.settings();
    let close = judge(grid, HEURISTIC, EXHAUSTIVE, |excess| excess <= VERY_CLOSE);
    let evidence = format!(
        "The heuristic costs at most {VERY_CLOSE}% more than exhaustive {}. Its excess is {} \
         overall, and at worst {}.",
        tally(&close),
        percent(excess(&grid.view.all(), HEURISTIC, EXHAUSTIVE)),
        largest_excess(&settings, HEURISTIC, EXHAUSTIVE),
    );
    let rule = format!(
        "Rule: its excess is at most {VERY_CLOSE}% at three quarters of the settings or more."
    );
    let statement = "1. The heuristic is very close to the optimum-based plan.";
    Finding::new(statement, evidence, rule, FIGURE)
        .judged(Verdict::at_least((3 * close.len()).div_ceil(4), &close))
}

fn beats_rivals(grid: &Grid) -> Finding {
    let (settings, rivals) = (grid.settings(), [NAIVE, CENTROID]);
    let [naive, centroid] = rivals.map(|rival| judge(grid, rival, HEURISTIC, |e| e > 0.0));
    let both: Vec<Verdict> = naive.iter().zip(&centroid).map(|(a, b)| *a.min(b)).collect();
    let doubled = rivals.map(|rival| judge(grid, rival, HEURISTIC, |e| e >= 100.0)).concat();
    let evidence = format!(
        "The heuristic is cheaper than naive {}; than centroid {}; and than both {}. Naive costs up \
         to {} more, and centroid up to {} more.",
        tally(&naive),
        tally(&centroid),
        tally(&both),
        largest_excess(&settings, NAIVE, HEURISTIC),
        largest_excess(&settings, CENTROID, HEURISTIC),
    );
    let rule = "Rule: it is cheaper than both at more than half of the settings, and somewhere one \
                of them costs at least 100% more.";
    let statement = "2. It beats naive and centroid, by up to 100%, for most parameters.";
    Finding::new(statement, evidence, rule, FIGURE)
        .judged(Verdict::at_least(both.len() / 2 + 1, &both).min(Verdict::at_least(1, &doubled)))
}

/// A statistic of each seed's points (`place`, log of the planner's cost ÷ the heuristic's). It is
/// a log ratio too, and its geometric mean over the seeds is returned.
fn over_seeds(
    group: &Group,
    planner: usize,
    place: impl Fn(&Sample) -> f64,
    statistic: impl Fn(&[(f64, f64)]) -> Option<f64>,
) -> Option<Estimate> {
    let pairs = group.paired(planner, HEURISTIC);
    let seeds = pairs.runs.observations(|sample| Some((place(sample), pairs.log_ratio(sample)?)));
    let values: Vec<f64> = seeds.iter().filter_map(|points| statistic(points)).collect();
    Some(Estimate::of(&values)?.map(f64::exp))
}

fn naive_worsens(grid: &Grid) -> Finding {
    let swept = || grid.view.swept()[grid.selectivity].values.iter().filter_map(|v| v.as_f64());
    let rise = |points: &[(f64, f64)]| {
        let at = |end: Option<f64>| Some(points.iter().find(|point| Some(point.0) == end)?.1);
        Some(at(swept().reduce(f64::max))? - at(swept().reduce(f64::min))?)
    };
    let radii = grid.cells(&[grid.radius]);
    let growth = |radius| over_seeds(radius, NAIVE, |s| grid.number(grid.selectivity, s), rise);
    let growths: Vec<Option<Estimate>> = radii.iter().map(growth).collect();
    let phrases = radii.iter().zip(&growths).map(|(radius, growth)| match growth {
        Some(growth) => format!("{} at {}", number::with_interval(*growth), radius.title),
        None => "unknown at a radius with no field".to_owned(),
    });
    let evidence = format!(
        "From the lowest selectivity to the highest, naive's cost ÷ the heuristic's is multiplied \
         by {}.",
        phrases.collect::<Vec<_>>().join("; ")
    );
    let doubles: Vec<Verdict> = growths.iter().map(|&g| Verdict::of(g, |g| g >= 2.0)).collect();
    let rule = "Rule: that ratio at least doubles, at every radius.";
    let statement = "3. Naive worsens sharply with selectivity.";
    Finding::new(statement, evidence, rule, "claims-cost-vs-selectivity")
        .judged(Verdict::at_least(doubles.len(), &doubles))
}

fn gain_shrinks(grid: &Grid) -> Finding {
    let all = grid.view.all();
    let trends = [
        over_seeds(&all, CENTROID, |sample| 100.0 * grid.number(grid.radius, sample), slope),
        over_seeds(&all, CENTROID, |sample| grid.number(grid.selectivity, sample).log10(), slope),
    ];
    let [per_radius, per_decade] = trends.map(|trend| trend.map(|t| t.map(|t| 100.0 * (t - 1.0))));
    let [by_radius, by_selectivity] = [grid.radius, grid.selectivity].map(|key| {
        let gain = |group: &Group| {
            let mean = excess(group, CENTROID, HEURISTIC).map(|gain| Estimate::exact(gain.mean));
            format!("{} at {}", percent(mean), grid.shown(key, group))
        };
        let gains: Vec<String> = grid.along(&all, key).iter().map(gain).collect();
        if gains.is_empty() { percent(None) } else { gains.join(", ") }
    });
    let changes = [(per_radius, "0.01 of radius"), (per_decade, "decade of selectivity")];
    let change = |&(trend, step): &(Option<Estimate>, &str)| {
        Some(format!(" The ratio of their costs changes by {} per {step}.", percent(Some(trend?))))
    };
    let evidence = format!(
        "Centroid's excess over the heuristic, by radius: {by_radius}. By selectivity: \
         {by_selectivity}.{}",
        changes.iter().filter_map(change).collect::<String>(),
    );
    let falls = |trend| Verdict::of(trend, |change| change < 0.0);
    let rule =
        "Rule: both least-squares trends of the log ratio, fitted to each seed, are negative.";
    let statement = "4. The gain over centroid shrinks as radius or selectivity grows.";
    Finding::new(statement, evidence, rule, FIGURE).judged(falls(per_radius).min(falls(per_decade)))
}

pub fn table(grid: &Grid) -> Table {
    let caption = format!(
        "How much more one planner's plan costs than another's. {}",
        grid.view.gap_method(false)
    );
    keyed(grid.view, &[grid.radius, grid.selectivity], Table::new("claims", caption), |group| {
        vec![vec![
            ("heuristic over exhaustive (%)", Cell::Mean(excess(group, HEURISTIC, EXHAUSTIVE))),
            ("centroid over heuristic (%)", Cell::Mean(excess(group, CENTROID, HEURISTIC))),
            ("naive over heuristic (%)", Cell::Mean(excess(group, NAIVE, HEURISTIC))),
            ("instances", Cell::count(group.instances().samples.len())),
        ]]
    })
}
