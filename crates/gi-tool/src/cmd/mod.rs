//! The subcommands, one file each.

use anyhow::Result;
use clap::Subcommand;

use crate::run::Run;

#[derive(Debug, Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, _run: &Run) -> Result<()> {
        match self {}
    }
}
