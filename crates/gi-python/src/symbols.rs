//! Python's values as the names of symbols.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};

/// The size of the cache. It is prime, since addresses are multiples of a power of two.
const RECENT: usize = 61;

/// Numbers the tokens of a sample. Each distinct one is named once, by a `gilearn._names.Names`.
#[derive(Debug)]
pub struct Symbols<'py> {
    namer: Bound<'py, PyAny>,
    numbers: Bound<'py, PyDict>,
    /// Most samples repeat a few objects, which are found here by their addresses, without hashing.
    recent: [Option<(Bound<'py, PyAny>, usize)>; RECENT],
    names: Vec<String>,
}

impl<'py> Symbols<'py> {
    pub fn new(namer: Bound<'py, PyAny>) -> Self {
        Self {
            numbers: PyDict::new(namer.py()),
            namer,
            recent: [const { None }; RECENT],
            names: Vec::new(),
        }
    }

    pub fn name(&self, number: usize) -> &str {
        &self.names[number]
    }

    /// Whether some token is not one character.
    pub fn has_long_names(&self) -> bool {
        self.names.iter().any(|name| name.chars().count() != 1)
    }

    #[inline]
    pub fn number(&mut self, token: &Bound<'py, PyAny>) -> PyResult<usize> {
        let slot = token.as_ptr().addr() % RECENT;
        match &self.recent[slot] {
            Some((known, number)) if known.is(token) => Ok(*number),
            _ => self.look_up(token, slot),
        }
    }

    fn look_up(&mut self, token: &Bound<'py, PyAny>, slot: usize) -> PyResult<usize> {
        let number = match self.numbers.get_item(token) {
            Ok(Some(number)) => number.extract()?,
            Ok(None) => {
                let number = self.add(token)?;
                self.numbers.set_item(token, number)?;
                number
            }
            // What has no hash may change, so it is named each time.
            Err(_) => return self.add(token),
        };
        self.recent[slot] = Some((token.clone(), number));
        Ok(number)
    }

    fn add(&mut self, token: &Bound<'py, PyAny>) -> PyResult<usize> {
        let name = self.namer.call_method1("name", (token,))?;
        self.names.push(name.extract()?);
        Ok(self.names.len() - 1)
    }
}

/// Calls `visit` with each item of a word or a trace. Python checks any that is no list or tuple.
#[inline]
pub fn for_each_item<'py>(
    sequence: &Bound<'py, PyAny>,
    mut visit: impl FnMut(&Bound<'py, PyAny>) -> PyResult<()>,
) -> PyResult<()> {
    if let Ok(list) = sequence.cast::<PyList>() {
        list.iter().try_for_each(|item| visit(&item))
    } else if let Ok(tuple) = sequence.cast::<PyTuple>() {
        tuple.iter_borrowed().try_for_each(|item| visit(&item))
    } else {
        let module = sequence.py().import("gilearn._names")?;
        let items = module.call_method1("items_of", (sequence,))?;
        items.try_iter()?.try_for_each(|item| visit(&item?))
    }
}
