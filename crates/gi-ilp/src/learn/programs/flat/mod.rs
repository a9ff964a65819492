//! Programs without recursion.
//!
//! Parts of clauses are made level by level, one atom longer each time, and measured once on a sample.
//! After each level they are joined into clauses that cover no negative, and the cheapest set of those
//! that covers the positives is the program. A level that is too wide keeps its most promising parts,
//! and the search starts again with a greater width.

mod check;
mod join;
mod parts;

use fixedbitset::FixedBitSet;
use gi_core::Stop;
use hashbrown::HashMap;

use self::check::{is_ambiguous, mistakes};
use self::join::{Join, Joiner};
use self::parts::{Cover, Part, Refiner};
use super::found::{Deadline, Found, PATIENCE};
use super::oracle::Oracle;
use super::program::Program;
use super::sample::Sample;
use super::set_cover;

/// The examples of each class that the sample starts with.
const FIRST_SAMPLE: usize = 64;
/// The fewest mistakes that a wrong program adds to it, if it makes so many.
const MISTAKES_ADDED: usize = 32;
const FIRST_WIDTH: usize = 24;
const WIDENING: usize = 4;
const MAX_WIDTH: usize = 30_000;
/// The most atoms in a part.
const MAX_DEPTH: usize = 8;
/// The variables of a part where the bias sets no limit: those of the head and so many more.
const OWN_VARIABLES: usize = 4;
/// The parts that are refined between two looks at the budget.
const BATCH: usize = 64;
/// After so many positives in a row that no clause covers, the next level is a better hope.
const MAX_FAILED_SEEDS: usize = 3;
/// A clause that covers less than one in so many positives may be an accident.
const SOUND_SHARE: usize = 6;

/// How a round ended.
enum Round {
    /// A program was right on the sample and wrong elsewhere, so the sample has grown.
    Refuted,
    /// Some level was wider than the width.
    Narrow,
    Over,
}

/// Offers `found` the programs that it finds within `steps`.
pub(super) fn search(oracle: &mut Oracle<'_>, steps: u64, found: &mut Found) -> Result<(), Stop> {
    let task = oracle.language.task;
    // Without negatives, the empty body would do.
    if !oracle.language.has_negatives {
        return Ok(());
    }
    oracle.steps += task.examples.len() as u64;
    let mut deadline = Deadline::new(oracle.spent(), steps);
    deadline.shorten(oracle.spent(), found, PATIENCE);
    // A sample cannot tell how many positives a clause covers.
    let size = if task.bias.min_positives > 1 {
        usize::MAX
    } else {
        FIRST_SAMPLE
    };
    let mut search = Search {
        deadline,
        sample: Sample::new(task, size),
        oracle,
        found,
    };
    let mut width = FIRST_WIDTH;
    loop {
        match search.round(width)? {
            Round::Refuted => {}
            Round::Narrow if width < MAX_WIDTH => width *= WIDENING,
            Round::Narrow | Round::Over => return Ok(()),
        }
    }
}

struct Search<'a, 'o> {
    oracle: &'a mut Oracle<'o>,
    found: &'a mut Found,
    sample: Sample,
    deadline: Deadline,
}

/// The parts and consistent clauses of one round.
struct Pool {
    root: Part,
    parts: Vec<Part>,
    /// For each cover, the fewest variables of a part that has it.
    leanest: HashMap<Cover, usize>,
    clauses: Vec<Join>,
    /// Where a better clause is most needed: positives, and the negatives to tell them from.
    needs: Vec<Cover>,
}

impl Search<'_, '_> {
    fn round(&mut self, width: usize) -> Result<Round, Stop> {
        let language = self.oracle.language;
        let mut refiner = Refiner::new(
            language,
            self.sample.rows(language.task),
            self.sample.positives.len(),
            language.max_variables(language.head.len().max(2) + OWN_VARIABLES),
        );
        let mut pool = Pool {
            root: refiner.root(),
            parts: Vec::new(),
            leanest: HashMap::new(),
            clauses: Vec::new(),
            needs: Vec::new(),
        };
        let mut frontier = vec![refiner.root()];
        let mut outcome = Round::Over;
        for depth in 1..=MAX_DEPTH.min(language.max_literals()) {
            if depth + 1 >= self.found.bound() || frontier.is_empty() {
                break;
            }
            let mut level = Vec::new();
            for batch in frontier.chunks(BATCH) {
                if self.deadline.has_passed(self.oracle.spent()) {
                    return Ok(Round::Over);
                }
                level.extend(refiner.refine(batch, self.oracle)?);
            }
            let known = pool.parts.len();
            let mut leanest_first: Vec<_> = level.iter().collect();
            leanest_first.sort_by_key(|part| part.rows);
            leanest_first.into_iter().for_each(|part| pool.add(part));
            if pool.parts.len() > known && !self.combine(&mut pool)? {
                return Ok(Round::Refuted);
            }
            level.retain(|part| refiner.is_open(part));
            if level.len() > width {
                outcome = Round::Narrow;
                self.oracle.steps += (8 * level.len() * pool.needs.len()) as u64;
                level = most_promising(level, &pool.needs, width);
            }
            frontier = level;
        }
        Ok(outcome)
    }

