//! Border sets (section 1.6).

use gi_core::{Budget, LimitError, Meter, Partition, PartitionError, Sample, Stop};

use super::Lattice;
use super::deterministic::DeterministicWalk;
use super::maximal::{self, MAX_BORDER_STATES};
use crate::LatticeError;

/// Up to this many states, a search has no step limit unless the caller sets one.
const ALWAYS_FINISHED_STATES: usize = 14;
/// Some five seconds of work.
const DEFAULT_STEPS: u64 = 500_000_000;
/// The most partitions in a border, times the states of each.
const MAX_BORDER_SIZE: usize = 1 << 26;
/// What building a quotient costs for each state, in steps: the time to read a symbol.
const STEPS_A_STATE: usize = 16;

/// A border set, or the part of it that was found within the budget.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Border {
    /// Its elements, deepest first, then in the order of `Ord`. Each one is in the border even if
    /// the search was cut short.
    pub partitions: Vec<Partition>,
    /// The steps that the search took.
    pub steps: u64,
    /// Why the search ended. The set is whole only if it finished.
    pub stop: Stop,
}

/// A border is taken against the negative rows of a sample, whose symbols match by name. It is
/// empty if the base accepts one of them.
impl Lattice {
    /// The border set: the compatible elements that have no compatible derivative (definitions
    /// 1.33 to 1.35).
    ///
    /// The search leaves a branch as soon as it accepts a negative, or has two blocks that nothing
    /// can keep apart any more, but it is exponential. A step is one symbol of a negative read by one
    /// automaton. Past 14 states, a budget without limits gets 500 million steps. It fails past
    /// [`MAX_BORDER_STATES`], or if the partitions found have 2²⁶ states in all.
    pub fn border(&self, sample: &Sample, budget: &Budget) -> Result<Border, LatticeError> {
        self.collect_border(sample, budget, |meter, found| {
            maximal::search(&self.base, sample, meter, found)
        })
    }

    /// The deterministic border (note 21): the compatible DFAs from which no other compatible DFA
    /// derives. It includes the DFAs of the [`border`](Self::border), and may have more: RPNI's
    /// result is always here, but not always there. Limits are the same.
    pub fn deterministic_border(
        &self,
        sample: &Sample,
        budget: &Budget,
    ) -> Result<Border, LatticeError> {
        let negatives = sample.filter(|_, row| row.label == Some(&false));
        let steps = (negatives.symbol_count() + STEPS_A_STATE * self.state_count()) as u64;
        self.collect_border(sample, budget, |meter, found| {
            let is_compatible = |partition: &Partition| self.is_compatible(partition, &negatives);
            let mut walk = DeterministicWalk::new(self);
            while !walk.is_over() {
                let element = walk.step(is_compatible)?;
                meter.spend(steps)?;
                let Some(element) = element else {
                    continue;
                };
                if !is_compatible(&element)? {
                    continue;
                }
                let mut is_maximal = true;
                for derivative in self.derivatives(&element)? {
                    meter.spend(steps)?;
                    if is_compatible(&self.deterministic_merge(&derivative)?)? {
                        is_maximal = false;
                        break;
                    }
                }
                if is_maximal {
                    found(element)?;
                }
            }
            Ok(())
        })
    }

    fn collect_border(
        &self,
        sample: &Sample,
        budget: &Budget,
        search: impl FnOnce(
            &Meter,
            &mut dyn FnMut(Partition) -> Result<(), LatticeError>,
        ) -> Result<(), LatticeError>,
    ) -> Result<Border, LatticeError> {
        let states = self.state_count();
        LimitError::check(
            "the lattice to enumerate",
            states,
            MAX_BORDER_STATES,
            "states",
        )?;
        let meter = if states > ALWAYS_FINISHED_STATES {
            budget.clone().or_steps(DEFAULT_STEPS).start()
        } else {
            budget.start()
        };
        let mut partitions = Vec::new();
        let mut found = |partition| {
            partitions.push(partition);
            meter.report("border elements", partitions.len() as u64, None);
            LimitError::check(
                "the border",
                partitions.len(),
                MAX_BORDER_SIZE / states.max(1),
                "partitions",
            )?;
            Ok(meter.spend((STEPS_A_STATE * states) as u64)?)
        };
        let outcome = if self.is_compatible(&self.bottom(), sample)? {
            search(&meter, &mut found)
        } else {
            Ok(())
        };
        let stop = match outcome {
            Err(LatticeError::Stopped(stop)) => stop,
            Err(error) => return Err(error),
            Ok(()) => Stop::Finished,
        };
        partitions.sort_by(|a, b| (a.block_count(), a).cmp(&(b.block_count(), b)));
        Ok(Border {
            partitions,
            steps: meter.spent(),
            stop,
        })
    }

    /// Whether `partition` is in the [`border`](Self::border). It tests one quotient for each pair
    /// of blocks, in a lattice of any size; [`is_in_border_within`](Self::is_in_border_within) takes
    /// a budget.
    pub fn is_in_border(
        &self,
        partition: &Partition,
        sample: &Sample,
    ) -> Result<bool, PartitionError> {
        self.is_maximal(partition, sample, Ok)
    }

    /// [`is_in_border`](Self::is_in_border) within a budget, of which a step is one pair of blocks.
    pub fn is_in_border_within(
        &self,
        partition: &Partition,
        sample: &Sample,
        budget: &Budget,
    ) -> Result<bool, LatticeError> {
        let meter = budget.start();
        self.is_maximal(partition, sample, |derivative| {
            meter.spend(1)?;
            Ok(derivative)
        })
    }

    /// Whether `partition` is in the [`deterministic_border`](Self::deterministic_border), likewise.
    pub fn is_in_deterministic_border(
        &self,
        partition: &Partition,
        sample: &Sample,
    ) -> Result<bool, PartitionError> {
        let close = |derivative| self.deterministic_merge(&derivative);
        Ok(self.is_deterministic(partition)? && self.is_maximal(partition, sample, close)?)
    }

    /// [`is_in_deterministic_border`](Self::is_in_deterministic_border) within a budget, of which a
    /// step is one pair of blocks.
    pub fn is_in_deterministic_border_within(
        &self,
        partition: &Partition,
        sample: &Sample,
        budget: &Budget,
    ) -> Result<bool, LatticeError> {
        let meter = budget.start();
        let close = |derivative| -> Result<_, LatticeError> {
            meter.spend(1)?;
            Ok(self.deterministic_merge(&derivative)?)
        };
        Ok(self.is_deterministic(partition)? && self.is_maximal(partition, sample, close)?)
    }

    /// Whether `partition` is compatible, and nothing that `close` makes of a derivative is.
    fn is_maximal<E: From<PartitionError>>(
        &self,
        partition: &Partition,
        sample: &Sample,
        close: impl Fn(Partition) -> Result<Partition, E>,
    ) -> Result<bool, E> {
        if !self.is_compatible(partition, sample)? {
            return Ok(false);
        }
        for derivative in self.derivatives(partition)? {
            if self.is_compatible(&close(derivative)?, sample)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
