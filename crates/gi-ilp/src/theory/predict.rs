//! A theory's verdict or class for each example.

use std::fmt;

use gi_core::{Budget, Confusion};

use super::evaluate::Evaluation;
use super::proof::Proof;
use super::{Theory, indicator};
use crate::store::Value;
use crate::syntax::{Literal, Name, Term};
use crate::task::{Example, Task, TaskError, Tasks};

/// Applies a [`Theory`] to a task's examples, or to new ones over the same background.
///
/// ```
/// use gi_ilp::{Predictor, Task, Theory};
///
/// let task = Task::parse("milk(dog). milk(cat). gills(cod).", "class(dog,mammal).", "")?;
/// let theory: Theory = "class(A,mammal) :- milk(A). class(A,fish) :- gills(A).".parse()?;
/// let predictor = Predictor::new(&theory, &task).explain(true);
/// let predicted = predictor.predict_new("class(cod,_). class(cat,fish).")?;
///
/// let [cod, cat] = &predicted.examples[..] else { unreachable!() };
/// assert_eq!(cod.class[0].to_string(), "fish");
/// assert_eq!(cod.proof.as_ref().unwrap().facts[0].to_string(), "gills(cod)");
/// assert_eq!((cat.holds, cat.class[0].to_string()), (false, "mammal".into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Predictor<'a> {
    theory: &'a Theory,
    tasks: &'a [Task],
    explain: bool,
    classes: bool,
    budget: Budget,
}

/// What a theory says of one example. It displays as `gi ilp predict` prints it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Prediction {
    /// The example's atom.
    pub example: Literal,
    /// Its label, if it has one.
    pub label: Option<bool>,
    /// Whether the theory derives it, for some values of its variables if it has any.
    pub holds: bool,
    /// Prolog's first answer for the example's variables, if there is one. An example without
    /// variables is asked for the arguments that are constants in all the target's clauses.
    pub class: Vec<Term>,
    /// Why it holds, if that was asked for.
    pub proof: Option<Proof>,
    /// Why Prolog gave no verdict: an error, or a limit. The example then counts as not derived.
    pub fault: Option<String>,
}

/// The result of a [`Predictor`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Predictions {
    /// One for each example, in order.
    pub examples: Vec<Prediction>,
    /// Undefined predicates, and examples without a verdict. Show these to the user.
    pub warnings: Vec<String>,
}

impl Predictions {
    /// The labels against the verdicts, for the examples that have labels.
    pub fn confusion(&self) -> Confusion {
        let labelled = self.examples.iter();
        labelled
            .filter_map(|one| Some((one.label?, one.holds)))
            .collect()
    }
}

impl<'a> Predictor<'a> {
    /// A predictor that gives verdicts and classes, without proofs.
    pub fn new(theory: &'a Theory, task: &'a Task) -> Self {
        Self {
            theory,
            tasks: std::slice::from_ref(task),
            explain: false,
            classes: true,
            budget: Budget::unlimited(),
        }
    }

    /// As [`new`](Self::new), for several targets. The predictions for each follow those for the last.
    pub fn for_all(theory: &'a Theory, tasks: &'a Tasks) -> Self {
        Self {
            tasks,
            ..Self::new(theory, &tasks[0])
        }
    }

    /// Whether to give a [`Proof`] for each example that holds.
    #[must_use]
    pub fn explain(self, explain: bool) -> Self {
        Self { explain, ..self }
    }

    /// Whether to ask for the [class](Prediction::class) of examples without variables.
    #[must_use]
    pub fn classes(self, classes: bool) -> Self {
        Self { classes, ..self }
    }

    /// Sets the budget, as for [`Theory::classify`].
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Predicts the task's own examples.
    pub fn predict(&self) -> Result<Predictions, TaskError> {
        self.each_task(|own, task| own.predict_on(task, task.labels().map(Some).collect()))
    }

    /// Predicts the examples of a Prolog text. Each is an atom of the target, or a clause whose body
    /// is its own facts, and may be labelled as `pos(..)` or `neg(..)`. A variable asks for a class.
    pub fn predict_new(&self, examples: &str) -> Result<Predictions, TaskError> {
        let predicted = self.each_task(|own, task| {
            let (task, labels) = task.with_new_examples(examples, self.tasks)?;
            own.predict_on(&task, labels)
        })?;
        if predicted.examples.is_empty() {
            return Err(TaskError::NoExamples);
        }
        Ok(predicted)
    }

