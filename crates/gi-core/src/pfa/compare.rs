//! Whether two automata give the same distribution.

use std::collections::VecDeque;

use hashbrown::HashSet;

use super::Pfa;
use super::forward::Forward;
use crate::LimitError;

/// Probabilities within this ratio of each other count as equal.
const TOLERANCE: f64 = 1e-9;
/// The most states and symbols that a comparison may visit.
const MAX_WORK: usize = 1 << 23;
/// What copying the beliefs of a nondeterministic pair costs besides their states, in steps.
const COPY_OVERHEAD: usize = 8;

/// Where two probabilistic automata first disagree; see [`Pfa::difference`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PfaDifference {
    /// A shortest prefix after which they predict differently.
    pub prefix: Vec<String>,
    /// A symbol on whose probability they then disagree, or `None` for the end.
    pub next: Option<String>,
    /// Its probability in each.
    pub probabilities: [f64; 2],
}

impl Pfa {
    /// Where the two distributions first differ by more than one part in a billion, smoothing
    /// included; `None` if they never do. Symbols match by name.
    ///
    /// Deterministic automata are compared pair of states by pair of states. Others are compared
    /// prefix by prefix, which may not end. Either way it fails after 2²³ steps.
    pub fn difference(&self, other: &Self) -> Result<Option<PfaDifference>, LimitError> {
        if self == other {
            return Ok(None);
        }
        let alphabet = self.alphabet().union(other.alphabet());
        let translations = [self, other].map(|pfa| alphabet.translation_to(pfa.alphabet()));
        let start = [self, other].map(Forward::new);
        let has_one_path = start.iter().all(Forward::has_one_path);
        let step_cost = if has_one_path {
            1
        } else {
            COPY_OVERHEAD + self.state_count() + other.state_count()
        };
        let states = |positions: &[Forward<'_>; 2]| positions.each_ref().map(Forward::state);
        let mut seen: HashSet<_> = HashSet::from([states(&start)]);
        // Each prefix is an earlier one and a symbol.
        let mut prefixes = vec![None];
        let mut queue = VecDeque::from([(0, start)]);
        let mut work = 0;
        while let Some((at, positions)) = queue.pop_front() {
            work += step_cost * alphabet.len();
            LimitError::check("comparing the distributions", work, MAX_WORK, "steps")?;
            for next in alphabet.symbols().map(Some).chain([None]) {
                let mut onward = positions.clone();
                let probabilities = [0, 1].map(|side| match next {
                    Some(symbol) => onward[side].read(translations[side][symbol.index()]),
                    None => onward[side].end(),
                });
                let [ours, theirs] = probabilities;
                if (ours - theirs).abs() > TOLERANCE * ours.max(theirs) {
                    let steps = std::iter::successors(prefixes[at], |&(before, _): &(usize, _)| {
                        prefixes[before]
                    });
                    let mut prefix: Vec<String> = steps
                        .map(|(_, symbol)| alphabet[symbol].to_owned())
                        .collect();
                    prefix.reverse();
                    let next = next.map(|symbol| alphabet[symbol].to_owned());
                    return Ok(Some(PfaDifference {
                        prefix,
                        next,
                        probabilities,
                    }));
                }
                if let Some(symbol) =
                    next.filter(|_| ours > 0.0 && (!has_one_path || seen.insert(states(&onward))))
                {
                    queue.push_back((prefixes.len(), onward));
                    prefixes.push(Some((at, symbol)));
                }
            }
        }
        Ok(None)
    }
}
