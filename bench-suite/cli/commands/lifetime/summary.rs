//! Lifetimes for a person to read: the table, its notes, and the ceiling.

use joinbench_model::Scenario;
use joinbench_records::{Bounds, Ending, Lifetime, LifetimeComparison, LifetimeRun, Run, Status};

use crate::cli::report;
use crate::cli::table::{self, or_absent};

const SECONDS_A_DAY: f64 = 86_400.0;
/// A longer life is not to be believed without idle draw.
const TEN_YEARS: f64 = 3652.5 * SECONDS_A_DAY;
/// The most nodes of the bottleneck, and the most deaths, that are printed. The results keep them all.
const NAMED_NODES: usize = 24;
const NAMED_DEATHS: usize = 6;
/// The ceiling within memory is shown if it is below this share of the other.
const NOTABLY_LOWER: f64 = 0.995;

/// The table of runs, with the query above it, and the ceiling and the answer below.
pub(super) fn summary(scenario: &Scenario, comparison: &LifetimeComparison) -> String {
    let bounds = &comparison.setting.bounds;
    let ran = comparison.runs.iter().filter(|record| record.run.status != Status::Skipped);
    let mut summary = Summary { scenario, bounds, runs: ran.collect() };
    summary.runs.sort_by(|a, b| lasts(b).total_cmp(&lasts(a)));
    let mut notes = summary.legend();
    for LifetimeRun { run, lifetime, .. } in &summary.runs {
        notes.extend(report::remarks(run));
        let ending = lifetime.as_ref().and_then(ending);
        notes.extend(ending.map(|why| format!("{}: {why}", run.planner)));
    }
    notes.extend(report::skipped(comparison.runs.iter().map(|record| &record.run)));
    notes.extend(bounds.bound_notes.iter().map(|note| format!("Note: {note}.")));
    notes.extend(summary.warning());
    let parts = [
        report::describe(&comparison.setting),
        summary.table(comparison.setting.network.connected),
        notes.join("\n"),
        summary.deaths().into_iter().chain(summary.ceilings()).collect::<Vec<_>>().join("\n"),
        summary.answer().unwrap_or_default(),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

struct Summary<'a> {
    scenario: &'a Scenario,
    bounds: &'a Bounds,
    /// The runs that were not skipped, with the latest first death first.
    runs: Vec<&'a LifetimeRun>,
}

impl Summary<'_> {
    fn table(&self, nodes: usize) -> String {
        type Column<'a> = (&'a str, &'a dyn Fn(&LifetimeRun, &Lifetime) -> Option<String>);
        let time = |rounds: Option<f64>| {
            Some(rounds.map_or("not reached".to_owned(), |rounds| self.time(rounds)))
        };
        let share = |life: &Lifetime, ceiling: Option<f64>| {
            Some(format!("{:.1}%", 100.0 * life.first_death? / ceiling?))
        };
        let live_nodes = |life: &Lifetime| life.timeline.last().map_or(0, |state| state.live_nodes);
        let columns: [Column; 8] = [
            ("first death", &|_, life| time(life.first_death)),
            ("first to die", &|_, life| first_to_die(life)),
            ("of ceiling", &|_, life| share(life, self.bounds.ceiling)),
            ("within memory", &|record, life| {
                share(life, self.within_memory().filter(|_| record.run.fits_memory()))
            }),
            ("low yield", &|_, life| time(life.low_yield)),
            ("cut off", &|_, life| time(life.cut_off)),
            ("delivered", &|_, life| Some(table::amount(life.delivered_rounds))),
            ("dead", &|_, life| Some(table::count(nodes - live_nodes(life)))),
        ];
        let cell =
            |record: &LifetimeRun, (_, show): &Column| show(record, record.lifetime.as_ref()?);
        let is_used = |column: &&Column| self.runs.iter().any(|run| cell(run, column).is_some());
        let used: Vec<&Column> = columns.iter().filter(is_used).collect();
        let row = |record: &&LifetimeRun| {
            let run = &record.run;
            let name = format!(
                "{}{}",
                run.planner,
                if run.fits_memory() || run.cost.is_none() { "" } else { " **" }
            );
            let status = match run.status {
                Status::Optimal => "the best region".to_owned(),
                other => other.to_string(),
            };
            let life = used.iter().map(|column| or_absent(cell(record, column), |text| text));
            [name, status, or_absent(run.cost, table::amount)].into_iter().chain(life).collect()
        };
        let titles = used.iter().map(|(title, _)| *title);
        let header: Vec<&str> = ["planner", "status", "cost"].into_iter().chain(titles).collect();
        table::render(&header, 2, self.runs.iter().map(row))
    }

    fn legend(&self) -> Vec<String> {
        let days =
            if self.scenario.energy.round_seconds.is_some() { ", and in days (d)" } else { "" };
        let mut lines = vec![
            format!("Cost is in tuple-hops a round, before any death. Times are in rounds{days}."),
            format!(
                "The yield is the share of the results that arrive. It is low below {}%, and delivered is its sum over the run.",
                table::amount(100.0 * self.scenario.lifetime.low_yield),
            ),
        ];
        if self.runs.iter().any(|record| record.run.status == Status::Optimal) {
            let line = "The best region is the one with the least traffic, which says nothing of lifetime.";
            lines.push(line.to_owned());
        }
        if self.runs.iter().any(|record| record.run.cost.is_some() && !record.run.fits_memory()) {
            lines.push("** The sink joins alone, with unlimited memory.".to_owned());
        }
        lines
    }

    fn warning(&self) -> Option<String> {
        let energy = &self.scenario.energy;
        let lives = self.runs.iter().filter_map(|record| record.lifetime.as_ref());
        let longest = lives.map(|life| life.rounds).chain(self.bounds.ceiling).fold(0.0, f64::max);
        (energy.idle_watts == 0.0 && longest * energy.round_seconds? > TEN_YEARS).then(|| {
            "Warning: a time here passes ten years with no idle draw. Over so long, a real node's \
             own draw empties its battery; set energy.idle_watts."
                .to_owned()
        })
    }

    /// The run within memory whose first death comes latest, and that run's life.
    fn longest(&self) -> Option<(&Run, &Lifetime)> {
        let fitting =
            self.runs.iter().filter(|record| record.run.fits_memory() && !record.run.is_stand_in());
        fitting.filter_map(|record| Some((&record.run, record.lifetime.as_ref()?))).next()
    }

    fn deaths(&self) -> Option<String> {
        let (run, life) = self.longest().filter(|(_, life)| !life.deaths.is_empty())?;
        let named = life.deaths.iter().map(|death| {
            format!("node {} at {}", death.node.escape_debug(), self.time(death.round))
        });
        Some(format!("Deaths under {}: {}.", run.planner, list(named, NAMED_DEATHS)))
    }

    fn ceilings(&self) -> Option<String> {
        let ceiling = self.bounds.ceiling?;
        let mut text = format!(
            "No plan's first death can come later than round {}, the ceiling.",
            self.time(ceiling)
        );
        if let Some(rounds) = self.within_memory() {
            text += &format!(" Within the nodes' memory it is {}.", self.time(rounds));
        }
        let nodes = &self.bounds.bottleneck;
        let named = list(nodes.iter().map(|id| id.escape_debug().to_string()), NAMED_NODES);
        let (noun, batteries) = match nodes.len() {
            1 => ("node", "its battery".to_owned()),
            count => ("nodes", format!("all {count} batteries")),
        };
        text += &format!("\nThe bottleneck is {noun} {named}.");
        let Some(upgrade) = self.bounds.upgrade else {
            return Some(
                text + " Other nodes may tie with it, so more battery there may gain nothing.",
            );
        };
        let (before, after, which) = match self.within_memory() {
            Some(rounds) => (rounds, upgrade.ceiling_within_memory, " within memory"),
            None => (ceiling, upgrade.ceiling, ""),
        };
        Some(format!(
            "{text} With {batteries} {} times as large, the ceiling{which} rises by {:.0}%, to {}.\n\
             A given plan may gain less. To try it, set those batteries in network.resources.",
            upgrade.factor,
            100.0 * (after / before - 1.0),
            self.time(after),
        ))
    }

    /// Says which plan lasts longest, and how much better any plan could do.
    fn answer(&self) -> Option<String> {
        let (run, life) = self.longest()?;
        let Some(first_death) = life.first_death else {
            return Some(format!("No node died under {} before its run ended.", run.planner));
        };
        let mut text = format!(
            "Under {}, every node lives until round {}",
            run.planner,
            self.time(first_death)
        );
        let others = || self.runs.iter().filter(|other| other.run.planner != run.planner);
        if others().any(|other| other.lifetime.is_some()) {
            let outlives =
                |other: &&LifetimeRun| other.lifetime.is_some() && lasts(other) > first_death;
            text += match others().any(outlives) {
                true => ", and no other plan here that fits the nodes' memory does better",
                false => ", and no other plan here does better",
            };
        }
        let Some(ceiling) = self.bounds.ceiling_within_memory.filter(|&most| first_death <= most)
        else {
            return Some(text + ".");
        };
        // The margin is rounded up, so that the claim stays true.
        let margin = (1000.0 * (ceiling / first_death - 1.0)).ceil().max(1.0) / 10.0;
        Some(format!(
            "{text}.\nNo plan that fits the nodes' memory can last more than {margin}% longer."
        ))
    }

    fn within_memory(&self) -> Option<f64> {
        let ceiling = self.bounds.ceiling?;
        self.bounds.ceiling_within_memory.filter(|&rounds| rounds < NOTABLY_LOWER * ceiling)
    }

    fn time(&self, rounds: f64) -> String {
        let days = self.scenario.energy.round_seconds.map(|each| rounds * each / SECONDS_A_DAY);
        let days = days.map_or(String::new(), |days| format!(" ({} d)", table::amount(days)));
        table::amount(rounds) + &days
    }
}

