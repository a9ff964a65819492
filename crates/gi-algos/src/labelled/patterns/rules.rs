//! Rules, for a person to read.

use std::fmt;

use fixedbitset::FixedBitSet;
use gi_core::format::SymbolClass;
use gi_core::{Alphabet, Symbol};

use super::checksum::Checksum;
use super::induction::Induction;
use super::pattern::{Count, Gap, Pattern, Test};
use super::tree::Tree;
use crate::labelled::examples::Class;
use crate::labelled::letters::{LetterSet, each_letter};

/// A list of rules. A string gets the verdict of the first rule whose conditions it meets, and the
/// last rule has none. It displays as one rule a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules(Vec<Rule>);

/// One of some [`Rules`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "any", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Rule {
    /// `accept`, `reject`, or the name of a class.
    pub verdict: String,
    /// What a string must meet, in words.
    pub conditions: Vec<String>,
    /// How many distinct strings of the sample get their verdict from this rule.
    pub strings: usize,
    /// How many of those have another label.
    pub mistakes: usize,
}

impl Rules {
    /// `classes` names the verdicts, unless they are to accept and reject.
    pub(super) fn new(induction: &Induction<'_>, classes: Option<&Alphabet>) -> Self {
        let mut rules = Vec::new();
        Writer { induction, classes }.list(
            &induction.best.tree,
            induction.pool.all_words(),
            Vec::new(),
            &mut rules,
        );
        Self(rules)
    }

    /// The rules, in the order in which they are tried.
    pub fn as_slice(&self) -> &[Rule] {
        &self.0
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|rule| writeln!(f, "{rule}"))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.conditions.as_slice() {
            [] => write!(f, "{} the rest", self.verdict)?,
            conditions => write!(f, "{} if it {}", self.verdict, conditions.join(", and "))?,
        }
        let plural = if self.strings == 1 { "" } else { "s" };
        match self.mistakes {
            0 => write!(f, "  ({} string{plural})", self.strings),
            wrong => write!(f, "  ({} string{plural}, {wrong} wrongly)", self.strings),
        }
    }
}

struct Writer<'a> {
    induction: &'a Induction<'a>,
    classes: Option<&'a Alphabet>,
}

