//! What the names of tables and columns suggest.

/// Last words that make a column an identifier.
const ID_WORDS: [&str; 6] = ["id", "uuid", "guid", "key", "pk", "fk"];
/// Last words that do so only beside other evidence, since `line_no` and `status_code` are data.
const NUMBERING_WORDS: [&str; 7] = ["no", "nr", "num", "number", "code", "ref", "nbr"];
/// Words for another row of the same table.
const SELF_WORDS: [&str; 9] = [
    "parent",
    "manager",
    "mgr",
    "boss",
    "supervisor",
    "reports",
    "mentor",
    "referred",
    "referrer",
];
/// Endings that may make one word an id, as in `custkey` or `playerid`. But `paid` is none.
const ID_ENDINGS: [&str; 5] = ["id", "key", "no", "num", "code"];
/// Words for what a person is to a row, and for the tables that list people.
const ROLE_WORDS: [&str; 16] = [
    "rep",
    "agent",
    "manager",
    "owner",
    "author",
    "buyer",
    "seller",
    "sender",
    "recipient",
    "receiver",
    "assignee",
    "assigned",
    "reviewer",
    "creator",
    "reporter",
    "by",
];
const PEOPLE_WORDS: [&str; 7] = [
    "employee", "staff", "user", "person", "member", "customer", "account",
];
/// The shortest abbreviation of a table's name, as in `cust_id`.
const LEAST_ABBREVIATION: usize = 3;

/// The words of `snake_case`, `camelCase` or plain text, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut after_lower = false;
    for next in name.chars() {
        if !next.is_alphanumeric() || (after_lower && next.is_uppercase()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| next.is_alphanumeric()) {
            word.extend(next.to_lowercase());
        }
        after_lower = next.is_lowercase() || next.is_numeric();
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The name without case and punctuation.
pub(super) fn folded(name: &str) -> String {
    words(name).concat()
}

/// Whether it is named like `id`, `CustomerId`, `player1_id` or `id_customer`.
pub(super) fn is_id(column: &str) -> bool {
    let words = words(column);
    let is_id_word = |word: &String| ID_WORDS.contains(&word.trim_end_matches(char::is_numeric));
    words.last().is_some_and(is_id_word)
        || words
            .first()
            .is_some_and(|word| word == "id" || word == "fk")
}

/// Whether it is named like an id, or like `order_no`.
pub(super) fn may_be_id(column: &str) -> bool {
    is_id(column)
        || words(column)
            .last()
            .is_some_and(|word| NUMBERING_WORDS.contains(&word.as_str()))
}

/// The last word, if it is like `custkey` or `playerid`.
pub(super) fn joined_id(column: &str) -> Option<String> {
    let has_stem = |word: &str, ending: &str| {
        word.strip_suffix(ending)
            .is_some_and(|stem| stem.len() >= LEAST_ABBREVIATION)
    };
    words(column)
        .pop()
        .filter(|word| ID_ENDINGS.iter().any(|ending| has_stem(word, ending)))
}

/// Whether the column is named like `SupportRepId` or `created_by`, and the table like `employees`.
pub(super) fn suggests_person(column: &str, table: &str) -> bool {
    let words = words(column);
    let last = words
        .iter()
        .rfind(|word| !ID_WORDS.contains(&word.as_str()) && *word != "to");
    last.is_some_and(|word| ROLE_WORDS.contains(&word.as_str()))
        && singulars(table)
            .iter()
            .any(|form| PEOPLE_WORDS.contains(&form.as_str()))
}

/// The name without the words that make it an id.
fn stem(column: &str) -> String {
    let mut words = words(column);
    words.retain(|word| {
        !ID_WORDS.contains(&word.as_str()) && !NUMBERING_WORDS.contains(&word.as_str())
    });
    words.concat()
}

/// Whether the name is only `id`, `code` or the like, which says nothing of a table.
pub(super) fn is_bare(column: &str) -> bool {
    stem(column).is_empty()
}

/// The name, and what it may be the plural of, also without a prefix such as `dim_`.
fn singulars(table: &str) -> Vec<String> {
    let words = words(table);
    let names = [words.concat(), words.get(1..).unwrap_or_default().concat()];
    let endings = [
        ("", ""),
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("people", "person"),
    ];
    let forms = names.iter().flat_map(|name| {
        endings.iter().filter_map(move |(plural, singular)| {
            Some(format!("{}{singular}", name.strip_suffix(plural)?))
        })
    });
    forms.filter(|form| !form.is_empty()).collect()
}

/// How well a column is named after a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    None,
    /// `cust_id` for `customers`.
    Abbreviated,
    /// `home_team_id` for `teams`.
    Qualified,
    /// `team_id`, `teamid` or `team` for `teams`.
    Same,
}

pub(super) fn likeness(column: &str, table: &str) -> Likeness {
    let stem = stem(column);
    let forms = singulars(table);
    let unnumbered = stem.trim_end_matches(char::is_numeric);
    let last_word = words(column).pop().unwrap_or_default();
    let is_qualified =
        |form: &String| last_word == *form || (may_be_id(column) && unnumbered.ends_with(form));
    if forms
        .iter()
        .any(|form| stem == *form || stem.strip_suffix("id") == Some(form))
    {
        Likeness::Same
    } else if forms.iter().any(is_qualified) {
        Likeness::Qualified
    } else if may_be_id(column)
        && stem.len() >= LEAST_ABBREVIATION
        && forms.iter().any(|form| form.starts_with(&stem))
    {
        Likeness::Abbreviated
    } else {
        Likeness::None
    }
}

/// Whether it is named like `parent_id` or `ReportsTo`.
pub(super) fn suggests_own_table(column: &str) -> bool {
    let words = words(column);
    let is_reference = words.len() == 1
        || may_be_id(column)
        || words
            .last()
            .is_some_and(|word| word == "to" || word == "by");
    is_reference
        && words
            .first()
            .is_some_and(|word| SELF_WORDS.contains(&word.as_str()))
}
