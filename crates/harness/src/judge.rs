//! From a case to its verdict.

use crate::error::at;
use crate::interaction::interact;
use crate::referee::Referee;
use crate::{Case, Comparison, Error, Limits, Program, Protocol, Report, Scratch, Verdict};
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

const OUTPUT_KEPT: u64 = 8 << 10;

/// What decides whether an output is right.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Method {
    Compare(Comparison),
    Checker(Program, Protocol),
    Interactor(Program, Protocol),
}

/// A solution and the rules that it is held to. It may judge several cases at once.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judge {
    pub solution: Program,
    pub limits: Limits,
    pub method: Method,
}

impl Judge {
    /// With the default limits, comparing by lines.
    pub fn new(solution: Program) -> Self {
        Judge {
            solution,
            limits: Limits::default(),
            method: Method::Compare(Comparison::default()),
        }
    }

    pub fn judge(&self, case: &Case) -> Result<Report, Error> {
        let mut report = match &self.method {
            Method::Compare(comparison) => self.compare(case, comparison)?,
            Method::Checker(checker, protocol) => {
                self.check(case, &Referee::new(checker, *protocol, case)?)?
            }
            Method::Interactor(interactor, protocol) => {
                interact(&self.solution, &Referee::new(interactor, *protocol, case)?, self.limits)?
            }
        };
        let is_rejected = matches!(report.verdict, Verdict::WrongAnswer | Verdict::JudgeError);
        if is_rejected && case.answer.as_deref().is_some_and(is_utf16) {
            report.difference = None;
            report = report
                .ruled(Verdict::JudgeError, "the answer file is saved as UTF-16; save it as UTF-8");
        } else if report.verdict != Verdict::Accepted && is_utf16(&case.input) {
            report.message += "\nthe input file is saved as UTF-16; save it as UTF-8";
        }
        Ok(report)
    }

    fn compare(&self, case: &Case, comparison: &Comparison) -> Result<Report, Error> {
        // A file with no name, which nothing can leave behind.
        let output = tempfile::tempfile().map_err(at(&std::env::temp_dir()))?;
        self.run_then(case, &output, |mut report, answer| {
            let answer = File::open(answer).map_err(at(answer))?;
            report.difference = comparison.find_difference(&output, &answer)?;
            Ok(match report.difference.as_ref().map(ToString::to_string) {
                Some(message) => report.ruled(Verdict::WrongAnswer, message),
                None => report.ruled(Verdict::Accepted, ""),
            })
        })
    }

    fn check(&self, case: &Case, checker: &Referee) -> Result<Report, Error> {
        let scratch = Scratch::new()?;
        let path = scratch.path().join("output");
        self.run_then(case, &File::create_new(&path).map_err(at(&path))?, |report, _| {
            let (verdict, message) = checker.check(&path, self.limits.relaxed())?;
            Ok(report.ruled(verdict, message))
        })
    }

    /// Runs the solution and, if it ends well and the case has an answer, lets `decide` rule.
    fn run_then(
        &self,
        case: &Case,
        mut output: &File,
        decide: impl FnOnce(Report, &Path) -> Result<Report, Error>,
    ) -> Result<Report, Error> {
        let mut report = self.solution.run_into(Some(&case.input), output, self.limits)?;
        match &case.answer {
            _ if report.verdict != Verdict::Unchecked => Ok(report),
            Some(answer) => decide(report, answer),
            None => {
                output.rewind()?;
                output.take(OUTPUT_KEPT).read_to_end(&mut report.output)?;
                Ok(report.ruled(Verdict::Unchecked, "no answer file"))
            }
        }
    }
}

fn is_utf16(path: &Path) -> bool {
    let mut start = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(4).read_to_end(&mut start));
    matches!(
        start[..],
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=127, 0, 1..=127, 0] | [0, 1..=127, 0, 1..=127]
    )
}
