//! Examples from text, without building their terms where that can be avoided.

use super::{Database, DatabaseBuilder, Tuple, Value, Vocabulary};
use crate::syntax::{Builtin, Clause, ParseError, Parser, Scanner, Term};

impl Database {
    /// Reads a text of examples, one a clause, as [`from_clause`](Self::from_clause) would index
    /// them. For facts over plain names and integers it is several times faster than parsing first.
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
        let mut reader = FlatReader {
            vocabulary,
            recent: [(0, Value::UNBOUND); RECENT],
        };
        loop {
            let mut ahead = parser.scanner;
            if let Some(example) = reader.example(&mut ahead) {
                parser.scanner = ahead;
                examples.push(example);
            } else if let Some(term) = parser.statement()? {
                if let Some((":-" | "?-", [goal])) = term.as_call() {
                    directive(goal, parser);
                    continue;
                }
                let clause =
                    Clause::from_term(term).map_err(|error| parser.statement_error(error))?;
                examples.push(Self::from_clause(reader.vocabulary, &clause));
            } else {
                return Ok(examples);
            }
        }
    }
}

const RECENT: usize = 1024;

/// Reads ground clauses without nesting, quotes or operators, and gives up on anything else.
struct FlatReader<'v> {
    vocabulary: &'v mut Vocabulary,
    /// Short constants seen lately, by a hash of their bytes.
    recent: [(u64, Value); RECENT],
}

impl FlatReader<'_> {
    fn example(&mut self, scanner: &mut Scanner<'_>) -> Option<Database> {
        let mut args = Tuple::new();
        let name = self.fact(scanner, &mut args)?;
        let head = Some((self.vocabulary.predicate(name, args.len()), args.clone()));
        if scanner.symbols() != ":-" {
            return None;
        }
        let mut builder = DatabaseBuilder::default();
        let mut unused = Vec::new();
        let mut current = ("", 0);
        let mut table = &mut unused;
        loop {
            let signature = (self.fact(scanner, &mut args)?, args.len());
            // Names are short, so comparing them here is quicker than calling `memcmp`.
            if signature.1 != current.1 || !signature.0.bytes().eq(current.0.bytes()) {
                current = signature;
                table = builder.table(self.predicate(signature)?, args.len());
            }
            args.iter().for_each(|&arg| table.push(arg));
            if !scanner.eat(b',') {
                break;
            }
        }
        let mut example = builder.finish();
        example.head = head;
        let plain_head = self
            .predicate((name, example.head.as_ref()?.1.len()))
            .is_some();
        (plain_head && scanner.at_full_stop() && scanner.eat(b'.')).then_some(example)
    }

    fn predicate(&mut self, (name, arity): (&str, usize)) -> Option<super::Pred> {
        let special =
            matches!(name, "true" | "not" | "is") || Builtin::named(name, arity).is_some();
        (!special).then(|| self.vocabulary.predicate(name, arity))
    }

    #[inline]
    fn fact<'a>(&mut self, scanner: &mut Scanner<'a>, args: &mut Tuple) -> Option<&'a str> {
        args.clear();
        scanner.skip_layout();
        let name = scanner
            .peek(0)
            .is_ascii_lowercase()
            .then(|| scanner.word())?;
        if scanner.eat(b'(') {
            loop {
                scanner.skip_layout();
                args.push(self.constant(scanner)?);
                if !scanner.eat(b',') {
                    break;
                }
            }
            scanner.eat(b')').then_some(())?;
        }
        scanner.skip_layout();
        Some(name)
    }

    #[inline]
    fn constant(&mut self, scanner: &mut Scanner<'_>) -> Option<Value> {
        let Some((key, len)) = scanner.short_word() else {
            return self.intern(scanner.word());
        };
        let slot =
            (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - RECENT.ilog2())) as usize;
        if self.recent[slot].0 == key {
            scanner.take(len);
        } else {
            self.recent[slot] = (key, self.intern(scanner.word())?);
        }
        Some(self.recent[slot].1)
    }

    fn intern(&mut self, word: &str) -> Option<Value> {
        if word.starts_with(|first: char| first.is_ascii_lowercase()) {
            Some(self.vocabulary.atom(word))
        } else {
            Some(self.vocabulary.intern(&Term::Int(word.parse().ok()?)))
        }
    }
}
