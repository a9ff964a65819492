//! The learner of small exact programs.
//!
//! Three searches share one language and one memoised way to call the background: `flat` for programs
//! without recursion, `recursive` for recursions from sparse examples, and `functions` for recursive
//! functions from complete ones.

mod atoms;
mod body;
mod flat;
mod found;
mod functions;
mod index;
mod invention;
mod language;
mod member;
mod oracle;
mod predicate;
mod program;
mod recursive;
mod sample;
mod schedule;
mod set_cover;
mod terms;

use std::sync::Arc;

use gi_core::{Budget, Learned, Learner, Meter, Stop};

use self::found::Found;
use self::language::Language;
pub(super) use self::member::before;
use self::program::Program;
use super::classes::by_class;
use super::learner::{TheoryLearner, anytime_steps};
use super::mdl::{Code, Counts};
use super::space::UNLABELLED_ATOMS;
use super::{LearnError, Shortfall, TheoryReport};
use crate::task::{Task, other_atoms};
use crate::theory::Theory;

/// Under a time limit, a search that has found nothing starts again with this many times the steps.
const GROWTH: u64 = 4;

type Outcome = Result<Learned<Theory, TheoryReport>, LearnError>;

/// Learns a small program that fits every example, with recursion and invented predicates where the
/// [`Bias`](crate::Bias) allows them. The background may be any Prolog, such as predicates on lists.
///
/// ```
/// use gi_ilp::{Learner, Programs, Task};
///
/// let task = Task::parse(
///     ":- modeh(1,last_of(+list,-item)). :- modeb(1,last_of(+list,-item)).
///      :- modeb(1,first(+list,-item)). :- modeb(1,rest(+list,-list)). :- modeb(1,empty(+list)).
///      first([H|_],H). rest([_|T],T). empty([]).",
///     "last_of([a,b],b). last_of([c,a,d],d). last_of([b,d,e,a,c],c).",
///     "last_of([a,b],a). last_of([c,a,d],a).",
/// )?;
/// let learned = Programs::new().learn(&task)?;
/// assert_eq!(
///     learned.model.to_string(),
///     ":- table last_of/2.\n\
///      last_of(A,B) :- first(A,B), rest(A,C), empty(C).\n\
///      last_of(A,B) :- rest(A,C), last_of(C,B).\n"
/// );
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Guarantees
///
/// The theory derives every positive example and no negative one, or else it is empty and the report
/// says why. On each example it ends, and raises no error. The search favours few literals, and if
/// the positives show one output for each input, a program that gives no other. It does not prove
/// that no smaller program exists.
///
/// It tolerates no noise, uses no thresholds and builds no bottom clause. A recursive program has up to
/// three base cases and three recursive clauses, and the bias's `min_positives` does not apply to them.
/// An invented predicate is the union of two background predicates, or the composition of two.
///
/// # Costs
///
/// The work grows exponentially with the length of a clause, and hardly with the number of examples:
/// the search looks at a sample, which grows only by the examples that its programs get wrong. A step
/// is about 10 ns. Without a limit of the caller's it stops after 700 million steps, or 20,000 for each
/// example if that is more.
///
/// # Source
///
/// The setting is that of Popper (Cropper and Morel, 2021), and looking recursive calls up among
/// complete examples is from FOIL (Quinlan, 1990). The searches are this crate's own.
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
pub struct Programs {
    #[cfg_attr(feature = "serde", serde(skip))]
    budget: Budget,
}

impl Programs {
    /// The learner with its default budget.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the budget.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget }
    }
}

impl Learner<Task> for Programs {
    type Model = Theory;
    type Report = TheoryReport;
    type Error = LearnError;

    fn learn(&self, task: &Task) -> Outcome {
        self.learn_within(task, self.budget.clone())
    }
}

impl TheoryLearner for Programs {
    fn learn_within(&self, task: &Task, budget: Budget) -> Outcome {
        by_class(task, budget.or_steps(anytime_steps(task)), learn_alone)
    }
}

fn learn_alone(task: &Task, budget: Budget) -> Outcome {
    let meter = Arc::new(budget.start());
    let mut steps = budget.step_limit().unwrap_or(anytime_steps(task));
    loop {
        let start = meter.spent();
        let (program, stop) = search(task, &meter, steps);
        let was_cut = meter.spent() - start >= steps / 2;
        if program.is_some() || !stop.is_finished() || !was_cut || budget.step_limit().is_some() {
            return report(task, program.as_ref(), stop, meter.spent());
        }
        steps = steps.saturating_mul(GROWTH);
    }
}

/// The best program within about `steps`, and whether the meter cut the search short.
fn search(task: &Task, meter: &Arc<Meter>, steps: u64) -> (Option<Program>, Stop) {
    let mut found = Found::default();
    let outcome = meter.check().and_then(|()| {
        match Language::new(task, meter).filter(|_| task.positive_count() > 0) {
            Some(language) => schedule::search(&language, meter, steps, &mut found),
            None => Ok(()),
        }
    });
    (found.program, Stop::of(outcome))
}

/// Runs `program` as any theory is run, so that the report owes nothing to the search.
fn report(task: &Task, program: Option<&Program>, stop: Stop, steps: u64) -> Outcome {
    let clauses = program.map(|program| program.clauses.clone());
    let model = Theory::for_task(task, clauses.unwrap_or_default());
    let mut report = TheoryReport::measure(task, &model)?;
    report.steps = steps;
    if let Some(program) = program {
        report.bits_saved = savings(task, &model, &report, program.bits)?;
    }
    report.shortfall = match stop {
        _ if task.positive_count() == 0 => Some(Shortfall::NoPositives),
        _ if report.uncovered.is_empty() => None,
        Stop::Finished if task.negative_count() == 0 => Some(Shortfall::NoNegatives),
        Stop::Finished => Some(Shortfall::NoExactProgram),
        stop => Some(Shortfall::Budget(stop)),
    };
    Ok(Learned {
        model,
        report,
        stop,
    })
}

/// What a theory of `bits` saves on the labels. Without negatives, other atoms stand in for them.
fn savings(
    task: &Task,
    theory: &Theory,
    report: &TheoryReport,
    bits: f64,
) -> Result<f64, LearnError> {
    let unlabelled = task.negative_count() == 0;
    let mut all = Counts {
        positives: task.positive_count(),
        negatives: task.negative_count(),
    };
    let mut covered = Counts {
        positives: all.positives - report.uncovered.len(),
        negatives: report.training.errors() as usize - report.uncovered.len(),
    };
    if unlabelled {
        let mut others = task.filter(|_| false);
        others.examples.extend(other_atoms(
            &task.argument_domains(),
            &task.examples,
            UNLABELLED_ATOMS,
        ));
        all.negatives = others.examples.len();
        covered.negatives = theory.score(&others, &Budget::unlimited())?.errors() as usize;
    }
    Ok(Code::new(all.total(), unlabelled).savings(all, covered, bits))
}
