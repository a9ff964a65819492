//! What the labels of edges and states say in graphs that others wrote. The text is still escaped.

use hashbrown::HashSet;
use smallvec::{SmallVec, smallvec};

use super::escape::unescape;
use super::parser::Node;

/// How LearnLib and people part an input from its output. AALpy writes no blanks.
pub const SPACED_SLASH: &str = " / ";

/// Whether `label` is a usual name of the empty string.
pub fn is_epsilon(label: &str) -> bool {
    matches!(
        unescape(label).trim(),
        "ε" | "ϵ" | "𝜀" | "𝜖" | "ɛ" | "λ" | "𝜆" | "<eps>" | "<epsilon>" | "@0@"
    )
}

/// Whether `label` ends with a probability, as in `a:0.5`, or is one if it `may_stand_alone`.
pub fn has_probability(label: &str, may_stand_alone: bool) -> bool {
    let number = label.rsplit_once(':').map(|parts| parts.1);
    let number = number.or(may_stand_alone.then_some(label));
    number
        .and_then(|number| number.trim().parse().ok())
        .is_some_and(|number: f64| (0.0..=1.0).contains(&number))
}

/// The lines of a label that are not blank, and with `at_commas` the items of each. Brackets keep
/// theirs together, as in `f(a,b)`.
pub fn items(label: &str, at_commas: bool) -> SmallVec<[&str; 1]> {
    if label.trim() == "," {
        return smallvec![","];
    }
    let mut depth = 0isize;
    let mut is_escaped = false;
    let separates = |character| {
        let is_line_break =
            character == '\n' && !is_escaped || is_escaped && matches!(character, 'n' | 'l' | 'r');
        is_escaped = character == '\\' && !is_escaped;
        depth += isize::from(matches!(character, '(' | '[' | '{'))
            - isize::from(matches!(character, ')' | ']' | '}'));
        (is_line_break || (at_commas && character == ',')) && depth <= 0
    };
    label
        .split(separates)
        // A part that ends at `\n` still has that escape's backslash.
        .map(|part| &part[..part.len() - (part.len() - part.trim_end_matches('\\').len()) % 2])
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .collect()
}

/// The output in a state's label: `name|output` or `{name|output}` as AALpy has it, or
/// `name / output` as LearnLib does.
pub fn state_output<'a>(node: &'a Node<'_>) -> Option<&'a str> {
    let label = node.attributes.label.as_ref()?;
    let label = (!label.is_markup).then(|| label.text.trim())?;
    let label = label
        .strip_prefix('{')
        .and_then(|inner| inner.strip_suffix('}'))
        .unwrap_or(label);
    let (name, output) = label.split_once(['|', '/'])?;
    (!name.is_empty() || label.starts_with('|')).then(|| output.trim())
}

/// Whether `label` could be a step `input/output`.
pub fn is_step(label: &str) -> bool {
    label
        .trim_start()
        .chars()
        .skip(1)
        .any(|character| character == '/')
}

/// Parts each label into an input and an output. Where several slashes could do that, it is the one
/// after an input that other edges have. Fails with the position of a label that stays in doubt.
pub fn split_steps<'a>(labels: &[&'a str]) -> Result<Vec<(&'a str, &'a str)>, usize> {
    let is_spaced = labels.iter().all(|label| label.contains(SPACED_SLASH));
    let separator = if is_spaced { SPACED_SLASH } else { "/" };
    let splits = |label: &'a str| {
        let split = move |(at, _)| (label[..at].trim(), label[at + separator.len()..].trim());
        let splits = label.match_indices(separator).map(split);
        splits.filter(|(input, _)| !input.is_empty())
    };
    let plain = labels.iter().filter_map(|label| only(splits(label)));
    let inputs: HashSet<&str> = plain.map(|(input, _)| input).collect();
    let longest = inputs.iter().map(|input| input.len()).max().unwrap_or(0);
    let split = |(position, label): (usize, &&'a str)| {
        let short = splits(label).take_while(|(input, _)| input.len() <= longest);
        only(short.filter(|(input, _)| inputs.contains(input))).ok_or(position)
    };
    labels.iter().enumerate().map(split).collect()
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