    /// Joins the parts into clauses, and those into a program. Returns false if the sample has grown.
    fn combine(&mut self, pool: &mut Pool) -> Result<bool, Stop> {
        let language = self.oracle.language;
        let mut joiner = Joiner {
            language,
            parts: &pool.parts,
            root: &pool.root,
            steps: 0,
        };
        let all = &pool.root.cover;
        let mut wanted = all.positives.clone();
        let mut doubtful = all.clone();
        let mut failures = 0;
        pool.needs = vec![all.clone()];
        for seed in all.positives.ones() {
            if !wanted[seed] || failures == MAX_FAILED_SEEDS {
                continue;
            }
            let (clauses, nearest) = joiner.consistent(seed, &wanted);
            let gain = |join: &&Join| join.cover.positives.intersection_count(&wanted);
            let best = clauses.iter().max_by_key(gain);
            let is_sound = |join: &&Join| {
                SOUND_SHARE * join.cover.positives.count_ones(..) >= all.positives.len()
            };
            if let Some(best) = best.filter(is_sound) {
                doubtful.positives.difference_with(&best.cover.positives);
            } else if let Some(nearest) = nearest.filter(|_| pool.needs.len() <= MAX_FAILED_SEEDS) {
                let mut need = nearest.cover;
                need.positives.intersect_with(&wanted);
                pool.needs.push(need);
            }
            match best {
                Some(best) => wanted.difference_with(&best.cover.positives),
                None => failures += 1,
            }
            pool.clauses.extend(clauses);
            self.oracle.steps += std::mem::take(&mut joiner.steps);
            self.oracle.pay()?;
        }
        if !doubtful.positives.is_clear() && doubtful != *all {
            pool.needs.push(doubtful);
        }
        let candidates = pool.clauses.iter();
        let candidates: Vec<_> = candidates
            .map(|join| (&join.cover.positives, join.size))
            .collect();
        if !wanted.is_clear() {
            return Ok(true);
        }
        let chosen =
            set_cover::cheapest(&candidates, language.max_clauses(), &mut self.oracle.steps);
        let mut chosen: Vec<&Join> = chosen
            .iter()
            .flatten()
            .map(|&at| &pool.clauses[at])
            .collect();
        chosen.sort_by_key(|join| std::cmp::Reverse(join.cover.positives.count_ones(..)));
        let rules: Vec<_> = chosen.iter().map(|join| joiner.bodies(join)).collect();
        let program = Program::new(language, &rules).filter(|_| !rules.is_empty());
        let Some(mut program) = program.filter(|program| program.cost() < self.found.bound())
        else {
            return Ok(true);
        };
        let limit = MISTAKES_ADDED.max((all.positives.len() + all.negatives.len()) / 4);
        let mistakes = mistakes(self.oracle, &rules, &self.sample.rest, limit)?;
        if mistakes.is_empty() {
            program.is_ambiguous = language.is_recursive()
                && language.is_function()
                && is_ambiguous(self.oracle, &rules, &self.sample.positives).unwrap_or(true);
            if self.found.offer(program) {
                self.deadline
                    .shorten(self.oracle.spent(), self.found, PATIENCE);
            }
        }
        self.sample.add(language.task, &mistakes);
        Ok(mistakes.is_empty())
    }
}

impl Pool {
    /// Keeps `part` unless one that is no longer and has no more variables covers the same.
    fn add(&mut self, part: &Part) {
        let variables = part.body.kinds.len();
        let leanest = self.leanest.get(&part.cover);
        if leanest.is_none_or(|&leanest| variables < leanest) {
            self.leanest.insert(part.cover.clone(), variables);
            self.parts.push(part.clone());
        }
    }
}

/// `width` of `parts`, taken in turn from rankings: for each need, by information gain and by the
/// positives kept. A part that gains nothing yet may still lead to the one that does.
fn most_promising(parts: Vec<Part>, needs: &[Cover], width: usize) -> Vec<Part> {
    let mut rankings = Vec::new();
    for need in needs {
        let counts = |cover: &Cover| {
            let positives = cover.positives.intersection_count(&need.positives);
            let negatives = cover.negatives.intersection_count(&need.negatives);
            (positives as f64, negatives as f64)
        };
        let information = |(positives, negatives): (f64, f64)| {
            ((positives + 1.0) / (positives + negatives + 2.0)).ln()
        };
        let prior = information(counts(need));
        let counted: Vec<_> = parts.iter().map(|part| counts(&part.cover)).collect();
        let gain = |counts: (f64, f64)| counts.0 * (information(counts) - prior);
        let support = |(positives, negatives): (f64, f64)| positives + 1.0 / (2.0 + negatives);
        for score in [&gain as &dyn Fn(_) -> f64, &support] {
            let mut ranking: Vec<_> = counted
                .iter()
                .map(|&counts| -score(counts))
                .zip(0..)
                .collect();
            ranking.sort_by(|left: &(f64, usize), right| left.0.total_cmp(&right.0));
            rankings.push(ranking.into_iter().map(|(_, at)| at));
        }
    }
    let mut taken = FixedBitSet::with_capacity(parts.len());
    for turn in (0..rankings.len()).cycle().take(width) {
        if let Some(at) = rankings[turn].find(|&at| !taken[at]) {
            taken.insert(at);
        }
    }
    let kept = parts.into_iter().enumerate().filter(|(at, _)| taken[*at]);
    kept.map(|(_, part)| part).collect()
}
