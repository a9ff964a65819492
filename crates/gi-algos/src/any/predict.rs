//! What any model says of each row.

use gi_core::{AnomalyScore, Model, Pfa, Place, Sample};
use serde::{Serialize, Serializer};

use super::error::{Error, describe};
use crate::anomaly::Monitor;

/// What a model says of one row. A name is `None` where the model does not know.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Prediction<'a> {
    /// Whether an acceptor accepts it. It serialises as 1 or 0.
    Verdict(#[serde(serialize_with = "as_bit")] bool),
    /// Its anomaly score, or the logarithm of its probability.
    Number(f64),
    /// A Moore machine's output after it.
    Class(Option<&'a str>),
    /// A Mealy machine's output for each input.
    Outputs(Vec<Option<&'a str>>),
    /// The likeliest event after it, unless the row is impossible.
    Next(Option<NextEvent<'a>>),
    /// Each event's state and score.
    Explained(Box<Explained<'a>>),
}

fn as_bit<S: Serializer>(accepted: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u8((*accepted).into())
}

/// The likeliest event after a row.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NextEvent<'a> {
    /// Its symbol, or `None` for the end.
    pub symbol: Option<&'a str>,
    /// Its probability.
    pub probability: f64,
}

/// Why a trace has its anomaly score.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Explained<'a> {
    /// Its id, or else its line.
    pub trace: String,
    /// Its anomaly score.
    pub score: f64,
    /// The position of the first event whose score reaches the threshold.
    pub first_surprise: Option<usize>,
    /// Its symbols.
    pub events: Vec<&'a str>,
    /// The bits of each event, and then of the end.
    pub event_scores: Vec<f64>,
    /// The number of the state before each of those, where it is known.
    pub path: Vec<Option<u32>>,
}

/// A prediction for each row, in order.
pub type Predictions<'a> = Box<dyn Iterator<Item = Prediction<'a>> + 'a>;

/// The verdict, anomaly score, class or outputs of each row, as the kind of `model` has them.
pub fn predict<'a, L>(model: &'a Model, sample: &'a Sample<L>) -> Predictions<'a> {
    match model {
        Model::Pfa(pfa) => Box::new(
            pfa.anomaly_scores(sample)
                .into_iter()
                .map(Prediction::Number),
        ),
        Model::Mealy(machine) => {
            let name = |output: Option<_>| Some(&machine.output_alphabet()[output?]);
            let rows = machine.predict(sample);
            Box::new(rows.map(move |row| Prediction::Outputs(row.into_iter().map(name).collect())))
        }
        Model::Moore(machine) => {
            let name = |output: Option<_>| Some(&machine.output_alphabet()[output?]);
            Box::new(
                machine
                    .classify(sample)
                    .into_iter()
                    .map(name)
                    .map(Prediction::Class),
            )
        }
        _ => Box::new(model.classify(sample).into_iter().map(Prediction::Verdict)),
    }
}

/// What each row goes by: its entry in `ids` if it has one, or else its line.
pub fn trace_ids<'a, L>(
    sample: &'a Sample<L>,
    ids: &'a [String],
) -> impl Iterator<Item = String> + 'a {
    sample.rows().enumerate().map(|(index, row)| {
        let (Place::Line(line) | Place::Row(line)) = row.place;
        ids.get(index)
            .map_or_else(|| line.to_string(), String::clone)
    })
}

/// The further questions that a probabilistic model answers.
#[derive(Clone, Copy, Debug)]
pub struct Probabilities<'a> {
    pfa: &'a Pfa,
    score: AnomalyScore,
}

impl<'a> Probabilities<'a> {
    /// Fails unless `model` has probabilities.
    pub fn of(model: &'a Model) -> Result<Self, Error> {
        match model {
            Model::Pfa(pfa) => Ok(Self {
                pfa,
                score: AnomalyScore::default(),
            }),
            _ => Err(Error::NoProbabilities(describe(model))),
        }
    }

    /// Sets the anomaly score that the answers use.
    #[must_use]
    pub fn score(self, score: AnomalyScore) -> Self {
        Self { score, ..self }
    }

    /// Each row's anomaly score.
    pub fn scores(self, sample: &Sample) -> Predictions<'a> {
        let scores = self.pfa.anomaly_scores_by(sample, self.score);
        Box::new(scores.into_iter().map(Prediction::Number))
    }

    /// What raises alarms above `threshold`, or else above the model's own. Fails if there is neither.
    pub fn monitor(self, threshold: Option<f64>) -> Result<Monitor<'a>, Error> {
        let threshold = threshold.or(self.pfa.threshold(self.score));
        Ok(Monitor::new(
            self.pfa,
            self.score,
            threshold.ok_or(Error::NoThreshold)?,
        ))
    }

    /// Each row's probability, as its logarithm to base 2.
    pub fn logarithms(self, sample: &Sample) -> Predictions<'a> {
        Box::new(
            self.pfa
                .log2_probabilities(sample)
                .into_iter()
                .map(Prediction::Number),
        )
    }

    /// The likeliest event after each row.
    pub fn next_events(self, sample: &'a Sample) -> Predictions<'a> {
        let name = move |(symbol, probability): (Option<_>, f64)| NextEvent {
            symbol: symbol.map(|symbol| &self.pfa.alphabet()[symbol]),
            probability,
        };
        let guesses = self.pfa.likeliest_next(sample).into_iter();
        Box::new(guesses.map(move |guess| Prediction::Next(guess.map(name))))
    }

    /// Explains each row, which goes by its entry in `ids` if it has one. An event of `threshold`
    /// bits is a surprise.
    pub fn explanations(
        self,
        sample: &'a Sample,
        ids: &'a [String],
        threshold: f64,
    ) -> Predictions<'a> {
        Box::new(
            sample
                .rows()
                .zip(trace_ids(sample, ids))
                .map(move |(row, trace)| {
                    let events =
                        Vec::from_iter(row.word.iter().map(|&symbol| &sample.alphabet()[symbol]));
                    let explanation = self.pfa.explain(&events);
                    let path = explanation
                        .path
                        .iter()
                        .map(|state| state.map(|state| state.number()));
                    Prediction::Explained(Box::new(Explained {
                        trace,
                        score: explanation.score_by(self.score),
                        first_surprise: explanation.first_surprise(threshold),
                        events,
                        path: path.collect(),
                        event_scores: explanation.surprisals,
                    }))
                }),
        )
    }
}
