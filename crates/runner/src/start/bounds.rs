//! The limits that the kernel enforces, and how a new process takes them on.

use crate::{affinity, mark};
use rustix::process::{self as system, Resource, Rlimit};
use std::io;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub stack_bytes: u64,
    /// A backstop, for where the run cannot be watched.
    pub cpu_seconds: u64,
    pub core: Option<usize>,
    /// Whether it stays in the caller's session and process group, and so can use the terminal.
    pub is_attached: bool,
}

/// Makes this process the new parent of any of its descendants whose own parent dies.
pub fn adopt_orphans() {
    #[cfg(target_os = "linux")]
    let _ = system::set_child_subreaper(Some(system::Pid::INIT));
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
pub fn confine(bounds: Bounds) -> io::Result<()> {
    mark::set()?;
    if !bounds.is_attached {
        system::setsid()?;
        adopt_orphans();
        set_limit(Resource::Cpu, bounds.cpu_seconds)?;
        set_limit(Resource::Core, 0)?;
    }
    #[cfg(target_os = "linux")]
    system::set_parent_process_death_signal(Some(system::Signal::KILL))?;
    if let Some(core) = bounds.core {
        affinity::keep_to(core);
    }
    set_stack_limit(bounds.stack_bytes)
}
