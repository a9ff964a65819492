//! `gilearn._native`: the compiled half of the Python package. It converts arguments, and runs the
//! libraries away from the interpreter. Options come in, and reports go out, as JSON text.
//!
//! The package's public names are in `python/gilearn`, and the types of these in `_native.pyi` there.

mod explore;
mod facts;
mod failure;
mod learner;
mod machines;
mod model;
mod options;
mod reader;
mod symbols;
mod tables;
mod task;
mod theory;
mod worker;

use std::path::PathBuf;

use gi_core::internal::replacement::replace;
use pyo3::prelude::*;

use crate::failure::Failure;
use crate::worker::Limits;

/// Whether a label such as `yes` or `0` is positive, if it is either.
#[pyfunction]
fn verdict_of(label: &str) -> Option<bool> {
    gi_core::format::verdict_of(label)
}

#[pyfunction]
fn read_text(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    Limits::ONE_THREAD.run(py, move |_| {
        gi_core::text::read_file(&path).map_err(|error| Failure::from(error).in_file(&path))
    })
}

/// Replaces a file whole or not at all. Ctrl-C waits for it, so that no scratch file is left.
#[pyfunction]
fn write_text(py: Python<'_>, path: PathBuf, text: &str) -> PyResult<()> {
    let written = py.detach(|| replace(&path, text));
    Ok(written.map_err(|error| Failure::Os(error, Some(path)))?)
}

#[pymodule]
#[pyo3(name = "_native")]
fn native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<learner::Learner>()?;
    module.add_class::<model::Model>()?;
    module.add_class::<reader::Reader>()?;
    module.add_class::<reader::Rows>()?;
    module.add_class::<tables::RuleList>()?;
    module.add_class::<tables::Tables>()?;
    module.add_class::<task::Task>()?;
    module.add_class::<theory::Theory>()?;
    module.add_function(wrap_pyfunction!(explore::explore, module)?)?;
    module.add_function(wrap_pyfunction!(facts::fact, module)?)?;
    module.add_function(wrap_pyfunction!(learner::algorithms, module)?)?;
    module.add_function(wrap_pyfunction!(machines::dfa, module)?)?;
    module.add_function(wrap_pyfunction!(machines::mealy, module)?)?;
    module.add_function(wrap_pyfunction!(machines::moore, module)?)?;
    module.add_function(wrap_pyfunction!(read_text, module)?)?;
    module.add_function(wrap_pyfunction!(verdict_of, module)?)?;
    module.add_function(wrap_pyfunction!(write_text, module)?)
}
