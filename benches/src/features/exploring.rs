//! Learning by queries, and test suites.

use anyhow::Result;
use gi_algos::active::{Explorer, Simulation, TestSuite};
use gi_algos::{MealyMachine, Model};

use super::Table;
use crate::bench::Bench;
use crate::traces::random_machine;

fn machine(bench: &Bench, scale: usize) -> Result<MealyMachine> {
    let machine = random_machine(50 * scale as u32, 10, bench.seed)?;
    bench.write("model.json", Model::from(machine.clone()).to_json())?;
    Ok(machine)
}

pub fn rows(table: &Table<'_>) -> Result<()> {
    table.add(
        "explore, 50 states",
        Some("explore --simulate model.json -o learned.json"),
        machine,
        |machine| {
            let mut system = Simulation::from(machine);
            Ok(Explorer::new().mealy(&system.inputs(), &mut system)?)
        },
    )?;
    let model = |bench: &_, scale| machine(bench, scale).map(Model::from);
    table.add(
        "generate tests, 50 states",
        Some("generate tests model.json"),
        model,
        |model| Ok(TestSuite::wp(model, 1)?),
    )?;
    table.add(
        "generate tests, for a cost of 20,000",
        Some("generate tests model.json --cost 20000{0}"),
        |bench, scale| Ok((model(bench, 1)?, 20_000 * scale)),
        |(model, cost)| Ok(TestSuite::by_mutants(model, *cost, 0)?),
    )
}
