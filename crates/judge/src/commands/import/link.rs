//! What a problem's address says: which problem it is, on which judge, in which contest.

use crate::judges;
use crate::scaffold::slug;

/// An address less the parts that leave the problem the same: scheme, fragment and language.
#[derive(PartialEq)]
pub struct Link<'a> {
    host: String,
    path: Vec<&'a str>,
    query: Vec<&'a str>,
    /// Kept only for sites that are not known, as some route by it.
    fragment: &'a str,
}

impl<'a> Link<'a> {
    pub fn new(url: &'a str) -> Self {
        let url = url.trim().split_once("://").map_or(url, |(_, rest)| rest);
        let (url, fragment) = url.split_once('#').unwrap_or((url, ""));
        let (url, query) = url.split_once('?').unwrap_or((url, ""));
        let mut path = url.split('/').filter(|part| !part.is_empty());
        let host =
            path.next().unwrap_or("").to_ascii_lowercase().trim_start_matches("www.").to_string();
        let counts = |pair: &&str| !matches!(pair.split('=').next(), Some("" | "lang" | "locale"));
        let fragment = if judges::at_host(&host).is_some() { "" } else { fragment };
        Link {
            host,
            path: path.collect(),
            query: query.split('&').filter(counts).collect(),
            fragment,
        }
    }

    pub fn judge(&self) -> Option<&'static str> {
        judges::at_host(&self.host).map(|judge| judge.name)
    }

    /// Such as `abc400-a`. It may yet be taken, or no valid name.
    pub fn crate_name(&self, title: &str, group: Option<&str>) -> String {
        slug(&match (self.judge(), &self.path[..]) {
            (Some("atcoder"), ["contests", contest, "tasks", task]) => {
                // A task shared by two contests has one address but its own letter in each.
                let letter = title
                    .split_once(" - ")
                    .map(|(letter, _)| letter)
                    .filter(|letter| letter.len() <= 3);
                format!("{contest} {}", letter.or(task.rsplit('_').next()).unwrap_or(task))
            }
            (
                Some("codeforces"),
                [.., "contest" | "gym", contest, "problem", letter]
                | ["problemset", "problem", contest, letter],
            ) => {
                format!("cf{contest} {letter}")
            }
            (Some("kattis"), ["contests", contest, "problems", problem]) => {
                format!("{contest} {problem}")
            }
            (Some("kattis"), ["problems", problem]) => problem.to_string(),
            _ => {
                let contest = group
                    .and_then(|group| group.split_once(" - "))
                    .map_or("", |(_, contest)| contest);
                format!("{:.24} {title}", slug(contest))
            }
        })
    }
}
