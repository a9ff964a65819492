//! Tasks that the library makes itself, from facts that are interned already.

use std::sync::Arc;

use super::{Bias, Example, Task};
use crate::prolog::Program;
use crate::store::{Database, Pred, Vocabulary};

impl Task {
    /// A task with no background rules and the default bias.
    pub(crate) fn from_interned(
        vocabulary: Vocabulary,
        target: Pred,
        background: Arc<Database>,
        examples: Vec<Example>,
    ) -> Self {
        let mut program = Program::default();
        if examples.iter().all(|example| example.facts.is_none()) {
            for (pred, rows) in background.relations() {
                program.add_facts(pred, rows.arity(), rows.rows());
            }
        }
        let own = examples.iter().filter_map(|example| example.facts.as_ref());
        for (pred, rows) in own.flat_map(|facts| facts.relations()) {
            program.declare(pred, rows.arity());
        }
        Self {
            vocabulary: Arc::new(vocabulary),
            target,
            background,
            examples,
            bias: Bias::default(),
            program: Arc::new(program),
            stored: Vec::new(),
            computed: Vec::new(),
            found_modes: Vec::new(),
            templates: Vec::new(),
            filled: Default::default(),
            operators: Default::default(),
            warnings: Vec::new(),
            sources: Vec::new(),
        }
    }
}
