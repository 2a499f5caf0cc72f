//! From a drawing to a named figure and its files.

use askama::Template;

use crate::draw::{self, Canvas, Drawn};
use crate::tables::Table;
use crate::view::{UNLIMITED_MEMORY, View};
use crate::{File, Options, PlotError};

/// A drawn figure, with the data behind it.
#[derive(Clone, Debug)]
pub struct Figure {
    /// The figure's name, which is safe as a file name.
    pub name: String,
    /// What the figure shows, in plain text.
    pub caption: String,
    /// The drawing, at its printed size.
    pub svg: String,
    /// The values that are drawn, as CSV.
    pub csv: Vec<u8>,
    /// Whether it only enlarges one panel of another figure.
    pub is_detail: bool,
}

/// A figure with its caption, as the report shows it.
#[derive(Template)]
#[template(path = "figure.html")]
struct Captioned<'a> {
    figure: &'a Figure,
}

impl Figure {
    /// The figure as a PDF of one page. Give the options that it was drawn with.
    pub fn pdf(&self, options: &Options) -> Result<Vec<u8>, PlotError> {
        draw::pdf(&self.svg, &options.style.font)
    }

    /// The figure as a PNG image. Give the options that it was drawn with.
    pub fn png(&self, options: &Options) -> Result<Vec<u8>, PlotError> {
        draw::png(&self.svg, &options.style.font, options.dots_per_inch)
    }

    /// The figure and its caption, as an HTML `<figure>` element.
    pub fn html(&self) -> String {
        Captioned { figure: self }.to_string()
    }

    /// The figure as PDF, PNG and SVG files, and its CSV, in the default font.
    pub fn files(&self, dots_per_inch: u32) -> Result<[File; 4], PlotError> {
        self.files_with(&Options { dots_per_inch, ..Options::default() })
    }

    pub(crate) fn files_with(&self, options: &Options) -> Result<[File; 4], PlotError> {
        let file =
            |extension, bytes| File::new(format!("figures/{}.{extension}", self.name), bytes);
        Ok([
            file("pdf", self.pdf(options)?),
            file("png", self.png(options)?),
            file("svg", self.svg.clone().into_bytes()),
            file("csv", self.csv.clone()),
        ])
    }
}

/// A figure that the results can give. It has no pages unless the reader asked for it.
pub struct Draft {
    pub name: String,
    pub caption: String,
    /// The SVG of each page that its panels take.
    pub pages: Drawn<Vec<String>>,
    pub data: Table,
    pub is_detail: bool,
}

/// Makes a figure of each page. A later one with the same name gets a number.
pub fn render(drafts: Vec<Draft>) -> Result<Vec<Figure>, PlotError> {
    let mut figures: Vec<Figure> = Vec::new();
    for Draft { name: stem, caption, pages, data, is_detail } in drafts {
        let pages = pages.map_err(PlotError::new)?;
        // Some of a caption's sentences may be empty.
        let caption = caption.replace("  ", " ").trim_end().to_owned();
        let count = pages.len();
        for (index, svg) in pages.into_iter().enumerate() {
            let mut names =
                std::iter::once(stem.clone()).chain((2..).map(|n| format!("{stem}-{n}")));
            let name = names.find(|name| figures.iter().all(|figure| figure.name != *name));
            let caption = match count {
                1 => caption.clone(),
                _ => format!("{caption} Part {} of {count}.", index + 1),
            };
            let (name, csv) = (name.unwrap_or_default(), data.csv()?);
            figures.push(Figure { name, caption, svg, csv, is_detail });
        }
    }
    Ok(figures)
}

pub fn file_name(name: &str) -> String {
    let safe = |c: char| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '-' };
    name.chars().take(80).map(safe).collect()
}

/// Whether `wanted` names this figure, or a later page of it such as `maps-2`.
fn is_named(figure: &str, wanted: &str) -> bool {
    let is_page = |rest: &str| rest.strip_prefix('-').is_some_and(|n| n.parse::<u32>().is_ok());
    wanted.strip_prefix(figure).is_some_and(|rest| rest.is_empty() || is_page(rest))
}

impl View<'_> {
    /// Calls `draw` only if the reader wants this figure.
    pub(super) fn draft(
        &self,
        name: &str,
        caption: String,
        data: Table,
        draw: impl FnOnce() -> Drawn<Vec<String>>,
    ) -> Draft {
        let (short, wanted) = (file_name(name), &self.options.figures);
        let name = format!("{}{short}", self.prefix);
        let is_wanted = wanted.iter().any(|it| is_named(&name, it) || is_named(&short, it));
        let pages = if is_wanted || wanted.is_empty() { draw() } else { Ok(Vec::new()) };
        Draft { name, caption, pages, data, is_detail: false }
    }

    /// The size and font of a figure with this many panels. `marked` says whether it shows a dagger.
    pub(super) fn canvas(&self, name: &str, panels: usize, marked: bool) -> Canvas<'_> {
        let (style, short) = (&self.options.style, file_name(name));
        let height = style.height([&format!("{}{short}", self.prefix), &short]);
        let mut canvas =
            Canvas::new(&style.font, style.font_size(), self.options.points(panels), height);
        canvas.footnote = if marked { UNLIMITED_MEMORY } else { "" };
        canvas
    }
}
