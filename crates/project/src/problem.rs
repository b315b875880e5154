//! The one model of a problem. Nothing that uses it asks where the problem came from.

use crate::destination::Destination;
use crate::history::History;
use crate::locations::Locations;
use crate::source::Kind;
use crate::test_case::TestCase;
use crate::timing::Timing;
use crate::{Builder, Source, Workspace, store};
use anyhow::{Result, bail};
use judge_harness::Scratch;
use judge_harness::internal::{Group, Referee, Rules};
use std::path::PathBuf;
use std::sync::Arc;

/// All that a command needs to know of a problem. [`resolve`](crate::resolve) makes it.
pub struct Problem {
    /// Names it on the command line. It is empty for a bare command.
    pub name: String,
    pub title: Option<String>,
    pub solution: Source,
    pub reference: Option<Source>,
    pub generator: Option<Source>,
    /// Each says whether an input is valid.
    pub validators: Vec<Referee<Source>>,
    /// Whether its programs are built with overflow checks.
    pub debug: bool,
    /// How many cases to run side by side.
    pub jobs: usize,
    /// Its limits and how it is judged. A package may give a case rules of its own.
    pub rules: Rules<Source>,
    pub cases: Vec<TestCase>,
    /// How the cases' scores add up, for a scoring problem.
    pub scoring: Option<Group>,
    /// The folder in which each case's output is kept.
    pub outputs: Option<PathBuf>,
    pub destination: Destination,
    pub locations: Locations,
    pub workspace: Option<Arc<Workspace>>,
    /// The `Cargo.toml` that holds its settings, and that may be added to.
    pub manifest: Option<PathBuf>,
    /// Where its results are kept, if anywhere.
    pub history: Option<History>,
    pub(crate) findings: Findings,
    /// Set while the time limit is still to be taken from a package's solutions.
    pub(crate) timing: Option<Timing>,
    /// These hold the files that were unpacked for it.
    pub(crate) unpacked: Vec<Scratch>,
}

/// What was wrong or odd while resolving. Each is reported only by a command that it matters to:
/// `run`, for one, needs no cases.
#[derive(Default)]
pub(crate) struct Findings {
    /// Why its package, and so its rules, cannot be used.
    pub package_error: Option<String>,
    /// Why it has no cases.
    pub cases_error: Option<anyhow::Error>,
    pub about_rules: Vec<String>,
    pub about_cases: Vec<String>,
    pub about_validators: Vec<String>,
}

impl Problem {
    /// Fails if its package could not be read. The limits in `rules` are then only the manifest's.
    pub fn require_package(&self) -> Result<()> {
        self.findings.package_error.as_ref().map_or(Ok(()), |cause| bail!("{cause}"))
    }

    /// Call this before judging by the rules. It reports what is wrong with them, and times the
    /// package's solutions if the time limit depends on those.
    pub fn prepare_rules(&mut self, builder: &Builder) -> Result<()> {
        self.require_package()?;
        self.findings.about_rules.drain(..).for_each(|warning| builder.warn(warning));
        let timing = self.timing.take();
        if let Some(limit) = timing.and_then(|timing| timing.time_limit(builder).transpose()) {
            let limit = limit?;
            let own_rules = self.cases.iter_mut().map(|test| Arc::make_mut(&mut test.rules));
            own_rules.chain([&mut self.rules]).for_each(|rules| rules.limits.cpu_time = limit);
        }
        Ok(())
    }

    /// The same, before judging the problem's cases, of which there must be some.
    pub fn prepare_cases(&mut self, builder: &Builder) -> Result<()> {
        self.prepare_rules(builder)?;
        self.findings.about_cases.drain(..).for_each(|warning| builder.warn(warning));
        self.require_cases()?;
        // The builder keeps the referees. Built now, their messages come before the cases' rows.
        TestCase::build_rules(&self.cases, builder).map(drop)
    }

    /// Fails with the reason if it has no cases.
    pub fn require_cases(&mut self) -> Result<()> {
        self.require_package()?;
        self.findings.cases_error.take().map_or(Ok(()), Err)
    }

    pub fn build_validators(&self, builder: &Builder) -> Result<Vec<Referee>> {
        self.findings.about_validators.iter().for_each(|warning| builder.warn(warning.clone()));
        let build = |source: &Source| builder.helper(source);
        self.validators.iter().map(|validator| validator.built(&build)).collect()
    }

    /// Builds the checkers and the interactor that `rules` name.
    pub fn build_rules(&self, builder: &Builder) -> Result<Rules> {
        self.rules.built(&|source| builder.helper(source))
    }

    /// Where the tool keeps its own files about it: the workspace's `.judge`, or the user's cache.
    pub fn store_folder(&self) -> Result<PathBuf> {
        match &self.workspace {
            Some(workspace) => Ok(workspace.root.join(".judge")),
            None => store::cache_folder(),
        }
    }

    /// Whether the solution is Rust that is built here.
    pub fn is_rust(&self) -> bool {
        !matches!(self.solution.kind, Kind::Ready(_))
            && self.solution.path().extension().is_some_and(|extension| extension == "rs")
    }

    /// For messages: such as `the solution of two-sum`, or a file's path.
    pub fn name_of(&self, role: &str, source: &Source) -> String {
        match source.kind {
            Kind::Target(_) => format!("the {role} of {}", self.name),
            _ => source.name(),
        }
    }
}
