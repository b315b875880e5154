//! Watches one running program: drains its pipes, and stops it at a limit.

use super::{Ended, Limits, MIB, Program, family, usage};
use crate::{Error, Report, Verdict};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// How often time and memory are looked at.
const TICK: Duration = Duration::from_millis(10);
/// A longer gap between two looks means that the harness itself was held up, as by Ctrl-Z.
const LONGEST_TICK: Duration = Duration::from_millis(250);
/// A run is taken to get at least one part in this many of a core, shared with the other runs.
const LEAST_SHARE: u32 = 4;
const STDERR_KEPT: usize = 8 << 10;
/// What Rust, C++, Python and Java say when one request is too large for the system to grant.
const OUT_OF_MEMORY: [&str; 4] =
    ["memory allocation of ", "std::bad_alloc", "MemoryError", "OutOfMemoryError"];

/// Where a program's output goes.
pub enum Sink<'a> {
    /// Through the harness, which counts it.
    File(&'a File),
    /// Straight to another program.
    Pipe(PipeWriter),
}

pub struct Running<'a> {
    /// `None` once it has been ended.
    process: Option<Pid>,
    limits: Limits,
    stdout: Option<(PipeReader, &'a File)>,
    stderr: Option<PipeReader>,
    stderr_tail: Vec<u8>,
    output_bytes: u64,
    started: Instant,
    last_tick: Instant,
    last_heard: Instant,
    /// Time spent waiting for anything but a core, so that a busy machine changes no verdict.
    asleep: Duration,
    /// The CPU time that it must have had while it was busy. The kernel forgets the time of children
    /// that nobody waits for, and a program that works only through those must still be stopped.
    least_worked: Duration,
    cpu_time: Duration,
    memory_bytes: u64,
    waited_too_long: bool,
}

impl<'a> Running<'a> {
    pub fn start(
        program: &Program,
        stdin: Stdio,
        sink: Sink<'a>,
        limits: Limits,
    ) -> Result<Self, Error> {
        let (stderr, stderr_end) = watched_pipe()?;
        let (stdout, stdout_end) = match sink {
            Sink::File(file) => watched_pipe().map(|(pipe, end)| (Some((pipe, file)), end))?,
            Sink::Pipe(end) => (None, end),
        };
        let mut command = Command::new(&program.path);
        command.args(&program.arguments).envs(program.variables.iter().cloned());
        command.stdin(stdin).stdout(stdout_end).stderr(stderr_end);
        if let Some(folder) = &program.folder {
            command.current_dir(folder);
        }
        let started = Instant::now();
        let child = family::start(&mut command, limits)
            .map_err(|cause| Error::Start { program: program.path.clone(), cause })?;
        Ok(Running {
            process: Some(Pid::from_child(&child)),
            limits,
            stdout,
            stderr: Some(stderr),
            stderr_tail: Vec::new(),
            output_bytes: 0,
            started,
            last_tick: started,
            last_heard: started,
            asleep: Duration::ZERO,
            least_worked: Duration::ZERO,
            cpu_time: Duration::ZERO,
            memory_bytes: 0,
            waited_too_long: false,
        })
    }

    pub fn wait(mut self) -> Result<Ended, Error> {
        while !self.is_over()? {
            wait_for_activity(&[&self], None)?;
        }
        self.end()
    }

    /// Takes what it has written, and says whether it has exited or passed a limit.
    pub fn is_over(&mut self) -> io::Result<bool> {
        let Some(process) = self.process else { return Ok(true) };
        self.drain()?;
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if waitid(WaitId::Pid(process), options)?.is_some() {
            return Ok(true);
        }
        let since_tick = self.last_tick.elapsed();
        if since_tick >= TICK {
            self.last_tick += since_tick;
            let usage = usage::measure(process);
            self.cpu_time = self.cpu_time.max(usage.cpu_time);
            self.memory_bytes = self.memory_bytes.max(usage.memory_bytes);
            let passed = since_tick.min(LONGEST_TICK);
            if usage.busy {
                self.least_worked += passed / (LEAST_SHARE * family::live_count().max(1) as u32);
            } else {
                self.asleep += passed;
            }
            let spent = self.asleep + self.cpu_time.max(self.least_worked);
            self.waited_too_long = self.started.elapsed().min(spent) > self.limits.waiting_time();
        }
        Ok(self.limit_passed().is_some())
    }

    /// Kills whatever is left of it.
    pub fn end(mut self) -> Result<Ended, Error> {
        let wall_time = self.started.elapsed();
        let exit = family::end(self.process.take().expect("a run is ended only here"))?;
        // Bounded, in case a writer that could not be killed keeps a pipe full.
        for _ in 0..64 {
            if !self.drain()? {
                break;
            }
        }
        self.cpu_time = self.cpu_time.max(exit.cpu_time);
        self.memory_bytes = self.memory_bytes.max(exit.memory_bytes);

        let limit_passed = self.limit_passed();
        let exit_code = exit.status.code().filter(|_| limit_passed.is_none());
        let (verdict, message) = limit_passed.unwrap_or_else(|| self.judge_exit(exit.status));
        let report = Report {
            verdict,
            message,
            cpu_time: self.cpu_time,
            wall_time,
            memory_kib: self.memory_bytes / 1024,
            stderr: std::mem::take(&mut self.stderr_tail),
            output: Vec::new(),
            difference: None,
        };
        Ok(Ended { report, exit_code })
    }

