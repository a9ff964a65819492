//! Evidence for samples whose positive strings are walks through the target.
//!
//! There, what follows a state says far more than its labels do. Each state chooses among the
//! symbols and stopping by unknown probabilities with a symmetric Dirichlet prior, and a merge scores
//! the change in the marginal likelihood of the positive strings. Negative ones only forbid merges.

use gi_core::{Dfa, StateId};
use gi_lattice::merge::{Hypothesis, Label, MergeRule, StateView};

use super::evidence::{BIT, Evidence};
use super::space::tree::{TreeSpace, Weighted};
use super::training::Training;
use crate::labelled::bits::{adaptive_bits, log_gamma};
use crate::labelled::examples::{Class, Examples, Word};

/// The least [`FittedPrior::saving`] at which strings are taken for walks.
const MIN_WALK_SAVING: f64 = 0.02;
/// Counts below this are looked up, not computed.
const TABLE_SIZE: u32 = 1 << 16;

/// How much a positive string counts. Repeats are evidence if strings were drawn independently, and
/// noise if someone has picked among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    Repeats,
    Once,
}

impl Counting {
    fn of(self, word: &Word<'_>) -> u32 {
        match (word.class, self) {
            (Class::POSITIVE, Self::Repeats) => word.count.min(1 << 12) as u32,
            (Class::POSITIVE, Self::Once) => 1,
            _ => 0,
        }
    }
}

/// log₂ of `base` (`base` + 1) ... (`base` + n − 1), as evidence.
struct RisingFactorial {
    base: f64,
    table: Vec<Evidence>,
}

impl RisingFactorial {
    fn new(base: f64, max_count: u32) -> Self {
        let mut rising = Self {
            base,
            table: Vec::new(),
        };
        rising.table = (0..=max_count.min(TABLE_SIZE))
            .map(|count| rising.at(count))
            .collect();
        rising
    }

    #[inline]
    fn at(&self, count: u32) -> Evidence {
        let compute = || {
            ((log_gamma(self.base + f64::from(count)) - log_gamma(self.base)) * BIT).round()
                as Evidence
        };
        self.table
            .get(count as usize)
            .copied()
            .unwrap_or_else(compute)
    }

    /// The sum of two counts, and what it gains over the two apart.
    #[inline]
    fn pool(&self, a: u32, b: u32) -> (u32, Evidence) {
        let sum = a.saturating_add(b);
        (sum, self.at(sum) - self.at(a) - self.at(b))
    }
}

/// The symmetric prior under which the branching of the prefix tree is likeliest.
#[derive(Clone, Copy, Debug)]
pub struct FittedPrior {
    /// The weight of each outcome.
    weight: f64,
    /// The bits that it saves, as a share, against one distribution for all nodes.
    saving: f64,
}

impl FittedPrior {
    /// Whether different prefixes are clearly followed by different symbols.
    pub fn looks_like_walks(self) -> bool {
        self.saving > MIN_WALK_SAVING
    }
}

pub fn fit_prior(training: &Training<'_>) -> FittedPrior {
    let through = training.sum_below(|word| Counting::Once.of(word));
    let tree = &training.examples.tree;
    let symbols = training.symbol_count() as f64;
    let mut leaving = vec![0u32; tree.node_count()];
    for step in tree.transitions() {
        leaving[step.from.index()] += through[step.to.index()];
    }
    // A node that few strings leave cannot show a preference.
    let is_telling = |node: StateId| leaving[node.index()] >= 4;
    let steps: Vec<_> = tree
        .transitions()
        .filter(|step| is_telling(step.from))
        .collect();
    let mut totals = vec![0.0; training.symbol_count()];
    for step in steps.iter() {
        totals[step.symbol.index()] += f64::from(through[step.to.index()]);
    }
    let all: f64 = totals.iter().sum();
    let shared_bits: f64 = totals
        .iter()
        .filter(|&&total| total > 0.0)
        .map(|total| total * (all / total).log2())
        .sum();
    let bits_with = |weight: f64| {
        let one = RisingFactorial::new(weight, 256);
        let every = RisingFactorial::new(weight * symbols, 256);
        let nodes: Evidence = tree
            .nodes()
            .filter(|&node| is_telling(node))
            .map(|node| every.at(leaving[node.index()]))
            .sum();
        (nodes
            - steps
                .iter()
                .map(|step| one.at(through[step.to.index()]))
                .sum::<Evidence>()) as f64
            / BIT
    };
    let weights = (-2..6)
        .map(|power| f64::from(power).exp2() / symbols)
        .map(|weight| (bits_with(weight), weight));
    let (bits, weight) = weights
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap_or((0.0, 1.0));
    FittedPrior {
        weight,
        saving: 1.0 - bits / shared_bits,
    }
}

pub struct WalkEvidence {
    counting: Counting,
    /// A merge is refused if any one pair of its states loses more than this.
    veto: Evidence,
    one_outcome: RisingFactorial,
    all_outcomes: RisingFactorial,
}

