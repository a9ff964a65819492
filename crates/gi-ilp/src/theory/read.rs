//! A theory from Prolog text.

use std::collections::BTreeSet;
use std::str::FromStr;

use super::Theory;
use crate::syntax::{Clause, ParseError, Parser};
use crate::task::indicators;

impl FromStr for Theory {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut parser = Parser::new(text);
        let mut clauses = Vec::new();
        let mut tables = BTreeSet::new();
        while let Some(term) = parser.statement()? {
            if let Some((":-" | "?-", [directive])) = term.as_call() {
                if let Some(("table", [predicates])) = directive.as_call() {
                    tables.extend(indicators(predicates).into_iter().flatten());
                }
            } else {
                let clause = Clause::of_any_goals(term);
                clauses.push(clause.map_err(|error| parser.statement_error(error))?);
            }
        }
        // Tables could change what a program with cuts or arithmetic means, so it has only its own.
        let mut goals = clauses.iter().flat_map(|clause| &clause.body);
        let is_program = goals.any(|goal| goal.is_procedural());
        Ok(Self {
            declared_tables: is_program.then_some(tables),
            ..Self::new(clauses)
        })
    }
}
