//! The patterns that are one edit away from another.

use super::judge::{Judge, Scored};
use super::pattern::{Gap, Pattern};
use super::planes::{Plane, Row, Tally, toggle};
use crate::labelled::letters::{Letter, LetterSet, each_letter};

/// How many of a pattern's screened edits are matched in full.
const SCREENED: usize = 10;
/// The costly edits are made for this many of the best patterns of a level.
const KEEN: usize = 4;
const TIER_ROUNDS: usize = 4;
/// The most wildcards that are put in a gap at once.
const MAX_WILDCARDS: usize = 8;
/// The rows of a plane that are worked in a step, and the steps for each pass and each full match.
const ROWS_PER_STEP: usize = 4;
const STEPS_PER_PASS: u64 = 10;
const STEPS_PER_MATCH: u64 = 500;

pub struct Editor<'a> {
    judge: &'a Judge<'a>,
    letters: usize,
    marks: Plane,
    tallies: Vec<Tally>,
    pub steps: u64,
}

/// Where one element could be put, or stands.
#[derive(Clone, Copy)]
enum Place {
    Gap(usize, [Gap; 2]),
    Element(usize),
}

impl Place {
    fn fill(self, pattern: &Pattern, element: LetterSet) -> Pattern {
        match self {
            Self::Gap(index, gaps) => pattern.with_inserted(index, gaps, element),
            Self::Element(index) => {
                let mut pattern = pattern.clone();
                pattern.elements[index] = element;
                pattern
            }
        }
    }
}

impl<'a> Editor<'a> {
    pub fn new(judge: &'a Judge<'a>) -> Self {
        let tallies = vec![Tally::default(); judge.planes.group_sizes.len()];
        Self {
            judge,
            letters: judge.planes.letter_count(),
            marks: Plane::new(),
            tallies,
            steps: 0,
        }
    }

    fn charge(&mut self, passes: usize) {
        self.steps +=
            passes as u64 * (STEPS_PER_PASS + (self.judge.planes.height() / ROWS_PER_STEP) as u64);
    }

    /// Matches a pattern in full.
    pub fn score(&mut self, pattern: Pattern) -> Option<Scored> {
        let pattern = pattern.normalize(self.letters)?;
        self.judge
            .planes
            .of_pattern(&pattern)
            .mark(&pattern.gaps, &mut self.marks);
        let sets = pattern.elements.iter().chain([&pattern.tier]);
        self.charge(
            4 + sets
                .map(|set| set.len().min(self.letters - set.len()).max(1))
                .sum::<usize>(),
        );
        self.steps += STEPS_PER_MATCH;
        Some(
            self.judge
                .score(pattern, &self.judge.planes.histogram(&self.marks)),
        )
    }

    /// The patterns of one element, and the best of those that have it at a fixed place.
    pub fn start(&mut self, elements: impl Iterator<Item = LetterSet>) -> Vec<Scored> {
        let mut patterns: Vec<Pattern> = elements.map(Pattern::anywhere).collect();
        let any = LetterSet::all(self.letters);
        let mut screened = Vec::new();
        for wildcards in 0..=MAX_WILDCARDS {
            for (index, gaps) in [
                (wildcards, [Gap::Nothing, Gap::Anything]),
                (0, [Gap::Anything, Gap::Nothing]),
            ] {
                let run = Pattern {
                    elements: vec![any; wildcards],
                    gaps: vec![Gap::Nothing; wildcards + 1],
                    tier: LetterSet::default(),
                };
                self.screen(&run, &[Place::Gap(index, gaps)], &mut screened);
            }
        }
        patterns.extend(screened);
        patterns
            .into_iter()
            .filter_map(|pattern| self.score(pattern))
            .collect()
    }

    /// The edits of a pattern, which has this rank in its level.
    pub fn edit(&mut self, pattern: &Pattern, rank: usize) -> Vec<Scored> {
        let mut patterns = self.reshape(pattern);
        // A pattern without a tier may take up the latest one.
        let mut latent = pattern.clone();
        if !pattern.has_tier() {
            latent.tier = self.judge.hints.tiers.last().copied().unwrap_or_default();
        }
        self.screen(&latent, &places(&latent), &mut patterns);
        if pattern.has_tier() {
            patterns.extend(self.retier(pattern));
        }
        if rank < KEEN {
            patterns.extend(self.rename(pattern));
        }
        let mut edits: Vec<Scored> = patterns
            .into_iter()
            .filter_map(|pattern| self.score(pattern))
            .collect();
        if !pattern.has_tier() && rank < KEEN {
            edits.extend(self.seek_tiers(pattern));
        }
        edits
    }

    /// The pattern with another letter in all the places of its first, if those are several.
    fn rename(&self, pattern: &Pattern) -> Vec<Pattern> {
        let first = pattern.elements[0];
        if first.len() > 1 || !pattern.elements[1..].contains(&first) {
            return Vec::new();
        }
        let renamed = each_letter(self.letters).map(LetterSet::one).map(|new| {
            let elements = pattern
                .elements
                .iter()
                .map(|&element| if element == first { new } else { element });
            Pattern {
                elements: elements.collect(),
                ..pattern.clone()
            }
        });
        renamed.collect()
    }

