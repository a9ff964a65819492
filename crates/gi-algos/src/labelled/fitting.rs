//! From a learner of tables, which may give up any label, to a learner of acceptors or of classes.

use std::fmt::Display;

use gi_core::{Alphabet, Dfa, Learned, MooreMachine, Sample};

use super::classes::{Numbered, rejected_classes, rejected_labels};
use super::examples::Examples;
use super::noise::Noise;
use super::table::Table;
use crate::LearnError;

type Outcome<Model, Report> = Result<Learned<Model, Report>, LearnError>;

/// Finds where a report lists the rows that its model disagrees with.
type Mislabelled<Report> = fn(&mut Report) -> &mut Vec<usize>;

/// The acceptor for the table that `fit` gives.
pub(super) fn acceptor<Report>(
    sample: &Sample,
    fit: impl FnOnce(&Examples<'_>) -> Outcome<Table, Report>,
    mislabelled: Mislabelled<Report>,
) -> Outcome<Dfa, Report> {
    let labelled = sample.labelled();
    let mut fitted = fit(&Examples::binary(&labelled, Noise::ANY)?.without_allowance())?;
    let model = fitted.model.to_dfa(labelled.alphabet());
    *mislabelled(&mut fitted.report) = rejected_labels(&model, sample);
    Ok(with_model(fitted, model))
}

/// The Moore machine for the table that `fit` gives, which is also told the names of the classes.
pub(super) fn classifier<L: Display + Clone, Report>(
    sample: &Sample<L>,
    fit: impl FnOnce(&Examples<'_>, &Alphabet) -> Outcome<Table, Report>,
    mislabelled: Mislabelled<Report>,
) -> Outcome<MooreMachine, Report> {
    let numbered = Numbered::new(sample);
    let examples = numbered.examples(Noise::ANY)?.without_allowance();
    let mut fitted = fit(&examples, &numbered.names)?;
    let model = fitted.model.to_moore(examples.alphabet(), &numbered.names);
    *mislabelled(&mut fitted.report) = rejected_classes(&model, sample);
    Ok(with_model(fitted, model))
}

fn with_model<Model, Report>(
    fitted: Learned<Table, Report>,
    model: Model,
) -> Learned<Model, Report> {
    Learned {
        model,
        report: fitted.report,
        stop: fitted.stop,
    }
}
