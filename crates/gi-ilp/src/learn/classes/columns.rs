//! Which arguments of the target name a class.

use hashbrown::{HashMap, HashSet};

use crate::store::{Tuple, Value};
use crate::syntax::Term;
use crate::task::Task;

/// So many values may be classes even if nothing else says so.
const FEW_CLASSES: usize = 16;
/// The examples that a class has on average, at least. Rarer values name objects.
const EXAMPLES_PER_CLASS: usize = 2;

#[derive(Debug)]
pub(super) enum Columns {
    None,
    /// Every clause has constants here.
    Classes(Vec<usize>),
    /// This one looks like a class, but a clause with a variable there may say the same.
    Perhaps(usize),
}

impl Columns {
    /// Those that the bias declares, or if it does not declare the head, those that the data suggests.
    pub(super) fn of(task: &Task) -> Self {
        let bias = &task.bias;
        let arity = task.target().1;
        let declared = Vec::from_iter((0..arity).filter(|at| bias.constants.contains(at)));
        if !declared.is_empty() {
            return Self::Classes(declared);
        }
        let has_subject = arity > 1 || task.has_interpretations();
        if !bias.head.is_empty() || bias.recursion || !has_subject {
            return Self::None;
        }
        let columns: Vec<_> = (0..arity).map(|at| Column::new(task, at)).collect();
        let is_own = |column: &Column| {
            let shares = |other: &Column| !other.values.is_disjoint(&column.values);
            columns.iter().filter(|other| shares(other)).count() == 1
        };
        let is_label = |column: &Column| column.is_symbolic && !column.is_described(task);
        let labels: Vec<_> = columns.iter().filter(|column| is_label(column)).collect();
        let has_subject = labels.len() < arity || task.has_interpretations();
        let mut labels = labels.into_iter().rev();
        if has_subject && let Some(label) = labels.find(|own| is_own(own) && own.repeats(task)) {
            return Self::Classes(vec![label.at]);
        }
        let may_be_class = |column: &&Column| {
            (column.is_numeric || column.is_symbolic && is_own(column))
                && (2..=FEW_CLASSES).contains(&column.values.len())
                && EXAMPLES_PER_CLASS * column.values.len() <= task.positive_count()
                && column.is_function_of_the_rest(task)
        };
        let last = columns.iter().rev().find(may_be_class);
        match last {
            // Numbers that no fact or rule knows can only be named.
            Some(column)
                if task.negative_count() == 0
                    && task.computed.is_empty()
                    && !column.is_described(task) =>
            {
                Self::Classes(vec![column.at])
            }
            Some(column) => Self::Perhaps(column.at),
            None => Self::None,
        }
    }
}

/// One argument of the target, and its values in the examples.
struct Column {
    at: usize,
    values: HashSet<Value>,
    is_symbolic: bool,
    is_numeric: bool,
}

impl Column {
    fn new(task: &Task, at: usize) -> Self {
        let values: HashSet<_> = task.examples.iter().map(|own| own.head[at]).collect();
        let vocabulary = &task.vocabulary;
        let is_symbol =
            |&value: &Value| matches!(vocabulary.term(value), Some(Term::Atom(_) | Term::Str(_)));
        Self {
            at,
            is_symbolic: values.iter().all(is_symbol),
            is_numeric: values.iter().all(|&own| vocabulary.number(own).is_some()),
            values,
        }
    }

    /// Whether some fact tells its values apart. A list of them all, such as `class(mammal)`, does not.
    fn is_described(&self, task: &Task) -> bool {
        let relations = task.databases().flat_map(|facts| facts.relations());
        let mut others = relations.filter(|(pred, _)| *pred != task.target);
        others.any(|(_, rows)| {
            let values = rows.rows().flatten();
            let own = values.filter(|value| self.values.contains(*value)).count();
            own > 0 && (rows.arity() > 1 || own < self.values.len())
        })
    }

    /// Without negatives, a few examples may have a class each.
    fn repeats(&self, task: &Task) -> bool {
        EXAMPLES_PER_CLASS * self.values.len() <= task.examples.len()
            || task.negative_count() == 0 && self.values.len() <= FEW_CLASSES
    }

    fn is_function_of_the_rest(&self, task: &Task) -> bool {
        let mut classes = HashMap::new();
        let mut positives = task.examples.iter().filter(|example| example.positive);
        task.has_interpretations()
            || positives.all(|example| {
                let mut rest: Tuple = example.head.clone();
                let class = rest.remove(self.at);
                *classes.entry(rest).or_insert(class) == class
            })
    }
}
