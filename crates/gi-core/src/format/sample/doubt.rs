//! Files that would pass for a string a line, but are likelier something else.

use hashbrown::HashSet;

use super::SampleReader;
use super::rows::fields;
use super::split::{
    LIST_SEPARATORS, SURVEYED_ROWS, are_lists, are_values, has_blank, is_word, items, most, novelty,
};
use super::vocabulary::{has_both, is_among, is_label};
use crate::format::lines::lines;
use crate::format::{ParseError, ParseErrorKind};

/// What may stand between a string and its label, by mistake for a tab.
pub const LABEL_SEPARATORS: [char; 6] = [' ', ',', ';', '|', ':', '='];
const FASTTEXT_LABEL: &str = "__label__";
const LOG_LEVELS: &[&str] = &["DEBUG", "INFO", "WARN", "WARNING", "ERROR"];
/// How much of a file's start shows that it is JSON or XML.
const OPENING_CHARS: usize = 200;
/// Fewer distinct characters than this are an alphabet, and not the letters of names.
const LETTERS_OF_NAMES: usize = 6;

/// Why a sample was not read: what else it seems to be. Naming its format or columns settles it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SampleDoubt {
    /// JSON, other than JSON Lines of events.
    #[error(
        "the file seems to be JSON, which is read only as JSON Lines: an object a line, with an id and an event"
    )]
    Json,
    /// XML, other than XES.
    #[error(
        "the file seems to be XML other than XES, which is not read as a sample; save its events as CSV"
    )]
    Xml,
    /// The lines that a program logged.
    #[error(
        "the file seems to be raw log lines, which need a pattern that finds the id and the event in each"
    )]
    RawLog,
    /// A table whose columns have no known roles.
    #[error("the file seems to be a table, but nothing tells which column is which")]
    Columns,
    /// A label stands at one end of each row, without a tab.
    #[error("every row seems to have a label at one end; put it last, after a tab")]
    Labels,
    /// Headings such as `positive:` part the strings.
    #[error(
        "the file seems to list positive and negative strings under headings; put a tab and a label after each"
    )]
    Sections,
    /// The first word of each row is no event.
    #[error(
        "every row seems to open with an id or a time; put a comma after it, and name the columns"
    )]
    Ids,
    /// Names of events, one a line.
    #[error(
        "the file seems to have one event a line; put each trace on one line, or give its events an id column"
    )]
    EventALine,
    /// The blanks may part tokens, or be characters.
    #[error("cannot tell whether the symbols are characters or words")]
    Blanks,
    /// Each row has a sign and one word.
    #[error(
        "each row has a sign and one word, which may be a symbol or a string; write a string with a tab and its label after it"
    )]
    SignedWords,
    /// The quotes may or may not be symbols.
    #[error("every string is in quotes, which may or may not be symbols")]
    Quotes,
    /// The data stands in a Markdown code fence.
    #[error("this seems to open a Markdown code fence; keep only the lines inside it")]
    Fence,
    /// JSON Lines follow some other text.
    #[error("JSON Lines seem to start here, under other text; remove the lines above")]
    Preamble,
    /// Arrows stand between names that hardly recur.
    #[error(
        "cannot tell whether the arrows part events or are symbols; if they part events, write blanks in their place"
    )]
    Arrows,
}

impl From<SampleDoubt> for ParseError {
    fn from(doubt: SampleDoubt) -> Self {
        ParseErrorKind::Doubt(doubt).at(None)
    }
}

/// Fails if `text` opens as JSON or XML does. Brackets alone do not: they make a language too.
pub fn check_markup(text: &str) -> Result<(), SampleDoubt> {
    let opening: String = text
        .chars()
        .filter(|c| !c.is_whitespace())
        .take(OPENING_CHARS)
        .collect();
    let inside = opening.trim_start_matches(['[', '{', '(']);
    let is_array = opening.starts_with('[')
        && inside
            .trim_start_matches(|c: char| c.is_ascii_digit())
            .starts_with(',')
        && !inside.starts_with(',');
    if inside.len() < opening.len() && (inside.starts_with(['"', '\'']) || is_array) {
        return Err(SampleDoubt::Json);
    }
    let has_tags =
        opening.contains("</") || opening.contains("=\"") || opening.starts_with("<?xml");
    if opening.starts_with('<') && has_tags {
        return Err(SampleDoubt::Xml);
    }
    Ok(())
}

