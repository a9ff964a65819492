//! The text form of an automaton: a line for each state, and a legend if it needs one.

use std::fmt;

use hashbrown::HashMap;

use super::{Dfa, Nfa};
use crate::StateId;
use crate::display::class::beside_classes;
use crate::display::moves::{Label, MIN_CLASS, alphabet_legend, moves};

/// A class that recurs gets a name if it is longer than this many characters.
const LONG_CLASS: usize = 30;

/// Writes each state's `heading`, a colon and its transitions.
pub(crate) fn write_listing(
    f: &mut fmt::Formatter<'_>,
    nfa: &Nfa,
    heading: impl Fn(&mut fmt::Formatter<'_>, StateId) -> fmt::Result,
) -> fmt::Result {
    let alphabet = nfa.alphabet();
    let names = Vec::from_iter(alphabet.names().map(beside_classes));
    let recurring = recurring_classes(nfa);
    let class_names: HashMap<&String, String> = (1..)
        .zip(&recurring)
        .map(|(number, class)| (class, format!("class {number}")))
        .collect();
    let mut needs_alphabet = false;
    for state in nfa.states() {
        let moves = moves(alphabet, nfa.edges(state).iter().copied());
        // Items go by their first symbol, and the rest of the alphabet comes last.
        let mut items = Vec::new();
        for group in &moves {
            let first = group.symbols[0].index();
            match &group.label {
                Label::Each => {
                    items.extend(
                        group
                            .symbols
                            .iter()
                            .map(|symbol| (symbol.index(), group.to, &names[symbol.index()])),
                    );
                }
                Label::Listed(class) => {
                    items.push((first, group.to, class_names.get(class).unwrap_or(class)))
                }
                Label::Rest(class) => {
                    needs_alphabet = true;
                    items.push((alphabet.len(), group.to, class));
                }
            }
        }
        items.sort_unstable();
        heading(f, state)?;
        f.write_str(":")?;
        for (position, (_, to, label)) in items.into_iter().enumerate() {
            let separator = if position == 0 { " " } else { ", " };
            write!(f, "{separator}{label} -> {to}")?;
        }
        writeln!(f)?;
    }
    for class in &recurring {
        writeln!(f, "{}: {class}", class_names[class])?;
    }
    if needs_alphabet {
        writeln!(f, "{}", alphabet_legend(alphabet))?;
    }
    Ok(())
}

/// The long classes that label several moves, in the order in which they recur.
fn recurring_classes(nfa: &Nfa) -> Vec<String> {
    let mut uses: HashMap<String, usize> = HashMap::new();
    let mut recurring = Vec::new();
    for edges in nfa
        .states()
        .map(|state| nfa.edges(state))
        .filter(|edges| edges.len() >= MIN_CLASS)
    {
        for group in moves(nfa.alphabet(), edges.iter().copied()) {
            if let Label::Listed(class) = group.label
                && class.chars().count() > LONG_CLASS
            {
                let count = uses.entry(class.clone()).or_default();
                *count += 1;
                if *count == 2 {
                    recurring.push(class);
                }
            }
        }
    }
    recurring
}

/// One line a state, marked `>` if it is initial and `*` if it accepts, with its transitions.
/// Four or more symbols with one target are shown as a [class](crate::format::SymbolClass).
impl fmt::Display for Nfa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.state_count().saturating_sub(1).to_string().len();
        write_listing(f, self, |f, state| {
            let initial = if self.initial.binary_search(&state).is_ok() {
                '>'
            } else {
                ' '
            };
            let accepting = if self.is_accepting(state) { '*' } else { ' ' };
            write!(f, "{initial}{accepting} {state:width$}")
        })
    }
}

impl fmt::Debug for Nfa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "automaton over {:?}\n{self}", self.alphabet)
    }
}

/// One line a state, marked `>` if it is initial and `*` if it accepts, with its transitions.
/// Four or more symbols with one target are shown as a [class](crate::format::SymbolClass).
impl fmt::Display for Dfa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Dfa {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}
