//! Lifetimes for a person to read: the table, its notes, and the ceiling.

use joinbench_model::Scenario;
use joinbench_records::{Bounds, Ending, Lifetime, LifetimeComparison, LifetimeRun, Status};

use crate::cli::report;
use crate::cli::table::{self, or_absent};

const SECONDS_A_DAY: f64 = 86_400.0;
/// A longer life is not to be believed without idle draw.
const TEN_YEARS: f64 = 3652.5 * SECONDS_A_DAY;
/// The nodes of the bottleneck that are printed. The results keep them all.
const NAMED_NODES: usize = 12;
/// The ceiling within memory is shown if it is below this share of the other.
const NOTABLY_LOWER: f64 = 0.995;

/// The table of runs, with the setting above it and the ceiling below.
pub(super) fn summary(scenario: &Scenario, comparison: &LifetimeComparison) -> String {
    let bounds = &comparison.setting.bounds;
    let ran = comparison.runs.iter().filter(|record| record.run.status != Status::Skipped);
    let summary = Summary { scenario, bounds, runs: ran.collect() };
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
        summary.ceilings().join("\n"),
    ];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n")
}

struct Summary<'a> {
    scenario: &'a Scenario,
    bounds: &'a Bounds,
    /// Without those that were skipped.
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
        let columns: [Column; 7] = [
            ("first death", &|_, life| time(life.first_death)),
            ("of ceiling", &|_, life| share(life, self.bounds.ceiling)),
            ("within memory", &|record, life| {
                share(life, self.within_memory().filter(|_| !record.run.base_station))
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
            let name = format!("{}{}", run.planner, if run.base_station { " **" } else { "" });
            let status = match run.status {
                Status::Optimal => "optimal cost".to_owned(),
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
                "The yield is low below {}% of the central join. Delivered is the yield summed over the run.",
                table::amount(100.0 * self.scenario.lifetime.low_yield),
            ),
        ];
        if self.runs.iter().any(|record| record.run.status == Status::Optimal) {
            let line =
                "An optimal cost is the least traffic of any region. It says nothing of lifetime.";
            lines.push(line.to_owned());
        }
        if self.runs.iter().any(|record| record.run.base_station) {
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

    fn ceilings(&self) -> Vec<String> {
        let Some(ceiling) = self.bounds.ceiling else { return Vec::new() };
        let mut lines = vec![format!(
            "Ceiling        {}: no plan's first death comes later.",
            self.time(ceiling)
        )];
        lines.extend(self.within_memory().map(|rounds| {
            let time = self.time(rounds);
            format!("Within memory  {time}: the same for plans that fit the nodes' memory.")
        }));
        let nodes = &self.bounds.bottleneck;
        let (named, rest) = nodes.split_at(nodes.len().min(NAMED_NODES));
        let more =
            if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        lines.push(format!(
            "Bottleneck     {} {}{more}: where more battery or another relay would help most.",
            if nodes.len() == 1 { "node" } else { "nodes" },
            named.join(", "),
        ));
        lines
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
