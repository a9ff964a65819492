//! What each learner needs for the prefix tree of its data.

use gi_core::{LimitError, Sample};

use crate::any::algorithm::Algorithm;
use crate::any::data::DataRef;
use crate::memory::check_prefix_tree;

/// Fails if `algorithm` builds a prefix tree of `data`, and there is not the memory for it.
pub fn check(algorithm: Algorithm, data: DataRef<'_>) -> Result<(), LimitError> {
    let Some(bytes) = bytes_per_node(algorithm) else {
        return Ok(());
    };
    let is_positive_only = matches!(
        algorithm,
        Algorithm::Pta | Algorithm::KTails | Algorithm::KReversible
    );
    match data {
        DataRef::Labelled(sample) if is_positive_only => {
            check_prefix_tree(sample.positives(), bytes)
        }
        DataRef::Labelled(sample) => check_labelled(sample, bytes),
        DataRef::Classes(sample) => check_labelled(sample, bytes),
        DataRef::Traces(traces) => {
            check_prefix_tree(traces.iter().map(|trace| trace.inputs), bytes)
        }
    }
}

fn check_labelled<L>(sample: &Sample<L>, bytes: usize) -> Result<(), LimitError> {
    let rows = sample.rows().filter(|row| row.label.is_some());
    check_prefix_tree(rows.map(|row| row.word), bytes)
}

/// A little above the peak on random strings of 250 symbols. ALERGIA checks for itself.
fn bytes_per_node(algorithm: Algorithm) -> Option<usize> {
    use Algorithm::*;
    match algorithm {
        Pta => Some(40),
        Rpni | RpniSuppression | KTails => Some(64),
        Search | Edsm | Trakhtenbrot | Mealy | Moore => Some(80),
        Rpni2 | KReversible => Some(112),
        #[cfg(feature = "exact")]
        Exact => Some(112),
        _ => None,
    }
}
