//! From a regular expression to a DFA, by Thompson's construction.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look, Repetition};

use super::tree::{Kind, Regex};
use crate::automaton::EmptyMoveNfa;
use crate::format::lines::lines;
use crate::format::{ParseError, ParseErrorKind};
use crate::interner::Interner;
use crate::{Alphabet, Dfa, LimitError, MAX_STATES, Nfa, StateId};

/// A class with more characters than this ranges over the alphabet, if one is given.
const WIDE_CLASS_SIZE: usize = 1024;
/// A class with more characters than this needs an alphabet. The letters of any one script are fewer.
const MAX_CLASS_SIZE: usize = 1 << 16;

/// Reads a regular expression in the syntax of the `regex` crate, as the smallest DFA for the
/// strings that it matches whole. Each character is a symbol. `^` and `$` may stand at the ends;
/// other assertions are refused.
///
/// ```
/// use gi_core::format::RegexReader;
///
/// let dfa = RegexReader::new().read("(ab)+c?")?;
/// assert!(dfa.accepts_str("ababc") && !dfa.accepts_str("aba"));
///
/// assert!(RegexReader::new().read(".*b").is_err());
/// assert_eq!(RegexReader::new().alphabet("ab".chars()).read(".*b")?.state_count(), 2);
/// # Ok::<(), gi_core::format::ParseError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct RegexReader {
    alphabet: Option<Vec<char>>,
}

impl RegexReader {
    /// A reader for expressions without classes of more than 65,536 characters.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the characters that classes such as `.`, `\w` and `[^a]` range over.
    #[must_use]
    pub fn alphabet(mut self, characters: impl IntoIterator<Item = char>) -> Self {
        self.alphabet = Some(characters.into_iter().collect());
        self
    }

    /// Reads `pattern`. Fails too as [`Nfa::determinize`] does.
    pub fn read(&self, pattern: &str) -> Result<Dfa, ParseError> {
        // Python's name for the end of the string.
        let pattern = match pattern.strip_suffix('Z') {
            Some(rest) if (rest.len() - rest.trim_end_matches('\\').len()) % 2 == 1 => {
                &format!("{rest}z")
            }
            _ => pattern,
        };
        let hir = regex_syntax::parse(pattern).map_err(|error| {
            let (cause, start) = match &error {
                regex_syntax::Error::Parse(error) => (error.kind().to_string(), error.span().start),
                regex_syntax::Error::Translate(error) => {
                    (error.kind().to_string(), error.span().start)
                }
                other => return ParseErrorKind::Invalid(other.to_string()).at(None),
            };
            ParseErrorKind::Invalid(format!("{cause}, at character {}", start.column))
                .at(start.line)
        })?;
        self.compile(&hir).map_err(|kind| kind.at(None))
    }

    /// Reads a file whose only line that is not blank is the pattern. Blanks around its anchors
    /// are dropped; others are symbols.
    pub fn read_line(&self, text: &str) -> Result<Dfa, ParseError> {
        let mut lines = lines(text);
        let (number, line) = lines
            .next()
            .ok_or_else(|| ParseErrorKind::unexpected("a regular expression", None).at(None))?;
        if let Some((number, extra)) = lines.next() {
            return Err(ParseErrorKind::unexpected("only one expression", Some(extra)).at(number));
        }
        let mut pattern = line;
        if pattern.trim_start().starts_with('^') {
            pattern = pattern.trim_start();
        }
        if pattern.trim_end().ends_with('$') {
            pattern = pattern.trim_end();
        }
        self.read(pattern).map_err(|error| error.kind.at(number))
    }

    fn compile(&self, hir: &Hir) -> Result<Dfa, ParseErrorKind> {
        let mut builder = Builder {
            range: self.alphabet.as_deref(),
            ..Builder::default()
        };
        self.alphabet
            .iter()
            .flatten()
            .for_each(|character| _ = builder.names.intern(&character.to_string()));
        builder.add_whole(hir)?;
        Ok(builder.finish()?.determinize()?.minimize())
    }
}

