//! Background knowledge as Prolog text, with Aleph's directives.

use super::background::Definition;
use super::{Mode, Task, TaskBuilder, TaskError, with_comparisons};
use crate::syntax::{Clause, Literal, Name, Parser, Term};

/// Directives that change nothing that matters here.
const HARMLESS: [&str; 9] = [
    "discontiguous",
    "multifile",
    "style_check",
    "set_prolog_flag",
    "use_module",
    "module",
    "table",
    "begin_bg",
    "end_bg",
];

/// The members of a list, a tuple or a conjunction; or the term itself.
pub(super) fn members(term: &Term) -> Vec<&Term> {
    match term {
        Term::List(items, None) => items.iter().collect(),
        Term::Compound(name, items) if &**name == "," => items.iter().flat_map(members).collect(),
        _ => vec![term],
    }
}

fn indicator(term: &Term) -> Option<(Name, usize)> {
    match term.as_call()? {
        ("/", [Term::Atom(name), Term::Int(arity)]) => {
            Some((name.clone(), (*arity).try_into().ok()?))
        }
        _ => None,
    }
}

pub(super) fn whole_number(term: &Term) -> Option<usize> {
    if let Term::Int(number) = term {
        (*number).try_into().ok()
    } else {
        None
    }
}

/// What a text asks of whoever can read files.
#[derive(Debug, Default)]
pub(super) struct Requests {
    pub includes: Vec<Name>,
    /// Files of held-out examples, with their label.
    pub held_out: Vec<(Name, bool)>,
}

impl Task {
    /// A task from three Prolog texts, as Aleph's `.b`, `.f` and `.n` files have them.
    pub fn parse(background: &str, positives: &str, negatives: &str) -> Result<Self, TaskError> {
        let mut builder = Self::builder();
        builder
            .parse_background(background)?
            .parse_examples(positives, true)?
            .parse_examples(negatives, false)?;
        builder.build()
    }
}

impl TaskBuilder {
    /// Adds Prolog text to the background. Aleph's `modeh`, `modeb`, `determination` and main `set`
    /// directives go to the bias.
    pub fn parse_background(&mut self, text: &str) -> Result<&mut Self, TaskError> {
        for file in self.read_program(text, "")?.includes {
            self.warn(format!(
                "`{file}` is not included, because the background was not read from a file"
            ));
        }
        Ok(self)
    }

    /// Reads facts, rules and directives. `source` starts each message about them.
    pub(super) fn read_program(&mut self, text: &str, source: &str) -> Result<Requests, TaskError> {
        let mut parser = Parser::new(text);
        let mut requests = Requests::default();
        while let Some(term) = parser.statement()? {
            match term.as_call() {
                Some((":-" | "?-", [goals])) => {
                    let goals = if matches!(goals, Term::List(..)) {
                        vec![goals]
                    } else {
                        members(goals)
                    };
                    for goal in goals {
                        if self.directive(goal, &mut requests).is_none() {
                            self.warn(format!(
                                "{source}line {}: the directive `{goal}` is ignored",
                                parser.line()
                            ));
                        }
                    }
                }
                Some((":-" | "-->", [head, _])) => {
                    let head = Literal::from_term(head.clone())
                        .map_err(|error| parser.statement_error(error))?;
                    let origin = format!("{source}line {}", parser.line());
                    match Clause::from_term(term) {
                        _ if with_comparisons(head.clone()).is_filter() => {}
                        Ok(clause) => self.add_rule(&clause, origin),
                        Err(error) => {
                            let pred = self.vocabulary.predicate_of(&head);
                            self.definitions.push(Definition {
                                pred,
                                rule: Err(error.to_string()),
                                origin,
                            });
                        }
                    }
                }
                _ => {
                    let clause =
                        Clause::from_term(term).map_err(|error| parser.statement_error(error))?;
                    if clause.head.is_ground() {
                        self.facts.add_literal(&mut self.vocabulary, &clause.head);
                    } else if !with_comparisons(clause.head.clone()).is_filter() {
                        self.add_rule(&clause, format!("{source}line {}", parser.line()));
                    }
                }
            }
        }
        Ok(requests)
    }

    /// Obeys a directive, if it is understood.
    fn directive(&mut self, goal: &Term, requests: &mut Requests) -> Option<()> {
        let mut include = |files: &Term| {
            let names = members(files)
                .into_iter()
                .filter(|file| !matches!(file.as_call(), Some(("library", [_]))));
            requests
                .includes
                .extend(names.map(file_name).collect::<Option<Vec<_>>>()?);
            Some(())
        };
        if let Term::List(..) = goal {
            return include(goal);
        }
        match goal.as_call()? {
            ("consult" | "include" | "ensure_loaded", [files]) => include(files)?,
            ("dynamic", [predicates, ..]) => {
                for (name, arity) in members(predicates).into_iter().filter_map(indicator) {
                    self.declared
                        .insert(self.vocabulary.predicate(&name, arity));
                }
            }
            ("modeh", [_, atom]) => self.head_modes.push(Mode::from_term(atom.clone())?),
            ("modeb" | "mode", [recall, atom]) => {
                let mode = Mode {
                    recall: whole_number(recall),
                    ..Mode::from_term(atom.clone())?
                };
                if goal.as_call()?.0 == "mode" {
                    self.head_modes.push(mode.clone());
                }
                self.bias.modes.push(mode);
            }
            ("determination", [head, body]) => self
                .determinations
                .push((indicator(head)?, indicator(body)?)),
            ("set", [Term::Atom(name), value]) => match &**name {
                "test_pos" | "test_neg" => requests
                    .held_out
                    .push((file_name(value)?, &**name == "test_pos")),
                "clauselength" => {
                    self.bias.max_literals = Some(whole_number(value)?.saturating_sub(1))
                }
                "noise" => self.bias.max_negatives = Some(whole_number(value)?),
                "minacc" => self.bias.noise = Some(1.0 - value.as_number()?),
                "minpos" => self.bias.min_positives = whole_number(value)?,
                _ => return None,
            },
            (name, _) if HARMLESS.contains(&name) => {}
            _ => return None,
        }
        Some(())
    }
}

/// A file named by an atom, a string or `folder/file`.
fn file_name(term: &Term) -> Option<Name> {
    match term {
        Term::Atom(name) | Term::Str(name) => Some(name.clone()),
        _ => match term.as_call()? {
            ("/", [folder, file]) => {
                Some(format!("{}/{}", file_name(folder)?, file_name(file)?).into())
            }
            _ => None,
        },
    }
}
