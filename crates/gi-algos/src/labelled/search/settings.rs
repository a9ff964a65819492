//! Every constant of the search's schedule.
//!
//! A step is three to five nanoseconds of one core. An *arm* is one method, which runs in rounds.

/// The default budget: up to ten seconds of one core.
pub const DEFAULT_STEPS: u64 = 2_000_000_000;

// How good a model is, by the share of the labels' bits that it takes to describe.

/// Above this share, a model is only partly right, however well it fits.
pub const ROUGH: f64 = 0.5;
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
/// How many blue states a beam on labels weighs: in rows of bits, and in the merge engine.
pub const SUFFIX_LOOKAHEAD: usize = 32;
pub const TREE_LOOKAHEAD: usize = 12;
/// The labels that it takes to pin down one bit of a target.
pub const LABELS_PER_BIT: f64 = 1.6;
/// A beam aims at no more than this many times the states of the automaton that it is to improve on.
pub const HEADROOM: f64 = 1.25;
/// The size that each round aims at, in turn, as a share of the guess.
pub const AIMS: [f64; 3] = [1.0, 0.9, 1.15];
/// A beam's leader is repaired when it has made these shares of the decisions of such an automaton.
pub const SKETCH_SHARES: [f64; 2] = [0.45, 0.6];
/// A repaired sketch is kept below this share of the labels' bits, plus the margin.
pub const SKETCH_BAR: f64 = 0.95;
pub const SKETCH_MARGIN_BITS: f64 = 5.0;
/// The shares of a table's lightest transitions that are decided anew, in turn, and how much wider
/// that beam is.
pub const RELEASED_SHARES: [f64; 3] = [0.1, 0.25, 0.4];
pub const REFINING_WIDTH: usize = 4;
/// How much narrower a beam on walks is.
pub const WALK_NARROWING: usize = 4;

/// What a round of the beam on walks believes.
#[derive(Clone, Copy, Debug)]
pub struct WalkRound {
    /// The weight of the prior, over the one that fits the prefix tree best.
    pub prior_scale: f64,
    /// A merge is refused if any one pair of its states loses more bits than this.
    pub veto_bits: f64,
    pub lookahead: usize,
}

/// Rounds differ in more than width, since a wider beam alone tends to repeat its mistakes.
pub const WALK_ROUNDS: [WalkRound; 4] = [
    WalkRound {
        prior_scale: 1.0,
        veto_bits: 16.0,
        lookahead: 1,
    },
    WalkRound {
        prior_scale: 0.5,
        veto_bits: 7.0,
        lookahead: 1,
    },
    WalkRound {
        prior_scale: 1.0,
        veto_bits: 40.0,
        lookahead: 3,
    },
    WalkRound {
        prior_scale: 2.0,
        veto_bits: 10.0,
        lookahead: 3,
    },
];
