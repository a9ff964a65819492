//! Sorting background rules into those that can be evaluated and those that must be named.

use hashbrown::HashSet;

use crate::datalog::Program;
use crate::query::Rule;
use crate::store::{Pred, Vocabulary};

/// The most tuples that are tried for variables which a rule leaves to its caller to bind.
const MAX_UNRESTRICTED_TUPLES: usize = 4_000_000;

#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub pred: Pred,
    /// The rule, or why it is outside the language.
    pub rule: Result<Rule, String>,
    /// Where it stands, for messages.
    pub origin: String,
}

#[derive(Debug, Default)]
pub(super) struct Rules {
    pub program: Program,
    pub unusable: Vec<Pred>,
    /// Predicates that need their arguments bound.
    pub tests: Vec<Pred>,
    pub warnings: Vec<String>,
}

impl Rules {
    /// `defined` has the predicates with facts, and `constants` is the size of the largest database.
    pub(super) fn new(
        vocabulary: &Vocabulary,
        definitions: &[Definition],
        mut defined: HashSet<Pred>,
        target: Pred,
        constants: usize,
    ) -> Self {
        defined.extend(definitions.iter().map(|definition| definition.pred));
        let mut rules = Self::default();
        let objection = |rules: &Self, pred: Pred, rule: &Rule| {
            let open = rule.unrestricted_variables();
            let mut used = rule.body.iter().filter_map(|goal| goal.kind.pred());
            if pred == target {
                Some("it defines the target".to_owned())
            } else if let Some(missing) = used.find(|used| {
                *used == target || !defined.contains(used) || rules.unusable.contains(used)
            }) {
                let why = if missing == target {
                    "is the target"
                } else {
                    "has no facts and no rules that can be evaluated"
                };
                Some(format!(
                    "it calls {}, which {why}",
                    vocabulary.indicator(missing)
                ))
            } else if rule.builds_terms() {
                Some("it builds new terms".to_owned())
            } else {
                let too_many = constants.saturating_pow(open as u32) > MAX_UNRESTRICTED_TUPLES;
                too_many.then(|| {
                    format!(
                        "no literal binds {open} of its variables, and there are too many constants to try"
                    )
                })
            }
        };
        loop {
            let before = rules.warnings.len();
            for Definition { pred, rule, origin } in definitions {
                let cause = rule.as_ref().map_or_else(
                    |cause| Some(cause.clone()),
                    |rule| objection(&rules, *pred, rule),
                );
                if let Some(cause) = cause.filter(|_| !rules.unusable.contains(pred)) {
                    rules.refuse(vocabulary, *pred, origin, &cause);
                }
            }
            if rules.warnings.len() > before {
                continue;
            }
            let usable = definitions
                .iter()
                .filter(|definition| !rules.unusable.contains(&definition.pred));
            let usable: Vec<_> = usable
                .filter_map(|definition| Some((definition.pred, definition.rule.clone().ok()?)))
                .collect();
            match Program::new(&usable) {
                Ok(program) => {
                    let tests = usable
                        .iter()
                        .filter(|(_, rule)| rule.unrestricted_variables() > 0);
                    return Self {
                        program,
                        tests: tests.map(|(pred, _)| *pred).collect(),
                        ..rules
                    };
                }
                Err(pred) => {
                    let origin = definitions
                        .iter()
                        .find(|definition| definition.pred == pred)
                        .map_or("", |first| &first.origin);
                    rules.refuse(
                        vocabulary,
                        pred,
                        origin,
                        "it depends on a recursion through negation",
                    );
                }
            }
        }
    }

    fn refuse(&mut self, vocabulary: &Vocabulary, pred: Pred, origin: &str, cause: &str) {
        let name = vocabulary.indicator(pred);
        self.warnings.push(format!(
            "{origin}: a rule for {name} cannot be evaluated, so its background is left out: {cause}"
        ));
        self.unusable.push(pred);
    }
}
