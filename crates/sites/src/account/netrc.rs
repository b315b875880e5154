//! `~/.netrc`: a login and a password for each machine.

use crate::Environment;
use crate::error::{Error, Result};
use crate::web::Url;

#[derive(Default)]
pub struct Account {
    pub user: String,
    pub password: String,
}

/// The account for exactly this host, if there is one, and the advice to give if it is needed and
/// missing or wrong. A `default` entry names no host, so it is never sent anywhere.
pub fn find(environment: &Environment, url: &Url) -> Result<(Option<Account>, String)> {
    let path = environment.variable("NETRC").map_or(environment.home.join(".netrc"), Into::into);
    let advice = format!(
        "{} needs the line `machine {} login USER password PASSWORD`, with your account there",
        path.display(),
        url.host
    );
    let text = super::read(&path)?.unwrap_or_default();
    let account = entry(&text, &url.authority()).or_else(|| entry(&text, &url.host));
    if account.as_ref().is_some_and(|found| found.user.is_empty() || found.password.is_empty()) {
        return Err(Error::Setup(format!("the login or the password is missing: {advice}")));
    }
    Ok((account, advice))
}

fn entry(text: &str, host: &str) -> Option<Account> {
    let mut words = Words(text);
    let mut found: Option<Account> = None;
    while let Some(keyword) = words.keyword() {
        match keyword.as_str() {
            "machine" | "default" if found.is_some() => break,
            "machine" => found = words.next()?.eq_ignore_ascii_case(host).then(Account::default),
            "login" | "user" | "password" | "account" => {
                let value = words.next().unwrap_or_default();
                match (&mut found, keyword.as_str()) {
                    (Some(account), "login" | "user") => account.user = value,
                    (Some(account), "password") => account.password = value,
                    _ => {}
                }
            }
            "macdef" => words.skip_paragraph(),
            _ => {}
        }
    }
    found
}

/// The text that is left.
struct Words<'a>(&'a str);

impl Words<'_> {
    /// A `#` starts a comment only in a keyword's place, as a password may start with one.
    fn keyword(&mut self) -> Option<String> {
        while let Some(comment) = self.0.trim_start().strip_prefix('#') {
            self.0 = comment.split_once(['\n', '\r']).map_or("", |(_, rest)| rest);
        }
        self.next()
    }

    /// A word runs to whitespace. One in quotes runs to the next quote, and `\` escapes in it.
    fn next(&mut self) -> Option<String> {
        let text = self.0.trim_start();
        let Some(quoted) = text.strip_prefix('"') else {
            let (word, rest) = text.split_at(text.find(char::is_whitespace).unwrap_or(text.len()));
            self.0 = rest;
            return (!word.is_empty()).then(|| word.into());
        };
        let (mut symbols, mut word) = (quoted.chars(), String::new());
        while let Some(symbol) = symbols.next().filter(|&symbol| symbol != '"') {
            word.extend(if symbol == '\\' { symbols.next() } else { Some(symbol) });
        }
        self.0 = symbols.as_str();
        Some(word)
    }

    fn skip_paragraph(&mut self) {
        let lines = self.0.split_inclusive('\n').take_while(|line| !line.trim().is_empty());
        self.0 = &self.0[lines.map(str::len).sum()..];
    }
}

#[cfg(test)]
mod tests {
    use super::entry;

    #[test]
    fn only_the_entry_of_the_very_host_is_read() {
        let text = "# machine a login no\r\nmachine b.a login machine password a\r\n\
            macdef init\r\nmachine a login no password no\r\n\r\n\
            machine A\r\n\tpassword \"p \\\"q\" # note\r\n\tlogin #me\r\n\
            default login anyone password anything\r\n";
        let account = entry(text, "a").unwrap();
        assert_eq!((account.user.as_str(), account.password.as_str()), ("#me", "p \"q"));
        assert!(entry(text, "c").is_none());
    }
}
