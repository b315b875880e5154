//! Online judges: profiles, links, downloads and submissions.
//!
//! Internal to `judge`: any release may change it.

mod profile;

pub use profile::{Language, Profile, ProfileError, Profiles};
