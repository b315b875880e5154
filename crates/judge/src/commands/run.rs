//! `judge run`: the solution on the terminal's own input and output.

use crate::build::{Role, build};
use crate::cli::Run;
use crate::settings::Settings;
use crate::workspace::Workspace;
use crate::{Status, interrupt, terminal};
use anyhow::{Context, Result};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use std::io::{self, IsTerminal};
use std::process::Command;

pub fn run(arguments: &Run) -> Result<Status> {
    let workspace = Workspace::find()?;
    let problem = workspace.problem(arguments.problem.as_deref())?;
    let settings = problem.settings(&Settings::default())?;
    let built = build(&[(problem, Role::Solution)], arguments.debug || settings.debug)?;
    let mut solution = Command::new(built.path(problem, Role::Solution)?);
    solution.env("RUST_BACKTRACE", built.backtrace());

    // The solution inherits this, and so may recurse as deeply as it may under `check`.
    let maximum = getrlimit(Resource::Stack).maximum;
    let current = Some(settings.limits()?.memory_bytes.min(maximum.unwrap_or(u64::MAX)));
    setrlimit(Resource::Stack, Rlimit { current, maximum })?;

    if io::stdin().is_terminal() {
        terminal::note("Type the input; Ctrl-D ends it.");
    }
    let exit = solution.status().with_context(|| format!("cannot run {}", problem.name()))?;
    interrupt::yield_to_signal();
    if exit.success() {
        return Ok(Status::Success);
    }
    terminal::error(&format!("{} ended with {exit}", problem.name()));
    Ok(Status::Failure)
}
