//! The judges' profiles.

use super::{DIM, say, table, visible};
use anstyle::Style;
use judge_sites::{Language, Profile, Site};

const HEADING: [&str; 7] =
    ["Judge", "Compiler", "Editions", "Crates", "Source limit", "Submit", "Domain"];
const MOST_CRATES_NAMED: usize = 2;

pub fn all(profiles: &[&Profile]) {
    table(HEADING, profiles.iter().map(|profile| cells(profile).map(|cell| (cell, Style::new()))));
    say(&format!("{DIM}(?) could not be confirmed. `judge judges NAME` lists its crates.{DIM:#}"));
}

pub fn one(profile: &Profile) {
    let mut cells = cells(profile);
    cells[6] = visible(profile.domains.join(", "));
    for (heading, cell) in HEADING.iter().zip(cells).filter(|(_, cell)| !cell.is_empty()) {
        say(&format!("{DIM}{heading:13}{DIM:#} {cell}"));
    }
    if !profile.crates.is_empty() {
        say("");
    }
    for (name, version) in &profile.crates {
        let features = profile.crate_features.get(name).map(|features| features.join(", "));
        let features = features.map_or(String::new(), |features| format!(" ({features})"));
        say(visible(format!("{name} {version}{features}")).trim_end());
    }
}

fn cells(profile: &Profile) -> [String; 7] {
    let marked = |key, text: String| if profile.is_unconfirmed(key) { text + " (?)" } else { text };
    let editions = Vec::from_iter(profile.editions.iter().map(u16::to_string));
    let crates = match profile.crates.len() {
        0 => "none".into(),
        1..=MOST_CRATES_NAMED => Vec::from_iter(profile.crates.keys().cloned()).join(", "),
        count => count.to_string(),
    };
    let [compiler, editions, crates] = match profile.language {
        Language::C => {
            [marked("c-flags", format!("C {}", profile.c_flags.join(" "))), "".into(), "".into()]
        }
        Language::Rust => [
            marked("rustc", format!("rustc {}", profile.rustc.as_deref().unwrap_or("unknown"))),
            marked(
                "editions",
                editions.join(if profile.edition_is_chosen { " or " } else { ", " }),
            ),
            marked("crates", crates),
        ],
    };
    let limit = match profile.source_limit {
        bytes if bytes % 1024 == 0 => format!("{} KiB", bytes / 1024),
        bytes => format!("{bytes} bytes"),
    };
    let route = match Site::named(&profile.name) {
        _ if profile.extension => "extension",
        Some(_) => "direct",
        None => "browser",
    };
    let domain = profile.domains.first().cloned().unwrap_or_default();
    let limit = marked("source-limit", limit);
    [profile.name.clone(), compiler, editions, crates, limit, route.into(), domain].map(visible)
}
