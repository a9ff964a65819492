//! Finds tests and chooses among them, in turn.
//!
//! A beam search finds tests that part some subset of the words, and they go into a pool. From the
//! pool comes the tree with the shortest description. The tree then names the next subsets: the words
//! of a leaf that is still mixed, and the words whose verdicts hang on one test, which may have a
//! better or simpler form now that the other tests are known.

use fixedbitset::FixedBitSet;
use gi_core::{Meter, Stop};
use hashbrown::HashSet;

use super::compile::{Columns, Compiler};
use super::judge::{Goal, Hints, Judge};
use super::matcher::Matcher;
use super::pattern::{Pattern, Test};
use super::planes::Planes;
use super::tree::{Grown, Pool, TestId, Tree};
use super::{beam, checksum};
use crate::labelled::bits::entropy_bits;
use crate::labelled::examples::{Examples, MAX_LENGTH};
use crate::labelled::letters::{Letter, LetterSet, Letters, each_letter};
use crate::labelled::table::{Fit, Table};

/// A beam sees at most this many strings of a group, and about this many letters of them.
const MAX_GROUP_STRINGS: usize = 1024;
const MAX_GROUP_LETTERS: usize = 1 << 17;
/// Words whose labels cost less than this are too few to show a rule.
const MIN_TEST_BITS: f64 = 5.0;
/// It sees the largest of the groups, up to this many.
const MAX_GROUPS: usize = 8;
/// How many known tests a search for a new one starts from.
const LATEST_SEEDS: usize = 2;
/// Checksums are sought where no pattern saves this share of the labels' bits.
const OPAQUE: f64 = 0.05;

pub struct Induction<'a> {
    pub examples: &'a Examples<'a>,
    pub meter: &'a Meter,
    pub letters: Letters,
    /// The words, in letters.
    pub strings: Vec<Vec<Letter>>,
    pub pool: Pool<'a>,
    pub best: Grown,
    /// The automaton of the best tree, and the bits for that tree before it was tightened: the
    /// strings themselves pay for what tightening adds.
    table: Table,
    model_bits: f64,
    /// The subsets that have been searched, each with the tests that it started from.
    searched: HashSet<(Vec<FixedBitSet>, Vec<TestId>)>,
}

/// Groups of words to be parted, and the tests to start from.
struct Subset {
    groups: Vec<FixedBitSet>,
    seeds: Vec<TestId>,
}

impl<'a> Induction<'a> {
    pub fn new(examples: &'a Examples<'a>, meter: &'a Meter) -> Self {
        let letters = Letters::new(examples);
        let strings: Vec<Vec<Letter>> = examples
            .words
            .iter()
            .map(|word| letters.spell(word.symbols))
            .collect();
        let mut pool = Pool::new(examples, letters.count());
        let best = pool.grow(&[]);
        let majority = pool
            .leaves(&best.tree)
            .first()
            .map(|leaf| leaf.0)
            .unwrap_or_default();
        let table = Table::constant(examples.symbol_count(), majority);
        let model_bits = pool.model_bits(&best.tree);
        Self {
            examples,
            meter,
            letters,
            strings,
            pool,
            best,
            table,
            model_bits,
            searched: HashSet::new(),
        }
    }

    /// Searches one more subset. Says whether there was one.
    pub fn advance(&mut self) -> Result<bool, Stop> {
        let Some(subset) = self.next_subset() else {
            return Ok(false);
        };
        let strings_of =
            |group: &FixedBitSet| group.ones().map(|index| &self.strings[index][..]).collect();
        let mut groups: Vec<Vec<&[Letter]>> = subset
            .groups
            .iter()
            .filter(|group| !group.is_clear())
            .map(strings_of)
            .collect();
        groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
        groups.truncate(MAX_GROUPS);
        let (tests, score) =
            self.find_tests(&groups, &subset.seeds, &self.best.tree, Goal::Split)?;
        // Many languages have checksums by accident, which no person would take for their rules.
        let sizes: Vec<u32> = groups.iter().map(|group| group.len() as u32).collect();
        let is_opaque = subset.seeds.is_empty() && score < OPAQUE * entropy_bits(&sizes);
        let checksums = if is_opaque {
            checksum::find([&groups[0], &groups[1]], self.letters.count(), self.meter)?
        } else {
            Vec::new()
        };

        let first_new = self.pool.tests.len();
        for test in tests
            .into_iter()
            .chain(checksums.into_iter().map(Test::Checksum))
        {
            self.intern(test)?;
        }
        let grown = self.pool.select(self.best.clone(), first_new, self.meter)?;
        if grown.bits < self.best.bits && self.adopt(&grown.tree)? {
            self.model_bits = self.pool.model_bits(&grown.tree);
            self.best = grown;
        }
        Ok(true)
    }

    /// Makes `tree` the result, unless its automaton is too large.
    pub fn adopt(&mut self, tree: &Tree) -> Result<bool, Stop> {
        let Some((table, columns)) = self.compile(tree)? else {
            return Ok(false);
        };
        let mut column_of = vec![0; self.letters.count()];
        for (index, column) in columns.iter().enumerate() {
            for &letter in column.iter() {
                column_of[usize::from(letter)] = index;
            }
        }
        self.table = table
            .with_columns(&column_of)
            .with_columns(&self.letters.columns());
        self.best.tree = tree.clone();
        Ok(true)
    }

    /// The automaton of the best tree, measured as a table or as rules, whichever is shorter.
    pub fn fit(&self) -> Fit {
        let table_bits = self.table.bits(self.examples.class_count());
        Fit::new(
            self.table.clone(),
            self.model_bits.min(table_bits),
            self.examples,
        )
    }

