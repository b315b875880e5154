//! One form of a judge's links: a row of `links` in its profile.
//!
//! In `path`, `{NAME}` takes a word, `*` is any one segment and `**` any number of them. It may go
//! on with `?KEY={NAME}` and `#SEGMENTS`. The other fields are templates over those names and:
//!
//! - `{origin}` and `{host}`, from the link;
//! - `{label}`: the `A` of a title `A - Name`, or else what follows the id's last `_`.
//!
//! A profile's `problem-page` is a template over `{id}`, `{id-stem}` (before its last `_`),
//! `{id-number}` (its leading digits) and `{id-rest}`.

use crate::web::Url;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Form {
    path: String,
    /// The problem's id on its judge [default: `{id}`].
    pub id: Option<String>,
    /// Links with the same key are one problem [default: `{id}`].
    pub key: Option<String>,
    /// The words of the crate's name [default: the contest and the title].
    pub name: Option<String>,
    /// The page to submit on [default: the profile's `submit-page`, or else the link].
    pub submit: Option<String>,
    /// The limits that the browser extension makes up for such a page.
    #[serde(default)]
    pub invented: Vec<String>,
}

/// The words that a link's form took from it, by name.
pub type Parts = BTreeMap<String, String>;

impl Form {
    pub fn read(&self, url: &Url) -> Option<Parts> {
        let (path, fragment) = self.path.split_once('#').unwrap_or((&self.path, "**"));
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        let mut parts = Parts::new();
        let fits = read_segments(&segments(path), &segments(&url.path), &mut parts)
            && read_segments(&segments(fragment), &segments(&url.fragment), &mut parts)
            && query
                .split_terminator('&')
                .all(|wanted| url.query.split('&').any(|pair| read_word(wanted, pair, &mut parts)));
        fits.then_some(parts)
    }
}

pub fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty()).collect()
}

fn read_segments(patterns: &[&str], segments: &[&str], parts: &mut Parts) -> bool {
    match (patterns, segments) {
        (["**", patterns @ ..], _) => {
            (0..=segments.len()).any(|skipped| read_segments(patterns, &segments[skipped..], parts))
        }
        ([pattern, patterns @ ..], [segment, segments @ ..]) => {
            read_word(pattern, segment, parts) && read_segments(patterns, segments, parts)
        }
        _ => patterns.is_empty() && segments.is_empty(),
    }
}

fn read_word(pattern: &str, text: &str, parts: &mut Parts) -> bool {
    let Some((before, name, after)) = first_name(pattern) else {
        return pattern == "*" || pattern == text;
    };
    let word = text.strip_prefix(before).and_then(|text| text.strip_suffix(after));
    word.filter(|word| is_word(word)).map(|word| parts.insert(name.into(), word.into())).is_some()
}

/// Whether it means the same wherever it is put in an address.
pub fn is_word(text: &str) -> bool {
    text.starts_with(|symbol: char| symbol.is_ascii_alphanumeric() || symbol == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

/// `None` if the template names a part that is missing.
pub fn fill(mut template: &str, parts: &Parts) -> Option<String> {
    let mut text = String::new();
    while let Some((before, name, after)) = first_name(template) {
        text.extend([before, parts.get(name)?]);
        template = after;
    }
    Some(text + template)
}

fn first_name(template: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = template.split_once('{')?;
    let (name, after) = rest.split_once('}')?;
    Some((before, name, after))
}
