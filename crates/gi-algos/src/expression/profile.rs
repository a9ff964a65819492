//! What a column is made of, and the bits that it takes as one field.

use super::column::{Kind, Text, tally};

/// What a mark inside a field costs, however common it is, since marks are usually structure. Among
/// letters, one that few values have is more likely part of a name, and costs less.
const MARK_BITS: f64 = 8.5;
const NAME_MARK_BITS: f64 = 3.5;
/// What it takes to say which mark stands in free text.
const FREE_MARK_BITS: f64 = 4.0;
/// What naming a field takes: the field, each kind of letter or digit, and each mark.
const FIELD_BITS: f64 = 14.0;
const MEMBER_BITS: f64 = 5.0;
/// A field of varying width is a bolder claim, and one of free text a bolder one still.
const VARYING_BITS: f64 = 10.0;
const FREE_BITS: f64 = 40.0;
/// With this many different marks a field is free text, since more are likely to come.
const MANY_MARKS: usize = 6;
/// Among more values than this, a mark that only one has says less about the marks to come.
const TELLING_VALUES: usize = 50;
/// The slot of the marks beyond ASCII. It is that of a letter, so no mark has it.
const OTHER_MARK: usize = b'a' as usize;

/// A description length: the bits of the expression, and those of the examples given it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bits {
    pub model: f64,
    pub data: f64,
}

/// Counts over a column without empty values.
#[derive(Clone, Debug)]
pub struct Profile {
    /// How often each kind follows each. The last row is for the start of a value.
    pairs: [[usize; Kind::COUNT]; Kind::COUNT + 1],
    /// The ASCII characters that occur, as a set of bits.
    seen: u128,
    has_foreign_letters: bool,
    /// How many different marks there are, without the blank.
    marks: usize,
    /// How many of those only one value has.
    rare_marks: usize,
    /// The marks and blanks, each counted by the share of the values that have it.
    common_marks: f64,
    lengths: Vec<(usize, usize)>,
    /// Whether the values have varying numbers of words, as sentences do.
    has_sentences: bool,
}

fn bit_range(first: u8, last: u8) -> u128 {
    (1 << (last + 1)) - (1 << first)
}

