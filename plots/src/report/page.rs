//! The HTML page, and what it shows before anything is unfolded.

use askama::Template;
use base64::Engine;
use joinbench_records::FORMAT;

use super::Section;
use crate::findings::MIN_FIELDS;
use crate::{Figure, Finding, Options, PlotError, Table};

/// A longer table starts folded.
const MAX_OPEN_ROWS: usize = 24;
/// A longer table is left to its files.
const MAX_ROWS: usize = 1500;
/// In a report with more sections than this, each experiment shows little but its answer.
const MAX_FULL_SECTIONS: usize = 3;
/// The most figures that a whole report shows unfolded.
const MAX_MAIN_FIGURES: usize = 8;
/// Parts of the names of the figures that may be shown unfolded, from the most telling down.
const MAIN_FIGURES: [&str; 11] = [
    "excess-vs-selectivity",
    "gap-by-routing",
    "winners",
    "lifetime-by-planner",
    "traffic-vs-lifetime",
    "gap-by-planner",
    "first-death-vs-",
    "maps",
    "gap-vs-",
    "cost-by-term",
    "runtime-vs-size",
];

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: &'a str,
    family: &'a str,
    /// The font's file, in base 64. The figures were laid out for it, and the reader may not have it.
    font: String,
    /// What too few seeds cannot show. It is said once, for all sections.
    notice: Option<String>,
    parts: Vec<Part<'a>>,
}

/// A section, divided into what is shown and what is folded away.
struct Part<'a> {
    section: &'a Section,
    has_verdicts: bool,
    findings: Vec<&'a Finding>,
    folded_findings: Vec<&'a Finding>,
    figures: Vec<&'a Figure>,
    folded_figures: Vec<&'a Figure>,
    /// Each table as a reader sees it, and whether it starts unfolded.
    tables: Vec<(Table, bool)>,
}

pub fn render(title: &str, sections: &[Section], options: &Options) -> Result<String, PlotError> {
    let (main, is_long) = (main_figures(sections), sections.len() > MAX_FULL_SECTIONS);
    let parts =
        sections.iter().map(|section| Part::new(section, &main, is_long, options)).collect();
    let font = &options.style.font;
    let (family, font) =
        (font.family(), base64::engine::general_purpose::STANDARD.encode(font.bytes()));
    Page { title, family, font, notice: notice(sections), parts }.render().map_err(PlotError::new)
}

impl<'a> Part<'a> {
    fn new(section: &'a Section, main: &[&'a Figure], is_long: bool, options: &Options) -> Self {
        let opening = section.opening.as_ref();
        let is_answer =
            |it: &Finding| opening.is_some_and(|open| open.answer.starts_with(&it.statement));
        let is_brief = is_long && section.findings.iter().any(is_answer);
        let others = section.findings.iter().filter(|finding| !is_answer(finding));
        let (folded_findings, findings) = others.partition(|_| is_brief);

        let own = || section.figures.iter().filter(|figure| !figure.is_detail);
        let is_own = |figure: &&Figure| own().any(|it| it.name == figure.name);
        let is_main = |figure: &&Figure| main.iter().any(|it| it.name == figure.name);
        let tables = section.tables.iter().enumerate().map(|(index, table)| {
            let table = table.for_reading(options);
            let is_main = index == 0 || table.name.ends_with("lifetime");
            let is_open = is_main && !is_long && table.len() <= MAX_OPEN_ROWS;
            (table, is_open)
        });
        Part {
            section,
            has_verdicts: section.can_judge(),
            findings,
            folded_findings,
            figures: main.iter().copied().filter(is_own).collect(),
            folded_figures: own().filter(|figure| !is_main(figure)).collect(),
            tables: tables.collect(),
        }
    }
}

/// Takes one figure of each kind before it takes a second of any, and sorts them by kind. Figures of
/// no listed kind are shown only if there is room for every figure.
fn main_figures(sections: &[Section]) -> Vec<&Figure> {
    let all = || sections.iter().flat_map(|section| &section.figures).filter(|it| !it.is_detail);
    let unlisted = (all().count() <= MAX_MAIN_FIGURES).then_some(MAIN_FIGURES.len());
    let mut taken = [0; MAIN_FIGURES.len() + 1];
    let rank = |figure: &Figure| {
        let kind = MAIN_FIGURES.iter().position(|part| figure.name.contains(part)).or(unlisted)?;
        taken[kind] += 1;
        Some((taken[kind], kind))
    };
    let mut ranked: Vec<_> =
        all().map(rank).zip(all()).filter_map(|(r, it)| Some((r?, it))).collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.truncate(MAX_MAIN_FIGURES);
    ranked.sort_by_key(|&((_, kind), _)| kind);
    ranked.into_iter().map(|(_, figure)| figure).collect()
}

fn notice(sections: &[Section]) -> Option<String> {
    let has_claims = sections.iter().flat_map(|it| &it.findings).any(|it| it.verdict.is_some());
    match sections.iter().filter_map(|section| Some(section.opening.as_ref()?.seeds)).max()? {
        1 => Some("With one seed there can be no intervals, tests or verdicts.".to_owned()),
        seeds if seeds < MIN_FIELDS && has_claims => {
            Some(format!("With fewer than {MIN_FIELDS} seeds there can be no verdicts."))
        }
        _ => None,
    }
}
