//! Fields that keep closer to their values than a class and a width do.

use gi_core::format::Regex;

use super::classes;
use super::column::{Text, is_numeric, tally};

/// For each width, the first characters that were seen and then any of the class.
pub fn by_first_character(values: &[Text<'_>]) -> Regex {
    let class = Regex::class(classes::usual(values));
    Regex::choice(by_width(values).map(|alike| {
        let firsts = classes::seen(&Vec::from_iter(alike.iter().map(|value| &value[..1])));
        let first = match (firsts.first(), firsts.last()) {
            (Some(&least @ '0'..='9'), Some(&most @ '0'..='9')) => Regex::class(least..=most),
            _ => Regex::class(firsts),
        };
        let rest = alike[0].len() - 1;
        Regex::sequence([first, class.clone().repeat(rest, Some(rest))])
    }))
}

/// For each width, the numbers from the least of the sorted `values` to the greatest.
pub fn of_numbers(values: &[Text<'_>]) -> Option<Regex> {
    /// The expression of a range grows with the square of the width.
    const MAX_DIGITS: usize = 10;

    let is_fit = is_numeric(values) && values.iter().all(|value| value.len() <= MAX_DIGITS);
    let range = |alike: Vec<Text<'_>>| between(alike[0], alike[alike.len() - 1]);
    is_fit.then(|| Regex::choice(by_width(values).map(range)))
}

fn by_width<'a>(values: &[Text<'a>]) -> impl Iterator<Item = Vec<Text<'a>>> {
    let widths = tally(values.iter().map(|value| value.len()));
    widths.into_iter().map(|(width, _)| {
        let values = values.iter().copied();
        values.filter(|value| value.len() == width).collect()
    })
}

/// The numbers from `low` to `high`, which have one width.
fn between(low: Text<'_>, high: Text<'_>) -> Regex {
    let (Some((&first, low)), Some((&last, high))) = (low.split_first(), high.split_first()) else {
        return Regex::text("");
    };
    let starting = |digit, low, high| Regex::sequence([Regex::class([digit]), between(low, high)]);
    if first == last {
        return starting(first, low, high);
    }
    let zeros = vec!['0'; low.len()];
    let nines = vec!['9'; low.len()];
    let mut whole = first..=last;
    let lowest = (low != zeros).then(|| whole.next().map(|digit| starting(digit, low, &nines)));
    let highest = (high != nines).then(|| whole.next_back().map(|end| starting(end, &zeros, high)));
    let any = Regex::class('0'..='9').repeat(low.len(), Some(low.len()));
    let middle = (!whole.is_empty()).then(|| Regex::sequence([Regex::class(whole), any]));
    Regex::choice([lowest.flatten(), middle, highest.flatten()].into_iter().flatten())
}
