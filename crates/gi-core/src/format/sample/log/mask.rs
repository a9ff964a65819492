//! Making one event of the messages that differ only in their numbers and ids.

use std::ops::Range;

use regex::Regex;

use super::raw::compile;
use crate::format::sample::table::GLUE;
use crate::format::{Messages, ParseError};

const MASK: char = '*';
/// What holds an address, a time or an id together, between its letters and digits.
const JOINERS: [char; 5] = ['.', ':', '-', '_', '@'];
/// Names of users and hosts, where the words around them leave no doubt. `user deleted` has none.
const NAMES: &str = concat!(
    r"(?-u:\b)(?:r?user(?:name)?|logname|r?host(?:name)?)=([^\s,;)]+)",
    r"|(?-u:\b)(?:[Ii]nvalid|[Ii]llegal|authenticating|for|from|by|as) user +([^\s,;:(]+)",
    r"|(?-u:\b)for (\S+) from ",
);

pub struct Masker {
    patterns: Vec<Regex>,
    masks_numbers: bool,
    /// The event after some of the patterns, and after all.
    partial: String,
    masked: String,
}

impl Masker {
    /// `are_messages` says that the events are free text, whose numbers are masked unasked.
    pub fn new(messages: &Messages, are_messages: bool) -> Result<Self, ParseError> {
        let masks_numbers = !messages.keep_ids && (are_messages || !messages.masks.is_empty());
        let patterns = messages.masks.iter().map(String::as_str);
        let patterns = patterns.chain(masks_numbers.then_some(NAMES)).map(compile);
        Ok(Self {
            patterns: patterns.collect::<Result<_, _>>()?,
            masks_numbers,
            partial: String::new(),
            masked: String::new(),
        })
    }

    #[inline]
    pub fn mask<'a>(&'a mut self, event: &'a str) -> &'a str {
        if self.patterns.is_empty() {
            return event;
        }
        self.partial.clear();
        self.partial.push_str(event);
        for pattern in &self.patterns {
            self.masked.clear();
            mask_matches(pattern, &self.partial, &mut self.masked);
            std::mem::swap(&mut self.partial, &mut self.masked);
        }
        if !self.masks_numbers {
            return &self.partial;
        }
        self.masked.clear();
        for (index, cell) in self.partial.split(GLUE).enumerate() {
            if index > 0 {
                self.masked.push_str(GLUE);
            }
            mask_numbers(cell, &mut self.masked);
        }
        &self.masked
    }
}

/// Appends `text` with a mask for each group of each match, or for the whole of one without groups.
fn mask_matches(pattern: &Regex, text: &str, masked: &mut String) {
    let whole = usize::from(pattern.captures_len() > 1);
    let mut done = 0;
    for captures in pattern.captures_iter(text) {
        for part in captures.iter().skip(whole).flatten() {
            let Range { start, end } = part.range();
            if done <= start && start < end {
                masked.push_str(&text[done..start]);
                masked.push(MASK);
                done = end;
            }
        }
    }
    masked.push_str(&text[done..]);
}

/// Appends `text` with single blanks, and a mask for each word or list of words with a digit or an `@`.
fn mask_numbers(text: &str, masked: &mut String) {
    let is_in_word = |c: char| c.is_alphanumeric() || JOINERS.contains(&c);
    if text.chars().all(is_in_word) {
        return masked.push_str(text);
    }
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let run = &rest[..rest.find(|c| !is_in_word(c)).unwrap_or(rest.len())];
        // A colon or a full stop after a word is no part of it.
        let word = run.trim_end_matches(JOINERS);
        if word.contains(|c: char| c.is_ascii_digit() || c == '@') {
            match masked.trim_end_matches([' ', ',']) {
                list if list.ends_with(MASK) => masked.truncate(list.len()),
                _ => masked.push(MASK),
            }
            masked.push_str(&run[word.len()..]);
        } else if !run.is_empty() {
            masked.push_str(run);
        } else if !first.is_whitespace() {
            masked.push(first);
        } else if !masked.ends_with(' ') {
            masked.push(' ');
        }
        rest = &rest[run.len().max(first.len_utf8())..];
    }
}
