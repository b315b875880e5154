//! How checkers and interactors are called, and what their exit statuses mean.

use crate::process::{Ended, Running, Sink};
use crate::{Case, Error, Limits, Program, Scratch, Verdict};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Stdio;

const MESSAGE_KEPT: u64 = 2 << 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
}

/// A checker or an interactor, at work on one case.
pub(crate) struct Referee<'a> {
    program: &'a Program,
    protocol: Protocol,
    case: &'a Case,
    /// For the files that it writes.
    scratch: Scratch,
}

impl<'a> Referee<'a> {
    pub fn new(program: &'a Program, protocol: Protocol, case: &'a Case) -> Result<Self, Error> {
        Ok(Referee { program, protocol, case, scratch: Scratch::new()? })
    }

    /// Runs it as a checker of the output in the file `output`.
    pub fn check(&self, output: &Path, limits: Limits) -> Result<(Verdict, String), Error> {
        let stdin = match self.protocol {
            Protocol::Testlib => Stdio::null(),
            Protocol::Kattis => File::open(output)?.into(),
        };
        let ignored = tempfile::tempfile_in(self.scratch.path())?;
        let running = Running::start(&self.command(output), stdin, Sink::File(&ignored), limits)?;
        Ok(self.ruling("checker", running.wait()?))
    }

    pub fn as_interactor(&self) -> Program {
        self.command(&self.scratch.path().join("log"))
    }

    /// `second` is testlib's second argument: a checker's OUTPUT or an interactor's LOG.
    fn command(&self, second: &Path) -> Program {
        let (input, answer) = (self.case.input.clone(), self.case.answer.clone());
        let arguments: Vec<PathBuf> = match self.protocol {
            Protocol::Testlib => [input, second.into()].into_iter().chain(answer).collect(),
            // Joining nothing ends the folder's name with the slash that Kattis promises.
            Protocol::Kattis => {
                vec![input, answer.unwrap_or("/dev/null".into()), self.scratch.path().join("")]
            }
        };
        self.program.clone().with_arguments(arguments)
    }

    pub fn ruling(&self, role: &str, ended: Ended) -> (Verdict, String) {
        let verdict = match (self.protocol, ended.exit_code) {
            (Protocol::Testlib, Some(0)) | (Protocol::Kattis, Some(42)) => Verdict::Accepted,
            (Protocol::Testlib, Some(1 | 2)) | (Protocol::Kattis, Some(43)) => Verdict::WrongAnswer,
            _ => Verdict::JudgeError,
        };
        let mut said = Vec::new();
        if let Ok(file) = File::open(self.scratch.path().join("judgemessage.txt")) {
            let _ = file.take(MESSAGE_KEPT).read_to_end(&mut said);
        }
        if said.is_empty() {
            let stderr = &ended.report.stderr;
            said.extend(&stderr[stderr.len().saturating_sub(MESSAGE_KEPT as usize)..]);
        }
        let said = String::from_utf8_lossy(&said).trim().to_string();
        let message = match (verdict, ended.exit_code) {
            (Verdict::JudgeError, Some(0)) => {
                format!("the {role} failed: exit status 0, not 42 or 43\n{said}")
            }
            (Verdict::JudgeError, _) => {
                format!("the {role} failed: {}\n{said}", ended.report.message)
            }
            (Verdict::WrongAnswer, _) if said.is_empty() => {
                format!("the {role} rejected the output")
            }
            _ => said,
        };
        (verdict, message.trim_end().to_string())
    }
}
