//! Greedy merging: the quick answer on a dense sample, and the last resort on any.

use gi_core::{Alphabet, Dfa, Meter, Stop, Symbol};
use gi_lattice::merge::{AcceptorRule, AgreeingLabels, Event, Hypothesis, Label, Strategy};

use super::merging::{Training, fit_prior};
use crate::labelled::examples::Examples;
use crate::machines;

/// What the labels are.
#[derive(Clone, Copy)]
pub enum Labels<'a> {
    /// Positive and negative.
    Binary(&'a Training<'a>),
    /// Classes, with these names.
    Classes(&'a Alphabet),
}

impl Labels<'_> {
    /// Whether there are positive strings, and they look like random walks.
    pub fn look_like_walks(self) -> bool {
        matches!(self, Self::Binary(training) if fit_prior(training).looks_like_walks())
    }
}

/// An automaton that merging made. Unlike a table, it may lack transitions.
#[derive(Clone, Debug)]
pub struct Merged {
    pub dfa: Dfa,
    /// The class of each state, if the labels are classes. Otherwise the DFA accepts or rejects.
    pub outputs: Vec<Option<Symbol>>,
}

impl From<Dfa> for Merged {
    fn from(dfa: Dfa) -> Self {
        Self {
            dfa,
            outputs: Vec::new(),
        }
    }
}

pub struct Greedy {
    pub model: Merged,
    /// How many merges had no more evidence than chance could give, if that is known.
    pub doubts: Option<usize>,
    pub stop: Stop,
}

/// Merges on the majority labels, at one step for each merge or promotion, and for
/// classes also at the steps of [`Moore`](crate::Moore) for each new state. Whenever it stops, the
/// model agrees with them all.
pub fn merge(examples: &Examples<'_>, labels: Labels<'_>, meter: &Meter) -> Greedy {
    match labels {
        Labels::Binary(training) => edsm(training, meter),
        Labels::Classes(names) => {
            let mut outputs = vec![None; examples.tree.node_count()];
            for word in &examples.words {
                outputs[word.end.index()] = Some(Symbol::from_index(word.class.index()));
            }
            let learned = machines::merge_outputs(&examples.tree, &outputs, names.clone(), meter);
            let dfa = learned.model.as_dfa().clone();
            let outputs = dfa
                .states()
                .map(|state| learned.model.output(state))
                .collect();
            Greedy {
                model: Merged { dfa, outputs },
                doubts: None,
                stop: learned.stop,
            }
        }
    }
}

fn edsm(training: &Training<'_>, meter: &Meter) -> Greedy {
    let labels = training.labels();
    let label = |node: gi_core::StateId| Label::new(labels[node.index()]);
    let mut hypothesis = Hypothesis::new(&AgreeingLabels, &training.examples.tree, label, |_| ());
    let mut scores = Vec::new();
    let (_, stop) = hypothesis.run(Strategy::BestEvidence, meter, |event| {
        if let Event::Merged { score, .. } = event {
            scores.push(score);
        }
    });
    let chance_score = hypothesis.reds().len().ilog2();
    let dfa = hypothesis
        .to_merged(|label| AgreeingLabels.is_accepting(label))
        .dfa;
    let dfa = if stop.is_finished() {
        dfa.minimize()
    } else {
        dfa.trim()
    };
    let doubts = scores
        .iter()
        .filter(|&&score| score <= chance_score)
        .count();
    Greedy {
        model: dfa.into(),
        doubts: Some(doubts),
        stop,
    }
}
