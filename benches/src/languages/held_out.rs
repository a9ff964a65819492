//! The kinds that were written after the design of the search was fixed. Nothing is tuned on them.

use anyhow::Result;
use rand_chacha::ChaCha8Rng;

use super::draw::Drawing::{Natural, Uniform};
use super::kind::Kind;
use super::language::Language;

const LOWER: &str = "abcdefghijklmnopqrstuvwxyz";
const UPPER: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
const DIGITS: &str = "0123456789";

pub const KINDS: &[Kind] = &[
    Kind {
        name: "tennis",
        language: tennis,
        drawing: Uniform,
        lengths: 10..=50,
        strings: 4000,
    },
    Kind {
        name: "blackjack",
        language: blackjack,
        drawing: Uniform,
        lengths: 10..=30,
        strings: 5000,
    },
    Kind {
        name: "gene",
        language: gene,
        drawing: Uniform,
        lengths: 60..=180,
        strings: 3000,
    },
    Kind {
        name: "alarm",
        language: alarm,
        drawing: Uniform,
        lengths: 40..=120,
        strings: 2000,
    },
    Kind {
        name: "code-review",
        language: code_review,
        drawing: Uniform,
        lengths: 15..=60,
        strings: 1500,
    },
    Kind {
        name: "comparison",
        language: comparison,
        drawing: Uniform,
        lengths: 10..=40,
        strings: 4000,
    },
    Kind {
        name: "editor",
        language: editor,
        drawing: Uniform,
        lengths: 20..=80,
        strings: 3000,
    },
    Kind {
        name: "midi",
        language: midi,
        drawing: Natural,
        lengths: 80..=200,
        strings: 2000,
    },
    Kind {
        name: "base64",
        language: base64,
        drawing: Natural,
        lengths: 20..=80,
        strings: 3000,
    },
    Kind {
        name: "terminal",
        language: terminal,
        drawing: Natural,
        lengths: 30..=120,
        strings: 2500,
    },
    Kind {
        name: "tricks",
        language: tricks,
        drawing: Natural,
        lengths: 12..=52,
        strings: 4000,
    },
    Kind {
        name: "roman",
        language: roman,
        drawing: Natural,
        lengths: 10..=40,
        strings: 3000,
    },
    Kind {
        name: "chess-moves",
        language: chess_moves,
        drawing: Natural,
        lengths: 20..=100,
        strings: 5000,
    },
    Kind {
        name: "i2c",
        language: i2c,
        drawing: Natural,
        lengths: 20..=90,
        strings: 1000,
    },
];

/// Whole games of tennis. The server scores by an ace (`a`) or a winner (`w`), and the receiver by a
/// double fault (`d`) or a return (`r`). A let (`l`) does not count.
fn tennis(_: &mut ChaCha8Rng) -> Result<Language> {
    const GAME: u8 = 4;
    let step = |(server, receiver): (u8, u8), symbol| {
        let server = server + u8::from("aw".contains(symbol));
        let receiver = receiver + u8::from("dr".contains(symbol));
        Some(if server.max(receiver) == GAME {
            (0, 0)
        } else if server.min(receiver) == GAME - 1 {
            // Deuce plays like thirty all.
            (server - 1, receiver - 1)
        } else {
            (server, receiver)
        })
    };
    Ok(Language::explore("awdrl", (0, 0), step, |score| {
        score == (0, 0)
    }))
}

/// Whole hands of a blackjack dealer, who draws to 17. An ace counts 11 unless that busts the hand.
fn blackjack(_: &mut ChaCha8Rng) -> Result<Language> {
    const STAND: u32 = 17;
    const LIMIT: u32 = 21;
    const FACE: u32 = 10;
    const ACE_BONUS: u32 = 10;
    let step = |(total, has_ace): (u32, bool), card: char| {
        let total = total
            + if card == 'A' {
                1
            } else {
                card.to_digit(10).unwrap_or(FACE)
            };
        let has_ace = has_ace || card == 'A';
        let best = if has_ace && total + ACE_BONUS <= LIMIT {
            total + ACE_BONUS
        } else {
            total
        };
        Some(if best >= STAND {
            (0, false)
        } else {
            (total, has_ace)
        })
    };
    Ok(Language::explore(
        "A23456789TJQK",
        (0, false),
        step,
        |(total, _)| total == 0,
    ))
}

/// DNA in which the first start codon is followed by a stop codon in the same reading frame.
fn gene(_: &mut ChaCha8Rng) -> Result<Language> {
    let no_start = "([CGT]|A(A|TA)*([CG]|T[CT]))*(A|AT)*";
    Language::matching("ACGT", &format!("{no_start}ATG(...)*(TAA|TAG|TGA).*"))
}

