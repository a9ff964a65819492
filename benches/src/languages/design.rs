//! The kinds that the search was designed on.

use anyhow::Result;
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::draw::Drawing::{Natural, Uniform};
use super::kind::Kind;
use super::language::Language;

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS: &str = "0123456789";
const RANDOM_STATES: usize = 10;

pub const KINDS: &[Kind] = &[
    Kind {
        name: "prefix",
        language: prefix,
        drawing: Uniform,
        lengths: 15..=40,
        strings: 1000,
    },
    Kind {
        name: "quotes",
        language: quotes,
        drawing: Uniform,
        lengths: 15..=40,
        strings: 2000,
    },
    Kind {
        name: "locks",
        language: locks,
        drawing: Uniform,
        lengths: 15..=40,
        strings: 2000,
    },
    Kind {
        name: "buffer",
        language: buffer,
        drawing: Uniform,
        lengths: 15..=40,
        strings: 2000,
    },
    Kind {
        name: "sparse-dfa",
        language: sparse_dfa,
        drawing: Uniform,
        lengths: 15..=40,
        strings: 5000,
    },
    Kind {
        name: "random-dfa",
        language: random_dfa,
        drawing: Uniform,
        lengths: 15..=40,
        strings: 5000,
    },
    Kind {
        name: "mail-session",
        language: mail_session,
        drawing: Natural,
        lengths: 10..=60,
        strings: 3000,
    },
    Kind {
        name: "number-list",
        language: number_list,
        drawing: Natural,
        lengths: 10..=50,
        strings: 4000,
    },
    Kind {
        name: "query-string",
        language: query_string,
        drawing: Natural,
        lengths: 30..=150,
        strings: 3000,
    },
    Kind {
        name: "comments",
        language: comments,
        drawing: Uniform,
        lengths: 100..=200,
        strings: 2000,
    },
    Kind {
        name: "password",
        language: password,
        drawing: Uniform,
        lengths: 10..=24,
        strings: 4000,
    },
    Kind {
        name: "multiple-of-7",
        language: multiple_of_7,
        drawing: Uniform,
        lengths: 10..=30,
        strings: 5000,
    },
];

/// Starts with three given letters.
fn prefix(_: &mut ChaCha8Rng) -> Result<Language> {
    Language::matching(LOWER, "get.*")
}

/// Quotes are closed. Inside them, a backslash escapes the next symbol.
fn quotes(_: &mut ChaCha8Rng) -> Result<Language> {
    Language::matching(r"abcdefghij'\", r"([^']|'([^'\\]|\\.)*')*")
}

/// Each of two locks is taken (`A`, `B`) and released (`a`, `b`) in turn, and is free at the end.
fn locks(_: &mut ChaCha8Rng) -> Result<Language> {
    let step = |(first, second): (bool, bool), symbol| match symbol {
        'A' | 'a' => (first == (symbol == 'a')).then_some((!first, second)),
        'B' | 'b' => (second == (symbol == 'b')).then_some((first, !second)),
        _ => Some((first, second)),
    };
    Ok(Language::explore(
        "AaBbrstuvwxy",
        (false, false),
        step,
        |held| held == (false, false),
    ))
}

/// A buffer of three never overflows on a put (`p`) or underflows on a get (`g`).
fn buffer(_: &mut ChaCha8Rng) -> Result<Language> {
    const CAPACITY: u8 = 3;
    let step = |items: u8, symbol| match symbol {
        'p' => (items < CAPACITY).then_some(items + 1),
        'g' => items.checked_sub(1),
        _ => Some(items),
    };
    Ok(Language::explore("pgabcdef", 0, step, |_| true))
}

/// Ten states and 16 symbols, most of which leave a state alone.
fn sparse_dfa(rng: &mut ChaCha8Rng) -> Result<Language> {
    Ok(random_table(&LOWER[..16], 3, rng))
}

/// A random DFA of ten states and eight symbols.
fn random_dfa(rng: &mut ChaCha8Rng) -> Result<Language> {
    Ok(random_table(&LOWER[..8], 8, rng))
}

/// Each state has `moves` random transitions, and loops on the other symbols. One of the moves
/// follows a cycle through all states, so that long strings do not all end in a few. Half accept.
fn random_table(symbols: &str, moves: usize, rng: &mut ChaCha8Rng) -> Language {
    let mut targets = Vec::new();
    for state in 0..RANDOM_STATES {
        let mut row = vec![(state + 1) % RANDOM_STATES];
        row.extend((1..moves).map(|_| rng.random_range(0..RANDOM_STATES)));
        row.resize(symbols.len(), state);
        row.shuffle(rng);
        targets.push(row);
    }
    let mut accepting: Vec<bool> = (0..RANDOM_STATES).map(|state| state % 2 == 0).collect();
    accepting.shuffle(rng);
    Language {
        symbols: symbols.chars().collect(),
        targets,
        accepting,
    }
}

/// Mail sessions: hello, perhaps TLS and hello again, perhaps a login, messages, and quit. A message
/// is mail, recipients, and then either a reset or data, lines and a dot. `n` does nothing.
fn mail_session(_: &mut ChaCha8Rng) -> Result<Language> {
    Language::matching(
        "htamrdl.xnq",
        r"(hn*(thn*)?(an*)?(mn*(rn*)+(dl*\.|x)n*)*q)+",
    )
}

/// JSON numbers with commas between them.
fn number_list(_: &mut ChaCha8Rng) -> Result<Language> {
    let number = r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?";
    Language::matching(&format!("{DIGITS}+-.eE,"), &format!("{number}(,{number})*"))
}

/// The query of a URL: `key=value` pairs joined by `&`, with percent escapes in the values.
fn query_string(_: &mut ChaCha8Rng) -> Result<Language> {
    let pair = "[a-zA-Z_][a-zA-Z0-9_]*=([a-zA-Z0-9_.+-]|%[0-9A-F]{2})*";
    Language::matching(
        &format!("{LOWER}{UPPER}{DIGITS}_.+-%=&"),
        &format!("{pair}(&{pair})*"),
    )
}

/// Every `/*` comment is closed.
fn comments(_: &mut ChaCha8Rng) -> Result<Language> {
    let step = |(is_inside, is_half_way): (bool, bool), symbol| {
        let [first, second] = if is_inside { ['*', '/'] } else { ['/', '*'] };
        Some(if is_half_way && symbol == second {
            (!is_inside, false)
        } else {
            (is_inside, symbol == first)
        })
    };
    Ok(Language::explore(
        "/*ab",
        (false, false),
        step,
        |(is_inside, _)| !is_inside,
    ))
}

/// Has a capital, a digit and a punctuation mark, out of 100 symbols.
fn password(_: &mut ChaCha8Rng) -> Result<Language> {
    let symbols = format!("{LOWER}{UPPER}{DIGITS}!$%&*+-.?@_~àáâãäåæçèéêëìíîïñòóôõöøùúû");
    let step = |[capital, digit, mark]: [bool; 3], symbol: char| {
        Some([
            capital || symbol.is_ascii_uppercase(),
            digit || symbol.is_ascii_digit(),
            mark || symbol.is_ascii_punctuation(),
        ])
    };
    Ok(Language::explore(&symbols, [false; 3], step, |seen| {
        seen == [true; 3]
    }))
}

/// Decimal multiples of seven.
fn multiple_of_7(_: &mut ChaCha8Rng) -> Result<Language> {
    let step = |remainder: u32, digit: char| Some((10 * remainder + digit.to_digit(10)?) % 7);
    Ok(Language::explore(DIGITS, 0, step, |remainder| {
        remainder == 0
    }))
}
