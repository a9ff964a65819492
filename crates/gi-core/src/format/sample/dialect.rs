//! FlexFringe's dialect of the Abbadingo format, in which a symbol is `name:attributes/data`.

use super::{SampleFile, SampleWarning};
use crate::Alphabet;

struct Decorated<'a> {
    name: &'a str,
    has_attributes: bool,
    data: Option<&'a str>,
}

impl<'a> Decorated<'a> {
    /// Unless the header declares attributes, a colon is part of the name, as in `tcp:80`.
    fn parse(symbol: &'a str, declares_attributes: bool) -> Option<Self> {
        let (head, data) = symbol
            .split_once('/')
            .map_or((symbol, None), |(head, data)| (head, Some(data)));
        let name = head
            .split_once(':')
            .filter(|_| declares_attributes)
            .map_or(head, |parts| parts.0);
        let fits =
            !name.is_empty() && data.is_none_or(|data| !data.is_empty() && !data.contains('/'));
        fits.then_some(Self {
            name,
            has_attributes: name != head,
            data,
        })
    }
}

/// Whether `symbol` has the form `name/data`.
pub fn has_data(symbol: &str) -> bool {
    Decorated::parse(symbol, false).is_some_and(|parts| parts.name != symbol)
}

/// Reduces each symbol to its name, if all of them fit the dialect and `known` has none of them
/// whole. The data become outputs if they are `wanted`, and every symbol has some.
pub fn strip(
    mut file: SampleFile,
    declares_attributes: bool,
    known: Option<&Alphabet>,
    wanted: bool,
) -> SampleFile {
    let alphabet = file.sample.alphabet().clone();
    let parse = |symbol| {
        let parts = Decorated::parse(symbol, declares_attributes)?;
        (parts.name == symbol || known.is_none_or(|known| known.symbol(symbol).is_none()))
            .then_some(parts)
    };
    let Some(symbols) = alphabet.names().map(parse).collect::<Option<Vec<_>>>() else {
        return file;
    };
    let parts = |symbol: &str| {
        alphabet
            .symbol(symbol)
            .map(|symbol| &symbols[symbol.index()])
    };
    let with_data = symbols.iter().filter(|parts| parts.data.is_some()).count();
    // Among plain symbols, a slash is part of a name.
    if !declares_attributes && with_data < symbols.len() {
        return file;
    }
    let has_attributes = symbols.iter().any(|parts| parts.has_attributes);
    if wanted && with_data > 0 && with_data == symbols.len() {
        let data = |symbol: &str| {
            parts(symbol)
                .and_then(|parts| parts.data)
                .unwrap_or_default()
        };
        file.outputs = Some(file.sample.clone().map_symbols(data));
    } else if with_data > 0 {
        file.warnings.push(SampleWarning::IgnoredData);
    }
    if has_attributes {
        file.warnings.push(SampleWarning::IgnoredAttributes);
    }
    if has_attributes || with_data > 0 {
        file.sample = file
            .sample
            .map_symbols(|symbol| parts(symbol).map_or("", |parts| parts.name));
        let found = file.sample.alphabet().len();
        file.warnings.retain_mut(|warning| match warning {
            SampleWarning::AlphabetSize {
                declared,
                found: counted,
            } => {
                *counted = found;
                *declared < found as u64
            }
            _ => true,
        });
    }
    file
}
