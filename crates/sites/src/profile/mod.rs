//! What each judge accepts: the built-in table, and a workspace's corrections to it.

mod keys;

use crate::link::Form;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

#[derive(Debug, thiserror::Error)]
pub enum ProfileError {
    #[error("in [workspace.metadata.judge.profiles{table}]: {cause}")]
    Invalid { table: String, cause: String },
    #[error("unknown judge `{name}`; the judges are: {known}")]
    Unknown { name: String, known: String },
}

/// What the submitted file is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    Rust,
    C,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Language::Rust => "Rust",
            Language::C => "C",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Language::Rust => "rs",
            Language::C => "c",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Profile {
    /// In lower case. Empty in the default, which is for a problem that names no judge.
    pub name: String,
    /// Subdomains count too.
    pub domains: Vec<String>,
    pub language: Language,
    /// Such as `1.85` or `1.94.1`.
    pub rustc: Option<String>,
    /// In ascending order, and never empty. See [`Profile::editions_for`].
    pub editions: Vec<u16>,
    /// Whether one edition is picked when submitting. If not, a file must work in them all.
    pub edition_is_chosen: bool,
    /// Names and versions. A version is partial or empty where it is not known.
    pub crates: BTreeMap<String, String>,
    /// In bytes.
    pub source_limit: usize,
    /// For [`Language::C`]. They go after the source file, as they name libraries.
    pub c_flags: Vec<String>,
    /// The manifest's `compare` for an imported problem, where the default would be wrong.
    pub compare: Option<String>,
    /// The forms that a problem's link takes. The first that fits counts.
    pub(crate) links: Vec<Form>,
    /// The link of the problem with a given id.
    pub(crate) problem_page: Option<String>,
    /// Where to submit, if the link's form does not say.
    pub(crate) submit_page: Option<String>,
    label: Option<String>,
    unconfirmed: Vec<String>,
}

impl Default for Profile {
    fn default() -> Self {
        Profile {
            name: String::new(),
            domains: Vec::new(),
            language: Language::Rust,
            rustc: None,
            editions: vec![2021],
            edition_is_chosen: false,
            crates: BTreeMap::new(),
            source_limit: 64 << 10,
            c_flags: ["-ansi", "-O2", "-lm"].map(String::from).into(),
            compare: None,
            links: Vec::new(),
            problem_page: None,
            submit_page: None,
            label: None,
            unconfirmed: Vec::new(),
        }
    }
}

impl Profile {
    /// The editions in which the file made from a crate of edition `own` must work.
    pub fn editions_for(&self, own: u16) -> Vec<u16> {
        match self.language {
            // The judge never sees the Rust.
            Language::C => vec![own],
            Language::Rust if self.edition_is_chosen => {
                let nearest = self.editions.iter().find(|&&edition| edition >= own);
                nearest.or(self.editions.last()).into_iter().copied().collect()
            }
            Language::Rust => self.editions.clone(),
        }
    }

    /// The edition that a new crate needs for `check` and `bundle` to agree, if `own` is too old.
    pub fn newer_edition(&self, own: u16) -> Option<u16> {
        self.editions_for(own).into_iter().min().filter(|&oldest| oldest > own)
    }

    /// The language to choose on the judge's page, for a crate of edition `own`.
    pub fn language_label(&self, own: u16) -> String {
        let label = self.label.as_deref().unwrap_or(self.language.name());
        label.replace("{edition}", &self.editions_for(own)[0].to_string())
    }

    /// Whether the figure under this key, such as `source-limit`, is shown with a (?).
    pub fn is_unconfirmed(&self, key: &str) -> bool {
        self.unconfirmed.iter().any(|other| other == key)
    }
}

/// Every judge: the built-in ones, then the user's own.
#[derive(Clone, Debug)]
pub struct Profiles(Vec<Profile>);

impl Profiles {
    pub fn built_in() -> Self {
        const TABLE: &str = include_str!("judges.toml");
        let document: toml_edit::DocumentMut = TABLE.parse().expect("judges.toml is TOML");
        let tables: Map<String, Value> = toml_edit::de::from_str(TABLE).expect("it is a table");
        let mut profiles = Profiles(Vec::new());
        // The document keeps the order, which the map does not.
        for (name, _) in document.iter() {
            profiles.set(name, &tables[name]).expect("the built-in profiles are valid");
        }
        profiles
    }

    /// The built-in judges under `overrides`: the value of `workspace.metadata.judge.profiles`,
    /// which is null if there is none.
    pub fn with_overrides(overrides: &Value) -> Result<Self, ProfileError> {
        let mut profiles = Self::built_in();
        match overrides {
            Value::Null => {}
            Value::Object(tables) => {
                for (name, table) in tables {
                    profiles.set(name, table).map_err(|cause| ProfileError::Invalid {
                        table: format!(".{name}"),
                        cause,
                    })?;
                }
            }
            _ => {
                let cause = "it must hold one table for each judge".into();
                return Err(ProfileError::Invalid { table: String::new(), cause });
            }
        }
        Ok(profiles)
    }

    fn set(&mut self, name: &str, table: &Value) -> Result<(), String> {
        // It becomes part of a file's name.
        let is_plain = |symbol: char| symbol.is_alphanumeric() || "-_.".contains(symbol);
        if !name.starts_with(char::is_alphanumeric) || !name.chars().all(is_plain) {
            return Err("a judge's name is made of letters, digits, - and _".into());
        }
        let name = name.to_lowercase();
        let index = self.0.iter().position(|profile| profile.name == name).unwrap_or_else(|| {
            self.0.push(Profile { name, ..Profile::default() });
            self.0.len() - 1
        });
        keys::apply(table, &mut self.0[index])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Profile> {
        self.0.iter()
    }

    /// Letter case does not count.
    pub fn named(&self, name: &str) -> Result<&Profile, ProfileError> {
        let wanted = name.to_lowercase();
        self.iter().find(|profile| profile.name == wanted).ok_or_else(|| {
            let known: Vec<&str> = self.iter().map(|profile| profile.name.as_str()).collect();
            ProfileError::Unknown { name: name.into(), known: known.join(", ") }
        })
    }

    /// The judge with the longest domain that `host`, in lower case, lies in.
    pub fn at_host(&self, host: &str) -> Option<&Profile> {
        let covers = |domain: &&String| {
            host.strip_suffix(*domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
        };
        let matches = self.iter().filter_map(|profile| {
            Some((profile.domains.iter().filter(covers).map(String::len).max()?, profile))
        });
        matches.max_by_key(|&(length, _)| length).map(|(_, profile)| profile)
    }
}
