use std::path::{Path, PathBuf};

use joinbench_formats::{read_record, write_atomically, write_record};
use joinbench_plots::{Finding, Options, Section, beyond_the_paper, paper_claims};
use joinbench_records::FORMAT;
use joinbench_records::experiment::Results;
use joinbench_runner::paper::{self, SHORTEST, TRIANGLE};
use joinbench_runner::sweep::{self, Shard, Sweep};
use serde::{Deserialize, Serialize};

use super::plot::drawing::{self, Look};
use super::sweep::running::{self, Workers};
use crate::folder::{Overwrite, drawn};
use crate::{options, output};

const INDEX: &str = "paper.json";

/// Rerun the paper's experiments, and report which of its claims hold
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  joinbench paper --quick --out results/paper")]
pub struct Args {
    /// The folder for the runs, the figures and report.html
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Use fewer seeds and settings, for a first look
    #[arg(long)]
    quick: bool,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    overwrite: Overwrite,
    /// Print the findings as one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    look: Look,
}

/// Marks a folder in which every built-in experiment is complete.
#[derive(Serialize, Deserialize)]
struct Index {
    format: u32,
    quick: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let experiments = paper::experiments(args.quick, &joinbench::registry())?;
    let look = args.look.options();
    drawing::check_names(&look, experiments.iter().map(|built_in| &built_in.experiment.outline))?;
    drawn::claim(&args.out, args.overwrite)?;
    if holds_results(&args.out) {
        args.overwrite
            .readable(read_record::<Index>(&args.out.join(INDEX)).map(drop).map_err(Into::into))?;
    }
    let mut sweeps = Vec::new();
    for (index, built_in) in experiments.iter().enumerate() {
        let folder = args.out.join(built_in.name);
        running::claim(&folder, args.overwrite)?;
        args.overwrite
            .spare((!folder.join("runs").exists()).then(|| folder.join("experiment.toml")))?;
        let sweep = Sweep::open(&built_in.experiment, &folder, options::provenance())?;
        let title = format!("{} ({} of {})", built_in.name, index + 1, experiments.len());
        args.workers.run(&title, &sweep, &sweep.pending(Shard::WHOLE, false))?;
        sweeps.push((sweep, folder, &built_in.text));
    }
    // Only now, so that an interrupted run leaves no mixture of old results and new.
    for (sweep, folder, text) in &sweeps {
        running::gather(sweep, folder)?;
        write_atomically(&folder.join("experiment.toml"), text.as_bytes())?;
    }
    write_record(&args.out.join(INDEX), &Index { format: FORMAT, quick: args.quick })?;

    let (title, sections) = sections(&args.out, &look)?;
    drawn::save(&args.out, &title, &sections, &look, args.overwrite)?;
    let findings: Vec<&Finding> = sections.iter().flat_map(|section| &section.findings).collect();
    if args.json {
        return output::print_json(
            &serde_json::json!({ "format": FORMAT, "quick": args.quick, "findings": findings }),
        );
    }
    let lines: String = findings.iter().filter_map(|finding| verdict(finding)).collect();
    output::print(format_args!("{lines}\n{}", drawn::describe(&args.out, &sections)))
}

fn verdict(finding: &Finding) -> Option<String> {
    let verdict = if finding.reproduced? { "reproduced" } else { "not reproduced" };
    Some(format!("{verdict:<16}{}\n", finding.statement))
}

pub fn holds_results(folder: &Path) -> bool {
    folder.join(INDEX).exists()
}

/// The report's title and sections: the claims, what the paper could not show, and each experiment.
pub fn sections(folder: &Path, options: &Options) -> anyhow::Result<(String, Vec<Section>)> {
    let index: Index = read_record(&folder.join(INDEX))?;
    let read = |name| Ok((name, format!("{name}-"), sweep::read_results(&folder.join(name))?));
    let sweeps = paper::names().map(read).collect::<anyhow::Result<Vec<_>>>()?;
    drawing::check_names(options, sweeps.iter().map(|(_, _, results)| &results.outline))?;

    let grids = sweeps.iter().filter(|(name, ..)| [TRIANGLE, SHORTEST].contains(name));
    let grids: Vec<_> = grids.map(|(_, prefix, results)| (prefix.as_str(), results)).collect();
    let mut sections =
        vec![paper_claims(grids[0].1, options, "")?, beyond_the_paper(&grids, options)?];
    sections.push(under_shortest_paths(grids[1].1, options)?);
    for (_, prefix, results) in &sweeps {
        sections.push(Section::new(results, options, prefix)?);
    }
    let run = if index.quick { "a quick rerun, too small to settle the claims" } else { "a rerun" };
    Ok((format!("Gupta and Chowdhary (2007), §5: {run}"), sections))
}

/// The same rules on routes that the paper did not use. They are no verdicts on its claims.
fn under_shortest_paths(results: &Results, options: &Options) -> anyhow::Result<Section> {
    let mut section = paper_claims(results, options, &format!("{SHORTEST}-"))?;
    section.title = "The same claims under shortest paths".to_owned();
    section.description.insert_str(0, "Our addition, which takes GPSR's detours out. ");
    for finding in &mut section.findings {
        let holds = finding.reproduced.take() == Some(true);
        finding.statement += if holds { " (Holds here.)" } else { " (Does not hold here.)" };
    }
    Ok(section)
}