/// Fails if these rows, none of which has a tab and a label, are not plain strings.
pub fn check_unlabelled<'a>(
    rows: impl Iterator<Item = &'a str> + Clone,
    reader: &SampleReader,
) -> Result<(), SampleDoubt> {
    let rows = rows.map(str::trim);
    let survey = Vec::from_iter(rows.clone().take(SURVEYED_ROWS));
    if survey.first().is_some_and(|row| is_log_line(row)) && most(&survey, |row| is_log_line(row)) {
        return Err(SampleDoubt::RawLog);
    }
    if have_labels(rows, &survey, reader) || most(&survey, |row| row.starts_with(FASTTEXT_LABEL)) {
        return Err(SampleDoubt::Labels);
    }
    if are_traces(&survey) {
        return Ok(());
    }
    let mut delimiters = LIST_SEPARATORS
        .into_iter()
        .filter(|&delimiter| !reader.knows(delimiter));
    if delimiters.any(|delimiter| are_cells(&survey, delimiter))
        || (reader.known().is_none() && are_lists(&survey))
    {
        return Err(SampleDoubt::Columns);
    }
    if open_with_ids(&survey, reader) {
        return Err(SampleDoubt::Ids);
    }
    if are_events(&survey, reader) {
        return Err(SampleDoubt::EventALine);
    }
    Ok(())
}

/// Whether the rows are like `open,read,close`: lists of many lengths, and not the cells of a table.
pub fn are_traces(rows: &[&str]) -> bool {
    let lengths = Vec::from_iter(rows.iter().map(|row| items(row).count()));
    let firsts = rows.iter().filter_map(|row| items(row).next());
    // An id or a heading would stand only once, and a table with an optional cell has two widths.
    let opening = rows.iter().take(1).flat_map(|row| items(row));
    let recurs = |item| {
        rows[1..]
            .iter()
            .any(|row| items(row).any(|other| other == item))
    };
    HashSet::<usize>::from_iter(lengths).len() > 2
        && are_lists(rows)
        && novelty(firsts) <= 0.75
        && most(opening.take(SURVEYED_ROWS), recurs)
}

/// Whether `row` is a time or a level, and then a message.
fn is_log_line(row: &str) -> bool {
    let is_clock = |field: &str| {
        let mut windows = field.as_bytes().windows(8);
        windows.any(|part| {
            matches!(
                part,
                [
                    b'0'..=b'2',
                    b'0'..=b'9',
                    b':',
                    b'0'..=b'5',
                    _,
                    b':',
                    b'0'..=b'5',
                    _
                ]
            )
        })
    };
    let opening = || fields(row).take(8);
    let mut after_clock = opening().skip_while(|field| !is_clock(field)).skip(1);
    let is_stamped = row.starts_with(|first: char| first.is_ascii_digit() || first == '[');
    let is_level = |field: &str| LOG_LEVELS.contains(&field.trim_matches(['[', ']', ':']));
    after_clock.any(|field| field.len() > 2 && is_word(field) && !is_among(field, &["utc", "gmt"]))
        || (is_stamped && opening().any(is_level))
        || (opening().next().is_some_and(is_level)
            && opening()
                .skip(1)
                .filter(|field| field.contains(char::is_lowercase))
                .count()
                > 1)
}

/// Whether the rows all open, or all close, with a label that is unlike their other parts.
fn have_labels<'a>(
    rows: impl Iterator<Item = &'a str> + Clone,
    survey: &[&'a str],
    reader: &SampleReader,
) -> bool {
    type Parting = fn(&str) -> Option<(&str, &str)>;
    let partings: [Parting; 3] = [
        |row| Some(row.split_once(LABEL_SEPARATORS).unwrap_or((row, ""))),
        |row| {
            Some(
                row.rsplit_once(LABEL_SEPARATORS)
                    .map_or((row, ""), |(rest, label)| (label, rest)),
            )
        },
        |row| {
            row.split_at_checked(1)
                .filter(|_| row.starts_with(['+', '-']))
        },
    ];
    partings.into_iter().any(|part| {
        // The first row may be a heading.
        let has_label = |row: &str| part(row).is_some_and(|(label, _)| is_label(label));
        if !most(survey.iter().copied(), has_label) || !rows.clone().skip(1).all(has_label) {
            return false;
        }
        let labels = rows.clone().filter_map(part).map(|(label, _)| label);
        let is_known = |label: &str| {
            reader
                .known()
                .is_some_and(|known| known.symbol(label).is_some())
        };
        let rests = survey
            .iter()
            .filter_map(|row| part(row))
            .map(|(_, rest)| rest);
        let others = rests
            .flat_map(|rest| rest.split(LABEL_SEPARATORS))
            .filter(|other| !other.is_empty());
        let is_digit = |label: &str| matches!(label, "0" | "1");
        let is_letter =
            |label: &str| label.len() == 1 && label != "+" && label != "-" && !is_digit(label);
        let stands_out = has_both(labels.clone())
            || (labels.clone().take(SURVEYED_ROWS).all(is_digit)
                && most(others.clone(), |other| {
                    !other.contains(|c: char| c.is_ascii_digit())
                }));
        stands_out
            && !labels
                .clone()
                .take(SURVEYED_ROWS)
                .all(|label| is_known(label) || is_letter(label))
            && others.clone().next().is_some()
            && most(others, |other| !is_label(other))
    })
}

