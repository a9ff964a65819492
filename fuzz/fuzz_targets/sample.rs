//! Samples in every format, named and detected. What is read must survive being written.
#![no_main]

use gi_algos::gi_core::format::{Labels, SampleFormat, SampleReader};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for format in SampleFormat::ALL.iter().copied().map(Some).chain([None]) {
        let _ = SampleReader::new().format(format).labels(Labels::BooleanOrClasses).read(text);
        if let Ok(file) = SampleReader::new().format(format).read(text)
            && let Ok(written) = file.sample.to_text(SampleFormat::Stamina)
        {
            let again = SampleReader::new().format(SampleFormat::Stamina).read(&written).unwrap();
            assert_eq!(again.sample.to_text(SampleFormat::Stamina), Ok(written));
        }
    }
});