/// A burglar alarm ends up silent. It is armed for away (`a`) or home (`h`), and disarmed by a code
/// (`c`). A window (`w`) sets it off, and so does motion (`m`) when away. Leaving, and entering by
/// the door (`d`), have two ticks (`t`) of grace. A status check (`s`) does nothing.
fn alarm(_: &mut ChaCha8Rng) -> Result<Language> {
    const GRACE: u8 = 2;
    #[derive(Clone, PartialEq, Eq, Hash)]
    enum Mode {
        Off,
        Leaving(u8),
        Away,
        Home,
        Entering(u8),
        Ringing,
    }
    use Mode::{Away, Entering, Home, Leaving, Off, Ringing};
    let step = |mode, symbol| {
        Some(match (mode, symbol) {
            (_, 'c') => Off,
            (Off, 'a') => Leaving(GRACE),
            (Off, 'h') => Home,
            (Leaving(1), 't') => Away,
            (Leaving(ticks), 't') => Leaving(ticks - 1),
            (Away | Home, 'd') => Entering(GRACE),
            (Away | Home | Entering(_), 'w') | (Away, 'm') | (Entering(1), 't') => Ringing,
            (Entering(ticks), 't') => Entering(ticks - 1),
            (mode, _) => mode,
        })
    };
    Ok(Language::explore("ahcwmdts", Off, step, |mode| {
        mode != Ringing
    }))
}

/// A merge (`m`) needs an approval (`a`) and a green build (`g`) since the last push (`p`), and no
/// hold (`h`) that is not lifted (`u`). A request for changes (`r`) takes back the approval, and a
/// failure (`f`) the build. Comments (`c`) and labels (`l`) do nothing.
fn code_review(_: &mut ChaCha8Rng) -> Result<Language> {
    const FRESH: [bool; 3] = [false; 3];
    let step = |[is_approved, is_green, is_held]: [bool; 3], symbol| match symbol {
        'm' => (is_approved && is_green && !is_held).then_some(FRESH),
        'p' => Some([false, false, is_held]),
        'a' | 'r' => Some([symbol == 'a', is_green, is_held]),
        'g' | 'f' => Some([is_approved, symbol == 'g', is_held]),
        'h' | 'u' => Some([is_approved, is_green, symbol == 'h']),
        _ => Some([is_approved, is_green, is_held]),
    };
    Ok(Language::explore("mpargfhucl", FRESH, step, |_| true))
}

/// The digits of two numbers in turn, least significant first. The first number is the greater.
fn comparison(_: &mut ChaCha8Rng) -> Result<Language> {
    let step = |(is_greater, pending): (bool, Option<char>), digit| {
        Some(match pending {
            None => (is_greater, Some(digit)),
            Some(first) => (first > digit || (first == digit && is_greater), None),
        })
    };
    Ok(Language::explore(DIGITS, (false, None), step, |state| {
        state == (true, None)
    }))
}

/// Keys that leave a modal editor like vi in its normal mode. `~` is escape and `;` is enter.
fn editor(_: &mut ChaCha8Rng) -> Result<Language> {
    #[derive(Clone, PartialEq, Eq, Hash)]
    enum Mode {
        Normal,
        Insert,
        Visual,
        Line,
        Argument,
        Operator { inserts: bool },
    }
    use Mode::{Argument, Insert, Line, Normal, Operator, Visual};
    let step = |mode, key| {
        Some(match (mode, key) {
            (_, '~') | (Argument, _) | (Line, ';') | (Visual, 'd' | 'v' | 'x' | 'y') => Normal,
            (Normal, 'a' | 'i' | 'o' | 's') | (Visual, 'c' | 's') => Insert,
            (Normal | Visual, ':' | '/') => Line,
            (Normal, 'v') => Visual,
            (Normal, 'f' | 'm' | 'r' | 't') => Argument,
            (Normal, 'c' | 'd' | 'y') => Operator {
                inserts: key == 'c',
            },
            (mode @ Operator { .. }, '0'..='9') => mode,
            (Operator { inserts: true }, 'b' | 'c' | 'e' | 'h' | 'j' | 'k' | 'l' | 'w' | '$') => {
                Insert
            }
            (Operator { .. }, _) => Normal,
            (mode, _) => mode,
        })
    };
    Ok(Language::explore(
        &format!("{LOWER}{DIGITS}~;:/$."),
        Normal,
        step,
        |mode| mode == Normal,
    ))
}

/// MIDI with running status. `A` to `E` take pairs of data bytes (small letters and digits), `F` and
/// `G` take single ones, and `<` and `>` enclose any number. A clock (`!`) may come anywhere.
fn midi(_: &mut ChaCha8Rng) -> Result<Language> {
    let data = "([a-z0-9]!*)";
    let message = format!("[A-E]!*({data}{data})+|[FG]!*{data}+|<!*{data}*>!*");
    Language::matching(
        &format!("{LOWER}{DIGITS}ABCDEFG<>!"),
        &format!("!*({message})*"),
    )
}

