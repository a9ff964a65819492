//! Whether two models behave the same, and the smallest one that does.

use gi_core::{Dfa, LimitError, Model};
use serde::Serialize;

use super::error::{Error, describe};
use super::notice::Notice;

/// A shortest word on which two models differ.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Difference {
    /// One accepts it, and the other does not.
    Verdicts {
        /// The word.
        word: Vec<String>,
        /// 0 for the first model, and 1 for the second.
        accepted_by: usize,
    },
    /// Their last outputs differ.
    Outputs {
        /// The inputs.
        word: Vec<String>,
        /// The output of each, if it has one.
        outputs: [Option<String>; 2],
    },
    /// They predict differently after it.
    Probabilities {
        /// The prefix.
        word: Vec<String>,
        /// A symbol that they disagree on, or `None` for the end.
        next: Option<String>,
        /// Its probability in each.
        probabilities: [f64; 2],
    },
}

/// Where two models differ, or `None` if they are equivalent. Symbols match by name.
pub fn compare(first: &Model, second: &Model) -> Result<Option<Difference>, Error> {
    Comparison::default().run(first, second, |_| {})
}

/// How two models are compared.
#[derive(Clone, Copy, Debug, Default)]
pub struct Comparison {
    /// Spell longer symbols out as characters. Beside a regular expression they always are.
    #[cfg(feature = "regex")]
    pub as_text: bool,
}

impl Comparison {
    /// As [`compare`]. The `listener` is told if probabilities are left out of it.
    pub fn run(
        &self,
        first: &Model,
        second: &Model,
        mut listener: impl FnMut(Notice),
    ) -> Result<Option<Difference>, Error> {
        Ok(match (first, second) {
            (Model::Mealy(a), Model::Mealy(b)) => a.distinguishing_word(b).map(|word| {
                let outputs = [a, b].map(|machine| machine.run(&word).pop()?.map(str::to_owned));
                Difference::Outputs { word, outputs }
            }),
            (Model::Moore(a), Model::Moore(b)) => a.distinguishing_word(b).map(|word| {
                let outputs = [a, b].map(|machine| machine.output_after(&word).map(str::to_owned));
                Difference::Outputs { word, outputs }
            }),
            (Model::Pfa(a), Model::Pfa(b)) => {
                let found = a.difference(b).map_err(Error::Undecided)?;
                found.map(|difference| Difference::Probabilities {
                    word: difference.prefix,
                    next: difference.next,
                    probabilities: difference.probabilities,
                })
            }
            _ if first.has_outputs() || second.has_outputs() => {
                return Err(Error::Incomparable(describe(first), describe(second)));
            }
            _ => {
                if matches!(first, Model::Pfa(_)) || matches!(second, Model::Pfa(_)) {
                    listener(Notice::ComparedLanguages);
                }
                let ours = self
                    .language(first, second)
                    .map_err(|limit| Error::LanguageTooLarge(0, limit))?;
                let theirs = self
                    .language(second, first)
                    .map_err(|limit| Error::LanguageTooLarge(1, limit))?;
                ours.distinguishing_word(&theirs)
                    .map(|word| Difference::Verdicts {
                        accepted_by: usize::from(!ours.accepts(&word)),
                        word,
                    })
            }
        })
    }

    #[cfg_attr(not(feature = "regex"), allow(unused_variables))]
    fn language(&self, model: &Model, other: &Model) -> Result<Dfa, LimitError> {
        let dfa = model.to_dfa()?;
        #[cfg(feature = "regex")]
        if (self.as_text || matches!(other, Model::Regex(_))) && !model.alphabet().is_single_chars()
        {
            return dfa.spelled();
        }
        Ok(dfa.into_owned())
    }
}

/// The smallest deterministic model that behaves as `model` does.
pub fn minimize(model: &Model) -> Result<Model, Error> {
    Ok(match model {
        Model::Mealy(machine) => machine.minimize().into(),
        Model::Moore(machine) => machine.minimize().into(),
        Model::Pfa(_) => return Err(Error::MinimizingProbabilities),
        _ => model.to_dfa()?.minimize().into(),
    })
}

/// A DFA for an acceptor's language, with a transition from every state on every symbol.
pub fn complete(model: &Model) -> Result<Model, Error> {
    match model {
        Model::Dfa(_) | Model::Nfa(_) | Model::Regex(_) => Ok(model.to_dfa()?.complete()?.into()),
        _ => Err(Error::NotAnAcceptor(describe(model))),
    }
}
