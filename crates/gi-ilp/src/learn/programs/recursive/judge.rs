//! Which base cases make some recursive clauses fit the sampled examples.

use hashbrown::HashSet;

use super::bases::{Bases, insert, members};
use super::descent::{self, Course};
use super::signatures::{Signature, cheapest, classes, covers};
use super::table::{Ending, Limits, Table};
use crate::learn::programs::body::{Body, Row};
use crate::learn::programs::language::Language;
use crate::learn::programs::oracle::Oracle;
use crate::learn::programs::sample::Sample;
use crate::store::{Tuple, Value};

/// The examples of each class that the sample starts with.
const FIRST_SAMPLE: usize = 24;
/// The steps that an example has for each unit of its reach: a part that is fixed, and one for each of
/// the first few hundred base cases.
const STEPS_PER_REACH: u64 = 400;
const STEPS_PER_BASE: u64 = 4;
const COUNTED_BASES: usize = 500;
/// The reach of an example, at least and at most.
const MIN_REACH: usize = 16;
const MAX_REACH: usize = 2_000;
/// The reach of an example over facts, where a term's size says nothing.
const FACTS_REACH: usize = 500;
/// A recursion is followed from so many of the smallest positives, to see whether it ends.
const FOLLOWED: usize = 3;
/// The most substitutions of a base case for one example.
const MAX_ROWS: usize = 1000;

#[derive(Debug)]
pub(super) struct Verdict {
    /// The base cases that help to cover the positives, each with the negatives that it covers.
    pub viable: Vec<(usize, usize)>,
    /// The smallest choice of them that covers no negative.
    pub choice: Option<Vec<usize>>,
    /// If some run did not end: how many examples were left, and the work done before.
    pub unfinished: Option<(usize, u64)>,
}

/// What the recursive clauses of a program are judged with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Setting {
    /// The number of base cases.
    pub count: usize,
    /// Whether calls may only give pieces of the example's outputs. Clauses that still lack their
    /// tests would otherwise build every sublist.
    pub is_pruned: bool,
}

/// A sampled example.
#[derive(Debug)]
pub(super) struct Case {
    pub head: Tuple,
    /// Its symbols and largest number together: how deep a recursion on it is expected to go.
    reach: usize,
    pieces: Option<HashSet<Value>>,
}

impl Case {
    pub(super) fn new(oracle: &mut Oracle<'_>, head: &[Value]) -> Self {
        let sizes = head.iter().map(|&value| oracle.size(value));
        let reach = sizes.map(|size| size.symbols.saturating_add(size.magnitude));
        Self {
            head: head.into(),
            reach: reach.fold(0, u32::saturating_add) as usize,
            pieces: None,
        }
    }
}

#[derive(Debug)]
pub(super) struct Judge {
    /// Smallest first, since those are cheapest to fail on.
    pub positives: Vec<Case>,
    pub negatives: Vec<Case>,
    /// How deep calls are followed, unless every recursion ends.
    pub depth: Option<usize>,
    /// Whether no two positives have the same inputs.
    pub is_function: bool,
    pub table: Table,
}

impl Judge {
    pub(super) fn new(oracle: &mut Oracle<'_>) -> Self {
        let language = oracle.language;
        let task = language.task;
        oracle.steps += task.examples.len() as u64;
        let sample = Sample::new(task, FIRST_SAMPLE);
        let [positives, negatives] = [sample.positives, sample.negatives].map(|ids| {
            let mut heads: Vec<_> = ids
                .iter()
                .map(|&id| &task.examples[id as usize].head)
                .collect();
            heads.sort_by_cached_key(|head| {
                let sizes: Vec<_> = head.iter().map(|&value| oracle.size(value)).collect();
                let symbols: u64 = sizes.iter().map(|size| u64::from(size.symbols)).sum();
                (symbols, sizes.iter().map(|size| size.magnitude).max())
            });
            Vec::from_iter(heads.into_iter().map(|head| Case::new(oracle, head)))
        });
        let reach = positives
            .iter()
            .chain(&negatives)
            .map(|case| case.reach)
            .max();
        Self {
            positives,
            negatives,
            depth: language
                .builds()
                .then(|| reach.unwrap_or(0).clamp(MIN_REACH, MAX_REACH)),
            is_function: language.is_function(),
            table: Table::default(),
        }
    }

    /// The positives, with their outputs open.
    pub(super) fn probes(&self, language: &Language<'_>) -> Vec<Row> {
        let row = |case: &Case| Row::new(&language.question(&case.head), 0, 0);
        self.positives.iter().map(row).collect()
    }

    /// The worst course that the calls of `descent` take.
    pub(super) fn course(&self, oracle: &mut Oracle<'_>, descent: &Body) -> Course {
        let Some(depth) = self.depth else {
            return Course::Ends;
        };
        let courses = self.positives.iter().take(FOLLOWED).map(|case| {
            let question = oracle.language.question(&case.head);
            descent::follow(oracle, descent, &question, depth).unwrap_or(Course::Diverges)
        });
        courses.max().unwrap_or(Course::Ends)
    }

