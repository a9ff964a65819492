//! Checking that a sample is characteristic.

use gi_core::{Budget, PrefixTree, Sample, StateId, Symbol};

use super::Kernel;
use crate::LatticeError;

/// Why a sample is not characteristic. Words are over the alphabet of [`Kernel::automaton`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Gap {
    /// The row with this index has a label that the language contradicts.
    WrongLabel(usize),
    /// Condition 1: this word of the kernel is in the language but is no positive row, or is
    /// outside it and starts no positive row.
    Uncovered(Vec<Symbol>),
    /// Condition 2: these words lead to different states, but no suffix makes one of them a
    /// positive row and the other a negative one.
    Unseparated {
        /// A short prefix.
        short_prefix: Vec<Symbol>,
        /// A word of the kernel.
        kernel_word: Vec<Symbol>,
    },
}

impl Kernel {
    /// The first thing that keeps `sample` from being characteristic (definition 3.4), or `None` if
    /// it is. Symbols match by name. A step of the budget is one pair of words.
    #[doc(alias = "is_characteristic")]
    pub fn first_gap(&self, sample: &Sample, budget: &Budget) -> Result<Option<Gap>, LatticeError> {
        let meter = budget.start();
        let mut verdicts = sample.rows().zip(self.dfa.classify(sample));
        if let Some(row) = verdicts.position(|(row, accepted)| row.label == Some(&!accepted)) {
            return Ok(Some(Gap::WrongLabel(row)));
        }
        let tree = PrefixTree::new(sample, |row| row.label.is_some());
        let mut labels = vec![None; tree.node_count()];
        for (node, row) in tree.row_ends() {
            labels[node.index()] = sample.row(row).and_then(|row| row.label.copied());
        }
        let mut starts_positive: Vec<bool> =
            labels.iter().map(|&label| label == Some(true)).collect();
        for node in tree.nodes().rev() {
            starts_positive[node.index()] |= tree
                .children(node)
                .any(|(_, child)| starts_positive[child.index()]);
        }
        let mut nodes = Vec::new();
        for (element, node) in self
            .nodes(sample, |node, symbol| tree.child(node, symbol))
            .into_iter()
            .enumerate()
        {
            let must_be_row = self.dfa.is_accepting(self.elements[element].state);
            let is_covered = |node: &StateId| {
                if must_be_row {
                    labels[node.index()] == Some(true)
                } else {
                    starts_positive[node.index()]
                }
            };
            let Some(node) = node.filter(is_covered) else {
                return Ok(Some(Gap::Uncovered(self.word(element))));
            };
            nodes.push(node);
        }
        for &short in &self.short {
            for other in (0..nodes.len())
                .filter(|&other| self.elements[other].state != self.elements[short].state)
            {
                meter.spend(1)?;
                if !conflict(&tree, &labels, nodes[short], nodes[other]) {
                    let short_prefix = self.word(short);
                    let kernel_word = self.word(other);
                    return Ok(Some(Gap::Unseparated {
                        short_prefix,
                        kernel_word,
                    }));
                }
            }
        }
        Ok(None)
    }
}

/// Whether some suffix leads from two nodes to opposite labels.
fn conflict(tree: &PrefixTree, labels: &[Option<bool>], a: StateId, b: StateId) -> bool {
    let mut pairs = std::collections::VecDeque::from([(a, b)]);
    while let Some((a, b)) = pairs.pop_front() {
        if labels[a.index()]
            .zip(labels[b.index()])
            .is_some_and(|(a, b)| a != b)
        {
            return true;
        }
        pairs.extend(
            tree.children(a)
                .filter_map(|(symbol, child)| Some((child, tree.child(b, symbol)?))),
        );
    }
    false
}
