//! What a problem's address says: which problem it is, on which judge, and where to submit it.

mod form;

pub(crate) use form::Form;

use crate::web::Url;
use crate::{Profile, Profiles};
use form::{Parts, fill, is_word, segments};
use std::fmt;

#[derive(Clone, Debug)]
pub struct Link {
    url: Url,
    judge: Option<String>,
    is_at_home: bool,
    form: Form,
    parts: Parts,
    submit_page: Option<String>,
}

impl Link {
    /// `judge` says what an unknown host is. `None` if the text is no http or https address.
    pub fn new(text: &str, profiles: &Profiles, judge: Option<&Profile>) -> Option<Link> {
        let url = Url::parse(text)?;
        let at_home = profiles.at_host(&url.host);
        let profile = at_home.or(judge);
        let mut forms = profile.into_iter().flat_map(|profile| &profile.links);
        let (form, mut parts) =
            forms.find_map(|form| Some((form.clone(), form.read(&url)?))).unwrap_or_default();
        parts.extend([("origin".into(), url.origin()), ("host".into(), url.authority())]);
        Some(Link {
            url,
            judge: profile.map(|profile| profile.name.clone()),
            is_at_home: at_home.is_some(),
            submit_page: form.submit.clone().or_else(|| profile?.submit_page.clone()),
            form,
            parts,
        })
    }

    /// The link of the problem that the judge knows as `id`, if its profile can tell.
    pub fn of_id(id: &str, profiles: &Profiles, judge: &Profile) -> Option<Link> {
        let digits = id.find(|symbol: char| !symbol.is_ascii_digit()).unwrap_or(id.len());
        let stem = id.rsplit_once('_').map_or("", |(stem, _)| stem);
        let parts = [
            ("id", id),
            ("id-stem", &stem.replace('_', "-")),
            ("id-number", &id[..digits]),
            ("id-rest", id[digits..].trim_start_matches(['/', '-', ' '])),
        ];
        let parts = parts.into_iter().filter(|(_, word)| is_word(word));
        let parts = parts.map(|(name, word)| (name.into(), word.into())).collect();
        Link::new(&fill(judge.problem_page.as_ref()?, &parts)?, profiles, Some(judge))
    }

    /// The name of its profile.
    pub fn judge(&self) -> Option<&str> {
        self.judge.as_deref()
    }

    /// The problem's id on its judge. A UVa page has it only in its title.
    pub fn id(&self, title: &str) -> Option<String> {
        self.fill(self.form.id.as_deref().unwrap_or("{id}"), title)
    }

    pub fn submit_page(&self) -> String {
        let page = self.submit_page.as_ref().and_then(|page| Url::parse(&fill(page, &self.parts)?));
        page.as_ref().unwrap_or(&self.url).to_string()
    }

    pub(crate) fn name(&self, title: &str) -> Option<String> {
        self.fill(self.form.name.as_ref()?, title)
    }

    pub(crate) fn url(&self) -> &Url {
        &self.url
    }

    /// Whether the host is one of its judge's own domains.
    pub(crate) fn is_at_home(&self) -> bool {
        self.is_at_home
    }

    /// A word that the link's form names, such as `contest`.
    pub(crate) fn part(&self, name: &str) -> Option<&str> {
        self.parts.get(name).map(String::as_str)
    }

    pub(crate) fn has_invented(&self, limit: &str) -> bool {
        self.form.invented.iter().any(|invented| invented == limit)
    }

    fn fill(&self, template: &str, title: &str) -> Option<String> {
        // A task that two contests share has one id, but its own letter in each.
        let is_label =
            |label: &&str| label.len() <= 3 || label.bytes().all(|byte| byte.is_ascii_digit());
        let label = title.split_once(" - ").map(|(label, _)| label).filter(is_label);
        let mut parts = self.parts.clone();
        if let Some(label) = label.or_else(|| self.part("id")?.rsplit('_').next()) {
            parts.insert("label".into(), label.into());
        }
        fill(template, &parts)
    }

    /// Text that is the same for all the links to one problem, and for no other.
    pub fn identity(&self) -> String {
        let authority = self.url.authority();
        let host = authority.trim_start_matches("www.");
        if let Some(key) = fill(self.form.key.as_deref().unwrap_or("{id}"), &self.parts) {
            // A judge's mirrors are one place.
            let place = self.judge().filter(|_| self.is_at_home).unwrap_or(host);
            return format!("{place} {}", key.to_ascii_lowercase());
        }
        let counts = |pair: &&str| !matches!(pair.split('=').next(), Some("" | "lang" | "locale"));
        let query = Vec::from_iter(self.url.query.split('&').filter(counts)).join("&");
        // Some sites route by the fragment. On a known one, only a path there can be a route.
        let is_route = !self.is_at_home || self.url.fragment.contains('/');
        let fragment = if is_route { &self.url.fragment } else { "" };
        format!("{host}/{}?{query}#{fragment}", segments(&self.url.path).join("/"))
    }
}

impl Profile {
    /// For a problem that has no link.
    pub(crate) fn submit_page_of(&self, id: Option<&str>) -> Option<String> {
        let parts = id.filter(|id| is_word(id)).map(|id| ("id".into(), id.into()));
        let page = fill(self.submit_page.as_ref()?, &Parts::from_iter(parts))?;
        Some(Url::parse(&page)?.to_string())
    }
}

impl fmt::Display for Link {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.url.fmt(formatter)
    }
}