impl Regex {
    /// An automaton for it, in which each character is a symbol. Fails if that would have more than
    /// [`MAX_STATES`] states and transitions, or a class has more than 65,536 characters.
    pub fn to_nfa(&self) -> Result<Nfa, LimitError> {
        let mut builder = Builder::default();
        match builder.add_whole(&self.to_hir()) {
            Ok(()) => builder.finish(),
            Err(ParseErrorKind::TooLarge(limit)) => Err(limit),
            // A tree has no assertions, so only a class can be at fault.
            Err(_) => Err(LimitError {
                operation: "a class",
                limit: MAX_CLASS_SIZE,
                unit: "characters",
            }),
        }
    }

    fn to_hir(&self) -> Hir {
        let count = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        match &self.0 {
            Kind::Class(ranges) => {
                let ranges = ranges.iter();
                let ranges = ranges.map(|range| ClassUnicodeRange::new(*range.start(), *range.end()));
                Hir::class(Class::Unicode(ClassUnicode::new(ranges)))
            }
            Kind::Sequence(parts) => Hir::concat(parts.iter().map(Self::to_hir).collect()),
            Kind::Choice(parts) => Hir::alternation(parts.iter().map(Self::to_hir).collect()),
            Kind::Repeat(body, min, max) => Hir::repetition(Repetition {
                min: count(*min),
                max: max.map(count),
                greedy: true,
                sub: Box::new(body.to_hir()),
            }),
        }
    }
}

/// Whether the pair is like `a^`, the way to match nothing that all engines share.
fn starts_after_text(pair: &[Hir]) -> bool {
    matches!(pair[0].kind(), HirKind::Literal(_)) && *pair[1].kind() == HirKind::Look(Look::Start)
}

#[derive(Default)]
struct Builder<'a> {
    range: Option<&'a [char]>,
    names: Interner,
    nfa: EmptyMoveNfa,
}

