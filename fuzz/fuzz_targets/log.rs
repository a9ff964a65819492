//! Event logs, as bytes. What is read must survive being written.
#![no_main]

use gi_core::format::{Columns, SampleFormat, SampleReader};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(file) = SampleReader::new().steps(true).read_log(bytes) {
        if let Ok(written) = file.sample.to_text(SampleFormat::Csv) {
            let again = SampleReader::new().read_log(written.as_bytes()).unwrap();
            assert_eq!(again.sample.to_text(SampleFormat::Csv), Ok(written));
        }
        let _ = file.into_traces();
    }
    let columns = Columns {
        id: vec!["1".into()],
        symbol: vec!["event".into(), "2".into()],
        ..Columns::default()
    };
    let named = SampleReader::new().columns(columns).positive("ok");
    let _ = named.read_log(bytes);
});
