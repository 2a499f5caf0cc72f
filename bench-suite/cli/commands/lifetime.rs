use std::path::{Path, PathBuf};

use joinbench_records::{Ending, Lifetime, LifetimeComparison, LifetimeRun};
use joinbench_runner::Loaded;
use joinbench_runner::lifetime::lifetime;

use crate::options::{Overrides, Planning};
use crate::output;
use crate::progress::Progress;
use crate::table::{self, or_absent};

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
    /// Print the results as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let registry = args.planning.registry()?;
    let planners = registry.select_for_lifetime(&args.planning.with_commands(&args.planners))?;
    let loaded = args.overrides.load(args.scenario.as_deref())?;

    let progress = Progress::start();
    let options = args.planning.options();
    let lived = lifetime(&loaded, &registry, &planners, &options, &|step| progress.step(step))?;
    drop(progress);
    if args.json {
        output::print_json(&lived.comparison)?;
    } else {
        output::print(report(&lived.comparison, loaded.problem.scenario.lifetime.low_yield))?;
    }
    args.out.map_or(Ok(()), |folder| save(&folder, &loaded, &lived.comparison))
}

fn save(folder: &Path, loaded: &Loaded, comparison: &LifetimeComparison) -> anyhow::Result<()> {
    output::save_json(&folder.join("lifetime.json"), comparison)?;
    output::save_json(&folder.join("network.json"), &loaded.map())?;
    super::plot::draw_saved(folder)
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
    let runs = table::render(&header, 2, comparison.runs.iter().map(row));
    let mut lines = vec![
        "Cost is in tuple-hops a round, before any death. Times are in rounds.".to_owned(),
        format!(
            "The yield is low below {} of the central join. Delivered is the yield summed over the run.",
            format_args!("{}%", table::amount(100.0 * low_yield)),
        ),
    ];
    for record in &comparison.runs {
        lines.extend(
            notes(record).into_iter().map(|note| format!("{}: {note}", record.run.planner)),
        );
    }
    [table::describe(&comparison.setting), runs, lines.join("\n")].join("\n\n")
}

/// What the table does not show of one run.
fn notes(LifetimeRun { run, lifetime, .. }: &LifetimeRun) -> Vec<String> {
    let mut notes = Vec::from_iter(run.reason.clone());
    notes.extend(run.catalogue.as_ref().map(|catalogue| {
        let setup = table::amount(catalogue.setup_transmissions as f64);
        format!("planned on estimates, after {setup} transmissions of set-up")
    }));
    notes.extend(lifetime.as_ref().and_then(|life| {
        let cause = match life.ending {
            Ending::SinkDead => "the sink died",
            Ending::NoRoom => "too few nodes were left to hold the join",
            Ending::MaxRounds => "still delivering when lifetime.max_rounds stopped it",
            Ending::Never => "it would run for ever, as no battery drains",
            _ => return None,
        };
        Some(format!("{cause}, at round {}", table::amount(life.rounds)))
    }));
    notes
}
