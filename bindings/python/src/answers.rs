//! The library's answers as `monoku.Answer`, through the form in which they serialize.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyList, PyMapping, PyType};
use pythonize::{PythonizeMappingType, PythonizeTypes, PythonizeUnnamedMappingAdapter, pythonize_custom};
use serde::Serialize;

struct AnswerType;

impl PythonizeMappingType for AnswerType {
    type Builder<'py> = Bound<'py, PyDict>;

    fn builder(py: Python, _length: Option<usize>) -> PyResult<Bound<PyDict>> {
        static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        Ok(CLASS.import(py, "monoku._answer", "Answer")?.call0()?.cast_into()?)
    }

    fn push_item<'py>(
        answer: &mut Self::Builder<'py>,
        key: Bound<'py, PyAny>,
        value: Bound<'py, PyAny>,
    ) -> PyResult<()> {
        answer.set_item(key, value)
    }

    fn finish<'py>(answer: Self::Builder<'py>) -> PyResult<Bound<'py, PyMapping>> {
        Ok(answer.into_mapping())
    }
}

impl PythonizeTypes for AnswerType {
    type Map = AnswerType;
    type NamedMap = PythonizeUnnamedMappingAdapter<AnswerType>;
    type List = PyList;
}

/// A trait, so that answers of any type can come from a search thread through one channel.
pub trait ToPython {
    fn to_python<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>>;
}

impl<T: Serialize> ToPython for T {
    fn to_python<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        Ok(pythonize_custom::<AnswerType, T>(py, self)?)
    }
}

/// The answer with the text of its question, as the shell gives it.
pub fn with_position<'py>(answer: Bound<'py, PyAny>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    answer.set_item(pyo3::intern!(answer.py(), "position"), text)?;
    Ok(answer)
}
