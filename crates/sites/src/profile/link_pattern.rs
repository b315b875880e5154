//! One shape that a judge's links take: a row of `links` in its profile.
//!
//! In `path`, `{NAME}` captures a word, `*` is any one segment and `**` any number of them. It may
//! go on with `?KEY={NAME}` and `#SEGMENTS`. The other fields are templates, which can use those
//! captures and:
//!
//! - `{origin}` and `{host}`, from the link;
//! - `{label}`: the `A` of a title `A - Name`, or else what follows the id's last `_`.
//!
//! A profile's `problem-page` is a template that can use `{id}`, `{id-stem}` (the id up to its last
//! `_`), `{id-number}` (its leading digits) and `{id-rest}` (what follows those).

use crate::url::Url;
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LinkPattern {
    path: String,
    /// The problem's id on its judge [default: `{id}`].
    pub id: Option<String>,
    /// Links with the same key are one problem [default: `{id}`].
    pub key: Option<String>,
    /// The words of the crate's name [default: the contest and the title].
    pub name: Option<String>,
    /// The page to submit on [default: the profile's `submit-page`, or else the link].
    pub submit: Option<String>,
    /// For a page that shows a whole contest: the link of its problem with the title `{label}. Name`.
    pub problem: Option<String>,
    /// The limits that the browser extension makes up for such a page.
    #[serde(default)]
    pub invented: Vec<String>,
}

/// The words that a pattern took from a link, by name.
pub type Captures = BTreeMap<String, String>;

impl LinkPattern {
    /// `None` if the link does not match.
    pub fn captures(&self, url: &Url) -> Option<Captures> {
        let (path, fragment) = self.path.split_once('#').unwrap_or((&self.path, "**"));
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        let mut captures = Captures::new();
        let is_match = match_segments(&segments(path), &segments(&url.path), &mut captures)
            && match_segments(&segments(fragment), &segments(&url.fragment), &mut captures)
            && query.split_terminator('&').all(|wanted| {
                url.query.split('&').any(|pair| match_word(wanted, pair, &mut captures))
            });
        is_match.then_some(captures)
    }
}

pub fn segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|segment| !segment.is_empty()).collect()
}

fn match_segments(patterns: &[&str], segments: &[&str], captures: &mut Captures) -> bool {
    match (patterns, segments) {
        (["**", patterns @ ..], _) => (0..=segments.len())
            .any(|skipped| match_segments(patterns, &segments[skipped..], captures)),
        ([pattern, patterns @ ..], [segment, segments @ ..]) => {
            match_word(pattern, segment, captures) && match_segments(patterns, segments, captures)
        }
        _ => patterns.is_empty() && segments.is_empty(),
    }
}

fn match_word(pattern: &str, text: &str, captures: &mut Captures) -> bool {
    let Some((before, name, after)) = split_at_placeholder(pattern) else {
        return pattern == "*" || pattern == text;
    };
    let word = text.strip_prefix(before).and_then(|text| text.strip_suffix(after));
    word.filter(|word| is_word(word))
        .map(|word| captures.insert(name.into(), word.into()))
        .is_some()
}

/// Whether it can be put anywhere in an address without being escaped.
pub fn is_word(text: &str) -> bool {
    text.starts_with(|symbol: char| symbol.is_ascii_alphanumeric() || symbol == '_')
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

/// `None` if the template uses a name that was not captured.
pub fn fill(mut template: &str, captures: &Captures) -> Option<String> {
    let mut text = String::new();
    while let Some((before, name, after)) = split_at_placeholder(template) {
        text.extend([before, captures.get(name)?]);
        template = after;
    }
    Some(text + template)
}

/// The text before the first `{NAME}`, the name, and the text after it.
fn split_at_placeholder(template: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = template.split_once('{')?;
    let (name, after) = rest.split_once('}')?;
    Some((before, name, after))
}