impl Builder<'_> {
    fn start(&mut self) -> StateId {
        let start = self.nfa.add_state();
        self.nfa.initial.push(start);
        start
    }

    fn add_whole(&mut self, hir: &Hir) -> Result<(), ParseErrorKind> {
        let start = self.start();
        let end = self.add(hir, start, [true; 2])?;
        self.nfa.accepting.push(end);
        Ok(())
    }

    /// A new state that `from` moves to on each of `characters`.
    fn step(&mut self, from: StateId, characters: impl IntoIterator<Item = char>) -> StateId {
        let to = self.nfa.add_state();
        for character in characters {
            self.nfa.add_move(
                from,
                Some(self.names.intern(character.encode_utf8(&mut [0; 4]))),
                to,
            );
        }
        to
    }

    fn text(&mut self, from: StateId, text: &str) -> StateId {
        text.chars()
            .fold(from, |state, character| self.step(state, [character]))
    }

    /// A new state that each of `sources` moves to without reading.
    fn join(&mut self, sources: impl IntoIterator<Item = StateId>) -> StateId {
        let to = self.nfa.add_state();
        sources
            .into_iter()
            .for_each(|from| self.nfa.add_move(from, None, to));
        to
    }

    /// Adds the paths of `hir` from `from`, never back into it, and returns where they end. `ends`
    /// says whether nothing can be read before it, and after it.
    fn add(
        &mut self,
        hir: &Hir,
        from: StateId,
        ends: [bool; 2],
    ) -> Result<StateId, ParseErrorKind> {
        let size = self.nfa.state_count + self.nfa.transitions.len() + self.nfa.empty_moves.len();
        LimitError::check(
            "the expression's automaton",
            size,
            MAX_STATES,
            "states and transitions",
        )?;
        Ok(match hir.kind() {
            HirKind::Empty => from,
            HirKind::Look(Look::Start | Look::StartLF | Look::StartCRLF) if ends[0] => from,
            HirKind::Look(Look::End | Look::EndLF | Look::EndCRLF) if ends[1] => from,
            HirKind::Look(_) => {
                return Err(ParseErrorKind::Invalid(
                    "of the assertions, only ^ at the start and $ at the end are read".into(),
                ));
            }
            HirKind::Literal(literal) => self.text(from, &String::from_utf8_lossy(&literal.0)),
            HirKind::Class(class) => self.step(from, self.members(class)?),
            HirKind::Capture(group) => self.add(&group.sub, from, ends)?,
            HirKind::Repetition(repetition) => self.repeat(repetition, from, ends)?,
            HirKind::Concat(parts) if parts.windows(2).any(starts_after_text) => self.join([]),
            HirKind::Concat(parts) => {
                let reads = |part: &Hir| part.properties().maximum_len() != Some(0);
                let first = parts.iter().position(reads);
                let last = parts.iter().rposition(reads);
                let mut state = from;
                for (at, part) in parts.iter().enumerate() {
                    let outermost = [
                        first.is_none_or(|first| at <= first),
                        last.is_none_or(|last| at >= last),
                    ];
                    state = self.add(
                        part,
                        state,
                        [ends[0] && outermost[0], ends[1] && outermost[1]],
                    )?;
                }
                state
            }
            HirKind::Alternation(branches) => {
                let exits = branches
                    .iter()
                    .map(|branch| self.add(branch, from, ends))
                    .collect::<Result<Vec<_>, _>>()?;
                self.join(exits)
            }
        })
    }

    fn repeat(
        &mut self,
        repetition: &Repetition,
        from: StateId,
        ends: [bool; 2],
    ) -> Result<StateId, ParseErrorKind> {
        let Repetition { min, max, sub, .. } = repetition;
        let ends = if *max == Some(1) { ends } else { [false; 2] };
        let mut state = from;
        let mut exits = Vec::new();
        // Without a maximum, the last copy loops.
        for copy in 0..max.unwrap_or(1).max(*min) {
            if copy >= *min {
                exits.push(state);
            }
            let entry = self.join([state]);
            state = self.add(sub, entry, ends)?;
            if max.is_none() && copy + 1 >= *min {
                self.nfa.add_move(state, None, entry);
            }
        }
        Ok(self.join(exits.into_iter().chain([state])))
    }

    fn members(&self, class: &Class) -> Result<Vec<char>, ParseErrorKind> {
        let ranges: Vec<_> = match class {
            Class::Unicode(class) => class
                .iter()
                .map(|range| range.start()..=range.end())
                .collect(),
            Class::Bytes(class) => class
                .iter()
                .map(|range| char::from(range.start())..=char::from(range.end()))
                .collect(),
        };
        let all: Vec<char> = ranges
            .iter()
            .cloned()
            .flatten()
            .take(MAX_CLASS_SIZE + 1)
            .collect();
        match self.range {
            Some(range) if all.len() > WIDE_CLASS_SIZE => Ok(range
                .iter()
                .copied()
                .filter(|character| ranges.iter().any(|range| range.contains(character)))
                .collect()),
            _ if all.len() <= MAX_CLASS_SIZE => Ok(all),
            _ => Err(ParseErrorKind::WideClass),
        }
    }

    fn finish(mut self) -> Result<Nfa, LimitError> {
        let (alphabet, renumbering): (Alphabet, _) = self.names.finish();
        self.nfa
            .transitions
            .iter_mut()
            .for_each(|edge| edge.symbol = renumbering[edge.symbol.index()]);
        self.nfa.into_nfa(alphabet)
    }
}

impl Dfa {
    /// An automaton for its words as [`Alphabet::spell`] writes them, with each character as a
    /// symbol. That is the language of its regular expression. Fails as [`Nfa::determinize`] does.
    pub fn spelled(&self) -> Result<Self, LimitError> {
        let mut builder = Builder::default();
        builder.nfa.state_count = self.state_count();
        builder.nfa.accepting.extend(self.accepting_states());
        // Each state has a twin after the separator, and the start is the initial state's.
        let twins: Vec<StateId> = self
            .states()
            .map(|state| builder.text(state, self.alphabet().separator()))
            .collect();
        let start = builder.start();
        builder
            .nfa
            .add_move(start, None, twins[self.initial_state().index()]);
        if self.is_accepting(self.initial_state()) {
            builder.nfa.accepting.push(start);
        }
        for edge in self.transitions() {
            let end = builder.text(twins[edge.from.index()], &self.alphabet()[edge.symbol]);
            builder.nfa.add_move(end, None, edge.to);
        }
        builder.finish()?.determinize()
    }
}
