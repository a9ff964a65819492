//! Inference of k-reversible languages.
//!
//! All the merges are one [`Fold`] of the prefix tree, with its transitions taken both ways.

use std::hash::BuildHasher;

use gi_core::{
    Budget, Dfa, Learned, Learner, Meter, Partition, Sample, StateId, Stop, Symbol, Transition,
    UnionFind,
};
use gi_lattice::Fold;
use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use super::k_testable::Factors;
use crate::LearnError;

const DEFAULT_K: usize = 1;
const STATES_BETWEEN_CHECKS: usize = 1 << 14;

/// k-RI: merge two states that the same k symbols lead to, if both accept or if both lead to one
/// state on one symbol. It learns from positive rows alone, and ignores the others.
///
/// The report is the partition of the states of [`Dfa::prefix_tree`] that the merges make.
///
/// **Guarantees.** The result is the canonical automaton of the smallest k-reversible language that
/// has the sample, so those languages are identified in the limit. The order of the rows does not
/// matter, and a larger k gives a smaller language.
///
/// **Costs.** For n symbols, on any alphabet: linear memory, O(n log n) time to merge, and at worst k
/// more passes to minimise. A step of the budget is one state of the prefix tree.
///
/// **Source.** Angluin (1982), as in section 2.1.2 of Dupont and Miclet (1998), where it is cubic.
///
/// ```
/// use gi_algos::{KReversible, Learner, Sample};
///
/// let sample = Sample::from_strs(["ab", "bb", "aab", "abb"], [])?;
/// let learned = KReversible::new().k(1).learn(&sample)?;
/// assert!(learned.model.accepts_str("aaabbb") && !learned.model.accepts_str("ba"));
/// assert_eq!(learned.report.to_string(), "{0}{1,3}{2,4,5,6,7}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct KReversible {
    k: usize,
    minimize: bool,
    budget: Budget,
}

impl Default for KReversible {
    fn default() -> Self {
        Self {
            k: DEFAULT_K,
            minimize: true,
            budget: Budget::unlimited(),
        }
    }
}

impl KReversible {
    /// The learner for k = 1, without limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets k, which may be 0; `None` is the default.
    #[must_use]
    pub fn k(mut self, k: impl Into<Option<usize>>) -> Self {
        self.k = k.into().unwrap_or(DEFAULT_K);
        self
    }

    /// With `false`, the result is the quotient as the merges leave it, which has the same language.
    #[must_use]
    pub fn minimize(mut self, minimize: bool) -> Self {
        self.minimize = minimize;
        self
    }

    /// Sets the budget. When it runs out, the result is the prefix tree, or is not yet minimised.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}

/// Every merge joins states with the same last k symbols, so each block keeps one such *context*.
/// The three conditions of the report then say just this: a block has one successor for each
/// symbol, one predecessor for each context, and each context has one accepting block.
fn merge(tree: &Dfa, contexts: Factors, meter: &Meter) -> Result<Partition, Stop> {
    let mut fold = Fold::new(tree.state_count());
    let mut context_of = vec![StateId::new(0); tree.state_count()];
    let mut accepting = HashMap::new();
    for from in tree.states() {
        if from.index() % STATES_BETWEEN_CHECKS == 0 {
            meter.spend(STATES_BETWEEN_CHECKS.min(tree.state_count() - from.index()) as u64)?;
        }
        let context = context_of[from.index()];
        if tree.is_accepting(from) {
            fold.merge(*accepting.entry(context).or_insert(from), from);
        }
        for &(symbol, to) in tree.edges(from) {
            context_of[to.index()] = contexts
                .next_window(context, symbol)
                .expect("the contexts were read from the strings of the tree");
            // Only the empty context does not tell which symbol led to it.
            let reverse_label = if contexts.k() == 1 {
                symbol.index()
            } else {
                context.index()
            };
            fold.add(Transition::new(from, symbol, to));
            fold.add(Transition::new(
                to,
                Symbol::from_index(tree.alphabet().len() + reverse_label),
                from,
            ));
        }
    }
    drop((contexts, context_of));
    fold.finish_within(meter)
}

/// In a k-reversible automaton, a word of k symbols leads two equivalent states to one. So it is
/// minimised by joining states with the same transitions, which is much faster than the general way.
/// Unlike [`Dfa::minimize`], it also stops with the budget.
fn equivalent_states(dfa: &Dfa, meter: &Meter) -> Result<Partition, Stop> {
    let mut classes = UnionFind::new(dfa.state_count());
    let hasher = DefaultHashBuilder::default();
    let mut seen: HashTable<(u32, StateId)> = HashTable::with_capacity(dfa.state_count());
    // The table takes its tags from the high bits of a hash, and its slots from the low ones.
    let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
    loop {
        let count = classes.set_count();
        // Most transitions go forward, so one backward sweep does nearly everything.
        for state in dfa.states().rev() {
            if state.index() % STATES_BETWEEN_CHECKS == 0 {
                meter.check()?;
            }
            let row = |state| {
                dfa.edges(state)
                    .iter()
                    .map(|&(symbol, to)| (symbol, classes.find(to)))
            };
            let hash = row(state).fold(u32::from(dfa.is_accepting(state)), |hash, edge| {
                hasher.hash_one((hash, edge)) as u32
            });
            let has_same_row = |&(other_hash, other): &(u32, StateId)| {
                other_hash == hash
                    && dfa.is_accepting(other) == dfa.is_accepting(state)
                    && row(other).eq(row(state))
            };
            let representative = seen
                .entry(widen(hash), has_same_row, |entry| widen(entry.0))
                .or_insert((hash, state))
                .get()
                .1;
            classes.union(representative, state);
        }
        if classes.set_count() == count {
            return Ok(classes.to_partition());
        }
        seen.clear();
    }
}

impl Learner<Sample> for KReversible {
    type Model = Dfa;
    type Report = Partition;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, Partition>, LearnError> {
        let meter = self.budget.start();
        let sample = sample.only_positives();
        let mut model = Dfa::prefix_tree(&sample);
        let mut contexts = Factors::new(self.k.saturating_add(1))?;
        let merged = match contexts.extend(&sample, &meter.remaining().with_steps(u64::MAX))? {
            Stop::Finished => merge(&model, contexts, &meter),
            stop => Err(stop),
        };
        let report = match merged {
            Ok(partition) => partition,
            Err(stop) => {
                return Ok(Learned {
                    report: Partition::discrete(model.state_count()),
                    model,
                    stop,
                });
            }
        };
        model = model.quotient(&report)?.try_into()?;
        let mut stop = Stop::Finished;
        if self.minimize {
            match equivalent_states(&model, &meter) {
                Ok(classes) => model = model.quotient(&classes)?.try_into()?,
                Err(reason) => stop = reason,
            }
        }
        Ok(Learned {
            model: model.renumber(),
            report,
            stop,
        })
    }
}
