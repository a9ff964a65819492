//! The cheapest choice of clauses that covers the positive examples, by branch and bound.

use fixedbitset::FixedBitSet;

/// The most partial choices that are looked at after the first whole one, which is the greedy choice.
const MAX_BRANCHES: usize = 200;

/// A clause, as the positives that it covers and its size.
pub(super) type Candidate<'a> = (&'a FixedBitSet, usize);

/// The positions of at most `limit` candidates that cover all that the candidates do, if some are
/// found. The work is added to `steps`.
pub(super) fn cheapest(
    candidates: &[Candidate<'_>],
    limit: usize,
    steps: &mut u64,
) -> Option<Vec<usize>> {
    let mut wanted = FixedBitSet::new();
    for (covers, _) in candidates {
        wanted.union_with(covers);
    }
    let choices = |example| {
        candidates
            .iter()
            .filter(|(covers, _)| covers[example])
            .count()
    };
    let mut hardest_first: Vec<usize> = wanted.ones().collect();
    hardest_first.sort_by_cached_key(|&example| choices(example));
    let mut search = Search {
        candidates,
        hardest_first,
        limit,
        chosen: Vec::new(),
        best: None,
        branches: 0,
    };
    search.extend(&wanted, 0);
    *steps += (candidates.len() * (wanted.len() / 4 + search.branches)) as u64;
    search.best.map(|(_, chosen)| chosen)
}

struct Search<'a> {
    candidates: &'a [Candidate<'a>],
    hardest_first: Vec<usize>,
    limit: usize,
    chosen: Vec<usize>,
    best: Option<(usize, Vec<usize>)>,
    branches: usize,
}

impl Search<'_> {
    fn extend(&mut self, left: &FixedBitSet, size: usize) {
        self.branches += 1;
        let Some(&example) = self.hardest_first.iter().find(|&&example| left[example]) else {
            self.best = Some((size, self.chosen.clone()));
            return;
        };
        if self.chosen.len() == self.limit {
            return;
        }
        let useful = self.candidates.iter().enumerate();
        let useful = useful.filter(|(_, (covers, _))| covers[example]);
        let mut ranked: Vec<_> = useful
            .map(|(at, &(covers, size))| (size as f64 / covers.intersection_count(left) as f64, at))
            .collect();
        ranked.sort_by(|left, right| left.0.total_cmp(&right.0));
        for (_, at) in ranked {
            let (covers, own) = self.candidates[at];
            if self.branches > MAX_BRANCHES + self.hardest_first.len() {
                return;
            }
            if self
                .best
                .as_ref()
                .is_none_or(|(best, _)| size + own < *best)
            {
                let mut rest = left.clone();
                rest.difference_with(covers);
                self.chosen.push(at);
                self.extend(&rest, size + own);
                self.chosen.pop();
            }
        }
    }
}
