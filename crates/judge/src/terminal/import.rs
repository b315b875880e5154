//! What `import` made.

use super::{note, progress, say, shown, visible};
use indicatif::ProgressBar;
use judge_project::Definition;
use judge_sites::Statement;
use std::path::Path;

pub fn listening(port: u16) {
    say(&format!(
        "Listening on port {port}. Click Competitive Companion on a problem or contest page."
    ));
}

/// `what` is the title, or else the link.
pub fn already_here(what: &str, name: &str) {
    say(&visible(format!("\"{what}\" is already here as {name}; nothing was changed.")));
}

pub fn imported(statement: &Statement, problem: &Definition) {
    say(&format!(
        "Imported \"{}\" as {}, with {} sample(s).\n  Edit {}",
        visible(&statement.title),
        problem.name,
        statement.samples.len(),
        shown(&problem.solution.path())
    ));
}

pub fn needs_interactor(cases: &Path) {
    say(&format!(
        "  It is interactive, so it needs an interactor, with that program's inputs in {}.",
        shown(cases)
    ));
}

/// A bar on a terminal, and elsewhere a line for each test.
pub struct Downloads(ProgressBar);

impl Downloads {
    pub fn new(count: usize) -> Self {
        Downloads(progress(count as u64))
    }

    pub fn start_next(&self) {
        self.0.inc(1);
        let (number, count) = (self.0.position(), self.0.length().unwrap_or_default());
        let text = format!("Downloading test {number}/{count}");
        if self.0.is_hidden() { note(&text) } else { self.0.set_message(text) }
    }

    pub fn failed(&self, cause: &anyhow::Error) {
        self.0.suspend(|| super::error(&format!("{cause:#}")));
    }
}

pub fn tests_added(added: usize, missing: usize, listed: usize, folder: &Path) {
    say(&format!("Added {added} of the judge's {listed} test(s) to {}.", shown(folder)));
    if missing > 0 {
        say(&format!("  {missing} are missing; the same command tries them again."));
    }
}
