//! `judge bundle`: write the one file to submit, once it is proven to compile, fit and pass.

use crate::proof::{self, destination};
use crate::terminal::{self, shown};
use crate::{Status, cli};
use anyhow::{Context, Result};
use judge_project::{Catalog, output};

pub fn run(arguments: &cli::Bundle) -> Result<Status> {
    let making = &arguments.making;
    let problem = Catalog::new()?.one(making.problem.as_deref())?;
    let profiles = destination::profiles(problem.workspace.as_deref())?;
    let destination = destination::choose(&problem, making.judge.as_deref(), &profiles)?;
    let file = match proof::make(&problem, &destination.profile, making)? {
        Ok(file) => file,
        Err(status) => return Ok(status),
    };
    let backup = match &arguments.output {
        Some(path) => output::write(path, &file.text, &problem, &making.settings, &file.sources)
            .with_context(|| format!("cannot write {}", shown(path)))?,
        None => {
            output::remember(&file.text, &file.sources, None);
            terminal::write_raw(file.text.as_bytes()).context("cannot write to stdout")?;
            None
        }
    };
    terminal::bundle::written(
        arguments.output.as_deref(),
        backup.as_deref(),
        file.size,
        &destination,
    );
    Ok(Status::Success)
}
