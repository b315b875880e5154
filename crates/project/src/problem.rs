//! The one model of a problem. Nothing that uses it asks where the problem came from.

use crate::source::Kind;
use crate::{Settings, Source, Workspace};
use serde::Deserialize;
use std::path::PathBuf;
use std::sync::Arc;

/// Where a problem can be submitted.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Listing {
    /// The judge. If it is empty, the link says which.
    pub name: String,
    pub url: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Reference,
    Generator,
    Checker,
    Interactor,
}

impl Role {
    pub fn word(self) -> &'static str {
        match self {
            Role::Reference => "reference",
            Role::Generator => "generator",
            Role::Checker => "checker",
            Role::Interactor => "interactor",
        }
    }

    /// In the problem's folder.
    pub fn file_name(self) -> String {
        format!("{}.rs", self.word())
    }
}

#[derive(Clone, Debug)]
pub struct Problem {
    /// Names it on the command line. It is empty for a bare command.
    pub name: String,
    pub title: Option<String>,
    /// The page that it was imported from.
    pub url: Option<String>,
    pub judges: Vec<Listing>,
    pub solution: Source,
    pub reference: Option<Source>,
    pub generator: Option<Source>,
    pub workspace: Option<Arc<Workspace>>,
    /// The `Cargo.toml` that holds its settings, and that may be added to.
    pub manifest: Option<PathBuf>,
    pub(crate) settings: Settings,
    /// Where its cases are if no setting says otherwise.
    pub(crate) cases: Option<PathBuf>,
    /// Where its results are kept, if anywhere.
    pub(crate) records: Option<PathBuf>,
}

impl Problem {
    /// A solution with nothing else known about it.
    pub fn bare(solution: Source) -> Self {
        Problem {
            name: String::new(),
            title: None,
            url: None,
            judges: Vec::new(),
            solution,
            reference: None,
            generator: None,
            workspace: None,
            manifest: None,
            settings: Settings::default(),
            cases: None,
            records: None,
        }
    }

    /// The same problem with another solution, whose results are not the problem's.
    pub fn solved_by(self, solution: Source) -> Self {
        Problem { solution, records: None, ..self }
    }

    pub fn is_debug(&self, flags: &Settings) -> bool {
        flags.debug || self.settings.debug
    }

    pub fn keeps_history(&self) -> bool {
        self.records.is_some()
    }

    /// For messages: such as `the solution of two-sum`, or a file's path.
    pub fn name_of(&self, role: &str, source: &Source) -> String {
        match source.kind {
            Kind::Target(_) => format!("the {role} of {}", self.name),
            _ => source.name(),
        }
    }
}
