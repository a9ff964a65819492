//! The best model so far, and how it becomes the result.

use gi_core::Budget;

use super::greedy::{self, Labels, Merged};
use super::method::Method;
use crate::labelled::bits::MIN_GAIN;
use crate::labelled::examples::Examples;
use crate::labelled::support::{CHANCE_MARGIN_BITS, Support, explains};
use crate::labelled::table::{Fit, Table, dfa_bits};

/// A merged automaton keeps within the allowance as it is. A table may need exceptions.
pub struct Best<'a> {
    examples: &'a Examples<'a>,
    merged: Option<(Merged, f64)>,
    /// The best table that each method has led to, the best first.
    tables: Vec<(Fit, Method)>,
    greedy_states: Option<usize>,
    /// Whether the merged automaton pays for itself on the positive strings, as walks through it.
    pub explains_walks: bool,
}

pub enum Automaton {
    Merged(Merged),
    Table(Table),
}

/// The result of a search.
pub struct Found {
    pub automaton: Automaton,
    pub bits: f64,
    pub support: Support,
    pub method: Method,
    /// The words that the automaton gets right only as exceptions.
    pub memorised: Vec<usize>,
    pub greedy_states: Option<usize>,
}

impl<'a> Best<'a> {
    pub fn new(examples: &'a Examples<'a>) -> Self {
        Self {
            examples,
            merged: None,
            tables: Vec::new(),
            greedy_states: None,
            explains_walks: false,
        }
    }

    /// The best table that `method` has led to.
    pub fn table(&self, method: Method) -> Option<&Fit> {
        self.tables
            .iter()
            .find(|table| table.1 == method)
            .map(|table| &table.0)
    }

    /// The method that led to the best model.
    pub fn method(&self) -> Method {
        self.leading_table()
            .and(self.tables.first())
            .map_or(Method::Merging, |table| table.1)
    }

    /// Whether a table saves enough on the labels to be more than a guess.
    pub fn beats_chance(&self, fit: &Fit) -> bool {
        fit.bits < self.examples.label_bits() - CHANCE_MARGIN_BITS
    }

    /// The table, if it is the best model. One that needs exceptions, or more states than greedy
    /// merging does, has to be more than a guess.
    fn leading_table(&self) -> Option<&Fit> {
        let fit = &self.tables.first()?.0;
        let Some((merged, bits)) = &self.merged else {
            return Some(fit);
        };
        let is_small =
            fit.table.state_count() <= self.greedy_states.unwrap_or(merged.dfa.state_count());
        let exceptions = self.examples.excuse(fit.mistakes.clone()).1;
        // Against an automaton that accounts for the strings, an exception must be spelled out.
        let spelled = exceptions
            .iter()
            .filter(|_| self.explains_walks)
            .map(|&index| self.examples.words[index].symbols.len());
        let spelling_bits =
            spelled.sum::<usize>() as f64 * (self.examples.symbol_count() as f64 + 1.0).log2();
        let is_credible = self.beats_chance(fit) || (is_small && exceptions.is_empty());
        (is_credible && fit.bits + spelling_bits < bits - MIN_GAIN).then_some(fit)
    }

    pub fn bits(&self) -> f64 {
        let merged = self.merged.as_ref().map(|merged| merged.1);
        self.leading_table()
            .map(|fit| fit.bits)
            .or(merged)
            .unwrap_or(f64::INFINITY)
    }

    /// The bits of the best model, without those for its mistakes if it is a table.
    pub fn model_bits(&self) -> f64 {
        self.leading_table()
            .map_or_else(|| self.bits(), |fit| fit.model_bits)
    }

    /// The bits of the best table, even if it does not lead.
    pub fn table_bits(&self) -> f64 {
        self.tables
            .first()
            .map_or(f64::INFINITY, |table| table.0.bits)
    }

    pub fn is_explained(&self) -> bool {
        explains(self.bits(), self.examples.label_bits())
    }

    pub fn state_count(&self) -> usize {
        let merged = self
            .merged
            .as_ref()
            .map(|merged| merged.0.dfa.state_count());
        self.leading_table()
            .map(|fit| fit.table.state_count())
            .or(merged)
            .unwrap_or(0)
    }

    /// Whether the best model is a table that gets no word wrong, or a merged automaton.
    pub fn is_flawless(&self) -> bool {
        self.leading_table()
            .is_none_or(|fit| fit.mistakes.is_empty())
    }

    /// How many words the best model gets wrong beyond the allowance.
    pub fn exceptions(&self) -> usize {
        self.leading_table()
            .map_or(0, |fit| self.examples.excuse(fit.mistakes.clone()).1.len())
    }

    pub fn offer_greedy(&mut self, model: Merged, bits: f64) {
        self.greedy_states = Some(model.dfa.state_count());
        if self.merged.as_ref().is_none_or(|best| bits < best.1) {
            self.replace_merged(model, bits);
        }
    }

    /// Merging has its own judge, which may prefer a longer automaton for what it says about walks.
    pub fn replace_merged(&mut self, model: Merged, bits: f64) {
        self.merged = Some((model, bits));
    }

    pub fn offer_table(&mut self, fit: Fit, method: Method) {
        if self
            .table(method)
            .is_none_or(|best| fit.bits < best.bits - MIN_GAIN)
        {
            self.replace_table(fit, method);
        }
    }

    /// Puts `fit` in the place of its method's table, and ahead of those as long as it is.
    pub fn replace_table(&mut self, fit: Fit, method: Method) {
        self.tables.retain(|table| table.1 != method);
        let place = self
            .tables
            .partition_point(|table| table.0.bits < fit.bits - MIN_GAIN);
        self.tables.insert(place, (fit, method));
    }

    /// The best model, made to keep within the allowance.
    pub fn finish(self, labels: Labels<'_>) -> Found {
        let Self {
            examples,
            greedy_states,
            ..
        } = self;
        if let Some((fit, (_, method))) = self.leading_table().zip(self.tables.first()) {
            let memorised = examples.excuse(fit.mistakes.clone()).1;
            if let Some(table) = fit.table.with_exceptions(examples, &memorised) {
                return Found {
                    automaton: Automaton::Table(table),
                    bits: fit.bits,
                    support: Support::of(fit.bits, examples.label_bits()),
                    method: *method,
                    memorised,
                    greedy_states,
                };
            }
        }
        let (merged, bits) = self.merged.unwrap_or_else(|| {
            let tree = greedy::merge(examples, labels, &Budget::steps(0).start()).model;
            let bits = dfa_bits(&tree.dfa, examples.class_count());
            (tree, bits)
        });
        let by_walks = if self.explains_walks {
            Support::Partial
        } else {
            Support::Guess
        };
        let support = Support::of(bits, examples.label_bits()).max(by_walks);
        Found {
            automaton: Automaton::Merged(merged),
            bits,
            support,
            method: Method::Merging,
            memorised: Vec::new(),
            greedy_states,
        }
    }
}