impl Profile {
    pub fn of(column: &[Text<'_>]) -> Self {
        let mut pairs = [[0; Kind::COUNT]; Kind::COUNT + 1];
        let mut seen = 0u128;
        // For each mark, how often it comes and how many values have it.
        let mut marks = [(0u32, 0u32); 128];
        let mut has_foreign_letters = false;
        let mut fewest_words = usize::MAX;
        let mut most_words = 0;
        for value in column {
            let mut previous = Kind::COUNT;
            let mut own_marks = 0u128;
            let mut words = 1;
            for &character in *value {
                let kind = Kind::of(character);
                pairs[previous][kind as usize] += 1;
                words += usize::from(previous == Kind::Blank as usize && kind != Kind::Blank);
                previous = kind as usize;
                let slot = if character.is_ascii() {
                    seen |= 1 << character as usize;
                    character as usize
                } else {
                    has_foreign_letters |= kind != Kind::Mark;
                    OTHER_MARK
                };
                if kind >= Kind::Blank {
                    marks[slot].0 += 1;
                    marks[slot].1 += u32::from(own_marks & (1 << slot) == 0);
                    own_marks |= 1 << slot;
                }
            }
            fewest_words = fewest_words.min(words);
            most_words = most_words.max(words);
        }
        let lower_case_words = pairs[Kind::Blank as usize][Kind::Lower as usize];
        let weighted = marks
            .iter()
            .map(|&(all, values)| f64::from(all) * f64::from(values));
        let common_marks = weighted.sum::<f64>() / column.len() as f64;
        marks[usize::from(b' ')] = (0, 0);
        let kinds_of_mark = marks.iter().filter(|mark| mark.1 > 0).count();
        let is_wordy = 2 * lower_case_words > column.len() || kinds_of_mark >= MANY_MARKS;
        let rare_marks = marks.iter().filter(|mark| mark.1 == 1).count();
        Self {
            pairs,
            seen,
            has_foreign_letters,
            marks: kinds_of_mark,
            rare_marks: rare_marks.min(rare_marks * TELLING_VALUES / column.len().max(1)),
            common_marks,
            lengths: tally(column.iter().map(|value| value.len())),
            has_sentences: most_words > fewest_words.max(2) && is_wordy,
        }
    }

    pub fn count(&self, kind: Kind) -> usize {
        self.pairs.iter().map(|row| row[kind as usize]).sum()
    }

    pub fn has_separators(&self) -> bool {
        self.count(Kind::Blank) + self.count(Kind::Mark) > 0
    }

    /// Whether it has words, and not only numbers and codes.
    pub fn has_names(&self) -> bool {
        4 * self.count(Kind::Lower) > self.count(Kind::Digit) && !self.is_hexadecimal()
    }

    fn has_fixed_width(&self) -> bool {
        self.lengths.len() == 1
    }

    /// Whether its letters are those of hexadecimal numbers, and enough for that to be no accident.
    pub fn is_hexadecimal(&self) -> bool {
        let beyond = bit_range(b'g', b'z') | bit_range(b'G', b'Z');
        self.seen & beyond == 0
            && !self.has_foreign_letters
            && self.count(Kind::Digit) > 0
            && self.count(Kind::Lower) + self.count(Kind::Upper) > 1
    }

    /// Whether it is running text: messages, titles or remarks.
    pub fn is_prose(&self) -> bool {
        self.has_sentences
    }

    /// Whether any character may come in it. `is_whole` says that it is nearly all of its strings.
    pub fn is_free(&self, is_whole: bool) -> bool {
        let has_letters = self.count(Kind::Lower) + self.count(Kind::Upper) > 0;
        let has_blanks = self.count(Kind::Blank) > 0;
        let is_varied = self.marks >= MANY_MARKS
            || self.marks + self.rare_marks + 2 * usize::from(has_blanks) > MANY_MARKS - 1;
        has_letters && (is_varied || (self.has_sentences && (!is_whole || self.rare_marks > 0)))
    }

    /// The bits of its letters and digits, once their kinds are known.
    fn spelling_bits(&self) -> f64 {
        let letters = self.count(Kind::Lower) + self.count(Kind::Upper);
        let choices: f64 = if self.is_hexadecimal() { 6.0 } else { 26.0 };
        self.count(Kind::Digit) as f64 * 10f64.log2() + letters as f64 * choices.log2()
    }

    /// Its description length as one field.
    pub fn bits(&self, is_whole: bool) -> Bits {
        let is_free = self.is_free(is_whole);
        let mut data = size_bits(&self.lengths) + self.spelling_bits();
        if is_free && self.has_sentences {
            data += self.pairs.iter().map(|row| choice_bits(row)).sum::<f64>();
            data += self.count(Kind::Mark) as f64 * FREE_MARK_BITS;
            let model = FREE_BITS;
            return Bits { model, data };
        }
        let plain = [Kind::Digit, Kind::Lower, Kind::Upper].map(|kind| self.count(kind));
        let kinds = plain.iter().filter(|&&count| count > 0).count();
        let members = kinds + self.marks + usize::from(self.count(Kind::Blank) > 0);
        let marks = (self.count(Kind::Blank) + self.count(Kind::Mark)) as f64;
        data += choice_bits(&plain);
        data += match plain {
            [0, 0, 0] => marks * (members as f64).log2(),
            [_, 0, 0] => marks * MARK_BITS,
            _ => marks * NAME_MARK_BITS + self.common_marks * (MARK_BITS - NAME_MARK_BITS),
        };
        let varying = f64::from(!self.has_fixed_width()) * VARYING_BITS;
        let model = FIELD_BITS + members as f64 * MEMBER_BITS + varying;
        Bits { model, data }
    }
}

/// The bits of the letters and digits of `text`. Constant text pays them as a field would, or else
/// learning common words by heart would beat every format.
pub fn spelling_bits(text: Text<'_>) -> f64 {
    let bits = |&character: &char| match Kind::of(character) {
        Kind::Digit => 10f64.log2(),
        Kind::Lower | Kind::Upper => 26f64.log2(),
        Kind::Blank | Kind::Mark => 0.0,
    };
    text.iter().map(bits).sum()
}

/// The bits that say which alternative each value takes, at these counts.
pub fn choice_bits(counts: &[usize]) -> f64 {
    let total = counts.iter().sum::<usize>() as f64;
    let taken = counts.iter().filter(|&&count| count > 0);
    let bits = taken.map(|&count| count as f64 * (total / count as f64).log2());
    bits.sum()
}

/// The bits of the sizes in a tally: by their own frequencies, which must be paid for, or evenly.
pub fn size_bits(sizes: &[(usize, usize)]) -> f64 {
    /// What naming one more size and its frequency takes.
    const SIZE_BITS: f64 = 3.0;

    let (Some(least), Some(most)) = (sizes.first(), sizes.last()) else {
        return 0.0;
    };
    let counts = Vec::from_iter(sizes.iter().map(|&(_, count)| count));
    let even = counts.iter().sum::<usize>() as f64 * ((most.0 - least.0 + 1) as f64).log2();
    even.min(choice_bits(&counts) + (sizes.len() - 1) as f64 * SIZE_BITS)
}
