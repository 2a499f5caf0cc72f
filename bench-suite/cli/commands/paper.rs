use std::path::PathBuf;

use joinbench_plots::{Finding, Section};
use joinbench_records::FORMAT;
use joinbench_runner::sweep::Shard;

use super::plot::drawing::Look;
use super::sweep::running::{self, Workers};
use crate::cli::options::Force;
use crate::cli::{Program, output};
use crate::results::Paper;

/// Keeps the largest experiment within the limit on a sweep's runs.
const MAX_SEEDS: i64 = 500;

/// Rerun the paper's experiments, and report which of its claims hold
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  joinbench paper --quick --out results/paper")]
pub struct Args {
    /// The folder for the runs, the figures and report.html
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Use one seed and fewer settings and planners, for a first look; it gives no verdicts
    #[arg(long)]
    quick: bool,
    /// Run every experiment with the seeds 1 to N, for narrower intervals [default: each one's own]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_SEEDS))]
    seeds: Option<u32>,
    #[command(flatten)]
    workers: Workers,
    #[command(flatten)]
    force: Force,
    /// Print the findings as one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    look: Look,
}

pub fn run(args: Args, program: &Program) -> anyhow::Result<()> {
    let (paper, look) = (Paper::new(args.quick, args.seeds)?, args.look.options());
    let (results, report) = paper.rerun(
        &args.out,
        &program.build()?,
        &look,
        args.force.overwrite(),
        |title, sweep| args.workers.run(title, sweep, &sweep.pending(Shard::WHOLE, false)),
    )?;
    results.iter().for_each(running::print_failures);
    if args.json {
        let findings = findings(&report.sections);
        return output::print_json(
            &serde_json::json!({ "format": FORMAT, "quick": args.quick, "findings": findings }),
        );
    }
    output::print(format_args!("{}\n{}", verdicts(&report.sections), report.describe(&args.out)))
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
/// With too few seeds for any verdict, it gives each such section's answer instead.
fn verdicts(sections: &[Section]) -> String {
    let judges = |section: &&Section| section.findings.iter().any(|f| f.verdict.is_some());
    if !sections.iter().filter(judges).any(Section::can_judge) {
        let answer = |it: &Section| Some(format!("{}\n{}\n\n", it.title, it.answer()?));
        let answers: String = sections.iter().filter(judges).filter_map(answer).collect();
        return answers + "These are too few seeds for any verdict; run with more, by --seeds.\n";
    }
    let of_section = |section: &Section| {
        let line = |f: &Finding| Some(format!("{:<16}{}\n", f.verdict?, f.statement));
        let lines: String = section.findings.iter().filter_map(line).collect();
        let facts = section.facts.iter().map(|(name, fact)| format!("{name}: {fact}\n"));
        (!lines.is_empty())
            .then(|| format!("{}\n{lines}{}", section.title, facts.collect::<String>()))
    };
    sections.iter().filter_map(of_section).collect::<Vec<_>>().join("\n")
}