/// Whether the rows have one number of cells, and a column after the first holds events or classes.
fn are_cells(rows: &[&str], delimiter: char) -> bool {
    let width = |row: &str| row.split(delimiter).count();
    let usual = rows.last().map_or(1, |row| width(row));
    let regular = Vec::from_iter(
        rows.iter()
            .filter(|row| usual > 1 && width(row) == usual && !row.contains('(')),
    );
    let holds_names = |column: usize| {
        let cells = regular
            .iter()
            .filter_map(|row| row.split(delimiter).nth(column));
        // Prose has a blank after its commas.
        most(cells.clone(), |cell| {
            is_word(cell) && !cell.starts_with(' ')
        }) && (novelty(cells.clone()) <= 0.75 || most(cells, has_blank) || usual > 2)
    };
    4 * regular.len() >= 3 * rows.len() && (1..usual.min(SURVEYED_ROWS)).any(holds_names)
}

/// Whether the rows are like `s1 open close`, or like `7 open` and `7 close`.
fn open_with_ids(rows: &[&str], reader: &SampleReader) -> bool {
    let has_digit = |field: &str| field.contains(|c: char| c.is_ascii_digit());
    let firsts = || rows.iter().filter_map(|row| fields(row).next());
    if rows.len() < 3 || !firsts().all(|first| has_digit(first) && !reader.has_symbol(first)) {
        return false;
    }
    let others = || {
        rows.iter()
            .flat_map(|row| fields(row).skip(1).take(SURVEYED_ROWS))
    };
    let ids: HashSet<&str> = firsts().collect();
    let are_traces = ids.len() == rows.len() && most(rows, |row| fields(row).nth(2).is_some());
    let are_events = ids.len() > 1
        && novelty(firsts()) <= 0.75
        && rows.iter().all(|row| fields(row).count() == 2)
        && !others().any(has_digit);
    (are_traces || are_events)
        && most(others(), is_word)
        && novelty(others()) <= 0.75
        && !others().any(|other| ids.contains(other))
        && !are_values(rows)
}

/// Fails if lines such as `# positive` and `negatives:` head the strings of `text`.
pub fn check_sections(text: &str) -> Result<(), SampleDoubt> {
    const MARKS: [char; 4] = ['#', ':', '[', ']'];
    if memchr::memchr3(b'#', b':', b'[', text.as_bytes()).is_none() {
        return Ok(());
    }
    let headings = lines(text)
        .map(|(_, line)| line.trim())
        .filter(|line| line.starts_with(MARKS) || line.ends_with(':'));
    let words = headings.filter_map(|line| fields(line.trim_matches(MARKS)).next());
    let labels = words
        .map(|word| word.trim_end_matches('s'))
        .filter(|word| is_word(word));
    if has_both(labels) {
        Err(SampleDoubt::Sections)
    } else {
        Ok(())
    }
}

/// Whether the rows are a few names over and over, or have rules such as `--` between them.
fn are_events(rows: &[&str], reader: &SampleReader) -> bool {
    let is_rule = |row: &str| {
        row.len() > 1
            && row
                .chars()
                .all(|c| matches!(c, '-' | '=' | '*') && !reader.knows(c))
    };
    let names = || rows.iter().copied().filter(|row| !is_rule(row));
    let is_name = |row: &str| !row.contains(['-', '=', '*']) && row.contains(char::is_alphanumeric);
    if rows.iter().any(|row| is_rule(row)) && names().count() > 1 && most(names(), is_name) {
        return true;
    }
    if reader.known().is_some()
        || most(names(), has_blank)
        || !most(names(), is_word)
        || novelty(names()) > 0.7
    {
        return false;
    }
    // Strings drawn from a language soon outnumber their letters, and names do not.
    let distinct: HashSet<&str> = names().collect();
    let letters: HashSet<char> = distinct.iter().flat_map(|name| name.chars()).collect();
    letters.len() >= LETTERS_OF_NAMES && 2 * letters.len() > distinct.len()
}
