//! What a running program and its descendants use, from Linux's `/proc`. Elsewhere nothing is seen,
//! and limits are enforced only by the clock and when the run ends.
//!
//! The procfs crate is not used: it would replace only `Status`, and it builds only for Linux.

use rustix::process::{Pid, getpid};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(Default)]
pub struct Usage {
    pub cpu_time: Duration,
    pub memory_bytes: u64,
    pub process_count: usize,
    /// Whether any thread is running, or waiting only for a core.
    pub is_runnable: bool,
    pub is_waiting_for_disk: bool,
}

/// One process of a running program.
pub struct Member {
    pub id: Pid,
    pub parent: Option<Pid>,
    status: Status,
}

impl Member {
    pub fn is_alive(&self) -> bool {
        self.status.0.get(Status::STATE).is_some_and(|state| state != "Z")
    }
}

/// The fields of `/proc/PID/stat` after the program's name, which may hold anything.
struct Status(Vec<String>);

impl Status {
    const STATE: usize = 0;
    /// Its own user and system time, then those of the children that it has waited for.
    const TIMES: [usize; 4] = [11, 12, 13, 14];
    const THREAD_COUNT: usize = 17;
    const RESIDENT_PAGES: usize = 21;

    fn read(folder: PathBuf) -> Option<Self> {
        let bytes = fs::read(folder.join("stat")).ok()?;
        let text = String::from_utf8_lossy(&bytes);
        Some(Status(text.rsplit_once(')')?.1.split_whitespace().map(String::from).collect()))
    }

    fn number(&self, field: usize) -> u64 {
        self.0.get(field).and_then(|text| text.parse().ok()).unwrap_or(0)
    }

    fn note_state(&self, usage: &mut Usage) {
        match self.0.get(Self::STATE).map(String::as_str) {
            Some("R") => usage.is_runnable = true,
            Some("D") => usage.is_waiting_for_disk = true,
            _ => {}
        }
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

/// A process and all its descendants, each after its parent.
pub fn tree(root: Pid) -> Vec<Member> {
    let (mut pending, mut members) = (vec![(root, None)], Vec::new());
    while let Some((id, parent)) = pending.pop() {
        let Some(status) = Status::read(folder(id)) else { continue };
        members.push(Member { id, parent, status });
        pending.extend(children(id).into_iter().map(|child| (child, Some(id))));
    }
    members
}

/// A process's program and arguments. There are none once it has exited.
pub fn command_line(process: Pid) -> Vec<OsString> {
    let bytes = fs::read(folder(process).join("cmdline")).unwrap_or_default();
    let Some(words) = bytes.strip_suffix(b"\0") else { return Vec::new() };
    words.split(|&byte| byte == 0).map(|word| OsStr::from_bytes(word).into()).collect()
}

/// The exact CPU time of a process that is not yet reaped, without its children's.
#[cfg(target_os = "linux")]
pub fn own_cpu_time(process: Pid) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec::default());
    // SAFETY: both pointers are to live local values of the types that the calls write.
    let is_read = unsafe {
        libc::clock_getcpuclockid(process.as_raw_nonzero().get(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(not(target_os = "linux"))]
pub fn own_cpu_time(_process: Pid) -> Option<Duration> {
    None
}

/// What these processes use together. Counting their shared pages only once is slow, so it is done
/// only if their memory may be above `peak_bytes`.
pub fn measure(members: &[Member], peak_bytes: u64) -> Usage {
    let mut usage = Usage { process_count: members.len(), ..Usage::default() };
    let (mut holders, mut total_bytes) = (Vec::new(), 0);
    for &Member { id, parent, ref status } in members {
        let ticks: u64 = Status::TIMES.iter().map(|&field| status.number(field)).sum();
        usage.cpu_time +=
            Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        status.note_state(&mut usage);
        if !usage.is_runnable && status.number(Status::THREAD_COUNT) > 1 {
            threads(id).filter_map(Status::read).for_each(|thread| thread.note_state(&mut usage));
        }
        if !parent.is_some_and(|parent| shares_memory(parent, id)) {
            let bytes = status.number(Status::RESIDENT_PAGES) * rustix::param::page_size() as u64;
            usage.memory_bytes = usage.memory_bytes.max(bytes);
            total_bytes += bytes;
            holders.push(id);
        }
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

/// Whether the two processes share one address space, as they do between `vfork` and `exec`.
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
