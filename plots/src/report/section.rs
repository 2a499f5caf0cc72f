//! What the report shows of one set of results.

use std::collections::BTreeSet;

use joinbench_records::experiment::Results;

use super::opening::{self, Opening};
use crate::view::View;
use crate::{Figure, Finding, Options, PlotError, Table, figures, findings, tables};

/// The findings, figures and tables of one set of results.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Section {
    /// The section's heading. The first section's also serves as the title of a report.
    pub title: String,
    /// The paragraph under the heading.
    pub description: String,
    /// What was run and by which build, as pairs of a name and a text.
    pub facts: Vec<(String, String)>,
    /// What the results show, with the main answer first.
    pub findings: Vec<Finding>,
    /// The report shows the summary, and folds most of the other tables away.
    pub tables: Vec<Table>,
    /// The report shows at most eight figures of all its sections, and folds the others away.
    pub figures: Vec<Figure>,
    /// The figures that the results can give, including those that the options left out.
    pub(crate) figure_names: Vec<String>,
    pub(crate) opening: Option<Opening>,
}

impl Section {
    /// Makes every table, and draws the figures that `options` asks for. `prefix` starts the name of
    /// each file, to keep the sections of one report apart.
    pub fn new(results: &Results, options: &Options, prefix: &str) -> Result<Section, PlotError> {
        figures::check(results)?;
        let view = View::new(results, options)?.with_prefix(prefix);
        let findings = findings::all(&view);
        let answer = findings.first().map(|it| format!("{} {}", it.statement, it.evidence));
        let mut section = Section {
            title: opening::title(&view),
            description: results.outline.description.clone(),
            facts: facts(&view),
            opening: Opening::new(&view, answer.unwrap_or_default()),
            findings,
            tables: tables::all(&view, |_| true),
            ..Section::default()
        };
        section.add_figures(figures::all(&view))?;
        section.add_prefix(prefix);
        Ok(section)
    }

    /// The answer that the section opens with, in plain words.
    pub fn answer(&self) -> Option<&str> {
        Some(self.opening.as_ref()?.answer.as_str()).filter(|answer| !answer.is_empty())
    }

    /// Whether the results have enough seeds for a verdict on a claim.
    pub fn can_judge(&self) -> bool {
        self.opening.as_ref().is_none_or(|opening| opening.seeds >= findings::MIN_FIELDS)
    }

    pub(crate) fn add_figures(&mut self, drafts: Vec<figures::Draft>) -> Result<(), PlotError> {
        self.figure_names.extend(drafts.iter().map(|draft| draft.name.clone()));
        self.figures.extend(figures::render(drafts)?);
        Ok(())
    }

    /// Starts the names of the tables, and of the figures that findings point to, with `prefix`.
    pub(crate) fn add_prefix(&mut self, prefix: &str) {
        self.tables.iter_mut().for_each(|table| table.name.insert_str(0, prefix));
        for finding in &mut self.findings {
            finding.figure.insert_str(0, prefix);
            if self.figures.iter().all(|figure| figure.name != finding.figure) {
                finding.figure.clear();
            }
        }
    }
}

fn facts(view: &View) -> Vec<(String, String)> {
    let (outline, records) = (&view.results.outline, &view.results.records);
    let mut facts: Vec<(String, String)> = Vec::new();
    for key in &outline.swept {
        let values: Vec<String> = key.values.iter().map(crate::number::setting).collect();
        facts.push((key.key.clone(), values.join(", ")));
    }
    let seeds: Vec<String> = outline.seeds.iter().map(u64::to_string).collect();
    let builds = records.iter().map(|record| {
        let build = &record.setting.provenance;
        let commit = build.commit.as_ref().map_or(String::new(), |commit| format!(" ({commit})"));
        format!(
            "joinbench {}{commit} on {}, with {} thread(s) a run",
            build.version, build.machine, build.threads
        )
    });
    let builds: Vec<String> = builds.collect::<BTreeSet<_>>().into_iter().collect();
    let scenario =
        view.example_instance().samples.first().map(|s| s.record.setting.scenario.to_string());
    let scenario_title = if outline.swept.is_empty() { "Scenario" } else { "Example scenario" };
    facts.extend([
        ("Seeds".to_owned(), seeds.join(", ")),
        ("Made by".to_owned(), builds.join("; ")),
    ]);
    facts.extend(scenario.map(|scenario| (scenario_title.to_owned(), scenario.replace(',', ", "))));
    facts
}
