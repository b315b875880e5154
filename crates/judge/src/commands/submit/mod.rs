//! `judge submit`: make and prove the file, then send it or hand it to the browser.

mod aim;

use crate::proof::{self, Proven};
use crate::terminal::submit::{self as screen, HandedOver, Live};
use crate::terminal::{self, shown};
use crate::{Status, cli, problems};
use aim::Aim;
use anyhow::{Context, Result, ensure};
use judge_project::{Problem, Wanted, output, store};
use judge_sites::{Destination, Environment, Error, Outcome, Site, Submitter, hand_over};
use std::path::{Path, PathBuf};

/// A proven file, and what it is for.
struct Job<'a> {
    arguments: &'a cli::Submit,
    environment: Environment,
    problem: Problem,
    aim: Aim,
    file: Proven,
}

pub fn run(arguments: &cli::Submit) -> Result<Status> {
    let environment = super::environment::of(&arguments.network, arguments.wait)?;
    let making = &arguments.making;
    let wanted = Wanted { judge: making.judge.as_deref(), url: aim::given_link(arguments) };
    let mut problem = problems::one(making.problem.as_deref(), &making.settings, wanted)?;
    let profiles = problems::profiles(problem.workspace.as_deref())?;
    let aim = aim::choose(&problem, arguments, &profiles)?;

    // What can be refused without a build is refused first, and the judge hears nothing until after it.
    let site = Site::named(&aim.profile.name).filter(|_| !arguments.browser);
    let submitter =
        site.map(|site| site.submitter(aim.target.clone(), &environment)).transpose()?;
    if arguments.contest.is_some() && !site.is_some_and(|site| site.has_contests) {
        terminal::warn("--contest has no effect here");
    }
    ensure!(
        arguments.yes || screen::can_ask(),
        "there is no terminal on which to ask before submitting; give --yes"
    );
    let file = match proof::make(&mut problem, &aim.profile, making)? {
        Ok(file) => file,
        Err(status) => {
            terminal::note("Nothing was submitted.");
            return Ok(status);
        }
    };
    let job = Job { arguments, environment, problem, aim, file };
    match submitter {
        Some(submitter) => job.send(submitter),
        None => {
            let Aim { target, profile } = &job.aim;
            job.hand_over(hand_over::page(target, profile, &profiles, &job.environment).as_deref())
        }
    }
}

impl Job<'_> {
    fn confirm(&self, destination: &Destination, question: &str) -> Result<()> {
        let profile = &self.aim.profile;
        let size = terminal::bundle::size_of(self.file.size, profile.source_limit);
        screen::summary(&self.problem.name, &profile.name, destination, &size);
        ensure!(self.arguments.yes || screen::agrees(question), "nothing was submitted");
        Ok(())
    }

    fn send(&self, mut submitter: Submitter) -> Result<Status> {
        self.confirm(&submitter.destination()?, "Send it?")?;
        let submission = submitter.send(&self.file.text).inspect_err(|error| {
            if let Error::MayHaveArrived { page, .. } = error {
                self.record("may have arrived", Some(page));
            }
        })?;
        let page = submission.page.clone();
        self.record("sent", Some(&page));
        screen::sent(&page, self.environment.patience.verdict);
        let live = Live::new();
        let verdict = submission.follow(move |progress| live.show(progress))?;
        self.record(&verdict.name, Some(&page));
        screen::verdict(&verdict);
        Ok(match verdict.outcome {
            Outcome::Accepted => Status::Success,
            Outcome::Rejected => Status::Failure,
            Outcome::Undecided => Status::Trouble,
        })
    }

    fn hand_over(&self, page: Option<&str>) -> Result<Status> {
        let destination = &Destination {
            problem: self.aim.target.id().unwrap_or_default(),
            language: self.aim.profile.language_label(self.file.edition),
            ..Destination::default()
        };
        self.confirm(destination, "Copy it, and open the submit page?")?;
        let file = &self.save().context("cannot save the file")?;
        let is_copied = hand_over::copy(file);
        let is_opened = page.is_some_and(|page| hand_over::open(page, &self.environment));
        self.record("handed over", page);
        screen::handed_over(HandedOver { file, is_copied, page, is_opened, destination });
        Ok(Status::Success)
    }

    fn save(&self) -> Result<PathBuf> {
        let Job { problem, file, aim: Aim { profile, .. }, .. } = self;
        let folder = match &problem.workspace {
            Some(workspace) => workspace.root.join(".judge"),
            None => store::cache_folder()?,
        };
        store::make_unversioned(&folder)?;
        let folder = folder.join("submit").join(&profile.name);
        std::fs::create_dir_all(&folder).with_context(|| shown(&folder))?;
        // A loose file's name is its path.
        let name = Path::new(&problem.name).file_name().unwrap_or("main".as_ref());
        let path = folder.join(name).with_extension(profile.language.extension());
        if let Some(backup) = output::write(&path, &file.text, problem, &file.sources)? {
            terminal::note(&format!("The file that was there is kept as {}.", shown(&backup)));
        }
        Ok(path)
    }

    /// For `judge list`. The submission stands whether or not this works.
    fn record(&self, verdict: &str, page: Option<&str>) {
        let Some(history) = &self.problem.history else { return };
        if let Err(cause) = history.record_submission(&self.aim.profile.name, verdict, page) {
            terminal::warn(&format!("cannot record the submission: {cause:#}"));
        }
    }
}
