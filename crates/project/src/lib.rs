//! What a problem is, wherever it came from; builds its programs and writes users' files.
//!
//! A [`Catalog`] finds a [`Problem`]. Its [`Terms`] are its settings under the flags, and give the
//! [`Suite`] of cases. A [`Builder`] makes programs of sources.
//!
//! Internal to `judge`: any release may change it.

mod build;
mod catalog;
pub mod files;
pub mod history;
mod inputs;
mod load;
pub mod output;
mod package;
mod problem;
pub mod scaffold;
mod settings;
mod source;
pub mod store;
mod suite;
mod workspace;

pub use build::{Build, Builder, Compiled};
pub use catalog::{Catalog, Entry};
pub use inputs::{Inputs, Probe};
pub use problem::{Listing, Problem, Role};
pub use settings::{Settings, Terms, positive};
pub use source::{Source, Target};
pub use suite::{NoCases, Suite, TestCase};
pub use workspace::{Workspace, starting_folder};

use std::path::Path;

/// What is worth telling while work goes on. The texts may hold anything.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Notice {
    Note(String),
    Warning(String),
    /// A compiler's messages, perhaps in colour.
    Diagnostics(String),
}

/// A path for a message: relative if it lies under the current folder.
pub fn shown(path: &Path) -> String {
    let relative = std::env::current_dir().ok().and_then(|folder| path.strip_prefix(folder).ok());
    let path = relative.filter(|path| path.components().next().is_some()).unwrap_or(path);
    path.to_string_lossy().into_owned()
}

/// Up to `most` names, and a sign that there are more.
pub fn some_of<Name: AsRef<str>>(names: &[Name], most: usize) -> String {
    let first: Vec<&str> = names.iter().take(most).map(Name::as_ref).collect();
    match names.len() - first.len() {
        0 => first.join(", "),
        more => format!("{} and {more} more", first.join(", ")),
    }
}
