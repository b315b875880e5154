//! Finds a statement's problem in the workspace, or makes it.

use super::metadata::metadata;
use crate::terminal;
use anyhow::{Context, Result};
use judge_project::scaffold::{Home, NewProblem};
use judge_project::{Builder, Locations, Role, Settings, Source};
use judge_sites::{Link, Profiles, Statement};
use std::collections::HashMap;
use std::path::PathBuf;

/// That of the built-in template.
const USUAL_EDITION: u16 = 2021;

pub struct Importer<'a> {
    home: Home,
    pub profiles: &'a Profiles,
    /// The identity of each link in the workspace, by the judge that an unknown host is taken for.
    identities: HashMap<Option<String>, HashMap<String, Option<String>>>,
    /// The first new solution. All share their dependencies, so one build serves them.
    first: Option<Source>,
    has_built: bool,
}

impl<'a> Importer<'a> {
    pub fn new(home: Home, profiles: &'a Profiles) -> Self {
        Importer { home, profiles, identities: HashMap::new(), first: None, has_built: false }
    }

    /// The problem that has a link to the same page.
    pub fn name_at(&mut self, link: &Link) -> Option<String> {
        let judge = link.judge().and_then(|name| self.profiles.named(name).ok());
        let identities = self.identities.entry(link.judge().map(String::from)).or_default();
        let wanted = Some(link.identity());
        let mut is_wanted = |url: &String| {
            let identity = || Some(Link::new(url, self.profiles, judge)?.identity());
            *identities.entry(url.clone()).or_insert_with(identity) == wanted
        };
        let known = self.home.known().iter().find(|known| known.urls.iter().any(&mut is_wanted));
        known.map(|known| known.name.clone())
    }

    /// With no link, a problem is known by its title and its first sample's input.
    pub fn name_of(&mut self, statement: &Statement) -> Option<String> {
        if let Some(link) = &statement.link {
            return self.name_at(link);
        }
        let stem = statement.crate_name();
        let alike = self.home.known().iter().filter(|known| known.name.contains(&stem));
        let names = Vec::from_iter(alike.map(|known| known.name.clone()));
        names.into_iter().find(|name| {
            let title = self.home.problem(name).ok().flatten().and_then(|problem| problem.title);
            let input = std::fs::read(self.home.testdata(name).join("sample-1.in")).ok();
            title.as_ref() == Some(&statement.title)
                && input.zip(statement.samples.first()).is_none_or(|(old, new)| old == new.input)
        })
    }

    /// Returns the new problem's name.
    pub fn create(&mut self, statement: &Statement) -> Result<String> {
        let profile = statement.judge.as_ref().and_then(|name| self.profiles.named(name).ok());
        // An input is what makes a case, so it comes after its answer.
        let cases = Vec::from_iter(statement.samples.iter().zip(1..).flat_map(|(case, number)| {
            [("out", &case.answer), ("in", &case.input)]
                .map(|(extension, bytes)| (format!("sample-{number}.{extension}"), &bytes[..]))
        }));
        let failure = || format!("cannot import \"{}\"", statement.title);
        let name = self.home.free_name(&statement.crate_name(), &cases).with_context(failure)?;
        let new = NewProblem {
            name: &name,
            metadata: metadata(statement, profile),
            edition: profile.and_then(|profile| profile.newer_edition(USUAL_EDITION)),
            cases,
            referees: Vec::from_iter(statement.is_interactive.then_some(Role::Interactor)),
        };
        let problem = self.home.create(&new).with_context(failure)?;

        terminal::import::imported(statement, &problem);
        for role in new.referees {
            terminal::import::needs_interactor(&self.home.testdata(&name));
            terminal::skeleton_added(role, &self.home.folder(&name).join(role.file_name()));
        }
        self.first.get_or_insert(problem.solution);
        Ok(name)
    }

    pub fn cases_folder(&mut self, name: &str) -> Result<PathBuf> {
        let problem = self.home.problem(name)?.with_context(|| format!("{name} has gone"))?;
        Ok(Locations::new(&problem, &Settings::default()).folder_for_new_cases()?.0.into())
    }

    /// While the person reads the statement, so that the first check need not wait.
    pub fn build_dependencies(&mut self) {
        let Some(solution) = self.first.clone().filter(|_| !self.has_built) else { return };
        self.has_built = true;
        terminal::note("Building the dependencies for the first check; Ctrl-C skips this.");
        if let Err(cause) = Builder::new(&terminal::notify).build_dependencies(&[solution]) {
            terminal::warn(&format!("cannot build the dependencies: {cause:#}"));
        }
    }
}
