//! Putting a task together.

use std::sync::Arc;

use gi_core::Budget;
use hashbrown::{HashMap, HashSet};

use super::background::{Background, Definition};
use super::warnings::Warnings;
use super::{Bias, Example, Mode, Task, TaskError};
use crate::datalog::{evaluation_gauge, relation_of};
use crate::prolog::{Program, is_protected};
use crate::solve::Solver;
use crate::store::{Database, DatabaseBuilder, Pred, Tuple, Vocabulary};
use crate::syntax::{Clause, Literal, Name, Operators, Parser, Term};

/// Collects the parts of a [`Task`], in any order.
///
/// The background is ordinary Prolog. Datalog rules that the bias may use are evaluated once,
/// bottom-up, and all others when they are called.
///
/// ```
/// use gi_ilp::Task;
///
/// let mut builder = Task::builder();
/// builder.parse_background("mother(ann,bob). father(bob,cy).")?;
/// builder.background(&"parent(X,Y) :- mother(X,Y).".parse()?);
/// builder.background(&"parent(X,Y) :- father(X,Y).".parse()?);
/// builder.example(&"grandparent(ann,cy).".parse()?, true);
/// let task = builder.build()?.with_closed_world();
/// assert!(task.negative_count() > 0 && task.warnings().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct TaskBuilder {
    pub(super) vocabulary: Vocabulary,
    pub(super) facts: DatabaseBuilder,
    pub(super) definitions: Vec<Definition>,
    /// The declarations so far. The clauses join them when the target is known.
    pub(super) program: Program,
    pub(super) operators: Operators,
    /// Each `:- atom.` and the warning for it, unless it proves to be a negative example.
    pub(super) denials: Vec<(Literal, String)>,
    pub(super) examples: Vec<(Database, bool)>,
    pub(super) bias: Bias,
    pub(super) templates: Vec<Clause>,
    pub(super) head_modes: Vec<Mode>,
    pub(super) determinations: Vec<((Name, usize), (Name, usize))>,
    pub(super) warnings: Warnings,
    pub(super) sources: Vec<std::path::PathBuf>,
    budget: Budget,
}

impl Task {
    /// Starts an empty task.
    pub fn builder() -> TaskBuilder {
        TaskBuilder::default()
    }
}

impl TaskBuilder {
    /// Adds a fact or a rule to the background.
    pub fn background(&mut self, clause: &Clause) -> &mut Self {
        if clause.body.is_empty() && clause.head.is_ground() {
            self.facts.add_literal(&mut self.vocabulary, &clause.head);
        } else {
            let body = clause.body.iter().map(Literal::to_term).collect();
            self.add_rule(
                &clause.head.predicate,
                &clause.head.args,
                body,
                format!("`{clause}`"),
            );
        }
        self
    }

    /// Adds an example: a ground atom, or a ground clause whose body is its own facts.
    pub fn example(&mut self, example: &Clause, positive: bool) -> &mut Self {
        self.examples.push((
            Database::from_clause(&mut self.vocabulary, example),
            positive,
        ));
        self
    }

    /// Adds each clause of a Prolog text as an example. `:- atom.` is a negative one, as in Progol.
    pub fn parse_examples(&mut self, text: &str, positive: bool) -> Result<&mut Self, TaskError> {
        let mut parser = self.parser(text);
        let examples = Database::read_all(&mut self.vocabulary, &mut parser, |goal, _| {
            self.denials
                .extend(denial(goal).map(|atom| (atom, String::new())));
        })?;
        self.examples
            .extend(examples.into_iter().map(|example| (example, positive)));
        Ok(self)
    }

    /// The language and its limits, to change.
    pub fn bias_mut(&mut self) -> &mut Bias {
        &mut self.bias
    }

    /// Sets the budget for evaluating the background rules. A step limit applies to each pass of a
    /// rule, and is [`DEFAULT_EVALUATION_STEPS`](crate::DEFAULT_EVALUATION_STEPS) by default.
    pub fn budget(&mut self, budget: Budget) -> &mut Self {
        self.budget = budget;
        self
    }

    pub(super) fn warn(&mut self, warning: String) {
        self.warnings.push(warning);
    }

