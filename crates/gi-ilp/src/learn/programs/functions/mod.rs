//! Recursive functions from complete examples, such as FOIL's.
//!
//! If the positives hold every call that they lead to, a recursive call is a look-up among them, and
//! clauses can be judged one at a time. Straight-line programs are then enumerated by length, bottom
//! up, and of those that compute the same values on the examples only the first is kept.

mod choices;
mod columns;
mod function;
mod order;
mod rules;

use gi_core::Stop;
use hashbrown::HashMap;

use self::choices::Choices;
use self::columns::Sheet;
use self::function::Function;
use self::order::Order;
use self::rules::{Applications, Rule};
use super::body::{Body, Row};
use super::found::Found;
use super::oracle::Oracle;
use super::predicate::Source;
use super::program::Program;
use super::set_cover;

/// The most atoms that compute an output.
const MAX_LEN: usize = 7;
/// The most atoms of a rule that makes no recursive call, and the most before its first call.
const MAX_BASE_LEN: usize = 3;
/// After a program, longer rules get this many times the steps so far to make a smaller one.
const PATIENCE: u64 = 4;
/// The most positives that the columns are over.
const MAX_ROWS: usize = 2_000;
/// Of the rules of one length that are wrong somewhere, so many are given tests.
const MAX_TESTED: usize = 8;
/// The positives that a program must explain for each of its literals, or it may be a table of them.
const POSITIVES_PER_LITERAL: usize = 2;

/// Offers `found` a program if it finds one within `steps`. The language is directed, and has one output.
pub(super) fn search(oracle: &mut Oracle<'_>, steps: u64, found: &mut Found) -> Result<(), Stop> {
    let language = oracle.language;
    let positives = language
        .task
        .examples
        .iter()
        .filter(|example| example.positive);
    let heads: Vec<_> = positives.map(|example| &example.head).collect();
    if heads.len() > MAX_ROWS {
        return Ok(());
    }
    let orders = Order::all(language);
    let share = steps / orders.len().max(1) as u64;
    for order in orders {
        let mut search = Search {
            end: oracle.spent().saturating_add(share),
            sheet: Sheet::new(oracle, heads.clone(), order),
            position: language.outputs.trailing_zeros() as usize,
            oracle,
            fresh: Vec::new(),
            rules: Vec::new(),
        };
        if search.run(found)? {
            break;
        }
    }
    Ok(())
}

struct Search<'a, 'o> {
    oracle: &'a mut Oracle<'o>,
    sheet: Sheet<'o>,
    /// The output's position in the head.
    position: usize,
    end: u64,
    /// The rules of the length in hand.
    fresh: Vec<Rule>,
    /// The rules that are never wrong, each with its atoms.
    rules: Vec<(Rule, Body)>,
}

impl Search<'_, '_> {
    /// Returns whether it found a program that is worth its size.
    fn run(&mut self, found: &mut Found) -> Result<bool, Stop> {
        let start = self.oracle.spent();
        let mut is_settled = false;
        let roots = self.sheet.roots.clone();
        for &root in &roots {
            self.consider(&[], root);
        }
        for len in 0..=MAX_LEN.min(self.oracle.language.max_literals()) {
            // With its tests a rule may be as long as those to come, and one of them may do better.
            let mut clauses = found.program.iter().flat_map(|program| &program.clauses);
            let is_open = !is_settled || clauses.any(|clause| clause.body.len() >= len);
            if !is_open || self.oracle.spent() > self.end {
                break;
            }
            if len > 0 {
                self.extend(&mut Applications::new(), &mut roots.clone(), &[], len)?;
            }
            let fresh = std::mem::take(&mut self.fresh).into_iter();
            let (sound, unsound) = fresh.partition(|rule| rule.wrong.is_clear());
            self.keep(sound);
            // Tests make rules longer, so they are of no use if the rules do without.
            let mut is_brief = self.offer(found)?;
            if !is_brief {
                let tested = self.tested(unsound);
                self.keep(tested);
                is_brief = self.offer(found)?;
            }
            if is_brief {
                is_settled = true;
                let now = self.oracle.spent();
                self.end = self.end.min(now + PATIENCE * (now - start));
            }
        }
        Ok(is_settled)
    }

