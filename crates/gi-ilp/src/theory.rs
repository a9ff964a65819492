//! Sets of clauses, and what they say about a task's examples.

mod counts;
mod dependencies;
mod evaluate;
mod predict;
mod proof;
mod read;
mod several;

use std::collections::BTreeSet;
use std::fmt;

use gi_core::{Budget, Classifier, Confusion};

pub use self::counts::ClauseCounts;
pub use self::evaluate::DEFAULT_PROLOG_STEPS;
use self::evaluate::Evaluation;
pub use self::predict::{Prediction, Predictions, Predictor};
pub use self::proof::Proof;
use crate::syntax::{Clause, Literal, Name, Term};
use crate::task::{Task, TaskError};

/// A predicate's name and arity.
type Indicator = (Name, usize);

/// Clauses that define a target predicate. An example is positive if they derive it.
///
/// It displays as a Prolog program with one clause a line, which SWI-Prolog loads beside the
/// background and runs with the same answers. So a recursive theory starts with a `table`
/// directive, and an empty one is a `dynamic` directive. With the `serde` feature it is stored as
/// the list of its clauses. A theory that is read from text may have any goals in its bodies, such as
/// cuts and arithmetic.
///
/// ```
/// use gi_ilp::{Budget, Task, Theory};
///
/// let task = Task::parse("e(a,b). e(b,c).", "path(a,c).", "path(c,a).")?;
/// let theory: Theory = "path(X,Y) :- e(X,Y). path(X,Z) :- path(X,Y), e(Y,Z).".parse()?;
/// assert_eq!(theory.classify(&task, &Budget::unlimited())?, [true, false]);
/// assert!(theory.to_string().starts_with(":- table path/2.\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Theory {
    clauses: Vec<Clause>,
    /// What it is a theory of, if that is known, even where it has no clause.
    targets: Vec<Indicator>,
    /// The `table` directives of a program with cuts or arithmetic. In any other, all recursion is tabled.
    declared_tables: Option<BTreeSet<Indicator>>,
}

impl Theory {
    /// A theory of these clauses.
    pub fn new(clauses: impl IntoIterator<Item = Clause>) -> Self {
        Self {
            clauses: clauses.into_iter().collect(),
            ..Self::default()
        }
    }

    pub(crate) fn for_task(task: &Task, clauses: Vec<Clause>) -> Self {
        Self {
            targets: vec![task.vocabulary.signature(task.target).clone()],
            ..Self::new(clauses.into_iter().map(|clause| task.unfold(clause)))
        }
    }

    /// Reads a file of Prolog clauses.
    #[cfg(feature = "files")]
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self, TaskError> {
        crate::task::with_text(path.as_ref(), |text| Ok(text.parse()?))
    }

    /// Writes the theory to a file, as it displays.
    #[cfg(feature = "files")]
    pub fn save(&self, path: impl AsRef<std::path::Path>) -> Result<(), crate::save::SaveError> {
        crate::save::write_file(path.as_ref(), self)
    }

    /// The clauses.
    pub fn clauses(&self) -> &[Clause] {
        &self.clauses
    }

    /// Whether Prolog derives each example of `task` from the theory and the background. No label,
    /// and no fact of the target, answers for an example. One that raises an error or does not end is
    /// not derived; a [`Predictor`] says which those are.
    ///
    /// It fails if the theory is of another target, or if the budget runs out. A step limit applies to
    /// each example. Without one, an example that takes over [`DEFAULT_PROLOG_STEPS`] is taken not to
    /// end, and Datalog has [`DEFAULT_EVALUATION_STEPS`](crate::DEFAULT_EVALUATION_STEPS).
    pub fn classify(&self, task: &Task, budget: &Budget) -> Result<Vec<bool>, TaskError> {
        let verdicts = Evaluation::new(self, task, budget)?.verdicts(&task.examples)?;
        Ok(verdicts
            .iter()
            .map(|verdict| *verdict == Ok(true))
            .collect())
    }

    /// [`classify`](Self::classify), compared with the labels.
    pub fn score(&self, task: &Task, budget: &Budget) -> Result<Confusion, TaskError> {
        Ok(task.labels().zip(self.classify(task, budget)?).collect())
    }
}

fn indicator(literal: &Literal) -> Indicator {
    (literal.predicate.clone(), literal.args.len())
}

impl Classifier<Task> for Theory {
    type Error = TaskError;

    fn confusion(&self, task: &Task) -> Result<Confusion, TaskError> {
        self.score(task, &Budget::unlimited())
    }
}

impl PartialEq for Theory {
    fn eq(&self, other: &Self) -> bool {
        self.clauses == other.clauses
    }
}

impl Eq for Theory {}

impl fmt::Display for Theory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, |_| None)
    }
}

impl Theory {
    /// Writes the program, with a line of comment before each clause whose position has one.
    pub(crate) fn write(
        &self,
        f: &mut fmt::Formatter<'_>,
        comment: impl Fn(usize) -> Option<String>,
    ) -> fmt::Result {
        let mut directive = |word, (name, arity): &(Name, usize)| {
            writeln!(f, ":- {word} {}/{arity}.", Term::Atom(name.clone()))
        };
        for target in self
            .targets
            .iter()
            .filter(|target| !self.defined().contains(*target))
        {
            directive("dynamic", target)?;
        }
        self.tabled()
            .iter()
            .try_for_each(|predicate| directive("table", predicate))?;
        for (at, clause) in self.clauses.iter().enumerate() {
            if let Some(comment) = comment(at) {
                writeln!(f, "% {comment}")?;
            }
            writeln!(f, "{clause}")?;
        }
        Ok(())
    }
}
