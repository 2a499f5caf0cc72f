//! The claims of the paper's §5.2, judged on a sweep over radius and selectivity.

mod beyond;
mod grid;
mod paper;

use joinbench_records::experiment::Results;

use self::grid::Grid;
use crate::findings::MIN_FIELDS;
use crate::report::Opening;
use crate::view::View;
use crate::{Options, PlotError, Section, figures};

/// The paper's four claims, with figures of its four planners, which `options` cannot hide.
/// Only fields where both tables' disks and the sink are connected count. `prefix` starts the name
/// of each file.
pub fn paper_claims(
    triangle: &Results,
    options: &Options,
    prefix: &str,
) -> Result<Section, PlotError> {
    let options =
        Options { planners: paper::PLANNERS.map(String::from).to_vec(), ..options.clone() };
    let view = View::new(triangle, &options)?;
    let passed_over = Grid::new(&view)?.passed_over();
    let view = view.on_connected_fields().with_prefix(&format!("{prefix}claims-"));
    let grid = Grid::new(&view)?;
    if view.planners.len() < paper::PLANNERS.len() {
        return Err(PlotError::new(format!(
            "the claims need runs of {}",
            paper::PLANNERS.join(", ")
        )));
    }
    let doubt = format!(
        " A setting is in doubt if its interval spans the rule's threshold or it has fewer than \
         {MIN_FIELDS} fields, and a verdict that such settings could change is inconclusive."
    );
    let findings = paper::findings(&grid);
    let mut section = Section {
        title: "The claims of §5.2".to_owned(),
        description: format!(
            "The layout is {}. The paper gives no thresholds, so each rule below is ours. Its \
             \"OptBased\" plan is that of exhaustive. Only fields where both tables' disks and the \
             sink are connected count, which leaves out {passed_over}.{} {}",
            layout(triangle),
            if grid.can_judge() { &doubt } else { "" },
            view.gap_method(false)
        ),
        facts: vec![
            ("Layout".into(), layout(triangle).into()),
            ("Fields passed over".into(), passed_over),
        ],
        opening: Opening::new(&view, paper::answer(&grid, &findings)),
        findings,
        tables: vec![paper::table(&grid)],
        ..Section::default()
    };
    section.add_figures(figures::relative_to(&view, paper::HEURISTIC))?;
    section.add_prefix(prefix);
    Ok(section)
}

/// Results that do not name their layout are from before there was a choice.
fn layout(results: &Results) -> &str {
    let scenario = results.records.first().map(|record| &record.setting.scenario);
    scenario.and_then(|scenario| scenario["model"]["layout"].as_str()).unwrap_or("literal")
}

/// Each planner's gap to the bound, and where the base station wins. Each sweep comes with the
/// prefix of its own section, whose figures the findings point to.
pub fn beyond_the_paper(
    sweeps: &[(&str, &Results)],
    options: &Options,
) -> Result<Section, PlotError> {
    let options = Options { planners: Vec::new(), gap_to_best: false, ..options.clone() };
    let views = sweeps.iter().map(|(_, results)| View::new(results, &options));
    let views = views.collect::<Result<Vec<_>, _>>()?;
    let mut section =
        Section { title: "What the paper could not show".to_owned(), ..Section::default() };
    section.add_figures(figures::gaps_by_routing(&views))?;
    for (view, (prefix, _)) in views.iter().zip(sweeps) {
        let grid = Grid::new(view)?;
        section.findings.extend(beyond::gaps(&grid, prefix));
        section.findings.extend(beyond::base_station(&grid, prefix));
        section.tables.push(beyond::table(&grid, prefix));
    }
    Ok(section)
}
