//! Sets of clauses, and what they say about a task's examples.

use std::fmt;
use std::str::FromStr;

use gi_core::{Budget, Classifier, Confusion};

use crate::datalog::evaluation_gauge;
use crate::derive::derive;
use crate::query::intern_clause;
use crate::store::Vocabulary;
use crate::syntax::{Clause, Literal, Name, ParseError, Term};
use crate::task::{Task, TaskError, with_comparisons};

/// Clauses that define a target predicate. An example is positive if they derive it.
///
/// It displays as a Prolog program with one clause a line, which SWI-Prolog loads beside the
/// background and runs with the same answers. So a recursive theory starts with a `table`
/// directive, and an empty one is a `dynamic` directive. With the `serde` feature it is stored as
/// the list of its clauses.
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
    targets: Vec<(Name, usize)>,
}

impl Theory {
    /// A theory of these clauses.
    pub fn new(clauses: impl IntoIterator<Item = Clause>) -> Self {
        Self {
            clauses: clauses.into_iter().collect(),
            targets: Vec::new(),
        }
    }

    pub(crate) fn for_task(task: &Task, clauses: Vec<Clause>) -> Self {
        Self {
            clauses,
            targets: vec![task.vocabulary.signature(task.target).clone()],
        }
    }

    /// Adds the theory of another target.
    pub(crate) fn append(&mut self, other: Self) {
        self.clauses.extend(other.clauses);
        self.targets.extend(other.targets);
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

    /// Whether each example of `task` is derived from the theory and the background. Recursion and
    /// helper predicates are evaluated to their least fixed point, never by looking at labels.
    ///
    /// It fails if the theory is of another target, or uses a predicate whose background rules
    /// could not be evaluated. A step limit applies to each test, and is
    /// [`DEFAULT_EVALUATION_STEPS`](crate::DEFAULT_EVALUATION_STEPS) by default.
    pub fn classify(&self, task: &Task, budget: &Budget) -> Result<Vec<bool>, TaskError> {
        let mut vocabulary = Vocabulary::clone(&task.vocabulary);
        let mut intern = |clause: &Clause| {
            let comparison = |literal: &Literal| {
                let known = vocabulary.find_predicate(&literal.predicate, literal.args.len());
                let has_facts = known.is_some_and(|pred| task.has_facts(pred));
                if has_facts {
                    literal.clone()
                } else {
                    with_comparisons(literal.clone())
                }
            };
            let body: Vec<_> = clause.body.iter().map(comparison).collect();
            (
                vocabulary.predicate_of(&clause.head),
                intern_clause(&mut vocabulary, &clause.head, &body).0,
            )
        };
        let rules: Vec<_> = self.clauses.iter().map(&mut intern).collect();
        if !rules.is_empty() && rules.iter().all(|(pred, _)| *pred != task.target) {
            return Err(TaskError::Theory(format!(
                "it has no clause for {}",
                vocabulary.indicator(task.target)
            )));
        }
        derive(
            task,
            &task.examples,
            &vocabulary,
            &rules,
            &evaluation_gauge(budget),
        )
        .map_err(|cause| TaskError::underivable(cause, &vocabulary))
    }

    /// [`classify`](Self::classify), compared with the labels.
    pub fn score(&self, task: &Task, budget: &Budget) -> Result<Confusion, TaskError> {
        Ok(task.labels().zip(self.classify(task, budget)?).collect())
    }

    /// The predicates, by name and arity, that the theory calls and that neither it nor `task` has
    /// any fact or rule for. They are false, which is often a sign of a misspelling.
    pub fn undefined_predicates(&self, task: &Task) -> Vec<(Name, usize)> {
        let has_facts = |(name, arity): &(Name, usize)| {
            let pred = task.vocabulary.find_predicate(name, *arity);
            pred.is_some_and(|pred| task.has_facts(pred))
        };
        let called = self.clauses.iter().flat_map(|clause| &clause.body);
        let relations = called
            .filter(|&literal| with_comparisons(literal.clone()).builtin().is_none())
            .map(indicator);
        let mut undefined: Vec<_> = relations
            .filter(|called| !has_facts(called) && !self.defines(called))
            .collect();
        undefined.sort();
        undefined.dedup();
        undefined
    }

    fn defines(&self, predicate: &(Name, usize)) -> bool {
        self.clauses
            .iter()
            .any(|clause| indicator(&clause.head) == *predicate)
    }
}

fn indicator(literal: &Literal) -> (Name, usize) {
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

impl FromStr for Theory {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Clause::parse_all(text).map(Self::new)
    }
}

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
        for target in self.targets.iter().filter(|target| !self.defines(target)) {
            directive("dynamic", target)?;
        }
        // Without tabling, Prolog can loop on a recursion that has a finite answer.
        let called = self
            .clauses
            .iter()
            .flat_map(|clause| &clause.body)
            .map(indicator);
        let tabled: std::collections::BTreeSet<_> =
            called.filter(|called| self.defines(called)).collect();
        tabled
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
