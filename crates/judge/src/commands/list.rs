//! `judge list`: where every problem stands.

use crate::cli::List;
use crate::proof::destination::{listed_profile, profiles};
use crate::terminal::list::{Row, Standing};
use crate::{Status, terminal};
use anyhow::Result;
use judge_project::{Catalog, Problem, history};
use judge_sites::Profiles;

pub fn run(arguments: &List) -> Result<Status> {
    let catalog = Catalog::new()?;
    let entries = if arguments.problems.is_empty() {
        catalog.all()
    } else {
        catalog.select(&arguments.problems)
    }?;
    let profiles = profiles(catalog.workspace()?.as_deref())?;
    let (mut rows, mut status) = (Vec::new(), Status::Success);
    for entry in entries {
        match entry.problem {
            Ok(problem) => rows.push(row(problem, &profiles)),
            Err(error) => status = terminal::or_report(Err(error)),
        }
    }
    terminal::list::show(&rows, arguments.json);
    Ok(status)
}

fn row(problem: Problem, profiles: &Profiles) -> Row {
    let checked = history::last_check(&problem);
    let status = match &checked {
        None => Standing::Unchecked,
        Some(checked) if !checked.inputs.is_current() => Standing::Changed,
        Some(checked) if checked.has_passed => Standing::Passed,
        Some(_) => Standing::Failed,
    };
    let judge = problem.judges.first().map(|listing| {
        listed_profile(listing, profiles)
            .map_or(listing.name.clone(), |profile| profile.name.clone())
    });
    Row {
        submission: history::last_submission(&problem),
        problem: problem.name,
        title: problem.title,
        judge: judge.filter(|name| !name.is_empty()),
        status,
        result: checked.map(|checked| checked.summary),
    }
}
