//! The library's notices and errors, in words that name the command's options.

use std::fmt::Display;

use anyhow::anyhow;
use gi_algos::any::{Algorithm, Error, Notice, OptionName};
use gi_algos::{LearnError, Remedy, Support};
use gi_core::format::SampleDoubt;

use crate::UsageError;
use crate::output;

/// Follows "and more", where a message lists only the first few of something.
pub const THAT_JSON_LISTS: &str = " that --json lists";

/// Prints a notice on standard error.
pub fn tell(notice: &Notice) {
    let text = match notice {
        Notice::LooksLikeSteps => {
            "if the symbols are steps input/output, add --algorithm mealy".to_owned()
        }
        Notice::ReadAsSteps => {
            "the symbols are read as steps input/output; --algorithm k-testable keeps them whole"
                .to_owned()
        }
        Notice::IgnoredK(algorithm) => format!("{algorithm} takes no -k, which is ignored"),
        Notice::UnseenTierSymbol(_) => format!("--tier {notice}"),
        Notice::LostPositives { count, first } if *count > first.len() => {
            format!("{notice}{THAT_JSON_LISTS}")
        }
        Notice::NotPortable => format!("{notice}: --dialect grep"),
        Notice::Mislabelled { count, first } => with_list(notice, first, *count),
        Notice::Outliers { count, first } => {
            let heading = format!("{notice} (--keep-outliers matches every string)");
            with_list(heading, first, *count)
        }
        Notice::SuspectOutputs { count, first } => with_list(notice, first, *count),
        Notice::Doubt(doubt) => {
            let listed = if doubt.support == Support::Explained {
                "; --json lists them"
            } else {
                ""
            };
            let remedies = Vec::from_iter(doubt.remedies.iter().copied().map(remedy)).join("; ");
            format!("{notice}{listed}\n  what can help: {remedies}")
        }
        Notice::Guess => format!("{notice}; without --algorithm, other methods are tried too"),
        Notice::NothingRare => format!("{notice}; add --counts"),
        Notice::FoldedStates { .. } => {
            format!("{notice}; --draw-states shows more, and .json or .dot keeps all")
        }
        _ => notice.to_string(),
    };
    if notice.is_warning() {
        output::warn(text);
    } else {
        output::note(text);
    }
}

/// A notice, with the first of its `count` items under it.
fn with_list(notice: impl Display, first: &[impl Display], count: usize) -> String {
    let mut lines = Vec::from_iter(first.iter().map(ToString::to_string));
    if count > lines.len() {
        lines.push("… (--json lists them all)".to_owned());
    }
    format!("{notice}\n  {}", lines.join("\n  "))
}

fn remedy(remedy: Remedy) -> &'static str {
    match remedy {
        Remedy::MoreStrings => "more strings",
        Remedy::ShorterStrings => "shorter strings",
        Remedy::MoreTime => "a longer --time-limit",
        _ => "--noise, if some labels may be wrong",
    }
}

/// The options that settle a doubt about a sample, to follow its message.
pub fn settle(doubt: SampleDoubt) -> &'static str {
    match doubt {
        SampleDoubt::Columns => {
            " (name columns, by heading or number, with --string-column and --label-column, or --id-column and --symbol-column; --format chars reads each line as a string)"
        }
        SampleDoubt::EventALine => {
            " (--symbol-column 1 --window N reads one long trace, and --format chars reads each line as a string)"
        }
        SampleDoubt::RawLog => {
            r" (as in --pattern '\[(?<id>\d+)\]: (?<event>.*)'; --format tokens reads each line as it is)"
        }
        SampleDoubt::Blanks => " (say which with --format chars or --format tokens)",
        SampleDoubt::SignedWords => " (--format stamina reads each word as a symbol)",
        SampleDoubt::Quotes => " (--format csv drops them, and --format chars keeps them)",
        _ => " (--format chars or --format tokens reads each line as it is)",
    }
}

/// Rewords an error, and marks it if it is bad usage and not bad input.
pub fn reword(error: Error) -> anyhow::Error {
    let usage = |message: String| UsageError(message).into();
    match error {
        Error::MisplacedOption { option, algorithm } => usage(misplaced(option, algorithm)),
        Error::Learn(LearnError::Parameter(_) | LearnError::Smoothing(_)) => {
            usage(error.to_string())
        }
        Error::PrefixClosedProbabilities => {
            usage("--prefix-closed does not go with probabilities".into())
        }
        Error::WriteOnlyFormat(_) => usage("--from takes json, dot, att, regex or grammar".into()),
        Error::OnPrefixes(cause) => reword(*cause).context("with --prefix-closed"),
        Error::NoThreshold => anyhow!("{error}; learn it again, or give --threshold"),
        Error::LatticeTooLarge(limit) => {
            anyhow!("{limit}; --semi-incremental searches smaller ones")
        }
        Error::NoOutputsToLearn(algorithm) if algorithm.takes_classes() => {
            anyhow!("{error}, or --output-column, or a tab and a class after each string")
        }
        Error::OutputConflict(_) => {
            anyhow!("{error}; if some outputs may be wrong, mealy takes --noise")
        }
        Error::NoOutputsToLearn(_) => anyhow!("{error}, or --output-column"),
        Error::WrongData { algorithm, data } => anyhow!("{algorithm} predicts outputs, not {data}"),
        other => other.into(),
    }
}

fn misplaced(option: OptionName, algorithm: Algorithm) -> String {
    let flag = option.name().replace('_', "-");
    let takers = Algorithm::ALL.iter().filter(|taker| taker.takes(option));
    let takers = Vec::from_iter(takers.map(|taker| taker.name())).join(", ");
    match option {
        OptionName::Noise => {
            format!("--noise and --max-errors are options of {takers}, not of {algorithm}")
        }
        OptionName::FalseAlarms => {
            format!("--{flag} needs probabilities, as --stochastic learns them")
        }
        OptionName::Enumerate => format!("--{flag} is an option of {takers}, not of {algorithm}"),
        OptionName::PrefixClosed
        | OptionName::AcceptedTails
        | OptionName::Alpha
        | OptionName::Smoothing => {
            format!("--{flag} is not an option of {algorithm}")
        }
        _ => format!("--{flag} is not an option of {algorithm}, but of {takers}"),
    }
}
