//! Recursive programs from sparse examples, judged by running them whole.
//!
//! A test can only take answers away. So the search first looks for recursive clauses without tests
//! (*cores*) that cover every positive with some base cases, smallest first. Few do, and to those it
//! adds tests, each of which must keep the positives and lose a negative.

mod bases;
mod chains;
mod descent;
mod judge;
mod signatures;
mod stock;
mod table;
mod verify;

use std::collections::BTreeMap;
use std::rc::Rc;

use gi_core::Stop;
use hashbrown::HashSet;

use self::bases::Bases;
use self::chains::End;
use self::judge::{Judge, Setting, Verdict};
use self::stock::{MAX_BASE_LEN, MAX_CORE_LEN, Stock, is_admitted};
use self::verify::Outcome;
use super::body::{Body, mix};
use super::found::{Deadline, Found, PATIENCE};
use super::oracle::Oracle;
use super::program::Program;

const MAX_BASE_CASES: usize = 3;
const MAX_STEPS: usize = 3;
/// The most atoms that make one test.
const MAX_TEST_LEN: usize = 3;
/// The most ways to add a test of one length to a program that are followed up.
const MAX_CHILDREN: usize = 32;
/// Tests get this many steps for each step of the cores when their programs are the smaller.
const TEST_SHARE: u64 = 4;
/// How many times as long a search goes on after a program that has no recursion.
const AFTER_FLAT: u64 = 10;
/// The same after an ambiguous one. That has often only left out a test that no negative called for.
const AFTER_AMBIGUOUS: u64 = 80;
/// Where the examples show a function, programs that cannot be one wait for those of so many more literals.
const RELATION_DELAY: usize = 2;
const SMALLEST: usize = 4;
const LARGEST: usize = 2 * (MAX_CORE_LEN + 1) + MAX_BASE_LEN + 1;

/// Offers `found` the recursive programs that it finds within `steps`. The language is directed.
pub(super) fn search(oracle: &mut Oracle<'_>, steps: u64, found: &mut Found) -> Result<(), Stop> {
    let language = oracle.language;
    let mut deadline = Deadline::new(oracle.spent(), steps);
    let factor = if found.is_recursive() && found.is_ambiguous() {
        AFTER_AMBIGUOUS
    } else {
        AFTER_FLAT
    };
    deadline.shorten(oracle.spent(), found, factor * PATIENCE);
    let judge = Judge::new(oracle);
    let mut search = Search {
        deadline,
        stock: Stock::new(language, judge.probes(language)),
        judge,
        start: oracle.spent(),
        oracle,
        found,
        queue: BTreeMap::new(),
        queued: 0,
        seen: HashSet::new(),
        test_steps: 0,
    };
    for size in SMALLEST..=LARGEST {
        search.try_size(size, Pass::Main)?;
        if search.judge.is_function {
            search.try_size(size, Pass::TailCalls)?;
            search.try_size(size - RELATION_DELAY, Pass::Building)?;
        }
    }
    while search.try_tests()? {}
    Ok(())
}

/// Which base cases are tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pass {
    /// Those that agree with the positives, as a function's must. They are few, and seldom apply.
    Main,
    /// The others, for a relation whose examples happen to show one output for each input: with cores
    /// that hand their outputs on, which is cheap, and with those that build them.
    TailCalls,
    Building,
}

/// Recursive clauses that cover the positives, and negatives too.
#[derive(Debug)]
struct Draft {
    steps: Vec<Body>,
    /// The base cases that it may have.
    bases: Vec<Body>,
    setting: Setting,
    /// The least size of a program with these clauses, and more if others looked better.
    size: usize,
    handicap: usize,
}

struct Search<'a, 'o> {
    oracle: &'a mut Oracle<'o>,
    found: &'a mut Found,
    deadline: Deadline,
    judge: Judge,
    stock: Stock,
    /// Drafts, each with the length of the test to try next, by size and then age.
    queue: BTreeMap<(usize, usize), (Rc<Draft>, usize)>,
    queued: usize,
    seen: HashSet<(u64, usize, Setting)>,
    start: u64,
    test_steps: u64,
}

impl Search<'_, '_> {
    fn is_over(&self) -> bool {
        self.deadline.has_passed(self.oracle.spent())
    }

    fn try_size(&mut self, size: usize, pass: Pass) -> Result<(), Stop> {
        let most = MAX_BASE_CASES.min(self.oracle.language.max_clauses().saturating_sub(1));
        for count in 1..=most {
            for base_len in 1..=MAX_BASE_LEN {
                // The longest base cases are costly to make, so they wait a round.
                let delay = usize::from(base_len == MAX_BASE_LEN);
                self.try_cores(size - delay, count, base_len, pass)?;
            }
        }
        Ok(())
    }

