//! Background knowledge as Prolog text.

use super::builder::denial;
use super::directives::{Reading, Request, conjuncts};
use super::{Task, TaskBuilder, TaskError};
use crate::prolog::translate_grammar_rule;
use crate::syntax::{Clause, ClauseError, Literal, Parser, Term};

/// Does what a text asks of whoever can read files.
pub(super) type Obey<'a> = &'a mut dyn FnMut(&mut TaskBuilder, Request) -> Result<(), TaskError>;

impl Task {
    /// A task from three Prolog texts, as Aleph's `.b`, `.f` and `.n` files have them.
    pub fn parse(background: &str, positives: &str, negatives: &str) -> Result<Self, TaskError> {
        let mut builder = Self::builder();
        builder
            .parse_background(background)?
            .parse_examples(positives, true)?
            .parse_examples(negatives, false)?;
        builder.build()
    }
}

impl TaskBuilder {
    /// Adds Prolog text to the background. Aleph's `modeh`, `modeb`, `determination` and main `set`
    /// directives go to the bias.
    pub fn parse_background(&mut self, text: &str) -> Result<&mut Self, TaskError> {
        self.read_program(text, "", &mut |builder, request| {
            if let Request::Include(file) = request {
                builder.warn(format!(
                    "`{file}` is not included, because the background was not read from a file"
                ));
            }
            Ok(())
        })?;
        Ok(self)
    }

    /// Reads facts, rules and directives. `source` starts each message about them.
    pub(super) fn read_program(
        &mut self,
        text: &str,
        source: &str,
        obey: Obey<'_>,
    ) -> Result<(), TaskError> {
        let mut parser = self.parser(text);
        let mut reading = Reading::default();
        while let Some(term) = parser.statement()? {
            let Some((":-" | "?-", [goals])) = term.as_call() else {
                if !reading.is_skipping() {
                    self.read_clause(term, reading.label, source, &mut parser)
                        .map_err(|error| parser.statement_error(error))?;
                }
                continue;
            };
            for goal in conjuncts(goals) {
                if self.directive(goal, &mut reading).is_none() {
                    self.ignore(goal, source, &mut parser);
                }
                for request in reading.requests.drain(..) {
                    obey(self, request)?;
                }
            }
            parser.operators.clone_from(&self.operators);
        }
        if reading.is_skipping() {
            let cause = "the text ends inside an `:- if`, which needs its `:- endif`";
            return Err(parser.statement_error(cause).into());
        }
        Ok(())
    }

    fn ignore(&mut self, goal: &Term, source: &str, parser: &mut Parser<'_>) {
        let line = parser.line();
        let warning = format!(
            "{source}line {line}: the directive `{}` is ignored",
            parser.excerpt()
        );
        match denial(goal) {
            Some(atom) => self.denials.push((atom, warning)),
            None => self
                .warnings
                .push_like(goal.as_call().map_or("", |call| call.0), warning),
        }
    }

    /// With a `label`, the clause is an example.
    fn read_clause(
        &mut self,
        term: Term,
        label: Option<bool>,
        source: &str,
        parser: &mut Parser<'_>,
    ) -> Result<(), ClauseError> {
        if let Some(positive) = label {
            self.example(&Clause::from_term(term)?, positive);
            return Ok(());
        }
        let (mut head, body) = match term {
            Term::Compound(name, mut parts) if &*name == ":-" && parts.len() == 2 => {
                (parts.remove(0), parts)
            }
            Term::Compound(name, parts) if &*name == "-->" && parts.len() == 2 => {
                let (head, body) = translate_grammar_rule(&parts[0], &parts[1])
                    .ok_or_else(|| ClauseError::Head(parts[0].to_string()))?;
                (head, vec![body])
            }
            fact => (fact, Vec::new()),
        };
        if let Some((":", [Term::Atom(_module), inner])) = head.as_call() {
            head = inner.clone();
        }
        let head = Literal::from_term(head)?;
        let is_reserved = head.is_filter() || !head.is_supported();
        if body.is_empty() && is_reserved {
            return Err(ClauseError::Head(head.to_string()));
        }
        if body.is_empty() && head.is_ground() {
            self.facts.add_literal(&mut self.vocabulary, &head);
            return Ok(());
        }
        let origin = format!("{source}line {}", parser.line());
        if is_reserved {
            let warning = format!(
                "{origin}: `{}` is ignored, because its head is built in",
                parser.excerpt()
            );
            self.warnings.push_like(&head.predicate, warning);
        } else {
            self.add_rule(&head.predicate, &head.args, body, origin);
        }
        Ok(())
    }
}
