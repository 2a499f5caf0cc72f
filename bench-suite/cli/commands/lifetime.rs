use std::path::PathBuf;

use joinbench_records::experiment::Results;
use joinbench_records::{Ending, Lifetime, LifetimeComparison, LifetimeRun, Status};
use joinbench_runner::lifetime::lifetime;

use crate::folder::{Folder, Kind, Overwrite};
use crate::options::{Overrides, Planning};
use crate::progress::Progress;
use crate::table::{self, or_absent};
use crate::{output, report};

/// Run each planner's plan until the network stops delivering, and show how long it lasted
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  joinbench lifetime --planners graph-dp,rotation --set network.radius=0.18 --out results/life"
)]
pub struct Args {
    /// A scenario file [default: the paper's 10,000 nodes]
    scenario: Option<PathBuf>,
    /// The planners to run, separated by commas [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    planners: Vec<String>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    planning: Planning,
    /// Save the results and their figures in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print the results as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let registry = args.planning.registry()?;
    let planners = registry.select_for_lifetime(&args.planning.with_commands(&args.planners))?;
    let folder = args.out.map(|out| Folder::claim(&out, args.overwrite)).transpose()?;
    let loaded = args.overrides.load(args.scenario.as_deref())?;

    let progress = Progress::start();
    let options = args.planning.options();
    let lived = lifetime(&loaded, &registry, &planners, &options, &|step| progress.step(step))?;
    drop(progress);
    let mut comparison = lived.comparison;
    if folder.is_some() {
        loaded.add_traffic(comparison.runs.iter_mut().map(|record| &mut record.run));
    }
    if args.json {
        output::print_json(&comparison)?;
    } else {
        output::print(report(&comparison, loaded.problem.scenario.lifetime.low_yield))?;
    }
    let Some(folder) = folder else { return Ok(()) };
    folder.save(
        Kind::Lifetimes,
        &comparison,
        Results::of_lifetimes(comparison.clone(), None),
        &loaded,
    )
}

fn report(comparison: &LifetimeComparison, low_yield: f64) -> String {
    let row = |LifetimeRun { run, lifetime, .. }: &LifetimeRun| {
        let cell = |show: &dyn Fn(&Lifetime) -> String| or_absent(lifetime.as_ref(), show);
        let time = |rounds: Option<f64>| rounds.map_or("not reached".to_owned(), table::amount);
        vec![
            run.planner.clone(),
            run.status.to_string(),
            or_absent(run.cost, table::amount),
            cell(&|life| time(life.first_death)),
            cell(&|life| time(life.low_yield)),
            cell(&|life| time(life.cut_off)),
            cell(&|life| table::amount(life.delivered_rounds)),
            cell(&|life| {
                let live_nodes = life.timeline.last().map_or(0, |state| state.live_nodes);
                table::count(comparison.setting.network.connected - live_nodes)
            }),
        ]
    };
    let header =
        ["planner", "status", "cost", "first death", "low yield", "cut off", "delivered", "dead"];
    let ran = comparison.runs.iter().filter(|record| record.run.status != Status::Skipped);
    let runs = table::render(&header, 2, ran.clone().map(row));
    let mut lines = vec![
        "Cost is in tuple-hops a round, before any death. Times are in rounds.".to_owned(),
        format!(
            "The yield is low below {} of the central join. Delivered is the yield summed over the run.",
            format_args!("{}%", table::amount(100.0 * low_yield)),
        ),
    ];
    for LifetimeRun { run, lifetime, .. } in ran {
        lines.extend(report::remarks(run));
        lines.extend(
            lifetime.as_ref().and_then(ending).map(|why| format!("{}: {why}", run.planner)),
        );
    }
    lines.extend(report::skipped(comparison.runs.iter().map(|record| &record.run)));
    [table::describe(&comparison.setting), runs, lines.join("\n")].join("\n\n")
}

/// Why a run ended, unless the table shows it.
fn ending(life: &Lifetime) -> Option<String> {
    let cause = match life.ending {
        Ending::RCutOff | Ending::SCutOff => return None,
        Ending::SinkDead => "the sink died",
        Ending::NoRoom => "too few nodes were left to hold the join",
        Ending::MaxRounds => "still delivering when lifetime.max_rounds stopped it",
        Ending::Never => "it would run for ever, as no battery drains",
        _ => "it ended",
    };
    Some(format!("{cause}, at round {}", table::amount(life.rounds)))
}
