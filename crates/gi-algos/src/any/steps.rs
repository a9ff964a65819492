//! Telling the steps of a machine from events that only have a slash in their names.

use gi_core::Traces;
use gi_core::format::SampleFile;

/// The traces in `file`, if its symbols show that they are steps `input/output`: what an input
/// answers varies, and yet the inputs before it always determine it. `GET/a` beside `GET/b` at the
/// start of two rows fails the second test, and `db/query` as the only use of `db` the first.
pub(super) fn evident_traces(file: &SampleFile) -> Option<Traces> {
    let steps = file.sample.alphabet();
    let is_step = |name: &str| !name.starts_with('/') && name.matches('/').count() == 1;
    if file.has_labels || !steps.names().all(is_step) {
        return None;
    }
    let traces = file.clone().into_traces().ok()?;
    let has_memory = traces.input_alphabet().len() < steps.len();
    (has_memory && are_deterministic(&traces)).then_some(traces)
}

fn are_deterministic(traces: &Traces) -> bool {
    let mut sorted = Vec::from_iter(traces.iter());
    sorted.sort_unstable_by_key(|trace| trace.inputs);
    // Traces that share a prefix are neighbours.
    sorted.windows(2).all(|pair| {
        let inputs = pair[0].inputs.iter().zip(pair[1].inputs);
        let shared = inputs.take_while(|(first, second)| first == second).count();
        pair[0].outputs[..shared] == pair[1].outputs[..shared]
    })
}
