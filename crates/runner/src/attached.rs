//! Runs a program as a shell would: on the caller's terminal, and with no limit but the stack's.

use crate::family::{self, Exit};
use crate::process::open_input;
use crate::{Command, Error, start};
use std::io;
use std::os::fd::AsFd;
use std::path::Path;

/// It reads the file `input`, or else the caller's stdin, and shares the caller's stdout and stderr.
pub fn run_attached(
    command: &Command,
    input: Option<&Path>,
    stack_bytes: u64,
) -> Result<Exit, Error> {
    let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
    let file = input.map(|input| open_input(Some(input))).transpose()?;
    let input = file.as_ref().map_or(stdin.as_fd(), AsFd::as_fd);
    let process =
        start::start_attached(command, stack_bytes, [input, stdout.as_fd(), stderr.as_fd()])
            .map_err(|cause| Error::Start { program: command.path.clone(), cause })?;
    Ok(family::reap(process)?)
}
