//! Integer arithmetic straight from a clause's code, which builds no term and looks up no name.

use super::code::Pattern;
use super::halt::Halt;
use super::heap::{Cell, Heap};
use crate::store::{Functor, Vocabulary};
use crate::syntax::{Builtin, Comparison};

#[derive(Clone, Debug)]
pub(super) enum Expression {
    Int(i64),
    Var(u32),
    Apply(fn(i64, i64) -> Option<i64>, Box<[Expression; 2]>),
}

/// A goal that is decided at once if its variables are integers and nothing overflows.
#[derive(Clone, Debug)]
pub(super) enum Shortcut {
    Is(u32, Expression),
    Compare(Comparison, Expression, Expression),
}

impl Expression {
    fn new(pattern: &Pattern, vocabulary: &Vocabulary) -> Option<Self> {
        let (pred, left, right) = match pattern {
            Pattern::Constant(Cell::Int(number)) => return Some(Self::Int(*number)),
            Pattern::Var(var) => return Some(Self::Var(*var)),
            Pattern::Struct(Functor::Named(pred), args) if args.len() == 2 => {
                (*pred, &args[0], &args[1])
            }
            _ => return None,
        };
        let operation: fn(i64, i64) -> Option<i64> = match &*vocabulary.signature(pred).0 {
            "+" => i64::checked_add,
            "-" => i64::checked_sub,
            "*" => i64::checked_mul,
            "//" => i64::checked_div,
            "mod" => |left, right| (right > 0).then(|| left.rem_euclid(right)),
            _ => return None,
        };
        let operands = [Self::new(left, vocabulary)?, Self::new(right, vocabulary)?];
        Some(Self::Apply(operation, Box::new(operands)))
    }

    fn value(&self, heap: &Heap, base: u32) -> Option<i64> {
        match self {
            Self::Int(number) => Some(*number),
            Self::Var(var) => match heap.deref(Cell::Var(base + var)) {
                Cell::Int(number) => Some(number),
                _ => None,
            },
            Self::Apply(operation, operands) => operation(
                operands[0].value(heap, base)?,
                operands[1].value(heap, base)?,
            ),
        }
    }
}

impl Shortcut {
    pub(super) fn new(name: &str, args: &[Pattern], vocabulary: &Vocabulary) -> Option<Self> {
        let expression = |pattern| Expression::new(pattern, vocabulary);
        match (name, Builtin::named(name, args.len()), args) {
            ("is", _, [Pattern::Var(var), right]) => Some(Self::Is(*var, expression(right)?)),
            (_, Some(Builtin::Compare(comparison)), [left, right]) => Some(Self::Compare(
                comparison,
                expression(left)?,
                expression(right)?,
            )),
            _ => None,
        }
    }

    /// Whether the goal succeeds, or `None` if it has to be called.
    #[inline]
    pub(super) fn decide(&self, heap: &mut Heap, base: u32) -> Result<Option<bool>, Halt> {
        heap.gauge.spend(1)?;
        match self {
            Self::Is(var, right) => {
                let value = right.value(heap, base).map(Cell::Int);
                value
                    .map(|value| heap.unify(Cell::Var(base + var), value))
                    .transpose()
            }
            Self::Compare(comparison, left, right) => {
                let values = left.value(heap, base).zip(right.value(heap, base));
                Ok(values.map(|(left, right)| comparison.holds(left.cmp(&right))))
            }
        }
    }
}
