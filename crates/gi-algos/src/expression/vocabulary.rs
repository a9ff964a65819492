//! The few sets of words that everyone knows, and that a sample seldom shows whole.

use gi_core::Regex;

use super::column::Text;

const MONTHS: &str = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec";
const DAYS: &str = "Mon Tue Wed Thu Fri Sat Sun";
/// Each set has its usual words, and then those that count only if they are seen.
const KEYWORDS: [(&str, &str); 4] = [
    ("http https", "ftp"),
    ("DEBUG INFO WARN ERROR", "TRACE NOTICE FATAL"),
    ("DEBUG INFO WARNING ERROR", "TRACE NOTICE CRITICAL FATAL"),
    ("GET POST PUT DELETE", "HEAD PATCH OPTIONS"),
];

fn is_among(word: Text<'_>, set: &str) -> bool {
    set.split(' ')
        .any(|known| known.chars().eq(word.iter().copied()))
}

/// The expression for the set that all of the distinct `words` belong to, if there is one.
pub fn completed(words: &[Text<'_>]) -> Option<Regex> {
    let are_among = |set| words.iter().all(|word| is_among(word, set));
    if are_among(MONTHS) || are_among(DAYS) {
        let rest = Regex::class('a'..='z').repeat(2, Some(2));
        return Some(Regex::sequence([Regex::class('A'..='Z'), rest]));
    }
    // One keyword alone may be what the examples were chosen for.
    let (usual, rare) = KEYWORDS.into_iter().find(|&(usual, rare)| {
        let is_member = |word: &Text<'_>| is_among(word, usual) || is_among(word, rare);
        words.len() > 1 && words.iter().all(is_member)
    })?;
    let is_seen = |known: &&str| words.iter().any(|word| is_among(word, known));
    let members = usual.split(' ').chain(rare.split(' ').filter(is_seen));
    Some(Regex::choice(members.map(Regex::text)))
}