impl WalkEvidence {
    /// The prior's weight is `scale` times the one that fits the prefix tree best.
    pub fn new(
        training: &Training<'_>,
        counting: Counting,
        prior: FittedPrior,
        scale: f64,
        veto_bits: f64,
    ) -> Self {
        let weight = prior.weight.min(1.0) * scale;
        let max_count = u32::try_from(training.sample.symbol_count()).unwrap_or(u32::MAX);
        let all = weight * (training.symbol_count() + 1) as f64;
        Self {
            counting,
            veto: (veto_bits * BIT) as Evidence,
            one_outcome: RisingFactorial::new(weight, max_count),
            all_outcomes: RisingFactorial::new(all, max_count),
        }
    }

    pub fn space(&self, training: &Training<'_>) -> TreeSpace<'_, Self> {
        let labels = training.labels();
        let visits = training.sum_below(|word| self.counting.of(word));
        let mut words = training.examples.words.iter().peekable();
        let state = |node: StateId| Visited {
            label: Label::new(labels[node.index()]),
            visits: visits[node.index()],
            ends: words
                .next_if(|word| word.end == node)
                .map_or(0, |word| self.counting.of(word)),
        };
        TreeSpace::new(
            Hypothesis::new(self, &training.examples.tree, state, |node| {
                visits[node.index()]
            }),
            training.symbol_count(),
        )
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Visited {
    label: Label,
    visits: u32,
    ends: u32,
}

impl Weighted for Visited {
    fn weight(self) -> u32 {
        self.visits
    }
}

impl MergeRule for WalkEvidence {
    type State = Visited;
    type Edge = u32;
    type Score = Evidence;

    // A veto may be lifted later, but a beam never keeps a refusal: this only turns the probe on.
    const CONFLICTS_ARE_PERMANENT: bool = true;

    #[inline]
    fn merge_states(&self, kept: Visited, absorbed: Visited) -> Option<(Visited, Evidence)> {
        let label = kept.label.merge(absorbed.label)?;
        let (visits, cost) = self.all_outcomes.pool(kept.visits, absorbed.visits);
        let (ends, gain) = self.one_outcome.pool(kept.ends, absorbed.ends);
        Some((
            Visited {
                label,
                visits,
                ends,
            },
            gain - cost,
        ))
    }

    #[inline]
    fn merge_edges(&self, kept: u32, absorbed: u32) -> Option<(u32, Evidence)> {
        Some(self.one_outcome.pool(kept, absorbed))
    }

    /// Two states that differ in one branch still gain from all that their other branches share,
    /// which can outweigh the difference. So each pair must also pass by itself.
    #[inline]
    fn admits(&self, kept: &impl StateView<Self>, absorbed: &impl StateView<Self>) -> bool {
        let ours = kept.state();
        let theirs = absorbed.state();
        let mut evidence = -self.all_outcomes.pool(ours.visits, theirs.visits).1;
        if evidence < -self.veto {
            evidence += self.one_outcome.pool(ours.ends, theirs.ends).1;
            evidence += absorbed
                .edges()
                .filter_map(|(symbol, count)| {
                    Some(self.one_outcome.pool(kept.edge(symbol)?, count).1)
                })
                .sum::<Evidence>();
        }
        evidence >= -self.veto
    }

    fn rank(&self, state: Visited) -> Option<u64> {
        (state.visits > 0).then_some(0)
    }
}

/// The bits that `dfa` saves on the positive words, as walks through it, against drawing their
/// symbols independently.
pub fn bits_saved(dfa: &Dfa, examples: &Examples<'_>) -> f64 {
    let stop = examples.symbol_count();
    let mut symbols = vec![0; stop + 1];
    let mut moves = vec![0; dfa.transition_count()];
    let mut ends = vec![0; dfa.state_count()];
    let positives = examples
        .words
        .iter()
        .filter(|word| word.class == Class::POSITIVE);
    for word in positives.filter(|word| dfa.accepts_symbols(word.symbols)) {
        let mut state = dfa.initial_state();
        for &symbol in word.symbols {
            symbols[symbol.index()] += 1;
            dfa.transition_index(state, symbol)
                .inspect(|&index| moves[index] += 1);
            state = dfa.target(state, symbol).unwrap_or(state);
        }
        symbols[stop] += 1;
        ends[state.index()] += 1;
    }
    let mut moves = moves.into_iter();
    let of_state = |state: StateId| {
        let stopping = dfa.is_accepting(state).then_some(ends[state.index()]);
        adaptive_bits(
            &moves
                .by_ref()
                .take(dfa.edges(state).len())
                .chain(stopping)
                .collect::<Vec<u32>>(),
        )
    };
    adaptive_bits(&symbols) - dfa.states().map(of_state).sum::<f64>()
}