    /// Tries the cores that make a program of `size` with `count` base cases of up to `base_len` atoms.
    fn try_cores(
        &mut self,
        size: usize,
        count: usize,
        base_len: usize,
        pass: Pass,
    ) -> Result<(), Stop> {
        // Where one base case is long, the others are seldom much shorter.
        let base_size = base_len + 1 + (count - 1) * base_len.max(2);
        if size < base_size + 2 || size >= self.found.bound() || self.is_over() {
            return Ok(());
        }
        let limit = MAX_STEPS.min(self.oracle.language.max_clauses() - count);
        let choices = self
            .stock
            .choices(self.oracle, &self.judge, size - base_size, limit)?;
        if !choices.is_empty() {
            self.stock.make_bases(self.oracle, &self.judge, base_len)?;
        }
        for choice in choices {
            while self.is_time_for_tests(size) && self.try_tests()? {}
            if size >= self.found.bound() || self.is_over() {
                break;
            }
            let cores = choice.iter().map(|&(len, at)| &self.stock.cores[len][at]);
            let builds = cores.clone().any(|core| !core.is_tail_call);
            let is_exact = pass == Pass::Main;
            if !is_exact && builds != (pass == Pass::Building) {
                continue;
            }
            let steps: Vec<_> = cores.map(|core| core.body.clone()).collect();
            let shelf = self.stock.shelf(is_exact);
            let has_new = shelf[base_len].bodies.len() > shelf[base_len - 1].bodies.len();
            if !has_new {
                continue;
            }
            let setting = Setting {
                count,
                is_pruned: builds && (steps.len() > 1 || !is_exact),
            };
            let mut bases = std::mem::take(&mut shelf[base_len]);
            if let Some(mut verdict) = self.assess(&steps, &mut bases, setting)? {
                // Shorter base cases have had their turn, and so have those of the main pass.
                let mut is_new = |&(base, _): &(usize, usize)| {
                    let body = &bases.bodies[base];
                    body.len() == base_len && (is_exact || !self.judge.agrees(self.oracle, body))
                };
                if count == 1 {
                    verdict.viable.retain(&mut is_new);
                }
                if verdict.viable.iter().any(is_new) {
                    let mut draft = draft(steps, &bases, &verdict, setting, size);
                    draft.handicap = if is_exact { 0 } else { RELATION_DELAY };
                    self.enqueue(Rc::new(draft), 1);
                }
            }
            self.stock.shelf(is_exact)[base_len] = bases;
        }
        Ok(())
    }

    fn is_time_for_tests(&self, size: usize) -> bool {
        let core_steps = self.oracle.spent() - self.start - self.test_steps;
        self.queue.first_key_value().is_some_and(|(&(next, _), _)| {
            self.test_steps <= core_steps * if next <= size { TEST_SHARE } else { 1 }
        })
    }

    fn enqueue(&mut self, draft: Rc<Draft>, test_len: usize) {
        if test_len <= MAX_TEST_LEN {
            self.queued += 1;
            // The longest tests are so many that they wait a little more.
            let key = (
                draft.size + draft.handicap + test_len + (test_len - 1) / 2,
                self.queued,
            );
            self.queue.insert(key, (draft, test_len));
        }
    }

    /// Adds tests to the next draft. Returns false if there is no draft or no time.
    fn try_tests(&mut self) -> Result<bool, Stop> {
        let Some((_, (parent, len))) = self.queue.pop_first().filter(|_| !self.is_over()) else {
            return Ok(false);
        };
        let start = self.oracle.spent();
        if parent.size + len < self.found.bound() {
            let mut children = self.children(&parent, len)?;
            children.sort_by_key(|(errors, _)| *errors);
            for (rank, (_, mut child)) in children.into_iter().take(MAX_CHILDREN).enumerate() {
                child.handicap = parent.handicap + (rank + 1).ilog2() as usize;
                self.enqueue(Rc::new(child), 1);
            }
            self.enqueue(parent, len + 1);
        }
        self.test_steps += self.oracle.spent() - start;
        Ok(true)
    }

