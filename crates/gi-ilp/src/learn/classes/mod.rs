//! Constants in the head: each class is learned against the others, as a task of its own.
//!
//! In one search they would hide each other. Where `class(A,mammal)` holds if `milk(A)`, neither the
//! constant nor the literal gains anything alone.

mod columns;

use gi_core::{Budget, Learned};
use hashbrown::{HashMap, HashSet};

use self::columns::Columns;
use super::cover::TINY_TASK;
use super::parts::Parts;
use super::{LearnError, TheoryReport};
use crate::store::{Tuple, Value};
use crate::syntax::{Clause, Name, Term};
use crate::task::{Example, Task};
use crate::theory::{ClauseCounts, Theory};

/// How many literals one error is worth, between a theory with classes and one without.
const LITERALS_PER_ERROR: u64 = 2;

type Outcome = Result<Learned<Theory, TheoryReport>, LearnError>;

/// Calls `learn` on `task`, or once for each class if its head has constants.
pub(super) fn by_class(
    task: &Task,
    budget: Budget,
    learn: impl Fn(&Task, Budget) -> Outcome,
) -> Outcome {
    match Columns::of(task) {
        Columns::None => learn(task, budget),
        Columns::Classes(columns) => each_class(task, &columns, &budget, learn),
        Columns::Perhaps(column) => {
            let mut attempts = Parts::new(&budget, 2);
            let whole = attempts.learn(|budget| learn(task, budget))?;
            if whole.report.training.errors() == 0 {
                return Ok(whole);
            }
            let split = attempts.learn(|budget| each_class(task, &[column], &budget, learn))?;
            let mut better = std::cmp::min_by_key(whole, split, rank);
            better.report.steps = attempts.steps();
            Ok(better)
        }
    }
}

impl Task {
    /// Whether a learner has nothing to set the positives against: no negative, and no other class.
    pub fn learns_from_positives_alone(&self) -> bool {
        self.negative_count() == 0 && matches!(Columns::of(self), Columns::None)
    }
}

/// Less is better.
fn rank(learned: &Learned<Theory, TheoryReport>) -> (u64, u64) {
    let training = learned.report.training;
    let clauses = learned.model.clauses().iter();
    let literals: usize = clauses.map(|clause| 1 + clause.body.len()).sum();
    let length = literals as u64 + LITERALS_PER_ERROR * training.errors();
    if training.total() <= TINY_TASK as u64 {
        (training.errors(), length)
    } else {
        (length, training.errors())
    }
}

fn each_class(
    task: &Task,
    columns: &[usize],
    budget: &Budget,
    learn: impl Fn(&Task, Budget) -> Outcome,
) -> Outcome {
    let classes = classes(task, columns);
    if classes.is_empty() {
        return learn(task, budget.clone());
    }
    let mut parts = Parts::new(budget, classes.len());
    let mut template = task.filter(|_| false);
    for &column in columns {
        // A constant is no variable for the body to use, so it gets a type that no mode has.
        if let Some(kind) = template.bias.head.get_mut(column) {
            *kind = format!("#{column}").into();
        }
    }
    let mut with_negatives = task.clone();
    let mut clauses = Vec::new();
    let mut shortfall = None;
    let mut bits_saved = 0.0;
    for (class, examples) in classes {
        let mut part = template.clone();
        part.examples = examples;
        if part.negative_count() == 0 {
            let others = members_of_others(task, &part, columns, &class);
            with_negatives.examples.extend(others.iter().cloned());
            part.examples.extend(others);
        }
        let limit = task.bias.max_clauses;
        part.bias.max_clauses = limit.map(|limit| limit.saturating_sub(clauses.len()));
        let learned = parts.learn(|budget| learn(&part, budget))?;
        let constants = class
            .iter()
            .filter_map(|&value| task.vocabulary.term(value));
        let constants: Vec<_> = columns.iter().copied().zip(constants).collect();
        let own = learned.model.clauses().iter();
        clauses.extend(own.filter_map(|clause| with_constants(task, clause, &constants)));
        shortfall = shortfall.or(learned.report.shortfall);
        bits_saved += learned.report.bits_saved;
    }
    if let (Some(super::Shortfall::ClauseLimit(own)), Some(limit)) =
        (&mut shortfall, task.bias.max_clauses)
    {
        *own = limit;
    }
    let model = surest_first(&with_negatives, clauses)?;
    let report = TheoryReport {
        shortfall,
        bits_saved,
        steps: parts.steps(),
        ..TheoryReport::measure(task, &model)?
    };
    Ok(Learned {
        model,
        report,
        stop: parts.stop(),
    })
}

