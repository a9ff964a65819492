//! A scratch folder to run `gi` in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub struct Workspace(TempDir);

/// The root of the repository.
pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

impl Workspace {
    /// A folder with these files, given as `(name, text)`.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let workspace = Self(TempDir::new().unwrap());
        for (name, text) in files {
            fs::create_dir_all(workspace.path(name).parent().unwrap()).unwrap();
            fs::write(workspace.path(name), text).unwrap();
        }
        workspace
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `gi` with blank-separated arguments. Single quotes keep blanks within one.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_gi"));
        command.current_dir(self.0.path());
        for (index, part) in arguments.split('\'').enumerate() {
            match index % 2 {
                0 => command.args(part.split_whitespace()),
                _ => command.arg(part),
            };
        }
        command
    }

    /// Runs a script of `sh` that stops at its first failure, and may call `gi`.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> std::process::Output {
        Command::new("sh")
            .current_dir(self.0.path())
            .env("GI", env!("CARGO_BIN_EXE_gi"))
            .args(["-ec", &format!("gi() {{ \"$GI\" \"$@\"; }}; {script}")])
            .output()
            .unwrap()
    }

    /// Standard output and standard error of a run that must exit with `code`.
    #[track_caller]
    pub fn run(&self, arguments: &str, code: i32) -> (String, String) {
        let output = self.command(arguments).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(code), "gi {arguments}\n{err}");
        (out, err)
    }

    /// Standard output of a run that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.run(arguments, 0).0
    }

    /// The report of a run that must succeed.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json"))).unwrap()
    }

    /// Standard error of a run that must fail with code 1.
    #[track_caller]
    pub fn error(&self, arguments: &str) -> String {
        self.run(arguments, 1).1
    }
}
