//! Right-linear grammars as text.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use hashbrown::HashMap;

use super::lines::uncommented_lines;
use super::{ParseError, ParseErrorKind};
use crate::interner::Interner;
use crate::{Grammar, Model, Production, StateId};

const ARROWS: [&str; 3] = ["->", "→", "::="];
const EMPTY: [&str; 3] = ["ε", "λ", "<eps>"];
/// The only alternative of a nonterminal that derives nothing.
const NOTHING: &str = "∅";

/// One line a nonterminal, the start symbol `S` first: `S -> a N1 | b | ε`. A terminal is quoted
/// unless it is a word in lower case.
impl fmt::Display for Grammar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = |head: StateId| {
            if head == Self::START {
                "S".to_owned()
            } else {
                format!("N{head}")
            }
        };
        let terminals: Vec<Cow<'_, str>> = self.alphabet().names().map(quote).collect();
        let mut rules = self.productions().iter().peekable();
        for head in StateId::range(self.nonterminal_count()) {
            let alternatives =
                std::iter::from_fn(|| rules.next_if(|rule| rule.head == head)).map(|rule| {
                    match (
                        rule.terminal.map(|symbol| &terminals[symbol.index()]),
                        rule.next.map(name),
                    ) {
                        (Some(terminal), Some(next)) => format!("{terminal} {next}"),
                        (Some(terminal), None) => terminal.to_string(),
                        (None, next) => next.unwrap_or_else(|| EMPTY[0].to_owned()),
                    }
                });
            let body = Vec::from_iter(alternatives).join(" | ");
            writeln!(
                f,
                "{} -> {}",
                name(head),
                if body.is_empty() { NOTHING } else { &body }
            )?;
        }
        Ok(())
    }
}

fn quote(name: &str) -> Cow<'_, str> {
    if !name.is_empty()
        && name
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
    {
        Cow::Borrowed(name)
    } else {
        Cow::Owned(format!("{name:?}"))
    }
}

enum Token<'a> {
    Bare(&'a str),
    Quoted(String),
}

/// The head of a line, unless it continues the rule above, and the text of its alternatives.
pub(super) fn split_rule(line: &str) -> Option<(Option<&str>, &str)> {
    if let Some(body) = line.trim_start().strip_prefix('|') {
        return Some((None, body));
    }
    let splits = ARROWS.iter().filter_map(|arrow| line.split_once(arrow));
    let (head, body) = splits.min_by_key(|(head, _)| head.len())?;
    let is_one_name = head.split_whitespace().count() == 1 && !head.contains('{');
    is_one_name.then_some((Some(head.trim()), body))
}

/// The text up to the closing `mark`, and what follows that.
fn unquote(text: &str, mark: char) -> Option<(String, &str)> {
    let mut name = String::new();
    let mut characters = text.chars();
    loop {
        name.push(match characters.next()? {
            character if character == mark => return Some((name, characters.as_str())),
            '\\' => match characters.next()? {
                'n' => '\n',
                'r' => '\r',
                't' => '\t',
                '0' => '\0',
                'u' => {
                    let (digits, rest) = characters.as_str().strip_prefix('{')?.split_once('}')?;
                    characters = rest.chars();
                    char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
                }
                other => other,
            },
            character => character,
        });
    }
}

fn alternatives(body: &str) -> Result<Vec<Vec<Token<'_>>>, ParseErrorKind> {
    let mut done = Vec::new();
    let mut current = Vec::new();
    let mut rest = body.trim();
    while let Some(first) = rest.chars().next() {
        if first == '|' {
            done.push(std::mem::take(&mut current));
            rest = &rest[1..];
        } else if matches!(first, '"' | '\'') {
            let unclosed = || {
                ParseErrorKind::unexpected("a quoted terminal with its closing quote", Some(rest))
            };
            let (name, after) = unquote(&rest[1..], first).ok_or_else(unclosed)?;
            current.push(Token::Quoted(name));
            rest = after;
        } else {
            let (word, after) = rest.split_at(
                rest.find(|c: char| c.is_whitespace() || c == '|')
                    .unwrap_or(rest.len()),
            );
            if !EMPTY.contains(&word) {
                current.push(Token::Bare(word));
            }
            rest = after;
        }
        rest = rest.trim_start();
    }
    done.push(current);
    Ok(done)
}

