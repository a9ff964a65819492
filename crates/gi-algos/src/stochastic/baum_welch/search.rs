//! The search for states: split them all, train, and merge those that the data cannot tell apart.

use gi_core::Stop;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::corpus::Corpus;
use super::counts::Counts;
use super::training::{Allowance, Course, Trained, WIDTHS, merge_losses, train};
use crate::knob;

impl Trained {
    /// The log likelihood, less a charge for each parameter.
    pub fn score(&self) -> f64 {
        self.log_likelihood - f64::from(knob("PEN", 1.5) * self.counts.parameters().iter().sum::<f32>())
    }
}

pub struct Search<'a> {
    pub corpus: &'a Corpus<'a>,
    pub max_states: usize,
    pub rng: ChaCha8Rng,
    pub allowance: Allowance<'a>,
}

impl Search<'_> {
    /// The automata of the rounds that read the most, best first, and why the search ended.
    pub fn run(&mut self, symbols: usize) -> (Vec<Counts>, Stop) {
        let mut counts = Counts::uniform(symbols);
        let mut found: Vec<Trained> = Vec::new();
        let mut size = 0;
        let mut failures = 0;
        let mut stop = Stop::Finished;
        let mut is_growing = true;
        let mut was_whole = false;
        while failures < knob("PAT", 3.) as usize {
            size = (knob("PER", 1000.) as usize * counts.states().max(8)).max(if is_growing { size } else { 2 * size }).min(self.corpus.size);
            let part = self.corpus.thinned(size, self.rng.random());
            let trained = match self.round(&counts, &part) {
                Ok(trained) => trained,
                Err(reason) => {
                    stop = reason;
                    break;
                }
            };
            if knob("V", 0.) > 0. { eprintln!("size {} states {} params {:.0} ll {:.0} score {:.0} spent {}M", part.size, trained.counts.states(), trained.counts.parameters().iter().sum::<f32>(), trained.log_likelihood, trained.score(), self.allowance.spent / 1000000); }
            is_growing = trained.counts.states() * 4 > counts.states() * 5;
            if !was_whole {
                found.clear();
            }
            was_whole = size == self.corpus.size;
            if found.first().is_none_or(|best| trained.score() > best.score() + 5.0) {
                failures = 0;
            } else {
                failures += 1;
            }
            counts = trained.counts.clone();
            found.push(trained);
            found.sort_by(|a, b| b.score().total_cmp(&a.score()));
        }
        let mut found = Vec::from_iter(found.into_iter().map(|trained| trained.counts));
        if found.is_empty() {
            found.push(counts);
        }
        (found, stop)
    }

    fn round(&mut self, counts: &Counts, corpus: &Corpus<'_>) -> Result<Trained, Stop> {
        let d = knob("D", 0.5);
        let c = |name, passes: f32, discount| Course { passes: knob(name, passes) as usize, discount, pressure: 0. };
        let counts = self.train(&counts.softened(), corpus, c("P0", 25., knob("D0", 0.)))?.counts;
        let states = (2 * counts.states()).clamp(WIDTHS[0], self.max_states);
        let counts = counts.split(states, &mut self.rng);
        let mut trained = self.train(&counts, corpus, c("P1", 25., knob("D1", 0.)))?;
        for i in 0..knob("M", 2.) as usize {
            let before = (trained.log_likelihood, self.allowance.spent / 1000000);
            let merged = self.merged(&trained.counts, corpus);
            let is_settled = merged.states() == trained.counts.states();
            trained = self.train(&merged, corpus, if i == 0 { Course{pressure: knob("PR", 0.), ..c("P4", 20., d)} } else {c("P2", 15., d)})?;
            if knob("V", 0.) > 1. { eprintln!("   {before:.0?} -> {} {:.0}", merged.states(), trained.log_likelihood); }
            if is_settled && i > 0 {
                break;
            }
        }
        Ok(trained)
    }

    fn train(&mut self, counts: &Counts, corpus: &Corpus<'_>, course: Course) -> Result<Trained, Stop> {
        self.allowance.check()?;
        Ok(train(counts, corpus, course, &mut self.allowance))
    }

    /// Joins groups of states in which every pair's merge loses less than its parameters cost.
    fn merged(&mut self, counts: &Counts, corpus: &Corpus<'_>) -> Counts {
        let states = counts.states();
        let parameters = counts.parameters();
        let mut pairs = merge_losses(counts, corpus, &mut self.allowance);
        let mp = knob("MP", 2.);
        for (a, b, loss) in &mut pairs {
            *loss /= mp * (1.0 + parameters[*a].min(parameters[*b]));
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
            let members = |group| (0..states).filter(|&state| groups[state] == group).collect::<Vec<_>>();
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
