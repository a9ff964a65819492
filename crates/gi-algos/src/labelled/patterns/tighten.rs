//! Makes rules as strict as the sample shows them to be.
//!
//! Labels alone cannot tell "contains aaa" from "contains aaaa" if no string has just three. But
//! under the first rule most positive strings would have just three, so their absence is evidence.
//! It is measured as the bits that the strings themselves take, if each is drawn from those of its
//! class and length. Random strings that reach a leaf stand in for the missing near misses: a test
//! that parts some of them from all the real ones is a boundary that the rules have missed.

use fixedbitset::FixedBitSet;
use gi_core::Stop;
use gi_core::internal::random;
use rand::RngExt;

use super::induction::Induction;
use super::judge::Goal;
use super::pattern::Dictionary;
use super::tree::{MAX_TESTS, TestId, Tree};
use crate::labelled::bits::{MIN_GAIN, adaptive_bits, entropy_bits};
use crate::labelled::examples::Class;
use crate::labelled::letters::Letter;
use crate::labelled::table::Table;

/// How many random strings stand beside the words of a leaf.
const DRAWS: usize = 512;
/// A leaf with fewer words shows no boundary.
const MIN_WORDS: usize = 3;
/// Letters are used about equally if knowing their frequencies saves less than this on each.
const MAX_SKEW_BITS: f64 = 0.1;
/// The chances of a table are kept for at most this many states times lengths.
const MAX_CHANCES: usize = 1 << 22;

/// A tree, with the bits for it and for the strings.
#[derive(Clone)]
pub struct Tightened {
    pub tree: Tree,
    bits: f64,
}

