//! Popper's `exs.pl`, `bk.pl` and `bias.pl`.

mod asp;
mod constraints;
mod declarations;
mod ground;
mod tokens;

use std::path::Path;

use self::declarations::Indicator;
use super::source::with_text;
use crate::syntax::{Clause, Term};
use crate::task::{TaskBuilder, TaskError};

/// The most undefined predicates that a warning names.
const MAX_NAMED: usize = 5;

pub(super) fn read(builder: &mut TaskBuilder, folder: &Path) -> Result<(), TaskError> {
    builder.consult_if_present(&folder.join("bk.pl"))?;
    with_text(&folder.join("exs.pl"), |text| read_examples(builder, text))?;
    let path = folder.join("bias.pl");
    let target = builder
        .examples
        .first()
        .and_then(|(example, _)| example.head.as_ref())
        .map(|head| builder.vocabulary.signature(head.0).clone());
    let Some(target) = target.filter(|_| path.exists()) else {
        return Ok(());
    };
    let ignored = with_text(&path, |text| {
        declarations::read(text, &target, &mut builder.bias)
    })?;
    for (line, cause) in ignored {
        builder.warn(format!("{}: line {line}: {cause}", path.display()));
    }
    if let Some(names) = undefined(builder) {
        builder.warn(format!(
            "{}: body_pred names {names}, which the background does not define",
            path.display()
        ));
    }
    Ok(())
}

fn read_examples(builder: &mut TaskBuilder, text: &str) -> Result<(), TaskError> {
    let text = without_headings(text);
    let mut parser = builder.parser(&text);
    while let Some(term) = parser.statement()? {
        match term.as_call() {
            Some((":-", [_])) => {}
            Some((label @ ("pos" | "neg"), [atom])) => {
                let example = Clause::from_term(atom.clone())
                    .map_err(|error| parser.statement_error(error))?;
                builder.example(&example, label == "pos");
            }
            _ => {
                return Err(parser
                    .statement_error("expected pos(ATOM). or neg(ATOM).")
                    .into());
            }
        }
    }
    Ok(())
}

/// No example starts with `#`, so a line that does, such as `#T1`, is meant as a comment.
fn without_headings(text: &str) -> String {
    let text = text.replace("\n#", "\n%");
    match text.strip_prefix('#') {
        Some(rest) => format!("%{rest}"),
        None => text,
    }
}

/// The declared predicates that have no fact or rule, as a list for a sentence.
fn undefined(builder: &mut TaskBuilder) -> Option<String> {
    let defined = builder.defined();
    let is_undefined = |(name, arity): &&Indicator| {
        let pred = builder.vocabulary.find_predicate(name, *arity);
        !pred.is_some_and(|pred| defined.contains(&pred) || builder.in_library(pred))
    };
    let undefined: Vec<_> = builder
        .bias
        .predicates
        .iter()
        .filter(is_undefined)
        .collect();
    let named: Vec<_> = undefined
        .iter()
        .take(MAX_NAMED)
        .map(|(name, arity)| format!("{}/{arity}", Term::Atom(name.clone())))
        .collect();
    match undefined.len() - named.len() {
        _ if named.is_empty() => None,
        0 => Some(named.join(", ")),
        more => Some(format!("{} and {more} more", named.join(", "))),
    }
}
