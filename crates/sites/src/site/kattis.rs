//! Kattis, as its own command-line client speaks to it.

use super::{Receipt, Session, State, explain_login, if_present, no_id, pending, verdict};
use crate::Outcome::{Accepted, Rejected, Undecided};
use crate::account::kattisrc::{self, Account};
use crate::error::{Error, Result};
use crate::web::{Body, Client, html};
use crate::{Case, Destination, Environment, Link, Progress, Source, Statement, Target};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::io::{self, Read};

/// For the archive, and for all that it unpacks to.
const LARGEST_SAMPLES: u64 = 64 << 20;

struct Kattis {
    client: Client,
    account: Account,
    problem: String,
    /// `contest` or `assignment`, and its short name. With neither, the server guesses.
    event: Option<(&'static str, String)>,
    language: &'static str,
}

pub fn session(target: Target, environment: &Environment) -> Result<Box<dyn Session>> {
    let link = target.link.as_ref();
    let origin = link.filter(|link| link.is_at_home()).map(|link| link.url().origin());
    let account =
        kattisrc::find(environment, origin.as_deref().unwrap_or("https://open.kattis.com"))?;
    let secrets: Vec<&str> = account.secrets.iter().map(|(_, secret)| secret.as_str()).collect();
    let urls = [&account.login, &account.submit, &account.submissions];
    let client = Client::confined(environment.patience.request, &urls, &secrets);
    let in_link = |kind| Some((kind, target.part(kind)?.to_string()));
    let event = target.contest.clone().map(|contest| ("contest", contest));
    Ok(Box::new(Kattis {
        client: client.with_user_agent("kattis-cli-submit"),
        problem: target.id().ok_or_else(|| no_id("kattis"))?.to_lowercase(),
        event: event.or_else(|| in_link("contest")).or_else(|| in_link("assignment")),
        language: target.language.name(),
        account,
    }))
}

#[derive(Deserialize)]
struct Status {
    status_id: u32,
    testcase_index: Option<u64>,
    row_html: Option<String>,
    feedback_html: Option<String>,
}

impl Session for Kattis {
    fn destination(&mut self) -> Result<Destination> {
        Ok(Destination {
            host: self.account.submit.authority(),
            user: Some(self.account.user.clone()),
            contest: self.event.as_ref().map(|(_, name)| name.clone()),
            problem: self.problem.clone(),
            language: self.language.into(),
        })
    }

    fn send(&mut self, source: &Source) -> Result<Receipt> {
        let Account { user, secrets, login, submit, submissions } = &self.account;
        let mut fields = vec![("user", user.as_str()), ("script", "true")];
        fields.extend(secrets.iter().map(|(key, secret)| (*key, secret.as_str())));
        self.client.post(login, &Body::form(&fields)).map_err(|error| {
            let advice = format!("Save {}/download/kattisrc as ~/.kattisrc again.", login.origin());
            explain_login(error, &advice)
        })?;

        let mut fields = vec![
            ("submit", "true"),
            ("submit_ctr", "2"),
            ("script", "true"),
            ("language", self.language),
            ("problem", &self.problem),
            ("mainclass", ""),
            ("tag", ""),
        ];
        fields.extend(self.event.iter().map(|(kind, name)| (*kind, name.as_str())));
        let body = Body::multipart(&fields, "sub_file[]", source);
        let reply = self.client.submit(submit, &body, &submissions.to_string())?;
        let text = reply.text();
        let after = text.split_once("Submission ID:").map_or("", |(_, after)| after.trim_start());
        let id: String = after.chars().take_while(char::is_ascii_digit).collect();
        if id.is_empty() {
            return Err(reply.refusal());
        }
        Ok(Receipt { page: submissions.join(&[&id]).to_string(), id })
    }