    /// A parser that knows the operators declared so far.
    pub(super) fn parser<'a>(&self, text: &'a str) -> Parser<'a> {
        let mut parser = Parser::new(text);
        parser.operators = self.operators.clone();
        parser
    }

    pub(super) fn add_example(&mut self, pred: Pred, head: Tuple, positive: bool) {
        let mut example = Database::default();
        example.head = Some((pred, head));
        self.examples.push((example, positive));
    }

    pub(super) fn add_rule(&mut self, name: &str, head: &[Term], body: Vec<Term>, origin: String) {
        let pred = self.vocabulary.predicate(name, head.len());
        self.definitions.push(Definition {
            pred,
            head: head.to_vec(),
            body,
            facts_before: self.facts.rows(pred).len(),
            origin,
        });
    }

    /// The predicates that have a clause or an example. From now on the library is known too.
    pub(super) fn defined(&mut self) -> HashSet<Pred> {
        self.program.link(&mut self.vocabulary);
        let mut defined: HashSet<_> = self.facts.predicates().collect();
        defined.extend(self.definitions.iter().map(|definition| definition.pred));
        for (example, _) in &self.examples {
            defined.extend(example.head.iter().map(|head| head.0));
            defined.extend(example.relations().map(|(pred, _)| pred));
        }
        defined
    }

    /// Whether `pred` exists without a clause: in the library, or by a declaration.
    #[cfg(feature = "files")]
    pub(super) fn in_library(&self, pred: Pred) -> bool {
        self.program.definition(pred) != crate::prolog::Definition::Missing
    }

    /// Checks the examples and evaluates the background's Datalog rules.
    pub fn build(mut self) -> Result<Task, TaskError> {
        let target = self.target()?;
        self.settle_denials(target);
        self.warn_of_protected();
        let given = self.facts.take(target);
        let mut rules = Background::new(&mut self, target);
        self.settle_modes(target);
        let datalog = rules.choose_stored(&mut self);

        let vocabulary = self.vocabulary;
        let mut background = self.facts.finish();
        let separate = self.examples.iter().any(|(example, _)| !example.is_empty());
        if !given.is_empty() {
            let heads = self
                .examples
                .iter()
                .filter_map(|(example, _)| example.head.as_ref());
            let heads: HashSet<_> = heads.map(|(_, head)| head).collect();
            let others = given.iter().filter(|fact| !heads.contains(fact));
            background.set_relation(target, relation_of(others));
        }
        let keep_own = !background.is_empty() || !self.definitions.is_empty();
        let mut examples: Vec<_> = self
            .examples
            .into_iter()
            .map(|(facts, positive)| {
                as_example(facts, positive, separate.then_some(&background), keep_own)
            })
            .collect();
        let mut solver = Solver::new(&vocabulary, evaluation_gauge(&self.budget));
        let own = examples
            .iter_mut()
            .filter_map(|example| example.facts.as_mut());
        for database in own
            .map(Arc::make_mut)
            .chain((!separate).then_some(&mut background))
        {
            datalog
                .saturate(database, &mut solver)
                .map_err(|cause| TaskError::underivable(cause, &vocabulary))?;
        }
        if !separate && let Some(warning) = contradictions(&vocabulary, target, &examples) {
            self.warnings.push(warning);
        }
        Ok(Task {
            vocabulary: Arc::new(vocabulary),
            target,
            program: Arc::new(self.program),
            background: Arc::new(background),
            examples,
            bias: self.bias,
            stored: rules.stored,
            computed: rules.computed,
            found_modes: Vec::new(),
            templates: self.templates,
            operators: self.operators,
            filled: Default::default(),
            warnings: self.warnings.finish(),
            sources: self.sources,
        })
    }

    fn settle_denials(&mut self, target: Pred) {
        for (atom, warning) in std::mem::take(&mut self.denials) {
            if self.vocabulary.predicate_of(&atom) == target {
                let head = self.vocabulary.intern_all(&atom.args);
                self.add_example(target, head, false);
            } else if !warning.is_empty() {
                self.warnings.push_like(&atom.predicate, warning);
            }
        }
    }

    fn warn_of_protected(&mut self) {
        let mut defined = Vec::from_iter(self.defined());
        defined.sort_unstable();
        for pred in defined {
            let (name, arity) = self.vocabulary.signature(pred);
            if is_protected(name, *arity) {
                self.warnings.push(format!(
                    "{} is built into Prolog: the task's own is used here, but SWI-Prolog will refuse its clauses unless it is renamed",
                    self.vocabulary.indicator(pred)
                ));
            }
        }
    }

    fn target(&self) -> Result<Pred, TaskError> {
        let mut target = None;
        let mut numbers = [0, 0];
        for (example, positive) in &self.examples {
            let Some((pred, head)) = &example.head else {
                continue;
            };
            numbers[usize::from(*positive)] += 1;
            if example.symbolic {
                let head = match self.vocabulary.literal(*pred, head) {
                    Some(literal) => literal.to_string(),
                    None => self.vocabulary.indicator(*pred),
                };
                return Err(TaskError::NotGround {
                    number: numbers[usize::from(*positive)],
                    head,
                });
            }
            let first = *target.get_or_insert(*pred);
            if first != *pred {
                return Err(TaskError::TwoTargets(
                    self.vocabulary.indicator(first),
                    self.vocabulary.indicator(*pred),
                ));
            }
        }
        target.ok_or(TaskError::NoExamples)
    }
}

/// The atom of the directive `:- goal.`, if it could be a negative example.
pub(super) fn denial(goal: &Term) -> Option<Literal> {
    let atom = Literal::from_term(goal.clone()).ok()?;
    (atom.is_ground() && !atom.negated).then_some(atom)
}

/// With `background`, the example keeps its own facts and gets those too.
pub(super) fn as_example(
    mut facts: Database,
    positive: bool,
    background: Option<&Database>,
    keep_own: bool,
) -> Example {
    let (target, head) = facts.head.take().unzip();
    let head = head.unwrap_or_default();
    if let Some((target, rows)) = target.and_then(|target| Some((target, facts.relation(target)?)))
    {
        let others: Vec<_> = rows
            .rows()
            .filter(|row| **row != *head)
            .map(Tuple::from_slice)
            .collect();
        facts.set_relation(target, relation_of(others.iter()));
    }
    let facts = background.map(|background| {
        if keep_own {
            facts.own = Some(Arc::new(facts.clone()));
            facts.absorb(background);
        }
        Arc::new(facts)
    });
    Example {
        head,
        facts,
        positive,
    }
}

fn contradictions(vocabulary: &Vocabulary, target: Pred, examples: &[Example]) -> Option<String> {
    let mut labels = HashMap::new();
    let mut clashes = examples.iter().filter(|example| {
        *labels.entry(&example.head).or_insert(example.positive) != example.positive
    });
    let first = vocabulary.literal(target, &clashes.next()?.head)?;
    Some(format!(
        "`{first}` is both a positive and a negative example, as are {} others; they count as noise",
        clashes.count()
    ))
}
