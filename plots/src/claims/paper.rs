use super::{Finding, Grid, percent};
use crate::number;
use crate::statistics::{Estimate, by_seed, slope};
use crate::tables::{Cell, Table, keyed};
use crate::view::{Group, Sample, excess_percents, mean_excess_percent};

pub const PLANNERS: [&str; 4] = ["naive", "centroid", "heuristic", "exhaustive"];
const NAIVE: usize = 0;
const CENTROID: usize = 1;
pub const HEURISTIC: usize = 2;
const EXHAUSTIVE: usize = 3;

/// In percent.
const VERY_CLOSE: f64 = 5.0;
const FIGURE: &str = "claims-excess-vs-selectivity";

pub fn findings(grid: &Grid) -> Vec<Finding> {
    vec![is_close(grid), beats_rivals(grid), naive_worsens(grid), gain_shrinks(grid)]
}

/// How much more the first planner costs than the second, in percent.
fn excess(group: &Group, first: usize, second: usize) -> Option<Estimate> {
    mean_excess_percent(&group.pairs(first, second))
}

/// The largest mean excess of any setting, and a phrase that gives it.
fn largest_excess(settings: &[Group], first: usize, second: usize) -> (f64, String) {
    let all =
        settings.iter().filter_map(|group| Some((excess(group, first, second)?, &group.title)));
    all.max_by(|a, b| a.0.mean.total_cmp(&b.0.mean))
        .map_or((0.0, percent(None)), |(most, title)| {
            (most.mean, format!("{} ({title})", percent(Some(most))))
        })
}

fn count(settings: &[Group], holds: impl Fn(&Group) -> bool) -> usize {
    settings.iter().filter(|group| holds(group)).count()
}

fn claim(
    statement: &str,
    reproduced: bool,
    criterion: &str,
    evidence: String,
    figure: &str,
) -> Finding {
    Finding {
        statement: statement.to_owned(),
        reproduced: Some(reproduced),
        criterion: format!("Rule: {criterion}"),
        evidence,
        figure: figure.to_owned(),
    }
}

fn is_close(grid: &Grid) -> Finding {
    let settings = grid.settings();
    let is_close =
        |group: &Group| excess(group, HEURISTIC, EXHAUSTIVE).is_some_and(|e| e.mean <= VERY_CLOSE);
    let (close, all) = (count(&settings, is_close), settings.len());
    let evidence = format!(
        "The heuristic costs at most {VERY_CLOSE}% more than exhaustive at {close} of {all} settings. \
         Its excess is {} overall, and at worst {}.",
        percent(excess(&grid.view.all(), HEURISTIC, EXHAUSTIVE)),
        largest_excess(&settings, HEURISTIC, EXHAUSTIVE).1,
    );
    let rule = format!(
        "its mean excess is at most {VERY_CLOSE}% at three quarters of the settings or more."
    );
    let statement = "1. The heuristic is very close to the optimum-based plan.";
    claim(statement, close > 0 && 4 * close >= 3 * all, &rule, evidence, FIGURE)
}

fn beats_rivals(grid: &Grid) -> Finding {
    let settings = grid.settings();
    let beats =
        |group: &Group, rival| excess(group, rival, HEURISTIC).is_some_and(|e| e.mean > 0.0);
    let both = count(&settings, |group| beats(group, NAIVE) && beats(group, CENTROID));
    let [naive, centroid] =
        [NAIVE, CENTROID].map(|rival| largest_excess(&settings, rival, HEURISTIC));
    let evidence = format!(
        "The heuristic is cheaper than naive at {}, than centroid at {}, and than both at {both} of {} \
         settings. Naive costs up to {} more, and centroid up to {} more.",
        count(&settings, |group| beats(group, NAIVE)),
        count(&settings, |group| beats(group, CENTROID)),
        settings.len(),
        naive.1,
        centroid.1,
    );
    let rule = "it is cheaper than both at more than half of the settings, and somewhere one of them \
                costs at least 100% more.";
    let statement = "2. It beats naive and centroid, by up to 100%, for most parameters.";
    claim(
        statement,
        2 * both > settings.len() && naive.0.max(centroid.0) >= 100.0,
        rule,
        evidence,
        FIGURE,
    )
}

