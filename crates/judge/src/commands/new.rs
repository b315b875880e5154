//! `judge new`: start a problem by name, or give one a checker or an interactor.

use crate::cli::New;
use crate::terminal::{self, own_command, shown};
use crate::{Status, problems};
use anyhow::{Result, ensure};
use judge_project::Role;
use judge_project::scaffold::{Home, NewProblem, add_skeleton};

pub fn run(arguments: &New) -> Result<Status> {
    let (mut home, name) = (Home::find(terminal::notify)?, arguments.name.as_str());
    let wanted = [(arguments.interactor, Role::Interactor), (arguments.checker, Role::Checker)];
    let referees = Vec::from_iter(
        wanted.into_iter().filter_map(|(is_wanted, role)| is_wanted.then_some(role)),
    );
    if !referees.is_empty() && home.exists() {
        let mut found = problems::catalog()?.find(name)?;
        ensure!(found.len() < 2, "`{name}` names {} problems; name one", found.len());
        if let Some(entry) = found.pop() {
            let manifest = entry.definition?.manifest;
            for role in referees {
                terminal::skeleton_added(role, &add_skeleton(manifest.as_deref(), role)?);
            }
            return Ok(Status::Success);
        }
    }

    let had_workspace = home.exists();
    let problem =
        home.create(&NewProblem { name, referees: referees.clone(), ..NewProblem::default() })?;
    if !had_workspace {
        terminal::say(&format!("Set up a workspace in {}.", shown(&home.workspace().root)));
    }
    terminal::say(&format!(
        "Created {name}.\n  \
         Write the solution in {}\n  \
         Put samples in {}, as 1.in and 1.out\n  \
         Then run: {} check {name}",
        shown(&problem.solution.path()),
        shown(&home.testdata(name)),
        own_command(),
    ));
    for role in referees {
        terminal::skeleton_added(role, &home.folder(name).join(role.file_name()));
    }
    Ok(Status::Success)
}
