//! The native module of the Python package. It only converts between Python and the library.
//!
//! A doc comment on a class or a function is its docstring. `monoku/_monoku.pyi` has their types.

mod answers;
mod arguments;
mod batch;
mod board;
mod book;
mod engine;
mod engines;
mod errors;
mod files;
mod job;
mod moves;
mod options;
mod program;
mod proof;
mod record;
mod streams;

use pyo3::prelude::*;

#[global_allocator]
static ALLOCATOR: monoku::Allocator = monoku::Allocator;

/// The native part of monoku. Import its names from `monoku`.
#[pymodule(gil_used = true)]
mod _monoku {
    #[pymodule_export]
    use crate::batch::Batch;
    #[pymodule_export]
    use crate::board::Board;
    #[pymodule_export]
    use crate::book::Book;
    #[pymodule_export]
    use crate::engine::Engine;
    #[pymodule_export]
    use crate::files::{GameReader, parse_game, read_games, write_games};
    #[pymodule_export]
    use crate::program::run_program;
    #[pymodule_export]
    use crate::proof::{Proof, verify};
    #[pymodule_export]
    use crate::record::{Record, restore_record};
    #[pymodule_export]
    use crate::streams::{Answers, Iterations};

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
