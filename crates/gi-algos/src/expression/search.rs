//! The search for the layout with the least description length.
//!
//! It works from the top down. A column is one field, or is split: cut in two, read as lists, or
//! sorted into formats. Splits are ranked by what their parts would take as single fields, and the
//! best few are followed. Each column is solved once, so that cuts made in another order cost nothing.

use std::rc::Rc;

use gi_core::Meter;
use hashbrown::HashMap;

use super::column::{Text, character_count, tally};
use super::ends::{constants, repeated_unit, trim};
use super::layout::{Field, Layout};
use super::profile::{Bits, Profile, choice_bits, size_bits, spelling_bits};
use super::splits::{self, Split, Splits};
use super::words;

/// The examples count for as much as this many would. Otherwise every quirk of a large sample
/// would pay for a part of its own, and a small sample for none.
const NOMINAL_EXAMPLES: f64 = 25.0;
const LITERAL_BITS: f64 = 3.5;
const OPTIONAL_BITS: f64 = 16.0;
const LIST_BITS: f64 = 22.0;
const FORMAT_BITS: f64 = 14.0;
/// A branch that one example takes hints at others that none took. It costs this, divided by the
/// square of its examples.
const RARE_BRANCH_BITS: f64 = 30.0;
/// How many splits of a column are followed in the second pass. The first follows one.
const BREADTH: usize = 3;
/// The characters that a search may look at before it follows only one split: for each example,
/// and at least. Past the limit it splits no more.
const WORK_PER_EXAMPLE: usize = 2000;
const LEAST_WORK: usize = 200_000;
const WORK_LIMIT: usize = 5_000_000;
/// How many more splits are followed in place of those that nobody would write.
const SPARE_TURNS: usize = 2;
const MAX_DEPTH: usize = 64;
/// Names vary without end, so detail below this many irregular splits is only that of the sample.
/// In free text, one is enough.
const MAX_IRREGULAR: usize = 2;
/// A split is followed only if its parts, as single fields, take at most this much more than the
/// whole does.
const SLACK_BITS: f64 = 30.0;
/// A column with this share of the characters is as good as the whole string.
const WHOLE: f64 = 0.9;

/// How many splits lie above a column, and how many of those are irregular splits of names.
#[derive(Clone, Copy, Default)]
struct Depth {
    splits: usize,
    irregular: usize,
}

/// A layout, and its description length in bits.
#[derive(Clone, Debug)]
pub struct Solution<'a> {
    pub layout: Rc<Layout<'a>>,
    pub bits: f64,
}

/// Where each value of a column lies in memory, which names it without reading it.
type Key = Vec<(*const char, usize)>;

/// The best layout found for `examples`, and whatever the meter allows.
pub fn search<'a>(examples: &[Text<'a>], meter: &Meter) -> Solution<'a> {
    let mut search = Search {
        meter,
        weight: weight(examples.len()),
        examples: examples.len(),
        characters: character_count(examples),
        breadth: 1,
        work: 0,
        solved: HashMap::new(),
        estimates: HashMap::new(),
    };
    let first = search.solve(examples, Depth::default());
    if search.is_tired() {
        return first;
    }
    search.breadth = BREADTH;
    search.solved.clear();
    let second = search.solve(examples, Depth::default());
    if second.bits < first.bits {
        second
    } else {
        first
    }
}

/// What a bit of the examples counts for, beside a bit of the expression.
pub fn weight(examples: usize) -> f64 {
    let ratio = NOMINAL_EXAMPLES / examples.max(1) as f64;
    ratio.min(ratio.sqrt())
}

struct Search<'m, 'a> {
    meter: &'m Meter,
    weight: f64,
    examples: usize,
    characters: usize,
    breadth: usize,
    work: usize,
    solved: HashMap<(Key, usize), Solution<'a>>,
    estimates: HashMap<Key, f64>,
}

