//! The judges that can be spoken to directly. Each is one file, and one row of [`SITES`].

mod aizu;
mod domjudge;
mod kattis;

use super::environment::Environment;
use super::error::{Error, Result};
use super::statement::{Case, Statement};
use super::submission::{Session, Submitter, Target};
use super::web::Client;
use crate::{Link, Url};
use std::cell::RefCell;
use std::rc::Rc;

const LARGEST_TEST_FILE: u64 = 256 << 20;

type Download<T> = fn(&Link, &Environment) -> Result<T>;

pub struct Site {
    /// The name of its profile.
    pub name: &'static str,
    /// Whether a submission can name its contest.
    pub has_contests: bool,
    session: fn(Target, &Environment) -> Result<Box<dyn Session>>,
    statement: Option<Download<Statement>>,
    tests: Option<Download<Vec<RemoteCase>>>,
    /// The submit page, for a judge whose address is in the user's settings and not in a link.
    pub(super) page: Option<fn(&Environment) -> Option<Url>>,
}

static SITES: [Site; 3] = [
    Site {
        name: "kattis",
        has_contests: true,
        session: kattis::session,
        statement: Some(kattis::statement),
        tests: None,
        page: None,
    },
    Site {
        name: "aizu",
        has_contests: false,
        session: aizu::session,
        statement: Some(aizu::statement),
        tests: Some(aizu::tests),
        page: None,
    },
    Site {
        name: "domjudge",
        has_contests: true,
        session: domjudge::session,
        statement: None,
        tests: None,
        page: Some(domjudge::page),
    },
];

impl Site {
    /// `None` for a judge that only a browser can reach.
    pub fn named(judge: &str) -> Option<&'static Site> {
        SITES.iter().find(|site| site.name == judge)
    }

    /// Finds the user's account, without the network.
    pub fn submitter(&self, target: Target, environment: &Environment) -> Result<Submitter> {
        Ok(Submitter::new((self.session)(target, environment)?, environment.timeouts))
    }

    pub fn has_statements(&self) -> bool {
        self.statement.is_some()
    }

    pub fn has_tests(&self) -> bool {
        self.tests.is_some()
    }

    /// Downloads the title, limits and samples.
    pub fn statement(&self, link: &Link, environment: &Environment) -> Result<Statement> {
        let statement = self.statement.ok_or_else(|| self.lacks("problems"))?(link, environment)?;
        Ok(Statement { judge: Some(self.name.into()), link: Some(link.clone()), ..statement })
    }

    /// Lists the judge's full tests.
    pub fn tests(&self, link: &Link, environment: &Environment) -> Result<Vec<RemoteCase>> {
        self.tests.ok_or_else(|| self.lacks("full tests"))?(link, environment)
    }

    fn lacks(&self, things: &str) -> Error {
        Error::Setup(format!("{} has no {things} to download", self.name))
    }
}

/// One of a judge's full tests, not yet downloaded.
pub struct RemoteCase {
    /// The judge's number for it.
    pub serial: u64,
    /// The input and the answer, each with the size that the judge lists.
    files: [(Url, Option<u64>); 2],
    client: Rc<RefCell<Client>>,
}

impl RemoteCase {
    pub fn download(&self) -> Result<Case> {
        let file = |(url, listed): &(Url, Option<u64>)| {
            if listed.is_some_and(|size| size > LARGEST_TEST_FILE) {
                let cause = format!("it is over the limit of {} MiB", LARGEST_TEST_FILE >> 20);
                return Err(Error::Unexpected { url: url.to_string(), cause });
            }
            let reply = self.client.borrow_mut().get_file(url, LARGEST_TEST_FILE)?;
            match (reply.bytes.len() as u64, *listed) {
                // A file that was cut short would give false verdicts.
                (size, Some(listed)) if size != listed => {
                    Err(reply.unexpected(format!("it has {size} bytes, not the {listed} listed")))
                }
                _ => Ok(reply.bytes),
            }
        };
        Ok(Case { input: file(&self.files[0])?, answer: file(&self.files[1])? })
    }
}

fn no_id(judge: &str) -> Error {
    Error::Setup(format!(
        "the problem's id on {judge} is not known: give --problem ID, or put its link under \
         `judges` in the manifest"
    ))
}

/// A refused login, with what to do about it. Any other error stays as it is.
fn explain_login(error: Error, advice: &str) -> Error {
    match error.status() {
        Some(400 | 401 | 403) => Error::Setup(format!("cannot log in: {error}\n{advice}")),
        _ => error,
    }
}

/// `None` where the judge says that there is no such thing.
fn if_present<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.status() == Some(404) => Ok(None),
        result => result.map(Some),
    }
}
