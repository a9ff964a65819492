//! A task's modes: the declared ones, or ones inferred from its facts.

use std::collections::BTreeMap;

use gi_core::internal::DisjointSets;
use hashbrown::{HashMap, HashSet};

use super::{Mode, ModeArg, Task};
use crate::store::{Database, Pred, Value};
use crate::syntax::{Builtin, Name};

/// Numbers with more distinct values than this are measurements, not labels.
pub(super) const MAX_LABELS: usize = 16;

/// The types of the head, and every mode that the bias allows.
#[derive(Debug)]
pub(crate) struct Signature {
    pub head: Vec<Name>,
    pub modes: Vec<Mode>,
    /// Columns, with their types, whose numbers may be sizes although the same numbers name objects.
    pub measures: Vec<(Pred, usize, Name)>,
}

impl Signature {
    pub(crate) fn of(task: &Task) -> Self {
        let bias = &task.bias;
        let (target, arity) = task.target();
        let declared = !bias.modes.is_empty();
        let mut signature = if declared {
            Self {
                head: bias.head.clone(),
                modes: bias.modes.clone(),
                measures: Vec::new(),
            }
        } else {
            infer(task)
        };
        if signature.head.len() != arity {
            signature.head = declared_head(task);
        }
        let Self { head, modes, .. } = &mut signature;
        if bias.recursion
            && !modes
                .iter()
                .any(|mode| mode.predicate == *target && mode.args.len() == arity)
        {
            modes.push(Mode::new(
                target.clone(),
                head.iter().cloned().map(ModeArg::Output),
            ));
        }
        if bias.negation {
            let is_comparison = |mode: &Mode| {
                matches!(
                    Builtin::named(&mode.predicate, mode.args.len()),
                    Some(Builtin::Compare(_))
                )
            };
            let relations = modes
                .iter()
                .filter(|mode| !mode.negated && mode.predicate != *target && !is_comparison(mode));
            let negated: Vec<_> = relations
                .map(|mode| Mode {
                    negated: true,
                    ..mode.clone()
                })
                .collect();
            modes.extend(negated);
        }
        if bias.inequality || !declared {
            let variables = modes
                .iter()
                .flat_map(|mode| &mode.args)
                .filter(|arg| matches!(arg, ModeArg::Output(_)));
            let mut kinds: Vec<_> = variables
                .filter_map(ModeArg::kind)
                .chain(&*head)
                .cloned()
                .collect();
            kinds.sort();
            kinds.dedup();
            for (kind, name) in kinds.iter().flat_map(|kind| [(kind, "\\="), (kind, "=")]) {
                modes.push(Mode::new(
                    name,
                    [ModeArg::Input(kind.clone()), ModeArg::Input(kind.clone())],
                ));
            }
        }
        signature
    }
}

/// Head types for modes that came without them: that of the first column with the same constant.
fn declared_head(task: &Task) -> Vec<Name> {
    let kind_of = |position: usize| {
        task.bias.modes.iter().find_map(|mode| {
            let pred = task
                .vocabulary
                .find_predicate(&mode.predicate, mode.args.len())?;
            let example = task.examples.first()?;
            let facts = example
                .facts
                .as_ref()
                .unwrap_or(&task.background)
                .relation(pred)?;
            let column = facts.rows().find_map(|row| {
                row.iter()
                    .position(|&value| value == example.head[position])
            })?;
            mode.args[column].kind().cloned()
        })
    };
    (0..task.target().1)
        .map(|position| kind_of(position).unwrap_or_else(|| "any".into()))
        .collect()
}

/// What is known of the columns that share constants.
#[derive(Clone, Debug, Default)]
struct InferredType {
    names_objects: bool,
    in_head: bool,
    numbers: usize,
    others: usize,
    has_fractions: bool,
}

/// Columns joined by shared constants.
#[derive(Debug, Default)]
struct Columns {
    /// Each predicate's first column. The target has a place too.
    starts: BTreeMap<Pred, usize>,
    sets: DisjointSets,
    /// The first column in which each value was seen.
    seen_in: Vec<Option<u32>>,
}

impl Columns {
    fn add<'a>(&mut self, pred: Pred, arity: usize, rows: impl Iterator<Item = &'a [Value]>) {
        let start = *self
            .starts
            .entry(pred)
            .or_insert_with(|| self.sets.grow(arity));
        for (column, value) in rows.flat_map(|row| (start..).zip(row)) {
            if self.seen_in.len() <= value.0 as usize {
                self.seen_in.resize(value.0 as usize + 1, None);
            }
            let other = *self.seen_in[value.0 as usize].get_or_insert(column as u32) as usize;
            let own_root = self.sets.find_mut(column);
            let other_root = self.sets.find_mut(other);
            // Roots name the types, so the first column stays the root.
            self.sets
                .union(own_root.min(other_root), own_root.max(other_root));
        }
    }

    fn kinds_of(&self, pred: Pred, arity: usize) -> impl Iterator<Item = usize> {
        (self.starts[&pred]..)
            .take(arity)
            .map(|column| self.sets.find(column))
    }
}

