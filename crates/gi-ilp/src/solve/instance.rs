//! One matching problem.

use crate::query::Plan;
use crate::store::{Database, Vocabulary};

/// What is to be matched against what.
#[derive(Clone, Copy)]
pub(super) struct Instance<'a> {
    pub vocabulary: &'a Vocabulary,
    pub database: &'a Database,
    pub plan: &'a Plan,
}
