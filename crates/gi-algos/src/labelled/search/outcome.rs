//! Runs the schedule on a sample, and turns what it found into a model and a report.

use std::fmt::Display;

use gi_core::{Contradiction, Dfa, Learned, Learner, MooreMachine, Sample};

use super::best::Automaton;
use super::greedy::{Labels, Merged};
use super::learner::Search;
use super::merging::Training;
use super::report::SearchReport;
use super::schedule;
use super::settings::DEFAULT_STEPS;
use crate::labelled::classes::{Classes, Numbered, rejected_classes, rejected_labels};
use crate::labelled::examples::Examples;

impl Learner<Sample> for Search {
    type Model = Dfa;
    type Report = SearchReport;
    type Error = Contradiction;

    fn learn(&self, sample: &Sample) -> Result<Learned<Dfa, SearchReport>, Contradiction> {
        let meter = self.budget.clone().or_steps(DEFAULT_STEPS).start();
        let labelled = sample.labelled();
        let examples = Examples::binary(&labelled, self.noise)?;
        let training = Training::new(&labelled, &examples);
        let (found, stop) =
            schedule::run(&examples, Labels::Binary(&training), self.choices, &meter);
        let model = match &found.automaton {
            Automaton::Merged(merged) => merged.dfa.clone(),
            Automaton::Table(table) => table.to_dfa(examples.alphabet()),
        };
        let report = SearchReport::new(
            &found,
            &examples,
            sample,
            rejected_labels(&model, sample),
            meter.spent(),
            stop,
        );
        Ok(Learned {
            model,
            report,
            stop,
        })
    }
}

impl<L: Display + Clone> Learner<Sample<L>> for Classes<Search> {
    type Model = MooreMachine;
    type Report = SearchReport;
    type Error = Contradiction;

    fn learn(
        &self,
        sample: &Sample<L>,
    ) -> Result<Learned<MooreMachine, SearchReport>, Contradiction> {
        let Self(search) = self;
        let meter = search.budget.clone().or_steps(DEFAULT_STEPS).start();
        let numbered = Numbered::new(sample);
        let examples = numbered.examples(search.noise)?;
        let (found, stop) = schedule::run(
            &examples,
            Labels::Classes(&numbered.names),
            search.choices,
            &meter,
        );
        let model = match &found.automaton {
            Automaton::Merged(Merged { dfa, outputs }) => {
                let inputs = dfa.alphabet().clone();
                MooreMachine::new(
                    inputs,
                    numbered.names.clone(),
                    outputs.clone(),
                    dfa.initial_state(),
                    dfa.transitions(),
                )
                .expect("these are the parts of a machine")
            }
            Automaton::Table(table) => table.to_moore(examples.alphabet(), &numbered.names),
        };
        let report = SearchReport::new(
            &found,
            &examples,
            sample,
            rejected_classes(&model, sample),
            meter.spent(),
            stop,
        );
        Ok(Learned {
            model,
            report,
            stop,
        })
    }
}
