//! `judge bundle`: write the one file to submit, once it is proven to compile, fit and pass.

use crate::terminal::{self, shown};
use crate::{Status, cli, problems, proof};
use anyhow::{Context, Result};
use judge_project::{Wanted, output};

pub fn run(arguments: &cli::Bundle) -> Result<Status> {
    let making = &arguments.making;
    let wanted = Wanted { judge: making.judge.as_deref(), url: None };
    let mut problem = problems::one(making.problem.as_deref(), &making.settings, wanted)?;
    let profile = problems::profile(&problem)?;
    let file = match proof::make(&mut problem, &profile, making)? {
        Ok(file) => file,
        Err(status) => return Ok(status),
    };
    let backup = match &arguments.output {
        Some(path) => output::write(path, &file.text, &problem, &file.sources)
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
        &profile,
        problem.destination.url.as_deref(),
    );
    Ok(Status::Success)
}
