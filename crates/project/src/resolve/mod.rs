//! The one step from a definition and the flags to a complete problem. It reads files, and builds
//! and runs nothing.

#[cfg(test)]
mod tests;

use crate::cases::{self, NoCases};
use crate::destination::{Destination, Judges, Wanted};
use crate::locations::Locations;
use crate::package::{self, Package};
use crate::problem::{Findings, Problem};
use crate::settings::partial::PartialRules;
use crate::test_case::TestCase;
use crate::timing::Timing;
use crate::{Definition, Settings, shown};
use anyhow::{Context, Result, ensure};
use judge_harness::{Case, find_cases};
use std::collections::HashSet;
use std::sync::Arc;

pub fn resolve(
    definition: Definition,
    flags: &Settings,
    wanted: Wanted,
    judges: &dyn Judges,
) -> Result<Problem> {
    let destination = Destination::choose(&definition, wanted, judges)?;
    let locations = Locations::new(&definition, flags);
    let precedence = Precedence::new(&definition.settings, flags)?;

    let mut findings = Findings::default();
    let mut package = match &locations.package {
        None => Package::default(),
        Some(path) => package::open(path, &definition.solution).unwrap_or_else(|cause| {
            findings.package_error = Some(format!("cannot use {}: {cause:#}", shown(path)));
            Package::default()
        }),
    };
    findings.about_rules.append(&mut package.warnings);
    let combined = precedence.around(&package.rules);
    if precedence.above.output_limit.is_some() && combined.interactor.is_some() {
        findings.about_rules.push("--output-limit has no effect beside an interactor".into());
    }
    if precedence.above.validators.is_empty() {
        findings.about_validators = Vec::from_iter(
            package
                .unsupported_validators
                .iter()
                .map(|cause| format!("one of the package's input validators is not run: {cause}")),
        );
    }
    // The flags may make sense only beside the package's rules, so its own error comes first.
    let rules = match (combined.complete(&mut findings.about_rules), &findings.package_error) {
        (Err(_), Some(cause)) => anyhow::bail!("{cause}"),
        (rules, _) => rules?,
    };
    let needs_timing = precedence.above.time_limit.is_none();
    let timing = if needs_timing { Timing::of(&package)? } else { None };

    let (solution, debug) = definition.solution_under(flags);
    let own = &definition.settings;
    let mut problem = Problem {
        name: definition.name,
        title: definition.title.or(package.title.take()),
        solution,
        reference: definition.reference,
        generator: definition.generator,
        validators: combined.complete_validators(),
        debug,
        jobs: if flags.jobs.is_some() { flags.job_count() } else { own.job_count() },
        rules,
        cases: Vec::new(),
        scoring: None,
        outputs: flags.outputs.clone().or(own.outputs.clone()),
        destination,
        locations,
        workspace: definition.workspace,
        manifest: definition.manifest,
        history: definition.history,
        findings,
        timing,
        unpacked: Vec::from_iter(package.scratch.take()),
    };
    let has_package_s_cases =
        problem.locations.package.is_some() && problem.locations.given_cases.is_none();
    let added = if has_package_s_cases {
        if flags.package.is_none() {
            warn_of_cases_beside(&mut problem, &package);
        }
        add_package_cases(&mut problem, package, &precedence)
    } else {
        add_folder_cases(&mut problem)
    };
    problem.findings.cases_error = added.err();
    Ok(problem)
}

/// Which settings override a package's, and which a package overrides.
struct Precedence {
    above: PartialRules,
    below: PartialRules,
}

impl Precedence {
    /// Flags override the manifest. A package given by `--package` overrides the manifest too; one
    /// named in the manifest does not.
    fn new(manifest: &Settings, flags: &Settings) -> Result<Self> {
        let (of_flags, of_manifest) = (PartialRules::of(flags)?, PartialRules::of(manifest)?);
        let (above, below) = match (&flags.package, &manifest.package) {
            // The manifest's way of judging is for its own cases, so only its limits can fill in.
            (Some(_), _) => (of_flags, of_manifest.limits_only()),
            (None, Some(_)) => (of_flags.over(&of_manifest), PartialRules::default()),
            (None, None) => (of_flags, of_manifest),
        };
        Ok(Precedence { above, below })
    }

    fn around(&self, package: &PartialRules) -> PartialRules {
        self.above.over(&package.over(&self.below))
    }
}

fn add_folder_cases(problem: &mut Problem) -> Result<()> {
    let path = problem.locations.cases().context("--cases DIR is missing")?;
    let warnings = &mut problem.findings.about_cases;
    let (cases, unpacked) = match &problem.locations.shared_cases {
        Some(shared) => (shared.read(path, warnings)?, None),
        None => cases::read(path, warnings)?,
    };
    let rules = Arc::new(problem.rules.clone());
    let with_rules = |case| TestCase { case, group: None, rules: rules.clone() };
    problem.cases = cases.into_iter().map(with_rules).collect();
    problem.unpacked.extend(unpacked);
    Ok(())
}

fn add_package_cases(
    problem: &mut Problem,
    package: Package,
    precedence: &Precedence,
) -> Result<()> {
    ensure!(!package.cases.is_empty(), NoCases(package.path, "it lists none"));
    let warnings = &mut problem.findings.about_rules;
    let cases = package.cases.iter().map(|own| own.under(&precedence.around(&own.rules), warnings));
    problem.cases = cases.collect::<Result<_>>()?;
    problem.scoring = package.scoring;
    Ok(())
}

/// A user who adds cases to the usual folder would otherwise think that they had passed.
fn warn_of_cases_beside(problem: &mut Problem, package: &Package) {
    let Some(folder) = &problem.locations.usual_cases else { return };
    let input_of = |case: &Case| case.input.canonicalize().ok();
    let packaged: HashSet<_> = package.cases.iter().map(|own| input_of(&own.case)).collect();
    let found = find_cases(folder).unwrap_or_default();
    let count = found.iter().filter(|case| !packaged.contains(&input_of(case))).count();
    if count > 0 {
        let folder = shown(folder);
        problem.findings.about_cases.push(format!(
            "{count} case(s) in {folder} are not the package's, and are run only with --cases {folder}"
        ));
    }
}
