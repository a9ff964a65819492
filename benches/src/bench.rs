//! The settings of a run, and the ways to measure.

use std::fmt::Display;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

/// A measurement is repeated until it has taken this long in all, or this many times.
const ENOUGH_SECONDS: f64 = 1.0;
const ENOUGH_RUNS: usize = 9;

pub struct Bench {
    pub seed: u64,
    gi: PathBuf,
    peers: Vec<(String, String)>,
    data: Option<PathBuf>,
    keep: Option<PathBuf>,
    only: String,
    scratch: TempDir,
}

/// What a whole process took.
#[derive(Clone, Debug)]
pub struct Cost {
    /// The least wall-clock time of several runs.
    pub seconds: f64,
    /// Peak resident memory, where GNU time is there to measure it.
    pub megabytes: Option<f64>,
    pub stdout: String,
}

impl Bench {
    pub fn new(
        peers: &[String],
        data: Option<PathBuf>,
        keep: Option<PathBuf>,
        only: String,
        seed: u64,
    ) -> Result<Self> {
        let gi = env::current_exe()?.with_file_name(format!("gi{}", env::consts::EXE_SUFFIX));
        ensure!(
            gi.exists(),
            "{} is missing: run cargo build --release first",
            gi.display()
        );
        let split = |peer: &String| {
            peer.split_once('=')
                .map(|(name, command)| (name.into(), command.into()))
        };
        let peers = peers
            .iter()
            .map(split)
            .collect::<Option<_>>()
            .context("a peer is given as NAME=COMMAND")?;
        Ok(Self {
            seed,
            gi,
            peers,
            data: data.map(fs::canonicalize).transpose()?,
            keep,
            only,
            scratch: TempDir::new()?,
        })
    }

    /// Whether the row with this name was asked for.
    pub fn wants(&self, row: &str) -> bool {
        row.contains(&self.only)
    }

    /// A file of the public data, or `None` and a note.
    pub fn data(&self, name: &str) -> Option<PathBuf> {
        let path = self
            .data
            .as_ref()
            .map(|folder| folder.join(name))
            .filter(|path| path.exists());
        path.or_else(|| skipped(format_args!("{name}, which is not under --data")))
    }

    /// The folder for generated problems, or `None` and a note.
    pub fn keep(&self) -> Option<&Path> {
        self.keep
            .as_deref()
            .or_else(|| skipped("the files, for want of --keep DIR"))
    }

    /// The folder that every command runs in.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    /// Writes a file into the scratch folder.
    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) -> Result<()> {
        Ok(fs::write(self.scratch().join(name), text)?)
    }

    /// Times `gi` with blank-separated arguments.
    pub fn gi(&self, arguments: &str) -> Result<Cost> {
        self.process(&self.gi, arguments.split_whitespace())
    }

    /// Times a peer, with `{name}` in its command replaced by each value; or gives `None` and a note.
    pub fn peer(&self, name: &str, values: &[(&str, &str)]) -> Result<Option<Cost>> {
        let Some(words) = self.peer_words(name, values) else {
            return Ok(None);
        };
        let (program, arguments) = words.split_first().context("a peer's command is empty")?;
        self.process(Path::new(program), arguments.iter().map(String::as_str))
            .map(Some)
    }

    /// The words of a peer's command, filled in as for [`peer`](Self::peer); or `None` and a note.
    pub fn peer_words(&self, name: &str, values: &[(&str, &str)]) -> Option<Vec<String>> {
        let Some((_, command)) = self.peers.iter().find(|peer| peer.0 == name) else {
            return skipped(format_args!("{name}, for want of --peer {name}=COMMAND"));
        };
        let fill = |word: &str| {
            values.iter().fold(word.to_owned(), |word, (key, value)| {
                word.replace(&format!("{{{key}}}"), value)
            })
        };
        Some(command.split_whitespace().map(fill).collect())
    }

    fn process<'a>(
        &self,
        program: &Path,
        arguments: impl Iterator<Item = &'a str> + Clone,
    ) -> Result<Cost> {
        let run = |mut command: Command| -> Result<(f64, String)> {
            let started = Instant::now();
            let output = command
                .args(arguments.clone())
                .current_dir(self.scratch())
                .stdin(Stdio::null())
                .output()?;
            let seconds = started.elapsed().as_secs_f64();
            ensure!(
                output.status.success(),
                "{command:?} failed: {}",
                String::from_utf8_lossy(&output.stderr)
            );
            Ok((
                seconds,
                String::from_utf8_lossy(&output.stdout).into_owned(),
            ))
        };
        // A child of this process would start with its memory counted, so GNU time is the parent.
        let (gnu_time, peak) = (
            Path::new("/usr/bin/time"),
            self.scratch().join("peak-memory"),
        );
        let has_gnu_time = cfg!(target_os = "linux") && gnu_time.exists();
        let mut first = Command::new(if has_gnu_time { gnu_time } else { program });
        if has_gnu_time {
            first.args(["-f", "%M", "-o"]).args([&peak, program]);
        }
        let (mut seconds, stdout) = run(first)?;
        let kilobytes = fs::read_to_string(&peak)
            .ok()
            .and_then(|text| text.trim().parse::<f64>().ok());
        for _ in 0..repeats(seconds) {
            seconds = seconds.min(run(Command::new(program))?.0);
        }
        Ok(Cost {
            seconds,
            megabytes: kilobytes.map(|kilobytes| kilobytes / 1024.0),
            stdout,
        })
    }
}

fn skipped<T>(what: impl Display) -> Option<T> {
    eprintln!("skipped {what}");
    None
}

fn repeats(first_seconds: f64) -> usize {
    ((ENOUGH_SECONDS / first_seconds).round() as usize).min(ENOUGH_RUNS - 1)
}

/// The least time of several calls, in seconds.
pub fn time<T>(mut work: impl FnMut() -> T) -> f64 {
    let mut once = || {
        let started = Instant::now();
        black_box(work());
        started.elapsed().as_secs_f64()
    };
    let first = once();
    (0..repeats(first)).fold(first, |least, _| least.min(once()))
}

/// A time to three digits or so.
pub fn duration(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.2} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

/// How many times `slow` is `fast`.
pub fn ratio(slow: f64, fast: f64) -> String {
    format!("{:.*}x", usize::from(slow < 20.0 * fast), slow / fast)
}

impl Display for Cost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&duration(self.seconds))?;
        self.megabytes
            .map_or(Ok(()), |megabytes| write!(f, ", {megabytes:.0} MB"))
    }
}

/// Starts a Markdown table.
pub fn header(columns: &[&str]) {
    println!(
        "| {} |\n|{}",
        columns.join(" | "),
        "---|".repeat(columns.len())
    );
}

/// Adds a row to it.
pub fn row(cells: &[&dyn Display]) {
    println!(
        "| {} |",
        cells
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join(" | ")
    );
}

/// A cell that may have been skipped.
pub fn cell(value: Option<impl Display>) -> String {
    value.map_or("skipped".into(), |value| value.to_string())
}
