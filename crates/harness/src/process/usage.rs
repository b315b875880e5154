//! What a running program and its descendants use, from Linux's `/proc`. Elsewhere nothing is seen,
//! and limits are enforced only by the clock and when the run ends.

use rustix::process::Pid;
use std::fs;
use std::path::PathBuf;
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
    fs::read_dir(folder(process).join("task"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

pub fn children(process: Pid) -> Vec<Pid> {
    let lists =
        threads(process).filter_map(|thread| fs::read_to_string(thread.join("children")).ok());
    let text: String = lists.collect();
    text.split_whitespace().filter_map(|number| Pid::from_raw(number.parse().ok()?)).collect()
}

pub fn measure(root: Pid) -> Usage {
    let mut usage = Usage::default();
    let mut pending = vec![root];
    while let Some(process) = pending.pop() {
        let Some(status) = Status::read(folder(process)) else { continue };
        let ticks: u64 = Status::TIMES.iter().map(|&field| status.number(field)).sum();
        usage.cpu_time +=
            Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        usage.memory_bytes +=
            status.number(Status::RESIDENT_PAGES) * rustix::param::page_size() as u64;
        usage.busy |= status.is_runnable()
            || threads(process).filter_map(Status::read).any(|thread| thread.is_runnable());
        pending.extend(children(process));
    }
    usage
}
