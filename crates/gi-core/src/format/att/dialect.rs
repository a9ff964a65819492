//! What a file shows of its writer's conventions, on which the tools differ.

use super::label::{ESCAPED_ZERO, ZERO, is_epsilon};
use super::line::Line;

/// HFST pads its weights with zeros to this many decimals. OpenFst never pads them.
pub const HFST_DECIMALS: usize = 6;

/// Whether the field after an arc's label is a weight, and not an output. Whole numbers on every
/// arc are outputs, as OpenFst takes them by default.
pub fn has_one_label<'a>(mut arcs: impl Iterator<Item = &'a [&'a str]> + Clone) -> bool {
    let is_weight = |rest: &[&str]| rest.len() == 2 && rest[1].parse::<f64>().is_ok();
    arcs.clone().any(|rest| rest.len() == 1)
        || (arcs.clone().all(is_weight)
            && arcs.any(|rest| rest[0] != rest[1] && rest[1].parse::<u64>().is_err()))
}

/// Whether arcs with two labels are an acceptor's, as tools that know only transducers write them.
/// Those never write a weight as `0`, which is how ours marks a machine that echoes its input.
pub fn repeats_labels<'a>(mut arcs: impl Iterator<Item = &'a [&'a str]>) -> bool {
    arcs.all(|rest| rest.first() == rest.get(1) && rest.get(2) != Some(&"0"))
}

/// Whether the label `0` reads nothing, as among OpenFst's numbers, or is a symbol, as in foma and
/// HFST. `None` if the file could mean either. Each arc has `labels` labels.
pub fn is_zero_epsilon(lines: &[Line<'_>], labels: usize) -> Option<bool> {
    let used = lines.iter().flat_map(|line| line.labels(labels));
    let has = |test: fn(&str) -> bool| used.clone().any(test);
    let has_padded_weight = |line: &Line<'_>| {
        let weight = line.rest.get(line.labels(labels).count());
        let decimals = weight.and_then(|weight| weight.split_once('.'));
        decimals.is_some_and(|(_, digits)| digits.len() >= HFST_DECIMALS && digits.ends_with('0'))
    };
    if !has(|label| label == ZERO) || has(is_epsilon) {
        return Some(false);
    }
    if has(|label| label == ESCAPED_ZERO) || (labels == 1 && joins_initial_states(lines)) {
        return Some(true);
    }
    if labels == 2 && lines.iter().any(has_padded_weight) {
        return Some(false);
    }
    let has_names = has(|label| label.parse::<u64>().is_err());
    match (has_names, labels, lines.iter().any(|line| line.has_tabs)) {
        // OpenFst prints either names or numbers, so this is a name.
        (true, 2, true) => Some(false),
        // No tool writes this form, and our manual gives it this meaning.
        (true, 1, false) => Some(true),
        _ => None,
    }
}

/// Whether `0` only leads from a last, new state to the initial ones, as version 0.1.0 wrote an NFA.
fn joins_initial_states(lines: &[Line<'_>]) -> bool {
    let start = lines[0].from;
    lines.iter().all(|line| {
        let is_zero = line.labels(1).eq([ZERO]);
        line.from <= start && line.to < Some(start) && is_zero == (line.from == start)
    })
}
