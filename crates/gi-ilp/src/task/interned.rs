//! Tasks that the library makes itself, from facts that are interned already.

use std::sync::Arc;

use super::{Bias, Example, Task};
use crate::store::{Database, Pred, Vocabulary};

impl Task {
    /// A task with no background rules and the default bias.
    pub(crate) fn from_interned(
        vocabulary: Vocabulary,
        target: Pred,
        background: Arc<Database>,
        examples: Vec<Example>,
    ) -> Self {
        Self {
            vocabulary: Arc::new(vocabulary),
            target,
            background,
            examples,
            bias: Bias::default(),
            unusable: Vec::new(),
            tests: Vec::new(),
            warnings: Vec::new(),
        }
    }
}
