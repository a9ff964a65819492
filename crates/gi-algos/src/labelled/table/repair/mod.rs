//! Local search on a table, for the shortest description of it and of the labels.
//!
//! Merging cannot take a wrong merge back, and a network leaves spare states and stray moves. But an
//! automaton that is largely right shows its faults: one backward pass over each word tells, for
//! every transition and every other target, how many labels that change would mend. The promising
//! changes are then tried for real, on the words that they touch, and kept if they shorten the
//! description.

mod changes;
mod outcomes;

use fixedbitset::FixedBitSet;
use gi_core::{Meter, Stop};

use self::outcomes::Outcomes;
use super::automaton::Table;
use super::fit::{Fit, VerdictCounts};
use crate::labelled::bits::MIN_GAIN;
use crate::labelled::examples::{Class, Examples};

/// Repair ends with a pass that saves fewer bits than this.
const SETTLED_BITS: f64 = 0.01;
const MAX_ROUNDS: usize = 40;
/// Past this many counters, or words of bits, the table is left as it is.
const MAX_COUNTERS: usize = 1 << 24;
/// A trial is given up once it is this many bits behind; new verdicts seldom make up more.
const HOPELESS: f64 = 20.0;
/// What measuring a table costs, in steps: for the table, and for each of its entries.
const STEPS_PER_TABLE: u64 = 500;
const STEPS_PER_ENTRY: u64 = 5;
/// How many symbols are read in a step.
const SYMBOLS_PER_STEP: u64 = 2;

pub struct Repairer<'a> {
    examples: &'a Examples<'a>,
    meter: &'a Meter,
    /// The steps taken, which are the caller's to charge.
    pub steps: u64,
}

/// A table, with what the words do in it.
struct Traced {
    table: Table,
    /// The state in which each word ends.
    ends: Vec<u32>,
    /// By state and class: how many words end there.
    votes: Vec<u32>,
    /// For each entry, the words that take it, and some that did.
    users: Vec<FixedBitSet>,
    wrong: FixedBitSet,
    /// For each class, the bits that getting one more of its words right would save.
    worth: Vec<f64>,
    bits: f64,
}

impl<'a> Repairer<'a> {
    pub fn new(examples: &'a Examples<'a>, meter: &'a Meter) -> Self {
        Self {
            examples,
            meter,
            steps: 0,
        }
    }

    /// Whether a table of so many states is small enough to repair.
    pub fn can_repair(examples: &Examples<'_>, states: usize) -> bool {
        let per_entry = states.max(examples.words.len() / u64::BITS as usize);
        states
            .saturating_mul(examples.symbol_count())
            .saturating_mul(per_entry)
            <= MAX_COUNTERS
    }

    /// Chooses the verdicts of `table`, and leaves its transitions as they are.
    pub fn label(&mut self, mut table: Table) -> Fit {
        let classes = self.examples.class_count();
        let mut votes = vec![0; table.state_count() * classes];
        for word in &self.examples.words {
            votes[table.end(word.symbols) as usize * classes + word.class.index()] += 1;
        }
        elect(&mut table.verdicts, &votes, &self.examples.class_bits());
        self.steps += 2 * self.examples.length as u64 / SYMBOLS_PER_STEP;
        self.finish(&table)
    }

    /// Improves `table` until no single change does, or for about `max_steps`.
    pub fn repair(&mut self, table: Table, max_steps: u64) -> Result<Fit, Stop> {
        if !Self::can_repair(self.examples, table.state_count()) {
            return Ok(self.label(table));
        }
        let affordable = self.meter.remaining().step_limit().unwrap_or(u64::MAX);
        let last_step = self.steps.saturating_add(max_steps);
        let mut traced = self.trace(table, &self.examples.class_bits());
        for _ in 0..MAX_ROUNDS {
            let before = traced.bits;
            let outcomes = Outcomes::new(self.examples, &traced.table, &traced.worth, self.meter)?;
            self.steps += outcomes.steps;
            for change in changes::propose(&traced.table, &outcomes, self.examples.class_count()) {
                self.meter.check()?;
                if self.steps > affordable {
                    return Err(Stop::StepLimit);
                }
                if self.steps > last_step {
                    break;
                }
                if let Some(trial) = change.apply(&traced.table, &outcomes) {
                    self.try_table(&mut traced, trial);
                }
            }
            let is_settled = traced.bits > before - SETTLED_BITS;
            if is_settled
                || self.steps > last_step
                || !Self::can_repair(self.examples, traced.table.state_count())
            {
                break;
            }
            traced = self.trace(traced.table, &traced.worth);
        }
        Ok(self.finish(&traced.table))
    }

    fn finish(&mut self, table: &Table) -> Fit {
        let table = table.minimize();
        let bits = self.measure(&table);
        Fit::new(table, bits, self.examples)
    }

    /// The bits for the part of `table` that can be reached.
    fn measure(&mut self, table: &Table) -> f64 {
        self.steps += STEPS_PER_TABLE + STEPS_PER_ENTRY * table.entries.len() as u64;
        let reachable = table.reachable();
        let classes = self.examples.class_count();
        if reachable.contains(&false) {
            table.retain(&reachable).bits(classes)
        } else {
            table.bits(classes)
        }
    }

