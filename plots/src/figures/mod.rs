//! Which figures a set of results supports, and what each shows.

mod against;
mod axes;
mod cost;
mod data;
mod gap;
mod lifetime;
mod maps;
mod runtime;
mod trend;

pub use trend::trend;

use crate::draw::{self, Chart, Datum, Panel, Row, RowChart, RowPanel, RowValue, Scene, Series};
use crate::tables::Table;
use crate::view::{Group, Sample, View};
use crate::{File, PlotError, number};

/// A drawn figure, with the data behind it.
#[derive(Clone, Debug)]
pub struct Figure {
    /// Safe as a file name.
    pub name: String,
    /// What it shows, in plain text.
    pub caption: String,
    /// The drawing, at its printed size.
    pub svg: String,
    /// The values drawn.
    pub csv: Vec<u8>,
    /// Whether it only enlarges one panel of another figure.
    pub is_detail: bool,
}

impl Figure {
    /// The figure as PDF, PNG and SVG, and its CSV.
    pub fn files(&self, dots_per_inch: u32) -> Result<[File; 4], PlotError> {
        let file =
            |extension, bytes| File::new(format!("figures/{}.{extension}", self.name), bytes);
        Ok([
            file("pdf", draw::pdf(&self.svg)?),
            file("png", draw::png(&self.svg, dots_per_inch)?),
            file("svg", self.svg.clone().into_bytes()),
            file("csv", self.csv.clone()),
        ])
    }
}

/// A figure that is laid out but not yet rendered.
struct Draft {
    name: String,
    caption: String,
    scene: Scene,
    data: Table,
    is_detail: bool,
}

/// Every figure for which the results hold data.
pub fn all(view: &View, prefix: &str) -> Result<Vec<Figure>, PlotError> {
    let kinds = [lifetime::figures, gap::figures, cost::figures, runtime::figures, maps::figures];
    render(kinds.iter().flat_map(|kind| kind(view)), prefix)
}

/// Cost, and cost relative to one planner's, against each swept key.
pub fn relative_to(view: &View, planner: usize, prefix: &str) -> Result<Vec<Figure>, PlotError> {
    render(cost::relative_to(view, planner).into_iter(), prefix)
}

fn render(drafts: impl Iterator<Item = Draft>, prefix: &str) -> Result<Vec<Figure>, PlotError> {
    let mut figures: Vec<Figure> = Vec::new();
    for Draft { name, caption, scene, data, is_detail } in drafts {
        let stem = format!("{prefix}{}", file_name(&name));
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|n| format!("{stem}-{n}")));
        let name = names.find(|name| figures.iter().all(|figure| figure.name != *name));
        let (svg, csv) = (draw::svg(&scene)?, data.csv()?);
        figures.push(Figure { name: name.unwrap_or(stem), caption, svg, csv, is_detail });
    }
    Ok(figures)
}

fn file_name(name: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' };
    name.chars().take(80).map(safe).collect()
}

impl View<'_> {
    fn chart(&self, name: &str, caption: String, chart: Chart) -> Option<Draft> {
        chart.data().next()?;
        let scene = chart.draw(self.options.points(chart.panels.len()));
        let data = data::of_chart(&chart);
        Some(Draft { name: name.to_owned(), caption, scene, data, is_detail: false })
    }

    fn row_chart(&self, name: &str, caption: String, chart: RowChart) -> Option<Draft> {
        chart.panels.first()?;
        let scene = chart.draw(self.options.points(chart.panels.len()));
        let data = data::of_rows(&chart, &self.planners);
        Some(Draft { name: name.to_owned(), caption, scene, data, is_detail: false })
    }

    /// A series for each planner, from its runs in the group.
    fn panel<'g>(&self, group: &Group<'g>, data: impl Fn(&Group<'g>) -> Vec<Datum>) -> Panel {
        let series = self.planners.iter().enumerate().map(|(planner, shown)| Series {
            name: shown.name.clone(),
            label: shown.label.clone(),
            style: shown.style,
            data: data(&group.of(planner)),
        });
        Panel { title: group.title.clone(), series: series.collect() }
    }

    /// A row for each planner, from its runs in the group.
    fn row_panel(&self, group: &Group, value: impl Fn(&Group) -> (RowValue, String)) -> RowPanel {
        let rows = self.planners.iter().enumerate().map(|(planner, shown)| {
            let (value, note) = value(&group.of(planner));
            Row { label: shown.label.clone(), style: shown.style, value, note }
        });
        RowPanel { title: group.title.clone(), rows: rows.collect() }
    }
}

/// A mean as a row. Its note says if some of the runs gave no value, and `absent` why none did.
fn mean_row(
    runs: &Group,
    value: impl Fn(&Sample) -> Option<f64>,
    absent: &str,
) -> (RowValue, String) {
    let (valued, all) = (runs.count(|sample| value(sample).is_some()), runs.samples.len());
    match runs.mean(value) {
        None => (RowValue::Missing, why_missing(runs, absent)),
        Some(mean) => {
            let partial = if valued < all { format!(" ({valued}/{all})") } else { String::new() };
            (RowValue::Mean(mean), number::short(mean.mean) + &partial)
        }
    }
}

fn why_missing(runs: &Group, absent: &str) -> String {
    match runs.samples.first() {
        Some(first) if runs.count(|sample| sample.run.cost.is_some()) == 0 => {
            first.run.status.to_string()
        }
        _ => absent.to_owned(),
    }
}

fn plain_rows(x: draw::AxisSpec, panels: Vec<RowPanel>) -> RowChart {
    RowChart { x, panels, legend: Vec::new(), separate: false }
}