    fn each_task(
        &self,
        predict: impl Fn(&Predictor<'_>, &Task) -> Result<Predictions, TaskError>,
    ) -> Result<Predictions, TaskError> {
        let mut examples = Vec::new();
        let mut warnings = Vec::new();
        for task in self.tasks {
            let theory = self.theory.about(task, self.tasks);
            let mut own = predict(
                &Predictor {
                    theory: &theory,
                    ..self.clone()
                },
                task,
            )?;
            own.warnings.retain(|warning| !warnings.contains(warning));
            examples.extend(own.examples);
            warnings.extend(own.warnings);
        }
        Ok(Predictions { examples, warnings })
    }

    fn predict_on(&self, task: &Task, labels: Vec<Option<bool>>) -> Result<Predictions, TaskError> {
        let evaluation = Evaluation::new(self.theory, task, &self.budget)?;
        let term = |&value: &Value| {
            task.vocabulary
                .term(value)
                .unwrap_or(Term::Var(Name::anonymous(0)))
        };
        let unjudged = |(example, label): (&Example, _)| Prediction {
            example: Literal::new(task.target().0.clone(), example.head.iter().map(term)),
            label,
            holds: false,
            class: Vec::new(),
            proof: None,
            fault: None,
        };
        let mut examples: Vec<_> = task.examples.iter().zip(labels).map(unjudged).collect();

        let (places, ground) = chosen(task, |at| examples[at].example.is_ground());
        for (at, verdict) in places.into_iter().zip(evaluation.verdicts(&ground)?) {
            examples[at].holds = verdict == Ok(true);
            examples[at].fault = verdict.err();
        }
        self.add_classes(&evaluation, &mut examples)?;
        if self.explain {
            add_proofs(&evaluation, &mut examples)?;
        }
        let warnings = self.warnings(task, &examples);
        Ok(Predictions { examples, warnings })
    }

    /// The arguments that are constants in every clause of the target, if some others are not.
    fn class_columns(&self, task: &Task) -> Vec<usize> {
        let target = task.vocabulary.signature(task.target);
        let heads = self.theory.clauses.iter().map(|clause| &clause.head);
        let heads = heads.filter(|head| indicator(head) == *target);
        let is_class = |&column: &usize| heads.clone().all(|head| head.args[column].is_ground());
        let columns: Vec<_> = (0..target.1).filter(is_class).collect();
        if self.classes && columns.len() < target.1 {
            columns
        } else {
            Vec::new()
        }
    }

    fn add_classes(
        &self,
        evaluation: &Evaluation<'_>,
        examples: &mut [Prediction],
    ) -> Result<(), TaskError> {
        let task = evaluation.task;
        let columns = self.class_columns(task);
        let is_asked = |at: usize| !columns.is_empty() || !examples[at].example.is_ground();
        let (places, mut open) = chosen(task, is_asked);
        if open.is_empty() {
            return Ok(());
        }
        for example in open
            .iter_mut()
            .filter(|example| !example.head.contains(&Value::UNBOUND))
        {
            columns
                .iter()
                .for_each(|&column| example.head[column] = Value::UNBOUND);
        }
        let answers = evaluation.run(&open, &self.theory.clauses, |machine, example| {
            let values = machine.first_answer(task.target, &example.head)?;
            let terms = values
                .iter()
                .filter_map(|&value| machine.vocabulary().term(value));
            Ok(terms.collect::<Vec<_>>())
        })?;
        for (at, answer) in places.into_iter().zip(answers) {
            let prediction = &mut examples[at];
            if !prediction.example.is_ground() {
                prediction.holds = answer.as_ref().is_ok_and(|class| !class.is_empty());
                prediction.fault = answer.as_ref().err().cloned();
            }
            prediction.class = answer.unwrap_or_default();
        }
        Ok(())
    }

    fn warnings(&self, task: &Task, examples: &[Prediction]) -> Vec<String> {
        let undefined = |(name, arity)| {
            format!(
                "{}/{arity} has no facts or rules, so it is false",
                Term::Atom(name)
            )
        };
        let mut warnings: Vec<_> = self
            .theory
            .undefined_predicates(task)
            .into_iter()
            .map(undefined)
            .collect();
        let mut faults = examples
            .iter()
            .filter_map(|one| Some((&one.example, one.fault.as_ref()?)));
        if let Some((example, fault)) = faults.next() {
            let others = match faults.count() {
                0 => String::new(),
                more => format!(" (and {more} more without a verdict)"),
            };
            warnings.push(format!(
                "`{example}` counts as not derived, because {fault}{others}"
            ));
        }
        warnings
    }
}

/// The examples at the positions that `keep` accepts, and those positions.
fn chosen(task: &Task, keep: impl Fn(usize) -> bool) -> (Vec<usize>, Vec<Example>) {
    let examples = task.examples.iter().enumerate();
    let kept = examples.filter(|(at, _)| keep(*at));
    kept.map(|(at, example)| (at, example.clone())).unzip()
}

fn add_proofs(evaluation: &Evaluation<'_>, examples: &mut [Prediction]) -> Result<(), TaskError> {
    // A class may be a term that the task has never seen.
    let mut task = evaluation.task.clone();
    let (places, mut proved) = chosen(&task, |at| examples[at].holds);
    for (&at, example) in places.iter().zip(&mut proved) {
        let open = example
            .head
            .iter_mut()
            .filter(|value| **value == Value::UNBOUND);
        for (value, class) in open.zip(&examples[at].class) {
            *value = std::sync::Arc::make_mut(&mut task.vocabulary).intern(class);
        }
    }
    let proofs = evaluation.on(&task).proofs(&proved)?;
    for (at, proof) in places.into_iter().zip(proofs) {
        examples[at].proof = proof.ok();
    }
    Ok(())
}

impl fmt::Display for Prediction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let class: Vec<_> = self.class.iter().map(Term::to_string).collect();
        let class = class.join(",");
        match (self.example.is_ground(), class.is_empty()) {
            (true, true) => write!(f, "{}\t{}", u8::from(self.holds), self.example)?,
            (true, false) => write!(f, "{}\t{}\t{class}", u8::from(self.holds), self.example)?,
            (false, true) => write!(f, "?\t{}", self.example)?,
            (false, false) => write!(f, "{class}\t{}", self.example)?,
        }
        if let Some(proof) = &self.proof {
            proof
                .clauses
                .iter()
                .try_for_each(|clause| write!(f, "\n  by {clause}"))?;
            proof
                .facts
                .iter()
                .try_for_each(|fact| write!(f, "\n  {fact}"))?;
        }
        Ok(())
    }
}

impl fmt::Display for Predictions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.examples
            .iter()
            .try_for_each(|prediction| writeln!(f, "{prediction}"))
    }
}
