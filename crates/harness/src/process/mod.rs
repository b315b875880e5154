//! Runs a program under limits and measures it.

mod family;
mod running;
mod usage;

pub(crate) use family::kill_all_for_good;
pub(crate) use running::{Running, Sink, wait_for_activity};

use crate::error::{Error, at};
use crate::{Report, Verdict};
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

pub(crate) const MIB: u64 = 1 << 20;

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    pub cpu_time: Duration,
    /// Resident memory, and the most that the stack may take.
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Limits { cpu_time: Duration::from_secs(2), memory_bytes: 256 * MIB, output_bytes: 64 * MIB }
    }
}

impl Limits {
    /// Limits for a program that serves the judging, such as a checker or a reference: roomy, but
    /// still an end to one that runs away.
    pub fn relaxed(self) -> Self {
        Limits {
            cpu_time: self.cpu_time.saturating_mul(2).max(Duration::from_secs(10)),
            memory_bytes: self.memory_bytes.max(2048 * MIB),
            output_bytes: self.output_bytes.max(256 * MIB),
        }
    }

    /// When a program that sleeps or waits is stopped.
    fn waiting_time(self) -> Duration {
        self.cpu_time.saturating_mul(2).saturating_add(Duration::from_secs(1))
    }
}

/// A command, run without a shell.
#[derive(Clone, Debug)]
pub struct Program {
    path: PathBuf,
    arguments: Vec<OsString>,
    folder: Option<PathBuf>,
    variables: Vec<(OsString, OsString)>,
}

impl Program {
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Program { path: path.into(), arguments: Vec::new(), folder: None, variables: Vec::new() }
    }

    pub fn with_arguments(mut self, arguments: impl IntoIterator<Item: Into<OsString>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    /// Runs it in `folder`, where a relative path to the program then starts too.
    pub fn in_folder(mut self, folder: &Path) -> Self {
        if self.path.components().count() > 1 {
            self.path = folder.join(&self.path);
        }
        self.folder = Some(folder.to_path_buf());
        self
    }

    pub fn with_variable(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.variables.push((name.into(), value.into()));
        self
    }

    /// Runs it on `input`, or on nothing, and writes its output to the file `output`. The verdict is
    /// [`Verdict::Unchecked`] if it ends well.
    pub fn run(
        &self,
        input: Option<&Path>,
        output: &Path,
        limits: Limits,
    ) -> Result<Report, Error> {
        self.run_into(input, &File::create(output).map_err(at(output))?, limits)
    }

    pub(crate) fn run_into(
        &self,
        input: Option<&Path>,
        output: &File,
        limits: Limits,
    ) -> Result<Report, Error> {
        let stdin = match input {
            Some(path) => File::open(path).map_err(at(path))?.into(),
            None => Stdio::null(),
        };
        Running::start(self, stdin, Sink::File(output), limits)?.wait().map(|ended| ended.report)
    }
}

/// A run that is over.
pub(crate) struct Ended {
    /// [`Verdict::Unchecked`] if it exited with 0 within its limits.
    pub report: Report,
    /// Its exit status, if it exited of its own accord within its limits.
    pub exit_code: Option<i32>,
}

impl Ended {
    pub fn failed(&self) -> bool {
        self.report.verdict != Verdict::Unchecked
    }
}
