//! Aleph's modes and determinations, once the target and the background are known.

use std::sync::Arc;

use gi_core::Budget;

use super::comparisons::with_comparisons;
use super::{Mode, ModeArg, TaskBuilder};
use crate::prolog::{Definition, Machine};
use crate::solve::Gauge;
use crate::store::Pred;
use crate::syntax::{Builtin, Float, Literal, Name, Term};

/// Numbers on which a user's `gteq` or `lteq` is tried.
const TRIAL_NUMBERS: [i64; 5] = [-3, 0, 1, 2, 1000];
const TRIAL_STEPS: u64 = 10_000;

impl TaskBuilder {
    pub(super) fn settle_modes(&mut self, target: Pred) {
        let target = self.vocabulary.signature(target).clone();
        let is_target = |mode: &&Mode| (&mode.predicate, mode.args.len()) == (&target.0, target.1);
        if let Some(mode) = self.head_modes.iter().find(is_target) {
            self.bias.head = mode
                .args
                .iter()
                .map(|arg| ModeArg::kind(arg).cloned().unwrap_or_default())
                .collect();
            self.settle_head(&target);
        }
        let mut determined: Vec<_> = self
            .determinations
            .iter()
            .filter(|(head, _)| *head == target)
            .map(|(_, body)| body.clone())
            .collect();
        for name in ["gteq", "lteq"] {
            if let Some(comparison) = self.as_comparison(name) {
                let modes = self
                    .bias
                    .modes
                    .iter_mut()
                    .map(|mode| (&mut mode.predicate, mode.args.len()));
                let named = modes.chain(determined.iter_mut().map(|(name, arity)| (name, *arity)));
                for (own, _) in named.filter(|(own, arity)| (&***own, *arity) == (name, 2)) {
                    *own = comparison.clone();
                }
            }
        }
        if !determined.is_empty() {
            self.apply_determinations(determined);
        }
        self.warn_of_undefined();
    }

    /// The outputs and constants of the head: the arguments that all the target's modes agree on.
    fn settle_head(&mut self, (name, arity): &(Name, usize)) {
        let own = |mode: &&Mode| mode.predicate == *name && mode.args.len() == *arity;
        let modes = &self.bias.modes;
        let is_unused = |kind: &Name| {
            let mut args = modes
                .iter()
                .filter(|mode| !own(mode))
                .flat_map(|mode| &mode.args);
            !modes.is_empty() && args.all(|arg| arg.kind() != Some(kind))
        };
        for at in 0..*arity {
            let args = || {
                self.head_modes
                    .iter()
                    .filter(own)
                    .map(|mode| &mode.args[at])
            };
            let is_constant = |arg: &ModeArg| match arg {
                ModeArg::Constant(_) | ModeArg::Fixed(_) => true,
                // Only a constant can give it a value.
                ModeArg::Output(kind) => is_unused(kind),
                ModeArg::Input(_) => false,
            };
            if args().all(is_constant) {
                self.bias.constants.push(at);
            } else if args().all(|arg| matches!(arg, ModeArg::Output(_))) {
                self.bias.outputs.push(at);
            }
        }
    }

    fn apply_determinations(&mut self, determined: Vec<(Name, usize)>) {
        let is_negation = |name: &Name| matches!(&**name, "not" | "\\+");
        let negation = determined.iter().any(|(name, _)| is_negation(name));
        let indicator = |mode: &Mode| self.declared_predicate(mode);
        let is_determined =
            |mode: &&Mode| mode.negated && negation || determined.contains(&indicator(mode));
        let declared: Vec<_> = self.bias.modes.iter().map(indicator).collect();
        self.bias.modes = self
            .bias
            .modes
            .iter()
            .filter(is_determined)
            .cloned()
            .collect();
        for wanted in determined.iter().filter(|(name, _)| !is_negation(name)) {
            if !declared.is_empty() && !declared.contains(wanted) {
                let name = Term::Atom(wanted.0.clone());
                let warning = format!(
                    "{name}/{} has a determination but no mode, so no clause can use it",
                    wanted.1
                );
                self.warnings.push_like("no mode", warning);
            }
        }
        self.bias.predicates = determined;
    }

    /// Popper's reader says this in its own terms, and leaves no head mode.
    fn warn_of_undefined(&mut self) {
        if self.head_modes.is_empty() {
            return;
        }
        for mode in &self.bias.modes {
            let pred = self.vocabulary.predicate(&mode.predicate, mode.args.len());
            if self.program.definition(pred) == Definition::Missing {
                let name = self.vocabulary.indicator(pred);
                let warning = format!("{name} has a mode, but the background does not define it");
                self.warnings.push_like("undefined mode", warning);
            }
        }
    }

    /// The comparison that `name/2` is: one that is not defined, or one that rules make act like it.
    fn as_comparison(&mut self, name: &str) -> Option<Name> {
        let pred = self.vocabulary.find_predicate(name, 2);
        let symbol = with_comparisons(Literal::new(name, [Term::Int(0), Term::Int(0)])).predicate;
        let Some(Builtin::Compare(comparison)) = Builtin::named(&symbol, 2) else {
            return None;
        };
        let Some(pred) = pred.filter(|&pred| self.program.definition(pred) != Definition::Library)
        else {
            return Some(symbol);
        };
        let vocabulary = Arc::new(std::mem::take(&mut self.vocabulary));
        let mut machine = Machine::new(
            &self.program,
            vocabulary,
            Gauge::start(&Budget::steps(TRIAL_STEPS)),
        );
        let as_float =
            |number: i64| Float::new(number as f64).map_or(Term::Int(number), Term::Float);
        let kinds: [fn(i64) -> Term; 2] = [Term::Int, as_float];
        let acts_alike = kinds.into_iter().any(|term| {
            let pairs = TRIAL_NUMBERS.map(|left| TRIAL_NUMBERS.map(|right| [left, right]));
            pairs.as_flattened().iter().all(|pair| {
                let args = machine.vocabulary_mut().intern_all(&pair.map(term));
                machine.holds(pred, &args) == Ok(comparison.holds(pair[0].cmp(&pair[1])))
            })
        });
        self.vocabulary = Arc::unwrap_or_clone(machine.into_vocabulary());
        acts_alike.then_some(symbol)
    }
}
