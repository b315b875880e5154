//! `judge submit`, against servers on loopback. The protocols' details are tested in judge-sites.

use crate::import::write_script;
use crate::sandbox::{Background, Outcome, Sandbox, finish};
use crate::server::{Answer, Server, ok};
use rustix::fs::{Mode, OFlags};
use rustix::pty;
use serde_json::json;
use std::env;
use std::fs::File;
use std::io::Write;
use std::process::Command;

const SOLUTION: &str = "fn main() {\n    let gen = 7;\n    println!(\"{}\", gen);\n}\n";
const POLL: &str = "GET /submissions/77?json";

/// A problem, a judge that accepts anything, and a home folder with accounts on it.
struct Desk {
    sandbox: Sandbox,
    server: Server,
    name: &'static str,
}

impl Desk {
    fn new(name: &'static str, judge: &str, url: &str) -> Desk {
        let (sandbox, server) = (Sandbox::with_problem(name, SOLUTION, "", "7\n"), Server::start());
        let host = &server.url;
        let url = url.replace("HOST", host);
        sandbox.configure(name, &format!("judges = [{{ name = \"{judge}\", url = \"{url}\" }}]"));
        let kattisrc = format!(
            "[user]\nusername: me\ntoken: s3cret\n[kattis]\nloginurl: {host}/login\n\
             submissionurl: {host}/submit\nsubmissionsurl: {host}/submissions\n"
        );
        sandbox
            .write("home/.kattisrc", kattisrc)
            .write("home/.netrc", "machine 127.0.0.1 login me password s3cret");
        write_script(&sandbox.path("home/pbcopy"), "cat > \"$HOME/clipboard\"");
        write_script(&sandbox.path("home/my browser"), "echo \"$@\" > \"$HOME/opened\"");
        server
            .on("POST /login", [ok("Login successful")])
            .on("POST /submit", [ok("Submission ID: 77.")])
            .on(POLL, [state(16, "")]);
        Desk { sandbox, server, name }
    }

    fn on_kattis(name: &'static str) -> Desk {
        Desk::new(name, "kattis", "HOST/problems/seven")
    }

    fn command(&self, flags: &[&str]) -> Command {
        let mut command = self.sandbox.command(&[&["submit", self.name], flags].concat());
        for (variable, folder) in [("CARGO_HOME", ".cargo"), ("RUSTUP_HOME", ".rustup")] {
            let usual = env::home_dir().unwrap().join(folder);
            command.env(variable, env::var_os(variable).unwrap_or(usual.into()));
        }
        let home = self.sandbox.path("home");
        command
            .env("PATH", format!("{}:{}", home.display(), env::var("PATH").unwrap()))
            .env("BROWSER", home.join("my browser"))
            .env("HOME", home)
            .env("SUBMITBASEURL", &self.server.url)
            .env("JUDGE_AIZU_API", &self.server.url)
            .env_remove("SUBMITCONTEST")
            .env_remove("NETRC");
        command
    }

    fn submit(&self, flags: &[&str]) -> Outcome {
        let outcome = finish(&mut self.command(&[&["--yes"], flags].concat()));
        let all = format!("{}{}", outcome.stdout, outcome.stderr);
        assert!(!all.contains("s3cret") && !all.contains('\x1b'), "{all}");
        outcome
    }
}

fn state(status: u32, feedback: &str) -> Answer {
    let row = "<i></i>".repeat(3);
    ok(
        json!({ "status_id": status, "testcase_index": 1, "row_html": row, "feedback_html": feedback }),
    )
}

#[test]
fn the_proven_file_is_sent_and_the_verdict_gives_the_exit_status() {
    let desk = Desk::on_kattis("submit-verdicts");
    desk.server.on(POLL, [state(5, ""), state(16, "")]);
    let shown =
        ["submit-verdicts", "kattis at 127.0.0.1", "seven", "Rust", "bytes", "Running: 1/2"];
    desk.submit(&[]).assert(0, &shown).assert(0, &["/submissions/77", "Accepted"]);
    let bundle = desk.sandbox.judge(&["bundle", desk.name]).assert(0, &[]).stdout;
    assert_eq!(desk.server.requests("POST /submit")[0].field("sub_file[]"), Some(&*bundle));
    desk.sandbox.judge(&["list"]).assert(0, &["Accepted"]);

    desk.server.on(POLL, [state(8, "<pre>bad &#27;[2J\x1b]0;s3cret\x07</pre>")]);
    desk.submit(&["--problem", "Other"]).assert(1, &["Compile Error", "bad "]);
    assert_eq!(desk.server.requests("POST /submit")[1].field("problem"), Some("other"));
    desk.server.on(POLL, [state(6, "")]);
    desk.submit(&[]).assert(2, &["Judge Error"]);
    desk.server.on(POLL, [state(1, "")]);
    desk.submit(&["--wait", "0.5"]).assert(2, &["gave up", "/submissions/77"]);
    desk.server.on("POST /submit", [Answer::HangUp]);
    desk.submit(&[]).assert(2, &["may have arrived"]);
    assert_eq!(desk.server.requests("POST /submit").len(), 5);
}

