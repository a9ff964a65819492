//! The search for states: split them, train, and merge those that the data cannot tell apart.

use gi_core::Stop;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::corpus::Corpus;
use super::counts::Counts;
use super::race::Race;
use super::training::{Allowance, Course, PARAMETER_COST, Trained, WIDTHS, merge_losses, train};

/// After softening or splitting, small counts must be free to grow.
const EXPLORE: Course = Course {
    passes: 20,
    discount: 0.0,
    pressure: 0.0,
};
/// The courses that end a round, each after a look for merges.
const SIMPLIFY: [Course; 2] = [
    Course {
        passes: 15,
        discount: 0.5,
        pressure: 0.4,
    },
    Course {
        passes: 12,
        discount: 0.5,
        pressure: 0.0,
    },
];
/// A round adds this many states at least, unless that would more than double them.
const MIN_GROWTH: usize = 16;
/// A round reads at least so much of the corpus for each state that it starts with, and in all.
const SIZE_PER_STATE: usize = 1000;
const MIN_SIZE: usize = 8000;
/// The search ends when so many rounds in a row on the whole corpus gain less than so many nats.
const PATIENCE: usize = 3;
const MIN_GAIN: f64 = 5.0;

pub struct Search<'a> {
    pub corpus: &'a Corpus<'a>,
    pub max_states: usize,
    pub rng: ChaCha8Rng,
    pub allowance: Allowance<'a>,
}

impl Search<'_> {
    /// The automata of its rounds, the most promising first, and why it ended. Early rounds read a
    /// part of the corpus, which doubles whenever the states stop growing. From then on, it may
    /// lose its `race`.
    pub fn run(&mut self, symbols: usize, race: &mut Race<'_>) -> (Vec<Counts>, Stop) {
        let mut counts = Counts::uniform(symbols);
        let mut on_parts = Vec::new();
        let mut on_whole: Vec<Trained> = Vec::new();
        let mut size = MIN_SIZE;
        let mut failures = 0;
        let mut is_steady = false;
        let stop = loop {
            let part = self.corpus.thinned(size, self.rng.random());
            let spent = self.allowance.spent;
            // Once rounds change little, what is missing may lie in a state that was not split.
            let growth = if is_steady {
                counts.states()
            } else {
                MIN_GROWTH
            };
            let trained = match self.round(&counts, &part, growth) {
                Ok(trained) => trained,
                Err(stop) => break stop,
            };
            let is_growing = trained.counts.states() > counts.states() + counts.states() / 4;
            is_steady = trained.counts.states().abs_diff(counts.states()) <= 1;
            counts = trained.counts.clone();
            if part.size < self.corpus.size {
                on_parts.push(trained.counts);
            } else {
                let is_no_gain = |best: &Trained| trained.score() < best.score() + MIN_GAIN;
                failures = if on_whole.iter().any(is_no_gain) {
                    failures + 1
                } else {
                    0
                };
                on_whole.push(trained);
            }
            if failures == PATIENCE {
                break Stop::Finished;
            }
            // A round that is cut short is lost, so the next reads no more than can be paid for.
            let rounds_left = self.allowance.left() / (self.allowance.spent - spent).max(1);
            if rounds_left == 0 {
                break Stop::StepLimit;
            }
            if !is_growing && race.judge(&counts, self.allowance.spent, rounds_left) {
                break Stop::Finished;
            }
            let wanted = if is_growing { size } else { 2 * size };
            size = wanted
                .max(SIZE_PER_STATE * counts.states())
                .min(size.saturating_mul(rounds_left as usize))
                .min(self.corpus.size);
        };
        on_whole.sort_by(|a, b| b.score().total_cmp(&a.score()));
        let mut found = Vec::from_iter(on_whole.into_iter().map(|trained| trained.counts));
        found.extend(on_parts.into_iter().rev());
        found.push(Counts::uniform(symbols));
        (found, stop)
    }

    fn round(
        &mut self,
        counts: &Counts,
        corpus: &Corpus<'_>,
        growth: usize,
    ) -> Result<Trained, Stop> {
        let revived = self.train(&counts.softened(), corpus, EXPLORE)?;
        let merged = self.merged(&revived.counts, corpus);
        let doubled = (2 * merged.states()).max(WIDTHS[0]);
        let least = doubled.min(merged.states() + growth);
        let width = WIDTHS.into_iter().find(|&width| width >= least);
        let states = width
            .unwrap_or(usize::MAX)
            .min(doubled)
            .min(self.max_states);
        let split = merged.split(states, &mut self.rng);
        let mut trained = self.train(&split, corpus, EXPLORE)?;
        for course in SIMPLIFY {
            let merged = self.merged(&trained.counts, corpus);
            trained = train(&merged, corpus, course, &mut self.allowance);
        }
        Ok(trained)
    }

    /// Trains, and fails if that uses up the allowance.
    fn train(
        &mut self,
        counts: &Counts,
        corpus: &Corpus<'_>,
        course: Course,
    ) -> Result<Trained, Stop> {
        let trained = train(counts, corpus, course, &mut self.allowance);
        self.allowance.check().map(|()| trained)
    }

    /// Joins groups of states in which every pair's merge loses less than its parameters cost.
    fn merged(&mut self, counts: &Counts, corpus: &Corpus<'_>) -> Counts {
        let states = counts.states();
        let parameters = counts.parameters();
        let mut pairs = merge_losses(counts, corpus, &mut self.allowance);
        for (a, b, loss) in &mut pairs {
            *loss /= PARAMETER_COST * (1.0 + parameters[*a].min(parameters[*b]));
        }
        pairs.retain(|pair| pair.2 < 1.0);
        pairs.sort_by(|a, b| a.2.total_cmp(&b.2));
        let mut is_cheap = vec![vec![false; states]; states];
        for &(a, b, _) in &pairs {
            is_cheap[a][b] = true;
            is_cheap[b][a] = true;
        }
        let mut groups = Vec::from_iter(0..states);
        for (a, b, _) in pairs {
            let [kept, joined] = [groups[a], groups[b]];
            let members = |group| {
                (0..states)
                    .filter(|&state| groups[state] == group)
                    .collect::<Vec<_>>()
            };
            let [ours, theirs] = [kept, joined].map(members);
            if ours.iter().all(|&a| theirs.iter().all(|&b| is_cheap[a][b])) {
                theirs.into_iter().for_each(|state| groups[state] = kept);
            }
        }
        let mut leaders = groups.clone();
        leaders.sort_unstable();
        leaders.dedup();
        let numbers = groups.iter().map(|group| leaders.binary_search(group).ok());
        counts.renumbered(&Vec::from_iter(numbers))
    }
}
