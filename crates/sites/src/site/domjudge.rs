//! DOMjudge, through its API, with the settings that its own client reads.

use super::{Receipt, Session, State, no_id, pending, verdict};
use crate::Outcome::{Accepted, Rejected, Undecided};
use crate::account::netrc;
use crate::error::{Error, Result};
use crate::web::{Body, Client, Url, text_of};
use crate::{Destination, Environment, Source, Target};
use serde_json::Value;

struct Domjudge {
    client: Client,
    base: Url,
    user: Option<String>,
    advice: String,
    target: Target,
    choice: Option<Choice>,
}

/// The server's ids.
#[derive(Clone)]
struct Choice {
    contest: String,
    problem: String,
    language: String,
}

pub fn session(mut target: Target, environment: &Environment) -> Result<Box<dyn Session>> {
    let base = environment.url("SUBMITBASEURL")?.ok_or_else(|| {
        Error::Setup(
            "set SUBMITBASEURL to the address of the DOMjudge site, and put the account that its \
             organisers gave you in ~/.netrc, as `machine HOST login USER password PASSWORD`"
                .into(),
        )
    })?;
    if target.id().is_none() && target.title.is_empty() {
        return Err(no_id("domjudge"));
    }
    // With no account the site may still know the team, by its IP address.
    let (account, advice) = netrc::find(environment, &base)?;
    let password = account.as_ref().map(|account| account.password.as_str());
    let mut client = Client::confined(environment.patience.request, &[&base], password.as_slice());
    if let Some(account) = &account {
        client = client.with_basic_authorization(&account.user, &account.password);
    }
    let in_link = target.part("contest");
    let implied = environment.variable("SUBMITCONTEST").or(in_link).map(String::from);
    (target.id, target.contest) = (target.id(), target.contest.or(implied));
    let user = account.map(|account| account.user);
    Ok(Box::new(Domjudge { client, base, user, advice, target, choice: None }))
}

pub fn page(environment: &Environment) -> Option<Url> {
    Some(environment.url("SUBMITBASEURL").ok()??.join(&["team", "submit"]))
}

impl Domjudge {
    fn api(&self, path: &[&str]) -> Url {
        self.base.join(&["api", "v4", "contests"]).join(path)
    }

    fn list(&mut self, path: &[&str]) -> Result<Vec<Value>> {
        let reply = self.client.get(&self.api(path)).map_err(|error| match error.status() {
            Some(401) => Error::Setup(format!("cannot log in: {error}\n{}", self.advice)),
            Some(403) if self.user.is_none() => Error::Setup(format!("{error}\n{}", self.advice)),
            _ => error,
        })?;
        reply.json()
    }

    fn contest(&mut self) -> Result<Value> {
        let contests = self.list(&[])?;
        let wanted = self.target.contest.as_deref();
        let fits = |contest: &Value| {
            wanted.is_none_or(|wanted| has_any(contest, &["id", "shortname"], wanted))
        };
        the_only(&contests, fits).ok_or_else(|| {
            let problem = wanted.map_or("no contest is chosen".into(), |wanted| {
                format!("no one contest is called `{wanted}`")
            });
            let all = listing(&contests, &["shortname", "name"]);
            Error::Setup(format!("{problem}; give --contest, or set SUBMITCONTEST. {all}"))
        })
    }

    /// With no id, the title must fit in full: a label alone could be left from another contest.
    fn problem(&mut self, contest: &str) -> Result<Value> {
        let problems = self.list(&[contest, "problems"])?;
        let Target { id, title, .. } = &self.target;
        let fits = |problem: &Value| match id {
            Some(id) => has_any(problem, &["id", "label"], id),
            None => {
                has_any(problem, &["name"], title)
                    || joined(problem, &["label", "name"]).eq_ignore_ascii_case(title)
            }
        };
        let by_name = || {
            the_only(&problems, |problem| {
                has_any(problem, &["name"], id.as_deref().unwrap_or(title))
            })
        };
        the_only(&problems, fits).or_else(by_name).ok_or_else(|| {
            Error::Setup(format!(
                "no one problem is called `{}`; give its label or name as --problem. {}",
                id.as_ref().unwrap_or(title),
                listing(&problems, &["label", "name"])
            ))
        })
    }

    fn language(&mut self, contest: &str) -> Result<Value> {
        let languages = self.list(&[contest, "languages"])?;
        let wanted = self.target.language;
        let fits = |language: &&Value| {
            let extensions = language["extensions"].as_array();
            extensions.is_some_and(|all| all.contains(&wanted.extension().into()))
        };
        languages.iter().find(fits).cloned().ok_or_else(|| {
            Error::Setup(format!(
                "this contest takes no {}, unless its organisers switch it on. {}",
                wanted.name(),
                listing(&languages, &["name"])
            ))
        })
    }

