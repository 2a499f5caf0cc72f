//! One figure or one table, in each of its forms.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use joinbench::formats::write_atomically;
use joinbench::plots::{self, Options};
use pyo3::prelude::*;

use crate::error::Error;
use crate::job;

/// The drawing flags of the command line, and the planners to show.
#[derive(FromPyObject)]
pub struct Look(Vec<String>, Vec<String>);

impl Look {
    pub fn options(&self) -> Result<Options, Error> {
        let mut options = joinbench::cli::drawing_options(&self.0).map_err(Error::Value)?;
        options.planners = self.1.clone();
        Ok(options)
    }
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

fn unknown_form(path: &Path, forms: &str) -> Error {
    Error::Value(format!("path: {} must end in {forms}", path.display()))
}

#[pyclass(frozen, module = "joinbench._native")]
pub struct Figure(Arc<(plots::Figure, Options)>);

impl Figure {
    pub fn new(figure: plots::Figure, options: Options) -> Figure {
        Figure((figure, options).into())
    }
}

#[pymethods]
impl Figure {
    /// The name, the caption and the SVG.
    fn parts(&self) -> (&str, &str, &str) {
        let figure = &self.0.0;
        (&figure.name, &figure.caption, &figure.svg)
    }

    fn csv(&self) -> &[u8] {
        &self.0.0.csv
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let shared = self.0.clone();
        job::run(py, move |_| {
            let (figure, options) = &*shared;
            let bytes = match extension(&path).as_str() {
                "pdf" => figure.pdf(options)?,
                "png" => figure.png(options)?,
                "svg" => figure.svg.clone().into_bytes(),
                "csv" => figure.csv.clone(),
                _ => return Err(unknown_form(&path, ".pdf, .png, .svg or .csv")),
            };
            Ok(write_atomically(&path, &bytes)?)
        })
    }
}

#[derive(Clone)]
#[pyclass(frozen, module = "joinbench._native")]
pub struct Table {
    /// The columns that are worth reading.
    shown: plots::Table,
    whole: plots::Table,
    options: Options,
}

impl Table {
    pub fn new(shown: plots::Table, whole: plots::Table, options: Options) -> Table {
        Table { shown, whole, options }
    }
}

#[pymethods]
impl Table {
    /// The name, the caption and the notes.
    fn parts(&self) -> (&str, &str, Vec<String>) {
        (self.shown.name(), self.shown.caption(), self.shown.notes().to_vec())
    }

    /// The headings, and then each row.
    fn rows(&self) -> Vec<Vec<String>> {
        let headings = self.shown.headings().into_iter().map(str::to_owned).collect();
        std::iter::once(headings).chain(self.shown.shown_rows()).collect()
    }

    fn html(&self) -> String {
        self.shown.html()
    }

    fn markdown(&self) -> String {
        self.shown.markdown()
    }

    fn latex(&self) -> String {
        self.shown.latex()
    }

    fn csv(&self) -> PyResult<Vec<u8>> {
        Ok(self.whole.csv().map_err(Error::from)?)
    }

    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let Table { shown, whole, options } = self.clone();
        job::run(py, move |_| {
            let bytes = match extension(&path).as_str() {
                "pdf" => shown.pdf(&options)?,
                "tex" => shown.latex().into_bytes(),
                "md" => shown.markdown().into_bytes(),
                "html" => shown.html().into_bytes(),
                "csv" => whole.csv()?,
                _ => return Err(unknown_form(&path, ".pdf, .tex, .md, .html or .csv")),
            };
            Ok(write_atomically(&path, &bytes)?)
        })
    }
}
