//! Description lengths, exceptions and repair.

use gi_core::strategies::{sample, seeded};
use gi_core::{Budget, Sample, Symbol};
use proptest::prelude::*;

use super::{Fit, Repairer, Table};
use crate::labelled::examples::{Class, Examples};
use crate::labelled::noise::Noise;

const SYMBOLS: usize = 3;

fn table() -> impl Strategy<Value = Table> {
    (1..7usize).prop_flat_map(|states| {
        let entries = prop::collection::vec(0..states as u32, 1 + states * SYMBOLS);
        let verdicts = prop::collection::vec((0..2usize).prop_map(Class::new), states);
        (entries, verdicts).prop_map(|(entries, verdicts)| Table {
            symbols: SYMBOLS,
            entries,
            verdicts,
        })
    })
}

/// A counter modulo 5 on the first symbol, which the others leave alone.
fn counter(symbols: usize) -> Table {
    let step = |count: usize, symbol| (count + usize::from(symbol == 0)) % 5;
    Table::explore(symbols, 5, 0, step, |count| Class::new((count == 0).into())).unwrap()
}

#[test]
fn symbols_that_act_alike_cost_next_to_nothing() {
    assert!(counter(100).bits(2) < counter(2).bits(2) + 16.0);
}

#[test]
fn a_table_is_charged_for_its_exceptions() {
    // Each of 20 symbols leads to a state of its own, but for a few moves.
    let usual =
        Table::explore(20, 20, 0, |_, symbol| symbol, |state| Class::new(state % 2)).unwrap();
    let mut with_exceptions = usual.clone();
    for state in 0..5 {
        with_exceptions.entries[usual.entry(state, 7)] = 12 + state;
    }
    let plain = 400.0 * 20f64.log2();
    assert!(usual.bits(2) < plain / 5.0);
    assert!((5.0 * 20f64.log2()..100.0).contains(&(with_exceptions.bits(2) - usual.bits(2))));
}

#[test]
fn repair_mends_a_wrong_move_and_drops_a_spare_state() {
    let target = counter(4);
    let mut sample = Sample::new(gi_core::Alphabet::new(0..4));
    for number in (0..4u32.pow(9)).step_by(197) {
        let word: Vec<Symbol> = (0..9)
            .map(|place| Symbol::new(number >> (2 * place) & 3))
            .collect();
        sample
            .push(&word, target.verdict(&word) == Class::POSITIVE)
            .unwrap();
    }
    let mut broken = target.clone();
    broken.entries.extend_from_slice(target.row(1));
    broken.verdicts.push(Class::default());
    broken.entries[target.entry(1, 2)] = 5;
    broken.entries[target.entry(5, 3)] = 3;
    let examples = Examples::binary(&sample, Noise::None).unwrap();
    let meter = Budget::unlimited().start();
    assert_eq!(
        Repairer::new(&examples, &meter)
            .repair(broken, u64::MAX)
            .unwrap()
            .table,
        target
    );
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn minimising_and_exceptions_change_only_what_they_should(table in table(), sample in sample(SYMBOLS, 30, 16)) {
        prop_assume!(sample.alphabet().len() == SYMBOLS);
        let examples = Examples::binary(&sample, Noise::None).unwrap();
        let minimal = table.minimize();
        prop_assert_eq!(minimal.to_dfa(sample.alphabet()), table.to_dfa(sample.alphabet()));
        prop_assert!(minimal.state_count() <= table.to_dfa(sample.alphabet()).state_count() + 1);

        let mistakes = Fit::new(table.clone(), 0.0, &examples).mistakes;
        let (mended, left) = mistakes.split_at(mistakes.len() / 2);
        let patched = table.with_exceptions(&examples, mended).unwrap();
        prop_assert_eq!(Fit::new(patched, 0.0, &examples).mistakes, left);
    }

    #[test]
    fn repair_reports_the_bits_and_mistakes_of_its_result(table in table(), sample in sample(SYMBOLS, 60, 8)) {
        prop_assume!(sample.alphabet().len() == SYMBOLS);
        let examples = Examples::binary(&sample, Noise::None).unwrap();
        let meter = Budget::unlimited().start();
        let fit = Repairer::new(&examples, &meter).repair(table, u64::MAX).unwrap();
        let dfa = fit.table.to_dfa(sample.alphabet());
        let is_wrong = |&index: &usize| {
            let word = &examples.words[index];
            dfa.accepts_symbols(word.symbols) != (word.class == Class::POSITIVE)
        };
        prop_assert_eq!(&fit.mistakes, &Vec::from_iter((0..examples.words.len()).filter(is_wrong)));
        prop_assert_eq!(fit.model_bits, fit.table.bits(2));
    }
}
