//! Traces of a Mealy machine or a probabilistic automaton.

use gi_core::internal::random;
use gi_core::{MealyMachine, Pfa, Sample, StateId, Symbol, Traces};
use rand::seq::IndexedRandom;

use super::error::GenerateError;

const MAX_STATES: u64 = 512;
const MAX_STEPS: u64 = 1 << 25;

/// The traces that `machine` gives for these inputs, which it can all read.
fn replay(
    machine: &MealyMachine,
    words: impl IntoIterator<Item = Vec<Symbol>>,
) -> Result<Traces, GenerateError> {
    let trace = |word: Vec<Symbol>| {
        word.into_iter()
            .scan(machine.initial_state(), |state, input| {
                let (next, output) = machine.step(*state, input)?;
                *state = next;
                Some((
                    &machine.input_alphabet()[input],
                    &machine.output_alphabet()[output],
                ))
            })
    };
    Ok(Traces::new(words.into_iter().map(trace))?)
}

/// `count` walks of `length` steps from the initial state, each step on a uniformly drawn
/// transition. A walk ends early in a state that has none. Fails past 2²⁵ steps in all.
pub fn random_traces(
    machine: &MealyMachine,
    count: usize,
    length: usize,
    seed: u64,
) -> Result<Traces, GenerateError> {
    GenerateError::check(
        "number of steps",
        count.saturating_mul(length.max(1)),
        0,
        MAX_STEPS,
    )?;
    // A step is an input and an output.
    GenerateError::check_memory(count, length.saturating_mul(2))?;
    let mut rng = random::stream(seed, 0);
    let walk = |_| {
        let step = |state: &mut StateId, _| {
            let &(input, next) = machine.as_dfa().edges(*state).choose(&mut rng)?;
            *state = next;
            Some(input)
        };
        (0..length).scan(machine.initial_state(), step).collect()
    };
    replay(machine, (0..count).map(walk))
}

/// `count` positive rows, drawn as by [`Pfa::generate`]. Fails past 2²⁵ steps in all, where the end of
/// a string is a step too.
pub fn random_strings(pfa: &Pfa, count: usize, seed: u64) -> Result<Sample, GenerateError> {
    GenerateError::check("number of traces", count, 0, MAX_STEPS)?;
    GenerateError::check_memory(count, 1)?;
    let mut sample = Sample::new(pfa.alphabet().clone());
    let mut steps = 0;
    for word in pfa.generate(seed).take(count) {
        sample.push(&word, true)?;
        steps += word.len() as u64 + 1;
        if steps > MAX_STEPS {
            GenerateError::check("number of traces", count, 0, sample.len() as u64 - 1)?;
        }
    }
    if sample.len() < count {
        return Err(GenerateError::Endless);
    }
    Ok(sample)
}

/// Traces from which, and from any consistent superset, [`Mealy`](crate::Mealy) learns `machine`
/// exactly, provided that any two of its states answer some input sequence differently or are
/// equivalent. That holds if no transition is missing.
///
/// Each trace is a shortest way to a state, one more input, and a shortest sequence that tells the
/// state reached from some other. Fails past 512 states or 2²⁵ steps.
///
/// ```
/// use gi_algos::generate::characteristic_traces;
/// use gi_algos::{Learner, Mealy, Traces};
///
/// let machine = Mealy::new().learn(&Traces::from_strs(["a/x a/x a/y a/x a/x a/y"])?)?.model;
/// assert_eq!(Mealy::new().learn(&characteristic_traces(&machine)?)?.model, machine);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn characteristic_traces(machine: &MealyMachine) -> Result<Traces, GenerateError> {
    let machine = machine.minimize();
    GenerateError::check("number of states", machine.state_count(), 1, MAX_STATES)?;
    let suffixes = separating_suffixes(&machine);
    // The machine is numbered breadth-first, so a state's first transition in is its shortest way.
    let mut accesses = vec![Vec::new()];
    let mut words = suffixes[0].clone();
    let mut steps = 0;
    for (transition, _) in machine.transitions() {
        let word = [&accesses[transition.from.index()][..], &[transition.symbol]].concat();
        for suffix in &suffixes[transition.to.index()] {
            steps += word.len() + suffix.len();
            GenerateError::check("number of steps", steps, 0, MAX_STEPS)?;
            words.push([&word[..], suffix].concat());
        }
        if transition.to.index() == accesses.len() {
            accesses.push(word);
        }
    }
    words.retain(|word| !word.is_empty());
    replay(&machine, without_prefixes(words))
}

/// The distinct words that no other starts with, in order.
fn without_prefixes(mut words: Vec<Vec<Symbol>>) -> Vec<Vec<Symbol>> {
    words.sort_unstable_by(|a, b| b.cmp(a));
    words.dedup_by(|shorter, longer| longer.starts_with(shorter));
    words.reverse();
    words
}

/// For each state, words that tell it from each of the others; two states get the same word.
fn separating_suffixes(machine: &MealyMachine) -> Vec<Vec<Vec<Symbol>>> {
    let states = || machine.as_dfa().states();
    let slot = |a: StateId, b: StateId| a.min(b).index() * machine.state_count() + a.max(b).index();
    // For each pair, the first input of its word, and the pair that the rest of it tells apart.
    let mut firsts: Vec<Option<(Symbol, Option<usize>)>> = vec![None; machine.state_count().pow(2)];
    let mut open: Vec<_> = states()
        .flat_map(|a| states().skip(a.index() + 1).map(move |b| (a, b)))
        .collect();
    loop {
        let first = |&(a, b): &(StateId, StateId)| {
            machine.as_dfa().edges(a).iter().find_map(|&(input, _)| {
                let ours = machine.step(a, input)?;
                let theirs = machine.step(b, input)?;
                let rest = (ours.1 == theirs.1).then(|| slot(ours.0, theirs.0));
                rest.is_none_or(|rest| firsts[rest].is_some())
                    .then_some((slot(a, b), (input, rest)))
            })
        };
        let found: Vec<_> = open.iter().filter_map(first).collect();
        if found.is_empty() {
            break;
        }
        for (pair, first) in found.into_iter() {
            firsts[pair] = Some(first);
        }
        open.retain(|&(a, b)| firsts[slot(a, b)].is_none());
    }
    let word = |pair: usize| {
        std::iter::successors(firsts[pair], |&(_, rest)| firsts[rest?])
            .map(|step| step.0)
            .collect()
    };
    states()
        .map(|a| without_prefixes(states().map(|b| word(slot(a, b))).collect()))
        .collect()
}
