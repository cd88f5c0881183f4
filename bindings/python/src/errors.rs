//! The library's errors as Python's usual exceptions.

use std::fmt::Display;
use std::io;
use std::path::Path;

use monoku::Error;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyUserWarning, PyValueError};
use pyo3::prelude::*;

pub fn value_error(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

/// Bad input is a `ValueError`, and what the system refuses is an `OSError` or a `MemoryError`.
pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Data(cause) => match cause.downcast::<io::Error>() {
            Ok(cause) => (*cause).into(),
            Err(cause) => value_error(cause),
        },
        Error::Resources(cause) => PyMemoryError::new_err(cause.to_string()),
        other => value_error(other),
    }
}

/// As `open` would raise it: of the subclass for its number, and with the file's name.
pub fn os_error(error: &io::Error, path: &Path) -> PyErr {
    let (text, name) = (error.to_string(), path.as_os_str().to_owned());
    match error.raw_os_error() {
        Some(number) if cfg!(windows) => PyOSError::new_err((0, text, name, number)),
        Some(number) => PyOSError::new_err((number, text, name)),
        None => io::Error::new(error.kind(), format!("{}: {text}", path.display())).into(),
    }
}

/// Like [`exception`], with the name of the file that it is about.
pub fn file_exception(error: Error, path: &Path) -> PyErr {
    if let Error::Data(cause) = &error
        && let Some(cause) = cause.downcast_ref::<io::Error>()
    {
        return os_error(cause, path);
    }
    value_error(format_args!("{}: {error}", path.display()))
}

pub fn warn(py: Python, message: impl Display) -> PyResult<()> {
    let category = py.get_type::<PyUserWarning>();
    py.import("warnings")?.call_method1("warn", (message.to_string(), category)).map(drop)
}
