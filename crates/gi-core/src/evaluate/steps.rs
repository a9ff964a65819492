//! Judging a machine on strings whose symbols are steps `input/output`.

use crate::{Model, Sample};

/// For each row, whether the machine gives the outputs that its steps have, or `None` if they have
/// none. A Moore machine's row may start with `/output`.
pub fn reproduces(machine: &Model, sample: &Sample) -> Vec<Option<bool>> {
    // An input such as `GET/index` is no step if the machine knows it whole.
    let is_input = |name: &str| machine.alphabet().symbol(name).is_some();
    let names = sample.alphabet().names();
    let steps = Vec::from_iter(names.map(|name| name.split_once('/').filter(|_| !is_input(name))));
    let verdicts = sample.rows().map(|row| {
        let steps = row.word.iter().map(|symbol| steps[symbol.index()]);
        let steps = steps.collect::<Option<Vec<_>>>()?;
        let is_initial = steps.first()?.0.is_empty();
        let inputs = steps[usize::from(is_initial)..].iter().map(|step| step.0);
        let given = match machine {
            Model::Mealy(machine) => machine.run(inputs),
            Model::Moore(machine) => machine.run(inputs),
            _ => return None,
        };
        // They line up at the end, since either may lack an initial output.
        let mut pairs = steps.iter().rev().zip(given.into_iter().rev());
        Some(pairs.all(|(step, given)| given == Some(step.1)))
    });
    verdicts.collect()
}
