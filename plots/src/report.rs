//! Findings, figures and tables gathered in one page that needs no other file.

use std::collections::BTreeSet;

use askama::Template;
use base64::Engine;
use joinbench_records::FORMAT;
use joinbench_records::experiment::Results;
use rayon::prelude::*;

use crate::view::View;
use crate::{Figure, File, Finding, Options, PlotError, Table, figures, findings, number, tables};

/// A longer table starts folded.
const MAX_OPEN_ROWS: usize = 24;
/// A longer table is left to its files.
const MAX_ROWS: usize = 1500;
/// The tables that a section shows unfolded, after its first.
const MAIN_TABLES: [&str; 2] = ["lifetime", "references"];
/// The figures that a section shows unfolded, after those that its findings point to.
const MAIN_FIGURES: [&str; 4] = ["traffic-vs-lifetime", "gap-by-routing", "gap-by-planner", "maps"];
const MAX_MAIN_FIGURES: usize = 5;

/// The findings, figures and tables of one set of results.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Section {
    /// Its heading.
    pub title: String,
    /// The paragraph under the heading.
    pub description: String,
    /// What was run, and by which build.
    pub facts: Vec<(String, String)>,
    /// What the section opens with.
    pub findings: Vec<Finding>,
    /// The first is shown, as are those of lifetimes and references. The others fold away.
    pub tables: Vec<Table>,
    /// A few are shown, first those that the findings point to. The others fold away.
    pub figures: Vec<Figure>,
    /// The figures that the results can give, including those that the options left out.
    pub(crate) figure_names: Vec<String>,
}

impl Section {
    /// `prefix` starts the name of each file, to keep the sections of one report apart.
    pub fn new(results: &Results, options: &Options, prefix: &str) -> Result<Section, PlotError> {
        figures::check(results)?;
        let view = View::new(results, options)?.with_prefix(prefix);
        let mut section = Section {
            title: results.outline.title.clone(),
            description: results.outline.description.clone(),
            facts: facts(&view),
            findings: findings::all(&view),
            tables: tables::all(&view, |_| true),
            ..Section::default()
        };
        section.add_figures(figures::all(&view))?;
        section.add_prefix(prefix);
        Ok(section)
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

    /// The figures to show, and those to fold away.
    fn main_and_other_figures(&self) -> (Vec<&Figure>, Vec<&Figure>) {
        let whole = || self.figures.iter().filter(|figure| !figure.is_detail);
        let cited = self.findings.iter().filter_map(|f| whole().find(|one| one.name == f.figure));
        let usual = MAIN_FIGURES.iter().filter_map(|end| whole().find(|f| f.name.ends_with(end)));
        let mut seen = BTreeSet::new();
        let main = cited.chain(usual).filter(|figure| seen.insert(&figure.name));
        let main: Vec<&Figure> = main.take(MAX_MAIN_FIGURES).collect();
        let others = whole().filter(|figure| main.iter().all(|m| m.name != figure.name)).collect();
        (main, others)
    }
}

fn facts(view: &View) -> Vec<(String, String)> {
    let (outline, records) = (&view.results.outline, &view.results.records);
    let mut facts: Vec<(String, String)> = Vec::new();
    for key in &outline.swept {
        let values: Vec<String> = key.values.iter().map(number::setting).collect();
        facts.push((key.key.clone(), values.join(", ")));
    }
    let seeds: Vec<String> = outline.seeds.iter().map(u64::to_string).collect();
    let builds = records.iter().map(|record| {
        let build = &record.setting.provenance;
        let commit = build.commit.as_ref().map_or(String::new(), |commit| format!(" ({commit})"));
        format!(
            "joinbench {}{commit} on {}, {} thread(s) a run",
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

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: &'a str,
    /// In base 64. The figures were laid out for this font, which the reader may not have.
    font: String,
    /// Each with its tables as a reader sees them.
    sections: Vec<(&'a Section, Vec<Table>)>,
}

impl Page<'_> {
    fn is_open(&self, table: &Table, among: &[Table]) -> bool {
        let is_first = among[0].name == table.name;
        let is_main = is_first || MAIN_TABLES.iter().any(|end| table.name.ends_with(end));
        is_main && table.len() <= MAX_OPEN_ROWS
    }
}

/// Refuses a column or a figure that the options name and no section has.
fn check_choices(sections: &[Section], options: &Options) -> Result<(), PlotError> {
    let tables = || sections.iter().flat_map(|section| &section.tables);
    if let Some(name) = options.columns.iter().find(|name| !tables().any(|table| table.has(name))) {
        return Err(PlotError::new(format!("no table of these results has the column {name}")));
    }
    let names: Vec<String> = sections.iter().flat_map(|it| it.figure_names.clone()).collect();
    let drawn = || sections.iter().flat_map(|section| &section.figures);
    let is_drawn = |wanted: &&String| {
        drawn().any(|it| it.name == **wanted || it.name.ends_with(&format!("-{wanted}")))
    };
    match options.figures.iter().find(|wanted| !is_drawn(wanted)) {
        Some(wanted) => Err(PlotError::absent("figure", wanted, &names)),
        None => Ok(()),
    }
}

/// The report as one HTML page that needs no other file. It makes no PDF or PNG.
pub fn report_html(
    title: &str,
    sections: &[Section],
    options: &Options,
) -> Result<String, PlotError> {
    check_choices(sections, options)?;
    let font = base64::engine::general_purpose::STANDARD.encode(dejavu::sans::regular());
    let shown = |section: &Section| section.tables.iter().map(|t| t.for_reading(options)).collect();
    let sections = sections.iter().map(|section| (section, shown(section))).collect();
    Page { title, font, sections }.render().map_err(PlotError::new)
}

/// `report.html`, and the files of every figure and table in it.
pub fn report(
    title: &str,
    sections: &[Section],
    options: &Options,
) -> Result<Vec<File>, PlotError> {
    let page = report_html(title, sections, options)?;
    let figures: Vec<&Figure> = sections.iter().flat_map(|section| &section.figures).collect();
    let rendered = figures.par_iter().map(|figure| figure.files_with(options));
    let mut files: Vec<File> =
        rendered.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
    for whole in sections.iter().flat_map(|section| &section.tables) {
        let file = |ending, bytes| File::new(format!("tables/{}.{ending}", whole.name), bytes);
        let shown = whole.for_reading(options);
        files.push(file("csv", whole.csv()?));
        files.push(file("md", shown.markdown().into()));
        files.push(file("tex", shown.latex().into()));
    }
    files.push(File::new("report.html".to_owned(), page.into()));
    Ok(files)
}
