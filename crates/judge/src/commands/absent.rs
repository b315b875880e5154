//! A command that this build of `judge` lacks. The checkout's script builds it and runs it.

use crate::Status;
use anyhow::{Context, Result};
use std::os::unix::process::CommandExt;
use std::process::Command;

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/judge.sh");

pub fn run() -> Result<Status> {
    let mut script = Command::new(SCRIPT);
    script
        .args(std::env::args_os().skip(1))
        .env("JUDGE_CALLED_FOR", judge_project::starting_folder()?);
    Err(script.exec())
        .context("this `judge` was built without that command; `cargo install` has them all")
}
