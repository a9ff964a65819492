//! Cross-validates several learners on one generated problem: `cargo run --example choose`

use gi_algos::SampleBuilder;
use gi_algos::any::{Algorithm, AnyLearner, Data};
use gi_algos::generate::tomita;
use gi_algos::identify::Presentation;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let target = &tomita()[3];
    let mut sample = SampleBuilder::new();
    for (word, label) in Presentation::complete(target).take(200) {
        sample.push(word, label)?;
    }
    let data = Data::Labelled(sample.build());
    for algorithm in [
        Algorithm::Pta,
        Algorithm::KTestable,
        Algorithm::Rpni,
        Algorithm::Edsm,
    ] {
        let validation = AnyLearner::from(algorithm).cross_validate(&data, 5)?;
        println!("{algorithm}\n{}", validation.scores);
    }
    Ok(())
}
