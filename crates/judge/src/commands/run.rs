//! `judge run`: the solution on the terminal's own input and output.

use crate::cli::Run;
use crate::missing_crates::build_program;
use crate::{Status, problems, terminal};
use anyhow::{Context, Result, ensure};
use judge_project::{Builder, Problem, Wanted, cases};
use std::io::{self, IsTerminal};
use std::path::PathBuf;

pub fn run(arguments: &Run) -> Result<Status> {
    let flags = arguments.building.settings();
    let mut problem = problems::one(arguments.problem.as_deref(), &flags, Wanted::default())?;
    let input = arguments.case.as_ref().map(|name| input_of(&mut problem, name)).transpose()?;
    if let Err(cause) = problem.require_package() {
        terminal::warn(&format!("running without the package's limits: {cause}"));
    }
    let (builder, limits) = (Builder::new(&terminal::notify), problem.rules.limits);
    let solution = build_program(&problem, "solution", &problem.solution, limits, &builder)?;

    if input.is_none() && io::stdin().is_terminal() {
        terminal::note("Type the input; Ctrl-D ends it.");
    }
    // It may recurse as deeply as it may under `check`.
    let exit = judge_runner::run_attached(&solution.command, input.as_deref(), limits.memory_bytes)
        .with_context(|| format!("cannot run {}", problem.name))?;
    judge_runner::signals::yield_to_signal();
    if !exit.status.success() {
        terminal::error(&format!("{} ended with {}", problem.name, exit.status));
    }
    terminal::usage(exit.cpu_time, exit.memory_bytes);
    Ok(if exit.status.success() { Status::Success } else { Status::Failure })
}

fn input_of(problem: &mut Problem, name: &str) -> Result<PathBuf> {
    problem.require_cases()?;
    cases::keep_only(&mut problem.cases, name)?;
    let count = problem.cases.len();
    ensure!(count == 1, "`{name}` is a group of {count} cases; name one of them");
    let rules = &problem.cases[0].rules;
    if rules.judging.interactor().is_some() {
        terminal::warn("this input is meant for the interactor; `check --case` shows the dialogue");
    } else if let Some(file) = &rules.environment.input_file {
        terminal::warn(&format!(
            "the input comes on stdin, and not as {file}; `check --case` gives it so"
        ));
    }
    Ok(problem.cases[0].case.input.clone())
}
