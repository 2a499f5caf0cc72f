//! From a chart to a named figure and its files.

use super::data;
use crate::draw::{self, Chart, Drawn, RowChart, is_drawable};
use crate::tables::Table;
use crate::view::View;
use crate::{File, PlotError};

const TOO_LARGE: &str = " Values too large for an axis are in the CSV only.";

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

/// A figure that is drawn but has no file name yet.
pub struct Draft {
    pub name: String,
    pub caption: String,
    /// The SVG of each page that its panels take.
    pub pages: Drawn<Vec<String>>,
    pub data: Table,
    pub is_detail: bool,
}

impl Draft {
    pub fn new(name: &str, caption: String, pages: Drawn<Vec<String>>, data: Table) -> Draft {
        Draft { name: name.to_owned(), caption, pages, data, is_detail: false }
    }
}

/// A figure for each page. Later ones with the same name get a number.
pub fn render(drafts: impl Iterator<Item = Draft>, prefix: &str) -> Result<Vec<Figure>, PlotError> {
    let mut figures: Vec<Figure> = Vec::new();
    for Draft { name, caption, pages, data, is_detail } in drafts {
        let (stem, csv) = (format!("{prefix}{}", file_name(&name)), data.csv()?);
        let pages = pages.map_err(PlotError::new)?;
        let count = pages.len();
        for (index, svg) in pages.into_iter().enumerate() {
            let mut names =
                std::iter::once(stem.clone()).chain((2..).map(|n| format!("{stem}-{n}")));
            let name = names.find(|name| figures.iter().all(|figure| figure.name != *name));
            let caption = match count {
                1 => caption.clone(),
                _ => format!("{caption} Part {} of {count}.", index + 1),
            };
            let (name, csv) = (name.unwrap_or_default(), csv.clone());
            figures.push(Figure { name, caption, svg, csv, is_detail });
        }
    }
    Ok(figures)
}

fn file_name(name: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' };
    name.chars().take(80).map(safe).collect()
}

impl View<'_> {
    pub(super) fn chart(&self, name: &str, mut caption: String, chart: Chart) -> Option<Draft> {
        chart.data().next()?;
        let absent = self.planners.iter().filter(|it| chart.series().all(|s| s.name != it.name));
        let absent: Vec<&str> = absent.map(|shown| shown.label.as_str()).collect();
        if !absent.is_empty() {
            caption += &format!(" There is no value for {}.", absent.join(", "));
        }
        if !chart.data().all(|datum| datum.is_drawable()) {
            caption += TOO_LARGE;
        }
        let pages = chart.draw(self.options.points(chart.panels.len()));
        Some(Draft::new(name, caption, pages, data::of_chart(&chart)))
    }

    pub(super) fn row_chart(
        &self,
        name: &str,
        mut caption: String,
        chart: RowChart,
    ) -> Option<Draft> {
        chart.rows().next()?;
        if !chart.rows().flat_map(|row| row.value.values()).all(is_drawable) {
            caption += TOO_LARGE;
        }
        let pages = chart.draw(self.options.points(chart.panels.len()));
        Some(Draft::new(name, caption, pages, data::of_rows(&chart)))
    }
}
