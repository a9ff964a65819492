//! Which base cases make some recursive clauses fit the sampled examples.

use fixedbitset::FixedBitSet;
use gi_core::Stop;

use super::bases::{Bases, insert, members};
use super::table::{Ending, Limits, Table};
use crate::learn::programs::body::{Body, Row};
use crate::learn::programs::language::Language;
use crate::learn::programs::oracle::Oracle;
use crate::learn::programs::sample::Sample;
use crate::learn::programs::set_cover;
use crate::store::{Tuple, Value};
use crate::syntax::Term;

/// The examples of each class that the sample starts with.
const FIRST_SAMPLE: usize = 24;
/// The most frames for one example while searching, and for one example of a finished program.
const SEARCH_WORK: u64 = 20_000;
const FINAL_WORK: u64 = 1_000_000;
/// The depth that a recursion may reach while searching, at least and at most.
const DEPTHS: (usize, usize) = (16, 2_000);
/// How much deeper a finished program may go.
const FINAL_DEPTH: usize = 10_000;
/// The most unwanted answers that one program adds to the negatives.
const MAX_EXTRAS: usize = 8;

/// The positives that a base case covers, a bit for each.
type Signature = u64;

#[derive(Debug)]
pub(super) struct Verdict {
    /// The base cases that help to cover the positives, each with the negatives that it covers.
    pub viable: Vec<(usize, usize)>,
    /// The smallest choice of them that covers no negative.
    pub choice: Option<Vec<usize>>,
    /// If some run did not end: how many examples were left, and the work done before.
    pub unfinished: Option<(usize, u64)>,
}

/// What is wrong with a program that fits the sample.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    /// It gets an example wrong, which is now in the sample.
    Mistake,
    /// It raises an error or does not end, or the sample is full.
    Fatal,
    /// It is exact, but gives further outputs where the examples have one. They are negatives now.
    ExtraAnswers,
}

#[derive(Debug)]
pub(super) struct Judge {
    /// Smallest first, since those are cheapest to fail on.
    positives: Vec<Tuple>,
    pub negatives: Vec<Tuple>,
    limits: Limits,
    /// Whether no two positives have the same inputs.
    is_function: bool,
    table: Table,
}

impl Judge {
    pub(super) fn new(language: &Language<'_>) -> Self {
        let task = language.task;
        let sample = Sample::new(task, FIRST_SAMPLE);
        let measure = |tuple: &Tuple, measure: fn(&Term) -> usize| -> usize {
            let terms = tuple.iter().filter_map(|&value| task.vocabulary.term(value));
            terms.map(|term| measure(&term)).fold(0, usize::saturating_add)
        };
        let [positives, negatives] = [sample.positives, sample.negatives].map(|ids| {
            let heads = ids.iter().map(|&id| task.examples[id as usize].head.clone());
            let mut heads: Vec<Tuple> = heads.collect();
            heads.sort_by_cached_key(|head| measure(head, symbols));
            heads
        });
        let reach = |head| measure(head, symbols).saturating_add(measure(head, magnitude));
        let reach = positives.iter().chain(&negatives).map(reach).max();
        // Over facts there are only so many calls, so every recursion ends.
        let depth = match language.computes() {
            true => reach.unwrap_or(0).clamp(DEPTHS.0, DEPTHS.1),
            false => usize::MAX,
        };
        Self {
            positives,
            negatives,
            limits: Limits {
                depth,
                work: SEARCH_WORK,
            },
            is_function: language.is_function(),
            table: Table::default(),
        }
    }

    /// The positives, with their outputs open.
    pub(super) fn probes(&self, language: &Language<'_>) -> Vec<Row> {
        let row = |head: &Tuple| Row::new(&language.question(head), 0, 0);
        self.positives.iter().map(row).collect()
    }

    /// How the calls of `step` alone end on the smallest positive, or `None` if they raise an error.
    pub(super) fn descend(&mut self, oracle: &mut Oracle<'_>, step: &Body) -> Option<Ending> {
        let program = (std::slice::from_ref(step), &mut Bases::default());
        self.table.reset(&[1]);
        let limits = Limits {
            work: 8 * self.limits.depth.min(SEARCH_WORK as usize) as u64 + 1000,
            ..self.limits
        };
        self.table.solve(oracle, program, self.positives.first()?, limits).ok()
    }