#[test]
fn the_judge_hears_nothing_of_a_failing_solution_or_without_leave() {
    let desk = Desk::on_kattis("submit-refusals");
    finish(&mut desk.command(&[])).assert(2, &["--yes"]);
    desk.sandbox.write("testdata/submit-refusals/1.out", "8\n");
    desk.submit(&[]).assert(1, &["WA", "Nothing was submitted"]);
    desk.submit(&["--judge", "aizu"]).assert(2, &["--problem ID"]);
    assert!(desk.server.requests("").is_empty());
    desk.submit(&["--no-check"]).assert(0, &["Accepted"]);

    std::fs::remove_file(desk.sandbox.path("home/.kattisrc")).unwrap();
    desk.submit(&[]).assert(2, &[".kattisrc is missing", "/download/kattisrc"]);
}

#[test]
fn on_a_terminal_only_a_yes_sends_it() {
    let desk = Desk::on_kattis("submit-question");
    for (answer, status, sent) in [("\n", 2, 0), ("yellow\n", 2, 0), ("Y\n", 0, 1)] {
        let keyboard = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
        pty::grantpt(&keyboard).and_then(|()| pty::unlockpt(&keyboard)).unwrap();
        let terminal = pty::ptsname(&keyboard, Vec::new()).unwrap().into_string().unwrap();
        let mut command = desk.command(&[]);
        command.stdin(
            rustix::fs::open(terminal, OFlags::RDONLY | OFlags::NOCTTY, Mode::empty()).unwrap(),
        );
        let (mut judge, mut keyboard) = (Background::start(command), File::from(keyboard));
        judge.wait_for("Size");
        keyboard.write_all(answer.as_bytes()).unwrap();
        judge.wait_for("Send it? [y/N]");
        assert_eq!(judge.child.wait().unwrap().code(), Some(status));
        assert_eq!(desk.server.requests("POST /submit").len(), sent);
    }
}

#[test]
fn domjudge_and_aizu_are_followed_to_their_verdicts() {
    let desk = Desk::new("submit-others", "aizu", "HOST/problems/1281");
    let contest = "/api/v4/contests/2";
    let judgement = json!([{ "submission_id": "9", "judgement_type_id": "WA" }]);
    desk.server
        .on("POST /session", [ok("{}")])
        .on("POST /submissions", [ok(json!({ "token": "t" }))])
        .on("GET /submission_records/recent", [ok(json!([{ "token": "t", "status": 4 }]))])
        .on(
            "GET /api/v4/contests",
            [ok(json!([{ "id": "1" }, { "id": "2", "shortname": "final" }]))],
        )
        .on(&format!("GET {contest}/problems"), [ok(json!([{ "id": "p", "label": "A" }]))])
        .on(
            &format!("GET {contest}/languages"),
            [ok(json!([{ "id": "rust", "extensions": ["rs"] }]))],
        )
        .on(&format!("POST {contest}/submissions"), [ok(json!({ "id": "9" }))])
        .on(&format!("GET {contest}/judgements?submission_id=9"), [ok(judgement)]);
    desk.submit(&[]).assert(0, &["1281", "Accepted"]);
    desk.submit(&["--judge", "domjudge", "--contest", "final", "--problem", "a"])
        .assert(1, &["/team/submission/9", "Wrong Answer"]);
}

#[test]
fn for_any_other_judge_the_file_is_handed_to_the_browser() {
    let url = "https://codeforces.com/problemset/problem/11/A";
    let desk = Desk::new("submit-by-hand", "codeforces", url);
    let (file, page) = (
        ".judge/submit/codeforces/submit-by-hand.rs",
        "https://codeforces.com/problemset/submit/11/A",
    );
    desk.submit(&[]).assert(0, &[file, page, "Rust 2021", "on the clipboard"]);
    assert!(desk.sandbox.read(file).contains("let gen"));
    assert_eq!(desk.sandbox.read("home/clipboard"), desk.sandbox.read(file));
    assert_eq!(desk.sandbox.read("home/opened").trim(), page);

    desk.sandbox.write(file, "// edited");
    let mut command = desk.command(&["--yes", "--problem", "12B"]);
    finish(command.env("BROWSER", "no-such-browser"))
        .assert(0, &["Open https://codeforces.com/contest/12/submit/B"]);
    assert_eq!(desk.sandbox.read(&format!("{file}.bak")), "// edited");

    desk.submit(&["--problem", "https://open.kattis.com/problems/seven", "--browser"])
        .assert(0, &["Opened https://open.kattis.com/problems/seven/submit"]);
    assert!(desk.server.requests("").is_empty());
}
