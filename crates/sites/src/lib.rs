//! Online judges: profiles, links, downloads and submissions.
//!
//! Without the feature `network` there are only profiles and links, which build quickly and are all
//! that `judge check` needs.
//!
//! Text that comes from a judge is returned as it came, less the user's secrets. Whoever shows it
//! must keep it from acting on the terminal.
//!
//! Internal to `judge`: any release may change it.

mod link;
#[cfg(feature = "network")]
mod network;
mod profile;
mod url;

pub use link::Link;
#[cfg(feature = "network")]
pub use network::*;
pub use profile::{Dependency, Language, Profile, ProfileError, Profiles};
pub use url::Url;
