//! What a `bias.pl` declares, as a [`Bias`].

use hashbrown::{HashMap, HashSet};

use super::asp::{Condition, Statement, TUPLE, members};
use super::constraints::{is_about_hypotheses, restrictions};
use super::ground::{Model, name, split_dependent};
use super::tokens::{Token, fault, sentences};
use crate::syntax::{Name, Term};
use crate::task::directives::whole_number;
use crate::task::{Bias, Mode, ModeArg, Restriction, TaskError};

/// Declarations of wider predicates are mistakes, and their modes would fill the memory.
const MAX_ARITY: usize = 255;
/// The most modes that a predicate without a type gets among predicates that have one.
const MAX_TYPINGS: usize = 256;
/// The most tuples of variables that `vars/2` is given for one arity.
const MAX_TUPLES: usize = 20_000;
const UNTYPED: &str = "any";
const NOT_OBEYED: &str = "a rule or constraint of this form is not obeyed";

pub(super) type Indicator = (Name, usize);

#[derive(Debug, Default)]
struct Declarations {
    body: Vec<Indicator>,
    types: HashMap<Indicator, Vec<Name>>,
    /// For each argument, whether it is an input.
    directions: HashMap<Indicator, Vec<bool>>,
    non_datalog: bool,
}

/// Reads `text` into `bias`. Returns the lines that have no effect, and why.
pub(super) fn read(
    text: &str,
    target: &Indicator,
    bias: &mut Bias,
) -> Result<Vec<(usize, String)>, TaskError> {
    let mut ignored = Vec::new();
    let statements = statements(text, &mut ignored)?;
    let (rules, constraints): (Vec<_>, Vec<_>) =
        statements.iter().partition(|rule| rule.head.is_some());
    let (open, rules) = split_dependent(&rules, |rule| rule.body.iter().any(is_about_hypotheses));
    let (on_tuples, rules) = split_dependent(&rules, |rule| calls(rule).any(|name| name == "vars"));

    let mut model = Model::default();
    let mut unused = model.saturate(rules)?;
    if !on_tuples.is_empty() {
        add_variable_tuples(&mut model, target.1);
        unused.extend(model.saturate(on_tuples)?);
    }
    for constraint in constraints {
        match restrictions(constraint, &model) {
            Some(found) => bias.restrictions.extend(found),
            None => unused.push(constraint),
        }
    }
    let unused = unused.iter().chain(&open);
    ignored.extend(unused.map(|rule| (rule.line, NOT_OBEYED.to_owned())));

    let called: HashSet<_> = statements.iter().flat_map(calls).chain(["vars"]).collect();
    let mut declarations = Declarations::default();
    let mut named = HashSet::new();
    for (atom, line) in model.atoms() {
        let is_helper = name(atom).is_some_and(|name| called.contains(name));
        if declarations.declare(atom, target, bias).is_none()
            && !is_helper
            && named.insert(name(atom))
        {
            ignored.push((*line, format!("`{}` is ignored", name(atom).unwrap_or(""))));
        }
    }
    declarations.apply(target, bias);
    ignored.sort();
    Ok(ignored)
}

fn statements(text: &str, ignored: &mut Vec<(usize, String)>) -> Result<Vec<Statement>, TaskError> {
    let mut statements = Vec::new();
    for sentence in sentences(text)? {
        let is_rule = |token: &Token<'_>| matches!(token, Token::Sign(":-" | ":~" | "{"));
        match (Statement::parse(&sentence), sentence.tokens[0]) {
            (Some(statement), _) => statements.push(statement),
            (None, Token::Sign("#defined" | "#show")) => {}
            (None, Token::Sign(directive)) if directive.starts_with('#') => {
                ignored.push((sentence.line, format!("`{directive}` is ignored")));
            }
            _ if sentence.tokens.iter().any(is_rule) => {
                ignored.push((sentence.line, NOT_OBEYED.to_owned()));
            }
            _ => {
                let cause = "expected a declaration such as `body_pred(parent,2).`; \
                             is a bracket or a full stop missing?";
                return Err(fault(sentence.line, cause));
            }
        }
    }
    Ok(statements)
}

fn calls(rule: &Statement) -> impl Iterator<Item = &str> {
    rule.body.iter().filter_map(|condition| match condition {
        Condition::Holds(atom) | Condition::Fails(atom) => name(atom),
        _ => None,
    })
}

/// Popper's `vars(Arity,Tuple)`. It numbers a clause's variables from 0, the head's first.
fn add_variable_tuples(model: &mut Model, head_arity: usize) {
    let arities = model.named("body_pred");
    let arities = arities.filter_map(|args| whole_number(args.last()?));
    let widest = arities.max().unwrap_or(0).max(head_arity).min(MAX_ARITY);
    let mut tuples = vec![Vec::new()];
    for arity in 1..=widest {
        let longer = tuples.iter().flat_map(|tuple: &Vec<Term>| {
            let variables = (0..head_arity + widest).map(|at| Term::Int(at as i64));
            let unused = variables.filter(|variable| !tuple.contains(variable));
            unused.map(|variable| [tuple.clone(), vec![variable]].concat())
        });
        tuples = longer.take(MAX_TUPLES).collect();
        for tuple in &tuples {
            let tuple = match &tuple[..] {
                [only] => only.clone(),
                _ => Term::compound(TUPLE, tuple.clone()),
            };
            model.insert(Term::compound("vars", [Term::Int(arity as i64), tuple]), 0);
        }
        if tuples.len() == MAX_TUPLES {
            break;
        }
    }
}

