//! The extension module `joinbench._native`, which the Python package wraps.
//!
//! It converts values and keeps Python responsive, and holds no rule of the model. Records cross
//! as JSON text. `joinbench/_native.pyi` gives the types that Python sees.

mod batch;
mod drawing;
mod error;
mod function;
mod job;
mod loading;
mod problem;
mod reading;
mod results;
mod runs;
mod search;
mod values;

use std::ffi::OsString;
use std::path::PathBuf;

use joinbench::cli::{self, Program};
use pyo3::prelude::*;

/// Runs the command line inside the interpreter `python`. `library` is this module's file.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<OsString>, python: PathBuf, library: PathBuf) -> u8 {
    let program = Program::new(python, ["-m", "joinbench"].map(String::from).into(), library);
    py.detach(|| cli::run(arguments, &program))
}

#[pymodule]
#[pyo3(name = "_native")]
fn native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("InvalidPlan", module.py().get_type::<error::InvalidPlan>())?;
    module.add_class::<drawing::Figure>()?;
    module.add_class::<drawing::Table>()?;
    module.add_class::<problem::Problem>()?;
    module.add_class::<results::Results>()?;
    module.add_class::<search::Search>()?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(loading::load, module)?)?;
    module.add_function(wrap_pyfunction!(loading::build, module)?)?;
    module.add_function(wrap_pyfunction!(runs::compare, module)?)?;
    module.add_function(wrap_pyfunction!(runs::sweep, module)?)?;
    module.add_function(wrap_pyfunction!(runs::run_suite, module)?)?;
    module.add_function(wrap_pyfunction!(runs::suite_instances, module)?)?;
    module.add_function(wrap_pyfunction!(runs::suite_plan, module)?)?;
    module.add_function(wrap_pyfunction!(runs::planner_names, module)?)
}
