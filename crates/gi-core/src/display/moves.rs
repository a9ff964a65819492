//! The transitions of a state, grouped by target and labelled with classes of symbols.

use super::SymbolClass;
use crate::{Alphabet, StateId, Symbol};

/// The fewest symbols that are shown as a class.
pub(crate) const MIN_CLASS: usize = 4;
/// The characters that a label with `any` must save, since it sends the reader to the alphabet.
const MIN_SAVING: usize = 4;

/// The symbols that lead from one state to one target.
pub(crate) struct Move {
    pub to: StateId,
    /// In order, without repeats.
    pub symbols: Vec<Symbol>,
    pub label: Label,
}

pub(crate) enum Label {
    /// The symbols are too few for a class.
    Each,
    /// A class that lists its symbols.
    Listed(String),
    /// A class that is the alphabet less some symbols.
    Rest(String),
}

/// The moves of a state with these edges, by target.
pub(crate) fn moves(
    alphabet: &Alphabet,
    edges: impl IntoIterator<Item = (Symbol, StateId)>,
) -> Vec<Move> {
    let mut edges = Vec::from_iter(edges.into_iter().map(|(symbol, to)| (to, symbol)));
    edges.sort_unstable();
    edges.dedup();
    let group = |edges: &[(StateId, Symbol)]| {
        let symbols = Vec::from_iter(edges.iter().map(|edge| edge.1));
        let label = if symbols.len() < MIN_CLASS {
            Label::Each
        } else {
            Label::Listed(SymbolClass::new(alphabet, symbols.iter().copied()).to_string())
        };
        Move {
            to: edges[0].0,
            symbols,
            label,
        }
    };
    let mut moves = Vec::from_iter(edges.chunk_by(|a, b| a.0 == b.0).map(group));
    if let Some(usual) = moves.iter_mut().max_by_key(|group| group.symbols.len())
        && let Label::Listed(listed) = &usual.label
        && let Some(rest) = as_rest(alphabet, &usual.symbols, &edges)
        && rest.chars().count() + MIN_SAVING <= listed.chars().count()
    {
        usual.label = Label::Rest(rest);
    }
    moves
}

/// Names `symbols` by what they leave out. The cost is linear in the state's `edges`, however wide
/// the alphabet.
fn as_rest(alphabet: &Alphabet, symbols: &[Symbol], edges: &[(StateId, Symbol)]) -> Option<String> {
    if symbols.len() == alphabet.len() {
        return Some("any symbol".into());
    }
    if edges.len() == alphabet.len() {
        let mut read = Vec::from_iter(edges.iter().map(|edge| edge.1));
        read.sort_unstable();
        if read.into_iter().eq(alphabet.symbols()) {
            return Some("any other".into());
        }
    }
    let excepted = alphabet
        .symbols()
        .filter(|symbol| symbols.binary_search(symbol).is_err());
    (2 * symbols.len() > alphabet.len())
        .then(|| format!("any but {}", SymbolClass::new(alphabet, excepted)))
}

/// The line that says what `any` ranges over.
pub(crate) fn alphabet_legend(alphabet: &Alphabet) -> String {
    format!(
        "symbols: {}",
        SymbolClass::new(alphabet, alphabet.symbols())
    )
}