impl Declarations {
    /// `None` if `atom` is no declaration.
    fn declare(&mut self, atom: &Term, target: &Indicator, bias: &mut Bias) -> Option<()> {
        match atom.as_call()? {
            ("head_pred", [_, _]) => {}
            ("body_pred", [Term::Atom(name), arity]) => {
                let arity = whole_number(arity).filter(|&arity| arity <= MAX_ARITY)?;
                self.body.push((name.clone(), arity));
            }
            ("type", [Term::Atom(name), tuple]) => {
                let kinds = members(tuple).iter().map(|kind| kind.to_string().into());
                let predicate = (name.clone(), kinds.len());
                self.types.insert(predicate, kinds.collect());
            }
            ("direction", [Term::Atom(name), tuple]) => {
                let inputs = members(tuple).iter().map(|way| *way == Term::atom("in"));
                let predicate = (name.clone(), inputs.len());
                self.directions.insert(predicate, inputs.collect());
            }
            ("bad_body", [Term::Atom(predicate), .., tuple]) => {
                let in_head = |variable| whole_number(variable).filter(|&at| at < target.1);
                let restriction = Restriction::NoArguments {
                    predicate: predicate.clone(),
                    args: members(tuple).iter().map(in_head).collect(),
                };
                if !bias.restrictions.contains(&restriction) {
                    bias.restrictions.push(restriction);
                }
            }
            ("max_vars", [limit]) => bias.max_variables = Some(whole_number(limit)?),
            ("max_body", [limit]) => bias.max_literals = Some(whole_number(limit)?),
            ("max_clauses", [limit]) => bias.max_clauses = Some(whole_number(limit)?),
            ("enable_recursion", []) => bias.recursion = true,
            ("enable_negation", []) => bias.negation = true,
            ("enable_pi", []) => bias.invention = true,
            ("non_datalog", []) => self.non_datalog = true,
            // Since Popper 5, as here, a variable may always stand alone.
            ("allow_singletons", []) => {}
            _ => return None,
        }
        Some(())
    }

    /// Turns the declarations into modes. With no `body_pred` they are left to be inferred.
    fn apply(mut self, target: &Indicator, bias: &mut Bias) {
        if self.body.is_empty() {
            return;
        }
        bias.recursion |= self.body.contains(target);
        bias.predicates.clone_from(&self.body);
        if bias.recursion && !self.body.contains(target) {
            self.body.push(target.clone());
        }
        if !self.non_datalog {
            // An input has its value without the body, as the list has in `take(_,0,[])`.
            let is_input = |at: usize| self.directions.get(target).is_some_and(|inputs| inputs[at]);
            let used = (0..target.1).filter(|&at| !is_input(at));
            bias.restrictions
                .extend(used.map(Restriction::UsesArgument));
        }
        let directions = self.directions.get(target).into_iter().flatten();
        let outputs = directions.enumerate().filter(|(_, is_input)| !**is_input);
        bias.outputs = outputs.map(|(at, _)| at).collect();

        let mut kinds: Vec<Name> = self.types.values().flatten().cloned().collect();
        kinds.sort();
        kinds.dedup();
        let can_be_typed = |predicate: &Indicator| {
            self.types.contains_key(predicate)
                || kinds.len().saturating_pow(predicate.1 as u32) <= MAX_TYPINGS
        };
        if !(self.types.contains_key(target) && self.body.iter().all(can_be_typed)) {
            self.types.clear();
            kinds = vec![UNTYPED.into()];
        }
        bias.head = self.typings(target, &kinds).concat();
        for predicate in &self.body {
            let directions = self.directions.get(predicate);
            let arg = |(at, kind): (usize, Name)| match directions {
                Some(inputs) if inputs[at] => ModeArg::Input(kind),
                _ => ModeArg::Output(kind),
            };
            for typing in self.typings(predicate, &kinds) {
                let args = typing.into_iter().enumerate().map(arg);
                bias.modes.push(Mode::new(predicate.0.clone(), args));
            }
        }
    }

    /// The declared types of `predicate`, or else every choice from `kinds`.
    fn typings(&self, predicate: &Indicator, kinds: &[Name]) -> Vec<Vec<Name>> {
        if let Some(declared) = self.types.get(predicate) {
            return vec![declared.clone()];
        }
        (0..predicate.1).fold(vec![Vec::new()], |typings, _| {
            let longer = typings.iter().flat_map(|typing: &Vec<Name>| {
                let with = |kind| typing.iter().chain([kind]).cloned().collect();
                kinds.iter().map(with)
            });
            longer.collect()
        })
    }
}
