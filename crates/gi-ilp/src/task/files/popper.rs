//! Popper's `exs.pl`, `bk.pl` and `bias.pl`.

use std::path::Path;

use hashbrown::HashMap;

use super::source::with_text;
use crate::syntax::{Clause, Name, Parser, Term};
use crate::task::program::{members, whole_number};
use crate::task::{Bias, Mode, ModeArg, TaskBuilder, TaskError};

pub(super) fn read(builder: &mut TaskBuilder, folder: &Path) -> Result<(), TaskError> {
    builder.consult_if_present(&folder.join("bk.pl"))?;
    with_text(&folder.join("exs.pl"), |text| read_examples(builder, text))?;
    let path = folder.join("bias.pl");
    let target = builder
        .examples
        .first()
        .and_then(|(example, _)| example.head.as_ref())
        .map(|head| head.0);
    if let Some(target) = target.filter(|_| path.exists()) {
        let mut declarations = Declarations::default();
        for (line, cause) in with_text(&path, |text| declarations.read(text, &mut builder.bias))? {
            builder.warn(format!("{}: line {line}: {cause}", path.display()));
        }
        declarations.apply(builder.vocabulary.signature(target), &mut builder.bias);
    }
    Ok(())
}

fn read_examples(builder: &mut TaskBuilder, text: &str) -> Result<(), TaskError> {
    let mut parser = Parser::new(text);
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

/// Declarations of wider predicates are mistakes, and their modes would fill the memory.
const MAX_ARITY: usize = 255;

type Indicator = (Name, usize);

#[derive(Debug, Default)]
struct Declarations {
    body: Vec<Indicator>,
    types: HashMap<Indicator, Vec<Name>>,
    directions: HashMap<Indicator, Vec<Name>>,
}

impl Declarations {
    /// Returns the lines that were ignored, and why.
    fn read(&mut self, text: &str, bias: &mut Bias) -> Result<Vec<(usize, String)>, TaskError> {
        let mut parser = Parser::new(text);
        let mut ignored = Vec::new();
        loop {
            let mut ahead = parser.scanner;
            ahead.skip_layout();
            let rest = ahead.statement_text();
            // The file is an answer-set program, whose rules need not be Prolog.
            if rest.contains(":-") || rest.starts_with('#') {
                parser.skip_statement();
                ignored.push((
                    parser.line(),
                    "a rule or constraint on the hypotheses is ignored".to_owned(),
                ));
            } else if let Some(term) = parser.statement()? {
                if self.declare(&term, bias).is_none() {
                    ignored.push((parser.line(), format!("`{term}` is ignored")));
                }
            } else {
                return Ok(ignored);
            }
        }
    }

    fn declare(&mut self, term: &Term, bias: &mut Bias) -> Option<()> {
        match term.as_call()? {
            ("head_pred", [_, _]) => {}
            ("body_pred", [Term::Atom(name), arity]) => {
                self.body.push((name.clone(), whole_number(arity)?))
            }
            (table @ ("type" | "direction"), [Term::Atom(name), tuple]) => {
                let items: Vec<Name> = members(tuple)
                    .iter()
                    .map(|item| item.to_string().into())
                    .collect();
                let predicate = (name.clone(), items.len());
                if table == "type" {
                    self.types.insert(predicate, items);
                } else {
                    self.directions.insert(predicate, items);
                }
            }
            ("max_vars", [limit]) => bias.max_variables = Some(whole_number(limit)?),
            ("max_body", [limit]) => bias.max_literals = Some(whole_number(limit)?),
            ("max_clauses", [limit]) => bias.max_clauses = Some(whole_number(limit)?),
            ("enable_recursion", []) => bias.recursion = true,
            ("enable_negation", []) => bias.negation = true,
            _ => return None,
        }
        Some(())
    }

    /// Turns the declarations into modes. With neither types nor directions they are left to be inferred.
    fn apply(mut self, target: &Indicator, bias: &mut Bias) {
        bias.recursion |= self.body.contains(target);
        bias.predicates.clone_from(&self.body);
        bias.inequality = true;
        if bias.recursion && !self.body.contains(target) {
            self.body.push(target.clone());
        }
        let typed = self
            .body
            .iter()
            .chain([target])
            .all(|predicate| predicate.1 == 0 || self.types.contains_key(predicate));
        if !typed && self.directions.is_empty() {
            return;
        }
        let kind = |predicate: &Indicator, at: usize| {
            if typed {
                self.types[predicate][at].clone()
            } else {
                "any".into()
            }
        };
        bias.head = (0..target.1).map(|at| kind(target, at)).collect();
        for predicate in self
            .body
            .iter()
            .filter(|predicate| predicate.1 <= MAX_ARITY)
        {
            let is_input = |at: usize| {
                self.directions
                    .get(predicate)
                    .is_some_and(|directions| &*directions[at] == "in")
            };
            let arg = |at| {
                if is_input(at) {
                    ModeArg::Input(kind(predicate, at))
                } else {
                    ModeArg::Output(kind(predicate, at))
                }
            };
            bias.modes
                .push(Mode::new(predicate.0.clone(), (0..predicate.1).map(arg)));
        }
    }
}
