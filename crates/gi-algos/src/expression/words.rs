//! Telling a small set of words from a word that varies.

use super::column::{Text, is_digit, is_letter, is_separator};
use super::vocabulary;

/// Nobody lists more words than this, nor more characters in all.
const MAX_WORDS: usize = 12;
const MAX_CHARACTERS: usize = 48;
/// More single letters than this are a class.
const MAX_LETTERS: usize = 4;
/// Each word must come this often on average.
const MEAN_COUNT: usize = 3;
/// A word that came once hints at others that did not come. That is put up with only where the
/// words make up this share of the text, so that a class would let many wrong strings in.
const SHARE_DESPITE_RARE_WORD: f64 = 0.15;

/// The words of `column` in order, if it is unlikely to have others. It holds `share` of the text.
pub fn closed_set<'a>(column: &[Text<'a>], share: f64) -> Option<Vec<Text<'a>>> {
    let mut counts: Vec<(Text<'a>, usize)> = Vec::new();
    for &value in column {
        match counts.iter().position(|entry| entry.0 == value) {
            Some(at) => counts[at].1 += 1,
            None if counts.len() < MAX_WORDS && is_word(value) => counts.push((value, 1)),
            None => return None,
        }
    }
    counts.sort_unstable();
    let words = Vec::from_iter(counts.iter().map(|entry| entry.0));
    if vocabulary::completed(&words).is_some() {
        return Some(words);
    }
    let are_letters = words.iter().all(|word| word.len() == 1);
    if words.len() > column.len() / MEAN_COUNT || (are_letters && words.len() > MAX_LETTERS) {
        return None;
    }
    let rare = counts.iter().filter(|entry| entry.1 == 1).count();
    let is_keyword = |word: &Text<'_>| word.iter().all(char::is_ascii_uppercase);
    let is_worth_a_risk = share >= SHARE_DESPITE_RARE_WORD || words.iter().all(is_keyword);
    let is_short = words.iter().map(|word| word.len()).sum::<usize>()
        <= if is_worth_a_risk {
            MAX_CHARACTERS
        } else {
            MAX_CHARACTERS / 2
        };
    // One word far ahead of a rare one is how the words of an open vocabulary are spread.
    let is_skewed = counts.iter().any(|entry| 2 * entry.1 > column.len())
        && counts.iter().any(|entry| entry.1 <= 2)
        && !words.iter().all(is_keyword);
    (is_short && !is_skewed && rare <= usize::from(is_worth_a_risk)).then_some(words)
}

/// Numbers, and codes made mostly of them, are never a closed set.
fn is_word(value: Text<'_>) -> bool {
    let digits = value.iter().filter(|&&next| is_digit(next)).count();
    let is_plain = !value.iter().any(|&next| is_separator(next));
    let is_name = is_letter(value[0]) && value.len() > 3 && digits <= 4 && is_plain;
    (digits == 0 || is_name) && value.iter().any(|&next| is_letter(next))
}
