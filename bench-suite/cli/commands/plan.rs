use std::path::PathBuf;

use anyhow::{Context, bail};
use joinbench_formats::{PlanFile, write_atomically, write_record};
use joinbench_records::BestKnown;
use joinbench_runner::{Loaded, Trial};

use crate::cli::export::Export;
use crate::cli::options::{Overrides, Planning, protect_inputs};
use crate::cli::progress::Progress;
use crate::cli::{output, report, table};

const DEFAULT_PLANNER: &str = "graph-dp";

/// Run one planner and save its plan as JSON
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  joinbench plan scenario.toml --planner heuristic --out plan.json"
)]
pub struct Args {
    /// A scenario file [default: the paper's 10,000 nodes]
    scenario: Option<PathBuf>,
    /// The planner to run [default: that of --command, or else graph-dp]
    #[arg(long, value_name = "NAME")]
    planner: Option<String>,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    planning: Planning,
    /// Save the plan here [default: print it]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    export: Export,
    /// Also save the integer program of the best region, in the CPLEX LP format
    #[arg(long, value_name = "FILE")]
    lp: Option<PathBuf>,
    /// Print the plan even when it is saved
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let registry = args.planning.registry()?;
    let name = match (&args.planner, args.planning.commands.as_slice()) {
        (Some(name), _) | (None, [(name, _)]) => name,
        (None, []) => DEFAULT_PLANNER,
        (None, _) => bail!("there are several commands; choose one with --planner"),
    };
    let planners = registry.select(&[name.to_owned()])?;
    let loaded = args.overrides.load(args.scenario.as_deref())?;
    args.export.check(&loaded, 1)?;
    let outputs = [args.out.as_deref(), args.lp.as_deref()].into_iter().flatten();
    protect_inputs(outputs.chain(args.export.paths()), args.scenario.as_deref(), &loaded)?;
    let mut options = args.planning.options();
    options.simulate = false;

    let progress = Progress::start();
    let step = |step: &str| progress.step(step);
    let compared = joinbench_runner::compare(&loaded, &registry, &planners, &options, &step)?;
    drop(progress);
    save(
        &args,
        &loaded,
        compared.trials.first().context("no planner ran")?,
        compared.comparison.best_known(),
    )
}

fn save(args: &Args, loaded: &Loaded, trial: &Trial, best_known: BestKnown) -> anyhow::Result<()> {
    let run = &trial.run;
    let Some((file, cost)) = PlanFile::of_run(run).zip(run.cost) else {
        let reason = run.reason.as_deref().unwrap_or_default();
        bail!("{} gave no plan ({}): {reason}", run.planner, run.status);
    };
    report::remarks(run).into_iter().for_each(output::notice);
    args.out.as_ref().map_or(Ok(()), |path| write_record(path, &file))?;
    let (cost, nodes) = (table::amount(cost), table::count(run.region.len()));
    let status = report::status(run, best_known);
    let mut summary = format!("{}: {status}, {cost} tuple-hops, {nodes} nodes", run.planner);
    summary.extend(best_known.gap(run).map(|gap| format!(", gap {}", table::gap(gap))));
    match &args.out {
        Some(path) if !args.json => {
            output::print(format_args!("{summary}\nWrote {}", path.display()))?
        }
        _ => {
            output::notice(summary);
            output::print_json(&file)?;
        }
    }
    args.export.save(loaded, trial)?;
    if let Some(path) = &args.lp {
        let program = joinbench_ilp::lp_file(&loaded.problem, trial.placement.as_slice())
            .context("the LP file was not written")?;
        write_atomically(path, program.as_bytes())?;
    }
    Ok(())
}
