//! A partial substitution that can be taken back, and what goals mean under it.

use crate::query::{Arg, Goal, Kind, Plan, Var};
use crate::store::{Functor, Tuple, Value, Vocabulary};
use crate::syntax::Builtin;

#[derive(Clone, Debug, Default)]
pub(super) struct Binding {
    pub values: Vec<Value>,
    /// The variables that have values, in the order that they got them.
    pub trail: Vec<Var>,
}

impl Binding {
    /// Starts afresh with the head's values, if they fit the head.
    #[inline]
    pub(super) fn reset(&mut self, plan: &Plan, head: &[Value]) -> bool {
        self.bind_head(plan.assigned.len(), &plan.head, head) && self.is_injective(plan, 0)
    }

    /// Starts afresh with `vars` variables, and makes `head` equal `values`.
    #[inline]
    pub(super) fn bind_head(&mut self, vars: usize, head: &[Arg], values: &[Value]) -> bool {
        self.values.clear();
        self.values.resize(vars, Value::UNBOUND);
        self.trail.clear();
        head.len() == values.len() && self.unify(head, values)
    }

    /// Makes `args` equal `row`. After a failure the caller undoes what was bound.
    #[inline]
    pub(super) fn unify(&mut self, args: &[Arg], row: &[Value]) -> bool {
        args.iter()
            .zip(row)
            .all(|(&arg, &value)| match (arg, arg.value(&self.values)) {
                (Arg::Var(var), Value::UNBOUND) => {
                    self.values[var.index()] = value;
                    self.trail.push(var);
                    true
                }
                (_, known) => known == value,
            })
    }

    /// Whether `args` could be made to equal `row`.
    #[inline]
    pub(super) fn fits(&mut self, args: &[Arg], row: &[Value]) -> bool {
        let mark = self.trail.len();
        let fits = self.unify(args, row);
        self.undo(mark);
        fits
    }

    #[inline]
    pub(super) fn undo(&mut self, mark: usize) {
        self.trail[mark..]
            .iter()
            .for_each(|var| self.values[var.index()] = Value::UNBOUND);
        self.trail.truncate(mark);
    }

    /// The values of `args`, with [`Value::UNBOUND`] for the open ones.
    #[inline]
    pub(super) fn key(&self, args: &[Arg], key: &mut Vec<Value>) {
        key.clear();
        key.extend(args.iter().map(|arg| arg.value(&self.values)));
    }

    /// Whether the variables bound since `mark` respect object identity, if the plan asks for it.
    #[inline]
    pub(super) fn is_injective(&self, plan: &Plan, mark: usize) -> bool {
        let Some(injection) = &plan.injection else {
            return true;
        };
        let named = &self.values[..injection.vars];
        self.trail[mark..]
            .iter()
            .filter_map(|var| named.get(var.index()))
            .all(|value| {
                injection.constants.binary_search(value).is_err()
                    && named.iter().filter(|&other| other == value).count() == 1
            })
    }

    /// Whether a filter has all the values that it needs.
    pub(super) fn is_ready(&self, plan: &Plan, goal: &Goal) -> bool {
        goal.vars()
            .all(|var| self.values[var.index()] != Value::UNBOUND || !plan.assigned[var.index()])
    }

    /// Applies a goal that reads no relation, binding what it determines. `None` if it must wait.
    pub(super) fn apply(&mut self, vocabulary: &Vocabulary, goal: &Goal) -> Option<bool> {
        let known =
            |arg: &Arg| Some(arg.value(&self.values)).filter(|&value| value != Value::UNBOUND);
        let first = known(goal.args.first()?);
        let last = known(goal.args.last()?);
        match goal.kind {
            Kind::EQUAL => Some(self.unify(&goal.args, &[first.or(last)?; 2])),
            Kind::Holds(builtin) => Some(holds(vocabulary, builtin, first?, last?)),
            Kind::Fails(builtin) => Some(!holds(vocabulary, builtin, first?, last?)),
            Kind::Unpack(functor) => match first {
                Some(whole) => Some(
                    vocabulary
                        .parts(whole, functor)
                        .is_some_and(|parts| self.unify(&goal.args[1..], parts)),
                ),
                None => {
                    let parts = goal.args[1..]
                        .iter()
                        .map(known)
                        .collect::<Option<Tuple>>()?;
                    Some(self.pack(vocabulary, functor, parts, goal.args[0]))
                }
            },
            Kind::Fact(_) | Kind::Absent(_) => None,
        }
    }

    /// A term that was never interned is in no fact, so failing to find it is a proof.
    fn pack(
        &mut self,
        vocabulary: &Vocabulary,
        functor: Functor,
        parts: Tuple,
        whole: Arg,
    ) -> bool {
        vocabulary
            .find_compound(functor, parts)
            .is_some_and(|value| self.unify(&[whole], &[value]))
    }
}

/// Whether a built-in holds between two values. A unary one gets its value twice.
pub(crate) fn holds(vocabulary: &Vocabulary, builtin: Builtin, left: Value, right: Value) -> bool {
    match builtin {
        Builtin::Equal => left == right,
        Builtin::Differ => left != right,
        Builtin::Number => vocabulary.number(left).is_some(),
        Builtin::Compare(comparison) => vocabulary
            .compare(left, right)
            .is_some_and(|order| comparison.holds(order)),
    }
}