fn infer(task: &Task) -> Signature {
    let vocabulary = &task.vocabulary;
    let allowed = &task.bias.predicates;
    let mut columns = Columns::default();
    let arity = task.target().1;
    columns.add(
        task.target,
        arity,
        task.examples.iter().map(|example| &example.head[..]),
    );
    for (pred, rows) in task.databases().flat_map(|database| database.relations()) {
        let is_allowed = allowed.is_empty() || allowed.contains(vocabulary.signature(pred));
        if is_allowed && task.is_stored(pred) {
            columns.add(pred, rows.arity(), rows.rows());
        }
    }
    let relations = || {
        columns
            .starts
            .keys()
            .filter(|&&pred| pred != task.target)
            .map(|&pred| (pred, vocabulary.signature(pred)))
    };

    let mut kinds = vec![InferredType::default(); columns.sets.member_count()];
    columns
        .kinds_of(task.target, arity)
        .for_each(|kind| kinds[kind].in_head = true);
    for (pred, _) in relations().filter(|(_, (_, arity))| *arity > 1) {
        columns
            .kinds_of(pred, 1)
            .for_each(|kind| kinds[kind].names_objects = true);
    }
    for (value, column) in (0..)
        .zip(&columns.seen_in)
        .filter_map(|(value, column)| Some((Value(value), (*column)?)))
    {
        let kind = &mut kinds[columns.sets.find(column as usize)];
        if let Some(number) = vocabulary.number(value) {
            kind.has_fractions |= number.fract() != 0.0;
            kind.numbers += 1;
        } else {
            kind.others += 1;
        }
    }
    let name = |kind: usize| Name::from(format!("t{kind}"));
    let is_label = |kind: usize| {
        !kinds[kind].names_objects && !kinds[kind].in_head && kinds[kind].numbers <= MAX_LABELS
    };

    let mut modes = Vec::new();
    for (pred, (predicate, arity)) in relations() {
        let mode = |constants: bool| {
            let arg = |kind| {
                if constants && is_label(kind) {
                    ModeArg::Constant(name(kind))
                } else {
                    ModeArg::Output(name(kind))
                }
            };
            Mode::new(predicate.clone(), columns.kinds_of(pred, *arity).map(arg))
        };
        if columns.kinds_of(pred, *arity).any(is_label) {
            modes.push(mode(true));
        }
        let mut general = mode(false);
        // To find an object by a measurement of it, as `width(_,B)` does, is to find a coincidence.
        let is_measurement = |kind: usize| {
            kinds[kind].has_fractions && !kinds[kind].names_objects && !kinds[kind].in_head
        };
        let own: Vec<_> = columns.kinds_of(pred, *arity).collect();
        if let [object, rest @ ..] = &own[..]
            && !rest.is_empty()
            && rest.iter().copied().all(is_measurement)
            && !task.has_interpretations()
        {
            general.args[0] = ModeArg::Input(name(*object));
        }
        modes.push(general);
    }
    for (index, kind) in kinds.iter().enumerate() {
        let test = |test: &str, right: fn(Name) -> ModeArg| {
            Mode::new(test, [ModeArg::Input(name(index)), right(name(index))])
        };
        if kind.numbers > 0 && !kind.names_objects {
            modes.extend([
                test(">=", ModeArg::Constant),
                test("=<", ModeArg::Constant),
                test("<", ModeArg::Input),
            ]);
        }
        if kind.numbers + kind.others > 0 && is_label(index) {
            modes.push(test("=", ModeArg::Constant));
        }
    }
    let head: Vec<_> = columns.kinds_of(task.target, arity).collect();
    for &kind in head.iter().filter(|_| arity > 1) {
        // Nothing but a constant can be said of an argument that stands nowhere else.
        let places = (0..kinds.len()).filter(|&column| columns.sets.find(column) == kind);
        let values = kinds[kind].numbers + kinds[kind].others;
        if places.count() == 1 && values <= MAX_LABELS && 2 * values <= task.examples.len() {
            let args = [ModeArg::Input(name(kind)), ModeArg::Constant(name(kind))];
            modes.push(Mode::new("=", args));
        }
    }
    let mut measures = Vec::new();
    for (pred, (_, arity)) in relations() {
        for (column, kind) in columns.kinds_of(pred, *arity).enumerate().skip(1) {
            if kinds[kind].names_objects
                && kinds[kind].numbers > 0
                && is_measure(task, pred, column)
            {
                measures.push((pred, column, name(kind)));
            }
        }
    }
    modes.extend(task.found_modes.iter().cloned());
    Signature {
        head: head.into_iter().map(name).collect(),
        modes,
        measures,
    }
}

/// Whether a column holds numbers that describe the object in the first, as in `age(1,70)`: one for
/// each object, or else mostly numbers that stand first in no fact.
fn is_measure(task: &Task, pred: Pred, column: usize) -> bool {
    let numbers = || {
        let rows = task.rows(pred);
        rows.filter(|row| task.vocabulary.number(row[column]).is_some())
    };
    // Where each example has its own facts, objects are numbered afresh in each.
    let is_function = |facts: &Database| {
        let mut values = HashMap::new();
        let mut rows = facts
            .relation(pred)
            .into_iter()
            .flat_map(|rows| rows.rows());
        rows.all(|row| *values.entry(row[0]).or_insert(row[column]) == row[column])
    };
    let mostly_others = || {
        let relations = task.databases().flat_map(|facts| facts.relations());
        let rows = relations.flat_map(|(_, rows)| rows.rows());
        let objects: HashSet<_> = rows.filter_map(|row| row.first()).collect();
        2 * numbers()
            .filter(|row| objects.contains(&row[column]))
            .count()
            < numbers().count()
    };
    numbers().next().is_some() && (task.databases().all(is_function) || mostly_others())
}
