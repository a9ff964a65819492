//! Arithmetic on 64-bit integers and floats.

use std::cmp::Ordering;
use std::f64::consts;

use smallvec::SmallVec;

use super::halt::{Fault, Halt};
use super::heap::{Cell, Heap};
use crate::store::{Entry, Functor};
use crate::syntax::Float;

#[derive(Clone, Copy, Debug)]
pub(super) enum Number {
    Int(i64),
    Real(f64),
}

use Number::{Int, Real};

const NOT_EVALUABLE: Fault = Fault::Type("evaluable");
const UNDEFINED: Fault = Fault::Evaluation("undefined");
const ZERO_DIVISOR: Fault = Fault::Evaluation("zero_divisor");

impl Number {
    #[inline]
    pub(super) fn of(cell: Cell) -> Option<Self> {
        match cell {
            Cell::Int(number) => Some(Int(number)),
            Cell::Float(number) => Some(Real(number.get())),
            _ => None,
        }
    }

    pub(super) fn cell(self) -> Result<Cell, Fault> {
        match self {
            Int(number) => Ok(Cell::Int(number)),
            Real(number) if number.is_nan() => Err(UNDEFINED),
            Real(number) => Float::new(number)
                .map(Cell::Float)
                .ok_or_else(|| Fault::Unsupported("an infinite result".into())),
        }
    }

    fn real(self) -> f64 {
        match self {
            Int(number) => number as f64,
            Real(number) => number,
        }
    }

    #[inline]
    pub(super) fn cmp(self, other: Self) -> Ordering {
        match (self, other) {
            (Int(left), Int(right)) => left.cmp(&right),
            _ => self
                .real()
                .partial_cmp(&other.real())
                .unwrap_or(Ordering::Equal),
        }
    }
}

/// SWI-Prolog would go on with a larger integer, so a program must not catch this.
fn exact(result: Option<i64>) -> Result<Number, Fault> {
    result
        .map(Int)
        .ok_or_else(|| Fault::Unsupported("an integer that overflows 64 bits".into()))
}

fn finite(result: f64) -> Result<Number, Fault> {
    if result.is_nan() {
        Err(UNDEFINED)
    } else if result.is_infinite() {
        Err(Fault::Evaluation("float_overflow"))
    } else {
        Ok(Real(result))
    }
}

fn whole(rounded: f64) -> Result<Number, Fault> {
    exact(i64::try_from(rounded as i128).ok())
}

fn constant(name: &str) -> Result<Number, Fault> {
    Ok(match name {
        "pi" => Real(consts::PI),
        "e" => Real(consts::E),
        "inf" | "infinite" => Real(f64::INFINITY),
        "epsilon" => Real(f64::EPSILON),
        "max_integer" => Int(i64::MAX),
        "min_integer" => Int(i64::MIN),
        "random" | "random_float" | "cputime" | "realtime" => return Err(varying(name)),
        _ => return Err(NOT_EVALUABLE),
    })
}

fn varying(name: &str) -> Fault {
    Fault::Unsupported(format!("`{name}`, whose value varies,").into())
}

fn unary(name: &str, arg: Number) -> Result<Number, Fault> {
    let real = arg.real();
    match (name, arg) {
        ("+", _) | ("integer" | "round" | "truncate" | "floor" | "ceiling", Int(_)) => Ok(arg),
        ("float_integer_part", Int(_)) => Ok(arg),
        ("float_fractional_part", Int(_)) => Ok(Int(0)),
        ("-", Int(number)) => exact(number.checked_neg()),
        ("abs", Int(number)) => exact(number.checked_abs()),
        ("sign", Int(number)) => Ok(Int(number.signum())),
        ("succ", Int(number)) => exact(number.checked_add(1)),
        ("\\", Int(number)) => Ok(Int(!number)),
        ("msb", Int(number @ 1..)) => Ok(Int(number.ilog2().into())),
        ("succ" | "\\" | "msb", _) => Err(Fault::Type("integer")),
        ("-", _) => Ok(Real(-real)),
        ("sign", _) if real == 0.0 => Ok(arg),
        ("integer" | "round", _) => whole(real.round()),
        ("truncate", _) => whole(real.trunc()),
        ("floor", _) => whole(real.floor()),
        ("ceiling", _) => whole(real.ceil()),
        ("log" | "log2" | "log10", _) if real <= 0.0 => Err(UNDEFINED),
        ("random", _) => Err(varying(name)),
        _ => finite(match name {
            "abs" => real.abs(),
            "sign" => real.signum(),
            "float" => real,
            "float_integer_part" => real.trunc(),
            "float_fractional_part" => real.fract(),
            "sqrt" => real.sqrt(),
            "exp" => real.exp(),
            "log" => real.ln(),
            "log2" => real.log2(),
            "log10" => real.log10(),
            "sin" => real.sin(),
            "cos" => real.cos(),
            "tan" => real.tan(),
            "asin" => real.asin(),
            "acos" => real.acos(),
            "atan" => real.atan(),
            "sinh" => real.sinh(),
            "cosh" => real.cosh(),
            "tanh" => real.tanh(),
            "asinh" => real.asinh(),
            "acosh" => real.acosh(),
            "atanh" => real.atanh(),
            _ => return Err(NOT_EVALUABLE),
        }),
    }
}