    /// Whether `base` gives the inputs of each positive no output but its own, if the target looks
    /// like a function.
    pub(super) fn agrees(&self, oracle: &mut Oracle<'_>, base: &Body) -> bool {
        !self.is_function
            || self.positives.iter().all(|Case { head, .. }| {
                let question = Row::new(&oracle.language.question(head), 0, 0);
                let rows = oracle.join(base, vec![question], MAX_ROWS);
                rows.is_ok_and(|rows| rows.iter().all(|row| row.values[..head.len()] == head[..]))
            })
    }

    /// `None` if no `count` of the `bases` make `steps` cover the positives, or if a step is idle.
    pub(super) fn assess(
        &mut self,
        oracle: &mut Oracle<'_>,
        steps: &[Body],
        bases: &mut Bases,
        Setting { count, is_pruned }: Setting,
    ) -> Option<Verdict> {
        let depth = self.depth;
        let rate = STEPS_PER_REACH + STEPS_PER_BASE * bases.bodies.len().min(COUNTED_BASES) as u64;
        let solve =
            |table: &mut Table, oracle: &mut Oracle<'_>, bases: &mut Bases, case: &mut Case| {
                let reach = depth.map_or(FACTS_REACH, |_| case.reach.clamp(MIN_REACH, FACTS_REACH));
                let pieces = (is_pruned && depth.is_some())
                    .then(|| &*case.pieces.get_or_insert_with(|| oracle.pieces(&case.head)));
                let limits = Limits {
                    depth: depth.unwrap_or(usize::MAX),
                    steps: rate * reach as u64,
                    pieces,
                };
                table.solve(oracle, (steps, bases), &case.head, limits).ok()
            };
        let mut alive = bases.all();
        let mut signatures: Vec<Signature> = Vec::new();
        let mut all: Signature = 0;
        let mut left = self.positives.len() + self.negatives.len();
        let mut unfinished = None;
        let mut work = 0;
        let mut fired = 0;
        for (at, case) in self.positives.iter_mut().enumerate() {
            self.table.reset(&alive);
            let ending = solve(&mut self.table, oracle, bases, case)?;
            if ending != Ending::Complete {
                unfinished.get_or_insert((left, work));
            }
            match ending {
                Ending::TooLong if at == 0 => return None,
                Ending::TooLong => break,
                _ => {}
            }
            let (_, set) = self.table.answers(&case.head).next()?;
            all |= 1 << at;
            if count == 1 {
                alive.copy_from_slice(set);
            } else {
                signatures.resize(bases.bodies.len(), 0);
                oracle.steps += members(set).map(|base| signatures[base] |= 1 << at).count() as u64;
                if at > 0
                    && (at + 1).is_power_of_two()
                    && !covers(&classes(&signatures), all, count, oracle)
                {
                    return None;
                }
            }
            left -= 1;
            work += self.table.work;
            fired |= self.table.fired;
        }
        if count > 1 {
            // One that covers everything belongs to a program with fewer base cases.
            let mut classes = classes(&signatures);
            classes.retain(|&class| class != all);
            let is_viable = |&class: &Signature| covers(&classes, all & !class, count - 1, oracle);
            let viable: Vec<_> = classes.iter().copied().filter(is_viable).collect();
            alive.fill(0);
            let bases = (0..signatures.len())
                .filter(|&base| viable.binary_search(&signatures[base]).is_ok());
            bases.for_each(|base| insert(&mut alive, base));
        }
        if fired.count_ones() as usize != steps.len() || alive.iter().all(|&word| word == 0) {
            return None;
        }

        let mut wrong = vec![0; bases.bodies.len()];
        for case in &mut self.negatives {
            self.table.reset(&alive);
            let ending = solve(&mut self.table, oracle, bases, case)?;
            if ending != Ending::Complete {
                unfinished.get_or_insert((left, work));
            }
            for (_, set) in self.table.answers(&case.head) {
                oracle.steps += members(set).map(|base| wrong[base] += 1).count() as u64;
            }
            if ending == Ending::TooLong {
                break;
            }
            left -= 1;
            work += self.table.work;
        }
        let viable: Vec<_> = members(&alive).map(|base| (base, wrong[base])).collect();
        let consistent = viable
            .iter()
            .filter(|(_, wrong)| *wrong == 0)
            .map(|&(base, _)| base);
        let choice = match count {
            _ if left > 0 => None,
            1 => consistent
                .min_by_key(|&base| bases.bodies[base].len())
                .map(|base| vec![base]),
            _ => cheapest(
                consistent.collect(),
                &signatures,
                all,
                (bases, count),
                oracle,
            ),
        };
        Some(Verdict {
            viable,
            choice,
            unfinished,
        })
    }
}