impl Induction<'_> {
    /// Improves `self.best.tree` in ways that make no word's verdict worse.
    pub fn tighten(&mut self) -> Result<(), Stop> {
        if !self.looks_drawn_at_random() {
            return Ok(());
        }
        let right = self.pool.right(&self.best.tree);
        let Some(mut best) = self.measure(self.best.tree.clone(), &right)? else {
            return Ok(());
        };
        let mut failed: Vec<FixedBitSet> = Vec::new();
        let mut round = 0;
        'search: while best.tree.tests().len() < MAX_TESTS {
            for (leaf, (class, mut words)) in self.pool.leaves(&best.tree).into_iter().enumerate() {
                words.intersect_with(&self.pool.classes[class.index()]);
                if words.count_ones(..) < MIN_WORDS || failed.contains(&words) {
                    continue;
                }
                round += 1;
                match self.bound_leaf(&best, leaf, class, &words, &right, round)? {
                    Some(better) => {
                        best = better;
                        self.adopt(&best.tree)?;
                        continue 'search;
                    }
                    None => failed.push(words),
                }
            }
            break;
        }
        Ok(())
    }

    /// Whether some class uses all letters about equally. In text, code or logs, most strings are
    /// missing for reasons that have nothing to do with the labels, and absence proves nothing.
    fn looks_drawn_at_random(&self) -> bool {
        let mut counts = vec![vec![0u32; self.letters.count()]; self.examples.class_count()];
        for (word, string) in self.examples.words.iter().zip(&self.strings) {
            for &letter in string {
                counts[word.class.index()][usize::from(letter)] += 1;
            }
        }
        let even_bits = (self.letters.count() as f64).log2() - MAX_SKEW_BITS;
        counts
            .iter()
            .any(|counts| adaptive_bits(counts) > even_bits * f64::from(counts.iter().sum::<u32>()))
    }

    /// The best tree with a new boundary round the `words` of a leaf, if it is better.
    fn bound_leaf(
        &mut self,
        best: &Tightened,
        leaf: usize,
        class: Class,
        words: &FixedBitSet,
        right: &FixedBitSet,
        round: u64,
    ) -> Result<Option<Tightened>, Stop> {
        let only_leaf = best
            .tree
            .map_leaves(|index, _| Tree::Leaf(Class::new((index == leaf).into())));
        let Some((table, columns)) = self.compile(&only_leaf)? else {
            return Ok(None);
        };
        let real: Vec<&[Letter]> = words.ones().map(|index| &self.strings[index][..]).collect();
        let lengths = (0..DRAWS).map(|draw| real[draw * real.len() / DRAWS].len());
        let Some(drawn) = draw(&table, &columns, lengths, round) else {
            return Ok(None);
        };
        let groups = [real, drawn.iter().map(Vec::as_slice).collect()];
        let (tests, _) =
            self.find_tests(&groups, &only_leaf.tests(), &best.tree, Goal::Boundary)?;

        let mut found: Option<Tightened> = None;
        for test in tests {
            let test = self.intern(test)?;
            let Some((inside, other)) = self.boundary(test, class, words) else {
                continue;
            };
            let mut sides = [Tree::Leaf(other), Tree::Leaf(other)];
            sides[usize::from(inside)] = Tree::Leaf(class);
            let bound = Tree::split(test, sides);
            let mut trees = vec![best.tree.map_leaves(|index, own| {
                if index == leaf {
                    bound.clone()
                } else {
                    Tree::Leaf(own)
                }
            })];
            for old in best.tree.tests() {
                let [failing, passing] = [false, true].map(|passes| best.tree.given(old, passes));
                trees.push(substitute(&best.tree, old, test, failing == passing));
                trees.push(substitute(&best.tree, old, test, failing != passing));
            }
            for tree in trees {
                let bar = found.as_ref().unwrap_or(best).bits - MIN_GAIN;
                found = self
                    .measure(tree, right)?
                    .filter(|trial| trial.bits < bar)
                    .or(found);
            }
        }
        found.map(|found| self.prune(found, right)).transpose()
    }

    /// The side of `test` that has all the `words`, and the class of the other side. The test must
    /// pay for itself on the real words too, or it could be a mere habit of all the strings.
    fn boundary(&self, test: TestId, class: Class, words: &FixedBitSet) -> Option<(bool, Class)> {
        let outside = self
            .pool
            .part(words, test)
            .iter()
            .position(FixedBitSet::is_clear)?;
        let mut rivals = self.pool.all_words();
        rivals.difference_with(&self.pool.classes[class.index()]);
        let sizes = self
            .pool
            .class_sizes(&self.pool.part(&rivals, test)[outside]);
        let other = (0..sizes.len()).rev().max_by_key(|&other| sizes[other])?;
        let [ours, theirs] = [words, &rivals].map(|words| words.count_ones(..) as u32);
        let gain = entropy_bits(&[ours, theirs])
            - entropy_bits(&[ours, theirs - sizes.iter().sum::<u32>()]);
        let cost = self.pool.tests[test.0].bits(&mut Dictionary::new(self.letters.count()));
        (gain > cost.min(f64::from(ours))).then_some((outside == 0, Class::new(other)))
    }

    /// Drops the nodes that no longer pay.
    fn prune(&self, mut best: Tightened, right: &FixedBitSet) -> Result<Tightened, Stop> {
        'search: loop {
            for tree in best.tree.prunings() {
                if let Some(better) = self
                    .measure(tree, right)?
                    .filter(|trial| trial.bits < best.bits - MIN_GAIN)
                {
                    best = better;
                    continue 'search;
                }
            }
            return Ok(best);
        }
    }

    /// The bits for `tree` and the strings of the `right` words, unless it gets one of those wrong.
    fn measure(&self, tree: Tree, right: &FixedBitSet) -> Result<Option<Tightened>, Stop> {
        if !right.is_subset(&self.pool.right(&tree)) {
            return Ok(None);
        }
        let Some((table, columns)) = self.compile(&tree)? else {
            return Ok(None);
        };
        let longest = self.strings.iter().map(Vec::len).max().unwrap_or(0);
        if longest.saturating_mul(table.state_count()) > MAX_CHANCES {
            return Ok(None);
        }
        self.meter
            .spend((longest * table.entries.len() / 2 + self.strings.len()) as u64)?;
        let shares = class_shares(&table, &columns, self.examples.class_count(), longest);
        let of_word = |index: usize| {
            shares[self.strings[index].len()][self.examples.words[index].class.index()]
        };
        let bits = self.pool.model_bits(&tree) + right.ones().map(of_word).sum::<f64>();
        Ok(Some(Tightened { tree, bits }))
    }
}

