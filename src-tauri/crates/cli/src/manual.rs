//! Shell completions and manual pages, made from the same definitions as `--help`.

use std::{path::PathBuf, process::ExitCode};

use clap::{Command, CommandFactory};
use clap_complete::Shell;
use reins_types::{ErrorCode, Result};

use crate::{Cli, output};

#[derive(clap::Args)]
pub struct Completions {
    shell: Shell,
}

#[derive(clap::Args)]
pub struct Pages {
    folder: PathBuf,
}

pub fn completions(Completions { shell }: Completions) -> Result<ExitCode> {
    // The generator would offer the hidden commands too.
    let all = Cli::command();
    let mut shown = Command::new("reins")
        .version(env!("CARGO_PKG_VERSION"))
        .args(all.get_arguments())
        .subcommands(all.get_subcommands().filter(|command| !command.is_hide_set()));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut shown, "reins", &mut script);
    output::print(&String::from_utf8_lossy(&script));
    Ok(ExitCode::SUCCESS)
}

pub fn pages(Pages { folder }: Pages) -> Result<ExitCode> {
    clap_mangen::generate_to(Cli::command(), &folder)
        .map_err(|error| ErrorCode::System.with(format!("Cannot write to {}: {error}.", folder.display())))?;
    Ok(ExitCode::SUCCESS)
}
