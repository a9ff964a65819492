//! From a model to AT&T text.

use super::dialect::{HFST_DECIMALS, has_one_label, repeats_labels};
use super::label::{EPSILON, ZERO, escape};
use crate::format::WriteError;
use crate::format::append::append;
use crate::{Alphabet, MealyMachine, Model, StateId};

impl Model {
    /// The model as AT&T text that foma, HFST and OpenFst all load: arcs `from to input output`,
    /// with the names of symbols as labels and 0 as the initial state. A probabilistic automaton
    /// gets a column of weights, and loses its smoothing. The format has no place for a Moore
    /// machine's outputs.
    pub fn to_att(&self) -> Result<String, WriteError> {
        let model = self.canonical();
        let nfa = model.as_nfa();
        let labels = escaped_names(model.alphabet());
        let mut ends = model.arc_ends(&labels)?.into_iter();

        // foma and HFST start in state 0, and OpenFst in the first state that the file names.
        let first = StateId::new(0);
        let has_line = |state| nfa.is_accepting(state) || !nfa.edges(state).is_empty();
        let starts_at_first = nfa.initial_states() == [first] && has_line(first);
        let number =
            |state: StateId| StateId::from_index(state.index() + usize::from(!starts_at_first));
        let mut text = String::new();
        if !starts_at_first {
            if !nfa.initial_states().iter().copied().any(has_line) {
                return Ok(format!("0\t1\t{EPSILON}\t{EPSILON}\n"));
            }
            for &state in nfa.initial_states() {
                append!(
                    &mut text,
                    "0\t",
                    number(state),
                    "\t",
                    EPSILON,
                    "\t",
                    EPSILON,
                    "\n"
                );
            }
        }
        let has_zero = model.att_alphabet().symbol(ZERO).is_some();
        for state in nfa.states() {
            for &(symbol, to) in nfa.edges(state) {
                let label = &labels[symbol.index()];
                append!(
                    &mut text,
                    number(state),
                    "\t",
                    number(to),
                    "\t",
                    label,
                    "\t"
                );
                append!(&mut text, ends.next().as_ref().unwrap_or(label), "\n");
            }
            if nfa.is_accepting(state) {
                append!(
                    &mut text,
                    number(state),
                    model.final_weight(state, has_zero),
                    "\n"
                );
            }
            // Without arcs, further lines would be states that nothing leads to.
            if starts_at_first && nfa.transition_count() == 0 {
                break;
            }
        }
        Ok(text)
    }

    /// What follows the input of each arc. An acceptor has nothing but its input again.
    fn arc_ends(&self, inputs: &[String]) -> Result<Vec<String>, WriteError> {
        Ok(match self {
            Self::Moore(_) => {
                return Err(WriteError::Unsupported {
                    format: "att",
                    what: "the outputs of a Moore machine's states",
                });
            }
            Self::Pfa(pfa) => {
                let ends = pfa.transitions().map(|(edge, weight)| {
                    let cost = cost(weight, pfa.total_weight(edge.from));
                    format!("{}\t{cost:?}", inputs[edge.symbol.index()])
                });
                ends.collect()
            }
            Self::Mealy(machine) => mealy_ends(machine, inputs),
            Self::Dfa(_) | Self::Nfa(_) | Self::Regex(_) => Vec::new(),
        })
    }

    /// A weight that is padded as HFST's are tells our reader that the label `0` is a symbol.
    fn final_weight(&self, state: StateId, is_padded: bool) -> String {
        match self {
            Self::Pfa(pfa) => {
                let cost = cost(pfa.stop_weight(state), pfa.total_weight(state));
                if is_padded {
                    format!("\t{cost:.17}0")
                } else {
                    format!("\t{cost:?}")
                }
            }
            _ if is_padded => format!("\t{:.HFST_DECIMALS$}", 0.0),
            _ => String::new(),
        }
    }

    fn att_alphabet(&self) -> Alphabet {
        match self {
            Self::Mealy(machine) => machine.input_alphabet().union(machine.output_alphabet()),
            _ => self.alphabet().clone(),
        }
    }

    /// The table that OpenFst's `--isymbols` and `--osymbols` need to compile [`to_att`](Self::to_att).
    pub fn att_symbols(&self) -> String {
        let labels = [EPSILON.to_owned()]
            .into_iter()
            .chain(escaped_names(&self.att_alphabet()));
        labels
            .enumerate()
            .map(|(number, label)| format!("{label}\t{number}\n"))
            .collect()
    }
}

/// Minus the logarithm of a probability.
fn cost(weight: f64, total: f64) -> f64 {
    total.ln() - weight.ln()
}

fn escaped_names(alphabet: &Alphabet) -> Vec<String> {
    alphabet.names().map(escape).collect()
}

/// The output of each arc, and a weight where four fields would be read as an acceptor's.
fn mealy_ends(machine: &MealyMachine, inputs: &[String]) -> Vec<String> {
    let outputs = escaped_names(machine.output_alphabet());
    let steps = machine
        .transitions()
        .map(|(edge, output)| [&*inputs[edge.symbol.index()], &outputs[output.index()]]);
    let steps = Vec::from_iter(steps);
    let arcs = steps.iter().map(|step| &step[..]);
    let weight = if has_one_label(arcs.clone()) || repeats_labels(arcs) {
        "\t0"
    } else {
        ""
    };
    steps
        .iter()
        .map(|[_, output]| format!("{output}{weight}"))
        .collect()
}
