//! The directives of Prolog, and those of Aleph and its relatives.

use super::{Mode, TaskBuilder};
use crate::syntax::{Literal, Name, Term};

/// Directives that change nothing that matters here.
const HARMLESS: [&str; 11] = [
    "set_random",
    "style_check",
    "set_prolog_flag",
    "meta_predicate",
    "aleph",
    "aleph_read_all",
    "begin_bg",
    "end_bg",
    "commutative",
    "lazy_evaluate",
    "use_rendering",
];

/// Settings that steer or report on another system's own search, and say nothing about the task.
const SEARCH_SETTINGS: &str = "i h depth nodes resolutions min_resolutions search openlist explore \
    samplesize gsamplesize lookahead caching good example_inflation cross_validation_folds verbose \
    verbosity print record recordfile portray_literals portray_examples portray_hypothesis \
    portray_search evalfn minscore star_default_recall mode_overlap_threshold";

/// What a text asks of whoever can read files.
#[derive(Debug)]
#[cfg_attr(not(feature = "files"), expect(dead_code))]
pub(super) enum Request {
    Include(Name),
    /// A file of held-out examples, with their label.
    HeldOut(Name, bool),
}

/// What the directives so far say about the rest of a text.
#[derive(Debug, Default)]
pub(super) struct Reading {
    pub requests: Vec<Request>,
    /// The label of the examples that this section holds.
    pub label: Option<bool>,
    /// The branch that each open `:- if` is in.
    branches: Vec<Branch>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Branch {
    NoneYet,
    Taken,
    Past,
}

impl Reading {
    pub(super) fn is_skipping(&self) -> bool {
        self.branches.iter().any(|branch| *branch != Branch::Taken)
    }

    /// Follows conditional compilation.
    fn branch(&mut self, name: &str, args: &[Term]) -> Option<()> {
        let next = if args.iter().all(holds) {
            Branch::Taken
        } else {
            Branch::NoneYet
        };
        match (name, args) {
            ("if", [_]) => self.branches.push(next),
            ("elif", [_]) | ("else", []) => {
                let branch = self.branches.last_mut()?;
                *branch = if *branch == Branch::NoneYet {
                    next
                } else {
                    Branch::Past
                };
            }
            ("endif", []) => _ = self.branches.pop()?,
            _ => return None,
        }
        Some(())
    }