    /// `None` if no `count` of the `bases` make `steps` cover the positives, or if a step is idle.
    pub(super) fn assess(
        &mut self,
        oracle: &mut Oracle<'_>,
        steps: &[Body],
        bases: &mut Bases,
        count: usize,
    ) -> Option<Verdict> {
        let mut alive = bases.all();
        let mut signatures: Vec<Signature> = Vec::new();
        let mut all: Signature = 0;
        let mut left = self.positives.len() + self.negatives.len();
        let mut unfinished = None;
        let mut work = 0;
        let mut fired = 0;
        for (at, head) in self.positives.iter().enumerate() {
            self.table.reset(&alive);
            let ending = self.table.solve(oracle, (steps, bases), head, self.limits).ok()?;
            if ending != Ending::Complete {
                unfinished.get_or_insert((left, work));
            }
            match ending {
                Ending::TooLong if at == 0 => return None,
                Ending::TooLong => break,
                _ => {}
            }
            let (_, set) = self.table.answers(head).next()?;
            all |= 1 << at;
            if count == 1 {
                alive.copy_from_slice(set);
            } else {
                signatures.resize(bases.bodies.len(), 0);
                oracle.steps += members(set).map(|base| signatures[base] |= 1 << at).count() as u64;
                if at > 0 && (at + 1).is_power_of_two() && !covers(&classes(&signatures), all, count, oracle) {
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
            let bases = (0..signatures.len()).filter(|&base| viable.binary_search(&signatures[base]).is_ok());
            bases.for_each(|base| insert(&mut alive, base));
        }
        if fired.count_ones() as usize != steps.len() || alive.iter().all(|&word| word == 0) {
            return None;
        }

        let mut wrong = vec![0; bases.bodies.len()];
        for head in &self.negatives {
            self.table.reset(&alive);
            let ending = self.table.solve(oracle, (steps, bases), head, self.limits).ok()?;
            if ending != Ending::Complete {
                unfinished.get_or_insert((left, work));
            }
            for (_, set) in self.table.answers(head) {
                oracle.steps += members(set).map(|base| wrong[base] += 1).count() as u64;
            }
            if ending == Ending::TooLong {
                break;
            }
            left -= 1;
            work += self.table.work;
        }
        let viable: Vec<_> = members(&alive).map(|base| (base, wrong[base])).collect();
        let consistent = viable.iter().filter(|(_, wrong)| *wrong == 0).map(|&(base, _)| base);
        let choice = match count {
            _ if left > 0 => None,
            1 => consistent.min_by_key(|&base| bases.bodies[base].len()).map(|base| vec![base]),
            _ => cheapest(consistent.collect(), &signatures, all, (bases, count), oracle),
        };
        Some(Verdict {
            viable,
            choice,
            unfinished,
        })
    }

    /// Runs a program on every example, and then on the positives' inputs alone.
    pub(super) fn verify(&mut self, oracle: &mut Oracle<'_>, clauses: &[Body]) -> Result<Option<Flaw>, Stop> {
        let language = oracle.language;
        let limits = Limits {
            depth: self.limits.depth.saturating_add(FINAL_DEPTH),
            work: FINAL_WORK,
        };
        let mut none = Bases::default();
        let mut solve = |table: &mut Table, query: &[Value]| {
            if table.len() as u64 > FINAL_WORK {
                table.reset(&[1]);
            }
            let ending = table.solve(oracle, (clauses, &mut none), query, limits);
            oracle.pay().map(|()| ending.is_ok_and(|ending| ending == Ending::Complete))
        };
        self.table.reset(&[1]);
        for example in &language.task.examples {
            if !solve(&mut self.table, &example.head)? {
                return Ok(Some(Flaw::Fatal));
            }
            if self.table.answers(&example.head).next().is_some() != example.positive {
                let is_full = self.positives.len() == Signature::BITS as usize;
                let class = match example.positive {
                    true => &mut self.positives,
                    false => &mut self.negatives,
                };
                if example.positive && is_full || class.contains(&example.head) {
                    return Ok(Some(Flaw::Fatal));
                }
                class.push(example.head.clone());
                return Ok(Some(Flaw::Mistake));
            }
        }
        let mut extras = Vec::new();
        for head in self.positives.iter().filter(|_| language.outputs != 0) {
            let question = language.question(head);
            if !solve(&mut self.table, &question)? {
                return Ok(Some(Flaw::Fatal));
            }
            let answers = self.table.answers(&question).map(|(answer, _)| answer);
            extras.extend(answers.filter(|&answer| self.is_function && answer != head).take(2).cloned());
        }
        extras.truncate(MAX_EXTRAS);
        let flaw = (!extras.is_empty()).then_some(Flaw::ExtraAnswers);
        extras.retain(|extra| !self.negatives.contains(extra));
        self.negatives.extend(extras);
        Ok(flaw)
    }
}

/// The distinct signatures that cover something, in order.
fn classes(signatures: &[Signature]) -> Vec<Signature> {
    let mut classes: Vec<_> = signatures.iter().copied().filter(|&class| class != 0).collect();
    classes.sort_unstable();
    classes.dedup();
    classes
}

/// Whether `count` of the `classes` cover `wanted`.
fn covers(classes: &[Signature], wanted: Signature, count: usize, oracle: &mut Oracle<'_>) -> bool {
    oracle.steps += 1 + classes.len() as u64 / 8;
    let lowest = wanted & wanted.wrapping_neg();
    match count {
        _ if wanted == 0 => true,
        0 => false,
        1 => classes.iter().any(|class| wanted & !class == 0),
        _ => {
            let mut useful = classes.iter().filter(|&class| class & lowest != 0);
            useful.any(|class| covers(classes, wanted & !class, count - 1, oracle))
        }
    }
}

/// The smallest choice of at most `count` of the `consistent` base cases that covers `all`.
fn cheapest(
    mut consistent: Vec<usize>,
    signatures: &[Signature],
    all: Signature,
    (bases, count): (&Bases, usize),
    oracle: &mut Oracle<'_>,
) -> Option<Vec<usize>> {
    consistent.sort_by_key(|&base| (signatures[base], bases.bodies[base].len()));
    consistent.dedup_by_key(|base| signatures[*base]);
    let classes: Vec<_> = consistent.iter().map(|&base| signatures[base]).collect();
    if !covers(&classes, all, count, oracle) {
        return None;
    }
    let sets: Vec<FixedBitSet> = classes.iter().map(|&class| members(&[class]).collect()).collect();
    let sizes = consistent.iter().map(|&base| 1 + bases.bodies[base].len());
    let candidates: Vec<_> = sets.iter().zip(sizes).collect();
    let chosen = set_cover::cheapest(&candidates, count, &mut oracle.steps)?;
    Some(chosen.into_iter().map(|at| consistent[at]).collect())
}

fn symbols(term: &Term) -> usize {
    1 + term.children().map(symbols).sum::<usize>()
}

/// The largest integer in `term`, which a recursion may count down from.
fn magnitude(term: &Term) -> usize {
    match term {
        Term::Int(number) => number.unsigned_abs().try_into().unwrap_or(usize::MAX),
        _ => term.children().map(magnitude).max().unwrap_or(0),
    }
}
