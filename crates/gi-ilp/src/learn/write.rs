//! Between hypotheses and clauses with names.

use hashbrown::HashMap;

use super::LearnError;
use super::hypothesis::Hypothesis;
use super::space::Space;
use crate::query::{Arg, Goal, Kind, Rule, intern_clause};
use crate::syntax::{Builtin, Clause, Literal, Name, Term};

impl Space<'_> {
    /// `clause` as a hypothesis, if it is one of this language.
    pub(super) fn read(&mut self, clause: &Clause) -> Result<Hypothesis, LearnError> {
        let (rule, _) = intern_clause(&mut self.vocabulary, &clause.head, &clause.body);
        let fits = self.vocabulary.predicate_of(&clause.head) == self.task.target
            && rule.head == Hypothesis::most_general(&self.language).rule.head;
        let distinct = rule.body.iter().collect::<hashbrown::HashSet<_>>().len();
        let hypothesis = Hypothesis::assemble(&self.language, rule.body);
        if fits && hypothesis.len() == distinct {
            Ok(hypothesis)
        } else {
            Err(LearnError::Start(clause.to_string()))
        }
    }

    /// `hypothesis` as a person would write it: equalities are substituted, and a variable that
    /// occurs once is `_`.
    pub(super) fn write(&self, hypothesis: &Hypothesis) -> Clause {
        let mut rule = hypothesis.rule.clone();
        while let Some(at) = rule.body.iter().position(|goal| goal.kind == Kind::EQUAL) {
            let equality = rule.body.remove(at).args;
            // Constants sort after variables, and earlier variables before later ones.
            let low = equality[0].min(equality[1]);
            let high = equality[0].max(equality[1]);
            let (lost, kept) = if high.var().is_some() {
                (high, low)
            } else {
                (low, high)
            };
            let args = rule
                .head
                .iter_mut()
                .chain(rule.body.iter_mut().flat_map(|goal| &mut goal.args));
            args.filter(|arg| **arg == lost).for_each(|arg| *arg = kept);
        }
        place_thresholds(&mut rule);
        self.guard_comparisons(&mut rule);

        let mut occurrences: HashMap<Arg, usize> = HashMap::new();
        rule.args()
            .for_each(|arg| *occurrences.entry(arg).or_default() += 1);
        let mut names = HashMap::new();
        let mut term = |arg: &Arg| match *arg {
            Arg::Const(value) => self
                .vocabulary
                .term(value)
                .unwrap_or_else(|| Term::list([])),
            Arg::Var(var) if occurrences[arg] == 1 => Term::Var(Name::anonymous(var.index())),
            Arg::Var(var) => {
                let next = names.len();
                Term::Var(Name::of_variable(*names.entry(var).or_insert(next)))
            }
        };
        let head = Literal::new(
            self.task.target().0.clone(),
            rule.head.iter().map(&mut term),
        );
        let literal = |goal: &Goal| {
            let predicate = match goal.kind {
                Kind::Fact(pred) | Kind::Absent(pred) => self.vocabulary.signature(pred).0.clone(),
                Kind::Holds(builtin) | Kind::Fails(builtin) => builtin.name().into(),
                Kind::Unpack(_) => return None,
            };
            Some(Literal {
                predicate,
                args: goal.args.iter().map(&mut term).collect(),
                negated: matches!(goal.kind, Kind::Absent(_) | Kind::Fails(_)),
            })
        };
        Clause {
            head,
            body: rule.body.iter().filter_map(literal).collect(),
        }
    }

    /// Prolog raises an error where a comparison meets a non-number, and we say no. A `number` test
    /// before the comparison makes the two agree.
    fn guard_comparisons(&self, rule: &mut Rule) {
        let is_mixed = |arg: Arg| {
            let is_other = |row: &[crate::store::Value], column: usize| {
                self.vocabulary.number(row[column]).is_none()
            };
            if let Some(column) = rule.head.iter().position(|&own| own == arg) {
                return self
                    .examples
                    .iter()
                    .any(|example| is_other(&example.head, column));
            }
            let source = rule.body.iter().find_map(|goal| {
                Some((
                    goal.kind.pred()?,
                    goal.args.iter().position(|&own| own == arg)?,
                ))
            });
            source
                .is_some_and(|(pred, column)| self.task.rows(pred).any(|row| is_other(row, column)))
        };
        let mut body = Vec::new();
        for goal in &rule.body {
            let compared = goal
                .vars()
                .map(Arg::Var)
                .filter(|_| matches!(goal.kind, Kind::Holds(Builtin::Compare(_))));
            for guard in compared
                .filter(|&arg| is_mixed(arg))
                .map(|arg| Goal::new(Kind::Holds(Builtin::Number), [arg]))
            {
                if !body.contains(&guard) {
                    body.push(guard);
                }
            }
            body.push(goal.clone());
        }
        rule.body = body;
    }
}

/// Moves each threshold up to just after the goal that gives its variable a value.
fn place_thresholds(rule: &mut Rule) {
    let is_threshold = |goal: &Goal| {
        matches!(goal.kind, Kind::Holds(Builtin::Compare(_))) && goal.vars().count() == 1
    };
    for at in 0..rule.body.len() {
        let Some(var) = rule.body[at]
            .vars()
            .next()
            .filter(|_| is_threshold(&rule.body[at]))
        else {
            continue;
        };
        let binds =
            |goal: &Goal| matches!(goal.kind, Kind::Fact(_)) && goal.args.contains(&Arg::Var(var));
        if let Some(source) = rule.body[..at].iter().position(binds) {
            let earlier = rule.body[source + 1..at]
                .iter()
                .take_while(|goal| is_threshold(goal));
            let place = source + 1 + earlier.count();
            rule.body[place..=at].rotate_right(1);
        }
    }
}
