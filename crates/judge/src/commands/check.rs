//! `judge check`: build, run the cases, show the verdicts.

use super::suite::{self, Tally};
use super::watch::{self, Watched};
use crate::Status;
use crate::build::{Role, build};
use crate::cli::Check;
use crate::settings::{self, Settings};
use crate::terminal::{self, BOLD, shown, visible};
use crate::workspace::{Problem, Workspace};
use anyhow::{Result, bail, ensure};
use judge_harness::{Case, Program};
use std::path::Path;

pub fn run(arguments: &Check) -> Result<Status> {
    if arguments.watch {
        watch::repeat(|watched| check(arguments, watched))
    } else {
        check(arguments, &mut Watched::disabled())
    }
}

fn check(arguments: &Check, watched: &mut Watched) -> Result<Status> {
    let mut checker = Checker { arguments, total: Tally::default() };
    let flags = &arguments.settings;
    watched.add_command(arguments.run.as_deref());
    let status = match &arguments.run {
        Some(command) if arguments.problems.is_empty() && flags.cases.is_some() => {
            watched.add_settings(flags);
            checker.check(None, settings::program(command)?, flags)?
        }
        _ => {
            let workspace = Workspace::find()?;
            checker.check_problems(&select(&workspace, arguments)?, watched)?
        }
    };
    if !arguments.json {
        let Tally { passed, failed, unchecked, .. } = checker.total;
        if unchecked > 0 {
            terminal::say(&format!("{unchecked} unchecked"));
        }
        terminal::say(&format!("{BOLD}{passed} passed, {failed} failed{BOLD:#}"));
    }
    Ok(status)
}

fn select<'a>(workspace: &'a Workspace, arguments: &Check) -> Result<Vec<Problem<'a>>> {
    let named = arguments.problems.iter().map(|name| workspace.problem(Some(name)));
    let mut problems = named.collect::<Result<Vec<_>>>()?;
    if problems.is_empty() {
        problems.extend(workspace.current_problem());
    }
    if problems.is_empty() {
        problems.extend(workspace.problems());
    }
    ensure!(
        !problems.is_empty(),
        "this workspace has no problems; start one with `judge new NAME`"
    );
    if problems.len() > 1 {
        ensure!(arguments.run.is_none(), "--run needs --cases DIR, or the name of one problem");
        ensure!(arguments.settings.cases.is_none(), "--cases needs the name of one problem");
        ensure!(arguments.case.is_none(), "--case needs the name of one problem");
    }
    Ok(problems)
}

struct Checker<'a> {
    arguments: &'a Check,
    total: Tally,
}

impl Checker<'_> {
    /// Trouble with one problem does not keep the others from being checked.
    fn check_problems(&mut self, problems: &[Problem], watched: &mut Watched) -> Result<Status> {
        let mut status = Status::Success;
        let mut ready = Vec::new();
        for &problem in problems {
            watched.add_problem(problem);
            match problem.settings(&self.arguments.settings) {
                Ok(settings) => {
                    watched.add_settings(&settings);
                    ready.push((problem, settings));
                }
                Err(error) => status = terminal::or_report(Err(error)),
            }
        }

        let build_all = |debug| {
            let wanted = ready
                .iter()
                .filter(|(_, settings)| settings.debug == debug && self.arguments.run.is_none());
            build(&wanted.map(|&(problem, _)| (problem, Role::Solution)).collect::<Vec<_>>(), debug)
        };
        let builds = [build_all(false)?, build_all(true)?];
        for (problem, settings) in ready {
            let solution = match &self.arguments.run {
                Some(command) => settings::program(command),
                None => builds[usize::from(settings.debug)].program(problem, Role::Solution),
            };
            let outcome =
                solution.and_then(|solution| self.check(Some(problem), solution, &settings));
            status = status.max(terminal::or_report(outcome));
        }
        Ok(status)
    }

    fn check(
        &mut self,
        problem: Option<Problem>,
        solution: Program,
        settings: &Settings,
    ) -> Result<Status> {
        let Check { json, ref case, .. } = *self.arguments;
        let judge = settings.judge(solution)?;
        let folder = settings.cases_folder()?;
        let mut cases = suite::load_cases(folder)?;
        if let Some(name) = case {
            cases = vec![pick(&cases, name, folder)?];
        }
        if let Some(problem) = problem.filter(|_| !json) {
            let title = problem.manifest()?.title.map(|title| format!(": {}", visible(title)));
            terminal::say(&format!(
                "{BOLD}{}{BOLD:#}{}",
                problem.name(),
                title.unwrap_or_default()
            ));
        }

        let (width, is_alone) = (suite::name_width(&cases), case.is_some());
        let tally = suite::judge_all(&judge, &cases, settings.jobs(), |case, report| {
            terminal::say(&if json {
                terminal::json_line(problem.map(Problem::name), &case.name, report)
            } else {
                terminal::describe(&case.name, width, report, is_alone)
            });
        })?;
        self.total.add(tally);
        Ok(terminal::or_report(tally.status()))
    }
}

/// The case of that name. Failing that, the one whose name or file ends so.
fn pick(cases: &[Case], name: &str, folder: &Path) -> Result<Case> {
    let mut matches: Vec<_> = cases.iter().filter(|case| case.name == name).collect();
    if matches.is_empty() && !name.is_empty() {
        matches.extend(
            cases
                .iter()
                .filter(|case| Path::new(&case.name).ends_with(name) || case.input.ends_with(name)),
        );
    }
    let list = |cases: &[&Case]| {
        let names: Vec<_> = cases.iter().take(20).map(|case| case.name.as_str()).collect();
        names.join(", ") + if cases.len() > names.len() { ", …" } else { "" }
    };
    match matches[..] {
        [case] => Ok(case.clone()),
        [] => bail!(
            "no case `{name}` in {}; the cases are: {}",
            shown(folder),
            list(&Vec::from_iter(cases))
        ),
        _ => bail!("`{name}` could be any of: {}", list(&matches)),
    }
}
