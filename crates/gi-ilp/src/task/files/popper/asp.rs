//! The part of clingo's language that biases are written in: facts, rules and constraints, with
//! tuples, ranges, pools, comparisons and `#count`.

use std::cmp::Ordering;

use super::tokens::{Sentence, Token};
use crate::syntax::{Name, Term};

/// The functor of a tuple.
pub(super) const TUPLE: &str = "";
/// The functor of alternatives, as in `p(a;b)`.
pub(super) const POOL: &str = ";";
/// How deeply terms may nest, so that walks over them stay shallow.
const MAX_DEPTH: usize = 200;
/// The most operators in a statement. Each nests all that stands before it.
const MAX_OPERATORS: usize = 200;

/// A comparison, as the orderings for which it holds.
pub(super) type Test = fn(Ordering) -> bool;

#[derive(Clone, Debug)]
pub(super) enum Condition {
    Holds(Term),
    Fails(Term),
    Compare(Term, Test, Term),
    /// `#count{counted : conditions} test bound`.
    Count {
        counted: Vec<Term>,
        conditions: Vec<Condition>,
        test: Test,
        bound: Term,
    },
}

/// A fact, a rule or, with no head, a constraint.
#[derive(Clone, Debug)]
pub(super) struct Statement {
    pub line: usize,
    pub head: Option<Term>,
    pub body: Vec<Condition>,
}

impl Statement {
    /// `None` if the sentence is outside this language.
    pub(super) fn parse(sentence: &Sentence<'_>) -> Option<Self> {
        let mut parser = Parser {
            tokens: &sentence.tokens,
            depth: 0,
            operators: 0,
            anonymous: 0,
        };
        let head = match parser.tokens {
            [Token::Sign(":-"), ..] => None,
            _ => Some(parser.term()?),
        };
        let body = if parser.eat(":-") {
            parser.conditions()?
        } else {
            Vec::new()
        };
        parser.tokens.is_empty().then_some(Self {
            line: sentence.line,
            head,
            body,
        })
    }
}

struct Parser<'a> {
    tokens: &'a [Token<'a>],
    depth: usize,
    operators: usize,
    anonymous: usize,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<Token<'a>> {
        self.tokens.split_off_first().copied()
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.tokens.first() == Some(&Token::Sign(sign)) && self.next().is_some()
    }

    fn descend(&mut self) -> Option<()> {
        self.depth += 1;
        (self.depth <= MAX_DEPTH).then_some(())
    }

    fn conditions(&mut self) -> Option<Vec<Condition>> {
        let mut conditions = vec![self.condition()?];
        while self.eat(",") {
            conditions.push(self.condition()?);
        }
        Some(conditions)
    }

    fn condition(&mut self) -> Option<Condition> {
        self.descend()?;
        if self.tokens.first() == Some(&Token::Name("not")) {
            self.next();
            return self.term().map(Condition::Fails);
        }
        if self.eat("#count") {
            self.eat("{").then_some(())?;
            let counted = self.terms()?;
            self.eat(":").then_some(())?;
            let conditions = self.conditions()?;
            self.eat("}").then_some(())?;
            return Some(Condition::Count {
                counted,
                conditions,
                test: self.test()?,
                bound: self.term()?,
            });
        }
        let left = self.term()?;
        Some(match self.test() {
            Some(test) => Condition::Compare(left, test, self.term()?),
            None => Condition::Holds(left),
        })
    }

    fn test(&mut self) -> Option<Test> {
        let tests: [(&str, Test); 7] = [
            ("=", Ordering::is_eq),
            ("==", Ordering::is_eq),
            ("!=", Ordering::is_ne),
            ("<", Ordering::is_lt),
            ("<=", Ordering::is_le),
            (">", Ordering::is_gt),
            (">=", Ordering::is_ge),
        ];
        let found = tests.into_iter().find(|(sign, _)| self.eat(sign));
        found.map(|(_, test)| test)
    }

    fn term(&mut self) -> Option<Term> {
        let depth = self.depth;
        let term = self.operation(&[&[".."], &["+", "-"], &["*"]]);
        self.depth = depth;
        term
    }

    /// A term whose operators are those of `levels`, loosest first.
    fn operation(&mut self, levels: &[&[&str]]) -> Option<Term> {
        let Some((signs, tighter)) = levels.split_first() else {
            return self.primary();
        };
        let mut left = self.operation(tighter)?;
        while let Some(sign) = signs.iter().find(|sign| self.eat(sign)) {
            self.operators += 1;
            (self.operators <= MAX_OPERATORS).then_some(())?;
            left = Term::compound(*sign, [left, self.operation(tighter)?]);
        }
        Some(left)
    }

    fn primary(&mut self) -> Option<Term> {
        self.descend()?;
        Some(match self.next()? {
            Token::Number(number) => Term::Int(number),
            Token::Variable("_") => {
                self.anonymous += 1;
                Term::Var(Name::anonymous(self.anonymous))
            }
            Token::Variable(name) => Term::var(name),
            Token::Name(name) if self.eat("(") => self.bracketed(name)?,
            Token::Name(name) => Term::atom(name),
            Token::Sign("(") => self.bracketed(TUPLE)?,
            Token::Sign("-") => Term::compound("-", [Term::Int(0), self.primary()?]),
            Token::Sign(_) => return None,
        })
    }

    /// Terms between commas. A last comma, as in `(train,)`, is allowed.
    fn terms(&mut self) -> Option<Vec<Term>> {
        let mut terms = Vec::new();
        while self.tokens.first() != Some(&Token::Sign(")")) {
            terms.push(self.term()?);
            if !self.eat(",") {
                break;
            }
        }
        Some(terms)
    }

    /// The arguments of `functor` through the closing bracket. A tuple of one is its member.
    fn bracketed(&mut self, functor: &str) -> Option<Term> {
        let mut alternatives = Vec::new();
        loop {
            let args = self.terms()?;
            alternatives.push(match &args[..] {
                [only] if functor == TUPLE => only.clone(),
                _ => Term::compound(functor, args),
            });
            if self.eat(")") {
                break;
            }
            self.eat(";").then_some(())?;
        }
        match alternatives.len() {
            1 => alternatives.pop(),
            _ => Some(Term::compound(POOL, alternatives)),
        }
    }
}

/// The members of a tuple.
pub(super) fn members(tuple: &Term) -> &[Term] {
    match tuple.as_call() {
        Some((TUPLE, members)) => members,
        _ => std::slice::from_ref(tuple),
    }
}
