//! Python's values as Prolog's terms, and back.

use gi_ilp::{Float, MAX_NESTING, Term};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde_json::Value;

/// The Prolog text of `(predicate, argument, ...)`. In a question, an argument may be `None`, which
/// is a variable.
#[pyfunction]
pub fn fact(fact: &Bound<'_, PyTuple>, is_question: bool) -> PyResult<String> {
    let argument = |(position, value): (usize, Bound<'_, PyAny>)| {
        if is_question && value.is_none() {
            Ok(Term::var(format!("X{position}")))
        } else {
            term(&value, 1)
        }
    };
    let arguments = fact.iter().enumerate().skip(1).map(argument);
    let arguments: Vec<Term> = arguments.collect::<PyResult<_>>()?;
    Ok(format!("{} .", Term::compound(functor(fact)?, arguments)))
}

fn functor(compound: &Bound<'_, PyTuple>) -> PyResult<String> {
    let name = compound.get_item(0).and_then(|name| name.extract());
    name.map_err(|_| PyTypeError::new_err("a tuple starts with a name, as ('age', 'ann', 30) does"))
}

fn term(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Term> {
    if depth > MAX_NESTING {
        return Err(PyValueError::new_err("the term is nested too deeply"));
    }
    let inner = |item: Bound<'_, PyAny>| term(&item, depth + 1);
    let missing = || PyValueError::new_err(format!("a fact cannot hold {value}"));
    if let Ok(text) = value.cast::<PyString>() {
        Ok(Term::atom(text.to_str()?))
    } else if let Ok(truth) = value.cast::<PyBool>() {
        Ok(Term::atom(truth.is_true().to_string()))
    } else if value.is_instance_of::<PyInt>() {
        value.extract().map(Term::Int).map_err(|_| missing())
    } else if let Ok(number) = value.cast::<PyFloat>() {
        let number = Some(number.value()).filter(|number| number.is_finite());
        number
            .and_then(Float::new)
            .map(Term::Float)
            .ok_or_else(missing)
    } else if let Ok(list) = value.cast::<PyList>() {
        let items: Vec<Term> = list.iter().map(inner).collect::<PyResult<_>>()?;
        Ok(Term::list(items))
    } else if let Ok(tuple) = value.cast::<PyTuple>() {
        let arguments: Vec<Term> = tuple.iter().skip(1).map(inner).collect::<PyResult<_>>()?;
        Ok(Term::compound(functor(tuple)?, arguments))
    } else {
        let module = value.py().import("gilearn._facts")?;
        inner(module.call_method1("plain_argument", (value,))?)
    }
}

/// An atom as its text, and a number or a list as itself. Any other term is written as Prolog.
pub fn to_json(term: &Term) -> Value {
    match term {
        Term::Atom(text) | Term::Str(text) => text.as_str().into(),
        Term::Int(number) => (*number).into(),
        Term::Float(number) => number.get().into(),
        Term::List(items, None) => items.iter().map(to_json).collect(),
        _ => term.to_string().into(),
    }
}
