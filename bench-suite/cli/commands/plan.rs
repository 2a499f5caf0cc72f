use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use joinbench_formats::{PlanFile, Projection, region_geojson, write_atomically, write_record};
use joinbench_model::Placement;
use joinbench_runner::{Loaded, Trial};

use crate::options::{Overrides, Planning};
use crate::progress::Progress;
use crate::{output, table};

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
    /// Also save the integer program of the optimal plan, in the CPLEX LP format
    #[arg(long, value_name = "FILE")]
    lp: Option<PathBuf>,
    /// Print the plan even when it is saved
    #[arg(long)]
    json: bool,
}

/// The GeoJSON flag of `plan` and `score`.
#[derive(Debug, clap::Args)]
pub struct Export {
    /// Also save the region as GeoJSON points; the positions must be latitudes and longitudes
    #[arg(long, value_name = "FILE")]
    geojson: Option<PathBuf>,
}

impl Export {
    /// Call it before long work, too, to refuse early.
    pub fn target<'a>(
        &'a self,
        loaded: &'a Loaded,
    ) -> anyhow::Result<Option<(&'a Path, &'a Projection)>> {
        let Some(path) = &self.geojson else { return Ok(None) };
        let projection = loaded.projection.as_ref().context(
            "--geojson needs positions in latitude and longitude, but these are plain x and y; \
             if they are degrees, set network.columns, as in \"id,lat,lon\"",
        )?;
        Ok(Some((path, projection)))
    }

    pub fn save(&self, loaded: &Loaded, placement: &Placement) -> anyhow::Result<()> {
        if let Some((path, projection)) = self.target(loaded)? {
            write_record(path, &region_geojson(&loaded.problem.instance, placement, projection))?;
        }
        Ok(())
    }

    /// Refuses to write this or any of `others` over a file that the command reads.
    pub fn spare_inputs(
        &self,
        others: &[&Option<PathBuf>],
        inputs: &[Option<&Path>],
        loaded: &Loaded,
    ) -> anyhow::Result<()> {
        let scenario = &loaded.problem.scenario;
        let readings = scenario.readings.as_ref().map(|readings| &*readings.file);
        let inputs = inputs.iter().copied().chain([scenario.network.file.as_deref(), readings]);
        let inputs: Vec<PathBuf> = inputs.flatten().flat_map(Path::canonicalize).collect();
        for path in others.iter().copied().chain([&self.geojson]).flatten() {
            if path.canonicalize().is_ok_and(|path| path.is_file() && inputs.contains(&path)) {
                bail!("{} is an input of this command; write to another file", path.display());
            }
        }
        Ok(())
    }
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
    args.export.target(&loaded)?;
    args.export.spare_inputs(&[&args.out, &args.lp], &[args.scenario.as_deref()], &loaded)?;
    let mut options = args.planning.options();
    options.simulate = false;

    let progress = Progress::start();
    let step = |step: &str| progress.step(step);
    let compared = joinbench_runner::compare(&loaded, &registry, &planners, &options, &step)?;
    drop(progress);
    save(&args, &loaded, compared.trials.first().context("no planner ran")?)
}

fn save(args: &Args, loaded: &Loaded, trial: &Trial) -> anyhow::Result<()> {
    let run = &trial.run;
    let (Some(plan), Some(placement), Some(cost)) = (&trial.plan, &trial.placement, run.cost)
    else {
        let reason = run.reason.as_deref().unwrap_or_default();
        bail!("{} gave no plan ({}): {reason}", run.planner, run.status);
    };
    let mut file = PlanFile::new(&loaded.problem.instance, plan, placement);
    (file.planner, file.cost) = (Some(run.planner.clone()), Some(cost));
    args.out.as_ref().map_or(Ok(()), |path| write_record(path, &file))?;
    let (cost, nodes) = (table::amount(cost), table::count(run.region.len()));
    let summary = format!("{}: {}, {cost} tuple-hops, {nodes} nodes", run.planner, run.status);
    match &args.out {
        Some(path) if !args.json => {
            output::print(format_args!("{summary}\nWrote {}", path.display()))?
        }
        _ => {
            output::notice(summary);
            output::print_json(&file)?;
        }
    }
    args.export.save(loaded, placement)?;
    if let Some(path) = &args.lp {
        let program = joinbench_ilp::lp_file(&loaded.problem, std::slice::from_ref(placement))
            .context("the LP file was not written")?;
        write_atomically(path, program.as_bytes())?;
    }
    Ok(())
}
