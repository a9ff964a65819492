//! Batch classification in one process, beside the same automaton as a dense DFA of regex-automata.

use anyhow::{Result, ensure};
use gi_algos::Dfa;
use gi_algos::generate::Abbadingo;
use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson::{Builder, Transition};
use regex_automata::util::primitives::StateID;
use regex_automata::{Anchored, MatchKind};

use crate::bench::{Bench, duration, header, ratio, row, time};

/// `dfa` over the bytes that are its symbols' numbers.
fn translate(dfa: &Dfa) -> Result<dense::DFA<Vec<u32>>> {
    let mut builder = Builder::new();
    builder.set_utf8(false);
    builder.start_pattern()?;
    let states = dfa
        .states()
        .map(|_| Ok(builder.add_union(Vec::new())?))
        .collect::<Result<Vec<StateID>>>()?;
    let matched = builder.add_match()?;
    for state in dfa.states() {
        let transitions = dfa.edges(state).iter().map(|&(symbol, to)| {
            let byte = symbol.number() as u8;
            Transition {
                start: byte,
                end: byte,
                next: states[to.index()],
            }
        });
        let reader = builder.add_sparse(transitions.collect())?;
        builder.patch(states[state.index()], reader)?;
        if dfa.is_accepting(state) {
            builder.patch(states[state.index()], matched)?;
        }
    }
    let start = states[dfa.initial_state().index()];
    builder.finish_pattern(start)?;
    let config = dense::Config::new()
        .start_kind(StartKind::Anchored)
        .match_kind(MatchKind::All)
        .minimize(true);
    Ok(dense::Builder::new()
        .configure(config)
        .build_from_nfa(&builder.build(start, start)?)?)
}

pub fn run(bench: &Bench) -> Result<()> {
    header(&["States / strings", "gi", "regex-automata", "Ratio"]);
    for (states, strings) in [(16, 4000), (64, 60_000), (512, 1_000_000)] {
        let problem = Abbadingo::new(states, strings)
            .test_size(0)
            .seed(bench.seed)
            .generate()?;
        let (dfa, sample) = (&problem.target, &problem.train);
        let regex = translate(dfa)?;
        let bytes: Vec<u8> = sample
            .rows()
            .flat_map(|row| row.word)
            .map(|symbol| symbol.number() as u8)
            .collect();
        let mut rest = &bytes[..];
        let words: Vec<&[u8]> = sample
            .rows()
            .filter_map(|row| rest.split_off(..row.word.len()))
            .collect();
        // Stepping is its quickest way to a whole-string verdict: a search would stop at every match.
        let start = regex
            .start_state(&regex_automata::util::start::Config::new().anchored(Anchored::Yes))?;
        let end = |word: &[u8]| {
            word.iter()
                .fold(start, |state, &byte| regex.next_state(state, byte))
        };
        let theirs = || {
            Vec::from_iter(
                words
                    .iter()
                    .map(|word| regex.is_match_state(regex.next_eoi_state(end(word)))),
            )
        };
        ensure!(
            theirs() == dfa.classify(sample),
            "the two automata disagree"
        );
        let (ours, theirs) = (time(|| dfa.classify(sample)), time(theirs));
        row(&[
            &format!("{states} / {strings}"),
            &duration(ours),
            &duration(theirs),
            &ratio(theirs, ours),
        ]);
    }
    Ok(())
}
