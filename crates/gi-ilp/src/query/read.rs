//! Rules from text, without building their terms where that can be avoided.

use hashbrown::HashMap;

use super::{Arg, Args, Goal, Kind, Rule, Var};
use crate::store::{FlatSymbols, Pred, PredicateName, Recent, Vocabulary, flat_body};
use crate::syntax::{Name, Scanner};

/// Reads clauses over variables, plain names and numbers, and gives up on anything else. It numbers
/// symbols and variables as [`intern_clause`](super::intern_clause) does.
pub(super) struct RuleReader<'v, 'a> {
    pub symbols: FlatSymbols<'v>,
    variables: Variables<'a>,
    body: Vec<Goal>,
}

/// The variables of one clause after another, which tend to have the same names.
struct Variables<'a> {
    /// Positions in `known`.
    positions: HashMap<&'a str, usize>,
    recent: Recent<usize>,
    /// Each name of the text, with its number if the current clause has it.
    known: Vec<(Name, Option<Var>)>,
    /// The current clause's variables, in order: positions in `known`, or `None` for `_`.
    current: Vec<Option<usize>>,
}

impl<'a> Variables<'a> {
    #[inline(always)]
    fn read(&mut self, scanner: &mut Scanner<'a>) -> Option<Var> {
        let next = Var::new(self.current.len());
        if scanner.peek(0) == b'_' && matches!(scanner.peek(1), b',' | b')') {
            scanner.skip(1);
            self.current.push(None);
            return Some(next);
        }
        let position = self.recent.argument(scanner, |scanner| {
            Some(position(&mut self.positions, &mut self.known, scanner))
        })?;
        Some(*self.known[position].1.get_or_insert_with(|| {
            self.current.push(Some(position));
            next
        }))
    }

    /// Ends a clause, and returns the names of its variables.
    fn finish(&mut self) -> Vec<Name> {
        let mut anonymous = 0;
        let name = |position: Option<usize>| match position {
            Some(position) => {
                self.known[position].1 = None;
                self.known[position].0.clone()
            }
            None => {
                anonymous += 1;
                Name::anonymous(anonymous)
            }
        };
        self.current.drain(..).map(name).collect()
    }
}

#[inline(never)]
fn position<'a>(
    positions: &mut HashMap<&'a str, usize>,
    known: &mut Vec<(Name, Option<Var>)>,
    scanner: &mut Scanner<'a>,
) -> usize {
    let name = scanner.word();
    *positions.entry(name).or_insert_with(|| {
        known.push((name.into(), None));
        known.len() - 1
    })
}

impl<'v, 'a> RuleReader<'v, 'a> {
    pub(super) fn new(vocabulary: &'v mut Vocabulary) -> Self {
        Self {
            symbols: FlatSymbols::new(vocabulary),
            variables: Variables {
                positions: HashMap::new(),
                recent: Recent::new(0),
                known: Vec::new(),
                current: Vec::new(),
            },
            body: Vec::new(),
        }
    }

    /// The next clause: the predicate of its head, its rule and the names of its variables.
    pub(super) fn clause(&mut self, scanner: &mut Scanner<'a>) -> Option<(Pred, Rule, Vec<Name>)> {
        let head = self.head_and_body(scanner);
        let names = self.variables.finish();
        let (pred, head) = head?;
        let rule = Rule {
            head,
            body: self.body.drain(..).collect(),
            vars: names.len(),
        };
        Some((pred, rule, names))
    }

    fn head_and_body(&mut self, scanner: &mut Scanner<'a>) -> Option<(Pred, Args)> {
        self.body.clear();
        let mut head = Args::new();
        let name = self.literal(scanner, &mut head)?;
        flat_body(scanner, |scanner| {
            let mut args = Args::new();
            let name = self.literal(scanner, &mut args)?;
            let kind = Kind::Fact(self.symbols.predicate(name, args.len())?);
            self.body.push(Goal { kind, args });
            Some(())
        })?;
        Some((self.symbols.predicate(name, head.len())?, head))
    }

    #[inline(always)]
    fn literal(&mut self, scanner: &mut Scanner<'a>, args: &mut Args) -> Option<PredicateName<'a>> {
        PredicateName::of_literal(scanner, |scanner| {
            args.push(match scanner.peek(0) {
                b'A'..=b'Z' | b'_' => Arg::Var(self.variables.read(scanner)?),
                _ => Arg::Const(self.symbols.constant(scanner)?),
            });
            Some(())
        })
    }
}
