//! Cross-validating any learner on any kind of data.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::sync::{Mutex, PoisonError};

use gi_core::{
    AnomalyScore, Budget, Classifier, Confusion, CrossValidation, CrossValidationError, Dataset,
    Learned, Model, Sample, Stop, Symbol, Traces, Validated,
};
use serde::Serialize;

use super::algorithm::Algorithm;
use super::data::{Data, DataRef};
use super::distribution::Judged;
use super::error::{Error, describe};
use super::learner::AnyLearner;
use super::notice::Notice;
use super::report::{Details, stop_name};
use super::scores::Scores;
use crate::anomaly::DEFAULT_FALSE_ALARMS;
use crate::anomaly::folds::Folds;
use crate::evaluate::{Agreement, ClassConfusion};

/// The result of [`AnyLearner::cross_validate`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Validation {
    /// The learner that ran.
    pub algorithm: Algorithm,
    /// The held-out scores of the folds, added up.
    #[serde(flatten)]
    pub scores: Scores,
    /// Why learning ended, in each fold that was run.
    #[serde(skip)]
    pub fold_stops: Vec<Stop>,
    /// [`Stop::Finished`], unless some folds were never run.
    #[serde(serialize_with = "stop_name")]
    pub stop: Stop,
    /// What a user should be told. Those of different folds come in no fixed order.
    pub notices: Vec<Notice>,
}

impl AnyLearner {
    /// Holds out each of so many random folds in turn, as [`CrossValidation`] does. Copies of a string
    /// share a fold, and the folds share the budget's time.
    ///
    /// Traces are judged by the outputs of their steps, without their initial outputs. A probabilistic
    /// model is judged by its perplexity and its anomaly scores, and its copies are dealt one by one,
    /// since how often a trace recurs is what it learns.
    pub fn cross_validate(&self, data: &Data, folds: usize) -> Result<Validation, Error> {
        self.cross_validate_by(data, folds, AnomalyScore::default())
    }

    /// As [`cross_validate`](Self::cross_validate), with the anomaly score of a probabilistic model.
    pub fn cross_validate_by(
        &self,
        data: &Data,
        folds: usize,
        score: AnomalyScore,
    ) -> Result<Validation, Error> {
        let notices = Mutex::new(Vec::new());
        let listener = |notice: Notice| {
            let mut notices = notices.lock().unwrap_or_else(PoisonError::into_inner);
            // This one is about the learner, so it would be the same for every fold.
            if !(matches!(notice, Notice::IgnoredNegatives(_)) && notices.contains(&notice)) {
                self.tell(&notice);
                notices.push(notice);
            }
        };
        let algorithm = self.algorithm_for(data);
        self.check_options(algorithm, &listener)?;
        self.check_data(data.borrowed())?;
        let learn =
            |train: DataRef<'_>, budget: Budget| self.job(&budget, &listener).run(algorithm, train);
        let plan = CrossValidation::new(folds)
            .seed(self.seed)
            .budget(self.budget.clone());
        let totals = match data {
            Data::Labelled(sample) if self.learns_probabilities(algorithm) => {
                self.on_distribution(&sample.labelled(), folds, score, learn)?
            }
            Data::Labelled(sample) => {
                let validated = plan.run(sample, |train, budget| {
                    learn(DataRef::Labelled(train), budget)
                })?;
                Totals::new(Scores::Verdicts(validated.total()), &validated)
            }
            Data::Classes(sample) => on_classes(&plan, sample, learn)?,
            Data::Traces(traces) => on_traces(&plan, traces, learn)?,
        };
        Ok(Validation {
            algorithm,
            scores: totals.scores,
            fold_stops: totals.fold_stops,
            stop: totals.stop,
            notices: notices.into_inner().unwrap_or_else(PoisonError::into_inner),
        })
    }

