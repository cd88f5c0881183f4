//! `monoku.Proof` and `monoku.verify`.

use std::fs::File;
use std::io::Cursor;

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::arguments::as_path;
use crate::board::Board;
use crate::errors::{exception, file_exception, os_error};
use crate::job::Job;
use crate::moves::{color_name, move_names};

/// A forced win in five in a row, with an answer to every defence. It has been checked by the plain rules.
#[pyclass(module = "monoku", frozen)]
pub struct Proof(pub monoku::Proof);

#[pymethods]
impl Proof {
    /// The side that wins.
    #[getter]
    fn winner<'py>(&self, py: Python<'py>) -> Bound<'py, PyString> {
        color_name(py, self.0.winner())
    }

    /// Both sides' moves against the longest defence.
    #[getter]
    fn pv<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        move_names(py, &self.0.main_line())
    }

    /// The position that is proven.
    fn board(&self) -> Board {
        self.0.position().into()
    }

    /// A file of this proof in the compact format, which `verify` and `monoku solve --verify` read.
    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// The proof as a tree that any SGF viewer shows. A very large proof raises ValueError.
    fn to_sgf(&self, py: Python) -> PyResult<String> {
        py.detach(|| self.0.to_sgf()).map_err(exception)
    }

    fn __repr__(&self) -> String {
        format!("<Proof that {} wins from '{}'>", self.0.winner(), self.0.position())
    }
}

/// Checks each proof of a file, in the compact format or SGF, and returns them. A false one raises ValueError.
///
/// `source` is the file's path, or its bytes.
#[pyfunction]
pub fn verify(py: Python, source: &Bound<PyAny>) -> PyResult<Vec<Proof>> {
    let proofs = match as_path(source)? {
        Some(path) => {
            let file = py.detach(|| File::open(&path)).map_err(|error| os_error(&error, &path))?;
            Job::run(py, |_| monoku::Proof::verify_file(file))?
                .map_err(|error| file_exception(error, &path))?
        }
        None => {
            let bytes = Cursor::new(source.extract::<&[u8]>()?.to_vec());
            Job::run(py, |_| monoku::Proof::verify_file(bytes))?.map_err(exception)?
        }
    };
    Ok(proofs.into_iter().map(Proof).collect())
}
