//! Every constant of the search's schedule.
//!
//! A step is three to five nanoseconds of one core. An *arm* is one method, which runs in rounds.

/// The default budget: up to ten seconds of one core.
pub const DEFAULT_STEPS: u64 = 2_000_000_000;

// How good a model is, by the share of the labels' bits that it takes to describe.

/// Above this share, a model is only partly right, however well it fits.
pub const ROUGH: f64 = 0.5;
/// Above this share, a model shows nothing about which method suits the sample.
pub const FAINT: f64 = 0.97;
/// Below this share, a consistent model leaves little to find.
pub const PLAIN: f64 = 0.25;
/// Below this share, it leaves nothing that is worth a round.
pub const CERTAIN: f64 = 0.05;
/// Labels of fewer bits than this cannot vouch for any but a trivial model.
pub const MIN_JUDGED_BITS: f64 = 100.0;
/// Words of this mean length need not be shorter.
pub const SHORT_WORD: usize = 16;
/// An arm has made progress if it has cut the best description to this share of what it was.
pub const PROGRESS: f64 = 0.99;

// Which arm goes next: the one whose steps so far, times its handicap, are fewest.

/// The handicap of every arm but the one that found the best model.
pub const FOLLOWER_HANDICAP: u64 = 4;
/// Merging needs shared prefixes. It is favoured if the prefix tree has at most this many nodes for
/// each word and a few besides, and the other methods are favoured if it has more.
pub const SHARED_NODES_PER_WORD: usize = 12;
pub const FEW_NODES: usize = 500;
/// Walks need less sharing, since every symbol of theirs is evidence.
pub const WALK_NODES_PER_WORD: usize = 16;
/// The further handicap of an arm that is not favoured, and the steps that it counts as having had.
pub const UNFAVOURED_HANDICAP: u64 = 8;
pub const UNFAVOURED_START: u64 = 5_000_000;

// How many rounds in a row an arm may make no progress.

/// For patterns, networks and revisions: once a model that explains the sample gets no word wrong;
/// once it needs at most one exception in so many words; and until then.
pub const PATIENCE_WHEN_FLAWLESS: u32 = 2;
pub const PATIENCE_WHEN_CLOSE: u32 = 4;
pub const WORDS_PER_EXCEPTION: usize = 200;
pub const PATIENCE: u32 = 10;
/// For the same, while a merged automaton that explains the positive strings as walks leads.
pub const PATIENCE_AMONG_WALKS: u32 = 1;
/// For the same, while merging is favoured and they have found nothing.
pub const PATIENCE_WHEN_UNFAVOURED: u32 = 4;
/// Neither of those holds once a table is shorter than this share of the merged automaton.
pub const RIVAL: f64 = 0.5;
/// For beams, once a model explains the sample. Until then they go on to their widest.
pub const BEAM_PATIENCE: u32 = 3;

// Greedy merging.

/// EDSM's answer stands if it is plain and at most one merge in so many words was doubtful.
pub const WORDS_PER_DOUBT: usize = 2000;
/// Where it is not favoured, it first gets this many merges, for as long as they are clear.
pub const FIRST_TRY_MERGES: u64 = 10_000;
/// After that it is given up after this many steps, and each round has more.
pub const GREEDY_STEPS: u64 = 50_000_000;
pub const GREEDY_GROWTH: u64 = 4;
/// The steps of the search in one of the Moore learner's.
pub const MOORE_STEP: u64 = 200;
/// Among longer strings than this, on average, only greedy merging runs.
pub const MAX_NODES_PER_WORD: usize = 1 << 11;

// Patterns, networks and revisions.

/// A round of patterns ends with the first subset that takes it past this many steps.
pub const PATTERN_ROUND_STEPS: u64 = 20_000_000;
/// Networks get a round for each so many words: a few words cannot train one.
pub const WORDS_PER_NETWORK_ROUND: usize = 40;
/// The most steps for repairing the best model, and for patterns on what it gets wrong.
pub const REVISION_STEPS: u64 = 60_000_000;

// Beams over merges.

