//! The changes that are worth trying on a table.

use super::outcomes::{Outcomes, add, gain};
use crate::labelled::examples::Class;
use crate::labelled::table::automaton::Table;

/// The estimates are first-order, so changes that look this many bits worse are tried too.
const SLACK: f64 = 5.0;
/// How many partners a state is tried with.
const PARTNERS: usize = 2;

#[derive(Clone, Debug)]
pub enum Change {
    /// Points entries at another state, if they still lead to `from`.
    Redirect {
        entries: Vec<usize>,
        from: u32,
        to: u32,
    },
    /// Points them at a new state instead, which has this row and verdict.
    Split {
        entries: Vec<usize>,
        from: u32,
        row: Vec<u32>,
        verdict: Class,
    },
    /// Makes one state of two.
    Merge { state: u32, into: u32 },
    /// Makes one class of those of two symbols.
    Join { symbols: [usize; 2] },
    /// Makes one symbol act like another.
    Imitate { symbol: usize, model: usize },
}

impl Change {
    /// The changed table, unless an earlier change has overtaken this one.
    pub fn apply(&self, table: &Table, outcomes: &Outcomes) -> Option<Table> {
        if let Self::Redirect { entries, from, .. } | Self::Split { entries, from, .. } = self
            && entries.iter().any(|&entry| table.entries[entry] != *from)
        {
            return None;
        }
        let mut trial = table.clone();
        let states = 0..table.state_count() as u32;
        match *self {
            Self::Redirect {
                ref entries, to, ..
            } => entries.iter().for_each(|&entry| trial.entries[entry] = to),
            Self::Split {
                ref entries,
                ref row,
                verdict,
                ..
            } => {
                for &entry in entries.iter() {
                    trial.entries[entry] = states.end;
                }
                trial.entries.extend(row);
                trial.verdicts.push(verdict);
            }
            Self::Merge { state, into } => {
                for column in &outcomes.columns {
                    let entries = [into, state]
                        .into_iter()
                        .flat_map(|from| entries_of(table, from, column));
                    unify(&mut trial, entries.collect(), outcomes);
                }
                for to in trial.entries.iter_mut().filter(|to| **to == state) {
                    *to = into;
                }
                // Nothing leads there now, so the words that it had need no second look.
                for entry in table.entry(state, 0)..table.entry(state + 1, 0) {
                    trial.entries[entry] = table.entries[entry];
                }
            }
            Self::Join { symbols } => {
                let firsts = table.first_alike();
                let classes = symbols.map(|symbol| firsts[symbol]);
                let joined: Vec<usize> = (0..table.symbols)
                    .filter(|&other| classes.contains(&firsts[other]))
                    .collect();
                for state in states {
                    unify(
                        &mut trial,
                        entries_of(table, state, &joined).collect(),
                        outcomes,
                    );
                }
            }
            Self::Imitate { symbol, model } => {
                for state in states {
                    trial.entries[table.entry(state, symbol)] = table.target(state, model);
                }
            }
        }
        (trial != *table).then_some(trial)
    }
}

fn entries_of(table: &Table, state: u32, symbols: &[usize]) -> impl Iterator<Item = usize> + Clone {
    symbols
        .iter()
        .map(move |&symbol| table.entry(state, symbol))
}

/// Points all the entries at the one of their targets that suits their words best.
fn unify(table: &mut Table, mut entries: Vec<usize>, outcomes: &Outcomes) {
    let uses = |entry: usize| outcomes.uses.get(entry).copied().unwrap_or(0);
    entries.sort_by_key(|&entry| std::cmp::Reverse(uses(entry)));
    let Some(mut best) = entries.first().map(|&entry| table.entries[entry]) else {
        return;
    };
    let used = entries.iter().copied().take_while(|&entry| uses(entry) > 0);
    let is_counted = |state: u32| (state as usize) < outcomes.states;
    let mut rivals = used
        .clone()
        .map(|entry| table.entries[entry])
        .filter(|&to| is_counted(to));
    if is_counted(best) && rivals.clone().any(|to| to != best) {
        let row = outcomes.of_entries(used);
        best = rivals.by_ref().fold(
            best,
            |best, to| if gain(&row, best, to) > 0.0 { to } else { best },
        );
    }
    for entry in entries.into_iter() {
        table.entries[entry] = best;
    }
}