    fn limit_passed(&self) -> Option<(Verdict, String)> {
        let Limits { cpu_time, memory_bytes, output_bytes } = self.limits;
        let mib = |bytes| (bytes as f64 * 1000.0 / MIB as f64).round() / 1000.0;
        Some(if self.memory_bytes > memory_bytes {
            (
                Verdict::MemoryLimitExceeded,
                format!("used more than {} MiB of memory", mib(memory_bytes)),
            )
        } else if self.output_bytes > output_bytes {
            (Verdict::OutputLimitExceeded, format!("wrote more than {} MiB", mib(output_bytes)))
        } else if self.cpu_time > cpu_time {
            (Verdict::TimeLimitExceeded, format!("used more than {cpu_time:?} of CPU time"))
        } else if self.waited_too_long {
            let limit = self.limits.waiting_time();
            (Verdict::TimeLimitExceeded, format!("still running or waiting after {limit:?}"))
        } else {
            return None;
        })
    }

    fn judge_exit(&self, status: ExitStatus) -> (Verdict, String) {
        let stderr = String::from_utf8_lossy(&self.stderr_tail);
        match status.code() {
            Some(0) => (Verdict::Unchecked, String::new()),
            _ if OUT_OF_MEMORY.iter().any(|words| stderr.contains(words)) => {
                (Verdict::MemoryLimitExceeded, "asked for more memory than it could have".into())
            }
            Some(code) => (Verdict::RuntimeError, format!("exit status {code}")),
            None if status.signal() == Some(libc::SIGXCPU) => {
                (Verdict::TimeLimitExceeded, "stopped by the system's CPU limit".into())
            }
            None => (Verdict::RuntimeError, format!("killed by {status}").replace(':', "")),
        }
    }

    /// Reads each pipe once, so that a flood cannot keep the limits from being checked. Returns
    /// whether there was anything to read.
    fn drain(&mut self) -> io::Result<bool> {
        let mut buffer = [0; 1 << 16];
        let mut heard = false;
        if let Some((pipe, file)) = &mut self.stdout
            && let Some(count) = read_ready(pipe, &mut buffer)?
        {
            heard = true;
            self.output_bytes += count as u64;
            file.write_all(&buffer[..count])?;
            self.stdout.take_if(|_| count == 0);
        }
        if let Some(pipe) = &mut self.stderr
            && let Some(count) = read_ready(pipe, &mut buffer)?
        {
            heard = true;
            self.stderr_tail.extend(&buffer[count.saturating_sub(STDERR_KEPT)..count]);
            self.stderr_tail.drain(..self.stderr_tail.len().saturating_sub(STDERR_KEPT));
            self.stderr.take_if(|_| count == 0);
        }
        if heard {
            self.last_heard = Instant::now();
        }
        Ok(heard)
    }

    fn pipes(&self) -> impl Iterator<Item = BorrowedFd<'_>> {
        self.stdout.iter().map(|(pipe, _)| pipe).chain(&self.stderr).map(AsFd::as_fd)
    }

    /// Closed pipes nearly always mean that it is just exiting, so the next look comes soon.
    fn patience(&self) -> Duration {
        match self.pipes().next() {
            Some(_) => TICK,
            None => self.last_heard.elapsed().min(TICK),
        }
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if let Some(process) = self.process {
            let _ = family::end(process);
        }
    }
}

/// Sleeps until a program writes or exits, `also` can be read, or it is time for another look.
pub fn wait_for_activity(programs: &[&Running], also: Option<BorrowedFd>) -> io::Result<()> {
    let pipes = programs.iter().flat_map(|program| program.pipes()).chain(also);
    let mut watched: Vec<_> =
        pipes.map(|pipe| PollFd::from_borrowed_fd(pipe, PollFlags::IN)).collect();
    let patience = programs.iter().map(|program| program.patience()).min().unwrap_or(TICK);
    let timeout = Timespec { tv_sec: 0, tv_nsec: patience.subsec_nanos().into() };
    match poll(&mut watched, Some(&timeout)) {
        Ok(_) | Err(rustix::io::Errno::INTR) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

fn watched_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    rustix::io::ioctl_fionbio(&reader, true)?;
    Ok((reader, writer))
}

/// `None` if there is nothing to read yet, and 0 at the end.
fn read_ready(pipe: &mut PipeReader, buffer: &mut [u8]) -> io::Result<Option<usize>> {
    match pipe.read(buffer) {
        Err(error)
            if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) =>
        {
            Ok(None)
        }
        result => result.map(Some),
    }
}