    /// Other gaps, fewer elements, and wildcards.
    fn reshape(&self, pattern: &Pattern) -> Vec<Pattern> {
        let mut edits = Vec::new();
        let own_tier = [pattern.tier];
        let tiers = if pattern.has_tier() {
            &own_tier[..]
        } else {
            &self.judge.hints.tiers
        };
        for (index, &old) in pattern.gaps.iter().enumerate() {
            for gap in [Gap::Nothing, Gap::Anything]
                .into_iter()
                .filter(|&gap| gap != old)
            {
                let mut edit = pattern.clone();
                edit.gaps[index] = gap;
                edits.push(edit);
            }
            if old != Gap::OffTier {
                edits.extend(
                    tiers
                        .iter()
                        .map(|&tier| on_tier(pattern, tier, |other| other == index)),
                );
            }
            if old == Gap::Anything {
                let mut edit = pattern.clone();
                for _ in 0..MAX_WILDCARDS / 2 {
                    edit =
                        edit.with_inserted(index, [Gap::Nothing; 2], LetterSet::all(self.letters));
                    edits.push(edit.clone());
                }
            }
        }
        for &tier in &self.judge.hints.tiers {
            edits.push(Pattern {
                tier,
                ..pattern.clone()
            });
            edits.extend(tier_shapes(pattern, tier));
        }
        for index in 0..pattern.elements.len() {
            for gap in [index, index + 1] {
                let mut edit = pattern.clone();
                edit.elements.remove(index);
                edit.gaps.remove(gap);
                edits.push(edit);
            }
        }
        edits.sort_unstable();
        edits.dedup();
        edits
    }

    /// Adds to `edits` the most promising ways to fill one of these places.
    fn screen(&mut self, pattern: &Pattern, places: &[Place], edits: &mut Vec<Pattern>) {
        let planes = self.judge.planes;
        let parts = planes.of_pattern(pattern);
        let prefixes = parts.prefixes(&pattern.gaps);
        let suffixes = parts.suffixes(&pattern.gaps);
        let all = LetterSet::all(self.letters);
        let named = self
            .judge
            .hints
            .sets
            .iter()
            .chain(&pattern.elements)
            .flat_map(|&set| [set, all.without(set)]);
        let mut sets: Vec<LetterSet> = named.filter(|set| set.len() > 1).chain([all]).collect();
        sets.sort_unstable();
        sets.dedup();
        sets.extend(each_letter(self.letters).map(LetterSet::one));
        let set_planes: Vec<_> = sets.iter().map(|&set| planes.of_set(set)).collect();

        let mut options: Vec<(f64, Place, LetterSet)> = Vec::new();
        for &place in places {
            let (spots, penalty) = match place {
                Place::Gap(index, gaps) => (
                    parts.between(&prefixes[index], gaps, &suffixes[index]),
                    (self.letters as f64).log2(),
                ),
                Place::Element(index) => {
                    let gaps = [pattern.gaps[index], pattern.gaps[index + 1]];
                    (
                        parts.between(&prefixes[index], gaps, &suffixes[index + 1]),
                        0.0,
                    )
                }
            };
            let gains: Vec<f64> = set_planes
                .iter()
                .map(|plane| self.try_plane(&spots, None, plane))
                .collect();
            options.extend(
                sets.iter()
                    .zip(gains)
                    .map(|(&set, gain)| (gain - penalty, place, set)),
            );
            if let Place::Element(index) = place {
                let element = &parts.elements[index];
                let toggled = each_letter(self.letters)
                    .map(|letter| self.try_plane(&spots, Some(element), planes.of_letter(letter)));
                let gains: Vec<f64> = toggled.collect();
                let current = self.try_plane(&spots, None, element);
                edits.extend(
                    toggles(pattern.elements[index], &gains, current)
                        .map(|set| place.fill(pattern, set)),
                );
            }
        }
        self.charge(options.len() + pattern.elements.len() * (self.letters + 4) + 4 * places.len());
        options.retain(
            |&(_, place, set)| !matches!(place, Place::Element(index) if pattern.elements[index] == set),
        );
        if options.len() > SCREENED {
            options.select_nth_unstable_by(SCREENED, |a, b| b.0.total_cmp(&a.0));
            options.truncate(SCREENED);
        }
        edits.extend(
            options
                .into_iter()
                .map(|(_, place, set)| place.fill(pattern, set)),
        );
    }

    #[inline]
    fn try_plane(&mut self, spots: &[Row], base: Option<&[Row]>, toggled: &[Row]) -> f64 {
        self.judge
            .planes
            .tally(spots, base, toggled, &mut self.tallies);
        self.judge.screen(&self.tallies)
    }

