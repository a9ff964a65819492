//! What BRIG and GIG share: the part of a lattice that they move in, and the test of an element.

use gi_core::{Dfa, LimitError, Meter, Partition, Sample, StateId, Stop};
use gi_lattice::Lattice;

use super::search::{MAX_SEARCHED_STATES, SAME_LATTICE};

/// Some ten seconds of work.
pub const DEFAULT_STEPS: u64 = 1_500_000_000;

/// What folding and building a quotient cost for each transition, in steps: the time to read a symbol.
const STEPS_PER_TRANSITION: usize = 16;
/// Most incompatible quotients accept one of the first few negatives, so those are tried alone.
const FIRST_NEGATIVES: usize = 32;

pub struct Space<'a> {
    lattice: &'a Lattice,
    is_deterministic: bool,
    /// The first few negatives, and the rest.
    negatives: [Sample; 2],
    meter: &'a Meter,
}

impl<'a> Space<'a> {
    /// The deterministic elements if they are wanted and one is compatible, or else all.
    pub fn new(
        lattice: &'a Lattice,
        sample: &Sample,
        wants_deterministic: bool,
        meter: &'a Meter,
    ) -> Result<Self, LimitError> {
        LimitError::check(
            "the lattice to search",
            lattice.state_count(),
            MAX_SEARCHED_STATES,
            "states",
        )?;
        let negatives = sample.filter(|_, row| row.label == Some(&false)).distinct();
        let finest = lattice
            .deterministic_merge(&lattice.bottom())
            .expect(SAME_LATTICE);
        let is_deterministic = wants_deterministic
            && lattice
                .is_compatible(&finest, &negatives)
                .expect(SAME_LATTICE);
        let part = |is_first| {
            negatives
                .filter(|index, _| (index < FIRST_NEGATIVES) == is_first)
                .shrink_alphabet()
        };
        Ok(Self {
            lattice,
            is_deterministic,
            negatives: [true, false].map(part),
            meter,
        })
    }

    pub fn bottom(&self) -> Partition {
        self.close(self.lattice.bottom())
    }

    /// The finest element of the space that `partition` refines.
    pub fn close(&self, partition: Partition) -> Partition {
        if self.is_deterministic {
            self.lattice
                .deterministic_merge(&partition)
                .expect(SAME_LATTICE)
        } else {
            partition
        }
    }

    pub fn merge(&self, partition: &Partition, a: usize, b: usize) -> Partition {
        self.close(partition.merge_blocks(StateId::from_index(a), StateId::from_index(b)))
    }

    /// How many negatives the quotient accepts, or at least one of those if there are any.
    pub fn errors(&self, partition: &Partition) -> Result<usize, Stop> {
        self.meter
            .spend((STEPS_PER_TRANSITION * (1 + self.lattice.base().transition_count())) as u64)?;
        let nfa = self.lattice.quotient(partition).expect(SAME_LATTICE);
        let dfa = Dfa::try_from(nfa.clone());
        for negatives in self
            .negatives
            .iter()
            .filter(|negatives| !negatives.is_empty())
        {
            let (verdicts, steps_per_symbol) = match &dfa {
                Ok(dfa) => (dfa.classify(negatives), 1),
                Err(_) => (nfa.classify(negatives), STEPS_PER_TRANSITION),
            };
            self.meter
                .spend((steps_per_symbol * (negatives.symbol_count() + negatives.len())) as u64)?;
            if verdicts.contains(&true) {
                return Ok(verdicts.into_iter().filter(|&accepted| accepted).count());
            }
        }
        Ok(0)
    }
}