impl Writer<'_> {
    /// The smaller side of a split is listed first, so the larger needs no condition of its own.
    fn list(
        &self,
        tree: &Tree,
        words: FixedBitSet,
        conditions: Vec<String>,
        rules: &mut Vec<Rule>,
    ) {
        let pool = &self.induction.pool;
        match tree {
            Tree::Leaf(class) => {
                let strings = words.count_ones(..);
                let mistakes = words.difference_count(&pool.classes[class.index()]);
                rules.push(Rule {
                    verdict: self.verdict(*class),
                    conditions,
                    strings,
                    mistakes,
                });
            }
            Tree::Split(test, sides) => {
                let passes = sides[1].leaf_count() <= sides[0].leaf_count();
                let [failing, passing] = pool.part(&words, *test);
                let (first, rest) = if passes {
                    (passing, failing)
                } else {
                    (failing, passing)
                };
                let mut narrower = conditions.clone();
                narrower.push(self.condition(&pool.tests[test.0], passes));
                self.list(&sides[usize::from(passes)], first, narrower, rules);
                self.list(&sides[usize::from(!passes)], rest, conditions, rules);
            }
        }
    }

    fn verdict(&self, class: Class) -> String {
        match self.classes {
            Some(names) => names
                .names()
                .nth(class.index())
                .map(quote)
                .unwrap_or_default(),
            None if class == Class::POSITIVE => "accept".into(),
            None => "reject".into(),
        }
    }

    fn condition(&self, test: &Test, passes: bool) -> String {
        let (pattern, count) = match test {
            Test::Matches(pattern, count) => (pattern, *count),
            Test::Checksum(checksum) => return self.checksum(checksum, passes),
        };
        let text = self.pattern(pattern);
        let not = if passes { "" } else { "not " };
        match (count, passes) {
            (Count::PRESENT, true) => format!("has {text}"),
            (Count::PRESENT, false) => format!("lacks {text}"),
            (Count::AtLeast(least), true) => format!("has {text} at least {least} times"),
            (Count::AtLeast(least), false) => format!("has {text} fewer than {least} times"),
            (
                Count::Modulo {
                    modulus: 2,
                    remainder,
                },
                _,
            ) => {
                format!(
                    "has {text} an {} number of times",
                    if (remainder == 0) == passes {
                        "even"
                    } else {
                        "odd"
                    }
                )
            }
            (Count::Modulo { modulus, remainder }, _) => {
                format!("has {text} {not}{remainder} times modulo {modulus}")
            }
        }
    }

    fn pattern(&self, pattern: &Pattern) -> String {
        let last = pattern.elements.len();
        let mut parts: Vec<String> = Vec::new();
        for (index, gap) in pattern.gaps.iter().enumerate() {
            let is_end = index == 0 || index == last;
            parts.extend((index == 0 && *gap != Gap::Anything).then(|| "^".into()));
            match gap {
                Gap::OffTier => parts.push("~".into()),
                Gap::Anything if !is_end => parts.push("...".into()),
                Gap::Anything | Gap::Nothing => {}
            }
            parts.extend(
                pattern
                    .elements
                    .get(index)
                    .map(|&element| self.set(element)),
            );
            parts.extend((index == last && *gap != Gap::Anything).then(|| "$".into()));
        }
        let tier = if pattern.has_tier() {
            format!(" on the tier {}", self.set(pattern.tier))
        } else {
            String::new()
        };
        format!("<{}>{tier}", parts.join(" "))
    }

    fn checksum(&self, checksum: &Checksum, passes: bool) -> String {
        let Checksum {
            modulus,
            base,
            start,
            remainder,
            ..
        } = checksum;
        let list = |weights: &Vec<u32>| {
            let sets = (1..*modulus).filter_map(|weight| {
                let letters = each_letter(weights.len())
                    .filter(|&letter| weights[usize::from(letter)] == weight);
                let set = letters.fold(LetterSet::default(), LetterSet::toggled);
                (!set.is_empty()).then(|| format!("{}={weight}", self.set(set)))
            });
            Some(sets.collect::<Vec<_>>().join(" "))
                .filter(|list| !list.is_empty())
                .unwrap_or("?=0".into())
        };
        let weights = checksum
            .weights
            .iter()
            .map(list)
            .collect::<Vec<_>>()
            .join(", in turn from the end with ");
        let verb = if passes { "comes" } else { "does not come" };
        let radix = if *base == 1 {
            String::new()
        } else {
            format!(" in base {base}")
        };
        format!(
            "{verb} to {remainder} modulo {modulus}, counted{radix} from {start} with {weights}"
        )
    }

    fn set(&self, set: LetterSet) -> String {
        let letters = &self.induction.letters;
        let alphabet = self.induction.examples.alphabet();
        let members: Vec<Symbol> = letters.symbols(set).collect();
        let others = LetterSet::all(letters.count()).without(set);
        match members[..] {
            [member] => quote(&alphabet[member]),
            _ if others.is_empty() => "?".into(),
            _ if 2 * members.len() > alphabet.len() + 1 => {
                format!("!{}", SymbolClass::new(alphabet, letters.symbols(others)))
            }
            _ => SymbolClass::new(alphabet, members).to_string(),
        }
    }
}

/// A name as it is, or in quotes if it could be taken for a part of the notation.
fn quote(name: &str) -> String {
    let is_plain = !name.is_empty()
        && name
            .chars()
            .all(|character| character.is_alphanumeric() || character == '_');
    if is_plain {
        name.to_owned()
    } else {
        format!("{name:?}")
    }
}
