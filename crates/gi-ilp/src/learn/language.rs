//! Modes over interned symbols and numbered types.

use hashbrown::{HashMap, HashSet, HashTable};

use crate::query::{Arg, Goal, Kind, Var};
use crate::store::{Pred, Tuple, Value, Vocabulary};
use crate::syntax::{Builtin, Comparison, Name};
use crate::task::{Mode, ModeArg, Signature, Task};

/// The most combinations of constants for one mode. The most frequent are kept.
const MAX_COMBINATIONS: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Type(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Input(Type),
    Output(Type),
    Constant,
    Fixed(Value),
}

/// A mode of a relation.
#[derive(Clone, Debug)]
pub(super) struct Schema {
    pub pred: Pred,
    pub slots: Vec<Slot>,
    /// Whether it may be used as it is, and negated.
    pub positive: bool,
    pub negative: bool,
    pub recall: usize,
    /// What the constant slots hold in some fact. With no such slot, one empty tuple.
    pub combinations: Vec<Tuple>,
    constant_columns: Vec<usize>,
    /// Positions in `combinations`, by the [`hash`] of what is there.
    places: HashTable<usize>,
}

/// Values are small integers of our own, so one multiplication spreads them.
#[inline]
fn hash(values: impl Iterator<Item = Value>) -> u64 {
    values.fold(0, |hash: u64, value| {
        (hash ^ u64::from(value.0))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            .rotate_left(26)
    })
}

impl Schema {
    /// The number of the combination that `row` has.
    #[inline]
    pub(super) fn place_of(&self, row: &[Value]) -> Option<usize> {
        let is_same = |&place: &usize| {
            self.constants_of(row)
                .eq(self.combinations[place].iter().copied())
        };
        self.places
            .find(hash(self.constants_of(row)), is_same)
            .copied()
    }

    #[inline]
    fn constants_of(&self, row: &[Value]) -> impl Iterator<Item = Value> {
        self.constant_columns.iter().map(|&column| row[column])
    }

    fn find_combinations(&mut self, task: &Task) {
        let mut counts: HashMap<Tuple, usize> = HashMap::new();
        self.constant_columns = (0..self.slots.len())
            .filter(|&column| self.slots[column] == Slot::Constant)
            .collect();
        if self.constant_columns.is_empty() {
            counts.insert(Tuple::new(), 1);
        } else {
            task.rows(self.pred)
                .for_each(|row| *counts.entry(self.constants_of(row).collect()).or_default() += 1);
        }
        let mut ranked: Vec<_> = counts
            .into_iter()
            .map(|(tuple, count)| (std::cmp::Reverse(count), tuple))
            .collect();
        ranked.sort_unstable();
        self.combinations = ranked
            .into_iter()
            .take(MAX_COMBINATIONS)
            .map(|(_, tuple)| tuple)
            .collect();
        let hash_at = |&place: &usize| hash(self.combinations[place].iter().copied());
        for place in 0..self.combinations.len() {
            self.places.insert_unique(hash_at(&place), place, hash_at);
        }
    }
}

/// A mode of a built-in: a variable on the left, and whatever the slot says on the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Test {
    pub kind: Kind,
    pub left: Type,
    pub right: Slot,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Language {
    pub head: Vec<Type>,
    /// The arguments of the head that the body must bind, a bit each. Until it does they have no
    /// type, and so are no literal's input.
    pub outputs: u64,
    pub schemas: Vec<Schema>,
    pub tests: Vec<Test>,
    types: Vec<Name>,
    /// As in [`Signature`].
    measures: Vec<(Pred, usize, Type)>,
    /// For each type that is tested for equality with constants, how many there are.
    constants: HashMap<Type, usize>,
}

