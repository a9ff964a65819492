//! Structural completeness (definition 1.16).

use gi_core::{Budget, Dfa, Meter, Nfa, Sample, StateId, Stop, Symbol, Transition};

use crate::LatticeError;
use crate::cover::{Cover, Part, cover, exercisable_parts};

/// What a sample lacks to be structurally complete, from [`structural_completeness`].
///
/// For an ambiguous automaton, the two lists of unused parts hold those that no acceptance of any
/// string uses. If there are none, but one acceptance a string cannot use them all, the lists hold
/// what a greedy choice of acceptances leaves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completeness {
    /// The indexes of the positive rows that the automaton rejects.
    pub rejected_rows: Vec<usize>,
    /// The transitions that are not exercised.
    pub unused_transitions: Vec<Transition>,
    /// The accepting states in which no string ends.
    pub unused_accepting_states: Vec<StateId>,
}

impl Completeness {
    /// Whether nothing is lacking.
    pub fn is_complete(&self) -> bool {
        *self == Self::default()
    }
}

/// Checks that the positive rows are accepted, and that one acceptance of each distinct string can
/// be chosen so that every transition is exercised and every accepting state ends a string. For a
/// trimmed automaton, that is the same as being in [`Lattice::mca`](crate::Lattice::mca).
///
/// Symbols match by name. A deterministic automaton takes linear time. Otherwise the question is
/// NP-hard, and a search answers it; a step of the budget is one state chosen for one symbol.
///
/// ```
/// use gi_lattice::gi_core::{Budget, Dfa, Sample};
///
/// let dfa = Dfa::prefix_tree(&Sample::from_strs(["a", "ab"], [])?);
/// let sample = Sample::from_strs(["ab"], [])?;
/// let lacking = gi_lattice::structural_completeness(dfa.as_nfa(), &sample, &Budget::unlimited())?;
/// assert!(!lacking.is_complete() && lacking.unused_transitions.is_empty());
/// assert_eq!(lacking.unused_accepting_states[0].number(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn structural_completeness(
    automaton: &Nfa,
    sample: &Sample,
    budget: &Budget,
) -> Result<Completeness, LatticeError> {
    let meter = budget.start();
    let translation = sample.alphabet().translation_to(automaton.alphabet());
    let mut lacking = Completeness::default();
    let mut accepted = Sample::new(automaton.alphabet().clone());
    let mut word = Vec::new();
    for ((index, row), accepts) in sample.rows().enumerate().zip(automaton.classify(sample)) {
        if row.label == Some(&true) && accepts {
            word.clear();
            word.extend(
                row.word
                    .iter()
                    .filter_map(|symbol| translation[symbol.index()]),
            );
            accepted.push(&word, true)?;
        } else if row.label == Some(&true) {
            lacking.rejected_rows.push(index);
        }
    }
    let unused = match Dfa::try_from(automaton.clone()) {
        Ok(dfa) => unused_in_dfa(&dfa, &accepted, &meter)?,
        Err(_) => unused_in_nfa(automaton, &accepted, &meter)?,
    };
    for part in unused {
        match part {
            Part::Transition(transition) => lacking.unused_transitions.push(transition),
            Part::Accepting(state) => lacking.unused_accepting_states.push(state),
            Part::Initial(_) | Part::State(_) => {}
        }
    }
    Ok(lacking)
}

fn unused_in_dfa(dfa: &Dfa, accepted: &Sample, meter: &Meter) -> Result<Vec<Part>, Stop> {
    let mut used = vec![false; dfa.transition_count()];
    let mut ended = vec![false; dfa.state_count()];
    for word in accepted.positives() {
        meter.spend(word.len() as u64)?;
        let end = word.iter().try_fold(dfa.initial_state(), |state, &symbol| {
            used[dfa.transition_index(state, symbol)?] = true;
            dfa.target(state, symbol)
        });
        if let Some(end) = end {
            ended[end.index()] = true;
        }
    }
    used.extend(dfa.accepting_states().map(|state| ended[state.index()]));
    Ok(exercisable_parts(dfa.as_nfa())
        .zip(used)
        .filter(|pair| !pair.1)
        .map(|pair| pair.0)
        .collect())
}

fn unused_in_nfa(nfa: &Nfa, accepted: &Sample, meter: &Meter) -> Result<Vec<Part>, LatticeError> {
    let mut words: Vec<&[Symbol]> = accepted.positives().collect();
    words.sort_unstable();
    words.dedup();
    // One chain a word, each with an initial state of its own, since the automaton may have several.
    let mut initial = Vec::new();
    let mut accepting = Vec::new();
    let mut transitions = Vec::new();
    let mut count = 0;
    for word in words {
        let state = |offset| StateId::from_index(count + offset);
        initial.push(state(0));
        accepting.push(state(word.len()));
        let links = word.iter().enumerate();
        transitions
            .extend(links.map(|(at, &symbol)| Transition::new(state(at), symbol, state(at + 1))));
        count += word.len() + 1;
    }
    let chains = Nfa::new(
        nfa.alphabet().clone(),
        count,
        initial,
        accepting,
        transitions,
    )?;
    Ok(
        match cover(&chains, nfa, &Vec::from_iter(exercisable_parts(nfa)), meter)? {
            Cover::Found(_) => Vec::new(),
            Cover::Missing(parts) => parts,
        },
    )
}
