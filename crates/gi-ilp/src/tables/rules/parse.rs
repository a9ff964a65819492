//! A list of rules from the Prolog that `print` writes, perhaps edited.

use std::collections::VecDeque;
use std::str::FromStr;

use super::goals::{self, Parsed, atom, atoms, conjuncts};
use super::list::{Class, Rule, RuleList};
use crate::syntax::{ParseError, Parser, Term};
use crate::tables::table::ForeignKey;

impl FromStr for RuleList {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut parser = Parser::new(text);
        let Some(mut list) = parser.statement()?.as_ref().and_then(header) else {
            return Err(parser.statement_error(
                "expected `target(TABLE,COLUMN,[KEY]).`, which starts rules for tables",
            ));
        };
        let mut keys = Vec::new();
        while let Some(statement) = parser.statement()? {
            if let Some(key) = foreign_key(&statement) {
                keys.push(key);
                continue;
            }
            let rule =
                rule(&statement, &list, &keys).map_err(|cause| parser.statement_error(cause))?;
            if !rule.conditions.is_empty() {
                list.rules.push(rule);
                continue;
            }
            list.default = rule.class;
            return match parser.statement()? {
                None => Ok(list),
                Some(_) => {
                    Err(parser.statement_error("nothing may follow the rule without conditions"))
                }
            };
        }
        Err(parser.statement_error("the last rule must have no conditions"))
    }
}

fn header(term: &Term) -> Option<RuleList> {
    let ("target", [table, column, key]) = term.as_call()? else {
        return None;
    };
    let column = atom(column)?;
    Some(RuleList {
        table: atom(table)?,
        key: atoms(key).filter(|key| !key.iter().any(|name| name.eq_ignore_ascii_case(&column)))?,
        column,
        rules: Vec::new(),
        default: Class::new("", false),
    })
}

fn foreign_key(term: &Term) -> Option<ForeignKey> {
    let ("foreign_key", [child, columns, parent, parent_columns]) = term.as_call()? else {
        return None;
    };
    let key = ForeignKey {
        child: atom(child)?,
        columns: atoms(columns)?,
        parent: atom(parent)?,
        parent_columns: atoms(parent_columns)?,
    };
    (!key.columns.is_empty() && key.columns.len() == key.parent_columns.len()).then_some(key)
}

fn rule(statement: &Term, list: &RuleList, keys: &[ForeignKey]) -> Parsed<Rule> {
    let (head, mut goals) = match statement.as_call() {
        Some((":-", [head, body])) => (head, conjuncts(body)),
        _ => (statement, VecDeque::new()),
    };
    let target = list.target();
    let Some((_, [row @ Term::Var(_), class])) = head.as_call().filter(|call| call.0 == target)
    else {
        return Err(format!(
            "expected a key, or a rule for {}(Row,Class)",
            Term::atom(target)
        ));
    };
    let mut class = class;
    if let Some(("=", [variable, value])) = goals.back().and_then(|goal| goal.as_call())
        && variable == class
    {
        class = value;
        goals.pop_back();
    }
    goals.retain(|goal| **goal != Term::atom("!"));
    let class = match class {
        Term::Atom(name) => Class::new(name, false),
        Term::Int(_) | Term::Float(_) => Class::new(&class.to_string(), true),
        _ => return Err(format!("the class `{class}` is no constant")),
    };
    let conditions = goals::conditions(list, keys, row, goals)?;
    Ok(Rule { conditions, class })
}
