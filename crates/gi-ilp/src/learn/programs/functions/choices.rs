//! The ways to give a function its inputs.

use smallvec::SmallVec;

use super::columns::{Columns, Sheet};
use super::function::Function;
use crate::learn::programs::body::members;

/// The most ways that are tried. A wide function has millions.
const MAX_CHOICES: usize = 10_000;

/// Counts through the well-typed choices of columns, with the last input as the lowest digit.
pub(super) struct Choices {
    /// For each input, the columns of its type.
    fitting: SmallVec<[SmallVec<[usize; 16]>; 3]>,
    digits: Columns,
    choice: Columns,
    left: usize,
}

impl Choices {
    pub(super) fn new(sheet: &Sheet<'_>, function: Function, columns: &[usize]) -> Self {
        let kinds = &sheet.language.predicate(function.symbol).kinds;
        let fit = |at: usize| {
            let own = columns.iter().copied();
            own.filter(|&column| sheet.columns[column].kind == kinds[at])
                .collect()
        };
        let fitting: SmallVec<[SmallVec<[usize; 16]>; 3]> =
            members(function.inputs).map(fit).collect();
        let count = fitting
            .iter()
            .map(SmallVec::len)
            .fold(1, usize::saturating_mul);
        Self {
            digits: Columns::from_elem(0, fitting.len()),
            choice: Columns::from_elem(0, fitting.len()),
            fitting,
            left: count.min(MAX_CHOICES),
        }
    }

    pub(super) fn advance(&mut self) -> Option<&[usize]> {
        self.left = self.left.checked_sub(1)?;
        let mut carries = true;
        let places = self.choice.iter_mut().zip(&mut self.digits);
        for ((column, digit), fitting) in places.zip(&self.fitting).rev() {
            *column = fitting[*digit];
            *digit += usize::from(carries);
            carries = *digit == fitting.len();
            if carries {
                *digit = 0;
            }
        }
        Some(&self.choice)
    }
}