    /// The drafts that have one more test of `len` atoms and are the better for it, with their errors.
    fn children(&mut self, parent: &Draft, len: usize) -> Result<Vec<(usize, Draft)>, Stop> {
        let arity = self.oracle.language.head.len();
        let size = parent.size + len;
        let mut bases = Bases::new(parent.bases.clone());
        self.oracle.steps += 20 * bases.bodies.len() as u64;
        let mut children = Vec::new();
        let Some(before) = self.assess(&parent.steps, &mut bases, parent.setting)? else {
            return Ok(children);
        };
        let negatives = self.judge.negatives.len();
        for (at, step) in parent.steps.iter().enumerate() {
            for tested in chains::after(self.oracle, step, len, End::Test, &self.stock.probes)? {
                if size >= self.found.bound() || self.is_over() {
                    break;
                }
                let mut steps = parent.steps.clone();
                steps[at] = tested;
                let prints = steps.iter().map(|step| mix(step.fingerprint(arity), 0));
                let print = prints.fold(0, u64::wrapping_add);
                if !self.seen.insert((print, size, parent.setting)) {
                    continue;
                }
                let Some(after) = self.assess(&steps, &mut bases, parent.setting)? else {
                    continue;
                };
                // With new negatives, the counts before and after do not compare.
                if improves(&before, &after) || self.judge.negatives.len() > negatives {
                    let wrong = after.viable.iter().map(|&(_, wrong)| wrong).min();
                    let errors = wrong.unwrap_or(0) + after.unfinished.map_or(0, |(left, _)| left);
                    children.push((errors, draft(steps, &bases, &after, parent.setting, size)));
                }
            }
        }
        Ok(children)
    }

    /// Judges `steps`, and offers the program if some of the `bases` complete it. Returns the verdict
    /// if they cover the positives and are no program yet.
    fn assess(
        &mut self,
        steps: &[Body],
        bases: &mut Bases,
        setting: Setting,
    ) -> Result<Option<Verdict>, Stop> {
        loop {
            self.oracle.steps += 40;
            let verdict = self.judge.assess(self.oracle, steps, bases, setting);
            self.oracle.pay()?;
            let Some(choice) = verdict.as_ref().and_then(|verdict| verdict.choice.as_ref()) else {
                return Ok(verdict);
            };
            let chosen = choice.iter().map(|&base| &bases.bodies[base]);
            let Some((clauses, mut program)) = self.program(chosen.cloned().collect(), steps)
            else {
                return Ok(verdict);
            };
            let sampled = self.judge.positives.len() + self.judge.negatives.len();
            let outcome = self.judge.verify(self.oracle, &clauses)?;
            program.is_ambiguous = outcome == Outcome::Ambiguous;
            let patience = if program.is_ambiguous {
                AFTER_AMBIGUOUS * PATIENCE
            } else {
                PATIENCE
            };
            if outcome != Outcome::Failed && self.found.offer(program) {
                self.deadline
                    .shorten(self.oracle.spent(), self.found, patience);
            }
            if outcome == Outcome::Exact {
                return Ok(None);
            }
            // With a larger sample, other base cases may be chosen.
            if self.judge.positives.len() + self.judge.negatives.len() == sampled {
                return Ok(verdict);
            }
        }
    }

    /// The base cases and then the steps, in an order that the bias admits, if that is small enough.
    fn program(&self, mut clauses: Vec<Body>, steps: &[Body]) -> Option<(Vec<Body>, Program)> {
        let language = self.oracle.language;
        let first_step = clauses.len();
        clauses.extend_from_slice(steps);
        for _ in steps {
            let mut places = clauses.iter().enumerate();
            if places.all(|(place, body)| is_admitted(language, body, place)) {
                let rules: Vec<_> = clauses.iter().map(|body| vec![body]).collect();
                let program = Program::new(language, &rules)?;
                return (program.size() < self.found.bound()).then_some((clauses, program));
            }
            clauses[first_step..].rotate_left(1);
        }
        None
    }
}

fn draft(
    steps: Vec<Body>,
    bases: &Bases,
    verdict: &Verdict,
    setting: Setting,
    size: usize,
) -> Draft {
    let viable = verdict
        .viable
        .iter()
        .map(|&(base, _)| bases.bodies[base].clone());
    Draft {
        steps,
        bases: viable.collect(),
        setting,
        size,
        handicap: 0,
    }
}

/// Whether some base case covers fewer negatives, or runs that did not end get further.
fn improves(before: &Verdict, after: &Verdict) -> bool {
    let loses_negative = |&(base, wrong): &(usize, usize)| {
        let earlier = before.viable.binary_search_by_key(&base, |&(base, _)| base);
        earlier.is_ok_and(|at| wrong < before.viable[at].1)
    };
    after.viable.iter().any(loses_negative) || after.unfinished < before.unfinished
}
