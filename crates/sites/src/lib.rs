//! Online judges: profiles, links, downloads and submissions.
//!
//! Text that comes from a judge is returned as it came, less the user's secrets. Whoever shows it
//! must keep it from acting on the terminal.
//!
//! Internal to `judge`: any release may change it.

mod account;
pub mod companion;
mod environment;
mod error;
pub mod hand_over;
mod link;
mod profile;
mod site;
mod statement;
mod submission;
mod web;

pub use environment::{Environment, Patience};
pub use error::Error;
pub use link::Link;
pub use profile::{Language, Profile, ProfileError, Profiles};
pub use site::{RemoteCase, Site};
pub use statement::{Case, Statement};
pub use submission::{
    Destination, Outcome, Progress, Source, Submission, Submitter, Target, Verdict,
};
