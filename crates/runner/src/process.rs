//! Watches one running program: keeps the end of its stderr, and stops it at a limit.

use crate::{Ending, Error, Job, Limits, Run, family, usage};
use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

/// How often time and memory are looked at.
const TICK: Duration = Duration::from_millis(10);
/// A longer gap between two looks means that this process itself was held up, as by Ctrl-Z.
const LONGEST_TICK: Duration = Duration::from_millis(250);
/// A run is taken to get at least one part in this many of a core, shared with the other runs.
const LEAST_SHARE: u32 = 4;

pub struct Process<'a> {
    job: Job<'a>,
    /// `None` once it has been ended.
    id: Option<Pid>,
    /// Readable once it has exited, on systems that have such a thing.
    exit: Option<OwnedFd>,
    stderr: Option<PipeReader>,
    stderr_tail: VecDeque<u8>,
    output_bytes: u64,
    started: Instant,
    last_tick: Instant,
    has_talked: bool,
    /// Time spent waiting for anything but a core, so that a busy machine changes no verdict.
    asleep: Duration,
    /// The CPU time that it must have had while it was busy. The kernel forgets the time of children
    /// that nobody waits for, and a program that works only through those must still be stopped.
    least_worked: Duration,
    cpu_time: Duration,
    memory_bytes: u64,
    waited_too_long: bool,
}

impl<'a> Process<'a> {
    pub fn start(
        job: Job<'a>,
        core: Option<usize>,
        stdin: OwnedFd,
        stdout: OwnedFd,
    ) -> Result<Self, Error> {
        let (stderr, stderr_end) = watched_pipe()?;
        let started = Instant::now();
        let id = family::start(&job, core, [stdin.as_fd(), stdout.as_fd(), stderr_end.as_fd()])
            .map_err(|cause| Error::Start { program: job.command.path.clone(), cause })?;
        #[cfg(target_os = "linux")]
        let exit = rustix::process::pidfd_open(id, rustix::process::PidfdFlags::empty()).ok();
        #[cfg(not(target_os = "linux"))]
        let exit = None;
        Ok(Process {
            job,
            id: Some(id),
            exit,
            stderr: Some(stderr),
            stderr_tail: VecDeque::new(),
            output_bytes: 0,
            started,
            last_tick: started,
            has_talked: false,
            asleep: Duration::ZERO,
            least_worked: Duration::ZERO,
            cpu_time: Duration::ZERO,
            memory_bytes: 0,
            waited_too_long: false,
        })
    }

    /// Most runs end at once, and their output fits in the pipe: one wake-up is enough for them.
    pub fn allow_quick_exit(&self) -> io::Result<()> {
        let Some(exit) = &self.exit else { return Ok(()) };
        sleep_on(&mut [PollFd::new(exit, PollFlags::IN)], TICK / 5)
    }

    pub fn count_output(&mut self, bytes: usize) {
        self.output_bytes += bytes as u64;
    }

    /// Time in which it talks to another program does not count as waiting.
    pub fn note_talk(&mut self) {
        self.has_talked = true;
    }

    /// Whether it has exited or passed a limit.
    pub fn is_over(&mut self) -> io::Result<bool> {
        let Some(id) = self.id else { return Ok(true) };
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if waitid(WaitId::Pid(id), options)?.is_some() {
            return Ok(true);
        }
        self.read_stderr()?;
        let since_tick = self.last_tick.elapsed();
        if since_tick >= TICK {
            self.last_tick += since_tick;
            let usage = usage::measure(id, self.memory_bytes);
            self.cpu_time = self.cpu_time.max(usage.cpu_time);
            self.memory_bytes = self.memory_bytes.max(usage.memory_bytes);
            self.measure_output_file();
            let passed = since_tick.min(LONGEST_TICK);
            if std::mem::take(&mut self.has_talked) || usage.busy {
                self.least_worked += passed / (LEAST_SHARE * family::live_count().max(1) as u32);
            } else {
                self.asleep += passed;
            }
            let spent = self.asleep + self.cpu_time.max(self.least_worked);
            self.waited_too_long =
                self.started.elapsed().min(spent) > self.job.limits.waiting_time();
        }
        Ok(self.limit_passed().is_some())
    }

