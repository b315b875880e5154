//! What a problem's address says: which problem it is, on which judge, and where to submit it.

use crate::profile::link_pattern::{Captures, LinkPattern, fill, is_word, segments};
use crate::profile::{Profile, Profiles};
use crate::url::Url;
use std::fmt;

/// Such as `A`, `Ex` or `F12`. A longer start of a title is part of the problem's name.
const LONGEST_LABEL: usize = 3;

#[derive(Clone, Debug)]
pub struct Link {
    url: Url,
    judge: Option<String>,
    has_known_host: bool,
    /// The first of the judge's patterns that matches, or else an empty one.
    pattern: LinkPattern,
    captures: Captures,
    submit_page: Option<String>,
}

impl Link {
    /// A host that no profile lists is taken to be `judge`'s. `None` if the text is no http or https
    /// address.
    pub fn new(text: &str, profiles: &Profiles, judge: Option<&Profile>) -> Option<Link> {
        let url = Url::parse(text)?;
        let by_host = profiles.at_host(&url.host);
        let profile = by_host.or(judge);
        let mut patterns = profile.into_iter().flat_map(|profile| &profile.links);
        let (pattern, mut captures) = patterns
            .find_map(|pattern| pattern.captures(&url).map(|found| (pattern.clone(), found)))
            .unwrap_or_default();
        captures.extend([("origin".into(), url.origin()), ("host".into(), url.authority())]);
        Some(Link {
            url,
            judge: profile.map(|profile| profile.name.clone()),
            has_known_host: by_host.is_some(),
            submit_page: pattern.submit.clone().or_else(|| profile?.submit_page.clone()),
            pattern,
            captures,
        })
    }

    /// The link of the problem that the judge knows as `id`, if its profile can tell.
    pub fn of_id(id: &str, profiles: &Profiles, judge: &Profile) -> Option<Link> {
        let digits = id.find(|symbol: char| !symbol.is_ascii_digit()).unwrap_or(id.len());
        let stem = id.rsplit_once('_').map_or("", |(stem, _)| stem);
        let words = [
            ("id", id),
            ("id-stem", &stem.replace('_', "-")),
            ("id-number", &id[..digits]),
            ("id-rest", id[digits..].trim_start_matches(['/', '-', ' '])),
        ];
        let words = words.into_iter().filter(|(_, word)| is_word(word));
        let captures = words.map(|(name, word)| (name.into(), word.into())).collect();
        Link::new(&fill(judge.problem_page.as_ref()?, &captures)?, profiles, Some(judge))
    }

    /// If this is the page of a whole contest, the link of its problem with this title. Any other
    /// link stays as it is.
    pub fn narrowed_to(self, title: &str, profiles: &Profiles) -> Link {
        let narrowed = || {
            let (label, _) = title.split_once(". ")?;
            if label.len() > LONGEST_LABEL || !is_word(label) {
                return None;
            }
            let url = self.fill_with_label(self.pattern.problem.as_ref()?, Some(label))?;
            Link::new(&url, profiles, profiles.named(self.judge()?).ok())
        };
        narrowed().unwrap_or(self)
    }

    /// The name of its judge's profile.
    pub fn judge(&self) -> Option<&str> {
        self.judge.as_deref()
    }

    /// The problem's id on its judge. A UVa page has it only in its title.
    pub fn id(&self, title: &str) -> Option<String> {
        self.fill_with_label(self.pattern.id.as_deref().unwrap_or("{id}"), self.label(title))
    }

    pub fn submit_page(&self) -> String {
        let page = self.submit_page.as_ref().and_then(|page| fill(page, &self.captures));
        page.and_then(|page| Url::parse(&page)).as_ref().unwrap_or(&self.url).to_string()
    }

    /// The words for its crate's name, if the pattern gives them.
    pub fn name(&self, title: &str) -> Option<String> {
        self.fill_with_label(self.pattern.name.as_ref()?, self.label(title))
    }

    pub fn url(&self) -> &Url {
        &self.url
    }

    /// Whether the host is in one of its judge's `domains`.
    pub fn has_known_host(&self) -> bool {
        self.has_known_host
    }

    /// A word that the pattern captured, such as `contest`.
    pub fn capture(&self, name: &str) -> Option<&str> {
        self.captures.get(name).map(String::as_str)
    }

    /// Whether the browser extension makes up this limit, such as `time-limit`, for such a page.
    pub fn has_invented(&self, limit: &str) -> bool {
        self.pattern.invented.iter().any(|invented| invented == limit)
    }

    /// Whether the link is known to lead to one problem. Any other link may be shared by several.
    pub fn names_a_problem(&self) -> bool {
        self.key().is_some()
    }

    /// Text that is the same for all the links to one page, and for no other.
    pub fn identity(&self) -> String {
        let authority = self.url.authority();
        let host = authority.trim_start_matches("www.");
        if let Some(key) = self.key() {
            // The judge's name stands for the host, so that its mirrors count as one site.
            let site = self.judge().filter(|_| self.has_known_host).unwrap_or(host);
            return format!("{site} {}", key.to_ascii_lowercase());
        }
        let counts = |pair: &&str| !matches!(pair.split('=').next(), Some("" | "lang" | "locale"));
        let query = Vec::from_iter(self.url.query.split('&').filter(counts)).join("&");
        // Some sites choose the page by the fragment. A known judge does so only if it holds a path.
        let chooses_page = !self.has_known_host || self.url.fragment.contains('/');
        let fragment = if chooses_page { &self.url.fragment } else { "" };
        format!("{host}/{}?{query}#{fragment}", segments(&self.url.path).join("/"))
    }

    fn key(&self) -> Option<String> {
        fill(self.pattern.key.as_deref().unwrap_or("{id}"), &self.captures)
    }

    /// The title comes first, as a task that two contests share has one id but a letter in each.
    fn label<'a>(&'a self, title: &'a str) -> Option<&'a str> {
        let is_label = |text: &&str| {
            text.len() <= LONGEST_LABEL || text.bytes().all(|byte| byte.is_ascii_digit())
        };
        let in_title = title.split_once(" - ").map(|(label, _)| label).filter(is_label);
        in_title.or_else(|| self.capture("id")?.rsplit('_').next())
    }

    fn fill_with_label(&self, template: &str, label: Option<&str>) -> Option<String> {
        let mut captures = self.captures.clone();
        captures.extend(label.map(|label| ("label".into(), label.into())));
        fill(template, &captures)
    }
}

impl fmt::Display for Link {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.url.fmt(formatter)
    }
}
