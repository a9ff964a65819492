//! Sweeps part of the (m, L) plane, and writes `coverage.csv` and `coverage.svg` into a folder.
//!
//! `cargo run --release -p gi-ilp --example phase_transition -- FOLDER`

use gi_ilp::maps::{Sweep, grid};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args()
        .nth(1)
        .ok_or("usage: phase_transition FOLDER")?;
    // Concepts of 4 variables, and relations of 100 tuples.
    let swept = Sweep::new(4, 100, grid(5..=15, 15..=25))?
        .draws(50)
        .transition()?;
    swept.coverage_map()?.save(&folder)?;
    println!("wrote {} points to {folder}", swept.finished.len());
    Ok(())
}
