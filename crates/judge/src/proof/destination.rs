//! Which judge a file is for.

use crate::terminal;
use anyhow::Result;
use judge_project::{Listing, Problem, Workspace};
use judge_sites::{Language, Link, Profile, Profiles};
use serde_json::Value;

pub struct Destination {
    /// Its name is empty if there is no judge.
    pub profile: Profile,
    /// The problem's page there.
    pub url: Option<String>,
}

/// The built-in ones, as the workspace corrects them.
pub fn profiles(workspace: Option<&Workspace>) -> Result<Profiles> {
    Ok(Profiles::with_overrides(
        workspace.map_or(&Value::Null, |workspace| &workspace.metadata()["profiles"]),
    )?)
}

/// `None` if the listing's judge is not known.
pub fn listed_profile<'a>(listing: &Listing, profiles: &'a Profiles) -> Option<&'a Profile> {
    let link = || Link::new(listing.url.as_ref()?, profiles, None);
    match listing.name.as_str() {
        "" => profiles.named(link()?.judge()?).ok(),
        name => profiles.named(name).ok(),
    }
}

/// The judges that the problem lists.
pub fn listed(problem: &Problem, profiles: &Profiles) -> Vec<Destination> {
    let destination = |listing: &Listing| {
        let profile = listed_profile(listing, profiles);
        if let Some(error) =
            profiles.named(&listing.name).err().filter(|_| !listing.name.is_empty())
        {
            terminal::warn(&format!("passing over the manifest's {error}"));
        }
        Some(Destination { profile: profile?.clone(), url: listing.url.clone() })
    };
    problem.judges.iter().filter_map(destination).collect()
}

/// The judge that is `wanted`, or else the problem's first that takes Rust, or else none.
pub fn choose(problem: &Problem, wanted: Option<&str>, profiles: &Profiles) -> Result<Destination> {
    let mut listed = listed(problem, profiles).into_iter();
    let Some(wanted) = wanted else {
        let first = listed.find(|listed| listed.profile.language == Language::Rust);
        return Ok(
            first.unwrap_or(Destination { profile: Profile::default(), url: problem.url.clone() })
        );
    };
    let profile = profiles.named(wanted)?.clone();
    let url =
        listed.find(|listed| listed.profile.name == profile.name).and_then(|listed| listed.url);
    Ok(Destination { profile, url })
}
