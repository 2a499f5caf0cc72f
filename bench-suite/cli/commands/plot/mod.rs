pub mod drawing;

use std::path::{Path, PathBuf};

use anyhow::bail;
use joinbench_formats::read_record;
use joinbench_plots::{Options, Section};
use joinbench_records::experiment::Results;
use joinbench_records::{Comparison, LifetimeComparison, NetworkMap, Setting};
use joinbench_runner::sweep;

use self::drawing::Look;
use super::paper;
use crate::output;

/// Redraw the figures, tables and report of saved results, running no planner
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  joinbench plot results/radius --page acm --planners heuristic,graph-dp --label graph-dp=Ours"
)]
pub struct Args {
    /// The --out folder of compare, lifetime, sweep or paper
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The planners to show, in order [default: all]
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    planners: Vec<String>,
    #[command(flatten)]
    look: Look,
    /// Write the drawings here, and leave those in DIR as they are
    #[arg(long, value_name = "OTHER")]
    out: Option<PathBuf>,
    /// Print the names of the files as one JSON document
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let mut options = args.look.options();
    options.planners = args.planners;
    let out = args.out.as_ref().unwrap_or(&args.folder);
    let (title, sections) = sections(&args.folder, &options)?;
    let drawn = drawing::save(out, &title, &sections, &options)?;
    if args.json {
        output::print_json(&drawn)
    } else {
        output::print(drawing::describe(out, &sections))
    }
}

/// Draws whatever results the folder holds, with the default look.
pub fn draw_saved(folder: &Path) -> anyhow::Result<()> {
    let options = Options::default();
    let (title, sections) = sections(folder, &options)?;
    drawing::save(folder, &title, &sections, &options)?;
    output::notice(drawing::describe(folder, &sections));
    Ok(())
}

pub fn sections(folder: &Path, options: &Options) -> anyhow::Result<(String, Vec<Section>)> {
    if paper::holds_results(folder) {
        return paper::sections(folder, options);
    }
    let found = saved_results(folder)?;
    let Some((_, first)) = found.first() else {
        bail!(
            "{} holds no results; give the --out folder of compare, lifetime, paper or a finished sweep",
            folder.display()
        );
    };
    drawing::check_names(options, found.iter().map(|(_, results)| &results.outline))?;
    let section = |(index, (prefix, results)): (usize, &(&str, Results))| {
        Section::new(results, options, if index == 0 { "" } else { prefix })
    };
    Ok((
        first.outline.title.clone(),
        found.iter().enumerate().map(section).collect::<Result<_, _>>()?,
    ))
}

/// Each kind of result in the folder, with the prefix that tells its files from the others'.
fn saved_results(folder: &Path) -> anyhow::Result<Vec<(&'static str, Results)>> {
    let [compared, lifetimes] = ["results.json", "lifetime.json"].map(|name| folder.join(name));
    let comparison: Option<Comparison> =
        compared.exists().then(|| read_record(&compared)).transpose()?;
    let lifetime: Option<LifetimeComparison> =
        lifetimes.exists().then(|| read_record(&lifetimes)).transpose()?;
    let map = folder.join("network.json");
    let map: Option<NetworkMap> = map.exists().then(|| read_record(&map)).transpose()?;

    // Both commands write network.json, so it is the later one's.
    let modified = |path: &Path| path.metadata().and_then(|about| about.modified()).ok();
    let settings = [comparison.as_ref().map(|c| &c.setting), lifetime.as_ref().map(|l| &l.setting)];
    let latest = settings[usize::from(modified(&lifetimes) > modified(&compared))];
    let is_mapped = |setting: &Setting| {
        latest.is_some_and(|l| l.scenario["network"] == setting.scenario["network"])
    };
    let maps = settings
        .map(|setting| setting.filter(|setting| is_mapped(setting)).and_then(|_| map.clone()));
    let [comparison_map, lifetime_map] = maps;

    let mut found = Vec::new();
    if sweep::holds_results(folder) {
        found.push(("sweep-", sweep::read_results(folder)?));
    }
    found.extend(
        comparison
            .map(|comparison| ("compare-", Results::of_comparison(comparison, comparison_map))),
    );
    found.extend(
        lifetime.map(|lifetime| ("lifetime-", Results::of_lifetimes(lifetime, lifetime_map))),
    );
    Ok(found)
}