/// The other states in a row of counters, with what each gains over `current`.
fn others(row: &[u32], current: u32) -> impl Iterator<Item = (u32, f64)> {
    (0..row.len() as u32)
        .filter(move |&to| to != current)
        .map(move |to| (to, gain(row, current, to)))
}

/// The first of the options that gain most.
fn best<T>(options: impl Iterator<Item = (T, f64)>) -> Option<(T, f64)> {
    options.reduce(|best, option| if option.1 > best.1 { option } else { best })
}

/// The most frequent of some states.
fn usual(targets: impl Iterator<Item = u32>, states: usize) -> u32 {
    let mut votes = vec![0.0; states];
    for to in targets {
        votes[to as usize] += 1.0;
    }
    best((0..).zip(votes)).map_or(0, |best| best.0)
}

struct Proposer<'a> {
    table: &'a Table,
    outcomes: &'a Outcomes,
    /// About what one more state costs, and one more class of symbols, in bits.
    state_bits: f64,
    column_bits: f64,
    /// Each with the bits that it may save.
    changes: Vec<(f64, Change)>,
}

/// The changes that are worth trying, the most promising first.
pub fn propose(table: &Table, outcomes: &Outcomes, classes: usize) -> Vec<Change> {
    let bits = table.bits(classes);
    let mut proposer = Proposer {
        table,
        outcomes,
        state_bits: bits / table.state_count() as f64 + std::f64::consts::LOG2_E,
        column_bits: bits / outcomes.columns.len().max(1) as f64,
        changes: Vec::new(),
    };
    proposer.redirect(vec![0], &[]);
    proposer.change_moves();
    proposer.merge_states();
    proposer.regroup_symbols();
    proposer.changes.sort_by(|a, b| b.0.total_cmp(&a.0));
    proposer
        .changes
        .into_iter()
        .map(|change| change.1)
        .collect()
}