    /// The table of `tree` over classes of letters, with those classes, unless it is too large.
    pub fn compile(&self, tree: &Tree) -> Result<Option<(Table, Columns)>, Stop> {
        let mut compiler = Compiler::new(
            &self.pool.tests,
            tree,
            self.letters.count(),
            self.examples.symbol_count(),
        );
        let table = compiler.compile(tree);
        self.meter.spend(compiler.steps)?;
        Ok(table.map(|table| (table, compiler.columns)))
    }

    fn next_subset(&mut self) -> Option<Subset> {
        let pool = &self.pool;
        let tree = &self.best.tree;
        let tests = tree.tests();
        let by_class =
            |words: &FixedBitSet| pool.classes.iter().map(|class| class & words).collect();
        let label_bits = |groups: &[FixedBitSet]| {
            entropy_bits(
                &groups
                    .iter()
                    .map(|group| group.count_ones(..) as u32)
                    .collect::<Vec<_>>(),
            )
        };
        let mut mixed: Vec<Subset> = pool
            .leaves(tree)
            .iter()
            .map(|leaf| Subset {
                groups: by_class(&leaf.1),
                seeds: Vec::new(),
            })
            .collect();
        mixed.sort_by(|a, b| label_bits(&b.groups).total_cmp(&label_bits(&a.groups)));
        let hanging = tests.iter().map(|&test| {
            let [failing, passing] =
                [false, true].map(|passes| pool.right(&tree.given(test, passes)));
            let only = |ours: &FixedBitSet, theirs: &FixedBitSet| ours & &(ours ^ theirs);
            Subset {
                groups: vec![only(&failing, &passing), only(&passing, &failing)],
                seeds: vec![test],
            }
        });
        let nodes = pool
            .nodes(tree)
            .into_iter()
            .filter(|node| node.0.leaf_count() > 2);
        let subtrees = nodes.map(|(node, words)| Subset {
            groups: by_class(&words),
            seeds: node.tests(),
        });
        let mut subsets = mixed
            .into_iter()
            .chain(hanging)
            .chain(subtrees)
            .filter(|subset| label_bits(&subset.groups) > MIN_TEST_BITS);
        subsets.find(|subset| {
            self.searched
                .insert((subset.groups.clone(), subset.seeds.clone()))
        })
    }

    /// Runs a beam on groups of strings. It may use the sets of letters that `tree` has.
    pub fn find_tests(
        &self,
        groups: &[Vec<&[Letter]>],
        seeds: &[TestId],
        tree: &Tree,
        goal: Goal,
    ) -> Result<(Vec<Test>, f64), Stop> {
        let picked = groups
            .iter()
            .enumerate()
            .flat_map(|(index, group)| thin(group).map(move |string| (string, index)));
        let strings: Vec<(&[Letter], usize)> = picked.collect();
        let planes = Planes::new(&strings, self.letters.count(), groups.len());
        self.meter.spend(
            strings
                .iter()
                .map(|string| string.0.len() as u64)
                .sum::<u64>()
                + (planes.height() * self.letters.count()) as u64,
        )?;

        let pattern_of = |test: &TestId| self.pool.tests[test.0].pattern();
        let known = tree.tests();
        let mut tiers: Vec<LetterSet> = known
            .iter()
            .filter_map(pattern_of)
            .map(|pattern| pattern.tier)
            .collect();
        tiers.retain(|tier| !tier.is_empty());
        tiers.dedup();
        // A test that is to be replaced must not make its own sets look free.
        let others: Vec<TestId> = known
            .into_iter()
            .filter(|test| !seeds.contains(test))
            .collect();
        let dictionary = self.pool.define(&others).1;
        let sets = [
            &dictionary.sets[..],
            &self.letters.kinds(self.examples.alphabet()),
        ]
        .concat();
        // Rules tend to come in families, so a search for a new one starts from the latest.
        let latest = if seeds.is_empty() {
            &others[others.len().saturating_sub(LATEST_SEEDS)..]
        } else {
            &[]
        };
        let seeds: Vec<Pattern> = seeds
            .iter()
            .chain(latest.iter().rev())
            .filter_map(pattern_of)
            .cloned()
            .collect();
        let hints = Hints {
            dictionary,
            sets,
            tiers,
        };
        beam::search(&Judge::new(&planes, hints, goal), &seeds, self.meter)
    }

    /// The id of `test`, which is put into the pool if it is new.
    pub fn intern(&mut self, test: Test) -> Result<TestId, Stop> {
        if let Some(known) = self.pool.find(&test) {
            return Ok(known);
        }
        let verdicts: Vec<bool> = match &test {
            Test::Checksum(checksum) => self
                .strings
                .iter()
                .map(|string| checksum.holds(string))
                .collect(),
            Test::Matches(pattern, count) => {
                let matcher = Matcher::new(pattern, *count, each_letter(self.letters.count()));
                self.strings
                    .iter()
                    .map(|string| matcher.holds(string))
                    .collect()
            }
        };
        let mut passing = FixedBitSet::with_capacity(verdicts.len());
        passing.extend((0..verdicts.len()).filter(|&index| verdicts[index]));
        self.meter
            .spend((verdicts.len() + self.examples.length / 3) as u64)?;
        Ok(self.pool.add(test, passing))
    }
}

/// As many of the strings as a beam may see, evenly spaced.
fn thin<'s>(strings: &[&'s [Letter]]) -> impl Iterator<Item = &'s [Letter]> {
    let letters: usize = strings.iter().map(|string| string.len()).sum();
    let affordable = (strings.len() * MAX_GROUP_LETTERS).div_ceil(letters.max(1));
    let kept = strings.len().min(MAX_GROUP_STRINGS).min(affordable);
    (0..kept)
        .map(move |index| strings[index * strings.len() / kept])
        .filter(|string| string.len() <= MAX_LENGTH)
}
