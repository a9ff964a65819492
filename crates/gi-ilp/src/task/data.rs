//! The task itself.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use gi_core::Dataset;

use super::bias::{Bias, Mode};
use crate::prolog::{Definition, Program};
use crate::store::{Database, Pred, Tuple, Value, Vocabulary};
use crate::syntax::{Clause, Literal, Name, Operators};

/// A learning task: labelled examples of one target predicate, what is known about them, and the
/// [`Bias`] that says which clauses may be learned.
///
/// Examples are either ground atoms over shared background knowledge, or clauses whose bodies are
/// their own facts. Clones share their data.
///
/// ```
/// use gi_ilp::Task;
///
/// let shared = Task::parse("col(a,red). col(b,blue).", "ripe(a).", "ripe(b).")?;
/// let separate = Task::parse("", "h :- p(a,b), p(b,a).", "h :- p(a,b), p(b,c).")?;
/// assert_eq!((shared.positive_count(), separate.negative_count()), (1, 1));
/// # Ok::<(), gi_ilp::TaskError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Task {
    pub(crate) vocabulary: Arc<Vocabulary>,
    pub(crate) target: Pred,
    /// The background as Prolog runs it, without the target's clauses.
    pub(crate) program: Arc<Program>,
    /// The facts given, and those that the Datalog rules derive.
    pub(crate) background: Arc<Database>,
    pub(crate) examples: Vec<Example>,
    pub(crate) bias: Bias,
    /// The predicates with rules, or with a library predicate's name, whose facts are all stored.
    pub(crate) stored: Vec<Pred>,
    /// The other predicates with rules, unless they call the target.
    pub(crate) computed: Vec<Pred>,
    /// Without declared modes, those that [`filled`](Self::filled) found for computed predicates.
    pub(crate) found_modes: Vec<Mode>,
    /// The clauses that some modes stand for.
    pub(crate) templates: Vec<Clause>,
    pub(crate) operators: Operators,
    pub(crate) filled: Filled,
    pub(crate) warnings: Vec<String>,
    pub(crate) sources: Vec<std::path::PathBuf>,
}

/// What [`Task::filled`] has made. A clone starts empty, since its examples or bias may change.
#[derive(Debug, Default)]
pub(crate) struct Filled(pub(super) OnceLock<Option<Box<Task>>>);

impl Clone for Filled {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub head: Tuple,
    /// Its own facts together with the background, if it has any.
    pub facts: Option<Arc<Database>>,
    pub positive: bool,
}

impl Example {
    /// `program`, with the example's own facts.
    pub(crate) fn added_to<'p>(&self, program: &'p Program) -> Cow<'p, Program> {
        let mut program = Cow::Borrowed(program);
        let own = self
            .facts
            .iter()
            .map(|facts| facts.own.as_ref().unwrap_or(facts));
        for (pred, rows) in own.flat_map(|facts| facts.relations()) {
            program.to_mut().add_facts(pred, rows.arity(), rows.rows());
        }
        program
    }
}

impl Task {
    /// The target's name and arity.
    pub fn target(&self) -> (&Name, usize) {
        let (name, arity) = self.vocabulary.signature(self.target);
        (name, *arity)
    }

    /// Each example's label, in the order given.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = bool> {
        self.examples.iter().map(|example| example.positive)
    }

    /// The number of positive examples.
    pub fn positive_count(&self) -> usize {
        self.labels().filter(|&positive| positive).count()
    }

    /// The number of negative examples.
    pub fn negative_count(&self) -> usize {
        self.examples.len() - self.positive_count()
    }

    /// The target atom of an example.
    pub fn atom(&self, example: usize) -> Option<Literal> {
        self.vocabulary
            .literal(self.target, &self.examples.get(example)?.head)
    }

    /// The language and its limits.
    pub fn bias(&self) -> &Bias {
        &self.bias
    }

    /// The language and its limits, to change.
    pub fn bias_mut(&mut self) -> &mut Bias {
        self.filled = Filled::default();
        &mut self.bias
    }

    /// What was read but cannot be used, such as a directive. Show these to the user.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The files that it was read from, included ones too, and those of its other part. A program
    /// can check its output against them.
    pub fn sources(&self) -> &[std::path::PathBuf] {
        &self.sources
    }

    /// The same task with only the examples whose positions `keep` accepts.
    #[must_use]
    pub fn filter(&self, mut keep: impl FnMut(usize) -> bool) -> Self {
        let kept = self
            .examples
            .iter()
            .enumerate()
            .filter(|&(index, _)| keep(index));
        Self {
            examples: kept.map(|(_, example)| example.clone()).collect(),
            ..self.clone()
        }
    }

    /// Whether each example has facts of its own.
    pub(crate) fn has_interpretations(&self) -> bool {
        self.examples.iter().any(|example| example.facts.is_some())
    }

    /// Whether the stored facts of `pred` are all that is true of it.
    pub(crate) fn is_stored(&self, pred: Pred) -> bool {
        let definition = self.program.definition(pred);
        matches!(definition, Definition::Facts | Definition::Missing) || self.stored.contains(&pred)
    }

    /// The background's program, with the example's own facts.
    pub(crate) fn program_of(&self, example: &Example) -> Cow<'_, Program> {
        example.added_to(&self.program)
    }

    /// The background if it is shared, or else each example's facts.
    pub(crate) fn databases(&self) -> impl Iterator<Item = &Database> {
        let own = self
            .examples
            .iter()
            .filter_map(|example| example.facts.as_deref());
        own.chain((!self.has_interpretations()).then_some(&*self.background))
    }

    /// Whether `pred` has a fact in any of the [`databases`](Self::databases).
    pub(crate) fn has_facts(&self, pred: Pred) -> bool {
        self.databases().any(|facts| facts.position(pred).is_some())
    }

    /// The facts of `pred` in all of them.
    pub(crate) fn rows(&self, pred: Pred) -> impl Iterator<Item = &[Value]> {
        self.databases()
            .filter_map(move |facts| facts.relation(pred))
            .flat_map(|rows| rows.rows())
    }
}

impl Dataset for Task {
    fn labelled_examples(&self) -> Vec<(bool, Vec<usize>)> {
        self.labels()
            .enumerate()
            .map(|(at, label)| (label, vec![at]))
            .collect()
    }

    fn subset(&self, keep: impl FnMut(usize) -> bool) -> Self {
        self.filter(keep)
    }
}