impl Proposer<'_> {
    /// `gain` is in the counters' unit, and `saving` is the bits by which the table may shrink.
    fn offer(&mut self, gain: f64, saving: f64, change: impl FnOnce() -> Change) {
        let bits = gain / self.outcomes.bit + saving;
        if bits > -SLACK {
            self.changes.push((bits, change()));
        }
    }

    fn states(&self) -> std::ops::Range<u32> {
        0..self.table.state_count() as u32
    }

    fn change_moves(&mut self) {
        let Self {
            table, outcomes, ..
        } = *self;
        let count = table.state_count();
        let usual_of = |column: &Vec<usize>| {
            usual(
                self.states().map(|state| table.target(state, column[0])),
                count,
            )
        };
        let usual_for_symbol: Vec<u32> = outcomes.columns.iter().map(usual_of).collect();
        for state in self.states() {
            let usual_for_state = usual(
                outcomes
                    .columns
                    .iter()
                    .map(|column| table.target(state, column[0])),
                count,
            );
            for (index, column) in outcomes.columns.iter().enumerate() {
                let entries = entries_of(table, state, column);
                self.redirect(
                    entries.clone().collect(),
                    &[state, usual_for_state, usual_for_symbol[index]],
                );
                self.split(state, index);
                for entry in entries.filter(|_| column.len() > 1) {
                    let from = table.entries[entry];
                    if let Some((to, gain @ 1.0..)) = best(others(outcomes.of_entry(entry), from)) {
                        self.offer(gain, -self.column_bits, || Change::Redirect {
                            entries: vec![entry],
                            from,
                            to,
                        });
                    }
                }
            }
        }
    }

    /// Offers the target that mends most, and those `cheap` to describe.
    fn redirect(&mut self, entries: Vec<usize>, cheap: &[u32]) {
        let from = self.table.entries[entries[0]];
        let row = self.outcomes.of_entries(entries.iter().copied());
        // Where the labels are indifferent, only a cheaper target can gain.
        let mending = best(others(&row, from))
            .filter(|best| best.1 != 0.0)
            .map(|best| best.0);
        let mut targets: Vec<u32> = mending.into_iter().chain(cheap.iter().copied()).collect();
        targets.sort_unstable();
        targets.dedup();
        for to in targets.into_iter().filter(|&to| to != from) {
            self.offer(gain(&row, from, to), 0.0, || Change::Redirect {
                entries: entries.clone(),
                from,
                to,
            });
        }
    }

    /// Offers a copy of a move's target, changed to suit the words that come by that move.
    fn split(&mut self, state: u32, column: usize) {
        let Self {
            table, outcomes, ..
        } = *self;
        let Some((rows, ends)) = outcomes.after(state, column) else {
            return;
        };
        let symbols = &outcomes.columns[column];
        let from = table.target(state, symbols[0]);
        let current = table.verdicts[from as usize].index() as u32;
        let (label, mut total) = best(others(ends, current))
            .filter(|best| best.1 > 0.0)
            .unwrap_or((current, 0.0));
        let mut row = table.row(from).to_vec();
        for (counters, next) in rows.zip(&outcomes.columns) {
            if let Some((to, gain @ 1.0..)) = best(others(counters, row[next[0]])) {
                for &symbol in next.iter() {
                    row[symbol] = to;
                }
                total += gain;
            }
        }
        let verdict = Class::new(label as usize);
        self.offer(total, -self.state_bits, || Change::Split {
            entries: entries_of(table, state, symbols).collect(),
            from,
            row,
            verdict,
        });
    }

    fn merge_states(&mut self) {
        let count = self.table.state_count();
        let mut by_target = vec![0; count * count];
        for (entry, &to) in self.table.entries.iter().enumerate() {
            add(
                &mut by_target[to as usize * count..],
                self.outcomes.of_entry(entry),
            );
        }
        for (state, row) in (0..).zip(by_target.chunks_exact(count)) {
            let mut partners: Vec<(u32, f64)> = others(row, state).collect();
            partners.sort_by(|a, b| b.1.total_cmp(&a.1));
            for (into, gain) in partners.into_iter().take(PARTNERS) {
                self.offer(gain, self.state_bits, || Change::Merge { state, into });
            }
        }
    }

    fn regroup_symbols(&mut self) {
        let Self {
            table, outcomes, ..
        } = *self;
        // What a symbol's words gain in a state if it acts like `model` there.
        let imitating = |symbol: usize, model: usize, state: u32| {
            let row = outcomes.of_entry(table.entry(state, symbol));
            gain(row, table.target(state, symbol), table.target(state, model))
        };
        for ours in &outcomes.columns {
            let rivals = outcomes
                .columns
                .iter()
                .filter(|theirs| theirs[0] != ours[0]);
            let joining = rivals.clone().map(|theirs| {
                let towards = |from: &[usize], to: &[usize], state| -> f64 {
                    from.iter()
                        .map(|&symbol| imitating(symbol, to[0], state))
                        .sum()
                };
                let gains = self
                    .states()
                    .map(|state| towards(ours, theirs, state).max(towards(theirs, ours, state)));
                (theirs[0], gains.sum())
            });
            if let Some((other, gain)) = best(joining) {
                self.offer(gain, self.column_bits, || Change::Join {
                    symbols: [ours[0], other],
                });
            }
            for &symbol in ours.iter().filter(|_| ours.len() > 1) {
                let total = |model| {
                    self.states()
                        .map(|state| imitating(symbol, model, state))
                        .sum()
                };
                if let Some((model, gain)) =
                    best(rivals.clone().map(|theirs| (theirs[0], total(theirs[0]))))
                {
                    self.offer(gain, 0.0, || Change::Imitate { symbol, model });
                }
            }
        }
    }
}