#[derive(Default)]
struct GrammarBuilder<'a> {
    heads: HashMap<&'a str, StateId>,
    nonterminal_count: usize,
    terminals: Interner,
    productions: Vec<Production>,
}

impl GrammarBuilder<'_> {
    fn fresh_nonterminal(&mut self) -> StateId {
        self.nonterminal_count += 1;
        StateId::from_index(self.nonterminal_count - 1)
    }

    fn terminal_name<'t>(&self, token: &'t Token<'_>) -> Result<&'t str, ParseErrorKind> {
        let invalid = |cause| Err(ParseErrorKind::Invalid(cause));
        match *token {
            Token::Quoted(ref name) => Ok(name),
            Token::Bare(word) if self.heads.contains_key(word) => invalid(format!(
                "the rule is not right-linear: the nonterminal {word} does not come last"
            )),
            // Read as a terminal, `aB` or a mistyped nonterminal would silently give another language.
            Token::Bare(word) if word.contains(char::is_uppercase) || word.starts_with('<') => {
                invalid(format!(
                    "{word} has no rule: put a blank between symbols, and quotes around a terminal with a capital"
                ))
            }
            Token::Bare(word) => Ok(word),
        }
    }

    fn add(&mut self, mut head: StateId, tokens: &[Token<'_>]) -> Result<(), ParseErrorKind> {
        let (terminals, last) = match tokens {
            [Token::Bare(NOTHING)] => return Ok(()),
            [terminals @ .., Token::Bare(word)] if self.heads.contains_key(word) => {
                (terminals, Some(self.heads[word]))
            }
            _ => (tokens, None),
        };
        if terminals.is_empty() {
            self.productions.push(Production {
                head,
                terminal: None,
                next: last,
            });
        }
        for (position, token) in terminals.iter().enumerate() {
            let terminal = Some(self.terminals.intern(self.terminal_name(token)?));
            let next = if position + 1 < terminals.len() {
                Some(self.fresh_nonterminal())
            } else {
                last
            };
            self.productions.push(Production {
                head,
                terminal,
                next,
            });
            head = next.unwrap_or(head);
        }
        Ok(())
    }
}

/// Reads rules such as `S -> a b T | "GET" | ε`. The first head is the start symbol, and the words
/// that head a rule are the nonterminals. A line that starts with `|` continues the rule above, and
/// one that starts with `#` is a comment. `→` and `::=` are arrows too.
impl FromStr for Grammar {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let no_rule = |line| ParseErrorKind::unexpected("a rule such as S -> a S | ε", line);
        let mut builder = GrammarBuilder::default();
        let mut rules = Vec::new();
        let mut head = None;
        for (number, line) in uncommented_lines(text) {
            let (name, body) = split_rule(line).ok_or_else(|| no_rule(Some(line)).at(number))?;
            if let Some(name) = name {
                let known = builder.heads.get(name).copied();
                let nonterminal = known.unwrap_or_else(|| builder.fresh_nonterminal());
                builder.heads.insert(name, nonterminal);
                head = Some(nonterminal);
            }
            rules.push((
                number,
                head.ok_or_else(|| no_rule(Some(line)).at(number))?,
                body,
            ));
        }
        if rules.is_empty() {
            return Err(no_rule(None).at(None));
        }
        for (number, head, body) in rules {
            let added = alternatives(body)
                .and_then(|all| all.iter().try_for_each(|tokens| builder.add(head, tokens)));
            added.map_err(|kind| kind.at(number))?;
        }
        let (alphabet, renumbering) = builder.terminals.finish();
        for rule in &mut builder.productions {
            rule.terminal = rule.terminal.map(|symbol| renumbering[symbol.index()]);
        }
        Ok(Self::assemble(
            alphabet,
            builder.nonterminal_count,
            builder.productions,
        ))
    }
}

impl Model {
    /// Reads a [`Grammar`] as an acceptor.
    pub fn from_grammar(text: &str) -> Result<Self, ParseError> {
        let nfa = text.parse::<Grammar>()?.to_nfa();
        nfa.map(Self::acceptor)
            .map_err(|limit| ParseErrorKind::from(limit).at(None))
    }
}
