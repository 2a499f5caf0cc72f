//! Figures and tables gathered in one page that needs no other file.

use std::collections::BTreeSet;

use base64::Engine;
use joinbench_records::FORMAT;
use joinbench_records::experiment::Results;
use rayon::prelude::*;

use crate::tables::{self, escape_html};
use crate::view::View;
use crate::{Figure, File, Finding, Options, PlotError, Table, figures, number};

/// A longer table starts folded.
const MAX_OPEN_ROWS: usize = 20;
/// A longer table is left to its files.
const MAX_ROWS: usize = 1500;

/// The figures and tables of one set of results.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Section {
    pub title: String,
    pub description: String,
    /// What was run, and by which build.
    pub facts: Vec<(String, String)>,
    pub findings: Vec<Finding>,
    pub tables: Vec<Table>,
    pub figures: Vec<Figure>,
}

impl Section {
    /// `prefix` starts the name of each file, to keep the sections of one report apart.
    pub fn new(results: &Results, options: &Options, prefix: &str) -> Result<Section, PlotError> {
        let view = View::new(results, options)?;
        let mut tables = tables::all(&view);
        tables.iter_mut().for_each(|table| table.name.insert_str(0, prefix));
        Ok(Section {
            title: results.outline.title.clone(),
            description: results.outline.description.clone(),
            facts: facts(&view),
            findings: Vec::new(),
            tables,
            figures: figures::all(&view, prefix)?,
        })
    }

    fn html(&self, index: usize, page_title: &str) -> String {
        let heading = if self.title == page_title {
            String::new()
        } else {
            format!("<h2>{}</h2>", escape_html(&self.title))
        };
        let (summary, details) =
            self.tables.split_at(usize::from(self.findings.is_empty()).min(self.tables.len()));
        let facts = self.facts.iter().map(|(name, fact)| {
            format!("<dt>{}</dt><dd>{}</dd>\n", escape_html(name), escape_html(fact))
        });
        let figures = self.figures.iter().filter(|figure| !figure.is_detail).map(|figure| {
            let (name, caption) = (escape_html(&figure.name), escape_html(&figure.caption));
            let caption = format!("<figcaption>{caption} <code>figures/{name}</code></figcaption>");
            format!("<figure id=\"{name}\">{}{caption}</figure>\n", figure.svg)
        });
        format!(
            "<section id=\"section-{index}\">\n{heading}\n<p>{}</p>\n<dl>{}</dl>\n{}{}\
             <div class=\"figures\">\n{}</div>\n{}</section>\n",
            escape_html(&self.description),
            facts.collect::<String>(),
            self.findings.iter().map(finding_html).collect::<String>(),
            summary.iter().map(table_html).collect::<String>(),
            figures.collect::<String>(),
            details.iter().map(table_html).collect::<String>(),
        )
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

fn finding_html(finding: &Finding) -> String {
    let verdict = match finding.reproduced {
        Some(true) => "<span class=\"verdict yes\">Reproduced</span> ",
        Some(false) => "<span class=\"verdict no\">Not reproduced</span> ",
        None => "",
    };
    format!(
        "<div class=\"finding\"><h3>{verdict}{}</h3>\n<p>{}</p>\n<p class=\"rule\">{} \
         See <a href=\"#{figure}\">{figure}</a>.</p></div>\n",
        escape_html(&finding.statement),
        escape_html(&finding.evidence),
        escape_html(&finding.criterion),
        figure = escape_html(&finding.figure),
    )
}

fn table_html(table: &Table) -> String {
    let (name, rows) = (escape_html(&table.name), table.len());
    format!(
        "<details{}><summary><code>tables/{name}</code> ({rows} rows)</summary>\n<p>{}</p>\n{}</details>\n",
        if rows <= MAX_OPEN_ROWS { " open" } else { "" },
        escape_html(&table.caption),
        if rows <= MAX_ROWS { table.html() } else { "<p>Too long to show here.</p>".to_owned() },
    )
}

/// `report.html`, and the files of every figure and table in it.
pub fn report(
    title: &str,
    sections: &[Section],
    options: &Options,
) -> Result<Vec<File>, PlotError> {
    let figures: Vec<&Figure> = sections.iter().flat_map(|section| &section.figures).collect();
    let rendered = figures.par_iter().map(|figure| figure.files(options.dots_per_inch));
    let mut files: Vec<File> =
        rendered.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
    for table in sections.iter().flat_map(|section| &section.tables) {
        files.extend(table.files()?);
    }
    files.push(File::new("report.html".to_owned(), page(title, sections).into_bytes()));
    Ok(files)
}

fn page(title: &str, sections: &[Section]) -> String {
    let link = |(index, section): (usize, &Section)| {
        format!("<a href=\"#section-{index}\">{}</a>\n", escape_html(&section.title))
    };
    let links: String =
        sections.iter().enumerate().filter(|_| sections.len() > 1).map(link).collect();
    let body: String =
        sections.iter().enumerate().map(|(index, section)| section.html(index, title)).collect();
    // The figures were laid out for this font, which the reader may not have.
    let font = base64::engine::general_purpose::STANDARD.encode(dejavu::sans::regular());
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"joinbench-format\" content=\"{FORMAT}\">\n<link rel=\"icon\" href=\"data:,\">\n\
         <title>{title}</title>\n<style>\n{}\
         @font-face {{ font-family: \"DejaVu Sans\"; src: url(data:font/ttf;base64,{font}); }}\n\
         </style>\n</head>\n<body>\n<h1>{title}</h1>\n<nav>{links}</nav>\n{body}</body>\n</html>\n",
        include_str!("report.css"),
        title = escape_html(title),
    )
}