/// Padded Base64 values with dots between them. The bits that the padding leaves over are zero.
fn base64(_: &mut ChaCha8Rng) -> Result<Language> {
    let digit = "[A-Za-z0-9+/]";
    let last = format!("{digit}{{4}}|{digit}{{2}}[AEIMQUYcgkosw048]=|{digit}[AQgw]==");
    let value = format!("({digit}{{4}})*({last})");
    Language::matching(
        &format!("{LOWER}{UPPER}{DIGITS}+/=."),
        &format!(r"{value}(\.{value})*"),
    )
}

/// Text with whole terminal escapes, which start with `^`: control sequences, window titles that end
/// in a bell (`!`), choices of a character set, and short commands.
fn terminal(_: &mut ChaCha8Rng) -> Result<Language> {
    let control = r"\[\??([0-9]{1,3}(;[0-9]{1,3})*)?[A-HJKhlm]";
    let title = r"\][012];[^!^]*!";
    let pattern = format!(r"([^^]|\^({control}|{title}|\([AB0]|[78DMc]))*");
    Language::matching(&format!("{LOWER}{UPPER}{DIGITS}^[](;?!"), &pattern)
}

/// Tricks of four cards, each of which follows the suit that was led or is a trump. The suits are
/// the halves of the two alphabets, and `A` to `M` are trumps.
fn tricks(_: &mut ChaCha8Rng) -> Result<Language> {
    const TRUMPS: &str = "A-M";
    let trick = [TRUMPS, "N-Z", "a-m", "n-z"]
        .map(|suit| format!("[{suit}][{suit}{TRUMPS}]{{3}}"))
        .join("|");
    Language::matching(&format!("{LOWER}{UPPER}"), &format!("({trick})*"))
}

/// Fields that each end in a comma, and are empty or hold a Roman numeral in its standard form.
fn roman(_: &mut ChaCha8Rng) -> Result<Language> {
    Language::matching(
        "IVXLCDM,",
        "(M{0,3}(CM|CD|D?C{0,3})(XC|XL|L?X{0,3})(IX|IV|V?I{0,3}),)*",
    )
}

/// Chess moves in algebraic notation with commas between them. Only the last may give mate.
fn chess_moves(_: &mut ChaCha8Rng) -> Result<Language> {
    let piece = "[KQRBN][a-h]?x?[a-h][1-8]";
    let pawn = "([a-h]x)?[a-h]([2-7]|[18]=[QRBN])";
    let turn = format!("({piece}|{pawn}|O-O(-O)?)");
    Language::matching(
        "KQRBNabcdefgh12345678x=O-+#,",
        &format!(r"({turn}\+?,)*{turn}[+#]?"),
    )
}

/// Transfers on an I2C bus, from a start (`S`, which may recur) to a stop (`P`). An address for writing
/// (`W`) or reading (`R`) and each byte of two hexadecimal digits is acknowledged (`+`) or not (`-`).
/// Nothing is sent after a refusal, and a read must end in one.
fn i2c(_: &mut ChaCha8Rng) -> Result<Language> {
    let byte = "[0-9a-f]{2}";
    let transfer = format!(r"S([WR]-|W\+({byte}\+)*({byte}-)?|R\+({byte}\+)*{byte}-)");
    Language::matching(
        &format!("{DIGITS}abcdefSPWR+-"),
        &format!("(({transfer})+P)*"),
    )
}

#[cfg(test)]
mod tests {
    use std::ops::RangeInclusive;

    use crate::languages::HALVES;

    const SEED: u64 = 1;
    const STATES: RangeInclusive<usize> = 3..=25;
    const SYMBOLS: RangeInclusive<usize> = 4..=100;
    const LENGTHS: RangeInclusive<usize> = 10..=200;
    const STRINGS: RangeInclusive<usize> = 1000..=5000;

    #[test]
    fn every_kind_generates_a_problem_in_range_with_both_classes() {
        for kind in HALVES.iter().flat_map(|(_, kinds)| *kinds) {
            let name = kind.name;
            let problem = kind.problem(SEED).unwrap();
            let states = problem.language.minimal_states().unwrap();
            let symbols = problem.language.symbols.len();
            println!("{name}: {states} states, {symbols} symbols");
            assert!(STATES.contains(&states), "{name} has {states} states");
            assert!(SYMBOLS.contains(&symbols), "{name} has {symbols} symbols");
            assert!(STRINGS.contains(&problem.train.lines().count()), "{name}");
            for sample in [&problem.train, &problem.test] {
                let rows: Vec<_> = sample
                    .lines()
                    .map(|line| line.split_once('\t').unwrap())
                    .collect();
                assert!(
                    rows.iter()
                        .all(|(string, _)| LENGTHS.contains(&string.chars().count())),
                    "{name}"
                );
                for class in ["0", "1"] {
                    let count = rows.iter().filter(|&&(_, label)| label == class).count();
                    assert_eq!(2 * count, rows.len(), "{name}, class {class}");
                }
            }
        }
    }
}
