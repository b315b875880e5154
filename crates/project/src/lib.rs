//! What a problem is, wherever it came from; builds its programs and writes users' files.
//!
//! A [`Catalog`] finds a problem's [`Definition`], by one loader for each place that it can come
//! from. [`resolve`] makes a complete [`Problem`] of that and the flags. A [`Builder`] makes
//! programs of its sources.
//!
//! Internal to `judge`: any release may change it.

mod build;
pub mod cases;
mod catalog;
mod definition;
mod destination;
pub mod files;
pub mod history;
mod inputs;
mod kept_outputs;
mod languages;
mod load;
mod locations;
pub mod output;
mod package;
mod problem;
mod resolve;
pub mod scaffold;
pub mod scores;
mod settings;
mod shared_cases;
mod source;
pub mod store;
mod test_case;
mod timing;
mod workspace;

pub use build::{Build, Builder, Compiled};
pub use cases::NoCases;
pub use catalog::Catalog;
pub use definition::{Definition, Entry, Listing, Role};
pub use destination::{Destination, Judges, Wanted};
pub use inputs::{Inputs, Probe};
pub use kept_outputs::KeptOutputs;
pub use locations::Locations;
pub use problem::Problem;
pub use resolve::resolve;
pub use settings::{Settings, positive};
pub use source::{Features, Source, Target};
pub use test_case::TestCase;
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
