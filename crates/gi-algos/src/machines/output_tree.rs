//! The prefix tree of some traces, with their outputs.

use gi_core::{Place, PrefixTree, StateId, Symbol, Trace, Traces};

/// How many inputs of a long trace a message shows.
const SHOWN_INPUTS: usize = 20;

/// Two traces answer the same inputs differently, which no deterministic machine does.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{first} and {second} give different outputs, {:?} and {:?}, after the inputs \"{inputs}\"",
    outputs[0], outputs[1]
)]
#[non_exhaustive]
pub struct OutputConflict {
    /// The inputs that both start with; only the last ones, if they are many.
    pub inputs: String,
    /// The first trace with those inputs.
    pub first: Place,
    /// The first trace that disagrees with it.
    pub second: Place,
    /// Their outputs.
    pub outputs: [String; 2],
}

/// The output after `length` inputs of `trace`.
fn output_after(trace: Trace<'_>, length: usize) -> Option<Symbol> {
    length
        .checked_sub(1)
        .map_or(trace.initial_output, |last| Some(trace.outputs[last]))
}

/// The prefix tree of the inputs, with the output after each prefix from `shortest` inputs on.
pub fn output_tree(
    traces: &Traces,
    shortest: usize,
) -> Result<(PrefixTree, Vec<Option<Symbol>>), OutputConflict> {
    let tree = PrefixTree::new(traces.inputs(), |_| true);
    let mut outputs = vec![None; tree.node_count()];
    for trace in traces.iter() {
        let mut inputs = trace.inputs.iter();
        let path = std::iter::successors(Some(StateId::new(0)), |&node| {
            tree.child(node, *inputs.next()?)
        });
        for (length, node) in path.enumerate().skip(shortest) {
            if let Some(output) = output_after(trace, length)
                && *outputs[node.index()].get_or_insert(output) != output
            {
                return Err(conflict(traces, trace, length));
            }
        }
    }
    Ok((tree, outputs))
}

fn conflict(traces: &Traces, second: Trace<'_>, length: usize) -> OutputConflict {
    let shared = &second.inputs[..length];
    let answers = |trace: &Trace<'_>| {
        trace.inputs.starts_with(shared) && output_after(*trace, length).is_some()
    };
    let first = traces.iter().find(answers).unwrap_or(second);
    let hidden = length.saturating_sub(SHOWN_INPUTS);
    let inputs = traces.input_alphabet().decode(&shared[hidden..]).join(" ");
    OutputConflict {
        inputs: if hidden > 0 {
            format!("… {inputs}")
        } else {
            inputs
        },
        first: first.place,
        second: second.place,
        outputs: [first, second].map(|trace| {
            traces
                .output_alphabet()
                .decode(output_after(trace, length).as_slice())
                .concat()
        }),
    }
}
