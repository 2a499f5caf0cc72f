use std::path::PathBuf;

use anyhow::{Context, ensure};
use joinbench_formats::{PlanResolver, read_plan};
use joinbench_model::Plan;
use joinbench_records::{Comparison, Run};
use joinbench_runner::simulation::Simulation;

use super::plan::Export;
use crate::options::{Overrides, provenance};
use crate::progress::Progress;
use crate::{output, table};

/// Check anyone's plan, then evaluate and simulate it
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  joinbench score scenario.toml plan.json")]
pub struct Args {
    /// A scenario file. Give only the plan to use the paper's 10,000 nodes
    scenario: PathBuf,
    /// A plan in JSON, with region, entry_r and entry_s
    plan: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
    /// Score the plan without moving tuples through it
    #[arg(long)]
    no_simulate: bool,
    #[command(flatten)]
    export: Export,
    /// Print the result as compare does, as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let (scenario, path) = match &args.plan {
        Some(plan) => (Some(&*args.scenario), &**plan),
        None => (None, &*args.scenario),
    };
    let lacks_plan = scenario.is_none() && path.extension().is_some_and(|kind| kind == "toml");
    ensure!(!lacks_plan, "give the plan too: joinbench score SCENARIO PLAN");
    let file = read_plan(path)?;
    let loaded = args.overrides.load(scenario)?;
    args.export.target(&loaded)?;
    args.export.spare_inputs(&[], &[scenario, Some(path)], &loaded)?;
    let problem = &loaded.problem;
    let plan = PlanResolver::new(&problem.instance).resolve(&file);
    let plan = plan.map_err(|error| error.in_file(path))?;
    if let Plan::Schedule(_) = plan {
        output::notice("note: a schedule costs the mean of its plans; only its first is simulated");
    }

    let name = file.planner.as_deref().unwrap_or("plan");
    let trial = joinbench_runner::score_plan(problem, name, plan);
    let mut run = trial.run;
    let placement = trial.placement.with_context(|| run.reason.clone().unwrap_or_default())?;
    if !args.no_simulate {
        let progress = Progress::start();
        progress.step("simulating the plan");
        run.simulated = Some(Simulation::new(&loaded)?.run(problem, &placement)?);
    }
    args.export.save(&loaded, &placement)?;
    let setting = loaded.setting(&provenance());
    if args.json {
        return output::print_json(&Comparison::new(setting, vec![run]).with_gaps());
    }
    output::print(format_args!("{}\n\n{}", table::describe(&setting), report(&run)))
}

fn report(run: &Run) -> String {
    let terms = run.terms.unwrap_or_default();
    let mut rows = vec![
        ("routing R to its entry", terms.route_r),
        ("routing S to its entry", terms.route_s),
        ("crossing the region", terms.spread),
        ("routing the results", terms.results),
        ("cost", run.cost.unwrap_or_default()),
    ];
    rows.extend(run.simulated.as_ref().map(|found| ("simulated", found.transmissions as f64)));
    let rows = rows.into_iter().map(|(term, hops)| vec![term.to_owned(), table::amount(hops)]);
    let class = if run.in_class { "" } else { " It is outside the class that bounds hold for." };
    let mut parts = vec![
        format!(
            "The plan is valid, with a region of size {}.{class}",
            table::count(run.region.len())
        ),
        table::render(&["term", "tuple-hops"], 1, rows),
    ];
    parts.extend(run.simulated.as_ref().map(|found| {
        let [arrived, central] =
            [found.results, found.results_central].map(|n| table::amount(n as f64));
        format!("{arrived} results reached the sink; a central join gives {central}.")
    }));
    parts.join("\n\n")
}
