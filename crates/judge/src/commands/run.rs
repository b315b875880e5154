//! `judge run`: the solution on the terminal's own input and output.

use crate::cli::Run;
use crate::{Status, terminal};
use anyhow::{Context, Result};
use judge_project::{Builder, Catalog, Settings, Terms};
use std::io::{self, IsTerminal};

pub fn run(arguments: &Run) -> Result<Status> {
    let problem = Catalog::new()?.one(arguments.problem.as_deref())?;
    let (flags, builder) = (Settings::default(), Builder::new(&terminal::notify));
    let limits = Terms::new(&problem, &flags)?.own_limits()?;
    let name = problem.name_of("solution", &problem.solution);
    let debug = arguments.debug || problem.is_debug(&flags);
    let solution = builder.program(&name, &problem.solution, debug, limits)?;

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
