//! One random example, and the paper's repairs to it.

use gi_core::internal::random;
use rand::seq::{SliceRandom, index};
use rand::{Rng, RngExt};

use super::{GenerateError, RandomModel};
use crate::query::{MAX_SLOTS, Plan};
use crate::solve::{FirstSolution, Solver};
use crate::store::{Database, Pred, Relation, Value, Word, with_matrices};
use crate::syntax::Interpretation;

/// Swaps that an example may get for each of its facts before the repair is given up.
const SWAPS_PER_FACT: u64 = 400;
const MAX_SWAPS: u64 = 1_000_000;

/// An example whose relations can be changed. The pair (a, b) is the cell a·L + b.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    model: RandomModel,
    /// Each relation's cells, in increasing order.
    relations: Vec<Vec<usize>>,
}

impl RandomModel {
    /// A random example, independent of the concept with the same seed.
    pub fn example(self, seed: u64) -> Interpretation {
        Draft::draw(self, &mut random::stream(seed, 1))
            .database()
            .to_interpretation(&self.vocabulary())
    }
}

impl Draft {
    pub(crate) fn draw(model: RandomModel, rng: &mut impl Rng) -> Self {
        let relations =
            (0..model.literals).map(|_| sorted_sample(model.constants.pow(2), model.tuples, rng));
        Self {
            model,
            relations: relations.collect(),
        }
    }

    /// The example, for the vocabulary of its model.
    pub(crate) fn database(&self) -> Database {
        let side = self.model.constants;
        let relation = |cells: &Vec<usize>| {
            let mut values = Vec::with_capacity(2 * cells.len());
            cells.iter().for_each(|cell| {
                values.extend([Value((cell / side) as u32), Value((cell % side) as u32)])
            });
            Relation::new(2, values)
        };
        let mut database =
            Database::of_relations((0..).map(Pred).zip(self.relations.iter().map(relation)));
        database.head = Some((Pred(self.model.literals as u32), Default::default()));
        database
    }

    /// Gives the concept a model: draws a substitution, and swaps its tuples in for random ones.
    pub(super) fn plant(&mut self, pairs: &[[usize; 2]], rng: &mut impl Rng) {
        let side = self.model.constants;
        let values: Vec<_> = (0..self.model.variables)
            .map(|_| rng.random_range(0..side))
            .collect();
        for (cells, &[first, second]) in self.relations.iter_mut().zip(pairs) {
            let cell = values[first] * side + values[second];
            if cells.binary_search(&cell).is_err() {
                let replaced = cells[rng.random_range(0..cells.len())];
                swap(cells, replaced, cell);
            }
        }
    }

    /// Leaves the concept no model: while it has one, swaps one of its tuples for an absent one.
    pub(super) fn break_models(
        &mut self,
        pairs: &[[usize; 2]],
        plan: &Plan,
        solver: &mut Solver<'_>,
        rng: &mut impl Rng,
    ) -> Result<(), GenerateError> {
        let RandomModel {
            literals,
            tuples,
            constants: side,
            ..
        } = self.model;
        let limit = if tuples == side * side {
            0
        } else {
            MAX_SWAPS.min(SWAPS_PER_FACT * (literals * tuples) as u64)
        };
        // Thousands of swaps are common, so bit matrices are kept up to date, not built anew.
        let database = self.database();
        let mut dense = plan.parts[0].network.as_ref().zip(
            database
                .unbiased_bits()
                .filter(|bits| bits.constants.len() == side),
        );
        let mut values = vec![0; self.model.variables];
        for swaps in 0..=limit {
            let found = if let Some((network, bits)) = &dense {
                let mut first = FirstSolution([0; MAX_SLOTS]);
                solver.gauge.begin()?;
                let found = solver.dense.search(
                    network,
                    (&database, bits),
                    &[],
                    &mut solver.gauge,
                    &mut first,
                )?;
                for (var, local) in network
                    .graph
                    .slots
                    .iter()
                    .filter_map(|slot| slot.var())
                    .zip(first.0)
                {
                    values[var.index()] = bits.constants[usize::from(local)].0 as usize;
                }
                found
            } else {
                solver.gauge.meter().check()?;
                let found = solver.exists(plan, &self.database(), &[])?;
                values
                    .iter_mut()
                    .zip(solver.witness())
                    .for_each(|(value, witness)| *value = witness.0 as usize);
                found
            };
            if !found {
                if swaps > 0 {
                    self.shuffle_constants(rng);
                }
                return Ok(());
            }
            if swaps == limit {
                break;
            }
            let literal = rng.random_range(0..literals);
            let cells = &mut self.relations[literal];
            let [first, second] = pairs[literal];
            let old = values[first] * side + values[second];
            let new = absent(cells, side * side, rng);
            swap(cells, old, new);
            if let Some((_, bits)) = &mut dense {
                for (cell, present) in [(old, false), (new, true)] {
                    let [a, b] = [cell / side, cell % side]
                        .map(|value| bits.locals[&Value(value as u32)].into());
                    with_matrices!(&mut bits.matrices, matrices => matrices.set(literal, a, b, present));
                }
            }
        }
        Err(GenerateError::NoNegatives { swaps: limit })
    }

    /// The search finds models among the first constants, so a learner could tell a repaired
    /// example by their names.
    fn shuffle_constants(&mut self, rng: &mut impl Rng) {
        let side = self.model.constants;
        let mut names: Vec<usize> = (0..side).collect();
        names.shuffle(rng);
        for cells in &mut self.relations {
            cells
                .iter_mut()
                .for_each(|cell| *cell = names[*cell / side] * side + names[*cell % side]);
            cells.sort_unstable();
        }
    }
}

fn swap(cells: &mut Vec<usize>, old: usize, new: usize) {
    cells.remove(cells.partition_point(|&cell| cell < old));
    cells.insert(cells.partition_point(|&cell| cell < new), new);
}

/// A uniform number below `bound` that is not in `cells`.
fn absent(cells: &[usize], bound: usize, rng: &mut impl Rng) -> usize {
    loop {
        let cell = rng.random_range(0..bound);
        if cells.binary_search(&cell).is_err() {
            return cell;
        }
    }
}

/// `count` distinct numbers below `bound`, drawn uniformly, in increasing order.
fn sorted_sample(bound: usize, count: usize, rng: &mut impl Rng) -> Vec<usize> {
    if bound / 64 > count {
        let mut cells = index::sample(rng, bound, count).into_vec();
        cells.sort_unstable();
        return cells;
    }
    // Floyd's algorithm, on a bit set that does the sorting.
    let mut taken = vec![0u64; bound.div_ceil(64)];
    for top in bound - count..bound {
        let cell = rng.random_range(0..=top);
        let cell = if taken[cell / 64] >> (cell % 64) & 1 == 0 {
            cell
        } else {
            top
        };
        taken[cell / 64] |= 1 << (cell % 64);
    }
    let mut cells = Vec::with_capacity(count);
    for (at, word) in taken.into_iter().enumerate() {
        cells.extend(word.members().map(|bit| 64 * at + bit));
    }
    cells
}