/// The time to a run's first death, which is infinite if it was not reached, or -1 without a life.
fn lasts(record: &LifetimeRun) -> f64 {
    record.lifetime.as_ref().map_or(-1.0, |life| life.first_death.unwrap_or(f64::INFINITY))
}

/// The first node to die, and how many others died at the same moment.
fn first_to_die(life: &Lifetime) -> Option<String> {
    let first = life.deaths.first()?;
    let id = first.node.escape_debug();
    Some(match life.deaths[1..].iter().take_while(|death| death.round == first.round).count() {
        0 => id.to_string(),
        others => format!("{id} +{others}"),
    })
}

/// Joins at most `most` items, and counts the rest.
fn list(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let rest = items.len().saturating_sub(most);
    let named = items.take(most).collect::<Vec<_>>().join(", ");
    if rest == 0 {
        named
    } else {
        format!("{named} and {} more, which --json lists", table::count(rest))
    }
}

/// Why a run ended, unless the table shows it.
fn ending(life: &Lifetime) -> Option<String> {
    let cause = match life.ending {
        Ending::RCutOff | Ending::SCutOff => return None,
        Ending::SinkDead => "the sink died",
        Ending::NoRoom => "too few nodes were left to hold the join",
        Ending::MaxRounds => "still delivering when max_rounds or stop_at_first_death stopped it",
        Ending::Never => "it would run for ever, as no battery drains",
        _ => "it ended",
    };
    Some(format!("{cause}, at round {}", table::amount(life.rounds)))
}
