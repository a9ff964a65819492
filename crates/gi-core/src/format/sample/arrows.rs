//! Traces that are written with arrows, as in `open -> read -> close`.

use hashbrown::HashSet;

use super::rows::fields;
use super::split::{SURVEYED_ROWS, most, novelty};
use super::{SampleDoubt, SampleReader};

/// Each comes before those that are a part of it. Without its blanks, `>` is likelier a comparison.
const ARROWS: [&str; 5] = ["-->", "->", "=>", "→", " > "];
/// What formulas and code have, and the names of events do not.
const OPERATORS: [char; 9] = ['(', ')', '<', '>', '=', '&', '|', '!', '~'];

/// The names between the arrows of `trace`.
pub fn names<'a>(trace: &'a str, arrow: &'a str) -> impl Iterator<Item = &'a str> {
    let names = trace.split(arrow).map(str::trim);
    names.filter(|name| !name.is_empty())
}

/// Whether `string` is names with an arrow between each two. In `a->x b->y`, blanks part the symbols.
fn is_chain(string: &str, arrow: &str) -> bool {
    let is_name = |name: &str| name.contains(char::is_alphanumeric) && !name.contains(OPERATORS);
    let is_step = |field: &str| names(field, arrow).nth(1).is_some();
    let has_steps = fields(string).nth(1).is_some() && fields(string).all(is_step);
    !has_steps && string.split(arrow).all(is_name)
}

/// The arrow that parts the symbols of `strings`, if one does. `survey` has the first of them.
pub fn find<'a>(
    mut strings: impl Iterator<Item = &'a str>,
    survey: &[&str],
    reader: &SampleReader,
) -> Result<Option<&'static str>, SampleDoubt> {
    let Some(marked) = survey.iter().find(|string| string.contains(['>', '→'])) else {
        return Ok(None);
    };
    let Some(arrow) = ARROWS.into_iter().find(|arrow| marked.contains(arrow)) else {
        return Ok(None);
    };
    let first_names = |string| names(string, arrow).take(SURVEYED_ROWS);
    let all = || survey.iter().copied().flat_map(first_names);
    if reader.known().is_some() {
        let fits =
            !reader.knows('>') && !reader.knows('→') && most(all(), |name| reader.has_symbol(name));
        return Ok(fits.then_some(arrow));
    }
    // A trace of one event has no arrow, but its event stands in the longer ones too.
    let chains = survey
        .iter()
        .copied()
        .filter(|string| string.contains(arrow));
    let events: HashSet<&str> = chains.flat_map(first_names).collect();
    let is_trace = |string: &&str| string.contains(arrow) || events.contains(string);
    if !most(survey, is_trace) || !strings.all(|string| is_chain(string, arrow)) {
        Ok(None)
    } else if novelty(all()) <= 0.75 {
        Ok(Some(arrow))
    } else {
        Err(SampleDoubt::Arrows)
    }
}
