//! A figure of any values, such as a benchmark's history.

use joinbench_geometry::Point;

use super::data;
use super::draft::{Draft, Figure, file_name, render};
use crate::draw::{AxisSpec, Canvas, Chart, Datum, Font, Join, Panel, Series};
use crate::{Options, PlotError, Scale, Width, style};

/// Labelled lines.
type Lines = Vec<(String, Vec<Point>)>;

/// Draws any values over a count of runs, at the page's width. It gives `None` if there are none.
///
/// Each panel is a title and its lines. A line labelled with a planner's name has its style.
pub fn trend(
    name: &str,
    x_title: &str,
    y_title: &str,
    y_scale: Scale,
    panels: &[(String, Lines)],
) -> Result<Option<Figure>, PlotError> {
    let mut labels: Vec<String> =
        panels.iter().flat_map(|(_, lines)| lines).map(|(label, _)| label.clone()).collect();
    labels.sort();
    labels.dedup();
    let styles = style::styles(&labels);
    let series = |(label, points): &(String, Vec<Point>)| Series {
        name: label.clone(),
        label: label.clone(),
        style: styles[labels.partition_point(|other| other < label)],
        data: points
            .iter()
            .filter(|at| at.is_finite())
            .map(|at| Datum::exact(at.x, at.y))
            .collect(),
        holes: Vec::new(),
    };
    let panel = |(title, lines): &(String, Lines)| Panel {
        title: title.clone(),
        series: lines.iter().map(series).collect(),
        guides: Vec::new(),
    };
    let axis = |title: &str, scale| AxisSpec::new(title.into(), title.into(), scale).with_zero();
    let (x, y) = (axis(x_title, Scale::Linear), axis(y_title, y_scale));
    let chart = Chart::new(x, y, Join::Lines, panels.iter().map(panel).collect());
    if chart.panels.is_empty() {
        return Ok(None);
    }
    let width = Options::default().points_of(Width::Full);
    let pages = chart.draw(&Canvas::new(&Font::default(), None, width, None));
    let (name, caption, data) = (file_name(name), y_title.to_owned(), data::of_chart(&chart));
    Ok(render(vec![Draft { name, caption, pages, data, is_detail: false }])?.pop())
}
