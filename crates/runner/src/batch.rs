//! Runs one program by itself, on a file.

use crate::meter::{Partner, Ticker};
use crate::process::{Process, open_input, read_ready, wait_for_activity, watched_pipe};
use crate::{Error, Job, Run};
use rustix::event::{PollFd, PollFlags};
use std::io::Write;
use std::path::Path;

impl Job<'_> {
    /// Runs it on the file `input`, or on nothing, and copies its stdout to `output`.
    pub fn run(self, input: Option<&Path>, output: &mut dyn Write) -> Result<Run, Error> {
        let (stdin, (stdout, stdout_end)) = (open_input(input)?, watched_pipe()?);
        let mut process = Process::start(self, None, stdin, stdout_end.into())?;
        let (mut stdout, mut ticker) = (Some(stdout), Ticker::start());
        let mut copy = |stdout: &mut _| read_ready(stdout, &mut |bytes| output.write_all(bytes));

        process.allow_quick_exit()?;
        while !process.is_over()? {
            let pipe = stdout.iter().map(|pipe| PollFd::new(pipe, PollFlags::IN));
            wait_for_activity(&[&process], pipe.collect(), &ticker)?;
            process.meter.output_bytes += copy(&mut stdout)? as u64;
            if let Some(passed) = ticker.tick() {
                process.sample();
                process.meter.add_time(passed, Partner::Idle);
            }
        }
        process.end_and_drain(&mut || copy(&mut stdout))
    }
}
