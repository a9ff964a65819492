//! Learning machines with outputs: what Mealy and Moore learning share.

mod mealy;
mod moore;

use gi_core::{Learned, Meter, Place, PrefixTree, StateId, Stop, Symbol, Trace, Traces};
use gi_lattice::merge::{Event, Hypothesis, MergeReport, MergeRule, Merged, Strategy};

pub use mealy::Mealy;
pub use moore::Moore;

/// The default step limit. It allows 1,000 states over few inputs, and 350 over many.
const DEFAULT_STEPS: u64 = 4_000_000;
/// More steps than any run takes.
const ALL_STEPS: u64 = 1 << 40;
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
    length.checked_sub(1).map_or(trace.initial_output, |last| Some(trace.outputs[last]))
}

/// The prefix tree of the inputs, with the output after each prefix from `shortest` inputs on.
fn output_tree(
    traces: &Traces,
    shortest: usize,
) -> Result<(PrefixTree, Vec<Option<Symbol>>), OutputConflict> {
    let tree = PrefixTree::new(traces.inputs(), |_| true);
    let mut outputs = vec![None; tree.node_count()];
    for trace in traces.iter() {
        let mut inputs = trace.inputs.iter();
        let path = std::iter::successors(Some(StateId::new(0)), |&node| tree.child(node, *inputs.next()?));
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
    let answers =
        |trace: &Trace<'_>| trace.inputs.starts_with(shared) && output_after(*trace, length).is_some();
    let first = traces.iter().find(answers).unwrap_or(second);
    let hidden = length.saturating_sub(SHOWN_INPUTS);
    let inputs = traces.input_alphabet().decode(&shared[hidden..]).join(" ");
    OutputConflict {
        inputs: if hidden > 0 { format!("… {inputs}") } else { inputs },
        first: first.place,
        second: second.place,
        outputs: [first, second]
            .map(|trace| traces.output_alphabet().decode(output_after(trace, length).as_slice()).concat()),
    }
}

/// Merges by evidence, which needs the least data, then anew in standard order, which is exact on a
/// characteristic sample. Keeps the second result unless it is larger.
fn merge_both_ways<'r, R: MergeRule + 'r>(
    tree: impl Fn() -> Hypothesis<'r, R>,
    input_count: usize,
    meter: &Meter,
) -> Learned<Merged<R::State, R::Edge>, MergeReport> {
    let mut hypothesis = tree();
    // The work that a new state brings grows with the states before it, and their transitions.
    let cost = |states| states * input_count.clamp(8, 64) as u64;
    let (report, stop) = run(&mut hypothesis, Strategy::BestEvidence, meter, cost);
    let by_evidence = Learned { model: hypothesis.to_merged(|_| true), report, stop };
    let state_count = by_evidence.model.states.len();
    if !stop.is_finished() || state_count == 1 {
        return by_evidence;
    }
    drop(hypothesis);

    let (mut hypothesis, meter) = (tree(), meter.remaining().with_steps(ALL_STEPS).start());
    let give_up_if_larger = |states| if states > state_count as u64 { ALL_STEPS } else { 0 };
    match run(&mut hypothesis, Strategy::FirstFit, &meter, give_up_if_larger) {
        (report, stop @ Stop::Finished) if hypothesis.reds().len() <= state_count => {
            Learned { model: hypothesis.to_merged(|_| true), report, stop }
        }
        (_, stop @ (Stop::TimeLimit | Stop::Cancelled)) => Learned { stop, ..by_evidence },
        _ => by_evidence,
    }
}

/// Runs `strategy`, and charges `cost(n)` more steps for the nth state.
fn run<R: MergeRule>(
    hypothesis: &mut Hypothesis<'_, R>,
    strategy: Strategy,
    meter: &Meter,
    cost: impl Fn(u64) -> u64 + Sync,
) -> (MergeReport, Stop) {
    let mut states = 1;
    hypothesis.run(strategy, meter, |event| {
        if matches!(event, Event::Promoted { .. }) {
            states += 1;
            // The run learns of an empty meter at its next step.
            let _ = meter.spend(cost(states));
        }
    })
}
