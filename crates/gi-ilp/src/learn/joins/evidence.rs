//! How strongly a set of examples leans to the positive side.

use crate::learn::mdl::Counts;

/// Logarithms of counts, looked up.
#[derive(Debug)]
pub(super) struct Evidence {
    logarithms: Vec<f64>,
}

impl Evidence {
    pub(super) fn new(examples: usize) -> Self {
        Self {
            logarithms: (0..=examples)
                .map(|count| (count.max(1) as f64).log2())
                .collect(),
        }
    }

    /// The bits of the labels of `counts`, at their own frequencies.
    fn entropy(&self, counts: Counts) -> f64 {
        let weighted = |count: usize| count as f64 * self.logarithms[count];
        weighted(counts.total()) - weighted(counts.positives) - weighted(counts.negatives)
    }

    /// What telling `covered` from the rest of `all` saves on the labels. It is below zero if they
    /// are less often positive than the rest.
    pub(super) fn of_split(&self, all: Counts, covered: Counts) -> f64 {
        let rest = Counts {
            positives: all.positives - covered.positives,
            negatives: all.negatives - covered.negatives,
        };
        let saved = self.entropy(all) - self.entropy(covered) - self.entropy(rest);
        if covered.positives * all.negatives >= covered.negatives * all.positives {
            saved
        } else {
            -saved
        }
    }
}
