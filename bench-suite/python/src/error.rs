//! The library's errors, and its panics, as Python's exceptions.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use joinbench::formats::FormatError;
use joinbench::plots::PlotError;
use joinbench::runner::RunError;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::{PyErr, create_exception};

create_exception!(
    joinbench,
    InvalidPlan,
    PyValueError,
    "A plan is malformed, names an unknown node, would lose results or overfills a node."
);

/// An exception that any thread can make, since it holds no Python object.
#[derive(Debug)]
pub enum Error {
    Value(String),
    InvalidPlan(String),
    Runtime(String),
}

impl Error {
    pub fn value(cause: impl Display) -> Error {
        Error::Value(cause.to_string())
    }

    pub fn invalid_plan(cause: impl Display) -> Error {
        Error::InvalidPlan(cause.to_string())
    }

    pub fn runtime(cause: impl Display) -> Error {
        Error::Runtime(cause.to_string())
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> PyErr {
        match error {
            Error::Value(message) => PyValueError::new_err(message),
            Error::InvalidPlan(message) => InvalidPlan::new_err(message),
            Error::Runtime(message) => PyRuntimeError::new_err(message),
        }
    }
}

impl From<RunError> for Error {
    fn from(error: RunError) -> Error {
        match error {
            RunError::Contradiction(_) => Error::runtime(error),
            _ => Error::value(error),
        }
    }
}

impl From<FormatError> for Error {
    fn from(error: FormatError) -> Error {
        Error::value(error)
    }
}

impl From<PlotError> for Error {
    fn from(error: PlotError) -> Error {
        Error::value(error)
    }
}

/// Turns a panic into a `RuntimeError`. PyO3's own exception would pass `except Exception`, and a
/// panic in one of rayon's spawned tasks would abort the process.
pub fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let owned = panic.downcast_ref::<String>().map(String::as_str);
        let message = owned.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Error::Runtime(format!("{message}; this is a bug in joinbench")))
    })
}
