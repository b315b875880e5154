//! Counts verdicts.

use crate::Status;
use anyhow::{Result, ensure};
use judge_harness::Verdict;
use std::fmt;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub unchecked: usize,
    judge_errors: usize,
}

impl Tally {
    pub fn count(&mut self, verdict: Verdict) {
        self.passed += usize::from(verdict == Verdict::Accepted);
        self.unchecked += usize::from(verdict == Verdict::Unchecked);
        self.failed += usize::from(is_failure(verdict));
        self.judge_errors += usize::from(verdict == Verdict::JudgeError);
    }

    pub fn cases(self) -> usize {
        self.passed + self.failed + self.unchecked
    }

    pub fn add(&mut self, other: Tally) {
        self.passed += other.passed;
        self.failed += other.failed;
        self.unchecked += other.unchecked;
        self.judge_errors += other.judge_errors;
    }

    pub fn status(self) -> Result<Status> {
        ensure!(
            self.passed + self.failed > 0,
            "no case has an answer file, so nothing was checked; to score outputs with no answers, \
             give --checker CMD with --protocol atcoder, or --tester CMD"
        );
        Ok(match self {
            Tally { judge_errors: 1.., .. } => Status::Trouble,
            Tally { failed: 1.., .. } => Status::Failure,
            _ => Status::Success,
        })
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} passed, {} failed", self.passed, self.failed)
    }
}

pub fn is_failure(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Accepted | Verdict::Unchecked)
}
