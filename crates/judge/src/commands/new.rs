//! `judge new`: start a problem by name.

use crate::Status;
use crate::cli::New;
use crate::scaffold::{Home, NewProblem};
use crate::terminal::{self, shown};
use crate::workspace::own_command;
use anyhow::Result;

pub fn run(arguments: &New) -> Result<Status> {
    let (home, name) = (Home::find()?, arguments.name.as_str());
    home.create(&NewProblem { name, ..NewProblem::default() })?;
    terminal::say(&format!(
        "Created {name}.\n  \
         Write the solution in {}\n  \
         Put samples in {}, as 1.in and 1.out\n  \
         Then run: {} check {name}",
        shown(&home.solution(name)),
        shown(&home.testdata(name)),
        own_command(),
    ));
    Ok(Status::Success)
}