    /// Runs every word, and drops the states that none visits.
    fn trace(&mut self, table: Table, worth: &[f64]) -> Traced {
        let words = &self.examples.words;
        let mut is_visited = vec![false; table.state_count()];
        is_visited[table.initial() as usize] = true;
        for word in words {
            word.symbols.iter().fold(table.initial(), |state, symbol| {
                let next = table.target(state, symbol.index());
                is_visited[next as usize] = true;
                next
            });
        }
        let table = table.retain(&is_visited);
        let mut traced = Traced {
            ends: vec![0; words.len()],
            votes: vec![0; table.state_count() * worth.len()],
            users: vec![FixedBitSet::with_capacity(words.len()); table.entries.len()],
            wrong: FixedBitSet::with_capacity(words.len()),
            worth: worth.to_vec(),
            bits: self.measure(&table),
            table,
        };
        for (index, word) in words.iter().enumerate() {
            traced.follow(self.examples, index);
            traced.votes[traced.ends[index] as usize * worth.len() + word.class.index()] += 1;
        }
        let agreement = elect(&mut traced.table.verdicts, &traced.votes, worth);
        traced.bits += agreement.bits(self.examples);
        traced.take_stock(self.examples, &agreement);
        self.steps += self.examples.length as u64;
        traced
    }

    /// Takes `trial` for the table if its description is shorter. It has the same states, and
    /// perhaps more.
    fn try_table(&mut self, traced: &mut Traced, mut trial: Table) {
        let words = &self.examples.words;
        let classes = self.examples.class_count();
        let mut touched = FixedBitSet::with_capacity(words.len());
        for (entry, users) in traced.users.iter().enumerate() {
            if trial.entries[entry] != traced.table.entries[entry] {
                touched.union_with(users);
            }
        }
        let model_bits = self.measure(&trial);
        let label_bits = elect(
            &mut traced.table.verdicts.clone(),
            &traced.votes,
            &traced.worth,
        )
        .bits(self.examples);
        let mut lead = traced.bits - label_bits - model_bits;
        let mut votes = traced.votes.clone();
        votes.resize(trial.state_count() * classes, 0);

        // The wrong words go first: only they can gain, so after them a trial can only fall behind.
        for index in touched
            .intersection(&traced.wrong)
            .chain(touched.difference(&traced.wrong))
        {
            let word = &words[index];
            let was_right = !traced.wrong.contains(index);
            if was_right && lead < -HOPELESS {
                return;
            }
            let end = trial.end(word.symbols) as usize;
            votes[traced.ends[index] as usize * classes + word.class.index()] -= 1;
            votes[end * classes + word.class.index()] += 1;
            let is_right = trial.verdicts[end] == word.class;
            lead += traced.worth[word.class.index()]
                * f64::from(i8::from(is_right) - i8::from(was_right));
            self.steps += 1 + word.symbols.len() as u64 / SYMBOLS_PER_STEP;
        }
        let agreement = elect(&mut trial.verdicts, &votes, &traced.worth);
        let bits = model_bits + agreement.bits(self.examples);
        if bits < traced.bits - MIN_GAIN {
            traced
                .users
                .resize(trial.entries.len(), FixedBitSet::with_capacity(words.len()));
            traced.table = trial;
            traced.votes = votes;
            traced.bits = bits;
            for index in touched.ones() {
                traced.follow(self.examples, index);
                self.steps += words[index].symbols.len() as u64 / 2;
            }
            traced.take_stock(self.examples, &agreement);
            self.steps += words.len() as u64 / 2;
        }
    }
}

impl Traced {
    /// Notes the entries that a word takes, and where it ends.
    fn follow(&mut self, examples: &Examples<'_>, index: usize) {
        self.users[0].insert(index);
        self.ends[index] =
            examples.words[index]
                .symbols
                .iter()
                .fold(self.table.initial(), |state, symbol| {
                    let entry = self.table.entry(state, symbol.index());
                    self.users[entry].insert(index);
                    self.table.entries[entry]
                });
    }

    fn take_stock(&mut self, examples: &Examples<'_>, agreement: &VerdictCounts) {
        self.worth = agreement.worth();
        for (index, (word, &end)) in examples.words.iter().zip(&self.ends).enumerate() {
            self.wrong
                .set(index, self.table.verdicts[end as usize] != word.class);
        }
    }
}

/// Gives each state the class whose words there are worth most, or the first if none ends there.
fn elect(verdicts: &mut [Class], votes: &[u32], worth: &[f64]) -> VerdictCounts {
    let mut agreement = VerdictCounts::new(worth.len());
    for (verdict, votes) in verdicts.iter_mut().zip(votes.chunks_exact(worth.len())) {
        let weight = |class: usize| f64::from(votes[class]) * worth[class];
        let best = (1..worth.len()).fold(0, |best, class| {
            if weight(class) > weight(best) {
                class
            } else {
                best
            }
        });
        *verdict = Class::new(best);
        for (label, &count) in votes.iter().enumerate() {
            agreement.add(*verdict, Class::new(label), count);
        }
    }
    agreement
}
