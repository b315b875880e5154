//! Sending one file, once, and following it to its verdict.

use super::environment::Timeouts;
use super::error::{Error, Result};
use crate::{Language, Link, Profile, Profiles};
use std::thread;
use std::time::Instant;

/// Waiting ends when this many polls in a row have failed, which takes about a minute.
const MOST_FAILURES: u32 = 20;
/// It ends sooner if the judge answers, but denies them.
const MOST_DENIALS: u32 = 5;
/// How far the time between two polls may grow while nothing changes.
const MOST_SLOWDOWN: u32 = 20;

/// The problem to submit to.
#[derive(Clone)]
pub struct Target {
    pub link: Option<Link>,
    /// Given by the user, in place of what the link says.
    pub id: Option<String>,
    /// Given by the user.
    pub contest: Option<String>,
    pub title: String,
    pub language: Language,
}

impl Target {
    pub fn id(&self) -> Option<String> {
        self.id.clone().or_else(|| self.link.as_ref()?.id(&self.title))
    }

    /// The problem's page. If the user gave the id of another problem than the link's, it is that one's.
    pub fn problem_link(&self, judge: &Profile, profiles: &Profiles) -> Option<Link> {
        match (&self.link, &self.id) {
            (Some(link), Some(id)) if link.id(&self.title).as_ref() == Some(id) => {
                Some(link.clone())
            }
            (_, Some(id)) => Link::of_id(id, profiles, judge),
            (link, None) => link.clone(),
        }
    }

    /// A word of the link, such as its `contest`, unless the user has named another problem.
    pub(crate) fn capture(&self, name: &str) -> Option<&str> {
        self.link.as_ref().filter(|_| self.id.is_none())?.capture(name)
    }
}

/// Where a file would go, in the judge's own terms, for the user to agree to.
#[derive(Debug, Default)]
pub struct Destination {
    pub host: String,
    pub user: Option<String>,
    pub contest: Option<String>,
    pub problem: String,
    pub language: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Such as `Compiling`.
    pub stage: &'static str,
    /// How many are done, and how many there are.
    pub cases: Option<(u64, u64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Accepted,
    Rejected,
    /// The judge failed, or gave a status that is not known here.
    Undecided,
}

#[derive(Debug)]
pub struct Verdict {
    pub outcome: Outcome,
    /// Such as `Wrong Answer`.
    pub name: String,
    /// Such as the time and the case that failed.
    pub details: Vec<String>,
    /// What the compiler or the judge had to say.
    pub message: Option<String>,
}

impl Verdict {
    pub(super) fn new(outcome: Outcome, name: impl Into<String>) -> Verdict {
        Verdict { outcome, name: name.into(), details: Vec::new(), message: None }
    }
}

/// What a poll finds.
pub(super) enum State {
    Pending(Progress),
    Done(Verdict),
}

impl State {
    pub fn pending(stage: &'static str) -> State {
        State::Pending(Progress { stage, cases: None })
    }
}

/// One judge's protocol, for one account and one problem.
pub(super) trait Session {
    fn destination(&mut self) -> Result<Destination>;
    fn log_in(&mut self) -> Result<()>;
    /// The page that lists the user's submissions.
    fn submissions_page(&self) -> String;
    /// Must post the file through `Client::submit`.
    fn send(&mut self, source: &str) -> Result<Receipt>;
    fn poll(&mut self, id: &str) -> Result<State>;
}

pub(super) struct Receipt {
    pub id: String,
    pub page: String,
}

/// An account and a problem. Nothing has been sent.
pub struct Submitter {
    session: Box<dyn Session>,
    timeouts: Timeouts,
    is_logged_in: bool,
}

impl Submitter {
    pub(super) fn new(session: Box<dyn Session>, timeouts: Timeouts) -> Submitter {
        Submitter { session, timeouts, is_logged_in: false }
    }

    /// This may ask the judge.
    pub fn destination(&mut self) -> Result<Destination> {
        self.session.destination()
    }

    /// The page that lists the user's submissions.
    pub fn submissions_page(&self) -> String {
        self.session.submissions_page()
    }

    /// After this and [`Self::destination`], the next request is the submission itself.
    pub fn log_in(&mut self) -> Result<()> {
        if !self.is_logged_in {
            self.session.log_in()?;
            self.is_logged_in = true;
        }
        Ok(())
    }

    /// Logs in if need be, and sends the file. It takes `self`, so that nothing can be sent twice.
    pub fn send(mut self, source: &str) -> Result<Submission> {
        self.log_in()?;
        let Receipt { id, page } = self.session.send(source)?;
        Ok(Submission { page, id, submitter: self })
    }
}

/// A file that the judge has taken.
pub struct Submission {
    /// Where a person can see it.
    pub page: String,
    id: String,
    submitter: Submitter,
}

impl Submission {
    /// Polls until the verdict, and reports each change on the way.
    pub fn follow(mut self, mut on_progress: impl FnMut(&Progress)) -> Result<Verdict> {
        let Submitter { session, timeouts, .. } = &mut self.submitter;
        let start = Instant::now();
        let mut pause = timeouts.between_polls;
        let mut last_progress = None;
        let (mut failures, mut denials) = (0, 0);
        loop {
            let error = match session.poll(&self.id) {
                Ok(State::Done(verdict)) => return Ok(verdict),
                Ok(State::Pending(progress)) => {
                    if last_progress.as_ref() != Some(&progress) {
                        on_progress(&progress);
                        last_progress = Some(progress);
                        pause = timeouts.between_polls;
                    }
                    None
                }
                Err(error) => Some(error),
            };
            failures = if error.is_some() { failures + 1 } else { 0 };
            denials = if error.as_ref().is_some_and(Error::is_denial) { denials + 1 } else { 0 };
            let time_left = timeouts.verdict.saturating_sub(start.elapsed());
            if time_left.is_zero() || failures == MOST_FAILURES || denials == MOST_DENIALS {
                let (waited, cause) = (start.elapsed(), error.map(Box::new));
                return Err(Error::GaveUp { waited, cause, page: self.page });
            }
            thread::sleep(pause.min(time_left));
            pause = (pause * 3 / 2).min(timeouts.between_polls * MOST_SLOWDOWN);
        }
    }
}