fn naive_worsens(grid: &Grid) -> Finding {
    let radii = grid.along(&grid.view.all(), grid.radius);
    let ends = radii.iter().filter_map(|radius| {
        let steps = grid.along(radius, grid.selectivity);
        let ratio = |group: &Group| Some(1.0 + excess(group, NAIVE, HEURISTIC)?.mean / 100.0);
        Some((&radius.title, ratio(steps.first()?)?, ratio(steps.last()?)?))
    });
    let ends: Vec<_> = ends.collect();
    let phrase = |&(title, from, to): &(&String, f64, f64)| {
        format!("from {} to {} at {title}", number::rounded(from), number::rounded(to))
    };
    let evidence = format!(
        "From the lowest selectivity to the highest, the ratio of naive's cost to the heuristic's goes {}.",
        ends.iter().map(phrase).collect::<Vec<_>>().join("; ")
    );
    let holds = !ends.is_empty() && ends.iter().all(|&(_, from, to)| to >= 2.0 * from);
    let rule = "that ratio at least doubles, at every radius.";
    claim(
        "3. Naive worsens sharply with selectivity.",
        holds,
        rule,
        evidence,
        "claims-cost-vs-selectivity",
    )
}

fn gain_shrinks(grid: &Grid) -> Finding {
    let all = grid.view.all();
    let gains = excess_percents(&all.pairs(CENTROID, HEURISTIC));
    let trend = |place: &dyn Fn(&Sample) -> f64| {
        let points = gains.iter().map(|&(run, gain)| (run.record.seed, (place(run), gain)));
        Estimate::of(&by_seed(points).iter().filter_map(|points| slope(points)).collect::<Vec<_>>())
    };
    let trends = [
        trend(&|sample| 100.0 * grid.number(grid.radius, sample)),
        trend(&|sample| grid.number(grid.selectivity, sample).log10()),
    ];
    let [by_radius, by_selectivity] = [grid.radius, grid.selectivity].map(|key| {
        let gain = |group: &Group| {
            let mean = excess(group, CENTROID, HEURISTIC).map(|gain| Estimate::exact(gain.mean));
            format!("{} at {}", percent(mean), grid.shown(key, group))
        };
        grid.along(&all, key).iter().map(gain).collect::<Vec<_>>().join(", ")
    });
    let [per_radius, per_decade] =
        trends.map(|trend| trend.map_or("unknown".to_owned(), number::with_margin));
    let is_unsure = |trend: &Option<Estimate>| {
        trend.and_then(|t| t.interval()).is_none_or(|[low, high]| low * high <= 0.0)
    };
    let caveat = if trends.iter().any(is_unsure) {
        " These seeds leave the sign of a trend in doubt."
    } else {
        ""
    };
    let evidence = format!(
        "Centroid's excess over the heuristic, by radius: {by_radius}. By selectivity: {by_selectivity}. \
         The trends are {per_radius} points per 0.01 of radius, and {per_decade} points per decade of \
         selectivity.{caveat}"
    );
    let holds = trends.iter().all(|trend| trend.is_some_and(|trend| trend.mean < 0.0));
    let rule = "both least-squares trends, fitted to each seed and averaged, are negative.";
    claim(
        "4. The gain over centroid shrinks as radius or selectivity grows.",
        holds,
        rule,
        evidence,
        FIGURE,
    )
}

pub fn table(grid: &Grid) -> Table {
    let caption = format!(
        "How much more one planner's plan costs than another's. {}",
        grid.view.method(false)
    );
    keyed(grid.view, &[grid.radius, grid.selectivity], Table::new("claims", caption), |group| {
        vec![vec![
            ("heuristic over exhaustive (%)", Cell::Mean(excess(group, HEURISTIC, EXHAUSTIVE))),
            ("centroid over heuristic (%)", Cell::Mean(excess(group, CENTROID, HEURISTIC))),
            ("naive over heuristic (%)", Cell::Mean(excess(group, NAIVE, HEURISTIC))),
        ]]
    })
}
