use std::path::{Path, PathBuf};

use joinbench_records::{Comparison, Run, Standing};
use joinbench_runner::{Compared, Loaded};

use crate::options::{Overrides, Planning};
use crate::output;
use crate::progress::Progress;
use crate::table::{self, or_absent};

/// Run planners on one scenario, and show each plan's cost and its gap to the optimum
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  joinbench compare --planners heuristic,graph-dp --set network.radius=0.18 --out results/first"
)]
pub struct Args {
    /// A scenario file [default: the paper's 10,000 nodes]
    scenario: Option<PathBuf>,
    /// The planners to run, separated by commas [default: all but rotation]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    planners: Vec<String>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    planning: Planning,
    /// Score the plans without moving tuples through them
    #[arg(long)]
    no_simulate: bool,
    /// Save the results, and a map of each plan, in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Print the results as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let registry = args.planning.registry()?;
    let planners = registry.select(&args.planning.with_commands(&args.planners))?;
    let loaded = args.overrides.load(args.scenario.as_deref())?;
    let mut options = args.planning.options();
    options.simulate = !args.no_simulate;

    let progress = Progress::start();
    let compared = joinbench_runner::compare(&loaded, &registry, &planners, &options, &|step| {
        progress.step(step)
    })?;
    drop(progress);
    if args.json {
        output::print_json(&compared.comparison.with_gaps())?;
    } else {
        output::print(report(&compared.comparison))?;
    }
    args.out.map_or(Ok(()), |folder| save(&folder, &loaded, &compared))
}

fn save(folder: &Path, loaded: &Loaded, compared: &Compared) -> anyhow::Result<()> {
    output::save_json(&folder.join("results.json"), &compared.comparison.with_gaps())?;
    output::save_json(&folder.join("network.json"), &loaded.map())?;
    if let Some(simulation) = &compared.simulation {
        for (name, content) in simulation.files(&loaded.problem, &compared.trials)? {
            joinbench_formats::write_atomically(&folder.join(name), &content)?;
        }
    }
    super::plot::draw_saved(folder)
}

/// The table of runs, with the setting above it and the verdict below.
pub fn report(comparison: &Comparison) -> String {
    let standing = comparison.standing();
    let has_bound = standing.lower_bound.is_some();
    let row = |run: &Run| {
        let is_outside = run.cost.is_some() && !run.in_class;
        let gap = if has_bound { standing.gap_to_bound(run) } else { standing.gap_to_best(run) };
        vec![
            format!("{}{}", run.planner, if is_outside { " *" } else { "" }),
            run.status.to_string(),
            or_absent(run.cost, table::amount),
            or_absent(gap, table::gap),
            or_absent(run.simulated.as_ref(), |simulated| {
                table::amount(simulated.transmissions as f64)
            }),
            or_absent(run.cost, |_| table::count(run.region.len())),
            or_absent((run.seconds > 0.0).then_some(run.seconds), table::seconds),
        ]
    };
    let gap_title = if has_bound { "gap to bound" } else { "gap to best" };
    let header = ["planner", "status", "cost", gap_title, "simulated", "nodes", "time"];
    let runs = table::render(&header, 2, comparison.runs.iter().map(row));
    let notes = notes(comparison).join("\n");
    [table::describe(&comparison.setting), runs, notes, verdict(comparison, standing)].join("\n\n")
}

fn notes(comparison: &Comparison) -> Vec<String> {
    let runs = &comparison.runs;
    let mut notes = vec!["Cost and simulated transmissions are in tuple-hops.".to_owned()];
    notes.extend(
        comparison
            .hop_table_seconds
            .map(|time| format!("The shared hop tables took {}.", table::seconds(time))),
    );
    if runs.iter().any(|run| run.cost.is_some() && !run.in_class) {
        notes.push(
            "* Outside the class of plans that bounds hold for, so its gap may be negative."
                .to_owned(),
        );
    }
    for run in runs {
        notes.extend(run.reason.as_ref().map(|reason| format!("{}: {reason}", run.planner)));
        if let Some(lossy) = run
            .simulated
            .as_ref()
            .filter(|simulated| simulated.results != simulated.results_central)
        {
            notes.push(format!(
                "{}: only {} of {} results reached the sink",
                run.planner, lossy.results, lossy.results_central
            ));
        }
        if let Some(catalogue) = &run.catalogue {
            notes.push(format!(
                "{}: planned on estimates, after {} transmissions of set-up; on the true values its plan costs {}",
                run.planner,
                table::amount(catalogue.setup_transmissions as f64),
                or_absent(catalogue.informed_cost, table::amount),
            ));
        }
    }
    notes
}

fn verdict(comparison: &Comparison, standing: Standing) -> String {
    let best =
        comparison.runs.iter().filter(|run| run.in_class && standing.gap_to_best(run) == Some(0.0));
    let names = best.map(|run| run.planner.as_str()).collect::<Vec<_>>().join(", ");
    if names.is_empty() {
        return "No planner gave an in-class plan.".to_owned();
    }
    match (standing.lower_bound, standing.open_gap()) {
        _ if standing.is_proven() => {
            format!("The best in-class plan ({names}) is proven optimal on this network.")
        }
        (Some(bound), Some(gap)) => format!(
            "The best in-class plan ({names}) is at most {} above the optimum, which is at least {}.",
            table::gap(gap).trim_start_matches('+'),
            table::amount(bound),
        ),
        _ => format!(
            "The best in-class plan is that of {names}. No run gave a bound to measure it by."
        ),
    }
}
