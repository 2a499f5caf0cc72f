//! Rerunning the paper's experiments, and the report on its claims.

use std::path::Path;

use joinbench_formats::{read_record, write_atomically, write_record};
use joinbench_plots::{Options, Section, beyond_the_paper, paper_claims};
use joinbench_records::FORMAT;
use joinbench_records::experiment::Results;
use joinbench_runner::RunError;
use joinbench_runner::paper::{self, BuiltIn, LITERAL, SHORTEST, TRIANGLE};
use joinbench_runner::sweep::{self, Build, Sweep};
use serde::{Deserialize, Serialize};

use super::{Overwrite, Report, check_names, claim_for_sweep, refused, save_sweep};

const INDEX: &str = "paper.json";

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

/// Marks a folder in which every built-in experiment is complete.
#[derive(Serialize, Deserialize)]
struct Index {
    format: u32,
    quick: bool,
}

/// The built-in experiments of one rerun of the paper.
pub struct Paper {
    experiments: Vec<BuiltIn>,
    quick: bool,
}

impl Paper {
    /// A `quick` rerun is too small to settle any claim. With `seeds`, every experiment has the
    /// seeds from 1 to that number in place of its own.
    pub fn new(quick: bool, seeds: Option<u32>) -> Result<Paper, RunError> {
        let experiments = paper::experiments_with_seeds(quick, seeds, &crate::registry())?;
        Ok(Paper { experiments, quick })
    }

    /// Saves each experiment in a folder of its own under `out`, and gives their results and the
    /// report, which it saves too. `run` must do the pending runs of each sweep, and gets its title.
    pub fn rerun<E: From<RunError>>(
        &self,
        out: &Path,
        build: &Build,
        options: &Options,
        overwrite: Overwrite,
        mut run: impl FnMut(&str, &Sweep) -> Result<(), E>,
    ) -> Result<(Vec<Results>, Report), E> {
        self.claim(out, options, overwrite)?;
        let mut sweeps = Vec::new();
        for (index, built_in) in self.experiments.iter().enumerate() {
            let sweep = Sweep::in_folder(&built_in.experiment, &out.join(built_in.name), build)?;
            run(
                &format!("{} ({} of {})", built_in.name, index + 1, self.experiments.len()),
                &sweep,
            )?;
            sweeps.push(sweep);
        }
        // Only now, so that an interrupted run leaves no mixture of old results and new.
        let results = self.gather(out, &sweeps)?;
        let report = report(out, options)?;
        report.save(out, options, overwrite)?;
        Ok((results, report))
    }

    fn claim(&self, out: &Path, options: &Options, overwrite: Overwrite) -> Result<(), RunError> {
        check_names(options, self.experiments.iter().map(|built_in| &built_in.experiment.outline))?;
        super::report::claim(out, overwrite)?;
        if holds_results(out) {
            overwrite.readable(read_record::<Index>(&out.join(INDEX)).map(drop))?;
        }
        self.experiments.iter().map(|built_in| out.join(built_in.name)).try_for_each(|folder| {
            claim_for_sweep(&folder, overwrite)?;
            let is_new = !folder.join("runs").exists();
            overwrite.refuse_existing(is_new.then(|| folder.join("experiment.toml")))
        })
    }

    fn gather(&self, out: &Path, sweeps: &[Sweep]) -> Result<Vec<Results>, RunError> {
        let results = sweeps.iter().map(Sweep::collect).collect::<Result<Vec<_>, _>>()?;
        for (built_in, results) in self.experiments.iter().zip(&results) {
            let folder = out.join(built_in.name);
            save_sweep(&folder, results)?;
            write_atomically(&folder.join("experiment.toml"), built_in.text.as_bytes())?;
        }
        write_record(&out.join(INDEX), &Index { format: FORMAT, quick: self.quick })?;
        Ok(results)
    }
}

pub(super) fn holds_results(folder: &Path) -> bool {
    folder.join(INDEX).exists()
}

/// Draws the claims, what the paper could not show, and each experiment.
pub(super) fn report(folder: &Path, options: &Options) -> Result<Report, RunError> {
    let index: Index = read_record(&folder.join(INDEX))?;
    let read = |name| Ok((name, format!("{name}-"), sweep::read_results(&folder.join(name))?));
    // An earlier release ran fewer experiments.
    let was_run = |name: &&str| [TRIANGLE, SHORTEST].contains(name) || folder.join(name).exists();
    let sweeps = paper::names().filter(was_run).map(read).collect::<Result<Vec<_>, RunError>>()?;
    check_names(options, sweeps.iter().map(|(_, _, results)| &results.outline))?;

    let grids = sweeps.iter().filter(|(name, ..)| [TRIANGLE, SHORTEST].contains(name));
    let grids: Vec<_> = grids.map(|(_, prefix, results)| (prefix.as_str(), results)).collect();
    let mut sections = vec![
        paper_claims(grids[0].1, options, "").map_err(refused)?,
        beyond_the_paper(&grids, options).map_err(refused)?,
    ];
    for (name, prefix, results) in &sweeps {
        if let Some(&(_, title, purpose)) = VARIATIONS.iter().find(|(of, ..)| of == name) {
            let mut section = paper_claims(results, options, prefix).map_err(refused)?;
            section.title = title.to_owned();
            section.description.insert_str(0, purpose);
            // `reproduced` is for the four claims as first judged. These have only a `verdict`.
            section.findings.iter_mut().for_each(|finding| finding.reproduced = None);
            sections.push(section);
        }
    }
    for (_, prefix, results) in &sweeps {
        sections.push(Section::new(results, options, prefix).map_err(refused)?);
    }
    let run = if index.quick { "A quick rerun" } else { "A rerun" };
    let title = format!("Do the claims of Gupta and Chowdhary (2007) hold? {run}");
    Ok(Report::new(title, sections, options, sweeps.iter().map(|(_, _, it)| &it.outline)))
}
