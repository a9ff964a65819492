//! Reading a regular expression.

use regex_syntax::hir::{Class, Hir, HirKind, Look};

use crate::format::lines::lines;
use crate::format::{ParseError, ParseErrorKind};
use crate::{Alphabet, Dfa, LimitError, Regex, RegexAcceptor};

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

    /// Reads `pattern`. Fails too as [`Nfa::determinize`](crate::Nfa::determinize) does.
    pub fn read(&self, pattern: &str) -> Result<Dfa, ParseError> {
        let dfa = self.compile(&self.parse(pattern)?);
        dfa.map_err(|limit| ParseErrorKind::from(limit).at(None))
    }

    /// Reads `pattern` as a tree.
    pub fn parse(&self, pattern: &str) -> Result<Regex, ParseError> {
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
        let mut converter = Converter {
            range: self.alphabet.as_deref(),
            characters: 0,
        };
        let regex = converter.convert(&hir, [true; 2]);
        regex.map_err(|kind| kind.at(None))
    }

    /// Reads a file whose only line that is not blank is the pattern. Blanks around its anchors
    /// are dropped; others are symbols.
    pub fn read_line(&self, text: &str) -> Result<Dfa, ParseError> {
        Ok(self.compile_line(text)?.1)
    }

    /// As [`read_line`](Self::read_line), but the result keeps the expression too.
    pub fn read_acceptor(&self, text: &str) -> Result<RegexAcceptor, ParseError> {
        let (regex, dfa) = self.compile_line(text)?;
        Ok(RegexAcceptor::with_dfa(regex, dfa))
    }

    fn compile(&self, regex: &Regex) -> Result<Dfa, LimitError> {
        let nfa = regex.to_nfa()?;
        let named = Alphabet::new(self.alphabet.iter().flatten());
        let nfa = nfa.with_alphabet(&nfa.alphabet().union(&named));
        Ok(nfa.determinize()?.minimize())
    }

    fn compile_line(&self, text: &str) -> Result<(Regex, Dfa), ParseError> {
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
        let regex = self.parse(pattern).map_err(|error| error.kind.at(number))?;
        let dfa = self.compile(&regex);
        Ok((
            regex,
            dfa.map_err(|limit| ParseErrorKind::from(limit).at(number))?,
        ))
    }
}

/// Whether the pair is like `a^`, the way to match nothing that all engines share.
fn starts_after_text(pair: &[Hir]) -> bool {
    matches!(pair[0].kind(), HirKind::Literal(_)) && *pair[1].kind() == HirKind::Look(Look::Start)
}

struct Converter<'a> {
    /// What wide classes range over.
    range: Option<&'a [char]>,
    /// The members of all classes so far.
    characters: usize,
}

impl Converter<'_> {
    /// `ends` says whether nothing can be read before `hir`, and after it.
    fn convert(&mut self, hir: &Hir, ends: [bool; 2]) -> Result<Regex, ParseErrorKind> {
        Ok(match hir.kind() {
            HirKind::Empty => Regex::text(""),
            HirKind::Look(Look::Start | Look::StartLF | Look::StartCRLF) if ends[0] => {
                Regex::text("")
            }
            HirKind::Look(Look::End | Look::EndLF | Look::EndCRLF) if ends[1] => Regex::text(""),
            HirKind::Look(_) => {
                return Err(ParseErrorKind::Invalid(
                    "of the assertions, only ^ at the start and $ at the end are read".into(),
                ));
            }
            HirKind::Literal(literal) => Regex::text(&String::from_utf8_lossy(&literal.0)),
            HirKind::Class(class) => {
                let members = self.members(class)?;
                self.characters += members.len();
                Regex::check_size(self.characters)?;
                Regex::class(members)
            }
            HirKind::Capture(group) => self.convert(&group.sub, ends)?,
            HirKind::Repetition(repetition) => {
                let max = repetition.max.map(|max| max as usize);
                let ends = if max == Some(1) { ends } else { [false; 2] };
                let body = self.convert(&repetition.sub, ends)?;
                body.repeat(repetition.min as usize, max)
            }
            HirKind::Concat(parts) if parts.windows(2).any(starts_after_text) => Regex::class([]),
            HirKind::Concat(parts) => self.sequence(parts, ends)?,
            HirKind::Alternation(branches) => {
                let branches = branches.iter().map(|branch| self.convert(branch, ends));
                Regex::choice(branches.collect::<Result<Vec<_>, _>>()?)
            }
        })
    }

    fn sequence(&mut self, parts: &[Hir], ends: [bool; 2]) -> Result<Regex, ParseErrorKind> {
        let reads = |part: &Hir| part.properties().maximum_len() != Some(0);
        let first = parts.iter().position(reads);
        let last = parts.iter().rposition(reads);
        let converted = parts.iter().enumerate().map(|(at, part)| {
            let is_first = ends[0] && first.is_none_or(|first| at <= first);
            let is_last = ends[1] && last.is_none_or(|last| at >= last);
            self.convert(part, [is_first, is_last])
        });
        Ok(Regex::sequence(converted.collect::<Result<Vec<_>, _>>()?))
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
}
