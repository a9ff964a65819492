//! Samples. The first byte picks the format or its detection, and the alphabet of a model.
//! What is read must survive being written.
#![no_main]

use gi_core::Alphabet;
use gi_core::format::{Labels, SampleFormat, SampleReader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else {
        return;
    };
    let Ok(text) = gi_core::text::read(bytes) else {
        return;
    };
    let format = SampleFormat::ALL.get(usize::from(choice % 16)).copied();
    let symbols: &[&str] = match choice >> 6 {
        1 => &["a", "b", "é"],
        2 => &["go", "a", "1"],
        _ => &[],
    };
    let mut reader = SampleReader::new().format(format);
    if !symbols.is_empty() {
        reader = reader.for_alphabet(&Alphabet::new(symbols));
    }
    if let Ok(file) = reader
        .clone()
        .labels(Labels::BooleanOrClasses)
        .steps(true)
        .read(&text)
    {
        let _ = (file.clone().into_traces(), file.into_classes());
    }
    let _ = reader.clone().whole_lines(true).read(&text);
    if let Ok(file) = reader.read(&text)
        && let Ok(written) = file.sample.to_text(SampleFormat::Stamina)
    {
        let again = SampleReader::new()
            .format(SampleFormat::Stamina)
            .read(&written)
            .unwrap();
        assert_eq!(again.sample.to_text(SampleFormat::Stamina), Ok(written));
    }
});
