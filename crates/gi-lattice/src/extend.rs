//! Two ways to make an automaton accept more strings.

use std::fmt::Display;

use gi_core::{Alphabet, AutomatonError, Dfa, Nfa, StateId, Symbol, Transition};

/// The extension by the shortest suffix (section 3.3): reads `word` as far as the transitions go,
/// adds new states for the rest, and makes the last state accept.
///
/// The result is deterministic, and its alphabet grows as needed. It may accept more than `word`
/// besides, since other prefixes can lead to the state where the suffix is attached.
///
/// ```
/// use gi_lattice::gi_core::{Alphabet, Dfa};
///
/// let dfa = gi_lattice::extend_by_suffix(&Dfa::universal(Alphabet::new(["a"])), "ab".chars())?;
/// assert!(dfa.accepts_str("ab") && dfa.accepts_str("aab") && !dfa.accepts_str("aba"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn extend_by_suffix(
    dfa: &Dfa,
    word: impl IntoIterator<Item: Display>,
) -> Result<Dfa, AutomatonError> {
    let (alphabet, words) = encode(dfa.alphabet(), [word]);
    let dfa = dfa.with_alphabet(&alphabet);
    let mut rest = &words[0][..];
    let mut state = dfa.initial_state();
    while let Some(next) = rest.first().and_then(|&symbol| dfa.target(state, symbol)) {
        state = next;
        rest = &rest[1..];
    }
    let mut count = dfa.state_count();
    let mut transitions = Vec::from_iter(dfa.transitions());
    let end = add_branch(state, rest, &mut count, &mut transitions);
    Dfa::new(
        alphabet,
        count,
        dfa.initial_state(),
        dfa.accepting_states().chain([end]),
        transitions,
    )
}

/// The extension of the semi-incremental procedure (section 2.3): a trimmed automaton for exactly
/// the old language and `words`, each of which gets a branch from a fresh initial state.
///
/// ```
/// use gi_lattice::gi_core::{Alphabet, Dfa};
///
/// let all_as = Dfa::universal(Alphabet::new(["a"]));
/// let nfa = gi_lattice::extend_by_branches(all_as.as_nfa(), ["ab".chars()])?;
/// assert!(nfa.accepts_str("aaa") && nfa.accepts_str("ab") && !nfa.accepts_str("aab"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn extend_by_branches(
    nfa: &Nfa,
    words: impl IntoIterator<Item: IntoIterator<Item: Display>>,
) -> Result<Nfa, AutomatonError> {
    let (alphabet, words) = encode(nfa.alphabet(), words);
    let nfa = nfa.with_alphabet(&alphabet);
    let root = StateId::from_index(nfa.state_count());
    let mut count = nfa.state_count() + 1;
    let first_moves = nfa
        .initial_states()
        .iter()
        .flat_map(|&state| nfa.edges(state));
    let mut transitions: Vec<Transition> = first_moves
        .map(|&(symbol, to)| Transition::new(root, symbol, to))
        .chain(nfa.transitions())
        .collect();
    let mut accepting = Vec::from_iter(nfa.accepting_states());
    if nfa.accepts_symbols(&[]) {
        accepting.push(root);
    }
    accepting.extend(
        words
            .iter()
            .map(|word| add_branch(root, word, &mut count, &mut transitions)),
    );
    Ok(Nfa::new(alphabet, count, [root], accepting, transitions)?.trim())
}

/// The words over an alphabet that has `known` and all their symbols.
fn encode(
    known: &Alphabet,
    words: impl IntoIterator<Item: IntoIterator<Item: Display>>,
) -> (Alphabet, Vec<Vec<Symbol>>) {
    let words: Vec<Vec<String>> = words
        .into_iter()
        .map(|word| word.into_iter().map(|name| name.to_string()).collect())
        .collect();
    let alphabet = known.union(&Alphabet::new(words.iter().flatten()));
    let words = words
        .iter()
        .filter_map(|word| alphabet.encode(word))
        .collect();
    (alphabet, words)
}

/// Adds new states that read `word` from `start`, and returns the last.
fn add_branch(
    start: StateId,
    word: &[Symbol],
    count: &mut usize,
    transitions: &mut Vec<Transition>,
) -> StateId {
    word.iter().fold(start, |from, &symbol| {
        let to = StateId::from_index(*count);
        *count += 1;
        transitions.push(Transition { from, symbol, to });
        to
    })
}
