//! The ways to call a language's predicates.

use crate::learn::programs::body::{Mask, Symbol, first};
use crate::learn::programs::language::Language;
use crate::learn::programs::predicate::Source;

/// A predicate, called one way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Function {
    pub symbol: Symbol,
    pub inputs: Mask,
    /// Whether the call breaks the predicate's mode. It may then give only the head's output, which an
    /// example binds, as in `times(B,Output,F)`.
    pub is_inverse: bool,
}

/// Equations go first, since they are written into the head.
pub(super) fn tests(language: &Language<'_>) -> Vec<Function> {
    let mut tests: Vec<_> = language.symbols().collect();
    tests.retain(|(_, own)| own.source != Source::Target && matches!(own.arity(), 1 | 2));
    tests.sort_by_key(|(_, own)| !own.is_equation());
    let tests = tests.into_iter().map(|(symbol, own)| Function {
        symbol,
        inputs: first(own.arity()),
        is_inverse: false,
    });
    tests.collect()
}

/// The ways to call the predicates so that they may have one answer.
pub(super) fn functions(language: &Language<'_>) -> Vec<Function> {
    let output = language
        .head
        .get(language.outputs.trailing_zeros() as usize);
    let mut functions: Vec<Function> = Vec::new();
    let mut inverses = Vec::new();
    for (symbol, predicate) in language.symbols().filter(|(_, own)| !own.negated) {
        let all = first(predicate.arity());
        let function = |inputs, is_inverse| Function {
            symbol,
            inputs,
            is_inverse,
        };
        match predicate.inputs {
            0 if predicate.arity() == 1 => functions.push(function(0, false)),
            0 => functions.extend((1..all).map(|inputs| function(inputs, false))),
            inputs if inputs == all => {}
            inputs => {
                functions.push(function(inputs, false));
                if matches!(predicate.source, Source::Stored(_)) {
                    let fit =
                        (0..predicate.arity()).filter(|&at| predicate.kinds.get(at) == output);
                    inverses.extend(fit.map(|at| function(all & !(1 << at), true)));
                }
            }
        }
    }
    for inverse in inverses {
        let source = |function: &Function| &language.predicate(function.symbol).source;
        let is_same =
            |other: &Function| source(other) == source(&inverse) && other.inputs == inverse.inputs;
        if !functions.iter().any(is_same) {
            functions.push(inverse);
        }
    }
    functions
}
