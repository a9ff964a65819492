//! Lists the most general automata that fit a small sample: the border of its lattice.
//!
//! `cargo run -p gi-lattice --example border`

use gi_lattice::Lattice;
use gi_lattice::gi_core::{Budget, Sample};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let sample = Sample::from_strs(["ab", "abab"], ["", "a", "b", "aab"])?;
    let lattice = Lattice::pta(&sample);
    println!("The prefix tree:\n{}", lattice.base());

    let border = lattice.border(&sample, &Budget::steps(1_000_000))?;
    println!("The search ended because {}.\n", border.stop);
    for partition in &border.partitions {
        println!(
            "Merging {partition} gives\n{}",
            lattice.quotient(partition)?
        );
    }
    Ok(())
}
