//! What to run, and under which limits.

use crate::process::{Process, read_ready, wait_for_activity, watched_pipe};
use crate::{Error, Run, at};
use rustix::event::{PollFd, PollFlags};
use std::ffi::OsString;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const MIB: u64 = 1 << 20;

/// What a run may use.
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
    pub(crate) fn waiting_time(self) -> Duration {
        self.cpu_time.saturating_mul(2).saturating_add(Duration::from_secs(1))
    }
}

/// A program and its arguments, run without a shell.
#[derive(Clone, Debug, Default)]
pub struct Command {
    pub path: PathBuf,
    pub arguments: Vec<OsString>,
    pub folder: Option<PathBuf>,
    pub variables: Vec<(OsString, OsString)>,
}

impl Command {
    /// The same command, to run with no limits and no watching.
    pub fn to_standard(&self) -> std::process::Command {
        let mut command = std::process::Command::new(&self.path);
        command.args(&self.arguments).envs(self.variables.iter().cloned());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }
}

#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub command: &'a Command,
    pub limits: Limits,
    /// How much of the end of its stderr is kept.
    pub kept_bytes: usize,
    /// A file that it writes, whose size counts as output.
    pub output_file: Option<&'a Path>,
}

impl<'a> Job<'a> {
    pub fn new(command: &'a Command, limits: Limits) -> Self {
        Job { command, limits, kept_bytes: 8 << 10, output_file: None }
    }

    /// Runs it on the file `input`, or on nothing, and copies its stdout to `output`.
    pub fn run(self, input: Option<&Path>, output: &mut dyn Write) -> Result<Run, Error> {
        let input = input.unwrap_or(Path::new("/dev/null"));
        let stdin = File::open(input).map_err(at(input))?;
        let (stdout, stdout_end) = watched_pipe()?;
        let mut process = Process::start(self, None, stdin.into(), stdout_end.into())?;
        let mut stdout = Some(stdout);
        let mut copy = |stdout: &mut _| read_ready(stdout, |bytes| output.write_all(bytes));

        process.allow_quick_exit()?;
        while !process.is_over()? {
            let pipe = stdout.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN));
            wait_for_activity([&process], pipe)?;
            process.count_output(copy(&mut stdout)?);
        }
        process.end_and_drain(|| copy(&mut stdout))
    }
}
