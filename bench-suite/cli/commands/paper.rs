use std::path::{Path, PathBuf};

use joinbench_formats::{read_record, write_atomically, write_record};
use joinbench_plots::{Finding, Options, Section, beyond_the_paper, paper_claims};
use joinbench_records::FORMAT;
use joinbench_runner::paper::{self, LITERAL, SHORTEST, TRIANGLE};
use joinbench_runner::sweep::{self, Shard, Sweep};
use serde::{Deserialize, Serialize};

use super::plot::drawing::{self, Look};
use super::sweep::running::{self, Workers};
use crate::folder::{Overwrite, drawn};
use crate::{options, output};

const INDEX: &str = "paper.json";
/// Keeps the largest experiment within the limit on a sweep's runs.
const MAX_SEEDS: i64 = 500;

/// The other experiments that the claims' rules are applied to, with a title and a purpose.
const VARIATIONS: [(&str, &str, &str); 2] = [
    (
        SHORTEST,
        "The same claims under shortest paths",
        "Our addition, which takes GPSR's detours out. ",
    ),
    (
        LITERAL,
        "The same claims with the literal layout",
        "Shapes are laid out as the paper words it, and not fitted to the network. ",
    ),
];

/// Rerun the paper's experiments, and report which of its claims hold
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  joinbench paper --quick --out results/paper")]
pub struct Args {
    /// The folder for the runs, the figures and report.html
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Use one seed and fewer settings and planners, for a first look; every verdict is then inconclusive
    #[arg(long)]
    quick: bool,
    /// Run every experiment with the seeds 1 to N, for narrower intervals [default: each one's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_SEEDS))]
    seeds: Option<u32>,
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
    let experiments =
        paper::experiments_with_seeds(args.quick, args.seeds, &joinbench::registry())?;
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
        args.overwrite.refuse_existing(
            (!folder.join("runs").exists()).then(|| folder.join("experiment.toml")),
        )?;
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
    if args.json {
        return output::print_json(
            &serde_json::json!({ "format": FORMAT, "quick": args.quick, "findings": findings(&sections) }),
        );
    }
    output::print(format_args!(
        "{}\n{}",
        verdicts(&sections),
        drawn::describe(&args.out, &sections)
    ))
}

/// Every finding, with the title of its section, since several sections judge the same claims.
fn findings(sections: &[Section]) -> Vec<serde_json::Value> {
    let titled = |section: &Section, finding: &Finding| {
        let mut json = serde_json::json!(finding);
        json["section"] = section.title.as_str().into();
        json
    };
    sections.iter().flat_map(|s| s.findings.iter().map(move |f| titled(s, f))).collect()
}

/// Each section that judges the claims, with the fields that it passed over and its verdicts.
fn verdicts(sections: &[Section]) -> String {
    let of_section = |section: &Section| {
        let line = |f: &Finding| Some(format!("{:<16}{}\n", f.verdict?, f.statement));
        let lines: String = section.findings.iter().filter_map(line).collect();
        let facts = section.facts.iter().map(|(name, fact)| format!("{name}: {fact}\n"));
        (!lines.is_empty())
            .then(|| format!("{}\n{lines}{}", section.title, facts.collect::<String>()))
    };
    sections.iter().filter_map(of_section).collect::<Vec<_>>().join("\n")
}

pub fn holds_results(folder: &Path) -> bool {
    folder.join(INDEX).exists()
}

/// The report's title and sections: the claims, what the paper could not show, and each experiment.
pub fn sections(folder: &Path, options: &Options) -> anyhow::Result<(String, Vec<Section>)> {
    let index: Index = read_record(&folder.join(INDEX))?;
    let read = |name| Ok((name, format!("{name}-"), sweep::read_results(&folder.join(name))?));
    // An earlier release ran fewer experiments.
    let was_run = |name: &&str| [TRIANGLE, SHORTEST].contains(name) || folder.join(name).exists();
    let sweeps = paper::names().filter(was_run).map(read).collect::<anyhow::Result<Vec<_>>>()?;
    drawing::check_names(options, sweeps.iter().map(|(_, _, results)| &results.outline))?;

    let grids = sweeps.iter().filter(|(name, ..)| [TRIANGLE, SHORTEST].contains(name));
    let grids: Vec<_> = grids.map(|(_, prefix, results)| (prefix.as_str(), results)).collect();
    let mut sections =
        vec![paper_claims(grids[0].1, options, "")?, beyond_the_paper(&grids, options)?];
    for (name, prefix, results) in &sweeps {
        if let Some(&(_, title, purpose)) = VARIATIONS.iter().find(|(of, ..)| of == name) {
            let mut section = paper_claims(results, options, prefix)?;
            section.title = title.to_owned();
            section.description.insert_str(0, purpose);
            // `reproduced` is for the four claims as first judged. These have only a `verdict`.
            section.findings.iter_mut().for_each(|finding| finding.reproduced = None);
            sections.push(section);
        }
    }
    for (_, prefix, results) in &sweeps {
        sections.push(Section::new(results, options, prefix)?);
    }
    let run = if index.quick { "a quick rerun, too small to settle the claims" } else { "a rerun" };
    Ok((format!("Gupta and Chowdhary (2007), §5: {run}"), sections))
}
