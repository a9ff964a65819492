//! The task itself.

use std::sync::Arc;

use gi_core::Dataset;

use super::bias::Bias;
use crate::store::{Database, Pred, Tuple, Value, Vocabulary};
use crate::syntax::{Literal, Name};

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
    /// The facts given, and those that the background rules derive.
    pub(crate) background: Arc<Database>,
    pub(crate) examples: Vec<Example>,
    pub(crate) bias: Bias,
    /// Predicates whose rules could not be evaluated.
    pub(crate) unusable: Vec<Pred>,
    /// Predicates whose rules Prolog can run only with all arguments bound.
    pub(crate) tests: Vec<Pred>,
    pub(crate) warnings: Vec<String>,
    pub(crate) sources: Vec<std::path::PathBuf>,
}

#[derive(Clone, Debug)]
pub(crate) struct Example {
    pub head: Tuple,
    /// Its own facts together with the background, if it has any.
    pub facts: Option<Arc<Database>>,
    pub positive: bool,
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
        &mut self.bias
    }

    /// What was read but cannot be used, such as a rule outside Datalog. Show these to the user.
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
