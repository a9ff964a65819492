//! Prolog text to terms and clauses, by operator precedence.

use std::fmt::Display;
use std::str::FromStr;

use super::operators::{CLAUSE, COMMA, Operator, Operators};
use super::scanner::is_symbol;
use super::{Clause, ClauseError, Interpretation, Literal, Name, ParseError, Scanner, Term};

/// How deeply terms may nest in a text. The length of a list or of a body does not count.
pub const MAX_NESTING: usize = 200;

const EXCERPT_CHARACTERS: usize = 80;

/// Reads a text statement by statement.
#[derive(Debug)]
pub(crate) struct Parser<'a> {
    pub(crate) scanner: Scanner<'a>,
    pub(crate) operators: Operators,
    statement: Scanner<'a>,
    /// A position whose line is known, so that lines are counted once.
    counted: (Scanner<'a>, usize),
    depth: usize,
    /// The depth of the deepest part of the term that is being read.
    deepest: usize,
    brackets: usize,
    /// Whether a comma or a bar ends the term, as among arguments.
    in_arguments: bool,
    anonymous: usize,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let scanner = Scanner::new(text);
        Self {
            scanner,
            operators: Operators::default(),
            statement: scanner,
            counted: (scanner, 1),
            depth: 0,
            deepest: 0,
            brackets: 0,
            in_arguments: false,
            anonymous: 0,
        }
    }

    /// The next term that a full stop ends. A clause's body is one flat `,` term, however long.
    pub(crate) fn statement(&mut self) -> Result<Option<Term>, ParseError> {
        self.scanner.skip_layout();
        if self.scanner.rest().is_empty() {
            return Ok(None);
        }
        self.statement = self.scanner;
        self.depth = 0;
        self.brackets = 0;
        self.in_arguments = false;
        self.anonymous = 0;
        let term = self.term(CLAUSE)?;
        // Progol ends a directive with a question mark.
        let is_query = matches!(term.as_call(), Some((":-", [_]))) && self.scanner.eat(b'?');
        if !(is_query || self.scanner.at_full_stop() && self.scanner.eat(b'.')) {
            let cause = self.scanner.expected("a comma or a full stop");
            // A forgotten full stop shows only on the next line, so say where the clause began.
            return Err(match self.line() {
                line if line == cause.line() => cause,
                line => self.scanner.error(format_args!(
                    "{} (the clause starts on line {line})",
                    cause.message()
                )),
            });
        }
        Ok(Some(term))
    }

    /// Refuses a rule that comes next, without reading its body, which may be very long.
    pub(crate) fn refuse_rule(&self) -> Result<(), ParseError> {
        let mut ahead = Self {
            depth: 0,
            brackets: 0,
            operators: self.operators.clone(),
            ..*self
        };
        ahead.scanner.skip_layout();
        let start = ahead.scanner;
        if let Ok(head) = ahead.term(COMMA - 1)
            && ahead.scanner.symbols() == ":-"
        {
            return Err(start.error(ClauseError::NotAFact(format!("{head} :- ..."))));
        }
        Ok(())
    }

    /// The next clause, skipping directives.
    pub(crate) fn clause(&mut self) -> Result<Option<Clause>, ParseError> {
        while let Some(term) = self.statement()? {
            if !matches!(term.as_call(), Some((":-" | "?-", [_]))) {
                return Clause::from_term(term)
                    .map(Some)
                    .map_err(|error| self.statement_error(error));
            }
        }
        Ok(None)
    }

    /// The start of the latest statement as it was written, on one line, to quote it.
    pub(crate) fn excerpt(&self) -> String {
        let words = self.scanner.since(&self.statement).split_whitespace();
        let mut characters = words
            .flat_map(|word| " ".chars().chain(word.chars()))
            .skip(1);
        let mut excerpt: String = characters.by_ref().take(EXCERPT_CHARACTERS).collect();
        excerpt.extend(characters.next().map(|_| "..."));
        excerpt
    }

    /// The line on which the latest statement starts.
    pub(crate) fn line(&mut self) -> usize {
        self.counted = (
            self.statement,
            self.counted.1 + self.statement.lines_since(&self.counted.0),
        );
        self.counted.1
    }

    /// An error at the start of the latest statement.
    pub(crate) fn statement_error(&self, cause: impl Display) -> ParseError {
        self.statement.error(cause)
    }

    fn descend(&mut self) -> Result<(), ParseError> {
        self.depth += 1;
        self.deepest = self.deepest.max(self.depth);
        if self.deepest > MAX_NESTING {
            return Err(self.scanner.error(format_args!(
                "terms nest deeper than the limit of {MAX_NESTING}"
            )));
        }
        Ok(())
    }

    /// A term of at most priority `max`, and the layout after it.
    fn term(&mut self, max: u16) -> Result<Term, ParseError> {
        let depth = self.depth;
        let deepest_beside = std::mem::take(&mut self.deepest);
        self.descend()?;
        let (mut left, mut priority) = self.primary(max)?;
        loop {
            self.scanner.skip_layout();
            match self.scanner.peek(0) {
                b',' | b'|' if self.in_arguments => break,
                b',' if max >= COMMA && priority < COMMA => {
                    (left, priority) = (self.sequence(left)?, COMMA)
                }
                b',' | b')' => break,
                _ => {
                    let Some((name, operator, is_infix)) = self.operator(priority, max) else {
                        break;
                    };
                    // All that has been read sinks below the operator.
                    self.deepest += 1;
                    self.descend()?;
                    let mut operands = vec![left];
                    if is_infix {
                        operands.push(self.term(operator.right)?);
                    }
                    left = Term::Compound(name.into(), operands);
                    priority = operator.priority;
                }
            }
        }
        self.depth = depth;
        self.deepest = self.deepest.max(deepest_beside);
        Ok(left)
    }

    /// Consumes an infix or postfix operator, if one fits here, and says whether it is infix.
    fn operator(&mut self, left: u16, max: u16) -> Option<(&'a str, Operator, bool)> {
        let mut ahead = self.scanner;
        let name = match ahead.peek(0) {
            b';' | b'|' => ahead.next_char().map(|_| ";")?,
            byte if is_symbol(byte) => ahead.symbols(),
            _ => ahead.word(),
        };
        let infix = self.operators.infix(name);
        let operator = infix
            .or_else(|| self.operators.postfix(name))
            .filter(|operator| operator.priority <= max && left <= operator.left)?;
        self.scanner = ahead;
        Some((name, operator, infix.is_some()))
    }

    /// `first, second, ...`: flat in a body, nested to the right inside brackets.
    fn sequence(&mut self, first: Term) -> Result<Term, ParseError> {
        let mut items = vec![first];
        while self.scanner.eat(b',') {
            self.scanner.skip_layout();
            // Popper writes a tuple of one as `(train,)`.
            if self.brackets > 0 && self.scanner.peek(0) == b')' {
                break;
            }
            if self.brackets > 0 {
                self.descend()?;
            }
            items.push(self.term(COMMA - 1)?);
        }
        while self.brackets > 0 && items.len() > 2 {
            let pair = items.split_off(items.len() - 2);
            items.push(Term::Compound(",".into(), pair));
        }
        Ok(Term::Compound(",".into(), items))
    }

    fn primary(&mut self, max: u16) -> Result<(Term, u16), ParseError> {
        self.scanner.skip_layout();
        let start = self.scanner;
        let term = match start.peek(0) {
            b'a'..=b'z' => {
                let name = self.scanner.word();
                return self.after_name(name, max);
            }
            b'A'..=b'Z' | b'_' => match self.scanner.word() {
                "_" => {
                    self.anonymous += 1;
                    Term::Var(Name::anonymous(self.anonymous))
                }
                name => Term::var(name),
            },
            b'0'..=b'9' => self.scanner.number()?,
            b'-' if start.peek(1).is_ascii_digit() => self.scanner.number()?,
            b'"' => Term::Str(self.scanner.quoted()?.into()),
            b'`' => {
                let text = self.scanner.quoted()?;
                Term::list(text.chars().map(|code| Term::Int(u32::from(code).into())))
            }
            b'\'' => {
                let name = self.scanner.quoted()?;
                self.call(&name)?
            }
            b'(' | b'[' | b'{' => self.bracketed()?,
            b'.' if self.brackets > 0 && matches!(start.peek(1), b',' | b')' | b']' | b'|') => {
                Term::atom(self.scanner.take(1))
            }
            byte @ (b'!' | b';') => {
                self.scanner.eat(byte);
                self.call(if byte == b'!' { "!" } else { ";" })?
            }
            byte if is_symbol(byte) && !start.at_full_stop() && !start.rest().starts_with("/*") => {
                let name = self.scanner.symbols();
                return self.after_name(name, max);
            }
            _ => match self.scanner.word() {
                "" => return Err(start.expected("a term")),
                name if name.starts_with(char::is_uppercase) => Term::var(name),
                name => self.call(name)?,
            },
        };
        Ok((term, 0))
    }

    /// What an unquoted name starts: a prefix operation, a compound or an atom.
    #[inline]
    fn after_name(&mut self, name: &str, max: u16) -> Result<(Term, u16), ParseError> {
        if !matches!(self.scanner.peek(0), b'(' | b',' | b')')
            && let Some(operator) = self.operators.prefix(name)
            && self.operand_follows()
        {
            let operand = self.term(operator.right.min(max))?;
            return Ok((
                Term::Compound(name.into(), vec![operand]),
                operator.priority.min(max),
            ));
        }
        Ok((self.call(name)?, 0))
    }

    fn operand_follows(&self) -> bool {
        let mut ahead = self.scanner;
        ahead.skip_layout();
        if ahead.at_full_stop() || matches!(ahead.peek(0), 0 | b',' | b')' | b']' | b'}' | b'|') {
            return false;
        }
        let next = ahead.symbols();
        self.operators.infix(next).is_none() || self.operators.prefix(next).is_some()
    }

    #[inline]
    fn call(&mut self, name: &str) -> Result<Term, ParseError> {
        if !self.scanner.eat(b'(') {
            return Ok(Term::atom(name));
        }
        self.brackets += 1;
        let args = self.arguments()?;
        self.close(b')')?;
        Ok(Term::Compound(name.into(), args))
    }

    /// A term inside brackets. As in SWI-Prolog, an argument may have any operator but the comma.
    fn enclosed(&mut self, is_argument: bool) -> Result<Term, ParseError> {
        let outer = std::mem::replace(&mut self.in_arguments, is_argument);
        let term = self.term(CLAUSE);
        self.in_arguments = outer;
        term
    }

    fn arguments(&mut self) -> Result<Vec<Term>, ParseError> {
        let mut args = Vec::with_capacity(2);
        loop {
            // Nearly every argument is a bare name, which needs no look for operators.
            let mut ahead = self.scanner;
            let first = ahead.peek(0);
            let word = ahead.word();
            if first.is_ascii_alphabetic() && matches!(ahead.peek(0), b',' | b')') {
                self.scanner = ahead;
                args.push(if first.is_ascii_uppercase() {
                    Term::var(word)
                } else {
                    Term::atom(word)
                });
            } else {
                args.push(self.enclosed(true)?);
            }
            if !self.scanner.eat(b',') {
                return Ok(args);
            }
        }
    }

    fn bracketed(&mut self) -> Result<Term, ParseError> {
        let open = self.scanner.peek(0);
        self.scanner.eat(open);
        self.scanner.skip_layout();
        self.brackets += 1;
        let (term, close) = match (open, self.scanner.peek(0)) {
            (b'[', b']') => (Term::list([]), b']'),
            (b'[', _) => {
                let items = self.arguments()?;
                let tail = if self.scanner.eat(b'|') {
                    self.enclosed(true)?
                } else {
                    Term::list([])
                };
                (Term::list_with_tail(items, tail), b']')
            }
            (b'{', b'}') => (Term::atom("{}"), b'}'),
            (b'{', _) => (Term::compound("{}", [self.enclosed(false)?]), b'}'),
            _ => (self.enclosed(false)?, b')'),
        };
        self.close(close)?;
        Ok(term)
    }

    fn close(&mut self, bracket: u8) -> Result<(), ParseError> {
        if !self.scanner.eat(bracket) {
            return Err(self
                .scanner
                .expected(&format!("a comma or `{}`", char::from(bracket))));
        }
        self.brackets -= 1;
        Ok(())
    }

    /// The text's only term, whose full stop is optional.
    fn only_term(&mut self) -> Result<Term, ParseError> {
        let term = self.term(CLAUSE)?;
        self.scanner.eat(b'.');
        self.scanner.skip_layout();
        if self.scanner.rest().is_empty() {
            Ok(term)
        } else {
            Err(self.scanner.expected("the end of the text"))
        }
    }
}