impl Language {
    pub(super) fn new(task: &Task, vocabulary: &mut Vocabulary) -> Self {
        let signature = Signature::of(task);
        let mut language = Self::default();
        language.head = signature
            .head
            .iter()
            .map(|name| language.type_named(name))
            .collect();
        signature
            .modes
            .iter()
            .for_each(|mode| language.add(mode, task, vocabulary));
        for (at, &kind) in language.head.iter().enumerate().take(u64::BITS as usize) {
            let binds = |schema: &Schema| {
                schema.positive
                    && schema.pred != task.target
                    && schema.slots.contains(&Slot::Output(kind))
            };
            // An output that no literal can bind could only stay unused.
            if task.bias.outputs.contains(&at) && language.schemas.iter().any(binds) {
                language.outputs |= 1 << at;
            }
        }
        language.add_measures(&signature);
        for test in language
            .tests
            .iter()
            .filter(|test| matches!(test.kind, Kind::EQUAL | Kind::DIFFER))
        {
            match test.right {
                Slot::Fixed(_) => *language.constants.entry(test.left).or_default() += 1,
                Slot::Constant => {
                    _ = language
                        .constants
                        .insert(test.left, language.count_values(task, test.left))
                }
                Slot::Input(_) | Slot::Output(_) => {}
            }
        }
        language
    }

    /// Allows comparisons for numbers whose type has none, as it also names objects.
    fn add_measures(&mut self, signature: &Signature) {
        for (pred, column, name) in &signature.measures {
            let left = self.type_named(name);
            self.measures.push((*pred, *column, left));
            let compare = |comparison| Kind::Holds(Builtin::Compare(comparison));
            for (kind, right) in [
                (compare(Comparison::AtLeast), Slot::Constant),
                (compare(Comparison::AtMost), Slot::Constant),
                (compare(Comparison::Less), Slot::Input(left)),
            ] {
                if !self.tests.contains(&Test { kind, left, right }) {
                    self.tests.push(Test { kind, left, right });
                }
            }
        }
    }

    /// Whether `var`, of this type in `body`, may be compared by size.
    pub(super) fn is_ordered(&self, var: Var, kind: Type, body: &[Goal]) -> bool {
        let columns = || self.measures.iter().filter(|measure| measure.2 == kind);
        let has = |&(pred, column, _): &(Pred, usize, Type)| {
            let mut own = body.iter().filter(|goal| goal.kind == Kind::Fact(pred));
            own.any(|goal| goal.args[column] == Arg::Var(var))
        };
        columns().next().is_none() || var.index() >= self.head.len() && columns().any(has)
    }

    /// The bit of `var` among the head's outputs, or 0.
    pub(super) fn output_bit(&self, var: Var) -> u64 {
        self.outputs & 1u64.checked_shl(var.0).unwrap_or(0)
    }

    /// Whether `var` has a value before the body runs.
    pub(super) fn is_given(&self, var: Var) -> bool {
        var.index() < self.head.len() && self.output_bit(var) == 0
    }

    fn count_values(&self, task: &Task, kind: Type) -> usize {
        let mut values = HashSet::new();
        for schema in &self.schemas {
            if let Some(column) = schema
                .slots
                .iter()
                .position(|slot| *slot == Slot::Output(kind))
            {
                values.extend(task.rows(schema.pred).map(|row| row[column]));
            }
        }
        if let Some(column) = self.head.iter().position(|own| *own == kind) {
            values.extend(task.examples.iter().map(|example| example.head[column]));
        }
        values.len()
    }

    pub(super) fn constants_of_type(&self, kind: Type) -> usize {
        self.constants.get(&kind).copied().unwrap_or(1)
    }

    fn type_named(&mut self, name: &Name) -> Type {
        Type(
            self.types
                .iter()
                .position(|known| known == name)
                .unwrap_or_else(|| {
                    self.types.push(name.clone());
                    self.types.len() - 1
                }),
        )
    }

