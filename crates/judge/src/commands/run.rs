//! `judge run`: the solution on the terminal's own input and output.

use crate::cli::Run;
use crate::{Status, problems, terminal};
use anyhow::{Context, Result};
use judge_project::{Builder, Settings, Wanted};
use std::io::{self, IsTerminal};

pub fn run(arguments: &Run) -> Result<Status> {
    let mut flags = Settings::default();
    flags.debug = arguments.debug;
    let problem = problems::one(arguments.problem.as_deref(), &flags, Wanted::default())?;
    if let Some(cause) = problem.package_error() {
        terminal::warn(&format!("running without the package's limits: {cause}"));
    }
    let (builder, limits) = (Builder::new(&terminal::notify), problem.rules.limits);
    let name = problem.name_of("solution", &problem.solution);
    let solution = builder.program(&name, &problem.solution, problem.debug, limits)?;

    // The solution inherits this, and so may recurse as deeply as it may under `check`.
    judge_runner::set_stack_limit(limits.memory_bytes)?;
    if io::stdin().is_terminal() {
        terminal::note("Type the input; Ctrl-D ends it.");
    }
    let exit = solution
        .command
        .to_standard()
        .status()
        .with_context(|| format!("cannot run {}", problem.name))?;
    judge_runner::signals::yield_to_signal();
    if exit.success() {
        return Ok(Status::Success);
    }
    terminal::error(&format!("{} ended with {exit}", problem.name));
    Ok(Status::Failure)
}
