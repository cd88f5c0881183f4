//! Plain arguments: whole numbers, colours, paths and lists of words.

use std::path::PathBuf;

use monoku::Color;
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

use crate::errors::value_error;

/// A whole number. One that `T` cannot hold is a `ValueError`, like any other that is out of range.
pub struct Int<T>(pub T);

impl<'py, T: FromPyObjectOwned<'py>> FromPyObject<'_, 'py> for Int<T> {
    type Error = PyErr;

    fn extract(number: Borrowed<'_, 'py, PyAny>) -> PyResult<Int<T>> {
        number.extract::<T>().map(Int).map_err(|error| match error.into() {
            error if error.is_instance_of::<PyOverflowError>(number.py()) => {
                value_error("the number is out of range")
            }
            error => error,
        })
    }
}

/// Text as the shell's option takes it, or a list of strings that stands for the same with commas.
pub struct Words(pub String);

impl FromPyObject<'_, '_> for Words {
    type Error = PyErr;

    fn extract(words: Borrowed<PyAny>) -> PyResult<Words> {
        if words.is_instance_of::<PyString>() {
            return Ok(Words(words.extract()?));
        }
        let words: PyResult<Vec<String>> = words.try_iter()?.map(|word| word?.extract()).collect();
        Ok(Words(words?.join(",")))
    }
}

/// The first and the last year, from a pair or from one year.
pub struct Years(pub u32, pub u32);

impl FromPyObject<'_, '_> for Years {
    type Error = PyErr;

    fn extract(years: Borrowed<PyAny>) -> PyResult<Years> {
        if years.is_instance_of::<PyTuple>() {
            return years.extract().map(|(Int(first), Int(last))| Years(first, last));
        }
        years.extract().map(|Int(year)| Years(year, year))
    }
}

pub fn parse_color(name: &str) -> PyResult<Color> {
    let color = Color::BOTH.into_iter().find(|color| name.eq_ignore_ascii_case(&color.to_string()));
    color.ok_or_else(|| value_error("a colour is black or white"))
}

/// None unless `object` is a string or like `pathlib.Path`.
pub fn as_path(object: &Bound<PyAny>) -> PyResult<Option<PathBuf>> {
    let is_path = object.is_instance_of::<PyString>() || object.hasattr("__fspath__")?;
    is_path.then(|| object.extract()).transpose()
}

/// The place of `index` among `length` items, where a negative one counts from the end.
pub fn place(index: i64, length: usize) -> Option<usize> {
    let from_start = if index < 0 { index + length as i64 } else { index };
    usize::try_from(from_start).ok().filter(|&place| place < length)
}
