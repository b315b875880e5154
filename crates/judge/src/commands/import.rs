//! `judge import`: problems from the Competitive Companion browser extension.

use crate::Status;
use crate::cli::Import;
use crate::proof::destination::profiles;
use crate::terminal::{self, shown, visible};
use anyhow::{Context, Result};
use judge_project::positive;
use judge_project::scaffold::{Home, NewProblem};
use judge_sites::{Link, Profiles, Statement, companion};
use std::collections::HashMap;
use toml_edit::{Array, InlineTable, Table};

pub fn run(arguments: &Import) -> Result<Status> {
    let mut home = Home::find()?;
    let profiles = profiles(Some(home.workspace()))?;
    let (port, pages) = companion::listen(arguments.port)?;
    terminal::say(&format!(
        "Listening on port {port}. Click Competitive Companion on a problem or contest page."
    ));

    let mut status = Status::Success;
    let mut received: HashMap<String, usize> = HashMap::new();
    for page in pages {
        let page = match page {
            Ok(page) => page,
            Err(cause) => {
                terminal::warn(&format!("refused a request: {cause:.200}"));
                continue;
            }
        };
        let ends_batch = page.batch.as_ref().is_none_or(|batch| {
            let count = received.entry(batch.id.to_string()).or_default();
            *count += 1;
            *count >= batch.size
        });
        let statement = page.into_statement(&profiles, None);
        let outcome = import(&mut home, &statement, &profiles)
            .with_context(|| format!("cannot import \"{}\"", statement.title));
        status = status.max(terminal::or_report(outcome));
        if arguments.once && ends_batch {
            break;
        }
    }
    Ok(status)
}

fn import(home: &mut Home, statement: &Statement, profiles: &Profiles) -> Result<Status> {
    let title = visible(&statement.title);
    let is_its = |url: &String| Link::new(url, profiles, None) == statement.link;
    if let Some(known) = home.known().iter().find(|known| known.urls.iter().any(is_its)) {
        terminal::say(&format!(
            "\"{title}\" is already here as {}; nothing was changed.",
            known.name
        ));
        return Ok(Status::Success);
    }
    let samples = statement.samples.iter().zip(1..).flat_map(|(case, number)| {
        [
            (format!("sample-{number}.out"), &case.answer[..]),
            (format!("sample-{number}.in"), &case.input[..]),
        ]
    });
    let cases = Vec::from_iter(samples);
    let name = home.free_name(&statement.crate_name(), &cases)?;
    let problem = home.create(&NewProblem {
        name: &name,
        metadata: metadata(statement),
        cases,
        ..NewProblem::default()
    })?;
    let (count, solution) = (statement.samples.len(), shown(&problem.solution.path()));
    terminal::say(&format!(
        "Imported \"{title}\" as {name}, with {count} sample(s).\n  Edit {solution}"
    ));
    if statement.is_interactive {
        terminal::say(&format!(
            "  It is interactive, so it needs an interactor: `judge new {name} --interactor` adds one."
        ));
    }
    Ok(Status::Success)
}

fn metadata(statement: &Statement) -> Table {
    let mut table = Table::from_iter([("title", &statement.title)]);
    let url = statement.link.as_ref().map(|link| ("url", link.to_string()));
    table.extend(url.clone());
    let usable = |limit: f64| positive("a limit", limit).ok();
    if let Some(seconds) = statement.time_limit.and_then(usable) {
        table["time-limit"] = seconds.into();
    }
    if let Some(mib) = statement.memory_limit.and_then(usable) {
        table["memory-limit"] = (mib.ceil() as i64).into();
    }
    if let Some(judge) = &statement.judge {
        let listing = InlineTable::from_iter([("name", judge.clone())].into_iter().chain(url));
        table["judges"] = Array::from_iter([listing]).into();
    }
    table
}
