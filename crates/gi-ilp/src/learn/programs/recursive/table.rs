//! Tabled evaluation of recursive clauses over many base cases at once. Each answer carries the set
//! of the base cases that derive it, so one run tests a whole family of programs.

use hashbrown::{HashMap, HashSet};

use super::bases::{Bases, Word};
use crate::learn::programs::body::{Body, Row, hash_of};
use crate::learn::programs::oracle::{Fault, Oracle};
use crate::store::{Tuple, Value};

const STEPS_PER_FRAME: u64 = 3;
const STEPS_PER_CALL: u64 = 10;
/// A query has so many calls for each level of its depth.
const CALLS_PER_LEVEL: usize = 8;
/// A table that grew beyond this is replaced, since clearing it costs as much as it holds.
const KEPT_CAPACITY: usize = 512;
/// The set of the base cases that the run is for.
const EVERY_BASE: usize = 0;

#[derive(Clone, Copy, Debug)]
pub(super) struct Limits<'a> {
    /// Calls are not followed below this depth.
    pub depth: usize,
    /// The most [effort](Oracle::effort) of one query, besides that of its base cases.
    pub steps: u64,
    /// If given, the only compound terms that an answer may have as its outputs.
    pub pieces: Option<&'a HashSet<Value>>,
}

impl Limits<'_> {
    fn allows(&self, oracle: &mut Oracle<'_>, answer: &[Value]) -> bool {
        let language = oracle.language;
        self.pieces.is_none_or(|pieces| {
            let mut outputs = language.output_positions().map(|at| answer[at]);
            outputs.all(|value| pieces.contains(&value) || oracle.size(value).symbols == 1)
        })
    }
}

/// How a query ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Complete,
    /// Some calls were too deep. The answers hold, but there may be more.
    TooDeep,
    TooLong,
}

#[derive(Debug)]
struct Call {
    depth: usize,
    /// The latest of its answers, and of the frames that wait for them. Each links to the one before.
    answer: Option<usize>,
    waiting: Option<usize>,
}

#[derive(Debug)]
struct Answer {
    tuple: Tuple,
    /// Where its set starts in `sets`.
    set: usize,
    previous: Option<usize>,
}

/// A clause that has run as far as one of its atoms.
#[derive(Clone, Copy, Debug)]
struct Frame {
    row: Row,
    clause: usize,
    at: usize,
    call: usize,
    set: usize,
}

#[derive(Debug, Default)]
pub(super) struct Table {
    calls: Vec<Call>,
    answers: Vec<Answer>,
    call_keys: HashMap<u64, usize>,
    answer_keys: HashMap<u64, usize>,
    waiting: Vec<(Frame, Option<usize>)>,
    agenda: Vec<Frame>,
    sets: Vec<Word>,
    words: usize,
    rows: Vec<Row>,
    /// The clauses that have given an answer.
    pub fired: u32,
    /// The frames of the latest query.
    pub work: u64,
    /// The steps that base cases have taken in it. They are worked out once for all queries.
    base_steps: u64,
}

impl Table {
    /// Forgets everything, for a run on the base cases in `wanted`.
    pub(super) fn reset(&mut self, wanted: &[Word]) {
        for keys in [&mut self.call_keys, &mut self.answer_keys] {
            keys.clear();
            keys.shrink_to(KEPT_CAPACITY);
        }
        self.calls.clear();
        self.answers.clear();
        self.waiting.clear();
        self.agenda.clear();
        self.sets.clear();
        self.sets.extend(wanted);
        self.words = wanted.len();
        self.fired = 0;
    }

    pub(super) fn len(&self) -> usize {
        self.waiting.len() + self.answers.len()
    }

    /// Finds all the answers to `query`. After anything but a complete run, reset the table.
    pub(super) fn solve(
        &mut self,
        oracle: &mut Oracle<'_>,
        (clauses, bases): (&[Body], &mut Bases),
        query: &[Value],
        limits: Limits<'_>,
    ) -> Result<Ending, Fault> {
        let mut ending = Ending::Complete;
        self.work = 0;
        self.base_steps = 0;
        let known = self.calls.len();
        let max_calls = limits.depth.saturating_mul(CALLS_PER_LEVEL);
        let start = oracle.effort();
        self.call(oracle, (clauses, bases), query, 0, limits);
        while let Some(frame) = self.agenda.pop() {
            self.work += 1;
            oracle.steps += STEPS_PER_FRAME;
            let steps = oracle.effort() - start - self.base_steps + self.agenda.len() as u64;
            let has_run_away = steps > limits.steps || self.calls.len() - known > max_calls;
            if has_run_away || oracle.is_overdrawn() {
                return Ok(Ending::TooLong);
            }
            let Some(atom) = clauses[frame.clause].atoms.get(frame.at) else {
                oracle.steps += STEPS_PER_FRAME + self.words as u64 / 8;
                if limits.allows(oracle, &frame.row.values) {
                    self.fired |= 1 << frame.clause;
                    self.answer(clauses, &frame, query.len());
                }
                continue;
            };
            if !oracle.language.is_call(atom) {
                oracle.extend(atom, &frame.row, &mut self.rows)?;
                let at = frame.at + 1;
                self.agenda
                    .extend(self.rows.drain(..).map(|row| Frame { row, at, ..frame }));
                continue;
            }
            let depth = self.calls[frame.call].depth + 1;
            if depth > limits.depth {
                ending = Ending::TooDeep;
                continue;
            }
            let args = &frame.row.args(atom)[..query.len()];
            let call = self.call(oracle, (clauses, bases), args, depth, limits);
            let previous = self.calls[call].waiting.replace(self.waiting.len());
            self.waiting.push((frame, previous));
            let mut next = self.calls[call].answer;
            while let Some(answer) = next {
                oracle.steps += 1;
                self.resume(clauses, frame, answer);
                next = self.answers[answer].previous;
            }
        }
        Ok(ending)
    }

