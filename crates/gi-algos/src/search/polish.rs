//! Local search on a transition table, which may get labels wrong.
//!
//! Merging cannot take a wrong merge back, and one is enough to block many right ones. But an
//! automaton that is largely right shows its faults: one backward pass over each word tells, for
//! every transition and every other target, how many labels that change would mend. The promising
//! changes are then tried for real, and kept if they shorten the description.

use gi_core::{Meter, Stop, Symbol};
use hashbrown::HashMap;

use super::table::Table;
use super::training::Training;

const MAX_ROUNDS: usize = 40;
/// The estimates are first-order, so changes that look this many bits worse are tried too.
const SLACK: f64 = 5.0;
/// Past this many counters, the table is left as it is.
const MAX_COUNTERS: usize = 1 << 24;
/// The weight of the more telling class, in a counter.
const FULL_WEIGHT: f64 = 15.0;

/// A table with the labels that suit it best.
#[derive(Clone, Debug)]
pub struct Fit {
    pub table: Table,
    /// Its description, and that of the labels given its verdicts.
    pub bits: f64,
    accepting: Vec<bool>,
    used: Vec<bool>,
    /// What getting a negative word right is worth, and a positive one.
    worth: [f64; 2],
}

fn state_bits(states: f64, symbols: usize) -> f64 {
    states * ((symbols as f64 - 1.0) * states.log2() + 1.0 + std::f64::consts::LOG2_E)
}

#[derive(Clone, Debug)]
enum Change {
    /// Points an entry at another state.
    Redirect { entry: usize, to: u32 },
    /// Points an entry at a new state, which has these targets.
    Split { entry: usize, targets: Vec<u32> },
    /// Points every entry for a state at another.
    Replace { state: u32, by: u32 },
}

impl Change {
    fn apply(&self, mut table: Table) -> Table {
        match *self {
            Self::Redirect { entry, to } => table.entries[entry] = to,
            Self::Split { entry, ref targets } => {
                table.entries[entry] = table.state_count() as u32;
                table.entries.extend(targets);
            }
            Self::Replace { state, by } => {
                table.entries.iter_mut().filter(|to| **to == state).for_each(|to| *to = by)
            }
        }
        table
    }

    fn entry(&self) -> Option<usize> {
        match *self {
            Self::Redirect { entry, .. } | Self::Split { entry, .. } => Some(entry),
            Self::Replace { .. } => None,
        }
    }
}

/// For the words that take an entry and then a symbol, and each state that they might be in after
/// that: the weight of those that would then end rightly.
struct Outcomes {
    /// By the entry and the symbol; `None` in place of both is the start of a word.
    rows: HashMap<Option<(usize, Symbol)>, usize>,
    counters: Vec<u32>,
    /// The weight of the negative and the positive words that end after each entry.
    ends: Vec<[u32; 2]>,
}

pub struct Polisher<'a> {
    training: &'a Training<'a>,
    meter: &'a Meter,
    states: Vec<u32>,
    /// Steps that are not charged to the meter yet.
    pub steps: u64,
}

impl<'a> Polisher<'a> {
    pub fn new(training: &'a Training<'a>, meter: &'a Meter) -> Self {
        Self { training, meter, states: Vec::new(), steps: 0 }
    }

    /// Improves `table` until no single change does.
    pub fn polish(&mut self, table: Table) -> Result<Fit, Stop> {
        let mut fit = self.fit(table, self.training.class_bits());
        let max_steps = self.meter.remaining().step_limit().unwrap_or(u64::MAX);
        for _ in 0..MAX_ROUNDS {
            if self.steps > max_steps {
                break;
            }
            fit.table.retain(&fit.used);
            fit = self.fit(fit.table, fit.worth);
            let Some(outcomes) = self.outcomes(&fit)? else { break };
            let (before, mut changed) = (fit.bits, vec![false; fit.table.entries.len()]);
            for change in proposals(&fit, &outcomes) {
                self.meter.check()?;
                if change.entry().is_none_or(|entry| !changed[entry]) {
                    let trial = self.fit(change.apply(fit.table.clone()), fit.worth);
                    if trial.bits < fit.bits - 1e-6 {
                        fit = trial;
                        change.entry().inspect(|&entry| changed[entry] = true);
                    }
                }
            }
            if fit.bits > before - 0.01 {
                break;
            }
        }
        Ok(fit)
    }

