//! A decision tree over tests, and the choice of its tests from a pool.

use fixedbitset::FixedBitSet;
use gi_core::{Meter, Stop};

use super::pattern::{Dictionary, Test};
use crate::labelled::bits::{MIN_GAIN, adaptive_bits, entropy_bits};
use crate::labelled::examples::{Class, Examples};

/// The most tests in a tree.
pub const MAX_TESTS: usize = 32;
/// The bits that say whether a node is a leaf.
const NODE_BITS: f64 = 1.0;
/// The words of bits that are counted in a step, and the steps for a test at a node.
const WORDS_PER_STEP: usize = 4;
const STEPS_PER_SPLIT: u64 = 30;

/// A test of the pool, by its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TestId(pub usize);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tree {
    Leaf(Class),
    /// The subtree for the strings that fail a test, and for those that pass it.
    Split(TestId, Box<[Tree; 2]>),
}

impl Tree {
    /// Its tests, each once, in order of their ids.
    pub fn tests(&self) -> Vec<TestId> {
        let Self::Split(test, sides) = self else {
            return Vec::new();
        };
        let mut tests = [vec![*test], sides[0].tests(), sides[1].tests()].concat();
        tests.sort_unstable();
        tests.dedup();
        tests
    }

    pub fn leaf_count(&self) -> usize {
        match self {
            Self::Leaf(_) => 1,
            Self::Split(_, sides) => sides.iter().map(Self::leaf_count).sum(),
        }
    }

    /// The tree with each leaf, numbered from the failing side on, replaced.
    pub fn map_leaves(&self, replace: impl Fn(usize, Class) -> Self + Copy) -> Self {
        self.map_leaves_from(0, replace)
    }

    fn map_leaves_from(&self, first: usize, replace: impl Fn(usize, Class) -> Self + Copy) -> Self {
        match self {
            Self::Leaf(class) => replace(first, *class),
            Self::Split(test, sides) => {
                let failing = sides[0].map_leaves_from(first, replace);
                let passing = sides[1].map_leaves_from(first + sides[0].leaf_count(), replace);
                Self::split(*test, [failing, passing])
            }
        }
    }

    /// A split, unless both sides are the same.
    pub fn split(test: TestId, sides: [Self; 2]) -> Self {
        let [failing, passing] = sides;
        if failing == passing {
            passing
        } else {
            Self::Split(test, Box::new([failing, passing]))
        }
    }

    /// The tree for the strings on which `test` has this outcome.
    pub fn given(&self, test: TestId, passes: bool) -> Self {
        match self {
            Self::Leaf(_) => self.clone(),
            Self::Split(own, sides) if *own == test => {
                sides[usize::from(passes)].given(test, passes)
            }
            Self::Split(own, sides) => {
                Self::split(*own, sides.each_ref().map(|side| side.given(test, passes)))
            }
        }
    }

    /// The trees in which one node has given way to one of its sides.
    pub fn prunings(&self) -> Vec<Self> {
        let Self::Split(test, sides) = self else {
            return Vec::new();
        };
        let [failing, passing] = &**sides;
        let mut trees = sides.to_vec();
        trees.extend(
            failing
                .prunings()
                .into_iter()
                .map(|side| Self::split(*test, [side, passing.clone()])),
        );
        trees.extend(
            passing
                .prunings()
                .into_iter()
                .map(|side| Self::split(*test, [failing.clone(), side])),
        );
        trees
    }
}

/// The tests that have been found, each with the words that pass it.
pub struct Pool<'a> {
    examples: &'a Examples<'a>,
    pub tests: Vec<Test>,
    passing: Vec<FixedBitSet>,
    /// The words of each class.
    pub classes: Vec<FixedBitSet>,
    letters: usize,
    steps: u64,
}

/// A tree, with the bits for it and for the labels.
#[derive(Clone, Debug)]
pub struct Grown {
    pub tree: Tree,
    pub bits: f64,
}

