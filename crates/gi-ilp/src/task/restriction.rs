//! Conditions on whole clauses, beyond what modes say of single literals.

use crate::syntax::Name;

/// A condition that each learned clause of the target must meet. Popper's constraints are read as these.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Restriction {
    /// The head's argument at this position, if it is a variable, is in the body too.
    UsesArgument(usize),
    /// The number of variables of one type lies between two bounds.
    Variables {
        /// The type.
        kind: Name,
        /// The fewest.
        least: usize,
        /// The most.
        most: usize,
    },
    /// A body has a limited number of literals of one predicate.
    Literals {
        /// The predicate's name.
        predicate: Name,
        /// The most.
        most: usize,
    },
    /// No literal fits all the parts that are given.
    NoLiteral {
        /// The clause's place in a recursive program, from 0, with base cases first. In any other
        /// program every clause has the place 0.
        clause: Option<usize>,
        /// The predicate's name.
        predicate: Option<Name>,
        /// Its arity.
        arity: Option<usize>,
    },
    /// No literal of one predicate has these arguments.
    NoArguments {
        /// The predicate's name.
        predicate: Name,
        /// Each a position in the head, or `None` for anything that is not in the head.
        args: Vec<Option<usize>>,
    },
}
