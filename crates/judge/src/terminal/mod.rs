//! All that reaches the screen. Colour is stripped where it is not wanted, and text from programs,
//! files and web pages goes through [`visible`] first.

mod diff;
mod report;
mod text;

pub use report::{describe, input_preview, json_line};
pub use text::{visible, visible_lines};

use crate::{Status, interrupt};
use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::SIGPIPE;
use std::io::{self, Write};
use std::path::Path;

pub const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const GREEN: Style = AnsiColor::Green.on_default().bold();
const RED: Style = AnsiColor::Red.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();

/// Prints a line on stdout.
pub fn say(line: &str) {
    match writeln!(anstream::stdout(), "{line}") {
        Ok(()) => {}
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => interrupt::die_of(SIGPIPE),
        Err(cause) => {
            error(&format!("cannot write to stdout: {cause}"));
            judge_harness::shut_down();
            std::process::exit(Status::Trouble as i32);
        }
    }
}

/// Writes a file's bytes to stdout, as they are.
pub fn write_raw(bytes: &[u8]) -> io::Result<()> {
    io::stdout().write_all(bytes)?;
    io::stdout().flush()
}

/// Prints a line on stderr.
pub fn note(line: &str) {
    let _ = writeln!(anstream::stderr(), "{line}");
}

pub fn warn(message: &str) {
    note(&format!("{YELLOW}warning:{YELLOW:#} {}", visible_lines(message)));
}

pub fn error(message: &str) {
    note(&format!("{RED}error:{RED:#} {}", visible_lines(message)));
}

/// The status of a job, after printing the error if there is one.
pub fn or_report(outcome: anyhow::Result<Status>) -> Status {
    outcome.unwrap_or_else(|cause| {
        error(&format!("{cause:#}"));
        Status::Trouble
    })
}

/// A path for the screen: relative if it lies under the current folder.
pub fn shown(path: &Path) -> String {
    let relative = std::env::current_dir().ok().and_then(|folder| path.strip_prefix(folder).ok());
    let path = relative.filter(|path| path.components().next().is_some()).unwrap_or(path);
    visible(path.as_os_str().as_encoded_bytes())
}

/// A bar on stderr, drawn only if that is a terminal.
pub fn progress(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {msg}").expect("the template is valid");
    ProgressBar::new(length).with_style(style)
}