/// The width of the first round's beam, and the factor from each round to the next.
pub const FIRST_WIDTH: usize = 4;
pub const WIDENING: usize = 3;
/// A beam is at most as wide as the square of the words over this.
pub const WORD_PAIRS_PER_CANDIDATE: usize = 32;
/// The most candidates, summed over its layers, that a beam may hold.
pub const MAX_CANDIDATES: usize = 1 << 23;
/// Automata with more states times symbols than this are not searched by labels.
pub const MAX_TABLE_SIZE: usize = 1 << 18;
/// Over more symbols than this, labels add nothing to walks, at a hundred times the price.
pub const FEW_SYMBOLS: usize = 4;
/// About what the first beam on labels costs there.
pub const EXPLORING_STEPS_PER_NODE: u64 = 4000;
/// Samples of fewer words than this are too small to judge, and cheap enough to try everything on.
pub const SMALL_SAMPLE: usize = 256;
/// How many bits a candidate may trail by. Walks give evidence in much larger lumps than labels.
pub const LABEL_MARGIN: f64 = 30.0;
pub const WALK_MARGIN: f64 = 100.0;
/// How many blue states a beam on labels weighs. In rows of bits, that is a share of the states that
/// it aims at, with a floor. In the merge engine it is fixed.
pub const SUFFIX_LOOKAHEAD_SHARE: f64 = 0.1;
pub const MIN_SUFFIX_LOOKAHEAD: usize = 32;
pub const TREE_LOOKAHEAD: usize = 12;
/// The labels that it takes to pin down one bit of a target.
pub const LABELS_PER_BIT: f64 = 1.9;
/// A beam aims at no more than this many times the states of the automaton that it is to improve on.
pub const HEADROOM: f64 = 1.25;
/// An opening has this share of the decisions of an automaton whose states are the root of the words.
pub const OPENING_SHARE: f64 = 0.58;
/// Fewer decisions than this seldom tell a right opening from a lucky one.
pub const MIN_OPENING_DEPTH: usize = 56;
/// But it has at most this share of the decisions of the automaton that the beam aims at.
pub const MAX_OPENING_SHARE: f64 = 0.43;
/// A beam's leader is repaired when it has made these shares of the decisions of such an automaton.
pub const SKETCH_SHARES: [f64; 2] = [0.5, 0.7];
/// Up to so many words, every opening is grown. Few labels cannot put even a right one far above chance.
pub const CHEAP_SKETCH_WORDS: usize = 1024;
/// A repaired sketch is kept below this share of the labels' bits, plus the margin.
pub const SKETCH_BAR: f64 = 0.95;
pub const SKETCH_MARGIN_BITS: f64 = 5.0;
/// The shares of a table's lightest transitions that are decided anew, in turn, and how much wider
/// that beam is.
pub const RELEASED_SHARES: [f64; 3] = [0.1, 0.25, 0.4];
pub const REFINING_WIDTH: usize = 4;

// Reworking an opening.

/// A round has so many batches, each of so many variants.
pub const REWORKING_BATCHES: u64 = 8;
pub const REWORKED_VARIANTS: u64 = 2;
/// A variant keeps this share of the merges, and a beam of this width decides the rest.
pub const KEPT_SHARE: f64 = 0.68;
pub const REWORKING_WIDTH: usize = 4;
/// A worse variant is taken if it is behind by about this many bits.
pub const REWORKING_SLACK_BITS: f64 = 3.0;
/// An opening is grown again once its log odds have risen by this factor, with a beam of this width.
pub const REGROWTH: f64 = 1.25;
pub const GROWING_WIDTH: usize = 8;

// Beams over sets of merges.

/// Such a beam is so many times as wide as one over decisions in the same round, up to a limit.
pub const PAIRING_WIDTH: usize = 3;
pub const MAX_PAIRING_WIDTH: usize = 10_000;
/// It lists the suffixes of all words, so it needs their summed length to be at most this.
pub const MAX_PAIRED_LENGTH: usize = 1 << 22;
/// The children of a state are compared if more words pass through it than this share of the root of all.
pub const LEAF_SHARE: f64 = 0.7;
/// What a bit that further merges can be expected to bring counts for. They are not independent.
pub const OUTLOOK_WEIGHT: f64 = 0.45;
/// What a bit of a merge's odds counts for, in choosing which to try.
pub const MERGE_WEIGHT: f64 = 1.5;
/// A candidate tries at most so many merges, and none at lower odds than these.
pub const MAX_MERGES_TRIED: usize = 32;
pub const MIN_MERGE_ODDS: f32 = 0.05;

// Walks.

/// A beam's width times its lookahead in the first round, and the factor from each round to the next.
pub const FIRST_WALK_EFFORT: f64 = 40.0;
pub const WALK_EFFORT_GROWTH: f64 = 1.4;
/// Annealing gets this share of the beam's steps, and so many for each symbol of the positive words,
/// up to a limit.
pub const ANNEALING_SHARE: f64 = 0.3;
pub const ANNEALING_STEPS_PER_SYMBOL: u64 = 1500;
pub const MAX_ANNEALING_STEPS: u64 = 100_000_000;
/// The search ends once so many beams have come within this share of the best cost.
pub const CONFIRMATIONS: u32 = 3;
pub const CONFIRMING_SHARE: f64 = 0.004;
/// A merge that leads by this many bits is made before heavier blue states are decided.
pub const CLEAR_LEAD: f64 = 4.5;

/// What a round of the beam on walks believes.
#[derive(Clone, Copy, Debug)]
pub struct WalkRound {
    /// What a pair of states counts for, against the pair above it.
    pub discount: f32,
    pub lookahead: usize,
}

/// Rounds differ in more than width, since a wider beam alone tends to repeat its mistakes.
pub const WALK_ROUNDS: [WalkRound; 4] = [
    WalkRound {
        discount: 0.8,
        lookahead: 40,
    },
    WalkRound {
        discount: 0.9,
        lookahead: 10,
    },
    WalkRound {
        discount: 0.85,
        lookahead: 24,
    },
    WalkRound {
        discount: 0.95,
        lookahead: 2,
    },
];
