//! Sending one file, once, and following it to its verdict.

use crate::error::{Error, Result};
use crate::site::{Session, State};
use crate::{Language, Link, Patience};
use std::thread;
use std::time::Instant;

/// How many polls in a row may fail, which takes about a minute, before waiting is pointless.
const MOST_FAULTS: u32 = 20;
/// The same for polls that the judge turns away.
const MOST_DENIALS: u32 = 5;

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

    /// A word of the link, such as its `contest`, unless the user has named another problem.
    pub(crate) fn part(&self, name: &str) -> Option<&str> {
        self.link.as_ref().filter(|_| self.id.is_none())?.part(name)
    }
}

pub struct Source<'a> {
    pub text: &'a str,
    pub language: Language,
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

/// An account and a problem. Nothing has been sent.
pub struct Submitter {
    pub(crate) session: Box<dyn Session>,
    pub(crate) patience: Patience,
    pub(crate) language: Language,
}

impl Submitter {
    /// This may ask the judge.
    pub fn destination(&mut self) -> Result<Destination> {
        self.session.destination()
    }

    /// Logs in and sends the file. It takes `self`, so that nothing can be sent twice.
    pub fn send(mut self, text: &str) -> Result<Submission> {
        let receipt = self.session.send(&Source { text, language: self.language })?;
        Ok(Submission { page: receipt.page, id: receipt.id, submitter: self })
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
        let Submitter { session, patience, .. } = &mut self.submitter;
        let start = Instant::now();
        let (mut pause, mut shown, mut faults, mut denials) = (patience.pause, None, 0, 0);
        loop {
            let fault = match session.poll(&self.id) {
                Ok(State::Done(verdict)) => return Ok(verdict),
                Ok(State::Pending(progress)) => {
                    if shown.as_ref() != Some(&progress) {
                        on_progress(&progress);
                        (shown, pause) = (Some(progress), patience.pause);
                    }
                    None
                }
                Err(fault) => Some(fault),
            };
            faults = if fault.is_some() { faults + 1 } else { 0 };
            denials = if fault.as_ref().is_some_and(Error::is_denial) { denials + 1 } else { 0 };
            let left = patience.verdict.saturating_sub(start.elapsed());
            if left.is_zero() || faults == MOST_FAULTS || denials == MOST_DENIALS {
                let (waited, fault) = (start.elapsed(), fault.map(Box::new));
                return Err(Error::GaveUp { waited, fault, page: self.page });
            }
            thread::sleep(pause.min(left));
            pause = (pause * 3 / 2).min(patience.pause * 20);
        }
    }
}
