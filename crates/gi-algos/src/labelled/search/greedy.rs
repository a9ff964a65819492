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
        Labels::Binary(training) => {
            edsm(training, usize::MAX, meter).expect("no run has so many doubts")
        }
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

/// EDSM's answer, unless more than `max_doubts` of its merges are doubtful. Where merging gets
/// nowhere that shows at once, so this costs little.
pub fn merge_if_clear(training: &Training<'_>, max_doubts: usize, meter: &Meter) -> Option<Dfa> {
    let greedy = edsm(training, max_doubts, meter)?;
    let is_clear = greedy.stop.is_finished() && greedy.doubts <= Some(max_doubts);
    is_clear.then_some(greedy.model.dfa)
}

fn edsm(training: &Training<'_>, max_doubts: usize, meter: &Meter) -> Option<Greedy> {
    let labels = training.labels();
    let label = |node: gi_core::StateId| Label::new(labels[node.index()]);
    let mut hypothesis = Hypothesis::new(&AgreeingLabels, &training.examples.tree, label, |_| ());
    let mut scores = Vec::new();
    let mut states = 1usize;
    let mut sure_doubts = 0;
    let (_, stop) = hypothesis.run(Strategy::BestEvidence, meter, |event| {
        if let Event::Merged { score, .. } = event {
            scores.push(score);
            // The bar only rises with the states, so a merge that is doubtful now stays so.
            sure_doubts += usize::from(score <= states.ilog2());
        }
        states += usize::from(matches!(event, Event::Promoted { .. }));
        if sure_doubts > max_doubts {
            // The run learns of an empty meter at its next step.
            let _ = meter.spend(meter.remaining().step_limit().unwrap_or(0));
        }
    });
    if sure_doubts > max_doubts {
        return None;
    }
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
    Some(Greedy {
        model: dfa.into(),
        doubts: Some(doubts),
        stop,
    })
}
