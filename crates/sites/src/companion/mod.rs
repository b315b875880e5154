//! Problems from the Competitive Companion browser extension.

mod server;

pub use server::listen;

use crate::{Case, Link, Profile, Profiles, Statement};
use serde::Deserialize;

/// What the extension sends for each problem. Fields that are of no use here are ignored.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    name: String,
    /// "Judge - Contest", or just the judge.
    group: Option<String>,
    url: Option<String>,
    /// In milliseconds.
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    tests: Option<Vec<Sample>>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Debug, Deserialize)]
struct Sample {
    input: String,
    output: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: Option<String>,
    file_name: Option<String>,
}

impl Stream {
    fn file(self) -> Option<String> {
        self.file_name.filter(|_| self.r#type.as_deref() == Some("file"))
    }
}

/// A contest arrives as `size` pages with one id.
#[derive(Clone, Debug, Deserialize)]
pub struct Batch {
    pub id: serde_json::Value,
    pub size: usize,
}

impl Page {
    /// `judge` says what an unknown host is.
    pub fn into_statement(self, profiles: &Profiles, judge: Option<&Profile>) -> Statement {
        let judge =
            judge.or_else(|| profiles.named("domjudge").ok().filter(|_| self.is_domjudge()));
        let link = self.url.as_ref().and_then(|url| Link::new(url, profiles, judge));
        let is_real = |limit| !link.as_ref().is_some_and(|link| link.has_invented(limit));
        let is_interactive = self.interactive == Some(true);
        let samples = self.tests.into_iter().flatten().filter(|_| !is_interactive);
        let case =
            |sample: Sample| Case { input: sample.input.into(), answer: sample.output.into() };
        let judge = link.as_ref().and_then(Link::judge).or(judge.map(|judge| judge.name.as_str()));
        Statement {
            title: self.name,
            contest: self.group.and_then(|group| Some(group.split_once(" - ")?.1.into())),
            judge: judge.map(String::from),
            time_limit: self.time_limit.filter(|_| is_real("time-limit")).map(|time| time / 1e3),
            memory_limit: self.memory_limit.filter(|_| is_real("memory-limit")),
            link,
            is_interactive,
            input_file: self.input.and_then(Stream::file).filter(|_| !is_interactive),
            output_file: self.output.and_then(Stream::file).filter(|_| !is_interactive),
            samples: samples.map(case).collect(),
        }
    }

    /// DOMjudge has no domain, and from its version 8.3 the extension sends no link for it.
    fn is_domjudge(&self) -> bool {
        let site = self.group.as_ref().and_then(|group| group.split(" - ").next());
        site.is_some_and(|site| site.trim().eq_ignore_ascii_case("DOMjudge"))
    }

    fn is_known_by_something(&self) -> bool {
        self.is_domjudge() || self.url.as_ref().is_some_and(|url| !url.trim().is_empty())
    }
}
