//! Logs of queries, and lists of inputs. Whatever the file holds, a run from it fails or ends, and never panics.
#![no_main]

use std::sync::LazyLock;

use gi_algos::Budget;
use gi_algos::active::{Explorer, Simulation, parse_inputs};
use gi_algos::generate::tomita;
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|rows: &[u8]| {
    let _ = parse_inputs(&String::from_utf8_lossy(rows));
    let path = FOLDER.path().join("log.csv");
    std::fs::write(&path, [b"id,symb,eval\n", rows].concat()).unwrap();
    let target = &tomita()[3];
    let mut system = Simulation::from(target);
    let explorer = Explorer::new().log(&path).budget(Budget::steps(200));
    let _ = explorer.moore(&system.inputs(), &mut system);
});