impl FromStr for Term {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Parser {
            brackets: 1,
            ..Parser::new(text)
        }
        .only_term()
    }
}

impl FromStr for Literal {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::from_term(text.parse()?).map_err(|error| Scanner::new(text).error(error))
    }
}

impl FromStr for Clause {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::from_term(Parser::new(text).only_term()?)
            .map_err(|error| Scanner::new(text).error(error))
    }
}

impl Clause {
    /// Reads every clause of a Prolog text. Directives are skipped.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, ParseError> {
        let mut parser = Parser::new(text);
        std::iter::from_fn(|| parser.clause().transpose()).collect()
    }
}

impl Interpretation {
    /// Reads Prolog facts, such as `bond(a,b). bond(b,c).`
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        let mut parser = Parser::new(text);
        let mut facts = Vec::new();
        parser.refuse_rule()?;
        while let Some(clause) = parser.clause()? {
            if !clause.body.is_empty() || !clause.head.is_ground() {
                let shown = format!(
                    "{}{}",
                    clause.head,
                    if clause.body.is_empty() {
                        ""
                    } else {
                        " :- ..."
                    }
                );
                return Err(parser.statement_error(ClauseError::NotAFact(shown)));
            }
            facts.push(clause.head);
        }
        Ok(Self { facts })
    }
}

impl FromStr for Interpretation {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        Self::parse(text)
    }
}