    fn fit(&mut self, table: Table, worth: [f64; 2]) -> Fit {
        table.run(self.training, &mut self.states);
        self.steps += self.states.len() as u64 / 2;
        let (mut used, mut ends) = (vec![false; table.state_count()], vec![[0u32; 2]; table.state_count()]);
        self.states.iter().for_each(|&state| used[state as usize] = true);
        let words = self
            .training
            .words
            .iter()
            .map(|word| (self.states[word.end.index()] as usize, word.label == Some(true)));
        words.clone().for_each(|(state, label)| ends[state][usize::from(label)] += 1);
        let accepting: Vec<bool> =
            ends.iter().map(|&[no, yes]| f64::from(yes) * worth[1] > f64::from(no) * worth[0]).collect();

        // By verdict, then by label.
        let mut counts = [[0.0; 2]; 2];
        for (ends, &verdict) in ends.iter().zip(&accepting) {
            (0..2).for_each(|label| counts[usize::from(verdict)][label] += f64::from(ends[label]));
        }
        let chance = |verdict: usize, label: usize| {
            (counts[verdict][label] + 0.5) / (counts[verdict][0] + counts[verdict][1] + 1.0)
        };
        let label_bits: f64 = (0..4).map(|i| -counts[i / 2][i % 2] * chance(i / 2, i % 2).log2()).sum();
        let bits = label_bits + state_bits(used.iter().filter(|&&used| used).count() as f64, table.symbols);
        let worth = [0, 1].map(|label| (chance(label, label) / chance(1 - label, label)).log2().max(0.1));
        Fit { table, bits, accepting, used, worth }
    }

    /// The words that `fit` gets wrong, by index.
    pub fn mistakes(&mut self, fit: &Fit) -> Vec<usize> {
        fit.table.run(self.training, &mut self.states);
        let verdict = |end: gi_core::StateId| fit.accepting[self.states[end.index()] as usize];
        let words = self.training.words.iter().enumerate();
        words.filter(|(_, word)| word.label != Some(verdict(word.end))).map(|(index, _)| index).collect()
    }

    fn outcomes(&mut self, fit: &Fit) -> Result<Option<Outcomes>, Stop> {
        let (table, states) = (&fit.table, fit.table.state_count());
        if table.entries.len().saturating_mul(states) > MAX_COUNTERS {
            return Ok(None);
        }
        let column =
            |symbol| (0..states as u32).map(|state| table.entries[table.entry(state, symbol)]).collect();
        let columns: Vec<Vec<u32>> = Symbol::range(table.symbols).map(column).collect();
        let weights = fit.worth.map(|worth| (worth * fit.unit()).round().max(1.0) as u32);
        let mut outcomes =
            Outcomes { rows: HashMap::new(), counters: Vec::new(), ends: vec![[0; 2]; table.entries.len()] };
        let (mut taken, mut after, mut before) = (Vec::new(), vec![0; states], vec![0; states]);
        for word in &self.training.words {
            let (label, symbols) = (
                word.label == Some(true),
                self.training.sample.row(word.row).map_or(&[][..], |row| row.word),
            );
            taken.clear();
            let last = symbols.iter().fold(0, |entry, &symbol| {
                taken.push((entry, symbol));
                table.entry(table.entries[entry], symbol)
            });
            let weight = weights[usize::from(label)];
            outcomes.ends[last][usize::from(label)] += weight;
            after
                .iter_mut()
                .zip(&fit.accepting)
                .for_each(|(right, &verdict)| *right = weight * u32::from(verdict == label));
            for (position, step) in taken.iter().rev().copied().map(Some).chain([None]).enumerate() {
                let fresh = outcomes.counters.len();
                let start = *outcomes.rows.entry(step).or_insert(fresh);
                if start == fresh {
                    outcomes.counters.resize(fresh + states, 0);
                }
                outcomes.counters[start..]
                    .iter_mut()
                    .zip(&after)
                    .for_each(|(counter, right)| *counter = counter.wrapping_add(*right));
                if let Some((_, symbol)) = step {
                    before
                        .iter_mut()
                        .zip(&columns[symbol.index()])
                        .for_each(|(right, &to)| *right = after[to as usize]);
                    std::mem::swap(&mut before, &mut after);
                }
                if position % 1024 == 0 {
                    self.meter.check()?;
                }
                if outcomes.counters.len() > MAX_COUNTERS {
                    return Ok(None);
                }
            }
            self.steps += (symbols.len() * (states + 16) / 6) as u64;
        }
        Ok(Some(outcomes))
    }
}