    fn include(&mut self, files: &Term) -> Option<()> {
        let mut files = members(files);
        files.retain(|file| !matches!(file.as_call(), Some(("library", [_]))));
        let names: Option<Vec<_>> = files.into_iter().map(file_name).collect();
        self.requests
            .extend(names?.into_iter().map(Request::Include));
        Some(())
    }
}

/// Whether the condition of an `:- if` holds. Its goals ask what the system has, so all fail but `true`.
fn holds(condition: &Term) -> bool {
    match condition.as_call() {
        Some(("true", [])) => true,
        Some(("\\+" | "not", [goal])) => !holds(goal),
        Some((",", goals)) => goals.iter().all(holds),
        Some((";", goals)) => goals.iter().any(holds),
        _ => false,
    }
}

/// The members of a list, a tuple or a conjunction; or the term itself.
fn members(term: &Term) -> Vec<&Term> {
    match term {
        Term::List(items, None) => items.iter().collect(),
        Term::Compound(name, items) if &**name == "," => items.iter().flat_map(members).collect(),
        _ => vec![term],
    }
}

/// The goals of a conjunction. A list among them is one goal, which loads files.
pub(super) fn conjuncts(term: &Term) -> Vec<&Term> {
    match term.as_call() {
        Some((",", goals)) => goals.iter().flat_map(conjuncts).collect(),
        _ => vec![term],
    }
}

fn indicator(term: &Term) -> Option<(Name, usize)> {
    match term.as_call()? {
        ("/", [Term::Atom(name), arity]) => Some((name.clone(), whole_number(arity)?)),
        ("//", [Term::Atom(name), arity]) => Some((name.clone(), whole_number(arity)? + 2)),
        _ => None,
    }
}

/// The predicates that a directive such as `table` lists.
pub(crate) fn indicators(term: &Term) -> Option<Vec<(Name, usize)>> {
    members(term).into_iter().map(indicator).collect()
}

pub(super) fn whole_number(term: &Term) -> Option<usize> {
    if let Term::Int(number) = term {
        (*number).try_into().ok()
    } else {
        None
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

/// The mode under its own name, since the background may yet define `gteq` or `lteq` otherwise.
fn mode(atom: &Term) -> Option<Mode> {
    Some(Mode {
        predicate: Literal::from_term(atom.clone()).ok()?.predicate,
        ..Mode::from_term(atom.clone())?
    })
}

impl TaskBuilder {
    /// Obeys a directive, if it is understood.
    pub(super) fn directive(&mut self, goal: &Term, reading: &mut Reading) -> Option<()> {
        let Some((name, args)) = goal.as_call() else {
            let is_list = matches!(goal, Term::List(..));
            return if reading.is_skipping() {
                Some(())
            } else {
                is_list.then(|| reading.include(goal))?
            };
        };
        if reading.branch(name, args).is_some() || reading.is_skipping() {
            return Some(());
        }
        match (name, args) {
            ("consult" | "include" | "ensure_loaded" | "use_module", [files, ..]) => {
                reading.include(files)?;
            }
            ("dynamic" | "discontiguous" | "multifile" | "table", [predicates, ..]) => {
                for (predicate, arity) in indicators(predicates)? {
                    let pred = self.vocabulary.predicate(&predicate, arity);
                    self.program.declare(pred, arity);
                    if name == "table" {
                        self.program.table(pred, arity);
                    }
                }
            }
            ("module", [_, exports]) => {
                for export in members(exports) {
                    if let Some(("op", _)) = export.as_call() {
                        self.directive(export, reading)?;
                    }
                }
            }
            ("op", [Term::Int(priority), Term::Atom(kind), names]) => {
                for name in members(names) {
                    let Term::Atom(name) = name else { return None };
                    self.operators.declare(*priority, kind, name)?;
                }
            }
            ("modeh", [atom] | [_, atom, ..]) => self.head_modes.push(mode(atom)?),
            ("modeb" | "mode", [atom] | [_, atom, ..]) => {
                let mode = Mode {
                    recall: whole_number(&args[0]),
                    ..mode(atom).or_else(|| self.structured_mode(atom))?
                };
                if name == "mode" {
                    self.head_modes.push(mode.clone());
                }
                self.bias.modes.push(mode);
            }
            ("determination", [head, body]) => self
                .determinations
                .push((indicator(head)?, indicator(body)?)),
            ("set" | "aleph_set", [Term::Atom(name), value]) => self.set(name, value, reading)?,
            ("begin_in_pos", []) => reading.label = Some(true),
            ("begin_in_neg", []) => reading.label = Some(false),
            ("end_in_pos" | "end_in_neg", []) => reading.label = None,
            _ if HARMLESS.contains(&name) => {}
            _ => return None,
        }
        Some(())
    }

    fn set(&mut self, name: &str, value: &Term, reading: &mut Reading) -> Option<()> {
        match name {
            "test_pos" | "test_neg" => {
                let request = Request::HeldOut(file_name(value)?, name == "test_pos");
                reading.requests.push(request);
            }
            "clauselength" | "clause_length" => {
                self.bias.max_literals = Some(whole_number(value)?.saturating_sub(1));
            }
            "noise" => self.bias.max_negatives = Some(whole_number(value)?),
            "minacc" => self.bias.noise = Some(1.0 - value.as_number()?),
            "minpos" => self.bias.min_positives = whole_number(value)?,
            _ if SEARCH_SETTINGS.split(' ').any(|known| known == name) => {}
            _ => return None,
        }
        Some(())
    }
}
