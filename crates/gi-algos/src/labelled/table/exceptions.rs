//! Makes a table agree with the words that it gets wrong, and with as little else as it can.

use gi_core::StateId;

use super::automaton::{MAX_ENTRIES, Table};
use crate::labelled::examples::{Class, Examples};

/// An exception is known by its start: the prefix that no other word has, and this many symbols
/// more. Few other strings start so, and a long word costs no more states than a short one.
const EXTRA_SYMBOLS: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum State {
    /// On the way to an exception: at this node of the prefix tree, and this state of the table.
    Near(StateId, u32),
    /// Past the start of an exception.
    Decided(Class),
    /// At this state of the table, with no exception ahead.
    Free(u32),
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    None,
    OnTheWay,
    End(Class),
    Decided(Class),
}

impl Table {
    /// The table that gives these words their own classes, unless it would be too large. The
    /// verdicts on the other words stay.
    pub fn with_exceptions(&self, examples: &Examples<'_>, words: &[usize]) -> Option<Self> {
        let marks = marks(examples, words);
        let arrive =
            |node: Option<StateId>, state| match node.map(|node| (node, marks[node.index()])) {
                None | Some((_, Mark::None)) => State::Free(state),
                Some((_, Mark::Decided(class))) => State::Decided(class),
                Some((node, _)) => State::Near(node, state),
            };
        let step = |state, symbol: usize| match state {
            State::Near(node, state) => arrive(
                examples
                    .tree
                    .child(node, gi_core::Symbol::from_index(symbol)),
                self.target(state, symbol),
            ),
            State::Decided(_) => state,
            State::Free(state) => State::Free(self.target(state, symbol)),
        };
        let verdict = |state| match state {
            State::Near(node, state) => match marks[node.index()] {
                Mark::End(class) => class,
                _ => self.verdicts[state as usize],
            },
            State::Decided(class) => class,
            State::Free(state) => self.verdicts[state as usize],
        };
        let initial = arrive(Some(StateId::new(0)), self.initial());
        Self::explore(
            self.symbols,
            MAX_ENTRIES / self.symbols.max(1),
            initial,
            step,
            verdict,
        )
    }
}

/// What each node of the prefix tree has to do with the exceptions.
fn marks(examples: &Examples<'_>, words: &[usize]) -> Vec<Mark> {
    let below = examples.sum_below(|_| 1);
    let mut marks = vec![Mark::None; below.len()];
    for word in words.iter().map(|&index| &examples.words[index]) {
        let mut symbols = word.symbols.iter();
        let path = std::iter::successors(Some(StateId::new(0)), |&node| {
            examples.tree.child(node, *symbols.next()?)
        });
        let mut alone = 0;
        for node in path {
            alone += usize::from(below[node.index()] == 1);
            let mark = &mut marks[node.index()];
            if alone > EXTRA_SYMBOLS {
                *mark = Mark::Decided(word.class);
                break;
            } else if node == word.end {
                *mark = Mark::End(word.class);
            } else if *mark == Mark::None {
                *mark = Mark::OnTheWay;
            }
        }
    }
    marks
}