impl Fit {
    /// What one bit is in a counter.
    fn unit(&self) -> f64 {
        FULL_WEIGHT / self.worth[0].max(self.worth[1])
    }
}

/// The best state in a row of counters other than `current`, and what it gains over that.
fn best_other(row: &[u32], current: u32) -> (u32, f64) {
    let others = (0..).zip(row).filter(|&(state, _)| state != current);
    let best = others.min_by_key(|&(_, &counter)| std::cmp::Reverse(counter));
    best.map_or((current, f64::MIN), |(state, &counter)| {
        (state, f64::from(counter) - f64::from(row[current as usize]))
    })
}

/// The changes that are worth trying, the most promising first.
fn proposals(fit: &Fit, outcomes: &Outcomes) -> Vec<Change> {
    let (table, states) = (&fit.table, fit.table.state_count());
    let state_cost =
        state_bits(states as f64 + 1.0, table.symbols) - state_bits(states as f64, table.symbols);
    let add = |sums: &mut [u32], row: &[u32]| {
        sums.iter_mut().zip(row).for_each(|(sum, more)| *sum = sum.wrapping_add(*more))
    };
    let mut rows: Vec<_> = outcomes
        .rows
        .iter()
        .map(|(&step, &start)| (step, &outcomes.counters[start..start + states]))
        .collect();
    rows.sort_unstable_by_key(|row| row.0);

    let mut by_entry = vec![0; table.entries.len() * states];
    let mut proposals = Vec::new();
    for group in rows.chunk_by(|a, b| a.0.map(|step| step.0) == b.0.map(|step| step.0)) {
        let Some((entry, _)) = group[0].0 else {
            add(&mut by_entry, group[0].1);
            continue;
        };
        let (state, ends) = (table.entries[entry], outcomes.ends[entry]);
        let mut targets = table.entries[table.entry(state, Symbol::new(0))..][..table.symbols].to_vec();
        let mut gain = f64::from(ends[0].max(ends[1]) - ends[usize::from(fit.accepting[state as usize])]);
        for (symbol, row) in group.iter().filter_map(|&(step, row)| Some((step?.1, row))) {
            add(&mut by_entry[table.entry(state, symbol) * states..], row);
            if let (better, more @ 1.0..) = best_other(row, targets[symbol.index()]) {
                (targets[symbol.index()], gain) = (better, gain + more);
            }
        }
        proposals.push((gain / fit.unit() - state_cost, Change::Split { entry, targets }));
    }
    let mut by_state = vec![0; states * states];
    for (entry, row) in
        by_entry.chunks_exact(states).enumerate().filter(|(_, row)| row.iter().any(|&counter| counter > 0))
    {
        add(&mut by_state[table.entries[entry] as usize * states..], row);
        let (to, gain) = best_other(row, table.entries[entry]);
        proposals.push((gain / fit.unit(), Change::Redirect { entry, to }));
    }
    for (state, row) in (0..).zip(by_state.chunks_exact(states)) {
        let (by, gain) = best_other(row, state);
        proposals.push((gain / fit.unit() + state_cost, Change::Replace { state, by }));
    }
    proposals.retain(|proposal| proposal.0 > -SLACK);
    proposals.sort_by(|a, b| b.0.total_cmp(&a.0));
    proposals.into_iter().map(|proposal| proposal.1).collect()
}
