//! The claims of the paper's §5.2, judged on a sweep over radius and selectivity.

mod beyond;
mod paper;

use joinbench_records::experiment::Results;
use serde::Serialize;

use crate::statistics::Estimate;
use crate::view::{Group, Sample, View};
use crate::{Options, PlotError, Section, figures, number};

/// A statement, and what the results say about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    pub statement: String,
    /// Present for a claim of the paper.
    pub reproduced: Option<bool>,
    /// The rule that turns the results into a verdict.
    pub criterion: String,
    pub evidence: String,
    /// The name of the figure that shows it.
    pub figure: String,
}

/// The paper's four claims, with figures of its four planners, which `options` cannot hide.
/// `prefix` starts the name of each file.
pub fn paper_claims(
    triangle: &Results,
    options: &Options,
    prefix: &str,
) -> Result<Section, PlotError> {
    let options =
        Options { planners: paper::PLANNERS.map(String::from).to_vec(), ..options.clone() };
    let view = View::new(triangle, &options)?;
    let grid = Grid::new(&view)?;
    if view.planners.len() < paper::PLANNERS.len() {
        return Err(PlotError::new(format!(
            "the claims need runs of {}",
            paper::PLANNERS.join(", ")
        )));
    }
    let (mut findings, mut table) = (paper::findings(&grid), paper::table(&grid));
    findings.iter_mut().for_each(|finding| finding.figure.insert_str(0, prefix));
    table.name.insert_str(0, prefix);
    Ok(Section {
        title: "The claims of §5.2".to_owned(),
        description: format!(
            "The paper gives no thresholds, so each rule below is ours. Its \"OptBased\" plan is \
             that of exhaustive. Percentages compare mean costs on the same networks. {}",
            view.method(false)
        ),
        findings,
        figures: figures::relative_to(&view, paper::HEURISTIC, &format!("{prefix}claims-"))?,
        tables: vec![table],
        ..Section::default()
    })
}

/// Each planner's gap to the bound, and where the base station wins. Each sweep comes with the
/// prefix of its own section, whose figures the findings point to.
pub fn beyond_the_paper(
    sweeps: &[(&str, &Results)],
    options: &Options,
) -> Result<Section, PlotError> {
    let options = Options { planners: Vec::new(), gap_to_best: false, ..options.clone() };
    let mut section =
        Section { title: "What the paper could not show".to_owned(), ..Section::default() };
    for (prefix, results) in sweeps {
        let view = View::new(results, &options)?;
        let grid = Grid::new(&view)?;
        section.findings.extend(beyond::gaps(&grid, prefix));
        section.findings.extend(beyond::base_station(&grid, prefix));
        section.tables.push(beyond::table(&grid, prefix));
    }
    Ok(section)
}

/// A view of a sweep over radius and selectivity, with the places of those keys.
struct Grid<'a> {
    view: &'a View<'a>,
    radius: usize,
    selectivity: usize,
}

impl<'a> Grid<'a> {
    fn new(view: &'a View<'a>) -> Result<Self, PlotError> {
        let find = |key: &str| {
            let found = view.swept().iter().position(|swept| swept.key == key);
            found.ok_or_else(|| PlotError::new(format!("the claims need a sweep over {key}")))
        };
        Ok(Grid { view, radius: find("network.radius")?, selectivity: find("query.selectivity")? })
    }

    fn settings(&self) -> Vec<Group<'a>> {
        self.view.split(&self.view.all(), &[self.radius, self.selectivity])
    }

    /// The groups of one key's values, from the least value up.
    fn along(&self, group: &Group<'a>, key: usize) -> Vec<Group<'a>> {
        let mut groups = self.view.split(group, &[key]);
        groups.sort_by(|a, b| {
            self.number(key, a.samples[0]).total_cmp(&self.number(key, b.samples[0]))
        });
        groups
    }

    fn number(&self, key: usize, sample: &Sample) -> f64 {
        self.view.value(key, sample).as_f64().unwrap_or_default()
    }

    fn shown(&self, key: usize, group: &Group) -> String {
        number::setting(self.view.value(key, group.samples[0]))
    }
}

fn percent(estimate: Option<Estimate>) -> String {
    estimate.map_or("unknown".to_owned(), |estimate| format!("{}%", number::with_margin(estimate)))
}