/// Prolog's first answer is an example's class, so the more precise clauses go first.
fn surest_first(task: &Task, clauses: Vec<Clause>) -> Result<Theory, LearnError> {
    let counts = Theory::new(clauses.clone()).counts(task, &Budget::unlimited())?;
    let precisions = counts
        .iter()
        .map(|counts| counts.map_or(0.0, ClauseCounts::precision));
    let mut ranked: Vec<_> = precisions.zip(clauses).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(Theory::for_task(
        task,
        ranked.into_iter().map(|(_, clause)| clause).collect(),
    ))
}

/// Each class that has a positive example, in the order of those, with all its examples.
fn classes(task: &Task, columns: &[usize]) -> Vec<(Tuple, Vec<Example>)> {
    let class_of =
        |example: &Example| -> Tuple { columns.iter().map(|&at| example.head[at]).collect() };
    let mut classes = Vec::new();
    let mut places = HashMap::new();
    for example in task.examples.iter().filter(|example| example.positive) {
        places.entry(class_of(example)).or_insert_with(|| {
            classes.push((class_of(example), Vec::new()));
            classes.len() - 1
        });
    }
    for example in &task.examples {
        if let Some(&place) = places.get(&class_of(example)) {
            classes[place].1.push(example.clone());
        }
    }
    classes
}

/// Negatives for a `part` that has none: the members of other classes that are not in its `class` too.
fn members_of_others(task: &Task, part: &Task, columns: &[usize], class: &[Value]) -> Vec<Example> {
    let given = task.background.relation(task.target);
    let mut known: HashSet<_> = part.examples.iter().map(|own| own.head.clone()).collect();
    let as_negative = |member: &Example| {
        let mut example = member.clone();
        example.positive = false;
        for (&column, &value) in columns.iter().zip(class) {
            example.head[column] = value;
        }
        let is_new = match example.facts {
            Some(_) => example.head != member.head,
            None => known.insert(example.head.clone()),
        };
        (is_new && given.is_none_or(|rows| !rows.contains(&example.head))).then_some(example)
    };
    let members = task.examples.iter().filter(|example| example.positive);
    members.filter_map(as_negative).collect()
}

/// `clause` with these constants in its head, unless it has others there, and its variables named afresh.
fn with_constants(task: &Task, clause: &Clause, constants: &[(usize, Term)]) -> Option<Clause> {
    if !task.is_target(&clause.head) {
        return Some(clause.clone());
    }
    let mut terms = HashMap::new();
    for (column, constant) in constants {
        let own = match &clause.head.args[*column] {
            Term::Var(name) => terms.entry(name.clone()).or_insert(constant.clone()),
            other => other,
        };
        if own != constant {
            return None;
        }
    }
    let bound = terms.len();
    let mut replace = |name: &Name| {
        if name.is_anonymous() && !terms.contains_key(name) {
            return Term::Var(name.clone());
        }
        let next = Term::Var(Name::of_variable(terms.len() - bound));
        terms.entry(name.clone()).or_insert(next).clone()
    };
    let head = clause.head.map_variables(&mut replace);
    let body = clause.body.iter();
    let body = body.map(|literal| literal.map_variables(&mut replace));
    Some(Clause {
        head,
        body: body.collect(),
    })
}
