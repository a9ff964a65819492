//! One spelling for each accented letter: the composed one (NFC), or else the model's own.

use std::borrow::Cow;

use hashbrown::HashMap;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::{Alphabet, Sample};

/// `string` in the characters that `known` has, where there is a choice.
#[inline]
pub fn characters<'a>(string: &'a str, known: Option<&Alphabet>) -> Cow<'a, str> {
    let is_known = |character: char| {
        known.is_some_and(|known| known.symbol(character.encode_utf8(&mut [0; 4])).is_some())
    };
    if string.is_ascii() || string.chars().all(is_known) || (known.is_none() && is_nfc(string)) {
        return Cow::Borrowed(string);
    }
    let mut spelled = String::with_capacity(string.len());
    for composed in string.nfc() {
        if !is_known(composed) && composed.nfd().all(is_known) {
            spelled.extend(composed.nfd());
        } else {
            spelled.push(composed);
        }
    }
    Cow::Owned(spelled)
}

/// `sample` with its symbols spelled as in `known`, where there is a choice.
pub fn symbols(sample: Sample, known: Option<&Alphabet>) -> Sample {
    if sample.alphabet().names().all(str::is_ascii) {
        return sample;
    }
    let names = known.into_iter().flat_map(Alphabet::names);
    let by_composed: HashMap<String, &str> =
        names.map(|name| (name.nfc().collect(), name)).collect();
    let is_decomposed = by_composed.iter().any(|(composed, name)| composed != name);
    sample.map_symbols(|name| {
        if known.is_some_and(|known| known.symbol(name).is_some()) {
            return name.to_owned();
        }
        let composed: String = name.nfc().collect();
        match by_composed.get(&composed) {
            Some(&known) => known.to_owned(),
            // A step `input/output` is no symbol of the model, but its parts are.
            None if is_decomposed => name.nfd().collect(),
            None => composed,
        }
    })
}
