//! `gi predict --alarms`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::{Context, Result};
use gi_algos::anomaly::{Alarm, Followed, GrowingFile, Monitor, Patience};
use gi_core::format::{Labels, ParseError, SampleReader};

use super::{Args, write_output};
use crate::input;
use crate::output::{self, count};
use crate::run::{self, Run};

const HEADING: &str = "Alarms on a stream";

#[derive(Debug, clap::Args)]
pub struct StreamArgs {
    /// Wait for the file to grow, as tail -f does; with --json, write an alarm a line
    #[arg(short, long, requires = "alarms", conflicts_with = "output", help_heading = HEADING)]
    follow: bool,
    /// A trace has ended when its last event is this old [default: never]
    #[arg(long, value_name = "SECONDS", value_parser = run::seconds, requires = "alarms", help_heading = HEADING)]
    idle: Option<Duration>,
    /// A trace has ended when so many others have had an event since its last [default: 100000]
    #[arg(long, value_name = "N", requires = "alarms", help_heading = HEADING)]
    open_traces: Option<NonZeroUsize>,
}

/// Why a stream was not followed to its end.
#[derive(Debug, thiserror::Error)]
enum Interrupted {
    #[error(transparent)]
    Read(#[from] ParseError),
    #[error(transparent)]
    Write(#[from] io::Error),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Style {
    Text,
    /// One object, with a list of alarms.
    Json,
    JsonLines,
}

/// Writes alarms as they come.
struct Printer<'a> {
    out: &'a mut dyn Write,
    style: Style,
    printed: usize,
}

impl<'a> Printer<'a> {
    fn new(out: &'a mut dyn Write, style: Style, threshold: f64) -> io::Result<Self> {
        if style == Style::Json {
            let threshold = serde_json::json!(threshold);
            write!(out, "{{\n  \"threshold\": {threshold},\n  \"alarms\": [")?;
        }
        Ok(Self {
            out,
            style,
            printed: 0,
        })
    }

    fn print(&mut self, alarm: &Alarm) -> io::Result<()> {
        let mut line = Vec::new();
        match self.style {
            Style::Text => {
                write!(line, "{:.6}\t", alarm.score)?;
                write_output(&mut line, Some(&alarm.trace))?;
                if let Some(start) = alarm.window {
                    write!(line, "@{start}")?;
                }
                writeln!(line, "\t{}", alarm.cause)?;
            }
            Style::Json => {
                let comma = if self.printed > 0 { "," } else { "" };
                write!(line, "{comma}\n    {}", serde_json::to_string(alarm)?)?;
            }
            Style::JsonLines => writeln!(line, "{}", serde_json::to_string(alarm)?)?,
        }
        self.printed += 1;
        self.out.write_all(&line)
    }

    /// Returns how many alarms there were.
    fn finish(self) -> io::Result<usize> {
        if self.style == Style::Json {
            writeln!(self.out, "\n  ]\n}}")?;
        }
        Ok(self.printed)
    }
}

impl Args {
    /// A file is read whole, so that its events can be put in order of time. Anything else is followed.
    pub(super) fn raise_alarms(
        &self,
        monitor: &Monitor<'_>,
        reader: SampleReader,
        run: &Run,
    ) -> Result<()> {
        let style = match (run.json, self.stream.follow) {
            (false, _) => Style::Text,
            (true, false) => Style::Json,
            (true, true) => Style::JsonLines,
        };
        let reader = reader.labels(Labels::Ignored);
        let is_file = input::file_id(&self.sample.path).is_some();
        if !is_file || self.stream.follow || self.stream.open_traces.is_some() {
            return self.follow(monitor, reader, style, is_file);
        }
        let alarms = monitor.alarms(&self.sample.read_file(reader)?);
        output::note(format_args!(
            "{} above {:.3} bits",
            count(alarms.len(), "alarm"),
            monitor.threshold()
        ));
        output::write(self.output.as_deref(), |out| {
            let mut printer = Printer::new(out, style, monitor.threshold())?;
            alarms.iter().try_for_each(|alarm| printer.print(alarm))?;
            printer.finish().map(drop)
        })
    }

    fn bytes(&self, is_file: bool) -> io::Result<Box<dyn Read>> {
        let path = &self.sample.path;
        Ok(if input::is_dash(path) {
            Box::new(io::stdin().lock())
        } else if is_file && self.stream.follow {
            Box::new(GrowingFile::open(path)?)
        } else {
            Box::new(File::open(path)?)
        })
    }

    fn follow(
        &self,
        monitor: &Monitor<'_>,
        reader: SampleReader,
        style: Style,
        is_file: bool,
    ) -> Result<()> {
        let bytes = self.bytes(is_file).with_context(|| self.sample.name())?;
        let stream = self.sample.open_live(reader, bytes)?;
        let patience = Patience {
            open_traces: self.stream.open_traces,
            idle: self.stream.idle,
        };
        let mut unreadable = None;
        let written = output::write(self.output.as_deref(), |out| {
            let mut printer = Printer::new(out, style, monitor.threshold())?;
            let followed = monitor.follow(stream, patience, |alarm| {
                printer.print(&alarm)?;
                Ok(printer.out.flush()?)
            });
            match followed {
                Ok(followed) => printer.finish().map(|alarms| self.sum_up(followed, alarms)),
                Err(Interrupted::Write(error)) => Err(error),
                Err(Interrupted::Read(error)) => {
                    unreadable = Some(error);
                    Err(io::ErrorKind::InvalidData.into())
                }
            }
        });
        unreadable.map_or(written, |error| Err(self.sample.explain(&error.into())))
    }

    fn sum_up(&self, followed: Followed, alarms: usize) {
        let name = self.sample.name();
        output::note(format_args!(
            "{name}: {}, {}",
            count(followed.traces, "trace"),
            count(alarms, "alarm")
        ));
        if let Some(line) = followed.first_unordered {
            output::warn(format_args!(
                "{name}: line {line}: time goes back within a trace, and a stream is taken as it comes; a file is put in order"
            ));
        }
    }
}
