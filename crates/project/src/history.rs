//! Each problem's last local result and last submission.

use crate::{Inputs, Problem, store};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::time::SystemTime;

#[derive(Serialize, Deserialize)]
pub struct Checked {
    pub has_passed: bool,
    /// Such as `3 passed, 1 failed`.
    pub summary: String,
    /// What the result holds for.
    pub inputs: Inputs,
}

#[derive(Serialize, Deserialize)]
pub struct Submitted {
    pub judge: String,
    /// The judge's verdict, or how far it got, such as `handed over`.
    pub verdict: String,
    pub url: Option<String>,
    /// In RFC 3339, and UTC.
    pub time: String,
}

fn path(problem: &Problem, kind: &str) -> Option<PathBuf> {
    Some(problem.records.as_ref()?.join(kind).join(&problem.name).with_added_extension("json"))
}

fn record(problem: &Problem, kind: &str, record: &impl Serialize) -> Result<()> {
    let (Some(folder), Some(path)) = (&problem.records, path(problem, kind)) else { return Ok(()) };
    store::make_unversioned(folder)?;
    store::write(&path, record)
}

pub fn last_check(problem: &Problem) -> Option<Checked> {
    let (solution, checked): (PathBuf, Checked) = store::read(&path(problem, "checks")?)?;
    // In a copy of the workspace, the result still speaks of the original's files.
    (solution == problem.solution.path()).then_some(checked)
}

pub fn last_submission(problem: &Problem) -> Option<Submitted> {
    store::read(&path(problem, "submissions")?)
}

pub fn record_check(problem: &Problem, checked: &Checked) -> Result<()> {
    record(problem, "checks", &(problem.solution.path(), checked))
}

pub fn record_submission(
    problem: &Problem,
    judge: &str,
    verdict: &str,
    url: Option<&str>,
) -> Result<()> {
    let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let (judge, verdict, url) = (judge.into(), verdict.into(), url.map(String::from));
    record(problem, "submissions", &Submitted { judge, verdict, url, time })
}
