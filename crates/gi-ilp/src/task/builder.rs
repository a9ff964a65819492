//! Putting a task together.

use std::sync::Arc;

use gi_core::Budget;
use hashbrown::{HashMap, HashSet};

use super::background::{Definition, Rules};
use super::{Bias, Example, Mode, ModeArg, Task, TaskError, with_comparisons};
use crate::datalog::evaluation_gauge;
use crate::query::intern_clause;
use crate::solve::Solver;
use crate::store::{Database, DatabaseBuilder, Pred, Relation, Vocabulary};
use crate::syntax::{Clause, Literal, Name, Term};

/// Collects the parts of a [`Task`], in any order.
///
/// Background rules are evaluated once, bottom-up, and must be stratified Datalog with comparisons.
/// The predicate of any other rule is left out of the language, and named in
/// [`Task::warnings`].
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
    /// Predicates that exist even if they have no facts.
    pub(super) declared: HashSet<Pred>,
    pub(super) examples: Vec<(Database, bool)>,
    pub(super) bias: Bias,
    pub(super) head_modes: Vec<Mode>,
    pub(super) determinations: Vec<((Name, usize), (Name, usize))>,
    warnings: Vec<String>,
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
            self.add_rule(clause, format!("`{clause}`"));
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

    /// Adds each clause of a Prolog text as an example.
    pub fn parse_examples(&mut self, text: &str, positive: bool) -> Result<&mut Self, TaskError> {
        let examples = Database::parse_all(&mut self.vocabulary, text)?;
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

    pub(super) fn add_rule(&mut self, clause: &Clause, origin: String) {
        let body: Vec<_> = clause.body.iter().cloned().map(with_comparisons).collect();
        let rule = Ok(intern_clause(&mut self.vocabulary, &clause.head, &body).0);
        self.definitions.push(Definition {
            pred: self.vocabulary.predicate_of(&clause.head),
            rule,
            origin,
        });
    }

    /// Checks the examples and evaluates the background rules.
    pub fn build(mut self) -> Result<Task, TaskError> {
        let target = self.target()?;
        self.settle_modes(target);
        let Self {
            vocabulary,
            definitions,
            examples,
            mut warnings,
            ..
        } = self;
        let mut background = self.facts.finish();
        let separate = examples.iter().any(|(example, _)| !example.is_empty());
        let mut examples: Vec<_> = examples
            .into_iter()
            .map(|(facts, positive)| as_example(facts, positive, separate.then_some(&background)))
            .collect();
        if !separate {
            warnings.extend(contradictions(&vocabulary, target, &examples));
        }

        let mut rules = Rules::default();
        if !definitions.is_empty() {
            if !separate {
                // A rule may be asked about a constant that only an example mentions.
                let mentioned = examples
                    .iter()
                    .flat_map(|example| example.head.iter().copied())
                    .collect();
                background.set_relation(Pred::MENTIONED, Some(Relation::new(1, mentioned)));
            }
            let own = examples
                .iter_mut()
                .filter_map(|example| example.facts.as_mut())
                .map(Arc::make_mut);
            let mut databases: Vec<_> = if separate {
                own.collect()
            } else {
                vec![&mut background]
            };
            let mut defined = self.declared;
            defined.extend(
                databases
                    .iter()
                    .flat_map(|database| database.relations())
                    .map(|(pred, _)| pred),
            );
            let constants = databases
                .iter()
                .map(|database| database.constants().len())
                .max()
                .unwrap_or(0);
            rules = Rules::new(&vocabulary, &definitions, defined, target, constants);
            let mut solver = Solver::new(&vocabulary, evaluation_gauge(&self.budget));
            for database in &mut databases {
                rules
                    .program
                    .saturate(database, &mut solver)
                    .map_err(|cause| TaskError::underivable(cause, &vocabulary))?;
                let hidden = rules.unusable.iter().chain([&Pred::MENTIONED]);
                hidden.for_each(|&pred| database.set_relation(pred, None));
            }
        }
        warnings.append(&mut rules.warnings);
        let vocabulary = Arc::new(vocabulary);
        let background = Arc::new(background);
        Ok(Task {
            vocabulary,
            target,
            background,
            examples,
            bias: self.bias,
            unusable: rules.unusable,
            tests: rules.tests,
            warnings,
            sources: self.sources,
        })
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

    /// Applies Aleph's head modes and determinations, now that the target is known.
    fn settle_modes(&mut self, target: Pred) {
        let target = self.vocabulary.signature(target).clone();
        let is_target = |mode: &&Mode| (&mode.predicate, mode.args.len()) == (&target.0, target.1);
        if let Some(mode) = self.head_modes.iter().find(is_target) {
            self.bias.head = mode
                .args
                .iter()
                .map(|arg| ModeArg::kind(arg).cloned().unwrap_or_default())
                .collect();
        }
        let determined = self
            .determinations
            .iter()
            .filter(|(head, _)| *head == target)
            .map(|(_, (name, arity))| {
                (
                    with_comparisons(Literal::new(
                        name.clone(),
                        vec![Term::Int(0); (*arity).min(3)],
                    ))
                    .predicate,
                    *arity,
                )
            });
        let determined: Vec<_> = determined.collect();
        if !determined.is_empty() {
            let negation = determined
                .iter()
                .any(|(name, _)| matches!(&**name, "not" | "\\+"));
            self.bias.modes.retain(|mode| {
                mode.negated && negation
                    || determined.contains(&(mode.predicate.clone(), mode.args.len()))
            });
            self.bias.predicates = determined;
        }
    }
}

/// With `background`, the example keeps its own facts and gets those too.
fn as_example(mut facts: Database, positive: bool, background: Option<&Database>) -> Example {
    let head = facts.head.take().map(|(_, head)| head).unwrap_or_default();
    let facts = background.map(|background| {
        facts.absorb(background);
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
