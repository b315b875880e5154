//! Judges a problem's cases side by side, and counts the verdicts.

use crate::Status;
use anyhow::{Result, ensure};
use judge_harness::internal::{Group, GroupScore, Mark, Member};
use judge_harness::{Program, Report, Verdict};
use judge_project::{Builder, Problem, TestCase};
use judge_runner::in_order;
use std::collections::HashMap;
use std::fmt;
use std::ops::ControlFlow::{Break, Continue};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub unchecked: usize,
    judge_errors: usize,
}

impl Tally {
    fn count(&mut self, verdict: Verdict) {
        self.passed += usize::from(verdict == Verdict::Accepted);
        self.unchecked += usize::from(verdict == Verdict::Unchecked);
        self.failed += usize::from(is_failure(verdict));
        self.judge_errors += usize::from(verdict == Verdict::JudgeError);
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
            "no case has an answer file, so nothing was checked"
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

fn is_failure(verdict: Verdict) -> bool {
    !matches!(verdict, Verdict::Accepted | Verdict::Unchecked)
}

#[derive(Default)]
pub struct Judged {
    pub tally: Tally,
    pub failed_cases: Vec<String>,
    /// For a scoring problem. The whole has no name, and is there if every case was judged.
    pub scores: Vec<GroupScore>,
}

/// Hands each verdict to `show`, in the cases' order.
pub fn judge_all(
    problem: &Problem,
    builder: &Builder,
    solution: &Program,
    stops_at_failure: bool,
    mut show: impl FnMut(&TestCase, &Report) + Send,
) -> Result<Judged> {
    let (mut judged, mut marks, has_stopped) =
        (Judged::default(), HashMap::new(), AtomicBool::new(false));
    let rules = TestCase::build_rules(&problem.cases, builder)?;
    let cases = (0..problem.cases.len()).take_while(|_| !has_stopped.load(Relaxed));
    let judge = |index: usize| {
        let test = &problem.cases[index];
        let report = rules[index].judge(solution, &test.case);
        let is_last =
            report.as_ref().map_or(true, |report| stops_at_failure && is_failure(report.verdict));
        has_stopped.fetch_or(is_last, Relaxed);
        (test, report, is_last)
    };
    let mut has_scores = false;
    let stopped = in_order(cases, problem.jobs, judge, |(test, report, is_last)| {
        let report = match report {
            Ok(report) => report,
            Err(error) => return Break(Err(error)),
        };
        show(test, &report);
        judged.tally.count(report.verdict);
        judged.failed_cases.extend(is_failure(report.verdict).then(|| test.case.name.clone()));
        has_scores |= report.details.score.is_some();
        let (is_accepted, score) =
            (report.verdict == Verdict::Accepted, report.details.score.unwrap_or(0.0));
        marks.insert(test.case.name.clone(), Mark { is_accepted, score });
        if is_last { Break(Ok(())) } else { Continue(()) }
    });
    stopped.transpose()?;

    // With no package to say otherwise, what a checker awards is added up.
    let sum = || {
        let members =
            problem.cases.iter().map(|test| Member::Case(test.case.name.clone())).collect();
        Group { members, ..Group::default() }
    };
    let scoring = problem.scoring.clone().or_else(|| has_scores.then(sum));
    judged.scores = scoring.map_or(Vec::new(), |root| root.scores(&marks));
    Ok(judged)
}
