//! The `monoku` program, run from this module so that the wheel holds the engine only once.

use std::ffi::OsString;
use std::process::ExitCode;

use pyo3::prelude::*;

/// Runs the program with these arguments, and exits. `launcher` is a command line that starts it anew.
#[pyfunction]
pub fn run_program(py: Python, arguments: Vec<OsString>, launcher: Vec<OsString>) {
    // The program expects a panic on any thread to end it.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::abort();
    }));
    let code = py.detach(|| monoku::run_hosted(arguments, launcher));
    // An exit code does not tell its number.
    let number = (0..=u8::MAX).find(|&number| ExitCode::from(number) == code).unwrap_or(1);
    std::process::exit(number.into())
}