    /// The answers to a query that has been solved, each with the base cases that derive it.
    pub(super) fn answers(&self, query: &[Value]) -> impl Iterator<Item = (&Tuple, &[Word])> {
        let call = self.call_keys.get(&hash_of(0, query));
        let latest = call.and_then(|&call| self.calls[call].answer);
        let answers = std::iter::successors(latest, |&at| self.answers[at].previous);
        answers
            .map(|at| &self.answers[at])
            .map(|answer| (&answer.tuple, &self.sets[answer.set..][..self.words]))
    }

    /// The call with these arguments, which is started if it is new.
    fn call(
        &mut self,
        oracle: &mut Oracle<'_>,
        (clauses, bases): (&[Body], &mut Bases),
        args: &[Value],
        depth: usize,
        limits: Limits<'_>,
    ) -> usize {
        let call = self.calls.len();
        let known = *self.call_keys.entry(hash_of(0, args)).or_insert(call);
        if known != call {
            return known;
        }
        self.calls.push(Call {
            depth,
            answer: None,
            waiting: None,
        });
        oracle.steps += STEPS_PER_CALL;
        let start = oracle.effort();
        let answers = bases.answers(oracle, args);
        self.base_steps += oracle.effort() - start;
        for (tuple, givers) in answers {
            if !limits.allows(oracle, tuple) {
                continue;
            }
            let set = self.sets.len();
            self.sets.extend(givers);
            oracle.steps += STEPS_PER_FRAME + self.words as u64 / 8;
            if self.narrow(set, EVERY_BASE) {
                self.insert(call, tuple, set);
            }
        }
        self.agenda.extend((0..clauses.len()).map(|clause| Frame {
            row: Row::new(args, 0, 0),
            clause,
            at: 0,
            call,
            set: EVERY_BASE,
        }));
        call
    }

    /// Intersects the last set, which starts at `set`, with another. An empty result is removed.
    fn narrow(&mut self, set: usize, other: usize) -> bool {
        let (earlier, last) = self.sets.split_at_mut(set);
        let mut any = 0;
        for (word, other) in last.iter_mut().zip(&earlier[other..]) {
            *word &= other;
            any |= *word;
        }
        if any == 0 {
            self.sets.truncate(set);
        }
        any != 0
    }

    fn insert(&mut self, call: usize, tuple: &[Value], set: usize) -> usize {
        let answer = self.answers.len();
        self.answer_keys.insert(hash_of(call as u64, tuple), answer);
        self.answers.push(Answer {
            tuple: Tuple::from_slice(tuple),
            set,
            previous: self.calls[call].answer.replace(answer),
        });
        answer
    }

    /// Records what a finished frame derives and, if that is news, tells the frames that wait.
    fn answer(&mut self, clauses: &[Body], frame: &Frame, arity: usize) {
        let tuple = &frame.row.values[..arity];
        let answer = match self.answer_keys.get(&hash_of(frame.call as u64, tuple)) {
            Some(&answer) => {
                let own = self.answers[answer].set;
                let mut news = 0;
                for at in 0..self.words {
                    let word = self.sets[frame.set + at];
                    news |= word & !self.sets[own + at];
                    self.sets[own + at] |= word;
                }
                if news == 0 {
                    return;
                }
                answer
            }
            None => {
                let set = self.sets.len();
                self.sets
                    .extend_from_within(frame.set..frame.set + self.words);
                self.insert(frame.call, tuple, set)
            }
        };
        let mut next = self.calls[frame.call].waiting;
        while let Some(at) = next {
            let (waiting, previous) = self.waiting[at];
            self.resume(clauses, waiting, answer);
            next = previous;
        }
    }

    /// Goes on with `frame` past its call. After two calls, a base case must derive both answers.
    fn resume(&mut self, clauses: &[Body], mut frame: Frame, answer: usize) {
        let Answer { tuple, set, .. } = &self.answers[answer];
        let mut set = *set;
        frame.row = frame
            .row
            .with(&clauses[frame.clause].atoms[frame.at], tuple);
        if frame.set != EVERY_BASE {
            let both = self.sets.len();
            self.sets.extend_from_within(set..set + self.words);
            if !self.narrow(both, frame.set) {
                return;
            }
            set = both;
        }
        frame.at += 1;
        frame.set = set;
        self.agenda.push(frame);
    }
}