    /// Kills whatever is left of it. `read_output` takes more of its stdout, and says how much.
    pub fn end_and_drain(
        mut self,
        mut read_output: impl FnMut() -> io::Result<usize>,
    ) -> Result<Run, Error> {
        let wall_time = self.started.elapsed();
        let exit = family::end(self.id.take().expect("a run is ended only here"))?;
        // Bounded, in case a writer that could not be killed keeps a pipe full.
        for _ in 0..64 {
            let output = read_output()?;
            self.count_output(output);
            if output + self.read_stderr()? == 0 {
                break;
            }
        }
        self.cpu_time = self.cpu_time.max(exit.cpu_time);
        self.memory_bytes = self.memory_bytes.max(exit.memory_bytes);
        self.measure_output_file();

        let stderr = Vec::from(std::mem::take(&mut self.stderr_tail));
        let own_ending = || Ending::of(exit.status, &stderr, self.job.limits.cpu_time);
        let ending = self.limit_passed().unwrap_or_else(own_ending);
        Ok(Run {
            ending,
            cpu_time: self.cpu_time,
            wall_time,
            memory_bytes: self.memory_bytes,
            stderr,
        })
    }

    fn measure_output_file(&mut self) {
        if let Some(file) = self.job.output_file.and_then(|path| path.metadata().ok()) {
            self.output_bytes = self.output_bytes.max(file.len());
        }
    }

    fn limit_passed(&self) -> Option<Ending> {
        let limits @ Limits { cpu_time, memory_bytes, output_bytes } = self.job.limits;
        let passings = [
            (self.memory_bytes > memory_bytes, Ending::OutOfMemory(memory_bytes)),
            (self.output_bytes > output_bytes, Ending::OutOfOutput(output_bytes)),
            (self.cpu_time > cpu_time, Ending::OutOfTime(cpu_time)),
            (self.waited_too_long, Ending::Stalled(limits.waiting_time())),
        ];
        passings.into_iter().find_map(|(is_passed, ending)| is_passed.then_some(ending))
    }

    fn read_stderr(&mut self) -> io::Result<usize> {
        let (tail, kept) = (&mut self.stderr_tail, self.job.kept_bytes);
        read_ready(&mut self.stderr, |bytes| {
            tail.extend(&bytes[bytes.len().saturating_sub(kept)..]);
            tail.drain(..tail.len().saturating_sub(kept));
            Ok(())
        })
    }

    /// Where no exit is signalled, a closed stderr nearly always means that one is near.
    fn patience(&self) -> Duration {
        if self.exit.is_none() && self.stderr.is_none() { TICK / 50 } else { TICK }
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        if let Some(id) = self.id {
            let _ = family::end(id);
        }
    }
}

/// Sleeps until a program exits or writes to stderr, a pipe is ready, or it is time for a look.
pub fn wait_for_activity<'a>(
    processes: impl IntoIterator<Item = &'a Process<'a>>,
    pipes: impl Iterator<Item = PollFd<'a>>,
) -> io::Result<()> {
    let (mut watched, mut patience) = (Vec::from_iter(pipes), TICK);
    for process in processes {
        watched.extend(process.exit.iter().map(|exit| PollFd::new(exit, PollFlags::IN)));
        watched.extend(process.stderr.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
        patience = patience.min(process.patience());
    }
    sleep_on(&mut watched, patience)
}

fn sleep_on(watched: &mut [PollFd], patience: Duration) -> io::Result<()> {
    match poll(watched, Some(&Timespec { tv_sec: 0, tv_nsec: patience.subsec_nanos().into() })) {
        Ok(_) | Err(Errno::INTR) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

/// A pipe whose reading never blocks.
pub fn watched_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    rustix::io::ioctl_fionbio(&reader, true)?;
    Ok((reader, writer))
}

/// Reads once, so that a flood cannot keep the limits from being checked, and closes the pipe at
/// its end. Returns how many bytes it handed to `take`.
pub fn read_ready(
    pipe: &mut Option<PipeReader>,
    take: impl FnOnce(&[u8]) -> io::Result<()>,
) -> io::Result<usize> {
    let Some(open) = pipe else { return Ok(0) };
    let mut buffer = Vec::with_capacity(1 << 16);
    match rustix::io::read(open, spare_capacity(&mut buffer)) {
        Ok(0) => *pipe = None,
        Ok(_) => take(&buffer)?,
        Err(Errno::AGAIN | Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    Ok(buffer.len())
}