/// `None` if the result is not an integer.
fn on_integers(name: &str, left: i64, right: i64) -> Option<Result<Number, Fault>> {
    let wide = i128::from(left);
    let narrow = |result: i128| i64::try_from(result).ok();
    let shift = |by: i64| match by {
        ..0 => Some(left >> by.unsigned_abs().min(63)),
        _ => narrow(wide << by.min(64)),
    };
    let modulo = || (wide % i128::from(right) + i128::from(right)) % i128::from(right);
    Some(exact(match name {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" if left == 0 && right == 0 => return Some(Err(UNDEFINED)),
        "/" | "//" | "mod" | "rem" | "div" if right == 0 => return Some(Err(ZERO_DIVISOR)),
        "/" if modulo() != 0 => return None,
        "/" | "//" => left.checked_div(right),
        "mod" => narrow(modulo()),
        "rem" => Some(left.wrapping_rem(right)),
        "div" => narrow((wide - modulo()) / i128::from(right)),
        "**" | "^" if left.unsigned_abs() == 1 => Some(if right % 2 == 0 { 1 } else { left }),
        "**" | "^" if right < 0 => return None,
        "**" | "^" => left.checked_pow(u32::try_from(right).unwrap_or(u32::MAX)),
        "<<" => shift(right),
        ">>" => shift(right.saturating_neg()),
        "/\\" => Some(left & right),
        "\\/" => Some(left | right),
        "xor" => Some(left ^ right),
        "gcd" => {
            let mut pair = (left.unsigned_abs(), right.unsigned_abs());
            while pair.1 != 0 {
                pair = (pair.1, pair.0 % pair.1);
            }
            narrow(pair.0.into())
        }
        _ => return None,
    }))
}

fn binary(name: &str, left: Number, right: Number) -> Result<Number, Fault> {
    if let (Int(left), Int(right)) = (left, right)
        && let Some(result) = on_integers(name, left, right)
    {
        return result;
    }
    let x = left.real();
    let y = right.real();
    finite(match name {
        "min" | "max" => {
            return Ok(match left.cmp(right) {
                Ordering::Equal if matches!(left, Real(_)) => left,
                Ordering::Equal => right,
                ordering if ordering.is_lt() == (name == "min") => left,
                _ => right,
            });
        }
        "+" => x + y,
        "-" => x - y,
        "*" => x * y,
        "/" if y == 0.0 && x != 0.0 => return Err(ZERO_DIVISOR),
        "/" => x / y,
        "**" | "^" if x == 0.0 && y < 0.0 => return Err(ZERO_DIVISOR),
        "**" | "^" => x.powf(y),
        "atan" | "atan2" => x.atan2(y),
        "copysign" => x.copysign(y),
        "log" => y.ln() / x.ln(),
        "//" | "mod" | "rem" | "div" | "<<" | ">>" | "/\\" | "\\/" | "xor" | "gcd" => {
            return Err(Fault::Type("integer"));
        }
        _ => return Err(NOT_EVALUABLE),
    })
}

impl Heap {
    /// The value of a dereferenced expression.
    #[inline]
    pub(super) fn evaluate(&mut self, expression: Cell) -> Result<Number, Halt> {
        match Number::of(expression) {
            Some(number) => Ok(number),
            None => self.evaluate_compound(expression),
        }
    }

    fn evaluate_compound(&mut self, expression: Cell) -> Result<Number, Halt> {
        let mut values: SmallVec<[Number; 8]> = SmallVec::new();
        // An operation comes off the stack twice: before its operands, and after them.
        let mut stack: SmallVec<[(Cell, bool); 8]> = SmallVec::new();
        stack.push((expression, false));
        while let Some((cell, after)) = stack.pop() {
            self.step(stack.len())?;
            let name = || self.name(cell).ok_or(NOT_EVALUABLE);
            let value = match self.functor(cell) {
                None => match Number::of(cell) {
                    Some(number) => number,
                    None if cell.is_var() => return Err(Fault::Instantiation.into()),
                    None => constant(name()?)?,
                },
                // A list of one number is that number.
                Some(Functor::Cons) => Number::of(self.arg(cell, 0))
                    .filter(|number| matches!(number, Int(0..)))
                    .filter(|_| self.entry(self.arg(cell, 1)) == Some(&Entry::Nil))
                    .ok_or(NOT_EVALUABLE)?,
                Some(_) if !after => {
                    stack.push((cell, true));
                    stack.extend(self.args(cell).into_iter().rev().map(|arg| (arg, false)));
                    continue;
                }
                Some(functor) => {
                    let start = values.len() - self.arity(functor);
                    let result = match values[start..] {
                        [arg] => unary(name()?, arg),
                        [left, right] => binary(name()?, left, right),
                        _ => Err(NOT_EVALUABLE),
                    };
                    values.truncate(start);
                    result?
                }
            };
            values.push(value);
        }
        Ok(values[0])
    }
}
