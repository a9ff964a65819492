//! Matching a string against the tree itself, which pays when an automaton would be used only once.

use super::tree::{Kind, Regex};

impl Regex {
    /// Whether it matches the whole of `text`. For many strings, [`to_nfa`](Self::to_nfa) is faster.
    pub fn matches(&self, text: &[char]) -> bool {
        self.ends(text, vec![0]).last() == Some(&text.len())
    }

    /// Where the matches end that begin at one of `starts`. Both lists are sorted.
    fn ends(&self, text: &[char], mut starts: Vec<usize>) -> Vec<usize> {
        if starts.is_empty() {
            return starts;
        }
        let mut ends: Vec<usize> = match &self.0 {
            Kind::Class(ranges) => {
                let is_member = |character| ranges.iter().any(|range| range.contains(character));
                starts.retain(|&at| text.get(at).is_some_and(is_member));
                starts.iter_mut().for_each(|at| *at += 1);
                return starts;
            }
            Kind::Sequence(parts) => {
                return parts.iter().fold(starts, |at, part| part.ends(text, at));
            }
            Kind::Choice(alternatives) => alternatives
                .iter()
                .flat_map(|alternative| alternative.ends(text, starts.clone()))
                .collect(),
            Kind::Repeat(body, min, max) => {
                let mut is_reached = vec![false; text.len() + 1];
                let mut ends = Vec::new();
                for count in 0.. {
                    if count >= *min {
                        starts.retain(|&at| !std::mem::replace(&mut is_reached[at], true));
                        ends.extend(&starts);
                    }
                    if starts.is_empty() || Some(count) == *max {
                        break;
                    }
                    starts = body.ends(text, starts);
                }
                ends
            }
        };
        ends.sort_unstable();
        ends.dedup();
        ends
    }
}
