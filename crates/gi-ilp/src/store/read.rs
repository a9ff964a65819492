//! Examples from text, without building their terms where that can be avoided.

use super::{
    Database, DatabaseBuilder, FlatSymbols, PredicateName, Tuple, Value, Vocabulary, flat_body,
};
use crate::syntax::{Clause, ParseError, Parser, Scanner, Term};

impl Database {
    /// Reads a text of examples, one a clause, as [`from_clause`](Self::from_clause) would index
    /// them. For facts over plain names and numbers it is several times faster than parsing first.
    ///
    /// ```
    /// use gi_ilp::{Database, Vocabulary};
    ///
    /// let examples = Database::parse_all(&mut Vocabulary::new(), "h :- p(a,b), p(b,c).\nh :- q([a]).")?;
    /// assert_eq!(examples.iter().map(Database::len).collect::<Vec<_>>(), [2, 1]);
    /// # Ok::<(), gi_ilp::ParseError>(())
    /// ```
    pub fn parse_all(vocabulary: &mut Vocabulary, text: &str) -> Result<Vec<Self>, ParseError> {
        Self::read_all(vocabulary, &mut Parser::new(text), |_, _| {})
    }

    /// The same, giving the goal of each directive to `directive`.
    pub(crate) fn read_all(
        vocabulary: &mut Vocabulary,
        parser: &mut Parser<'_>,
        mut directive: impl FnMut(&Term, &mut Parser<'_>),
    ) -> Result<Vec<Self>, ParseError> {
        let mut examples = Vec::new();
        let mut symbols = FlatSymbols::new(vocabulary);
        loop {
            let mut ahead = parser.scanner;
            if let Some(example) = flat_example(&mut symbols, &mut ahead) {
                parser.scanner = ahead;
                examples.push(example);
            } else if let Some(term) = parser.statement()? {
                if let Some((":-" | "?-", [goal])) = term.as_call() {
                    directive(goal, parser);
                    continue;
                }
                let clause =
                    Clause::from_term(term).map_err(|error| parser.statement_error(error))?;
                examples.push(Self::from_clause(symbols.vocabulary, &clause));
            } else {
                return Ok(examples);
            }
        }
    }
}

/// Reads a ground clause over plain names and numbers, and gives up on anything else.
fn flat_example(symbols: &mut FlatSymbols<'_>, scanner: &mut Scanner<'_>) -> Option<Database> {
    let mut args = Vec::new();
    let name = flat_fact(symbols, scanner, &mut args)?;
    let head = (
        symbols.predicate(name, args.len())?,
        Tuple::from_slice(&args),
    );
    let mut builder = DatabaseBuilder::default();
    // Facts of one predicate tend to come together, and go to its table together.
    let mut run = None;
    args.clear();
    flat_body(scanner, |scanner| {
        let start = args.len();
        let name = flat_fact(symbols, scanner, &mut args)?;
        let arity = args.len() - start;
        let pred = symbols.predicate(name, arity)?;
        if let Some((earlier, arity)) = run.replace((pred, arity))
            && earlier != pred
        {
            builder.table(earlier, arity).extend(args.drain(..start));
        }
        Some(())
    })?;
    let (pred, arity) = run?;
    builder.table(pred, arity).append(&mut args);
    let mut example = builder.finish();
    example.head = Some(head);
    Some(example)
}

/// Reads a fact, and appends its arguments to `args`.
#[inline(always)]
fn flat_fact<'a>(
    symbols: &mut FlatSymbols<'_>,
    scanner: &mut Scanner<'a>,
    args: &mut Vec<Value>,
) -> Option<PredicateName<'a>> {
    PredicateName::of_literal(scanner, |scanner| {
        symbols.constant(scanner).map(|value| args.push(value))
    })
}
