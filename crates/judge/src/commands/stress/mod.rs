//! `judge stress`: find a small input on which the solution and the reference differ.

mod hunt;

use crate::Status;
use crate::build::{Role, build};
use crate::cli::Stress;
use crate::scaffold::add_skeleton;
use crate::settings::{self, Settings, positive};
use crate::terminal::{self, BOLD, shown, visible};
use crate::workspace::{Problem, Workspace};
use anyhow::{Context, Result, bail};
use hunt::{Counterexample, Hunt};
use judge_harness::{Program, find_cases};
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::time::Duration;

pub fn run(arguments: &Stress) -> Result<Status> {
    let duration = Duration::from_secs_f64(positive("--seconds", arguments.seconds)?);
    let commands = [
        (Role::Solution, &arguments.run),
        (Role::Reference, &arguments.reference),
        (Role::Generator, &arguments.generator),
    ];
    let stands_alone = arguments.problem.is_none()
        && arguments.settings.cases.is_some()
        && commands.iter().all(|(_, command)| command.is_some());
    let workspace =
        (!stands_alone).then(Workspace::find).transpose().with_context(|| match arguments.run {
            Some(_) => "without a problem, give all of --run, --reference, --generator and --cases",
            None => "cannot find the problem",
        })?;
    let problem = workspace
        .as_ref()
        .map(|workspace| workspace.problem(arguments.problem.as_deref()))
        .transpose()?;
    let settings = problem
        .map_or(Ok(arguments.settings.clone()), |problem| problem.settings(&arguments.settings))?;
    let [solution, reference, generator] = programs(problem, commands, &settings)?;

    let first_seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1_000_000_000));
    let hunt =
        Hunt::new(settings.judge(solution)?, reference, generator, first_seed, settings.jobs());
    let found = hunt.search(duration)?;
    let tried = hunt.tried();
    let Some(found) = found else {
        terminal::say(&format!("No difference in {tried} inputs (first seed {first_seed})."));
        return Ok(Status::Success);
    };

    let folder = settings.cases_folder()?;
    let (input, Counterexample { seed, size, .. }) = (fs::read(&found.case.input)?, &found);
    terminal::say(&format!(
        "{BOLD}The smallest failing input of {tried} tried has seed {seed} and size {size}.{BOLD:#}"
    ));
    terminal::say(&terminal::input_preview(&input));
    let name = save(&found, &input, folder)
        .with_context(|| format!("cannot save the case in {}", shown(folder)))?;
    terminal::say(&terminal::describe(&name, 0, &found.report, false));
    terminal::say(&format!(
        "It is saved as {}. To repeat it:",
        shown(&folder.join(format!("{name}.in")))
    ));
    terminal::say(&format!("  {}", visible(repeat_command(arguments, problem, &name)?)));
    Ok(Status::Failure)
}

/// Each role's command if one is given, and otherwise the problem's own program.
fn programs(
    problem: Option<Problem>,
    commands: [(Role, &Option<String>); 3],
    settings: &Settings,
) -> Result<[Program; 3]> {
    let own = commands.iter().filter(|(_, command)| command.is_none());
    let own: Vec<_> = own.filter_map(|&(role, _)| Some((problem?, role))).collect();
    let mut missing = own
        .iter()
        .filter(|&&(problem, role)| !matches!(role, Role::Solution) && !role.exists_in(problem))
        .peekable();
    if missing.peek().is_some() {
        for &(problem, role) in missing {
            let task = match role {
                Role::Generator => "print one random input for a SEED and a SIZE from 1 to 100",
                _ => "solve the problem the plainest way, however slowly",
            };
            terminal::say(&format!(
                "Added {}: make it {task}.",
                shown(&add_skeleton(problem, role)?)
            ));
        }
        bail!("nothing was tested yet; fill in the above, then run this again");
    }

    let built = build(&own, settings.debug)?;
    let [solution, reference, generator] = commands.map(|(role, command)| match command {
        Some(command) => settings::program(command),
        None => built.program(problem.context("no problem is named")?, role),
    });
    Ok([solution?, reference?, generator?])
}

/// Saves it under a name that nothing has, unless the very case is there, and returns the name.
fn save(found: &Counterexample, input: &[u8], folder: &Path) -> Result<String> {
    fs::create_dir_all(folder)?;
    let cases = find_cases(folder)?;
    let contents = |path: &Option<_>| {
        path.as_ref().and_then(|path| fs::read::<&std::path::PathBuf>(path).ok())
    };
    let mut same_input = cases.iter().filter(|case| {
        case.name.starts_with("stress-") && fs::read(&case.input).is_ok_and(|saved| saved == input)
    });
    if let Some(case) =
        same_input.find(|case| contents(&case.answer) == contents(&found.case.answer))
    {
        return Ok(case.name.clone());
    }

    let files: Vec<String> = fs::read_dir(folder)?
        .flatten()
        .map(|entry| entry.file_name().to_string_lossy().to_lowercase())
        .collect();
    let is_free = |name: &String| !files.iter().any(|file| file.starts_with(&format!("{name}.")));
    let name = (1..).map(|number| format!("stress-{number}")).find(is_free).unwrap_or_default();
    for (source, extension) in
        [(found.case.answer.as_ref(), "out"), (Some(&found.case.input), "in")]
    {
        if let Some(source) = source {
            io::copy(
                &mut File::open(source)?,
                &mut File::create_new(folder.join(format!("{name}.{extension}")))?,
            )?;
        }
    }
    Ok(name)
}

fn repeat_command(arguments: &Stress, problem: Option<Problem>, case: &str) -> Result<String> {
    let flags = arguments.settings.to_flags();
    let words = ["check"]
        .into_iter()
        .chain(problem.map(Problem::name))
        .chain(arguments.run.iter().flat_map(|command| ["--run", command]))
        .chain(flags.iter().map(String::as_str))
        .chain(["--case", case]);
    Ok(format!("{} {}", crate::workspace::own_command(), shlex::try_join(words)?))
}
