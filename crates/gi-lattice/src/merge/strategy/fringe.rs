//! Following the blue states as merges and promotions change them.

use fixedbitset::FixedBitSet;
use gi_core::{StateId, Symbol};
use hashbrown::HashMap;

use crate::merge::store::Touch;
use crate::merge::{Blue, Hypothesis, MergeRule};

/// A blue state's place in line; see [`MergeRule::rank`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Turn {
    rank: u64,
    parent_age: u32,
    symbol: Symbol,
}

/// A child of a red state, numbered in order of arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct BlueId(u32);

impl BlueId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

struct Entry {
    blue: Blue,
    /// `None` while it has no rank, and once it has been merged or promoted.
    turn: Option<Turn>,
}

/// The blue states. Every step goes through it, so that no step has to scan them all.
pub struct Fringe {
    entries: Vec<Entry>,
    ids: HashMap<StateId, BlueId>,
    /// The keys of `ids`, and former ones. Most states that a merge writes are not among them.
    has_id: FixedBitSet,
    /// The position of each red state among the reds.
    ages: HashMap<StateId, u32>,
    /// Those that have turned blue or changed their turn, since the strategy last took them.
    pub news: Vec<BlueId>,
    /// What the last merge wrote.
    pub writes: Vec<Touch>,
    /// Whether the strategy keeps no scores and expects no refusals.
    merges_are_final: bool,
}

impl Fringe {
    pub fn new<R: MergeRule>(hypothesis: &Hypothesis<'_, R>) -> Self {
        let mut fringe = Self {
            entries: Vec::new(),
            ids: HashMap::new(),
            has_id: FixedBitSet::with_capacity(hypothesis.tree_size()),
            ages: HashMap::new(),
            news: Vec::new(),
            writes: Vec::new(),
            merges_are_final: false,
        };
        hypothesis
            .reds
            .iter()
            .for_each(|&red| fringe.add_red(hypothesis, red));
        fringe
    }

    /// Lets merges go without a log, if the rule promises [`MergeRule::MERGES_ARE_FINAL`].
    pub fn with_final_merges(self) -> Self {
        Self {
            merges_are_final: true,
            ..self
        }
    }

    pub fn blue(&self, id: BlueId) -> Blue {
        self.entries[id.index()].blue
    }

    /// Its turn, if it is still blue.
    pub fn turn(&self, id: BlueId) -> Option<Turn> {
        self.entries[id.index()].turn
    }

    pub fn promote<R: MergeRule>(&mut self, hypothesis: &mut Hypothesis<'_, R>, id: BlueId) {
        let blue = self.retire(id);
        hypothesis.promote(blue);
        self.add_red(hypothesis, blue.state);
    }

    pub fn merge<R: MergeRule>(
        &mut self,
        hypothesis: &mut Hypothesis<'_, R>,
        red: StateId,
        id: BlueId,
    ) -> Option<R::Score> {
        let mut writes = std::mem::take(&mut self.writes);
        writes.clear();
        let is_final = R::MERGES_ARE_FINAL && self.merges_are_final;
        let score = hypothesis.merge_watched(red, self.blue(id), is_final, |touch| {
            // Without scores to keep, only the writes that concern the fringe itself matter.
            let matters = match touch {
                Touch::WroteState { node } => !is_final || self.has_id[node.index()],
                Touch::WroteEdge { adopted, .. } => !is_final || adopted.is_some(),
                _ => false,
            };
            if matters {
                writes.push(touch);
            }
        })?;
        self.retire(id);
        for &write in &writes {
            match write {
                Touch::WroteEdge {
                    node,
                    symbol,
                    adopted: Some(state),
                } if hypothesis.is_red(node) => {
                    self.add_blue(
                        hypothesis,
                        Blue {
                            state,
                            parent: node,
                            symbol,
                        },
                    );
                }
                Touch::WroteState { node } if self.has_id[node.index()] => {
                    if let Some(&id) = self.ids.get(&node) {
                        self.update_turn(hypothesis, id);
                    }
                }
                _ => {}
            }
        }
        self.writes = writes;
        Some(score)
    }

    fn retire(&mut self, id: BlueId) -> Blue {
        self.entries[id.index()].turn = None;
        self.ids.remove(&self.blue(id).state);
        self.blue(id)
    }

    fn add_red<R: MergeRule>(&mut self, hypothesis: &Hypothesis<'_, R>, red: StateId) {
        self.ages.insert(red, self.ages.len() as u32);
        hypothesis
            .fringe_of(red)
            .for_each(|blue| self.add_blue(hypothesis, blue));
    }

    fn add_blue<R: MergeRule>(&mut self, hypothesis: &Hypothesis<'_, R>, blue: Blue) {
        let id = BlueId(self.entries.len() as u32);
        self.entries.push(Entry { blue, turn: None });
        self.ids.insert(blue.state, id);
        self.has_id.insert(blue.state.index());
        self.update_turn(hypothesis, id);
    }

    fn update_turn<R: MergeRule>(&mut self, hypothesis: &Hypothesis<'_, R>, id: BlueId) {
        let Entry { blue, turn } = &mut self.entries[id.index()];
        let rank = hypothesis.rule.rank(hypothesis.store.state(blue.state));
        let new = rank.map(|rank| Turn {
            rank,
            parent_age: self.ages[&blue.parent],
            symbol: blue.symbol,
        });
        if new.is_some() && new != *turn {
            *turn = new;
            self.news.push(id);
        }
    }
}
