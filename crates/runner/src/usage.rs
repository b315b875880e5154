//! What a running program and its descendants use, from Linux's `/proc`. Elsewhere nothing is seen,
//! and limits are enforced only by the clock and when the run ends.
//!
//! The procfs crate would replace only `Status`, and builds for Linux alone.

use rustix::process::{Pid, getpid};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Default)]
pub struct Usage {
    pub cpu_time: Duration,
    pub memory_bytes: u64,
    /// Whether any thread is running, or waiting only for a core.
    pub busy: bool,
}

/// The fields of `/proc/PID/stat` after the program's name, which may hold anything.
struct Status(Vec<String>);

impl Status {
    const STATE: usize = 0;
    /// Its own user and system time, then those of the children that it has waited for.
    const TIMES: [usize; 4] = [11, 12, 13, 14];
    const RESIDENT_PAGES: usize = 21;

    fn read(folder: PathBuf) -> Option<Self> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        Some(Status(text.rsplit_once(')')?.1.split_whitespace().map(String::from).collect()))
    }

    fn number(&self, field: usize) -> u64 {
        self.0.get(field).and_then(|text| text.parse().ok()).unwrap_or(0)
    }

    fn is_runnable(&self) -> bool {
        self.0.get(Self::STATE).is_some_and(|state| state == "R")
    }
}

fn folder(process: Pid) -> PathBuf {
    format!("/proc/{}", process.as_raw_nonzero()).into()
}

fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder(process).join("task")).into_iter().flatten();
    entries.flatten().map(|entry| entry.path())
}

fn children_of_thread(thread: &Path) -> Vec<Pid> {
    let text = fs::read_to_string(thread.join("children")).unwrap_or_default();
    text.split_whitespace().filter_map(|number| Pid::from_raw(number.parse().ok()?)).collect()
}

pub fn children(process: Pid) -> Vec<Pid> {
    threads(process).flat_map(|thread| children_of_thread(&thread)).collect()
}

/// The children of this process's first thread, which is the one that the kernel gives orphans to.
pub fn adopted_children() -> Vec<Pid> {
    children_of_thread(format!("/proc/self/task/{}", getpid().as_raw_nonzero()).as_ref())
}

/// Memory is measured with care only if it may be above `peak_bytes`.
pub fn measure(root: Pid, peak_bytes: u64) -> Usage {
    let mut usage = Usage::default();
    let (mut pending, mut holders, mut total_bytes) = (vec![(root, None)], Vec::new(), 0);
    while let Some((process, parent)) = pending.pop() {
        let Some(status) = Status::read(folder(process)) else { continue };
        let ticks: u64 = Status::TIMES.iter().map(|&field| status.number(field)).sum();
        usage.cpu_time +=
            Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        usage.busy |= status.is_runnable()
            || threads(process).filter_map(Status::read).any(|thread| thread.is_runnable());
        if !parent.is_some_and(|parent| shares_memory(parent, process)) {
            let bytes = status.number(Status::RESIDENT_PAGES) * rustix::param::page_size() as u64;
            usage.memory_bytes = usage.memory_bytes.max(bytes);
            total_bytes += bytes;
            holders.push(process);
        }
        pending.extend(children(process).into_iter().map(|child| (child, Some(process))));
    }
    let may_be_peak = holders.len() > 1 && total_bytes > peak_bytes;
    if may_be_peak && !Path::new("/proc/self/smaps_rollup").exists() {
        usage.memory_bytes = total_bytes;
    } else if may_be_peak {
        // Shares shift when a process exits during the count, so a new peak must be seen twice.
        let count = || holders.iter().filter_map(|&process| share_bytes(process)).sum::<u64>();
        let first = count();
        if first > peak_bytes {
            usage.memory_bytes = usage.memory_bytes.max(first.min(count()));
        }
    }
    usage
}

/// Its resident memory, with each shared page divided among those that share it.
fn share_bytes(process: Pid) -> Option<u64> {
    let text = fs::read_to_string(folder(process).join("smaps_rollup")).ok()?;
    let kib = text.lines().find_map(|line| line.strip_prefix("Pss:")?.strip_suffix("kB"))?;
    Some(kib.trim().parse::<u64>().ok()? * 1024)
}

/// Whether the two are one memory under two names, as between `vfork` and `exec`.
#[cfg(target_os = "linux")]
fn shares_memory(parent: Pid, child: Pid) -> bool {
    const KCMP_VM: libc::c_int = 1;
    let [parent, child] = [parent, child].map(|process| process.as_raw_nonzero().get());
    // SAFETY: the call takes and returns plain integers.
    unsafe { libc::syscall(libc::SYS_kcmp, parent, child, KCMP_VM, 0usize, 0usize) == 0 }
}

#[cfg(not(target_os = "linux"))]
fn shares_memory(_parent: Pid, _child: Pid) -> bool {
    false
}
