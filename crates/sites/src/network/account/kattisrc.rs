//! `~/.kattisrc`: the INI file that Kattis hands out.

use crate::Url;
use crate::network::environment::Environment;
use crate::network::error::{Error, Result};
use std::collections::HashMap;

pub struct Account {
    pub user: String,
    /// `token`, `password` or both, as the login form names them.
    pub secrets: Vec<(&'static str, String)>,
    pub login: Url,
    pub submit: Url,
    pub submissions: Url,
}

/// Values by `section.key`, in lower case.
type Values = HashMap<String, String>;

/// `origin` is the Kattis site that an error tells the user to download the file from.
pub fn find(environment: &Environment, origin: &str) -> Result<Account> {
    let path = environment.home.join(".kattisrc");
    let wrong = |fault: &str| {
        Error::Setup(format!(
            "{} {fault}; log in to Kattis, and save {origin}/download/kattisrc as that file",
            path.display()
        ))
    };
    let personal = super::read(&path)?.ok_or_else(|| wrong("is missing"))?;
    let mut values = Values::new();
    // Kattis's own client reads this first, and contest machines name their host in it.
    let shared = environment.site_wide.join("kattisrc");
    parse(&super::read(&shared)?.unwrap_or_default(), &mut values)
        .map_err(|fault| Error::Setup(format!("{} {fault}", shared.display())))?;
    parse(&personal, &mut values).map_err(|fault| wrong(&fault))?;

    let secrets: Vec<_> = ["token", "password"]
        .into_iter()
        .filter_map(|key| Some((key, values.get(&format!("user.{key}"))?.clone())))
        .collect();
    if secrets.is_empty() {
        return Err(wrong("has no `token` under [user]"));
    }
    let url = |key: &str, page: &str| {
        let url = match (values.get(&format!("kattis.{key}")), values.get("kattis.hostname")) {
            (Some(url), _) => Url::parse(url),
            (None, Some(host)) => Url::parse(host).map(|host| host.join(&[page])),
            (None, None) => None,
        };
        url.ok_or_else(|| wrong(&format!("has no usable `{key}` or `hostname` under [kattis]")))
    };
    let user =
        values.get("user.username").ok_or_else(|| wrong("has no `username` under [user]"))?;
    Ok(Account {
        user: user.clone(),
        secrets,
        login: url("loginurl", "login")?,
        submit: url("submissionurl", "submit")?,
        submissions: url("submissionsurl", "submissions")?,
    })
}

fn parse(text: &str, values: &mut Values) -> std::result::Result<(), String> {
    let mut section = "";
    for (index, line) in text.lines().flat_map(|line| line.split('\r')).map(str::trim).enumerate() {
        if line.is_empty() || line.starts_with(['#', ';']) {
            continue;
        }
        if let Some((name, _)) = line.strip_prefix('[').and_then(|line| line.split_once(']')) {
            section = name.trim();
            continue;
        }
        let Some((key, value)) = line.split_once([':', '=']) else {
            return Err(format!("has no `key: value` on line {}", index + 1));
        };
        let value = value.trim();
        let value =
            value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(value);
        if !value.is_empty() {
            values.insert(format!("{section}.{}", key.trim()).to_lowercase(), value.into());
        }
    }
    Ok(())
}
