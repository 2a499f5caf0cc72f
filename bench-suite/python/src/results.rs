//! Results as Python sees them.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use joinbench::formats::PlanFile;
use joinbench::plots::{self, Options};
use joinbench::records::experiment;
use joinbench::results::{Folder, Overwrite, ResultSet, check_names};
use joinbench::runner::Compared;
use pyo3::prelude::*;
use serde_json::json;

use crate::drawing::{Figure, Look, Table};
use crate::error::Error;
use crate::job;
use crate::problem::Whole;

#[pyclass(frozen, module = "joinbench._native")]
pub struct Results(Arc<Held>);

/// The map of a single instance takes long to make, so it waits until something needs it.
struct Held {
    set: ResultSet,
    unmapped: Option<(Arc<Whole>, Option<Compared>)>,
    mapped: OnceLock<ResultSet>,
}

impl Held {
    fn with_map(&self) -> &ResultSet {
        let Some((whole, compared)) = &self.unmapped else { return &self.set };
        self.mapped.get().unwrap_or_else(|| {
            let mapped = match compared {
                Some(compared) => ResultSet::of_compared(&whole.loaded, compared),
                None => self.set.clone().with_map(&whole.loaded),
            };
            self.mapped.get_or_init(|| mapped)
        })
    }
}

impl Results {
    pub fn of(set: ResultSet) -> Results {
        Results(Held { set, unmapped: None, mapped: OnceLock::new() }.into())
    }

    /// The results of runs on one instance.
    pub fn on(whole: Arc<Whole>, set: ResultSet, compared: Option<Compared>) -> Results {
        Results(Held { set, unmapped: Some((whole, compared)), mapped: OnceLock::new() }.into())
    }

    fn job<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Held) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let held = self.0.clone();
        job::run(py, move |_| work(&held))
    }
}

pub fn overwrite(force: bool) -> Overwrite {
    if force { Overwrite::Anything } else { Overwrite::OwnFiles }
}

fn to_draw(set: &ResultSet, look: &Look) -> Result<(experiment::Results, Options), Error> {
    let (results, options) = (set.results(), look.options()?);
    check_names(&options, [&results.outline].into_iter())?;
    Ok((results, options))
}

#[pymethods]
impl Results {
    fn to_bytes(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.job(py, |held| serde_json::to_vec(held.with_map()).map_err(Error::value))
    }

    #[staticmethod]
    fn from_bytes(py: Python<'_>, data: &[u8]) -> PyResult<Results> {
        let data = data.to_vec();
        job::run(py, move |_| serde_json::from_slice(&data).map(Results::of).map_err(Error::value))
    }

    #[staticmethod]
    fn read(py: Python<'_>, folder: PathBuf) -> PyResult<Vec<Results>> {
        job::run(py, move |_| Ok(ResultSet::read(&folder)?.into_iter().map(Results::of).collect()))
    }

    fn save(&self, py: Python<'_>, folder: PathBuf, force: bool, look: Look) -> PyResult<()> {
        self.job(py, move |held| {
            let (_, options) = to_draw(&held.set, &look)?;
            Folder::claim(&folder, overwrite(force))?.save(held.with_map(), &options)?;
            Ok(())
        })
    }

    fn command(&self) -> &'static str {
        self.0.set.command()
    }

    fn document(&self, py: Python<'_>) -> PyResult<String> {
        self.job(py, |held| Ok(held.set.document().to_string()))
    }

    fn csv(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.job(py, |held| Ok(plots::runs_csv(&held.set.results())?))
    }

    /// The plan of the run at this place among the document's runs, or null.
    fn plan(&self, py: Python<'_>, run: usize) -> PyResult<String> {
        self.job(py, move |held| {
            let records = held.set.results().records;
            Ok(json!(records.get(run).and_then(|record| PlanFile::of_run(&record.run))).to_string())
        })
    }

    fn figure_names(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.job(py, |held| {
            Ok(plots::figure_names(&held.with_map().results(), &Options::default())?)
        })
    }

    fn table_names(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        self.job(py, |held| {
            let own = held.set.scoreboard_table().map(|table| table.name().to_owned());
            let usual = plots::table_names(&held.set.results(), &Options::default())?;
            Ok(own.into_iter().chain(usual).collect())
        })
    }

    fn figure(&self, py: Python<'_>, name: String, look: Look) -> PyResult<Figure> {
        self.job(py, move |held| {
            let (results, options) = to_draw(held.with_map(), &look)?;
            Ok(Figure::new(plots::figure(&results, &options, &name)?, options))
        })
    }

    fn table(&self, py: Python<'_>, name: String, look: Look) -> PyResult<Table> {
        self.job(py, move |held| {
            let (results, options) = to_draw(&held.set, &look)?;
            if let Some(scoreboard) = held.set.scoreboard_table().filter(|it| it.name() == name) {
                return Ok(Table::new(scoreboard.clone(), scoreboard, options));
            }
            let whole = plots::table(&results, &options, &name)?;
            Ok(Table::new(whole.for_reading(&options), whole, options))
        })
    }
}
