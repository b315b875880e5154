//! Judges a folder of cases side by side, and hands over the verdicts in order.

use crate::Status;
use crate::terminal::{self, shown};
use anyhow::{Result, ensure};
use judge_harness::{Case, Judge, Report, Verdict, find_cases};
use std::path::Path;
use std::sync::{Mutex, mpsc};
use std::thread;
use unicode_width::UnicodeWidthStr;

/// How far the jobs may run ahead of a slow case. It bounds the reports that wait in memory.
const LOOKAHEAD: usize = 128;

/// The cases in `folder`, of which there must be some.
pub fn load_cases(folder: &Path) -> Result<Vec<Case>> {
    ensure!(folder.exists(), "no cases in {}: there is no such folder", shown(folder));
    let cases = find_cases(folder)?;
    ensure!(!cases.is_empty(), "no cases in {}: add NAME.in and NAME.out", shown(folder));
    Ok(cases)
}

/// The width of a column that holds the cases' names, unless one is very long.
pub fn name_width(cases: &[Case]) -> usize {
    cases.iter().map(|case| case.name.width()).max().unwrap_or(0).min(40)
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub unchecked: usize,
    judge_errors: usize,
}

impl Tally {
    fn count(&mut self, verdict: Verdict) {
        match verdict {
            Verdict::Accepted => self.passed += 1,
            Verdict::Unchecked => self.unchecked += 1,
            _ => self.failed += 1,
        }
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

pub fn judge_all(
    judge: &Judge,
    cases: &[Case],
    jobs: usize,
    show: impl Fn(&Case, &Report),
) -> Result<Tally> {
    // A job queues the place where its verdict will arrive as it takes a case, which fixes the order.
    let (places, in_order) = mpsc::sync_channel(LOOKAHEAD);
    let remaining = Mutex::new((cases.iter(), places));
    let take_case = || {
        let (cases, places) = &mut *remaining.lock().ok()?;
        let (case, (verdict, place)) = (cases.next()?, mpsc::sync_channel(1));
        places.send(place).ok().map(|()| (case, verdict))
    };
    thread::scope(|scope| {
        for _ in 0..jobs.min(cases.len()).min(LOOKAHEAD) {
            scope.spawn(|| {
                while let Some((case, verdict)) = take_case() {
                    let _ = verdict.send(judge.judge(case));
                }
            });
        }
        let bar = terminal::progress(cases.len() as u64);
        let mut tally = Tally::default();
        for (case, place) in cases.iter().zip(in_order) {
            bar.set_message(terminal::visible(&case.name));
            let report = place.recv()?.inspect_err(|_| bar.finish_and_clear())?;
            tally.count(report.verdict);
            bar.suspend(|| show(case, &report));
            bar.inc(1);
        }
        bar.finish_and_clear();
        Ok(tally)
    })
}
