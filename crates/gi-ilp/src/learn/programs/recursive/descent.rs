//! Where the calls of a recursive clause lead.

use hashbrown::HashMap;

use crate::learn::programs::body::{Body, Row};
use crate::learn::programs::oracle::{Fault, Oracle};
use crate::store::{Tuple, Value};

/// The most calls that are followed, beyond those of one path.
const MAX_CALLS: usize = 1000;
/// A path that does not end is given up once its inputs have grown by this many symbols.
const MAX_GROWTH: u64 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Course {
    Ends,
    /// It comes back to a call, which tabling ends unless each round builds a larger output.
    Cycles,
    /// It goes on, as counting does, until a test stops it.
    Continues,
    /// Its inputs grow without end, or its calls are too many.
    Diverges,
}

/// Follows `body`, whose last atom is its call, from `question` for at most `depth` calls.
pub(super) fn follow(
    oracle: &mut Oracle<'_>,
    body: &Body,
    question: &[Value],
    depth: usize,
) -> Result<Course, Fault> {
    let language = oracle.language;
    let mut way = body.clone();
    let call = way.atoms.pop().ok_or(Fault)?;
    let mut course = Course::Ends;
    // For each call so far, its depth. It is on the path if the path has it at that depth.
    let mut seen: HashMap<Tuple, usize> = HashMap::new();
    let mut path: Vec<Tuple> = Vec::new();
    let mut open = vec![(Tuple::from_slice(question), 0)];
    let largest = 2 * symbols(oracle, question) + MAX_GROWTH;
    while let Some((next, level)) = open.pop() {
        oracle.steps += 10;
        path.truncate(level);
        if let Some(&earlier) = seen.get(&next) {
            if path.get(earlier) == Some(&next) {
                course = Course::Cycles;
            }
            continue;
        }
        if seen.len() > depth + MAX_CALLS || symbols(oracle, &next) > largest {
            return Ok(Course::Diverges);
        }
        if level > depth {
            return Ok(Course::Continues);
        }
        let rows = oracle.join(&way, vec![Row::new(&next, 0, 0)], MAX_CALLS)?;
        let question = |row: &Row| language.question(&row.args(&call)[..next.len()]);
        open.extend(rows.iter().map(|row| (question(row), level + 1)));
        seen.insert(next.clone(), level);
        path.push(next);
    }
    Ok(course)
}

fn symbols(oracle: &mut Oracle<'_>, call: &[Value]) -> u64 {
    let inputs = oracle.language.input_positions();
    inputs
        .map(|at| u64::from(oracle.size(call[at]).symbols))
        .sum()
}