    fn choice(&mut self) -> Result<Choice> {
        if self.choice.is_none() {
            self.destination()?;
        }
        Ok(self.choice.clone().expect("finding the destination makes the choice"))
    }
}

impl Session for Domjudge {
    fn destination(&mut self) -> Result<Destination> {
        let id = |item: &Value| text_of(&item["id"]).unwrap_or_default();
        let contest = self.contest()?;
        let (problem, language) = (self.problem(&id(&contest))?, self.language(&id(&contest))?);
        self.choice =
            Some(Choice { contest: id(&contest), problem: id(&problem), language: id(&language) });
        Ok(Destination {
            host: self.base.authority(),
            user: self.user.clone(),
            contest: Some(joined(&contest, &["shortname"])),
            problem: joined(&problem, &["label", "name"]),
            language: joined(&language, &["name"]),
        })
    }

    fn send(&mut self, source: &Source) -> Result<Receipt> {
        let Choice { contest, problem, language } = self.choice()?;
        let body =
            Body::multipart(&[("problem", &problem), ("language", &language)], "code[]", source);
        let (url, team) = (self.api(&[&contest, "submissions"]), self.base.join(&["team"]));
        let reply =
            self.client.submit(&url, &body, &team.to_string()).map_err(|error| match error {
                // The lists may be public, and then this is the first request that needs the account.
                Error::Refused { words } if self.user.is_none() => {
                    Error::Refused { words: format!("{words}\n{}", self.advice) }
                }
                error => error,
            })?;
        let id = reply.json().ok().and_then(|receipt: Value| text_of(&receipt["id"]));
        let id = id.ok_or_else(|| reply.refusal())?;
        Ok(Receipt { page: team.join(&["submission", &id]).to_string(), id })
    }

    fn poll(&mut self, id: &str) -> Result<State> {
        let contest = self.choice()?.contest;
        let query: String = form_urlencoded::byte_serialize(id.as_bytes()).collect();
        let url = self.api(&[&contest, "judgements"]).with_query(format!("submission_id={query}"));
        let reply = self.client.get(&url)?;
        // Another submission's verdict, or one that a rejudging replaced, must never pass for ours.
        let counts = |judgement: &Value| {
            text_of(&judgement["submission_id"]).is_some_and(|other| other == id)
                && judgement["valid"] != false
        };
        let Some(judgement) = reply.json::<Vec<Value>>()?.into_iter().rfind(counts) else {
            return Ok(pending("Waiting"));
        };
        let mut verdict = match judgement["judgement_type_id"].as_str() {
            None => return Ok(pending("Running")),
            Some("AC") => verdict(Accepted, "Accepted"),
            Some("WA") => verdict(Rejected, "Wrong Answer"),
            Some("TLE") => verdict(Rejected, "Time Limit Exceeded"),
            Some("RTE") => verdict(Rejected, "Run-Time Error"),
            Some("MLE") => verdict(Rejected, "Memory Limit Exceeded"),
            Some("OLE") => verdict(Rejected, "Output Limit Exceeded"),
            Some("CE") => verdict(Rejected, "Compile Error"),
            Some("NO") => verdict(Rejected, "No Output"),
            Some("PE") => verdict(Rejected, "Presentation Error"),
            Some("JE") => verdict(Undecided, "Judge Error"),
            Some("IE") => verdict(Undecided, "Import Error"),
            Some(other) => verdict(Undecided, format!("Unknown verdict {}", reply.quote(other))),
        };
        verdict.details.extend(judgement["max_run_time"].as_f64().map(|time| format!("{time} s")));
        Ok(State::Done(verdict))
    }
}

fn has_any(item: &Value, keys: &[&str], wanted: &str) -> bool {
    keys.iter().any(|key| text_of(&item[key]).is_some_and(|text| text.eq_ignore_ascii_case(wanted)))
}

fn the_only(items: &[Value], fits: impl Fn(&Value) -> bool) -> Option<Value> {
    let mut fitting = items.iter().filter(|item| fits(item));
    fitting.next().filter(|_| fitting.next().is_none()).cloned()
}

/// Such as `A: Apples`, or the id if the item has none of those keys.
fn joined(item: &Value, keys: &[&str]) -> String {
    let texts: Vec<String> = keys.iter().filter_map(|key| text_of(&item[key])).collect();
    if texts.is_empty() { text_of(&item["id"]).unwrap_or_default() } else { texts.join(": ") }
}

fn listing(items: &[Value], keys: &[&str]) -> String {
    let lines: String = items.iter().map(|item| format!("\n  {}", joined(item, keys))).collect();
    format!(
        "The site lists{}",
        if lines.is_empty() { " none.".into() } else { format!(":{lines}") }
    )
}