    fn on_distribution(
        &self,
        sample: &Sample,
        count: usize,
        score: AnomalyScore,
        learn: impl Fn(DataRef<'_>, Budget) -> Result<Learned<Model, Details>, Error> + Sync,
    ) -> Result<Totals, Error> {
        let normal = sample.count_of(&true);
        if count < 2 || normal < count as u64 {
            let cause = format!(
                "cannot split {normal} positive strings into {count} folds, none of them empty"
            );
            return Err(Error::Folds(cause));
        }
        let folds = Folds::new(sample, count, self.seed);
        // The plan shares out the time and the threads. Each of its rows stands for a whole fold.
        let plan = CrossValidation::with_folds((0..count).map(|fold| vec![fold]).collect());
        let rows = Rows {
            words: vec![Some(&[]); count],
            has: vec![true; count],
        };
        let validated = plan
            .budget(self.budget.clone())
            .run(&rows, |train, budget| {
                let (rest, held_out) =
                    folds.split(train.has.iter().take_while(|&&has| has).count());
                let learned = learn(DataRef::Labelled(&rest.only_positives()), budget)?;
                match &learned.model {
                    Model::Pfa(pfa) => Ok(scored(Judged::new(pfa, &held_out, score), learned.stop)),
                    other => Err(Error::NoProbabilities(describe(other))),
                }
            })?;
        let fold_stops = validated.folds.iter().map(|fold| fold.stop).collect();
        let judged = Vec::from_iter(validated.folds.into_iter().map(|fold| fold.model.0));
        Ok(Totals {
            scores: Judged::total(
                &judged,
                self.options.false_alarms.unwrap_or(DEFAULT_FALSE_ALARMS),
            ),
            fold_stops,
            stop: validated.stop,
        })
    }
}

struct Totals {
    scores: Scores,
    fold_stops: Vec<Stop>,
    stop: Stop,
}

impl Totals {
    fn new<M>(scores: Scores, validated: &Validated<M>) -> Self {
        Self {
            scores,
            fold_stops: validated.folds.iter().map(|fold| fold.stop).collect(),
            stop: validated.stop,
        }
    }
}

fn on_classes(
    plan: &CrossValidation,
    sample: &Sample<String>,
    learn: impl Fn(DataRef<'_>, Budget) -> Result<Learned<Model, Details>, Error> + Sync,
) -> Result<Totals, Error> {
    let rows = Rows::of(sample);
    let validated = plan.run(&rows, |train, budget| {
        let learned = learn(
            DataRef::Classes(&sample.filter(|at, _| train.has[at])),
            budget,
        )?;
        let Model::Moore(machine) = &learned.model else {
            return Err(Error::NoLabelsToScore);
        };
        let held_out = sample.filter(|at, _| !train.has[at]);
        Ok(scored(ClassConfusion::of(machine, &held_out), learned.stop))
    })?;
    let mut total = ClassConfusion::default();
    for (cell, count) in validated.folds.iter().flat_map(|fold| &fold.model.0.counts) {
        *total.counts.entry(cell.clone()).or_default() += count;
    }
    Ok(Totals::new(Scores::Classes(total), &validated))
}

fn on_traces(
    plan: &CrossValidation,
    traces: &Traces,
    learn: impl Fn(DataRef<'_>, Budget) -> Result<Learned<Model, Details>, Error> + Sync,
) -> Result<Totals, Error> {
    let rows = Rows::of(traces.inputs());
    let validated = plan.run(&rows, |train, budget| {
        let learned = learn(
            DataRef::Traces(&select(traces, |at| train.has[at])?),
            budget,
        )?;
        let held_out = select(traces, |at| !train.has[at])?;
        let agreement = match &learned.model {
            Model::Mealy(machine) => Agreement::of_mealy(machine, &held_out),
            Model::Moore(machine) => Agreement::of_moore(machine, &held_out),
            _ => return Err(Error::NoOutputsToScore),
        };
        Ok(scored(agreement, learned.stop))
    })?;
    let mut total = Agreement::default();
    for Scored(fold) in validated.folds.iter().map(|fold| &fold.model) {
        total.traces += fold.traces;
        total.right_traces += fold.right_traces;
        total.steps += fold.steps;
        total.right_steps += fold.right_steps;
        total.unknown_steps += fold.unknown_steps;
    }
    Ok(Totals::new(Scores::Outputs(total), &validated))
}

/// The steps of the traces whose positions `keep` accepts.
fn select(traces: &Traces, keep: impl Fn(usize) -> bool) -> Result<Traces, Error> {
    let kept = traces.iter().enumerate().filter(|&(at, _)| keep(at));
    let copies = kept.flat_map(|(_, trace)| std::iter::repeat_n(trace, trace.count as usize));
    let steps = copies.map(|trace| {
        let inputs = traces.input_alphabet().decode(trace.inputs);
        inputs
            .into_iter()
            .zip(traces.output_alphabet().decode(trace.outputs))
    });
    Ok(Traces::new(steps).map_err(crate::LearnError::from)?)
}

/// Some rows of a sample, by position. [`CrossValidation`] deals these into folds, since it knows
/// only two labels and cannot take classes or outputs themselves.
struct Rows<'a> {
    /// The word of each labelled row.
    words: Vec<Option<&'a [Symbol]>>,
    has: Vec<bool>,
}

impl<'a> Rows<'a> {
    fn of<L>(sample: &'a Sample<L>) -> Self {
        Self {
            words: sample
                .rows()
                .map(|row| row.label.map(|_| row.word))
                .collect(),
            has: vec![true; sample.len()],
        }
    }
}

impl Dataset for Rows<'_> {
    fn labelled_examples(&self) -> Vec<(bool, Vec<usize>)> {
        let mut copies: BTreeMap<&[Symbol], Vec<usize>> = BTreeMap::new();
        for (at, word) in self.words.iter().enumerate() {
            if let Some(word) = word {
                copies.entry(word).or_default().push(at);
            }
        }
        copies
            .into_values()
            .map(|positions| (true, positions))
            .collect()
    }

    fn subset(&self, keep: impl FnMut(usize) -> bool) -> Self {
        Self {
            words: self.words.clone(),
            has: (0..self.has.len()).map(keep).collect(),
        }
    }
}

/// Stands for a fold's model, once it has been scored on the rows that it did not learn from.
struct Scored<S>(S);

fn scored<S>(scores: S, stop: Stop) -> Learned<Scored<S>> {
    Learned {
        model: Scored(scores),
        report: (),
        stop,
    }
}

impl<S> Classifier<Rows<'_>> for Scored<S> {
    type Error = Infallible;

    fn confusion(&self, _: &Rows<'_>) -> Result<Confusion, Infallible> {
        Ok(Confusion::default())
    }
}

impl From<CrossValidationError<Error>> for Error {
    fn from(error: CrossValidationError<Error>) -> Self {
        match error {
            CrossValidationError::Learner(error) => error,
            other => Self::Folds(other.to_string()),
        }
    }
}