    fn add(&mut self, mode: &Mode, task: &Task, vocabulary: &mut Vocabulary) {
        let slot = |arg: &ModeArg| match arg {
            ModeArg::Input(name) => Slot::Input(self.type_named(name)),
            ModeArg::Output(name) => Slot::Output(self.type_named(name)),
            ModeArg::Constant(_) => Slot::Constant,
            ModeArg::Fixed(term) => Slot::Fixed(vocabulary.intern(term)),
        };
        let slots: Vec<_> = mode.args.iter().map(slot).collect();
        if let Some(builtin) = Builtin::named(&mode.predicate, slots.len()) {
            let kind = match (builtin, mode.negated) {
                (_, false) => Kind::Holds(builtin),
                (Builtin::Equal, true) => Kind::DIFFER,
                (Builtin::Differ, true) => Kind::EQUAL,
                (_, true) => Kind::Fails(builtin),
            };
            let comparable = match (builtin, mode.args.last()) {
                (Builtin::Compare(_), Some(ModeArg::Fixed(term))) => term.as_number().is_some(),
                _ => true,
            };
            if let [Slot::Input(left) | Slot::Output(left), right] = slots[..]
                && comparable
                && !self.tests.contains(&Test { kind, left, right })
            {
                self.tests.push(Test { kind, left, right });
            }
            return;
        }
        let Some(pred) = vocabulary.find_predicate(&mode.predicate, slots.len()) else {
            return;
        };
        let usable = if pred == task.target {
            !task.has_interpretations() && !mode.negated && !slots.is_empty()
        } else {
            task.has_facts(pred)
        };
        if !usable {
            return;
        }
        if let Some(known) = self
            .schemas
            .iter_mut()
            .find(|known| known.pred == pred && known.slots == slots)
        {
            if mode.negated {
                known.negative = true;
            } else {
                known.positive = true;
            }
        } else {
            let mut schema = Schema {
                pred,
                slots,
                positive: !mode.negated,
                negative: mode.negated,
                recall: mode.recall.unwrap_or(usize::MAX),
                combinations: Vec::new(),
                constant_columns: Vec::new(),
                places: HashTable::new(),
            };
            schema.find_combinations(task);
            self.schemas.push(schema);
        }
    }

    /// Records the types that `goal` gives to variables that have none, if some mode allows it.
    /// A negated goal binds nothing.
    pub(super) fn place(&self, goal: &Goal, types: &mut [Option<Type>]) -> bool {
        let fits = |slot: &Slot, arg: &Arg| match (*slot, *arg) {
            (Slot::Input(kind), Arg::Var(var)) => types[var.index()] == Some(kind),
            (Slot::Output(kind), Arg::Var(var)) => match types[var.index()] {
                Some(own) => own == kind,
                None => (self.head.get(var.index()))
                    .is_none_or(|&own| own == kind && matches!(goal.kind, Kind::Fact(_))),
            },
            (Slot::Constant, Arg::Const(_)) => true,
            (Slot::Fixed(fixed), Arg::Const(value)) => fixed == value,
            _ => false,
        };
        let Some(pred) = goal.kind.pred() else {
            let allowed = |test: &Test| {
                test.kind == goal.kind
                    && [Slot::Input(test.left), test.right]
                        .iter()
                        .zip(&goal.args)
                        .all(|(slot, arg)| fits(slot, arg))
            };
            return goal.vars().all(|var| types[var.index()].is_some())
                && self.tests.iter().any(allowed);
        };
        let positive = goal.kind == Kind::Fact(pred);
        let mut schemas = self.schemas.iter().filter(|schema| {
            schema.pred == pred
                && if positive {
                    schema.positive
                } else {
                    schema.negative
                }
        });
        let Some(schema) = schemas.find(|schema| {
            schema
                .slots
                .iter()
                .zip(&goal.args)
                .all(|(slot, arg)| fits(slot, arg))
        }) else {
            return false;
        };
        for (slot, arg) in schema.slots.iter().zip(&goal.args) {
            if let (Slot::Output(kind), Arg::Var(var), true) = (slot, arg, positive) {
                types[var.index()] = Some(*kind);
            }
        }
        true
    }

    /// The most new variables that one literal can bring.
    pub(super) fn widest_output(&self, target: Pred) -> usize {
        let outputs = |schema: &Schema| {
            schema
                .slots
                .iter()
                .filter(|slot| matches!(slot, Slot::Output(_)))
                .count()
        };
        self.schemas
            .iter()
            .filter(|schema| schema.pred != target)
            .map(outputs)
            .max()
            .unwrap_or(0)
    }
}