    /// Offers the best program of the rules so far, and says whether it is worth its size.
    fn offer(&mut self, found: &mut Found) -> Result<bool, Stop> {
        self.oracle.pay()?;
        Ok(self.program()?.is_some_and(|program| {
            let is_brief = POSITIVES_PER_LITERAL * program.size() <= self.sheet.heads.len();
            found.offer(program) && is_brief
        }))
    }

    /// Tries each way to add `left` applications after `chosen`, so that the last reads, at some
    /// remove, from all of them. Nothing has read from those in `unread` yet.
    fn extend(
        &mut self,
        chosen: &mut Applications,
        columns: &mut Vec<usize>,
        unread: &[usize],
        left: usize,
    ) -> Result<(), Stop> {
        self.oracle.pay()?;
        if self.oracle.spent() > self.end {
            return Ok(());
        }
        let widest = self
            .sheet
            .functions
            .iter()
            .map(|own| own.inputs.count_ones() as usize)
            .max();
        let may_stay_unread = (left - 1) * widest.unwrap_or(1).saturating_sub(1);
        let language = self.oracle.language;
        let is_call =
            |function: Function| language.predicate(function.symbol).source == Source::Target;
        let must_call = chosen.len() >= MAX_BASE_LEN
            && !chosen
                .iter()
                .any(|&at| is_call(self.sheet.applications[at].function));
        for at in 0..self.sheet.functions.len() {
            let function = self.sheet.functions[at];
            if left > 1 && function.is_inverse || left == 1 && !self.gives_output(function) {
                continue;
            }
            if must_call && !is_call(function) {
                continue;
            }
            let mut choices = Choices::new(&self.sheet, function, columns);
            self.oracle.steps += 5;
            while let Some(inputs) = choices.advance() {
                self.oracle.steps += 2;
                let is_read = |own: usize| {
                    inputs
                        .iter()
                        .any(|&at| self.sheet.columns[at].maker == Some(own))
                };
                let still = || unread.iter().copied().filter(|&own| !is_read(own));
                if still().count() > may_stay_unread {
                    continue;
                }
                let mut still: Applications = still().collect();
                let is_long = chosen.len() >= MAX_BASE_LEN;
                if left == 1
                    && is_long
                    && !self
                        .sheet
                        .is_ever_right(self.oracle, function, inputs, self.position)
                {
                    continue;
                }
                let application = self
                    .sheet
                    .apply(self.oracle, function, inputs, chosen.len() + 1);
                // Each set of applications is met once, in the order of their numbers.
                let Some(application) = application.filter(|own| Some(own) > chosen.last()) else {
                    continue;
                };
                let known = columns.len();
                columns.extend(self.sheet.made(application));
                chosen.push(application);
                if left == 1 {
                    columns[known..]
                        .iter()
                        .for_each(|&column| self.consider(chosen, column));
                } else {
                    still.push(application);
                    self.extend(chosen, columns, &still, left - 1)?;
                }
                chosen.pop();
                columns.truncate(known);
            }
        }
        Ok(())
    }

    fn gives_output(&self, function: Function) -> bool {
        let language = self.oracle.language;
        let mut kinds = language.predicate(function.symbol).kinds.iter().enumerate();
        kinds.any(|(at, &kind)| {
            function.inputs >> at & 1 == 0 && kind == language.head[self.position]
        })
    }

    fn consider(&mut self, applications: &[usize], column: usize) {
        if self.sheet.columns[column].kind == self.oracle.language.head[self.position] {
            self.oracle.steps += 10 + self.sheet.heads.len() as u64 / 4;
            let rule = Rule::new(&self.sheet, applications, column, self.position);
            self.fresh.extend((!rule.right.is_clear()).then_some(rule));
        }
    }

