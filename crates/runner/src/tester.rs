//! Runs a tester, which starts the solution itself, and holds each of the two to its own limits.
//!
//! They are one tree of processes, in which the solution is known by its command line.

use crate::meter::{Meter, Partner, Ticker};
use crate::process::{Process, open_input, read_ready, wait_for_activity, watched_pipe};
use crate::usage::{self, Member};
use crate::{Command, Ending, Error, Job, Run, start};
use rustix::event::{PollFd, PollFlags};
use rustix::process::Pid;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

/// These keep the command line that they were started with.
const INTERPRETERS: [&str; 4] = ["python", "pypy", "java", "node"];

pub struct Tested {
    /// Its stderr holds the solution's too.
    pub tester: Run,
    /// Only the tester sees its exit status, so it counts as a success unless it passed a limit.
    pub solution: Run,
}

/// Runs `tester` on the file `input`, with the solution's command as further arguments, and copies
/// its stdout to `output`.
pub fn run_tester(
    tester: Job,
    solution: Job,
    input: &Path,
    output: &mut dyn Write,
) -> Result<Tested, Error> {
    let mut finder = Finder::new(solution.command);
    let mut command = tester.command.clone();
    command.arguments.extend_from_slice(&finder.words);
    command.variables.extend_from_slice(&solution.command.variables);

    let reservation = start::reserve_core();
    let core = reservation.as_ref().map(|reservation| reservation.core);
    let (stdin, (stdout, stdout_end)) = (open_input(Some(input))?, watched_pipe()?);
    let job = Job { command: &command, ..tester };
    let mut process = Process::start(job, core, stdin, stdout_end.into())?;
    let (mut stdout, mut ticker) = (Some(stdout), Ticker::start());
    let mut copy = |stdout: &mut _| read_ready(stdout, &mut |bytes| output.write_all(bytes));
    let mut meter = Meter::new(solution.limits);

    process.allow_quick_exit()?;
    while !process.is_over()? && meter.limit_passed().is_none() {
        let pipe = stdout.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN));
        wait_for_activity(&[&process], pipe.collect(), &ticker)?;
        meter.output_bytes += copy(&mut stdout)? as u64;
        let Some(passed) = ticker.tick() else { continue };
        let had_found = !finder.found.is_empty();
        let (of_solution, of_tester) = finder.split(usage::tree(process.id));
        if !had_found && !finder.found.is_empty() {
            // What was counted until now was a guess, and has turned out to be the tester's.
            process.meter.memory_bytes = process.meter.memory_bytes.max(meter.memory_bytes);
            meter = Meter::new(solution.limits);
        }
        meter.record(usage::measure(&of_solution, meter.memory_bytes));
        process.meter.record(usage::measure(&of_tester, process.meter.memory_bytes));
        let as_partner =
            |meter: &Meter| if meter.is_working() { Partner::Working } else { Partner::Idle };
        process.meter.add_time(passed, as_partner(&meter));
        if of_solution.iter().any(Member::is_alive) {
            meter.add_time(passed, as_partner(&process.meter));
        }
    }

    let (own_time, own_memory) = (usage::own_cpu_time(process.id), process.meter.memory_bytes);
    let tester = process.end_and_drain(&mut || {
        copy(&mut stdout).inspect(|&bytes| meter.output_bytes += bytes as u64)
    })?;
    // Samples miss the last few milliseconds. The kernel's account does not, but it is of the tester
    // and its children together, so it serves only where the solution's part can be told.
    if !finder.has_seen_helper && finder.found.len() <= 1 {
        let children_time = tester.cpu_time.saturating_sub(own_time.unwrap_or_default());
        meter.cpu_time = meter.cpu_time.max(children_time);
    }
    if tester.memory_bytes > 2 * own_memory {
        meter.memory_bytes = meter.memory_bytes.max(tester.memory_bytes);
    }
    let solution = meter.to_run(Ending::Exited(0), tester.wall_time, Vec::new());
    Ok(Tested { tester, solution })
}

/// Tells the solution's processes from the tester's.
struct Finder {
    /// The solution's program and arguments.
    words: Vec<OsString>,
    /// The words of its `#!` line, which the kernel puts before those.
    shebang: Vec<OsString>,
    /// Whether it may turn into another command, as a shell script does by `exec`.
    may_exec: bool,
    /// The processes that have been seen with its command line.
    found: Vec<Pid>,
    /// Whether the tester has been seen to run anything else.
    has_seen_helper: bool,
}

impl Finder {
    fn new(solution: &Command) -> Self {
        let mut words = vec![solution.path.clone().into_os_string()];
        words.extend_from_slice(&solution.arguments);
        let shebang = shebang(&solution.folder.clone().unwrap_or_default().join(&solution.path));
        let name = file_name(&words[0]).to_string_lossy();
        let is_interpreter = INTERPRETERS.iter().any(|start| name.starts_with(start));
        let is_plain_executable = shebang.is_empty() && solution.arguments.is_empty();
        let may_exec = !is_interpreter && !is_plain_executable;
        Finder { words, shebang, may_exec, found: Vec::new(), has_seen_helper: false }
    }

    /// What comes before the solution's command in `line`, if that is how the line ends.
    fn before_command<'a>(&self, line: &'a [OsString]) -> Option<&'a [OsString]> {
        let (program, before) = line.strip_suffix(&self.words[1..])?.split_last()?;
        (file_name(program) == file_name(&self.words[0])).then_some(before)
    }

    /// The solution's processes, and the tester's.
    fn split(&mut self, tree: Vec<Member>) -> (Vec<Member>, Vec<Member>) {
        let (mut of_solution, mut others) = (Vec::<Member>::new(), Vec::new());
        for member in tree {
            let is_its_child = of_solution.iter().any(|own| Some(own.id) == member.parent);
            if is_its_child || self.found.contains(&member.id) {
                of_solution.push(member);
                continue;
            }
            let line = usage::command_line(member.id);
            let is_in_shebang =
                |word: &OsString| self.shebang.iter().any(|own| file_name(own) == file_name(word));
            match self.before_command(&line) {
                Some(before) if before.iter().all(is_in_shebang) => {
                    self.found.push(member.id);
                    of_solution.push(member);
                }
                // The tester itself, under a wrapper or just forked, still has the solution's
                // command among its arguments.
                before => others.push((before.is_some() || member.parent.is_none(), member)),
            }
        }
        let mut of_tester = Vec::new();
        for (is_tester, member) in others {
            self.has_seen_helper |= member.parent.is_some();
            // A solution that has turned into another command cannot be told from a helper.
            if !is_tester && self.may_exec && self.found.is_empty() {
                of_solution.push(member);
            } else {
                of_tester.push(member);
            }
        }
        (of_solution, of_tester)
    }
}

fn file_name(word: &OsStr) -> &OsStr {
    Path::new(word).file_name().unwrap_or(word)
}

fn shebang(program: &Path) -> Vec<OsString> {
    let mut start = [0; 256];
    let length = File::open(program).and_then(|mut file| file.read(&mut start)).unwrap_or(0);
    let Some(script) = start[..length].strip_prefix(b"#!") else { return Vec::new() };
    let script = String::from_utf8_lossy(script);
    script.lines().take(1).flat_map(str::split_whitespace).map(OsString::from).collect()
}