impl<'a> Pool<'a> {
    pub fn new(examples: &'a Examples<'a>, letters: usize) -> Self {
        let mut classes =
            vec![FixedBitSet::with_capacity(examples.words.len()); examples.class_count()];
        for (index, word) in examples.words.iter().enumerate() {
            classes[word.class.index()].insert(index);
        }
        Self {
            examples,
            tests: Vec::new(),
            passing: Vec::new(),
            classes,
            letters,
            steps: 0,
        }
    }

    pub fn find(&self, test: &Test) -> Option<TestId> {
        self.tests
            .iter()
            .position(|known| known == test)
            .map(TestId)
    }

    pub fn add(&mut self, test: Test, passing: FixedBitSet) -> TestId {
        self.tests.push(test);
        self.passing.push(passing);
        TestId(self.tests.len() - 1)
    }

    pub fn all_words(&self) -> FixedBitSet {
        let mut all = FixedBitSet::with_capacity(self.classes[0].len());
        all.insert_range(..);
        all
    }

    /// Those of `words` that fail a test, and those that pass it.
    pub fn part(&self, words: &FixedBitSet, test: TestId) -> [FixedBitSet; 2] {
        let [mut failing, mut passing] = [words.clone(), words.clone()];
        failing.difference_with(&self.passing[test.0]);
        passing.intersect_with(&self.passing[test.0]);
        [failing, passing]
    }

    /// How many of `words` each class has.
    pub fn class_sizes(&self, words: &FixedBitSet) -> Vec<u32> {
        self.classes
            .iter()
            .map(|class| class.intersection_count(words) as u32)
            .collect()
    }

