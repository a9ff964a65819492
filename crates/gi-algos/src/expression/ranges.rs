//! Fields that keep closer to their values than a class and a width do.

use gi_core::Regex;

use super::classes;
use super::column::{Text, is_numeric, tally};
use super::counts::is_padded;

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

/// The least well-known range that holds the sorted `values`, with zeros in front if they have any.
pub fn well_known(values: &[Text<'_>]) -> Option<Regex> {
    /// Months, hours, days, minutes, and the numbers of an address.
    const RANGES: [(u32, u32); 5] = [(1, 12), (0, 23), (1, 31), (0, 59), (0, 255)];

    let number = |value: &Text<'_>| String::from_iter(*value).parse::<u32>().ok();
    let numbers: Vec<u32> = values.iter().map(number).collect::<Option<_>>()?;
    let holds =
        |&(least, most): &(u32, u32)| numbers.iter().all(|number| (least..=most).contains(number));
    let (least, most) = RANGES
        .into_iter()
        .find(holds)
        .filter(|_| is_numeric(values))?;
    let width = values.iter().map(|value| value.len()).min()?;
    let width = if is_padded(values) || (width == 2 && most < 100) {
        width
    } else {
        1
    };
    let members = Vec::from_iter(
        (least..=most).map(|number| Vec::from_iter(format!("{number:0width$}").chars())),
    );
    let members = Vec::from_iter(members.iter().map(Vec::as_slice));
    let has_all = values.iter().all(|value| members.contains(value));
    of_numbers(&members).filter(|_| has_all)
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
    Regex::choice(
        [lowest.flatten(), middle, highest.flatten()]
            .into_iter()
            .flatten(),
    )
}
