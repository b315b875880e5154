//! Tells the programs that we run, and all their descendants, from other processes.
//!
//! The mark is a hard limit on resident memory that is one byte below ours. Linux does not enforce
//! that limit, and a process inherits it whatever session or environment it takes. Other systems
//! hand us no orphans, and so need no mark.

use rustix::process::Pid;
use std::io;

/// Marks the calling process. It only makes system calls, so it may run between fork and exec.
pub fn set() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let lower = Some(getrlimit(Resource::Rss).maximum.unwrap_or(u64::MAX).saturating_sub(1));
        setrlimit(Resource::Rss, Rlimit { current: lower, maximum: lower })?;
    }
    Ok(())
}

/// A process that cannot be told apart counts as marked, so that no program outlives its run.
pub fn is_marked(process: Pid) -> bool {
    let limit = |process: &str| {
        let limits = std::fs::read_to_string(format!("/proc/{process}/limits")).ok()?;
        let both = limits.lines().find_map(|line| line.strip_prefix("Max resident set"))?;
        both.split_whitespace().nth(1).map(String::from)
    };
    let theirs = limit(&process.as_raw_nonzero().to_string());
    theirs.is_none() || theirs != limit("self") || theirs.as_deref() == Some("0")
}