    fn poll(&mut self, id: &str) -> Result<State> {
        let reply = self.client.get(&self.account.submissions.join(&[id]).with_query("json"))?;
        let status: Status = reply.json()?;
        let row = status.row_html.unwrap_or_default();
        // One icon is the verdict's own.
        let total = html::tags(&row).filter(|tag| tag.is("i")).count().saturating_sub(1) as u64;
        let cases = status.testcase_index.filter(|_| total > 0).map(|done| (done, total));
        let mut verdict = match status.status_id {
            0..=2 | 4 => return Ok(pending("Waiting")),
            3 => return Ok(pending("Compiling")),
            5 => return Ok(State::Pending(Progress { stage: "Running", cases })),
            6 => verdict(Undecided, "Judge Error"),
            8 => verdict(Rejected, "Compile Error"),
            9 => verdict(Rejected, "Run-Time Error"),
            10 => verdict(Rejected, "Memory Limit Exceeded"),
            11 => verdict(Rejected, "Output Limit Exceeded"),
            12 => verdict(Rejected, "Time Limit Exceeded"),
            13 => verdict(Rejected, "Illegal Function"),
            14 => verdict(Rejected, "Wrong Answer"),
            16 => verdict(Accepted, "Accepted"),
            other => verdict(Undecided, format!("Unknown status {other}")),
        };
        let cell = |kind| Some(html::tags(&row).find(|tag| tag.has("data-type", kind))?.line());
        let score = cell("status")
            .and_then(|text| Some(format!("score {}", text.split_once('(')?.1.split_once(')')?.0)));
        let cases = cases.filter(|&(done, _)| done > 0);
        let cases = cases.map(|(done, total)| format!("{done} of {total} cases run"));
        let details = [score, cases, cell("cpu").filter(|time| !time.is_empty())];
        verdict.details = details.iter().flatten().map(|detail| reply.quote(detail)).collect();
        let feedback = status.feedback_html.unwrap_or_default();
        verdict.message =
            html::tags(&feedback).find(|tag| tag.is("pre")).map(|pre| reply.quote(&pre.text()));
        Ok(State::Done(verdict))
    }
}

pub fn statement(link: &Link, environment: &Environment) -> Result<Statement> {
    let id = link.id("").ok_or_else(|| {
        Error::Setup(format!("{link} is not a problem's link, which ends in /problems/ID"))
    })?;
    let mut client = Client::new(environment.patience.request);
    let reply = client.get(&link.url().join(&[]))?;
    let page = reply.text();
    let with_class = |class| html::tags(&page).find(|tag| tag.has("class", class));
    let limits = with_class("metadata-grid").map(|grid| grid.rest);
    let heading = with_class("book-page-heading").or(html::tags(&page).find(|tag| tag.is("h1")));
    let Some(heading) = heading.filter(|_| limits.is_some() || with_class("problembody").is_some())
    else {
        return Err(reply.unexpected(
            "it is not a problem's page; if that needs a login, use the browser extension",
        ));
    };
    // Each label and figure is an element of its own, with no space between them.
    let limits = html::text(&limits.unwrap_or_default().replace('<', " <"));
    let is_interactive = html::tags(&page).any(|tag| tag.is("h2") && tag.line() == "Interaction")
        || page.contains("Sample Interaction")
        || page.contains("This is an interactive problem");

    let mut samples = Vec::new();
    let url = link.url().root().join(&["problems", &id, "file", "statement", "samples.zip"]);
    if !is_interactive && let Some(archive) = if_present(client.get_file(&url, LARGEST_SAMPLES))? {
        samples = unpack(&archive.bytes).map_err(|error| archive.unexpected(error.to_string()))?;
    }
    Ok(Statement {
        title: Some(heading.line()).filter(|title| !title.is_empty()).unwrap_or(id),
        time_limit: number_before("second", &limits),
        memory_limit: number_before("MB", &limits),
        is_interactive,
        samples,
        ..Statement::default()
    })
}

fn number_before(unit: &str, text: &str) -> Option<f64> {
    let words = text.split_whitespace();
    let mut pairs = words.clone().zip(words.skip(1));
    pairs.find_map(|(number, word)| number.parse().ok().filter(|_| word.starts_with(unit)))
}

/// Pairs `NAME.in` with `NAME.ans`. The names only give the order, and never become paths.
fn unpack(archive: &[u8]) -> io::Result<Vec<Case>> {
    let mut archive = zip::ZipArchive::new(io::Cursor::new(archive))?;
    let mut pairs = BTreeMap::<(usize, String), [Option<Vec<u8>>; 2]>::new();
    let mut room = LARGEST_SAMPLES;
    for index in 0..archive.len() {
        let file = archive.by_index(index)?;
        let name = String::from_utf8_lossy(file.name_raw()).into_owned();
        let (stem, side) = match name.rsplit_once('.') {
            _ if name.starts_with("__MACOSX/") => continue,
            Some((stem, "in")) => (stem, 0),
            Some((stem, "ans")) => (stem, 1),
            _ => continue,
        };
        let mut bytes = Vec::new();
        let size = file.take(room + 1).read_to_end(&mut bytes)? as u64;
        room = room.checked_sub(size).ok_or_else(|| {
            io::Error::other(format!("it unpacks to over {} MiB", LARGEST_SAMPLES >> 20))
        })?;
        // By length first, so that 2 comes before 10.
        pairs.entry((stem.len(), stem.into())).or_default()[side] = Some(bytes);
    }
    let whole = |[input, answer]: [Option<_>; 2]| Some(Case { input: input?, answer: answer? });
    Ok(pairs.into_values().filter_map(whole).collect())
}
