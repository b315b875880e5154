//! Reads one profile's table. Each key replaces what the profile had.

use super::{Language, Profile};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::collections::BTreeMap;

const KEYS: &str = "rustc, editions, crates, source-limit, language, c-flags, edition-is-chosen, \
    domains, compare, label, submit-page, problem-page, links";
const EDITIONS: [u16; 4] = [2015, 2018, 2021, 2024];

pub fn apply(table: &Value, profile: &mut Profile) -> Result<(), String> {
    let table = table.as_object().ok_or("it must be a table")?;
    // A user who states a figure knows it.
    profile.unconfirmed.retain(|key| !table.contains_key(key));
    if table.contains_key("language") {
        profile.label = None;
    }
    for (key, value) in table {
        let wrong = |expected: &str| format!("`{key}` must be {expected}, not {value}");
        match key.as_str() {
            "rustc" => {
                let version = read::<String>(value).filter(|text| is_version(text, 2));
                profile.rustc =
                    Some(version.ok_or_else(|| wrong("a version in quotes, such as \"1.80\""))?);
            }
            "editions" => {
                profile.editions = editions(value)
                    .ok_or_else(|| wrong(&format!("a list of one or more of {EDITIONS:?}")))?;
            }
            "crates" => {
                profile.crates = crates(value)
                    .ok_or_else(|| wrong("names and versions, such as { rand = \"0.8.5\" }"))?;
            }
            "source-limit" => {
                let bytes = read(value).filter(|&bytes: &usize| bytes > 0);
                profile.source_limit = bytes.ok_or_else(|| wrong("a number of bytes above 0"))?;
            }
            "language" => {
                profile.language = value
                    .as_str()
                    .and_then(|name| read::<Language>(&name.to_lowercase().into()))
                    .ok_or_else(|| wrong("\"rust\" or \"c\""))?;
            }
            "c-flags" => profile.c_flags = read(value).ok_or_else(|| wrong("a list of flags"))?,
            "edition-is-chosen" => {
                profile.edition_is_chosen = read(value).ok_or_else(|| wrong("true or false"))?;
            }
            "domains" => {
                let is_host = |name: &String| !name.is_empty() && !name.contains(['/', ':', ' ']);
                let domains = read::<Vec<String>>(value)
                    .filter(|domains| domains.iter().all(is_host))
                    .ok_or_else(|| wrong("a list of host names, such as [\"example.org\"]"))?;
                profile.domains = domains.iter().map(|domain| domain.to_lowercase()).collect();
            }
            "compare" => {
                let is_mode = |mode: &&str| ["lines", "tokens", "exact", "kattis"].contains(mode);
                let mode = value.as_str().filter(is_mode);
                profile.compare =
                    Some(mode.ok_or_else(|| wrong("lines, tokens, exact or kattis"))?.into());
            }
            "label" => profile.label = Some(read(value).ok_or_else(|| wrong("text"))?),
            "submit-page" => {
                profile.submit_page = Some(read(value).ok_or_else(|| wrong("a link"))?);
            }
            "problem-page" => {
                profile.problem_page = Some(read(value).ok_or_else(|| wrong("a link"))?);
            }
            "links" => {
                profile.links = serde_json::from_value(value.clone())
                    .map_err(|error| format!("in `links`: {error}"))?;
            }
            "unconfirmed" => {
                profile.unconfirmed = read(value).ok_or_else(|| wrong("a list of keys"))?;
            }
            _ => return Err(format!("unknown key `{key}`; the keys are: {KEYS}")),
        }
    }
    Ok(())
}

fn read<T: DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(value).ok()
}

/// Whether it is from `fewest` to three numbers, joined by dots.
fn is_version(text: &str, fewest: usize) -> bool {
    let is_number = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    (fewest..=3).contains(&text.split('.').count()) && text.split('.').all(is_number)
}

/// Years, bare or in quotes as Cargo has them.
fn editions(value: &Value) -> Option<Vec<u16>> {
    let year = |item: &Value| {
        read(item).or_else(|| item.as_str()?.parse().ok()).filter(|year| EDITIONS.contains(year))
    };
    let mut years: Vec<u16> = value.as_array()?.iter().map(year).collect::<Option<_>>()?;
    years.sort_unstable();
    years.dedup();
    (!years.is_empty()).then_some(years)
}

/// A table of versions as in `[dependencies]`, or a list of `NAME` or `NAME@VERSION`.
fn crates(value: &Value) -> Option<BTreeMap<String, String>> {
    let pairs: Vec<(&str, &str)> = match value {
        Value::Object(table) => {
            table.iter().map(|(name, version)| Some((name.as_str(), version.as_str()?))).collect()
        }
        Value::Array(list) => list
            .iter()
            .map(|item| item.as_str().map(|item| item.split_once(['@', ' ']).unwrap_or((item, ""))))
            .collect(),
        _ => None,
    }?;
    let checked = |(name, version): (&str, &str)| {
        let version = version.trim_start_matches(['=', '^', '*', ' ']);
        let is_name = !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        (is_name && (version.is_empty() || is_version(version, 1)))
            .then(|| (name.to_string(), version.to_string()))
    };
    pairs.into_iter().map(checked).collect()
}
