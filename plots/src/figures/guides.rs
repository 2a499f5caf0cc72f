//! Which reference lines a figure draws. One line on another would blend into a colour that no
//! legend has, so lines that coincide are drawn once.

use joinbench_records::BestKnown;

use super::references::kind;
use crate::draw::{Datum, Guide, Panel, RowPanel};
use crate::style::ReferenceLine;
use crate::view::View;

/// A line's label, and where it lies in each panel.
type Course = (String, Vec<Vec<(f64, f64)>>);

impl View<'_> {
    pub(super) fn finish_guides(&self, panels: &mut [Panel]) {
        // The best plans are those of some planners, whose own lines show them already.
        let is_covered = |panel: &Panel, guide: &Guide| {
            let data = || panel.series.iter().flat_map(|series| &series.data);
            // A level line has no values of x, so any series that reaches it covers it.
            let meets = |(x, y): (f64, f64), it: &Datum| {
                coincide((if x.is_finite() { x } else { it.x.mean }, y), (it.x.mean, it.y.mean))
            };
            guide.values.iter().all(|&at| data().any(|datum| meets(at, datum)))
        };
        let guides = || panels.iter().flat_map(|it| it.guides.iter().map(move |guide| (it, guide)));
        let is_needed = |label: &String| {
            !matches!(label.as_str(), "best region" | "best plan")
                || guides().any(|(panel, it)| it.label == *label && !is_covered(panel, it))
        };
        let course = |label: &String| {
            let of_panel = |panel: &Panel| {
                let guides = panel.guides.iter().filter(|guide| guide.label == *label);
                guides.flat_map(|guide| guide.values.clone()).collect()
            };
            (label.clone(), panels.iter().map(of_panel).collect())
        };
        let labels = guides().map(|(_, guide)| &guide.label).filter(|label| is_needed(label));
        let shown = self.shown_labels(labels.map(course).collect());
        for panel in panels {
            panel.guides.retain_mut(|guide| relabel(&mut guide.label, &shown));
        }
    }

    pub(super) fn finish_rules(&self, panels: &mut [RowPanel]) {
        let course = |label: &String| {
            let of_panel = |panel: &RowPanel| {
                let rules = panel.rules.iter().filter(|rule| rule.label == *label);
                rules.map(|rule| (0.0, rule.value)).collect()
            };
            (label.clone(), panels.iter().map(of_panel).collect())
        };
        let labels = panels.iter().flat_map(|panel| &panel.rules).map(|rule| &rule.label);
        let shown = self.shown_labels(labels.map(course).collect());
        for panel in panels {
            panel.rules.retain_mut(|rule| relabel(&mut rule.label, &shown));
        }
    }

    /// The label of each line that is drawn, with its text for the legend. The first of several
    /// lines that coincide names them all.
    fn shown_labels(&self, courses: Vec<Course>) -> Vec<(String, String)> {
        let hides = |line: ReferenceLine| self.options.style.hides(line);
        let (mut drawn, mut seen) = (Vec::<(Course, String)>::new(), Vec::new());
        for (label, values) in courses {
            if seen.contains(&label) || kind(&label).is_some_and(hides) {
                continue;
            }
            seen.push(label.clone());
            let is_same = |other: &[Vec<(f64, f64)>]| {
                values.iter().zip(other).all(|(own, others)| {
                    own.len() == others.len()
                        && own.iter().zip(others).all(|(a, b)| coincide(*a, *b))
                })
            };
            let text = self.options.label(&label.replace(' ', "-"), &label);
            match drawn.iter_mut().find(|((_, other), _)| is_same(other)) {
                Some((_, first)) => *first += &format!(" = {text}"),
                None => drawn.push(((label, values), text)),
            }
        }
        drawn.into_iter().map(|((label, _), text)| (label, text)).collect()
    }
}

/// Gives a line its text for the legend, and says whether it is drawn.
fn relabel(label: &mut String, shown: &[(String, String)]) -> bool {
    let text = shown.iter().find(|(name, _)| name == label).map(|(_, text)| text.clone());
    text.map(|text| *label = text).is_some()
}

fn coincide(a: (f64, f64), b: (f64, f64)) -> bool {
    a.0 == b.0
        && (a.1 == b.1 || (a.1 - b.1).abs() <= BestKnown::TOLERANCE * a.1.abs().min(b.1.abs()))
}
