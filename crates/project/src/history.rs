//! Each problem's last local result and last submission.

use crate::{Inputs, store};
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

/// Where one problem's records are.
#[derive(Clone, Debug)]
pub struct History {
    pub(crate) folder: PathBuf,
    pub(crate) problem: String,
    /// The solution's main file.
    pub(crate) solution: PathBuf,
}

impl History {
    pub fn last_check(&self) -> Option<Checked> {
        let (solution, checked): (PathBuf, Checked) = store::read(&self.path("checks"))?;
        // In a copy of the workspace, the result still speaks of the original's files.
        (solution == self.solution).then_some(checked)
    }

    pub fn last_submission(&self) -> Option<Submitted> {
        store::read(&self.path("submissions"))
    }

    pub fn record_check(&self, checked: &Checked) -> Result<()> {
        self.record("checks", &(&self.solution, checked))
    }

    pub fn record_submission(&self, judge: &str, verdict: &str, url: Option<&str>) -> Result<()> {
        let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let (judge, verdict, url) = (judge.into(), verdict.into(), url.map(String::from));
        self.record("submissions", &Submitted { judge, verdict, url, time })
    }

    fn path(&self, kind: &str) -> PathBuf {
        self.folder.join(kind).join(&self.problem).with_added_extension("json")
    }

    fn record(&self, kind: &str, record: &impl Serialize) -> Result<()> {
        store::make_unversioned(&self.folder)?;
        store::write(&self.path(kind), record)
    }
}