    /// The most promising of the `unsound` rules, with each test that keeps them from being wrong.
    fn tested(&mut self, mut unsound: Vec<Rule>) -> Vec<Rule> {
        let mut sound = Vec::new();
        unsound.sort_by_cached_key(|rule| {
            let gain =
                rule.right.intersection_count(&self.sheet.wanted) + rule.right.count_ones(..);
            (std::cmp::Reverse(gain), rule.wrong.count_ones(..))
        });
        unsound.dedup_by(|later, earlier| later.right == earlier.right);
        for rule in unsound.iter().take(MAX_TESTED) {
            let made = rule
                .applications
                .iter()
                .filter(|&&at| !self.sheet.applications[at].function.is_inverse);
            let made = made.flat_map(|&at| self.sheet.made(at));
            let columns: Vec<_> = self.sheet.roots.iter().copied().chain(made).collect();
            sound.extend(rule.tested(&self.sheet, &columns, self.oracle));
            // A test may need a value of its own, which one atom gets by taking another apart.
            let functions = self.sheet.functions.clone();
            for function in functions
                .into_iter()
                .filter(|own| own.inputs.count_ones() == 1 && !own.is_inverse)
            {
                let mut choices = Choices::new(&self.sheet, function, &columns);
                while let Some(inputs) = choices.advance() {
                    let len = rule.applications.len() + 1;
                    let extra = self.sheet.apply(self.oracle, function, inputs, len);
                    let Some(extra) = extra.filter(|extra| !rule.applications.contains(extra))
                    else {
                        continue;
                    };
                    let longer = rule.with(&self.sheet, extra);
                    let columns: Vec<_> = columns
                        .iter()
                        .copied()
                        .chain(self.sheet.made(extra))
                        .collect();
                    if longer.wrong.is_clear() {
                        sound.push(longer);
                    } else {
                        sound.extend(longer.tested(&self.sheet, &columns, self.oracle));
                    }
                }
            }
        }
        sound
    }

    fn keep(&mut self, mut sound: Vec<Rule>) {
        sound.sort_by_key(Rule::size);
        let language = self.oracle.language;
        let mut equals: HashMap<_, usize> = HashMap::new();
        for rule in sound.into_iter().filter(|rule| !rule.right.is_clear()) {
            // Rules that agree on the positives may differ on the negatives, so a few are kept.
            let equal = equals.entry(rule.right.clone()).or_default();
            *equal += 1;
            let body =
                (*equal <= MAX_TESTED).then(|| rule.body(&self.sheet, language, self.position));
            let is_allowed =
                |body: &Body| body.len() <= language.max_literals() && language.admits(&[body], 0);
            self.rules
                .extend(body.flatten().filter(is_allowed).map(|body| (rule, body)));
        }
    }

    /// The smallest program of the rules that covers the positives and no negative.
    fn program(&mut self) -> Result<Option<Program>, Stop> {
        let language = self.oracle.language;
        loop {
            self.sheet.wanted.insert_range(..);
            for (rule, _) in &self.rules {
                self.sheet.wanted.difference_with(&rule.right);
            }
            self.sheet.choose_witnesses();
            if !self.sheet.wanted.is_clear() {
                return Ok(None);
            }
            let candidates: Vec<_> = self
                .rules
                .iter()
                .map(|(rule, body)| (&rule.right, language.size(body)))
                .collect();
            let chosen =
                set_cover::cheapest(&candidates, language.max_clauses(), &mut self.oracle.steps);
            let Some(mut chosen) = chosen else {
                return Ok(None);
            };
            self.oracle.pay()?;
            let refuted = chosen
                .iter()
                .copied()
                .find(|&at| covers_negative(self.oracle, &self.rules[at].1));
            if let Some(at) = refuted {
                self.rules.remove(at);
                continue;
            }
            chosen.sort_by_key(|&at| {
                let atoms = &self.rules[at].1.atoms;
                (
                    atoms.iter().filter(|atom| language.is_call(atom)).count(),
                    at,
                )
            });
            let rules: Vec<_> = chosen.iter().map(|&at| vec![&self.rules[at].1]).collect();
            return Ok(Program::new(language, &rules));
        }
    }
}

/// Whether `body` derives a negative when its calls are looked up among the positives.
fn covers_negative(oracle: &mut Oracle<'_>, body: &Body) -> bool {
    let mut stack = Vec::new();
    let mut negatives = oracle
        .language
        .task
        .examples
        .iter()
        .filter(|example| !example.positive);
    negatives.any(|example| {
        let row = Row::new(&example.head, 0, 0);
        oracle.proves(&body.atoms, &row, &mut stack).unwrap_or(true)
    })
}