/// The tree with `new` asked in place of `old`, or its opposite if `flipped`.
fn substitute(tree: &Tree, old: TestId, new: TestId, flipped: bool) -> Tree {
    let Tree::Split(test, sides) = tree else {
        return tree.clone();
    };
    let mut sides = sides
        .each_ref()
        .map(|side| substitute(side, old, new, flipped));
    if *test == old && flipped {
        sides.reverse();
    }
    Tree::split(if *test == old { new } else { *test }, sides)
}

/// The chance that a random letter is of each class.
fn column_chances(columns: &[Vec<Letter>]) -> Vec<f64> {
    let letters: usize = columns.iter().map(Vec::len).sum();
    columns
        .iter()
        .map(|column| column.len() as f64 / letters as f64)
        .collect()
}

/// For each length and class, log₂ of the share of all strings that `table` puts there.
fn class_shares(
    table: &Table,
    columns: &[Vec<Letter>],
    classes: usize,
    longest: usize,
) -> Vec<Vec<f64>> {
    let chances = column_chances(columns);
    let mut at = vec![0.0; table.state_count()];
    at[table.initial() as usize] = 1.0;
    let mut shares = Vec::new();
    for _ in 0..=longest {
        let mut by_class = vec![f64::MIN_POSITIVE; classes];
        let mut next = vec![0.0; at.len()];
        for (state, &chance) in (0..).zip(&at) {
            by_class[table.verdicts[state as usize].index()] += chance;
            for (&to, share) in table.row(state).iter().zip(&chances) {
                next[to as usize] += chance * share;
            }
        }
        shares.push(by_class.into_iter().map(f64::log2).collect());
        at = next;
    }
    shares
}

/// For each length, a string drawn uniformly from those of that length whose verdict is positive.
fn draw(
    table: &Table,
    columns: &[Vec<Letter>],
    lengths: impl Iterator<Item = usize> + Clone,
    stream: u64,
) -> Option<Vec<Vec<Letter>>> {
    let longest = lengths.clone().max()?;
    if longest.saturating_mul(table.state_count()) > MAX_CHANCES {
        return None;
    }
    let chances = column_chances(columns);
    let weights = |ending: &'_ [f64], state: u32| -> Vec<f64> {
        table
            .row(state)
            .iter()
            .zip(&chances)
            .map(|(&to, chance)| chance * ending[to as usize])
            .collect()
    };
    // For each number of letters left, the chance of a positive verdict from each state.
    let mut ending: Vec<Vec<f64>> = vec![
        table
            .verdicts
            .iter()
            .map(|&verdict| f64::from(verdict == Class::POSITIVE))
            .collect(),
    ];
    for left in 0..longest {
        let states = 0..table.state_count() as u32;
        ending.push(
            states
                .map(|state| weights(&ending[left], state).iter().sum())
                .collect(),
        );
    }
    let mut rng = random::stream(0, stream);
    let mut draw_one = |length: usize| {
        let mut state = table.initial();
        let letters = (0..length).rev().map(|left| {
            let mut lot = rng.random::<f64>() * ending[left + 1][state as usize];
            let column = table
                .row(state)
                .iter()
                .zip(&chances)
                .position(|(&to, chance)| {
                    lot -= chance * ending[left][to as usize];
                    lot < 0.0
                })?;
            state = table.target(state, column);
            Some(columns[column][rng.random_range(0..columns[column].len())])
        });
        letters.collect::<Option<Vec<Letter>>>()
    };
    let drawn: Vec<Vec<Letter>> = lengths.filter_map(&mut draw_one).collect();
    (!drawn.is_empty()).then_some(drawn)
}
