//! `judge stress`: find a small input on which the solution is wrong.

use crate::cli::Stress;
use crate::terminal::{self, own_command, shown};
use crate::{Status, problems};
use anyhow::{Context, Result, bail};
use judge_harness::internal as harness;
use judge_project::scaffold::add_skeleton;
use judge_project::{
    Builder, Catalog, Definition, Problem, Role, Settings, Source, Wanted, cases, positive,
};
use std::time::Duration;

pub fn run(arguments: &Stress) -> Result<Status> {
    let duration = Duration::from_secs_f64(positive("--seconds", arguments.seconds)?);
    let mut flags = arguments.settings.clone();
    flags.validator = arguments.input_validator.clone();
    let mut problem = problems::resolve(find_problem(arguments)?, &flags, Wanted::default())?;
    let builder = Builder::new(&terminal::notify);
    problem.prepare_rules(&builder)?;
    let (folder, is_checked_there) = problem.locations.folder_for_new_cases()?;
    let (rules, validators) = (problem.build_rules(&builder)?, problem.build_validators(&builder)?);

    // An interactor knows the answer itself, though a checker of its log may want one.
    let has_checker = !rules.judging.checkers().is_empty();
    let uses_reference =
        rules.judging.interactor().is_none() || has_checker && problem.reference.is_some();
    if !uses_reference && arguments.reference.is_some() {
        builder.warn("--reference has no effect beside an interactor".into());
    }
    if !uses_reference && has_checker {
        builder.warn(
            "with no reference, the checker of the interactor's log gets an empty answer".into(),
        );
    }
    let reference = problem.reference.as_ref().filter(|_| uses_reference);
    let lacking = [
        (Role::Reference, uses_reference && reference.is_none()),
        (Role::Generator, problem.generator.is_none()),
    ];
    for (role, _) in lacking.iter().filter(|(_, is_lacking)| *is_lacking) {
        terminal::skeleton_added(*role, &add_skeleton(problem.manifest.as_deref(), *role)?);
    }
    let (Some(generator), false) = (&problem.generator, lacking[0].1) else {
        bail!("nothing was tested yet; fill in the above, then run this again");
    };

    let build = |role, source, limits| {
        builder.program(&problem.name_of(role, source), source, problem.debug, limits)
    };
    let stress = harness::Stress {
        solution: build("solution", &problem.solution, rules.limits)?,
        reference: reference
            .map(|source| build("reference", source, rules.referee_limits))
            .transpose()?,
        generator: build("generator", generator, rules.referee_limits)?,
        rules,
        validators,
        first_seed: arguments.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000)),
        jobs: problem.jobs,
    };
    let findings = terminal::stress::with_progress(|show| stress.hunt(duration, show))?;
    terminal::stress::findings(&findings, stress.first_seed);
    let Some(found) = findings.smallest else { return Ok(Status::Success) };

    let name = cases::save(&found.case, folder, "stress")
        .with_context(|| format!("cannot save the case in {}", shown(folder)))?;
    if !is_checked_there {
        flags.cases = Some(folder.into());
    }
    let again = repeat_command(arguments, &problem, &flags, &name)?;
    terminal::stress::saved(&name, &found.report, &folder.join(format!("{name}.in")), &again);
    Ok(Status::Failure)
}

/// With each command that is given in place of the problem's own program.
fn find_problem(arguments: &Stress) -> Result<Definition> {
    let source = |command: &Option<String>| {
        command.as_ref().map(|command| Source::command(command, None)).transpose()
    };
    let stands_alone = arguments.problem.is_none()
        && arguments.settings.cases.is_some()
        && arguments.generator.is_some()
        && (arguments.reference.is_some() || arguments.settings.may_name_interactor());
    let find = || Catalog::new()?.one(arguments.problem.as_deref());
    let mut problem = match source(&arguments.run)? {
        Some(solution) if stands_alone => Definition::bare(solution),
        Some(solution) => find()
            .context("without a problem, give all of --run, --reference, --generator and --cases")?
            .solved_by(solution),
        None => find()?,
    };
    problem.reference = source(&arguments.reference)?.or(problem.reference);
    problem.generator = source(&arguments.generator)?.or(problem.generator);
    Ok(problem)
}

fn repeat_command(
    arguments: &Stress,
    problem: &Problem,
    flags: &Settings,
    case: &str,
) -> Result<String> {
    let flags = flags.to_flags()?;
    let words = ["check"]
        .into_iter()
        .chain(Some(problem.name.as_str()).filter(|name| !name.is_empty()))
        .chain(arguments.run.iter().flat_map(|command| ["--run", command]))
        .chain(flags.iter().map(String::as_str))
        .chain(["--case", case]);
    Ok(format!("{} {}", own_command(), shlex::try_join(words)?))
}
