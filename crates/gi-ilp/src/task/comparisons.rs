//! Aleph's names for comparisons.

use crate::syntax::Literal;

/// `gteq` and `lteq`, which Aleph's users define for themselves, as the comparisons they stand for.
pub(crate) fn with_comparisons(literal: Literal) -> Literal {
    match (&*literal.predicate, literal.args.len()) {
        ("gteq", 2) => Literal {
            predicate: ">=".into(),
            ..literal
        },
        ("lteq", 2) => Literal {
            predicate: "=<".into(),
            ..literal
        },
        _ => literal,
    }
}
