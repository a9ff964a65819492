//! Ways to improve on the best table, whichever method found it.

use gi_core::{Meter, Stop};

use super::settings::REVISION_STEPS;
use crate::labelled::examples::{Class, Examples};
use crate::labelled::patterns::{Induction, MAX_RULE_STATES};
use crate::labelled::recurrent::{self, Trainer};
use crate::labelled::support::explains;
use crate::labelled::table::{Fit, MAX_ENTRIES, Repairer, Table};

pub struct Reviser<'a> {
    pub examples: &'a Examples<'a>,
    pub meter: &'a Meter,
    pub seed: u64,
}

impl Reviser<'_> {
    /// Round 0 repairs `fit`. The next ones take turns: a network that starts from it, and patterns
    /// or a network for what it gets wrong.
    pub fn revise(
        &self,
        fit: &Fit,
        round: u32,
        trainer: &mut Trainer<'_>,
    ) -> Result<Option<Fit>, Stop> {
        match round {
            0 => self.repair(fit.table.clone()).map(Some),
            _ if round % 2 == 1 && !explains(fit.bits, self.examples.label_bits()) => Ok(None),
            1 => self.correct(fit, |part| {
                let mut induction = Induction::new(part, self.meter);
                let last_step = self.meter.spent() + REVISION_STEPS;
                while induction.advance()? && self.meter.spent() < last_step {}
                Ok(induction.fit())
            }),
            _ if round.is_multiple_of(2) => {
                let has_room = fit.table.state_count() < recurrent::MAX_STATES;
                has_room.then(|| trainer.grow(&fit.table)).transpose()
            }
            _ => self.correct(fit, |part| {
                Trainer::new(part, self.seed.wrapping_add(round.into()), self.meter)
                    .round(round as usize / 2 - 1, None)
            }),
        }
    }

    pub fn repair(&self, table: Table) -> Result<Fit, Stop> {
        let mut repairer = Repairer::new(self.examples, self.meter);
        let fit = repairer.repair(table, REVISION_STEPS);
        self.meter.spend(repairer.steps).and(fit)
    }

    /// Hands the verdict that `fit` gets wrong most often over to a second model, learned from just
    /// the words that have it. A language of two independent rules is easier one rule at a time.
    fn correct(
        &self,
        fit: &Fit,
        learn: impl FnOnce(&Examples<'_>) -> Result<Fit, Stop>,
    ) -> Result<Option<Fit>, Stop> {
        let mut mistakes = vec![0; self.examples.class_count()];
        for &index in &fit.mistakes {
            mistakes[fit
                .table
                .verdict(self.examples.words[index].symbols)
                .index()] += 1;
        }
        let worst = (0..mistakes.len())
            .max_by_key(|&class| mistakes[class])
            .filter(|&class| mistakes[class] > 0);
        let Some(worst) = worst.map(Class::new) else {
            return Ok(None);
        };
        let second = learn(
            &self
                .examples
                .filter(|word| fit.table.verdict(word.symbols) == worst),
        )?;
        let max_states = MAX_RULE_STATES.min(MAX_ENTRIES / fit.table.symbols.max(1));
        let product = fit
            .table
            .branch([Some((worst, &second.table)), None], max_states);
        let Some(table) = product.filter(|_| second.table.state_count() > 1) else {
            return Ok(None);
        };
        let both = Fit::new(
            table.minimize(),
            fit.model_bits + second.model_bits,
            self.examples,
        );
        let repaired = self.repair(both.table.clone())?;
        Ok(Some(if repaired.bits < both.bits {
            repaired
        } else {
            both
        }))
    }
}
