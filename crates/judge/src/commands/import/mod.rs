//! `judge import`: a problem from its link, or from the Competitive Companion browser extension.

mod full_tests;
mod importer;
mod metadata;

use crate::problems::profiles;
use crate::{Status, cli, terminal};
use anyhow::{Context, Result, bail};
use importer::Importer;
use judge_project::scaffold::Home;
use judge_sites::{Link, Profile, Site, companion};
use std::collections::HashMap;

pub fn run(arguments: &cli::Import) -> Result<Status> {
    let home = Home::find()?;
    let profiles = profiles(Some(home.workspace()))?;
    let judge = arguments.judge.as_deref().map(|name| profiles.named(name)).transpose()?;
    let mut importer = Importer::new(home, &profiles);
    match &arguments.url {
        Some(url) => download(url, judge, arguments, &mut importer),
        None => listen(judge, arguments, &mut importer),
    }
}

fn download(
    url: &str,
    judge: Option<&Profile>,
    arguments: &cli::Import,
    importer: &mut Importer,
) -> Result<Status> {
    const EXTENSION: &str = "run `judge import --once`, and click the Competitive Companion \
        extension on the problem's page in your browser";
    let environment = super::environment::of(&arguments.network, None)?;
    let link = Link::new(url, importer.profiles, judge).context("that is no http or https link")?;
    let Some(name) = link.judge() else {
        bail!(
            "no known judge is at {link}. If it is a Kattis site, add --judge kattis. Or else {EXTENSION}"
        );
    };
    if judge.is_some_and(|judge| judge.name != name) {
        terminal::warn(&format!("--judge has no effect, as that host is known to be {name}"));
    }
    let site = Site::named(name).filter(|site| site.has_statements());
    let site =
        site.with_context(|| format!("{name}'s problems cannot be downloaded; {EXTENSION}"))?;
    let wants_tests = arguments.all && site.has_tests();
    if arguments.all && !wants_tests {
        terminal::warn(&format!("--all has no effect, as {name} gives out only its samples"));
    }

    let name = match importer.name_at(&link) {
        Some(name) if wants_tests => name,
        Some(name) => {
            terminal::import::already_here(&link.to_string(), &name);
            name
        }
        None => importer.create(&site.statement(&link, &environment)?)?,
    };
    let mut status = Status::Success;
    if wants_tests {
        let tests = site.tests(&link, &environment).context("cannot list the full tests")?;
        status = full_tests::add(&tests, site.name, &importer.cases_folder(&name)?);
    }
    importer.build_dependencies();
    Ok(status)
}

fn listen(
    judge: Option<&Profile>,
    arguments: &cli::Import,
    importer: &mut Importer,
) -> Result<Status> {
    let (port, pages) = companion::listen(arguments.port)?;
    terminal::import::listening(port);

    let mut status = Status::Success;
    let mut received: HashMap<String, usize> = HashMap::new();
    for page in pages {
        let Ok(page) = page.map_err(|cause| terminal::warn(&format!("refused a request: {cause}")))
        else {
            continue;
        };
        let ends_batch = page.batch.as_ref().is_none_or(|batch| {
            let count = received.entry(batch.id.to_string()).or_default();
            *count += 1;
            *count >= batch.size
        });
        let statement = page.into_statement(importer.profiles, judge);
        let outcome = match importer.name_of(&statement) {
            Some(name) => {
                terminal::import::already_here(&statement.title, &name);
                Ok(name)
            }
            None => importer.create(&statement),
        };
        status = status.max(terminal::or_report(outcome.map(|_| Status::Success)));
        if ends_batch {
            importer.build_dependencies();
            if arguments.once {
                break;
            }
        }
    }
    Ok(status)
}
