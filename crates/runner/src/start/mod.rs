//! Starts a program in a session of its own, with the kernel's limits set.

#[cfg(target_os = "linux")]
mod launcher;

use crate::{Command, Limits, affinity};
use rustix::process::{self as system, Pid, Resource, Rlimit};
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::process::CommandExt;

/// Gets ready to start programs. On Linux none reads as smaller than this process is at the first
/// call, so make that early; the first run makes it otherwise.
pub fn prepare() {
    #[cfg(target_os = "linux")]
    launcher::prepare();
}

/// What the kernel holds a program to.
#[derive(Clone, Copy)]
struct Bounds {
    stack_bytes: u64,
    /// A backstop, for where the run cannot be watched.
    cpu_seconds: u64,
    core: Option<usize>,
}

pub fn start(
    command: &Command,
    limits: Limits,
    core: Option<usize>,
    streams: [BorrowedFd; 3],
) -> io::Result<Pid> {
    let cpu_seconds = limits.cpu_time.as_secs().saturating_add(2);
    let bounds = Bounds { stack_bytes: limits.memory_bytes, cpu_seconds, core };
    #[cfg(target_os = "linux")]
    if let Some(started) = launcher::start(command, bounds, streams) {
        return started;
    }
    let [stdin, stdout, stderr] = streams.map(|stream| stream.try_clone_to_owned());
    let mut command = command.to_standard();
    command.stdin(stdin?).stdout(stdout?).stderr(stderr?);
    // SAFETY: `confine` only makes system calls. It neither allocates nor locks, so it may run
    // between fork and exec.
    unsafe { command.pre_exec(move || confine(bounds)) };
    Ok(Pid::from_child(&command.spawn()?))
}

pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = system::set_child_subreaper(Some(Pid::INIT));
}

/// Sets how deeply the programs that this process starts may recurse.
pub fn set_stack_limit(bytes: u64) -> io::Result<()> {
    set_limit(Resource::Stack, bytes)
}

fn set_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let maximum = system::getrlimit(resource).maximum;
    let current = Some(wanted.min(maximum.unwrap_or(u64::MAX)));
    Ok(system::setrlimit(resource, Rlimit { current, maximum })?)
}

/// What the new process does before it becomes the program.
fn confine(bounds: Bounds) -> io::Result<()> {
    system::setsid()?;
    adopt_orphans();
    #[cfg(target_os = "linux")]
    system::set_parent_process_death_signal(Some(system::Signal::KILL))?;
    if let Some(core) = bounds.core {
        affinity::keep_to(core);
    }
    set_stack_limit(bounds.stack_bytes)?;
    set_limit(Resource::Cpu, bounds.cpu_seconds)?;
    set_limit(Resource::Core, 0)
}
