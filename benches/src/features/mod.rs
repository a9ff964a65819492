//! Every feature through the library and through `gi`, on a small input and one ten times larger.

mod exploring;
mod inputs;
mod languages;
mod logs;
mod merging;
mod programs;
mod relational;
pub mod report;
mod searching;
mod traces;

use anyhow::Result;

use crate::bench::{Bench, duration, header, ratio, row, time};

const GROUPS: &[fn(&Table<'_>) -> Result<()>] = &[
    merging::rows,
    report::rows,
    searching::rows,
    languages::rows,
    traces::rows,
    logs::rows,
    exploring::rows,
    relational::rows,
    programs::rows,
];

/// The two sizes of every input, as multiples of its own unit.
const SCALES: [usize; 2] = [1, 10];

pub struct Table<'a> {
    pub bench: &'a Bench,
}

impl Table<'_> {
    /// Adds a row. At each scale, `prepare` writes the command's files into the scratch folder and
    /// returns what the library takes. A feature that only the library has passes no `arguments`.
    /// In those, `{0}` is a digit 0 at the larger scale only.
    pub fn add<Input, Output>(
        &self,
        name: &str,
        arguments: Option<&str>,
        prepare: impl Fn(&Bench, usize) -> Result<Input>,
        library: impl Fn(&Input) -> Result<Output>,
    ) -> Result<()> {
        if !self.bench.wants(name) {
            return Ok(());
        }
        let (mut seconds, mut commands) = (Vec::new(), Vec::new());
        for scale in SCALES {
            let input = prepare(self.bench, scale)?;
            let mut outcome = Ok(());
            seconds.push(time(|| {
                outcome = library(&input).map(|output| drop(std::hint::black_box(output)))
            }));
            outcome?;
            commands.push(arguments.map_or(Ok(String::new()), |arguments| {
                self.bench
                    .gi(&arguments.replace("{0}", if scale > 1 { "0" } else { "" }))
                    .map(|cost| cost.to_string())
            })?);
        }
        row(&[
            &name,
            &duration(seconds[0]),
            &duration(seconds[1]),
            &ratio(seconds[1], seconds[0]),
            &commands[0],
            &commands[1],
        ]);
        Ok(())
    }
}

pub fn run(bench: &Bench) -> Result<()> {
    header(&[
        "Feature",
        "Library",
        "Library, 10x input",
        "Growth",
        "Command",
        "Command, 10x input",
    ]);
    GROUPS.iter().try_for_each(|rows| rows(&Table { bench }))
}
