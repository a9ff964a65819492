//! What columns are called.

use crate::format::sample::vocabulary::is_among;

/// The usual headings of each role, the likeliest first, in the form that [`plain`] gives.
pub const STRING: &[&str] = &[
    "string",
    "strings",
    "word",
    "words",
    "sequence",
    "sequences",
    "seq",
    "eventsequence",
    "events",
    "tokens",
    "text",
    "trace",
    "input",
    "sample",
    "example",
];
pub const SYMBOL: &[&str] = &[
    "symb",
    "symbol",
    "event",
    "activity",
    "conceptname",
    "eventname",
    "activityname",
    "action",
    "eventtype",
    "eventaction",
    "eventactivity",
    "eventtemplate",
];
pub const ID: &[&str] = &[
    "caseid",
    "caseconceptname",
    "case",
    "casename",
    "casekey",
    "processinstanceid",
    "traceid",
    "trace",
    "sessionid",
    "session",
    "requestid",
    "id",
];
pub const LABEL: &[&str] = &[
    "label", "labels", "class", "target", "y", "accepted", "accept", "valid", "positive",
];
/// These are labels only in a table whose columns were not named, and that has no likelier ones.
pub const CLASS: &[&str] = &[
    "result", "outcome", "verdict", "expected", "category", "type",
];
/// These hold small numbers that are no labels.
pub const COUNT: &[&str] = &["count", "n", "frequency", "weight", "length"];
/// Only these are sure to describe a whole trace, and not one event.
pub const TRACE_LABEL: &[&str] = &["label", "caselabel"];
/// These label a trace if all its events have the same known label there.
pub const OUTCOME: &[&str] = &["class", "target", "outcome", "verdict"];
pub const TIME: &[&str] = &[
    "timestamp",
    "timetimestamp",
    "datetime",
    "eventtime",
    "eventtimestamp",
    "time",
    "ts",
    "starttime",
    "starttimestamp",
    "completetimestamp",
    "completetime",
    "endtime",
    "endtimestamp",
    "createdat",
    "date",
];
/// These order events too, if they hold numbers.
pub const POSITION: &[&str] = &[
    "timems",
    "epoch",
    "unixtime",
    "t",
    "step",
    "seq",
    "seqno",
    "seqnum",
    "sequencenumber",
    "position",
    "order",
];

/// `heading` in lower case, with only its letters and digits, and without a unit in brackets.
pub fn plain(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().unwrap_or(heading);
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// Whether `heading` is `role` or `role:name`, as FlexFringe has them.
pub fn has_role(heading: &str, role: &str) -> bool {
    heading
        .split_once(':')
        .map_or(heading, |parts| parts.0)
        .trim()
        .eq_ignore_ascii_case(role)
}

/// Whether `heading` is usual for some role.
pub fn is_known(heading: &str) -> bool {
    let name = plain(heading);
    heading
        .trim_start_matches(['#', ' '])
        .starts_with(char::is_alphabetic)
        && ([STRING, SYMBOL, ID, LABEL, TIME]
            .iter()
            .any(|names| is_among(&name, names))
            || ["symb", "id", "type"]
                .iter()
                .any(|role| has_role(heading, role)))
}

/// The column with the likeliest of the `usual` headings, among those that are `free`.
pub fn likeliest(
    headings: &[String],
    usual: &[&str],
    free: impl Fn(usize) -> bool,
) -> Option<usize> {
    let rank = |column: usize| {
        let heading = plain(&headings[column]);
        Some((usual.iter().position(|name| *name == heading)?, column))
    };
    (0..headings.len())
        .filter(|&column| free(column))
        .filter_map(rank)
        .min()
        .map(|best| best.1)
}

/// The column that the user calls `wanted`.
pub fn position(headings: &[String], wanted: &str) -> Option<usize> {
    let same = |heading: &str| heading.trim().to_lowercase() == wanted.trim().to_lowercase();
    let loosely = |heading: &String| {
        same(heading) || heading.split_once(':').is_some_and(|parts| same(parts.1))
    };
    headings
        .iter()
        .position(|heading| heading == wanted)
        .or_else(|| headings.iter().position(loosely))
}