    /// Each node of `tree`, with the words that reach it. The leaves come in their order.
    pub fn nodes<'t>(&self, tree: &'t Tree) -> Vec<(&'t Tree, FixedBitSet)> {
        let mut nodes = Vec::new();
        let mut waiting = vec![(tree, self.all_words())];
        while let Some((node, words)) = waiting.pop() {
            if let Tree::Split(test, sides) = node {
                waiting.extend(sides.iter().zip(self.part(&words, *test)).rev());
            }
            nodes.push((node, words));
        }
        nodes
    }

    /// The class of each leaf, with the words that reach it.
    pub fn leaves(&self, tree: &Tree) -> Vec<(Class, FixedBitSet)> {
        let leaf = |(node, words): (&Tree, FixedBitSet)| match node {
            Tree::Leaf(class) => Some((*class, words)),
            Tree::Split(..) => None,
        };
        self.nodes(tree).into_iter().filter_map(leaf).collect()
    }

    /// The words that `tree` gets right.
    pub fn right(&self, tree: &Tree) -> FixedBitSet {
        let mut right = FixedBitSet::with_capacity(self.classes[0].len());
        for (class, mut words) in self.leaves(tree) {
            words.intersect_with(&self.classes[class.index()]);
            right.union_with(&words);
        }
        right
    }

    /// The bits for some tests, and the sets that they define.
    pub fn define(&self, tests: &[TestId]) -> (f64, Dictionary) {
        let mut dictionary = Dictionary::new(self.letters);
        (
            tests
                .iter()
                .map(|test| self.tests[test.0].bits(&mut dictionary))
                .sum(),
            dictionary,
        )
    }

    /// The bits for a tree, with its tests and verdicts.
    pub fn model_bits(&self, tree: &Tree) -> f64 {
        let tests = tree.tests();
        let verdict_bits = (self.classes.len() as f64).log2();
        self.shape_bits(tree, &tests) + tree.leaf_count() as f64 * verdict_bits
    }

    fn shape_bits(&self, tree: &Tree, tests: &[TestId]) -> f64 {
        let splits = tree.leaf_count() - 1;
        // A test is written down where it is first used, and named after that.
        let names = (splits - tests.len()) as f64 * (tests.len() as f64 + 1.0).log2();
        self.define(tests).0 + (2 * splits + 1) as f64 * NODE_BITS + names
    }

    /// The best tree over some of these tests that greedy growth finds.
    pub fn grow(&mut self, tests: &[TestId]) -> Grown {
        let split_bits = 2.0 * NODE_BITS + (tests.len() as f64 + 1.0).log2();
        let (tree, bits) = self.grow_on(&self.classes.clone(), tests, split_bits, true);
        let splits = tree.leaf_count() - 1;
        let label_bits = bits - splits as f64 * split_bits;
        let exception_bits = self
            .examples
            .exception_bits(self.right(&tree).count_zeroes(..));
        Grown {
            bits: self.shape_bits(&tree, &tree.tests()) + label_bits + exception_bits,
            tree,
        }
    }

    /// `words` has a set for each class. A split that does not pay is taken on trust if `may_wait`.
    fn grow_on(
        &mut self,
        words: &[FixedBitSet],
        tests: &[TestId],
        split_bits: f64,
        may_wait: bool,
    ) -> (Tree, f64) {
        let sizes: Vec<u32> = words
            .iter()
            .map(|class| class.count_ones(..) as u32)
            .collect();
        let majority = (0..sizes.len())
            .rev()
            .max_by_key(|&class| sizes[class])
            .unwrap_or(0);
        let leaf = (Tree::Leaf(Class::new(majority)), adaptive_bits(&sizes));
        let unsplit = entropy_bits(&sizes);
        if unsplit <= split_bits {
            return leaf;
        }
        let per_test =
            STEPS_PER_SPLIT + (words.len() * words[0].as_slice().len() / WORDS_PER_STEP) as u64;
        self.steps += (tests.len() as u64 + 6) * per_test;
        let mut passed = vec![0; sizes.len()];
        let mut failed = vec![0; sizes.len()];
        let splits = tests.iter().filter_map(|&test| {
            for (class, words) in words.iter().enumerate() {
                passed[class] = count_both(words.as_slice(), self.passing[test.0].as_slice());
                failed[class] = sizes[class] - passed[class];
            }
            (passed != sizes && failed != sizes)
                .then(|| (entropy_bits(&passed) + entropy_bits(&failed), test))
        });
        let Some((bits, test)) = splits.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return leaf;
        };
        let pays = bits + split_bits < unsplit;
        if !pays && !may_wait {
            return leaf;
        }
        let (failing, passing): (Vec<_>, Vec<_>) = words
            .iter()
            .map(|class| self.part(class, test).into())
            .unzip();
        let (failing, failing_bits) = self.grow_on(&failing, tests, split_bits, pays);
        let (passing, passing_bits) = self.grow_on(&passing, tests, split_bits, pays);
        let bits = split_bits + failing_bits + passing_bits;
        if bits < leaf.1 {
            (Tree::Split(test, Box::new([failing, passing])), bits)
        } else {
            leaf
        }
    }

    /// Improves on `best` by adding, exchanging and dropping tests, with those from `first_new` on
    /// tried first. It tries the rest only if one of those gains.
    pub fn select(
        &mut self,
        mut best: Grown,
        first_new: usize,
        meter: &Meter,
    ) -> Result<Grown, Stop> {
        let mut candidates = first_new..self.tests.len();
        loop {
            let chosen = best.tree.tests();
            let without =
                |dropped: TestId| chosen.iter().copied().filter(move |&test| test != dropped);
            let mut trials: Vec<Vec<TestId>> = chosen
                .iter()
                .map(|&dropped| without(dropped).collect())
                .collect();
            for test in candidates.map(TestId).filter(|test| !chosen.contains(test)) {
                if chosen.len() < MAX_TESTS {
                    trials.push(
                        std::iter::once(test)
                            .chain(chosen.iter().copied())
                            .collect(),
                    );
                }
                trials.extend(
                    chosen
                        .iter()
                        .map(|&dropped| without(dropped).chain([test]).collect()),
                );
            }
            let before = best.bits;
            for tests in trials {
                let grown = self.grow(&tests);
                meter.spend(std::mem::take(&mut self.steps))?;
                if grown.bits < best.bits - MIN_GAIN {
                    best = grown;
                }
            }
            if best.bits == before {
                return Ok(best);
            }
            candidates = 0..self.tests.len();
        }
    }
}

crate::simd::kernels! {
    fn count_both(ours: &[fixedbitset::Block], theirs: &[fixedbitset::Block]) -> u32 {
        ours.iter().zip(theirs).map(|(ours, theirs)| (ours & theirs).count_ones()).sum()
    }
}
