//! The literals that FOIL allows in a body.

use std::collections::BTreeSet;

use super::Reader;
use crate::store::Pred;
use crate::syntax::{Literal, Name};
use crate::task::templates::parameter;
use crate::task::{Mode, ModeArg};

impl Reader<'_, '_> {
    /// The other groups that share a constant with this type.
    fn compatible(&self, column: usize) -> BTreeSet<Name> {
        let own = &self.types[column];
        let others = self.types.iter().filter(|other| other.group != own.group);
        let compatible = others.filter(|other| other.overlaps(own));
        compatible.map(|other| other.group.clone()).collect()
    }

    /// Adds a relation's mode, and those that take a variable of a compatible type in one place.
    pub(super) fn add_mode(&mut self, mode: Mode, columns: &[usize]) {
        self.builder.bias.modes.push(mode.clone());
        for (at, &column) in columns.iter().enumerate() {
            for other in self.compatible(column) {
                let mut mode = mode.clone();
                mode.args[at] = ModeArg::Input(other);
                self.builder.bias.modes.push(mode);
            }
        }
    }

    /// FOIL's own literals: equality, theory constants, thresholds, and the negation of each.
    pub(super) fn add_literals(&mut self, target: Pred) {
        let mut comparisons = Vec::new();
        for (column, kind) in self.types.iter().enumerate() {
            let test = |name: &str, right: ModeArg| {
                Mode::new(name, [ModeArg::Input(kind.group.clone()), right])
            };
            let constants = kind.theory.iter().cloned().map(ModeArg::Fixed);
            let variables = self.compatible(column).into_iter().map(ModeArg::Input);
            let equalities = constants.chain(variables).map(|right| test("=", right));
            self.builder.bias.modes.extend(equalities);
            if kind.continuous {
                let threshold = || ModeArg::Constant(kind.group.clone());
                comparisons.extend([
                    test(">=", threshold()),
                    test("=<", threshold()),
                    test("<", ModeArg::Input(kind.group.clone())),
                ]);
            }
        }
        if self.types.iter().any(|kind| kind.has_missing) {
            self.add_guarded_negations(target);
        } else {
            self.builder.bias.negation = true;
            self.builder.bias.inequality = true;
        }
        self.builder.bias.modes.extend(comparisons);
    }

    /// A missing value satisfies neither a literal nor its negation.
    fn add_guarded_negations(&mut self, target: Pred) {
        let discrete = self.types.iter().filter(|kind| !kind.continuous);
        let groups: BTreeSet<_> = discrete.map(|kind| kind.group.clone()).collect();
        let equality =
            |group: Name| Mode::new("=", [ModeArg::Input(group.clone()), ModeArg::Input(group)]);
        self.builder
            .bias
            .modes
            .extend(groups.into_iter().map(equality));

        let target = self.builder.vocabulary.signature(target).0.clone();
        for mode in self.builder.bias.modes.clone() {
            if mode.predicate != target {
                let negation = self.negation(mode);
                self.builder.bias.modes.push(negation);
            }
        }
    }

    fn negation(&mut self, mode: Mode) -> Mode {
        let mut inputs = Vec::new();
        let mut body = Vec::new();
        let mut goal = match &*mode.predicate {
            "=" => Literal::new("\\=", []),
            name => Literal::new(name, []).negate(),
        };
        for arg in &mode.args {
            if let ModeArg::Fixed(constant) = arg {
                goal.args.push(constant.clone());
            } else if let Some(group) = arg.kind() {
                let variable = parameter(inputs.len());
                if self
                    .types
                    .iter()
                    .any(|kind| kind.has_missing && kind.group == *group)
                {
                    body.push(Literal::new("atomic", [variable.clone()]));
                }
                goal.args.push(variable);
                inputs.push(ModeArg::Input(group.clone()));
            }
        }
        if body.is_empty() {
            return Mode {
                negated: true,
                ..mode
            };
        }
        body.push(goal);
        self.builder.template(inputs, body)
    }
}