    /// The pattern on tiers with some letters more or fewer.
    fn retier(&mut self, pattern: &Pattern) -> Vec<Pattern> {
        let planes = self.judge.planes;
        let mut parts = planes.of_pattern(pattern);
        let mut marks = Plane::new();
        let mut gain_with = |letter: Option<Letter>| {
            let flip = |off_tier: &mut [Row]| {
                letter.inspect(|&letter| toggle(off_tier, planes.of_letter(letter)))
            };
            flip(parts.off_tier.to_mut());
            parts.mark(&pattern.gaps, &mut marks);
            flip(parts.off_tier.to_mut());
            self.try_plane(&marks, None, &marks)
        };
        let current = gain_with(None);
        let gains: Vec<f64> = each_letter(planes.letter_count())
            .map(Some)
            .map(gain_with)
            .collect();
        self.charge(gains.len() * (pattern.elements.len() + 4));
        toggles(pattern.tier, &gains, current)
            .map(|tier| Pattern {
                tier,
                ..pattern.clone()
            })
            .collect()
    }

    /// A first tier is costly and seldom right, so it is improved before it has to compete.
    fn seek_tiers(&mut self, pattern: &Pattern) -> Vec<Scored> {
        let letters = pattern.elements.iter().filter(|element| element.len() == 1);
        let own = letters.fold(LetterSet::default(), |all, &element| all.union(element));
        let mut found = Vec::new();
        for shape in tier_shapes(pattern, own) {
            let mut best: Option<Scored> = self.score(shape.clone());
            for _ in 0..TIER_ROUNDS {
                let from = best
                    .as_ref()
                    .map(|best| &best.pattern)
                    .filter(|best| best.has_tier())
                    .unwrap_or(&shape);
                let edits = self
                    .retier(from)
                    .into_iter()
                    .filter_map(|edit| self.score(edit));
                match edits.min_by(Scored::best_first) {
                    Some(edit) if best.as_ref().is_none_or(|best| edit.gain > best.gain) => {
                        best = Some(edit)
                    }
                    _ => break,
                }
            }
            found.extend(best);
        }
        found
    }
}

/// Each element, and each way to put one more in a gap while that gap stays on one side of it.
fn places(pattern: &Pattern) -> Vec<Place> {
    let last = pattern.elements.len();
    let mut places: Vec<Place> = (0..last).map(Place::Element).collect();
    let kinds = Gap::ALL
        .into_iter()
        .filter(|&gap| gap != Gap::OffTier || !pattern.tier.is_empty());
    for (index, &old) in pattern.gaps.iter().enumerate() {
        for new in kinds.clone() {
            if index < last {
                places.push(Place::Gap(index, [old, new]));
            }
            if index > 0 && (index == last || new != old) {
                places.push(Place::Gap(index, [new, old]));
            }
        }
    }
    places
}

/// The pattern with the `chosen` gaps on a tier.
fn on_tier(pattern: &Pattern, tier: LetterSet, chosen: impl Fn(usize) -> bool) -> Pattern {
    let gaps = pattern
        .gaps
        .iter()
        .enumerate()
        .map(|(index, &gap)| if chosen(index) { Gap::OffTier } else { gap });
    Pattern {
        elements: pattern.elements.clone(),
        gaps: gaps.collect(),
        tier,
    }
}

/// The likely ways to put a pattern on a tier: the gaps of one kind, all the inner ones, or an end.
fn tier_shapes(pattern: &Pattern, tier: LetterSet) -> Vec<Pattern> {
    let last = pattern.elements.len();
    let is_closed = |index: usize| pattern.gaps[index] == Gap::Nothing;
    let is_inner = |index: usize| 0 < index && index < last;
    let mut shapes = vec![
        on_tier(pattern, tier, is_closed),
        on_tier(pattern, tier, |index| is_inner(index) || is_closed(index)),
    ];
    if last <= 2 {
        shapes.extend(
            [0, last].map(|end| on_tier(pattern, tier, |index| index == end || is_inner(index))),
        );
    }
    shapes.retain(Pattern::has_tier);
    shapes.dedup();
    shapes
}

/// The set with the best 1, 2, 4, ... and all of the toggles that gain over `current`, one by one.
fn toggles(set: LetterSet, gains: &[f64], current: f64) -> impl Iterator<Item = LetterSet> + use<> {
    let mut gaining: Vec<Letter> = each_letter(gains.len())
        .filter(|&letter| gains[usize::from(letter)] > current)
        .collect();
    gaining.sort_by(|&a, &b| gains[usize::from(b)].total_cmp(&gains[usize::from(a)]));
    let all = gaining.len();
    let sets = gaining.into_iter().scan(set, |set, letter| {
        *set = set.toggled(letter);
        Some(*set)
    });
    sets.zip(1usize..)
        .filter(move |&(_, count)| count.is_power_of_two() || count == all)
        .map(|(set, _)| set)
}