fn key(column: &[Text<'_>]) -> Key {
    let place = |value: &Text<'_>| (value.as_ptr(), value.len());
    column.iter().map(place).collect()
}

fn solution(layout: Layout<'_>, bits: f64) -> Solution<'_> {
    let layout = Rc::new(layout);
    Solution { layout, bits }
}

fn without_empty<'a>(column: &[Text<'a>]) -> Vec<Text<'a>> {
    let values = column.iter().copied();
    values.filter(|value| !value.is_empty()).collect()
}

impl<'a> Search<'_, 'a> {
    fn total(&self, bits: Bits) -> f64 {
        bits.model + self.weight * bits.data
    }

    fn allowance(&self) -> usize {
        LEAST_WORK.max(WORK_PER_EXAMPLE * self.examples)
    }

    fn is_tired(&self) -> bool {
        self.work >= self.allowance()
    }

    fn share(&self, column: &[Text<'_>]) -> f64 {
        character_count(column) as f64 / self.characters.max(1) as f64
    }

    fn profile(&mut self, column: &[Text<'_>]) -> Profile {
        let size = character_count(column) + column.len();
        self.work += size;
        if self.meter.spend(size as u64).is_err() {
            self.work = self.work.max(WORK_LIMIT);
        }
        Profile::of(column)
    }

    /// What it takes to have branches with these counts, and to say which each value takes.
    fn branch_bits(&self, counts: &[usize]) -> f64 {
        let scale = (NOMINAL_EXAMPLES / self.examples as f64).min(1.0).sqrt();
        let risk = |&count: &usize| RARE_BRANCH_BITS * scale / (count * count) as f64;
        counts.iter().map(risk).sum::<f64>() + self.weight * choice_bits(counts)
    }

    fn literal_bits(&self, texts: [Text<'_>; 2], values: usize) -> f64 {
        self.total(Bits {
            model: character_count(&texts) as f64 * LITERAL_BITS,
            data: texts.map(spelling_bits).iter().sum::<f64>() * values as f64,
        })
    }

    fn optional_bits(&self, present: usize, all: usize) -> f64 {
        OPTIONAL_BITS + self.branch_bits(&[present, all - present])
    }

    /// What a column takes without a search: its common ends, around one field.
    fn estimate(&mut self, column: &[Text<'a>]) -> f64 {
        let present = without_empty(column);
        if present.is_empty() {
            return 0.0;
        }
        if present.len() < column.len() {
            return self.optional_bits(present.len(), column.len()) + self.estimate(&present);
        }
        let key = key(column);
        if let Some(&bits) = self.estimates.get(&key) {
            return bits;
        }
        let bits = match trim(column) {
            Some((head, middle, tail)) => {
                self.literal_bits([head, tail], column.len()) + self.estimate(&middle)
            }
            None => self.words(column).map_or_else(
                || {
                    let bits = self.profile(column).bits(self.share(column) >= WHOLE);
                    self.total(bits)
                },
                |words| words.bits,
            ),
        };
        self.estimates.insert(key, bits);
        bits
    }

    fn solve(&mut self, column: &[Text<'a>], depth: Depth) -> Solution<'a> {
        let present = without_empty(column);
        if present.is_empty() {
            return solution(Layout::Sequence(Vec::new()), 0.0);
        }
        if present.len() < column.len() {
            let inner = self.solve(&present, depth);
            let bits = self.optional_bits(present.len(), column.len()) + inner.bits;
            return solution(Layout::Optional(inner.layout), bits);
        }
        let key = (key(column), depth.irregular);
        if let Some(known) = self.solved.get(&key) {
            return known.clone();
        }
        let best = match trim(column) {
            Some((head, middle, tail)) => {
                let inner = self.solve(&middle, depth);
                let is_padded = column
                    .iter()
                    .zip(&middle)
                    .any(|(value, rest)| value.len() > head.len() + rest.len() + tail.len());
                let blanks = head
                    .iter()
                    .rev()
                    .take_while(|&&next| is_padded && next == ' ')
                    .count();
                let padding = is_padded.then(|| Rc::new(Layout::Padding));
                let opening = constants(&head[..head.len() - blanks]).chain(padding);
                let parts = opening.chain([inner.layout]).chain(constants(tail));
                let bits = self.literal_bits([head, tail], column.len()) + inner.bits;
                solution(Layout::sequence(parts), bits)
            }
            None => (self.repeat(column).or_else(|| self.words(column)))
                .unwrap_or_else(|| self.field_or_split(column, depth)),
        };
        self.solved.insert(key, best.clone());
        best
    }

    fn repeat(&self, column: &[Text<'a>]) -> Option<Solution<'a>> {
        let unit = repeated_unit(column)?;
        let counts = Vec::from_iter(column.iter().map(|value| value.len() / unit.len()));
        let data = size_bits(&tally(counts.iter().copied()));
        let bits = self.total(Bits {
            model: LIST_BITS,
            data,
        }) + self.literal_bits([unit, &[]], counts.iter().sum());
        let item = Rc::new(Layout::Literal(unit));
        Some(solution(
            Layout::List {
                item,
                separator: &[],
                counts,
            },
            bits,
        ))
    }

    fn words(&self, column: &[Text<'a>]) -> Option<Solution<'a>> {
        let words = words::closed_set(column, self.share(column))?;
        let counts = Vec::from_iter(tally(column).into_iter().map(|entry| entry.1));
        let model = OPTIONAL_BITS + (character_count(&words) + words.len()) as f64 * LITERAL_BITS;
        // Keywords need no spelling, which is what parts a level from the message after it.
        let is_keyword =
            |word: &Text<'_>| word.len() > 2 && word.iter().all(char::is_ascii_uppercase);
        let spelled = if words.iter().all(is_keyword) {
            &[]
        } else {
            column
        };
        let data = spelled.iter().map(|word| spelling_bits(word)).sum();
        let bits = self.total(Bits { model, data }) + self.branch_bits(&counts);
        Some(solution(Layout::Words(words), bits))
    }

    fn field_or_split(&mut self, column: &[Text<'a>], depth: Depth) -> Solution<'a> {
        let profile = self.profile(column);
        let is_whole = self.share(column) >= WHOLE;
        let is_free = profile.is_free(is_whole);
        let field = Field {
            values: column.to_vec(),
            is_free,
            is_prose: profile.is_prose(),
        };
        let splits = Splits::of(
            column,
            &field,
            (self.breadth == 1 || self.is_tired()) && depth.irregular < MAX_IRREGULAR,
        );
        let mut best = solution(Layout::Field(field), self.total(profile.bits(is_whole)));
        if depth.splits >= MAX_DEPTH || self.work >= WORK_LIMIT {
            return best;
        }
        let has_names = (is_free || profile.has_names()) && !profile.is_prose();
        let is_irregular = |split: &Split<'_>| has_names && !split.is_regular(column);
        let mut ranked = Vec::new();
        for (index, split) in splits.found.into_iter().enumerate() {
            if depth.irregular >= MAX_IRREGULAR && is_irregular(&split) {
                continue;
            }
            let (own_bits, parts) = self.parts(column, &split);
            let estimate = match index {
                0 if splits.first_is_obvious => 0.0,
                _ => own_bits + parts.iter().map(|part| self.estimate(part)).sum::<f64>(),
            };
            // Lists and mixes of free text come to nothing, unless their parts fall apart further.
            let is_doubtful = is_free
                && !matches!(split, Split::Cut(_))
                && parts
                    .iter()
                    .any(|part| self.profile(&without_empty(part)).is_free(false));
            ranked.push(((is_doubtful, estimate), split, own_bits, parts));
        }
        ranked.sort_by(|a, b| a.0.0.cmp(&b.0.0).then(a.0.1.total_cmp(&b.0.1)));
        // A mix pays only once its formats are taken apart, so the best one is followed second, except
        // inside names.
        let is_mix =
            |entry: &((bool, f64), Split<'_>, _, _)| !entry.0.0 && matches!(entry.1, Split::Mix(_));
        if let Some(at) = ranked
            .iter()
            .position(is_mix)
            .filter(|&at| at > 0 && profile.has_separators() && (!has_names || depth.splits == 0))
        {
            ranked[at].0.1 = 0.0;
            ranked[1..=at].rotate_right(1);
        }
        // The best split is followed whatever it promises, if there are marks to explain.
        let forced = usize::from(profile.has_separators());
        let hopeless = best.bits + SLACK_BITS;
        let mut followed = 0;
        ranked.truncate(self.breadth + SPARE_TURNS);
        for (tried, ((_, estimate), split, own_bits, parts)) in ranked.into_iter().enumerate() {
            let is_spent = followed >= self.breadth
                || (followed > 0 && self.is_tired())
                || (tried > 0 && self.work >= 2 * self.allowance());
            if is_spent || (followed >= forced && estimate > hopeless) {
                continue;
            }
            let inner = Depth {
                splits: depth.splits + 1,
                irregular: depth.irregular
                    + usize::from(is_irregular(&split)) * if is_free { MAX_IRREGULAR } else { 1 },
            };
            let limit = best.bits - own_bits;
            let Some((layouts, bits)) = self.solve_all(&parts, limit, inner) else {
                followed += 1;
                continue;
            };
            // A split that nobody would write does not use up a turn.
            if let Some(layout) = assemble(column, &split, layouts)
                && (!profile.is_prose() || layout.suits_prose())
                && !(is_irregular(&split) && layout.recites())
            {
                best = solution(layout, own_bits + bits);
                followed += 1;
            }
        }
        best
    }

    /// The layouts of `parts` and their bits, if those stay below `limit`.
    fn solve_all(
        &mut self,
        parts: &[Vec<Text<'a>>],
        limit: f64,
        depth: Depth,
    ) -> Option<(Vec<Rc<Layout<'a>>>, f64)> {
        let mut layouts = Vec::new();
        let mut bits = 0.0;
        for part in parts {
            let solved = self.solve(part, depth);
            bits += solved.bits;
            layouts.push(solved.layout);
            if bits >= limit {
                return None;
            }
        }
        Some((layouts, bits))
    }

    /// The bits of a split itself, and the columns that it leaves.
    fn parts(&self, column: &[Text<'a>], split: &Split<'a>) -> (f64, Vec<Vec<Text<'a>>>) {
        match split {
            Split::Cut(places) => {
                let halves = column.iter().zip(places);
                let (left, right) = halves.map(|(value, &at)| value.split_at(at)).unzip();
                (0.0, vec![left, right])
            }
            Split::List(separator) => {
                let lists = column.iter().map(|value| splits::items(value, separator));
                let lists = Vec::from_iter(lists);
                let model = LIST_BITS + separator.len() as f64 * LITERAL_BITS;
                let data = size_bits(&tally(lists.iter().map(Vec::len)));
                (self.total(Bits { model, data }), vec![lists.concat()])
            }
            Split::Mix(formats) => {
                let counts = Vec::from_iter(formats.iter().map(Vec::len));
                let model = FORMAT_BITS * formats.len() as f64;
                (model + self.branch_bits(&counts), formats.clone())
            }
        }
    }
}

/// The layout of a split from those of its parts, unless nobody would write that.
fn assemble<'a>(
    column: &[Text<'a>],
    split: &Split<'a>,
    mut parts: Vec<Rc<Layout<'a>>>,
) -> Option<Layout<'a>> {
    let layout = match *split {
        Split::Cut(_) => Layout::sequence(parts),
        Split::Mix(_) => Layout::Choice(parts),
        Split::List(separator) => {
            let count = |value: &Text<'_>| splits::items(value, separator).len();
            Layout::List {
                item: parts.pop()?,
                separator,
                counts: column.iter().map(count).collect(),
            }
        }
    };
    layout.is_natural().then_some(layout)
}
