//! A list of rules over features, and its description length.

use fixedbitset::FixedBitSet;

use super::examples::Examples;
use super::gain::{Goal, without};
use super::grow::{self, Literal};

/// What it costs to say that a list goes on.
const RULE_BITS: f64 = 2.0;

#[derive(Clone, Debug)]
pub(super) struct Clause {
    pub literals: Vec<Literal>,
    pub class: usize,
}

impl Clause {
    /// Those of `examples` for which it holds.
    pub fn covered(&self, examples: &FixedBitSet) -> FixedBitSet {
        let mut covered = examples.clone();
        self.literals
            .iter()
            .for_each(|literal| covered.intersect_with(&literal.covered));
        covered
    }
}

/// The examples that no clause takes get the most frequent of their classes.
#[derive(Clone, Debug)]
pub(super) struct List {
    pub clauses: Vec<Clause>,
    pub default: usize,
    pub errors: usize,
    /// The bits that describe the clauses, and the examples that they get wrong.
    pub bits: f64,
}

impl List {
    pub fn new(examples: &Examples, clauses: Vec<Clause>) -> Self {
        let mut left = examples.all();
        let mut right = 0;
        let mut bits = 0.0;
        for clause in &clauses {
            let covered = clause.covered(&left);
            right += covered.intersection_count(&examples.classes[clause.class]);
            left.difference_with(&covered);
            bits += RULE_BITS
                + ((examples.classes.len() - 1) as f64).log2()
                + grow::bits(&clause.literals);
        }
        let counts = examples
            .classes
            .iter()
            .map(|class| class.intersection_count(&left));
        let (default, count) = counts
            .enumerate()
            .rev()
            .max_by_key(|class| class.1)
            .unwrap_or_default();
        let errors = examples.rows.len() - right - count;
        Self {
            clauses,
            default,
            errors,
            bits: bits + examples.error_bits(errors),
        }
    }

    /// The examples that no clause before `position` takes.
    pub fn reaching(&self, examples: &Examples, position: usize) -> FixedBitSet {
        self.clauses[..position]
            .iter()
            .fold(examples.all(), |left, clause| {
                without(&left, &clause.covered(&left))
            })
    }

    /// The examples whose fate the clause at `position` decides: it alone gets the positives right,
    /// and the clauses after it get the negatives right.
    pub fn goal(&self, examples: &Examples, position: usize) -> Goal {
        let reaching = self.reaching(examples, position);
        let mut left = reaching.clone();
        let mut right = FixedBitSet::with_capacity(left.len());
        for clause in &self.clauses[position + 1..] {
            let covered = clause.covered(&left);
            right |= &covered & &examples.classes[clause.class];
            left.difference_with(&covered);
        }
        right |= &left & &examples.classes[self.default];
        let class = &examples.classes[self.clauses[position].class];
        Goal {
            positives: without(&(&reaching & class), &right),
            negatives: without(&right, class),
        }
    }

    /// What one more error would cost.
    pub fn bits_per_error(&self, examples: &Examples) -> f64 {
        examples.error_bits(self.errors + 1) - examples.error_bits(self.errors)
    }

    pub fn literals(&self) -> impl Iterator<Item = &Literal> {
        self.clauses.iter().flat_map(|clause| &clause.literals)
    }
}
