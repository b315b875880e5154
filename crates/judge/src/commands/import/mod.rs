//! `judge import`: problems from the Competitive Companion browser extension.

mod link;
mod server;

use crate::Status;
use crate::cli::Import;
use crate::scaffold::{Home, NewProblem};
use crate::settings::positive;
use crate::terminal::{self, shown, visible};
use crate::workspace::Problem;
use anyhow::{Context, Result};
use link::Link;
use serde::Deserialize;
use std::collections::HashMap;
use toml_edit::{Array, InlineTable, Table};

/// What the extension sends for each problem. Fields that are of no use here are ignored.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    name: String,
    /// "Judge - Contest", or just the judge.
    group: Option<String>,
    url: String,
    /// In milliseconds.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    tests: Option<Vec<Sample>>,
    batch: Option<Batch>,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

#[derive(Deserialize)]
struct Batch {
    id: serde_json::Value,
    size: usize,
}

pub fn run(arguments: &Import) -> Result<Status> {
    let home = Home::find()?;
    home.workspace()?;
    let (port, pages) = server::listen(arguments.port)?;
    terminal::say(&format!(
        "Listening on port {port}. Click Competitive Companion on a problem or contest page."
    ));

    let mut status = Status::Success;
    let mut received: HashMap<String, usize> = HashMap::new();
    for page in pages {
        let outcome =
            import(&home, &page).with_context(|| format!("cannot import \"{}\"", page.name));
        status = status.max(terminal::or_report(outcome));
        let ends_batch = page.batch.is_none_or(|batch| {
            let count = received.entry(batch.id.to_string()).or_default();
            *count += 1;
            *count >= batch.size
        });
        if arguments.once && ends_batch {
            break;
        }
    }
    Ok(status)
}

fn import(home: &Home, page: &Page) -> Result<Status> {
    let (link, title) = (Link::new(&page.url), visible(&page.name));
    if let Some(workspace) = home.workspace()?
        && let Some(problem) = workspace.problems().find(|&problem| is_at(problem, &link))
    {
        terminal::say(&format!(
            "\"{title}\" is already here as {}; nothing was changed.",
            problem.name()
        ));
        return Ok(Status::Success);
    }

    let name = home.free_name(&link.crate_name(&page.name, page.group.as_deref()))?;
    let is_interactive = page.interactive == Some(true);
    // An interactive problem's samples are a dialogue, which would fail as an input and an answer.
    let samples = page.tests.iter().flatten().filter(|_| !is_interactive);
    let samples: Vec<_> =
        samples.map(|sample| (sample.input.as_str(), sample.output.as_str())).collect();
    let count = samples.len();
    home.create(&NewProblem { name: &name, metadata: metadata(page, &link), samples })?;

    terminal::say(&format!(
        "Imported \"{title}\" as {name}, with {count} sample(s).\n  Edit {}",
        shown(&home.solution(&name))
    ));
    if is_interactive {
        terminal::say(&format!(
            "  It is interactive, so it needs an interactor: set `interactor = \"CMD\"` in its Cargo.toml\n  \
             and put that program's inputs in {}.",
            shown(&home.testdata(&name))
        ));
    }
    Ok(Status::Success)
}

/// Reads the bare table, so that a mistake elsewhere in it cannot hide a problem.
fn is_at(problem: Problem, link: &Link) -> bool {
    let table = &problem.package.metadata["judge"];
    let listings = table["judges"].as_array().into_iter().flatten();
    let mut urls = listings.chain([table]).filter_map(|entry| entry["url"].as_str());
    urls.any(|url| Link::new(url) == *link)
}

fn metadata(page: &Page, link: &Link) -> Table {
    let mut table = Table::from_iter([("title", &page.name), ("url", &page.url)]);
    let usable = |limit: f64| positive("a limit", limit).ok();
    if let Some(seconds) = page.time_limit.and_then(|milliseconds| usable(milliseconds / 1000.0)) {
        table["time-limit"] = seconds.into();
    }
    if let Some(mib) = page.memory_limit.and_then(usable) {
        table["memory-limit"] = (mib.ceil() as i64).into();
    }
    if let Some(judge) = link.judge() {
        let listing = InlineTable::from_iter([("name", judge), ("url", &page.url)]);
        table["judges"] = Array::from_iter([listing]).into();
    }
    table
}
