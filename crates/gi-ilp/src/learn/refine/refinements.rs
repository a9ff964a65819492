//! The result of refining a hypothesis, and the memory that it takes.

use super::catalog::Catalog;
use super::marginals::Marginals;
use super::tally::Tally;
use crate::learn::space::Id;
use crate::solve::Solver;

/// The children of one hypothesis.
#[derive(Debug, Default)]
pub(in crate::learn) struct Refinements {
    pub catalog: Catalog,
    /// One entry for each child, and a last one for the parent.
    pub tally: Tally,
    /// The examples that the parent covers.
    pub covered: Vec<Id>,
    /// The steps that it took.
    pub work: u64,
}

/// One thread's memory.
#[derive(Debug)]
pub(in crate::learn) struct Refiner<'s> {
    pub solver: Solver<'s>,
    pub(super) marginals: Marginals,
}
