//! Computed relations as stored ones, for the learners that search clauses with the subsumption engine.
//!
//! Each mode of a predicate that Prolog computes is called on the values that a clause could give it,
//! and the answers become facts. Their values are the inputs of the next round. The facts are true but
//! may not be all, so a finished theory is always run by Prolog itself.

mod guess;
mod reach;
mod world;

use std::sync::Arc;

use gi_core::{Meter, Stop};

use self::world::World;
use super::warnings::Warnings;
use super::{Mode, ModeArg, Signature, Task};
use crate::prolog::Definition;
use crate::store::Pred;
use crate::syntax::{Builtin, Name};

/// Where examples have their own facts, so many of them show how a predicate is called.
const TRIAL_EXAMPLES: usize = 8;

/// A mode of a relation.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Access {
    pred: Pred,
    args: Vec<ModeArg>,
}

/// How a task's relations are reached.
#[derive(Debug)]
struct Plan {
    /// The types of the target's arguments.
    head: Vec<Name>,
    stored: Vec<Access>,
    computed: Vec<Access>,
    /// Predicates whose inputs are not declared, with their arguments if those are.
    unsettled: Vec<(Pred, Option<Vec<ModeArg>>)>,
    /// The modes that were found for them, each with the arguments that were declared.
    guessed: Vec<(Mode, Option<Vec<ModeArg>>)>,
    warnings: Warnings,
}

impl Plan {
    /// `None` if no clause can use a computed predicate.
    fn new(task: &Task) -> Option<Self> {
        let bias = &task.bias;
        let vocabulary = &task.vocabulary;
        let is_computed = |pred: Pred| {
            task.computed.contains(&pred) || task.program.definition(pred) == Definition::Library
        };
        let relation = |name: &Name, arity| {
            let pred = vocabulary.find_predicate(name, arity);
            pred.filter(|_| Builtin::named(name, arity).is_none())
        };
        let access = |mode: &Mode| {
            let pred = relation(&mode.predicate, mode.args.len())?;
            Some(Access {
                pred,
                args: mode.args.clone(),
            })
        };
        let mut computed = Vec::new();
        let mut unsettled = Vec::new();
        for own in bias
            .modes
            .iter()
            .filter_map(access)
            .filter(|own| is_computed(own.pred))
        {
            if own.args.iter().any(|arg| matches!(arg, ModeArg::Input(_))) {
                computed.push(own);
            } else {
                unsettled.push((own.pred, Some(own.args)));
            }
        }
        if bias.modes.is_empty() {
            let named = bias
                .predicates
                .iter()
                .filter_map(|(name, arity)| relation(name, *arity));
            let all = task
                .computed
                .iter()
                .copied()
                .filter(|_| bias.predicates.is_empty());
            let allowed = named.chain(all).filter(|&pred| is_computed(pred));
            unsettled.extend(allowed.map(|pred| (pred, None)));
        }
        if computed.is_empty() && unsettled.is_empty() {
            return None;
        }
        let Signature { head, modes, .. } = Signature::of(task);
        let positive = modes.iter().filter(|mode| !mode.negated).filter_map(access);
        Some(Self {
            head,
            stored: positive.filter(|own| !is_computed(own.pred)).collect(),
            computed,
            unsettled,
            guessed: Vec::new(),
            warnings: Warnings::default(),
        })
    }
}

impl Task {
    /// The task with facts for the computed relations that its bias allows. It is made once, within
    /// limits of its own; if the clock of `meter` stops it, the result is the task as it is.
    pub(crate) fn filled(&self, meter: &Arc<Meter>) -> &Self {
        if self.filled.0.get().is_none()
            && let Ok(filled) = self.fill(meter)
        {
            self.filled.0.get_or_init(|| filled.map(Box::new));
        }
        self.filled
            .0
            .get()
            .and_then(Option::as_deref)
            .unwrap_or(self)
    }

    /// The task's warnings, and those about predicates that a learner could not call.
    pub(crate) fn warnings_after_learning(&self) -> &[String] {
        let filled = self.filled.0.get().and_then(Option::as_deref);
        &filled.unwrap_or(self).warnings
    }

    fn fill(&self, meter: &Arc<Meter>) -> Result<Option<Self>, Stop> {
        let Some(mut plan) = Plan::new(self) else {
            return Ok(None);
        };
        let mut task = self.clone();
        let mut vocabulary = Arc::clone(&self.vocabulary);
        let mut fill = |program: &_, facts: &_, examples: &_, plan: &mut Plan| {
            let own = std::mem::take(&mut vocabulary);
            let mut world = World::new(program, own, facts, examples, plan, meter);
            world.share = examples.len() as f64 / self.examples.len() as f64;
            world.fill(plan)?;
            let (facts, grown) = world.finish();
            vocabulary = grown;
            Ok::<_, Stop>(facts)
        };
        if self.has_interpretations() {
            let own = self.examples.iter().enumerate();
            let own = own.filter_map(|(at, example)| Some((at, example, example.facts.as_ref()?)));
            for (_, example, facts) in own.clone().take(TRIAL_EXAMPLES) {
                if !plan.unsettled.is_empty() {
                    fill(
                        &self.program_of(example),
                        facts,
                        std::slice::from_ref(example),
                        &mut plan,
                    )?;
                }
            }
            let unsettled = std::mem::take(&mut plan.unsettled);
            for (at, example, facts) in own {
                let program = self.program_of(example);
                let mut filled = fill(&program, facts, std::slice::from_ref(example), &mut plan)?;
                filled.own.get_or_insert_with(|| Arc::clone(facts));
                task.examples[at].facts = Some(Arc::new(filled));
            }
            plan.unsettled = unsettled;
        } else {
            let filled = fill(
                &self.program,
                &self.background,
                &self.examples[..],
                &mut plan,
            )?;
            task.background = Arc::new(filled);
        }
        task.vocabulary = vocabulary;
        task.adopt(plan);
        task.filled.0.get_or_init(|| None);
        Ok(Some(task))
    }

    /// Takes over the modes that were found, and the warnings.
    fn adopt(&mut self, mut plan: Plan) {
        self.found_modes.clear();
        for (found, declared) in plan.guessed {
            let Some(declared) = declared else {
                self.found_modes.push(found);
                continue;
            };
            for mode in &mut self.bias.modes {
                if mode.predicate == found.predicate && mode.args == declared {
                    mode.args.clone_from(&found.args);
                }
            }
        }
        for (pred, _) in plan.unsettled {
            let name = self.vocabulary.indicator(pred);
            let warning = format!(
                "{name} gave no answers on the task's values, so no clause uses it; a mode can say which arguments it needs"
            );
            plan.warnings.push_like("unsettled", warning);
        }
        self.warnings.extend(plan.warnings.finish());
    }
}
