//! Merging as L# would: first find the states that are apart, then place the rest.
//!
//! A blue state that fits no red one is certainly new, so those go first, before any guess. Then come
//! the ones that fit a single red state, and last the ones that fit several. Within each kind the one
//! with the most observations goes first. In the traces of an active learner, those are the states that
//! it identified, and so this finds its machine again.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gi_core::{Meter, StateId, Stop, Symbol};
use gi_lattice::merge::{Blue, Hypothesis, MergeReport, MergeRule};
use hashbrown::HashSet;

/// Subtrees of this many nodes are all taken to be as heavy.
const MAX_WEIGHT: usize = 1 << 16;
/// Merges can bring new blue states. They are looked for this many times as the fringe is worked off.
const SCANS: usize = 64;

/// What was last seen of a blue state. The later ones go first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    FitsSeveral,
    Fits,
    Unseen,
}

/// A blue state's standing and weight, and the transition that leads to it.
type Turn = (Standing, usize, Reverse<(StateId, Symbol)>);

/// The blue states in the order of their turns.
#[derive(Default)]
struct Fringe {
    waiting: BinaryHeap<Turn>,
    known: HashSet<(StateId, Symbol)>,
    merges_since_scan: usize,
}

impl Fringe {
    fn add_children<R: MergeRule>(&mut self, hypothesis: &Hypothesis<'_, R>, red: StateId) {
        let mut edges = Vec::new();
        hypothesis.edges_into(red, &mut edges);
        for (input, child, _) in edges {
            if !hypothesis.is_red(child) && self.known.insert((red, input)) {
                let weight = weight(hypothesis, child);
                self.waiting
                    .push((Standing::Unseen, weight, Reverse((red, input))));
            }
        }
    }

    fn next<R: MergeRule>(
        &mut self,
        hypothesis: &Hypothesis<'_, R>,
    ) -> Option<(Standing, usize, Blue)> {
        if self.merges_since_scan * SCANS > self.known.len() || self.waiting.is_empty() {
            self.merges_since_scan = 0;
            for &red in hypothesis.reds() {
                self.add_children(hypothesis, red);
            }
        }
        let (standing, weight, Reverse((parent, input))) = self.waiting.pop()?;
        Some((standing, weight, hypothesis.blue(parent, input)?))
    }
}

/// The nodes in the tree under a blue state.
fn weight<R: MergeRule>(hypothesis: &Hypothesis<'_, R>, blue: StateId) -> usize {
    let mut waiting = vec![blue];
    let mut edges = Vec::new();
    let mut count = 0;
    while count < MAX_WEIGHT
        && let Some(node) = waiting.pop()
    {
        count += 1;
        hypothesis.edges_into(node, &mut edges);
        waiting.extend(edges.iter().map(|edge| edge.1));
    }
    count
}

/// Merges every state. `merit` ranks a merge by its score, or refuses it. The nth state costs
/// `state_cost(n)` steps, and a merge one.
pub fn merge_by_apartness<R: MergeRule>(
    hypothesis: &mut Hypothesis<'_, R>,
    report: &mut MergeReport,
    meter: &Meter,
    state_cost: impl Fn(usize) -> u64,
    merit: impl Fn(R::Score) -> Option<f64>,
) -> Result<(), Stop> {
    let mut fringe = Fringe::default();
    let mut fitting: Vec<(f64, StateId)> = Vec::new();
    while let Some((standing, weight, blue)) = fringe.next(hypothesis) {
        fitting.clear();
        for age in 0..hypothesis.reds().len() {
            let red = hypothesis.reds()[age];
            report.attempts += 1;
            if let Some(merit) = hypothesis.score(red, blue).and_then(&merit) {
                meter.check()?;
                fitting.push((merit, red));
                if standing == Standing::Unseen {
                    break;
                }
            }
        }
        let best = fitting.iter().rev().max_by(|a, b| a.0.total_cmp(&b.0));
        let mut postpone = |standing| {
            let edge = Reverse((blue.parent, blue.symbol));
            fringe.waiting.push((standing, weight, edge));
        };
        match (best, standing) {
            (None, _) => {
                meter.spend(1 + state_cost(hypothesis.reds().len() + 1))?;
                hypothesis.promote(blue);
                report.promotions += 1;
                fringe.add_children(hypothesis, blue.state);
            }
            (Some(_), Standing::Unseen) => postpone(Standing::Fits),
            (Some(_), Standing::Fits) if fitting.len() > 1 => postpone(Standing::FitsSeveral),
            (Some(&(_, red)), _) => {
                meter.spend(1)?;
                hypothesis.merge(red, blue);
                report.merges += 1;
                fringe.merges_since_scan += 1;
            }
        }
    }
    Ok(())
}
