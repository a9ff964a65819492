//! The options and details of the learner of regular expressions.

use gi_core::{Learner, Sample};

use super::job::{Found, Job, found};
use crate::ShortRegex;
use crate::any::notice::{NamedRow, Notice};
use crate::any::report::Details;

/// How many outliers a notice names.
const NAMED_OUTLIERS: usize = 20;

pub fn short_regex(job: &Job<'_>, sample: &Sample) -> Found {
    let learner = ShortRegex::new().keep_outliers(job.options.keep_outliers);
    let learned = learner.budget(job.budget()).learn(sample)?;
    let regex = learned.model.regex().to_string();
    let outliers = NamedRow::all(sample, &learned.report.outliers);
    if !outliers.is_empty() {
        job.tell(Notice::Outliers {
            count: outliers.len(),
            first: outliers.iter().take(NAMED_OUTLIERS).cloned().collect(),
        });
    }
    found(learned, |_| Details::Regex { regex, outliers })
}
