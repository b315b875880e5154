//! A problem's settings under the flags. A package lies just under whichever of the two names it.

use super::layer::Layer;
use crate::package::{self, Package};
use crate::suite::{NoCases, Suite, TestCase, read_cases};
use crate::{Builder, Probe, Problem, Settings, shown};
use anyhow::{Context, Result, ensure};
use judge_harness::internal::Referee;
use judge_harness::{Case, Limits, find_cases};
use std::collections::HashSet;
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

pub struct Terms {
    pub jobs: usize,
    /// What overrides the package, and what the package overrides.
    above: Layer,
    below: Layer,
    package_path: Option<PathBuf>,
    /// Whether that is the problem's, and not a flag's.
    has_own_package: bool,
    /// Those that a setting names.
    given_cases: Option<PathBuf>,
    usual_cases: Option<PathBuf>,
}

impl Terms {
    pub fn new(problem: &Problem, flags: &Settings) -> Result<Self> {
        let own = &problem.settings;
        let (top, base) = (Layer::of(flags)?, Layer::of(own)?);
        let (above, below, given_cases) = match flags.package {
            Some(_) => (top, base.limits_only(), flags.cases.clone()),
            None if own.package.is_some() => {
                (top.over(&base), Layer::default(), flags.cases.clone().or(own.cases.clone()))
            }
            None => (top, base, flags.cases.clone().or(own.cases.clone())),
        };
        Ok(Terms {
            jobs: if flags.jobs.is_some() { flags.job_count() } else { own.job_count() },
            above,
            below,
            package_path: flags.package.clone().or(own.package.clone()),
            has_own_package: flags.package.is_none(),
            given_cases,
            usual_cases: own.cases.clone().or(problem.cases.clone()),
        })
    }

    fn layer(&self, package: &Layer) -> Layer {
        self.above.over(&package.over(&self.below))
    }

    fn cases(&self) -> Result<&Path> {
        self.given_cases
            .as_deref()
            .or(self.usual_cases.as_deref())
            .context("--cases DIR is missing")
    }

    /// Where a new case is saved, and whether a check with the same flags would find it there.
    pub fn folder_for_new_cases(&self) -> Result<(&Path, bool)> {
        let folders = [&self.given_cases, &self.usual_cases].into_iter().flatten();
        let folder = folders.into_iter().find(|path| !path.is_file());
        let folder = folder.context("--cases must name a folder to save a case in")?;
        let is_found =
            self.given_cases.as_ref().map_or(self.package_path.is_none(), |given| given == folder);
        Ok((folder, is_found))
    }

    /// The files and folders that hold its cases.
    pub(crate) fn places(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.package_path, &self.given_cases, &self.usual_cases].into_iter().flatten()
    }

    /// What its verdicts depend on, apart from what is built.
    pub fn probes(&self) -> Vec<Probe> {
        let absolute = |path: &Path| path::absolute(path).ok();
        let cases = self.cases().ok().and_then(absolute).map(Probe::Cases);
        let package = self.package_path.as_deref().and_then(absolute).map(Probe::Tree);
        let layer = self.layer(&Layer::default());
        let referees = layer.referees().flat_map(|referee| referee.source.probes());
        cases.into_iter().chain(package).chain(referees).collect()
    }

    fn package(&self, builder: &Builder) -> Result<Option<Package>> {
        let Some(path) = &self.package_path else { return Ok(None) };
        let needs_time_limit = self.above.time_limit.is_none();
        let package = package::open(path, builder, needs_time_limit);
        package.map(Some).with_context(|| format!("cannot use {}", shown(path)))
    }

    /// Those that can be known without opening a package.
    pub fn own_limits(&self) -> Result<Limits> {
        self.layer(&Layer::default()).limits()
    }

    /// The cases, each with its rules. This builds the referees.
    pub fn suite(&self, builder: &Builder) -> Result<Suite> {
        let mut suite = self.suite_without_cases(builder)?;
        let package = suite.package.as_mut().filter(|_| self.given_cases.is_none());
        let Some(package) = package else {
            let rules = Arc::new(suite.rules.clone());
            let (cases, unpacked) = read_cases(self.cases()?, builder)?;
            let with_rules = |case| TestCase { case, group: None, rules: rules.clone() };
            (suite.cases, suite.unpacked) = (cases.into_iter().map(with_rules).collect(), unpacked);
            return Ok(suite);
        };
        ensure!(!package.cases.is_empty(), NoCases(package.path.clone(), "it lists none"));
        suite.scoring = package.scoring.take();
        if let Some(folder) = self.usual_cases.as_ref().filter(|_| self.has_own_package) {
            let place = |case: &Case| case.input.canonicalize().ok();
            let packaged: HashSet<_> =
                package.cases.iter().map(|entry| place(&entry.case)).collect();
            let mut own = find_cases(folder).unwrap_or_default();
            own.retain(|case| !packaged.contains(&place(case)));
            if !own.is_empty() {
                let (count, folder) = (own.len(), shown(folder));
                builder.warn(format!("{count} case(s) in {folder} are not the package's, and are run only with --cases {folder}"));
            }
        }
        for entry in std::mem::take(&mut package.cases) {
            let rules = entry.rules(&self.layer(&entry.layer), builder)?;
            suite.cases.push(TestCase {
                case: entry.case,
                group: entry.group,
                rules: rules.into(),
            });
        }
        Ok(suite)
    }

    /// The rules for an input that is no case yet, and the validators of such inputs.
    pub fn for_new_inputs(&self, builder: &Builder) -> Result<(Suite, Vec<Referee>)> {
        let suite = self.suite_without_cases(builder)?;
        let package = suite.package.as_ref();
        if let Some(package) = package.filter(|_| self.above.validators.is_empty()) {
            for cause in &package.unsupported_validators {
                builder.warn(format!("one of the package's input validators is not run: {cause}"));
            }
        }
        let layer = self.layer(package.map_or(&Layer::default(), |package| &package.layer));
        let validators = layer.validators.iter().map(|validator| layer.build(validator, builder));
        let validators = validators.collect::<Result<_>>()?;
        Ok((suite, validators))
    }

    fn suite_without_cases(&self, builder: &Builder) -> Result<Suite> {
        let package = self.package(builder)?;
        let layer =
            self.layer(package.as_ref().map_or(&Layer::default(), |package| &package.layer));
        if self.above.output_limit.is_some() && layer.interactor.is_some() {
            builder.warn("--output-limit has no effect beside an interactor".into());
        }
        let rules = layer.rules(builder)?;
        Ok(Suite { cases: Vec::new(), rules, scoring: None, package, unpacked: None })
    }
}
