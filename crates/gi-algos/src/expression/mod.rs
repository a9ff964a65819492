//! Learning the regular expression that a person would have written.
//!
//! | Step | Where |
//! |---|---|
//! | Take the examples apart into fields, literals, options, lists and formats | `search`, `ends`, `splits`, `runs`, `words`, `vocabulary` |
//! | Weigh each way of doing so, in bits | `profile` |
//! | Give each field a class and a width | `render`, `classes`, `counts` |
//! | Leave out strings that do not belong | `outliers` |
//! | Shut out the negatives | `negatives`, `ranges` |
//! | Do so on a few strings, and check on all | `fitting` |
//! | Try state merging, for languages that have no fields | `merging` |

mod classes;
mod column;
mod counts;
mod ends;
mod fitting;
mod layout;
mod merging;
mod negatives;
mod outliers;
mod profile;
mod ranges;
mod render;
mod runs;
mod search;
mod splits;
mod vocabulary;
mod words;

use gi_core::{Budget, Learned, Learner, RegexAcceptor, Sample, Stop};

use crate::LearnError;

/// Learns a short regular expression for a format, such as dates, addresses, ids or log lines.
///
/// The expression has classes of characters, counted and open repeats, optional parts, repeated
/// groups, literal words and alternatives. Negative strings are not needed. Its symbols are
/// characters, so a sample of longer ones is learned as [`Sample::spelled`] writes it.
///
/// - **Guarantees.** The expression matches no negative string, and every positive one that the
///   report does not name as an outlier, also if the budget runs out. The order of the rows does not
///   matter. It is short, but not proved the shortest.
/// - **Costs.** The search sees a few hundred strings, and does a bounded amount of work on them. Each
///   of its few rounds then checks the whole sample, in linear time. A step is about one character read.
/// - **Source.** The principle of minimum description length: it takes the expression that needs the
///   fewest bits for itself and for the examples given it.
///
/// ```
/// use gi_algos::{Learner, Sample, ShortRegex};
///
/// let dates = Sample::from_strs(["2023-11-17", "2024-01-05", "1999-07-30"], [])?;
/// let learned = ShortRegex::new().learn(&dates)?;
/// assert_eq!(learned.model.regex().to_string(), "^[0-9]{4}-[0-9]{2}-[0-9]{2}$");
/// assert!(learned.model.accepts_str("2068-06-28"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ShortRegex {
    keeps_outliers: bool,
    budget: Budget,
}

/// What [`ShortRegex`] left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RegexReport {
    /// The positive rows that the expression does not match, by their index in the sample.
    pub outliers: Vec<usize>,
}

impl ShortRegex {
    /// A learner that may leave out up to a tenth of the distinct positive strings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the expression match every positive string, however odd.
    #[must_use]
    pub fn keep_outliers(mut self, keeps_outliers: bool) -> Self {
        self.keeps_outliers = keeps_outliers;
        self
    }

    /// Sets the budget. When it runs out, the expression is coarser or longer.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }
}

impl Learner<Sample> for ShortRegex {
    type Model = RegexAcceptor;
    type Report = RegexReport;
    type Error = LearnError;

    fn learn(&self, sample: &Sample) -> Result<Learned<RegexAcceptor, RegexReport>, LearnError> {
        if !sample.alphabet().is_single_chars() {
            return self.learn(&sample.clone().spelled()?);
        }
        if sample.negatives().next().is_some() {
            sample.check_consistent()?;
        }
        let meter = self.budget.start();
        let fitted = fitting::fit(sample, !self.keeps_outliers, &meter);
        let fitted = merging::improve(fitted, sample, &meter)?;
        Ok(Learned {
            model: fitted.acceptor,
            report: RegexReport {
                outliers: fitted.outliers,
            },
            stop: Stop::of(meter.spend(0)),
        })
    }
}
