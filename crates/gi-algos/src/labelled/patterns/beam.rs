//! Beam search for the test that best tells some groups of strings apart.
//!
//! Each level edits the patterns of the beam. The many edits that bring in one letter are screened
//! by a single pass each, over the places where that letter would have to stand. Only the best of
//! them, and the few edits of other kinds, are matched in full.

use gi_core::internal::threads;
use gi_core::{Meter, Stop};
use hashbrown::HashSet;

use super::edits::Editor;
use super::judge::{Judge, Scored};
use super::pattern::{Pattern, Test};
use crate::labelled::letters::{LetterSet, each_letter};

/// How many patterns are edited at each level.
const WIDTH: usize = 12;
/// The search ends after this many levels without a better test.
const PATIENCE: usize = 2;
const MAX_LEVELS: usize = 30;
/// How many tests of each kind it returns.
const RESULTS: usize = 4;

/// The best tests that the search meets, and the best of those that leave a group out of one side.
/// It starts from each letter and from the `seeds`. The number is the best score.
pub fn search(
    judge: &Judge<'_>,
    seeds: &[Pattern],
    meter: &Meter,
) -> Result<(Vec<Test>, f64), Stop> {
    let letters = judge.planes.letter_count();
    let singles = each_letter(letters)
        .map(LetterSet::one)
        .chain([LetterSet::all(letters)]);
    let mut editor = Editor::new(judge);
    let mut level = editor.start(singles.chain(judge.hints.sets.iter().copied()));
    let seeds: Vec<Scored> = seeds
        .iter()
        .filter_map(|seed| editor.score(seed.clone()))
        .collect();
    meter.spend(editor.steps)?;

    let mut edited = HashSet::new();
    let mut found = Results::default();
    level.extend(seeds.iter().cloned());
    found.add(&level);
    let mut beam = seeds;
    let mut idle = 0;
    for _ in 0..MAX_LEVELS {
        level.sort_by(Scored::best_first);
        level.retain(|scored| !edited.contains(&scored.pattern));
        // Patterns with the same effect would crowd the others out.
        let mut gains = HashSet::new();
        beam.extend(
            level
                .drain(..)
                .filter(|scored| gains.insert(scored.gain.to_bits()))
                .take(WIDTH),
        );
        beam.retain(|scored| edited.insert(scored.pattern.clone()));
        let children = threads::try_map_with(
            beam.len(),
            || (),
            |(), index| {
                let mut editor = Editor::new(judge);
                meter
                    .check()
                    .map(|()| (editor.edit(&beam[index].pattern, index), editor.steps))
            },
        )?;
        meter.spend(children.iter().map(|child| child.1).sum())?;
        level.extend(children.into_iter().flat_map(|child| child.0));
        beam.clear();
        idle = if found.add(&level) { 0 } else { idle + 1 };
        if idle == PATIENCE {
            break;
        }
    }
    let score = found.any.first().map_or(0.0, |best| best.score);
    let tests = found
        .clean
        .into_iter()
        .chain(found.any)
        .map(|scored| Test::Matches(scored.pattern, scored.count));
    Ok((tests.collect(), score))
}

#[derive(Default)]
struct Results {
    any: Vec<Scored>,
    clean: Vec<Scored>,
}

impl Results {
    /// Says whether the best of either kind is now better.
    fn add(&mut self, level: &[Scored]) -> bool {
        let any = keep_best(&mut self.any, level.iter());
        let clean = keep_best(
            &mut self.clean,
            level
                .iter()
                .filter(|scored| scored.is_clean && scored.score > 0.0),
        );
        any || clean
    }
}

fn keep_best<'a>(best: &mut Vec<Scored>, more: impl Iterator<Item = &'a Scored>) -> bool {
    let top = |best: &[Scored]| best.first().map_or(f64::MIN, |scored| scored.score);
    let before = top(best);
    let bar = best
        .get(RESULTS - 1)
        .map_or(f64::MIN, |scored| scored.score);
    best.extend(more.filter(|scored| scored.score > bar).cloned());
    best.sort_by(Scored::best_first);
    best.dedup_by(|a, b| a.pattern == b.pattern);
    best.truncate(RESULTS);
    top(best) > before
}
