//! `judge import`, posted to as the browser extension would.

use crate::sandbox::{Background, Sandbox};
use serde_json::{Value, json};
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

const JSON: &str = "Content-Type: application/json";

fn listen(sandbox: &Sandbox, flags: &[&str]) -> (Background, u16) {
    start(sandbox, &[&["import", "--port", "0"], flags].concat())
}

fn start(sandbox: &Sandbox, arguments: &[&str]) -> (Background, u16) {
    let judge = sandbox.start(arguments);
    let port = judge.wait_for("Listening").split([' ', '.']).find_map(|word| word.parse().ok());
    (judge, port.unwrap())
}

/// The status of the answer.
fn send(host: &str, port: u16, request: &str) -> u16 {
    let (mut stream, mut answer) = (TcpStream::connect((host, port)).unwrap(), String::new());
    stream.write_all(request.as_bytes()).unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer.split(' ').nth(1).unwrap().parse().unwrap()
}

fn request(headers: &str, body: &str) -> String {
    format!("POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

fn post(port: u16, page: &Value) {
    let headers = format!("{JSON}\r\nOrigin: chrome-extension://abc");
    assert_eq!(send("127.0.0.1", port, &request(&headers, &page.to_string())), 200);
}

fn page(name: &str, url: &str) -> Value {
    json!({ "name": name, "url": url, "timeLimit": 1500, "memoryLimit": null, "unheardOf": 1,
            "tests": [{ "input": "1\n7\n", "output": "7\n" }] })
}

fn manifest(sandbox: &Sandbox, name: &str) -> toml_edit::Item {
    let manifest: toml_edit::DocumentMut =
        sandbox.read(&format!("crates/problems/{name}/Cargo.toml")).parse().unwrap();
    manifest["package"]["metadata"]["judge"].clone()
}

#[test]
fn a_contest_arrives_whole_and_once_ends_after_it() {
    let sandbox = Sandbox::new();
    let (mut judge, port) = listen(&sandbox, &["--once"]);
    for letter in ["a", "b"] {
        let mut page =
            page("Sum", &format!("https://atcoder.jp/contests/abc400/tasks/abc400_{letter}"));
        page["batch"] = json!({ "id": "one", "size": 2 });
        page["interactive"] = json!(letter == "b");
        post(port, &page);
    }
    judge.wait_for("needs an interactor");
    assert!(judge.child.wait().unwrap().success());

    let settings = manifest(&sandbox, "abc400-a");
    assert_eq!(settings["time-limit"].as_float(), Some(1.5));
    assert_eq!(settings["judges"][0]["name"].as_str(), Some("atcoder"));
    assert!(!sandbox.path("testdata/abc400-b/sample-1.in").exists());
    sandbox.judge(&["check", "abc400-a", "--run", "tail -n 1"]).assert(0, &["1 passed"]);
}

#[test]
fn a_second_listener_takes_a_later_port_of_the_extension_s_list() {
    let sandbox = Sandbox::new();
    let listeners = [start(&sandbox, &["import"]), start(&sandbox, &["import"])];
    let list = [1327, 4244, 6174, 10042, 10043, 10045, 27121];
    let [first, second] = listeners
        .each_ref()
        .map(|(_, port)| list.iter().position(|listed| listed == port).unwrap());
    assert!(first < second);
}

#[test]
fn any_title_is_text_and_a_second_import_changes_nothing() {
    let sandbox = Sandbox::new();
    let (judge, port) = listen(&sandbox, &[]);
    let titles = [
        ("A. Ω \"quoted\" ../x", "a-o-quoted-x"),
        ("两数之和", "liang-shu-zhi-he"),
        ("3n + 1", "problem-3n-1"),
        ("3n + 1", "problem-3n-1-2"),
        ("Test", "problem-test"),
        ("\"\n[]\x1b", "problem"),
    ];
    for (number, (title, name)) in titles.into_iter().enumerate() {
        post(port, &page(title, &format!("https://example.com/problem?id={number}")));
        assert!(!judge.wait_for(&format!("as {name},")).contains('\x1b'));
        assert_eq!(manifest(&sandbox, name)["title"].as_str(), Some(title));
    }

    sandbox.write("testdata/a-o-quoted-x/sample-1.out", "mine");
    let before = sandbox.listing();
    post(port, &page("Renamed", "http://example.com/problem?id=0&lang=en"));
    judge.wait_for("already here as a-o-quoted-x");
    assert_eq!(
        (sandbox.listing(), sandbox.read("testdata/a-o-quoted-x/sample-1.out")),
        (before, "mine".into())
    );
}

#[test]
fn bad_requests_are_refused_and_the_listener_goes_on() {
    let sandbox = Sandbox::new();
    let (mut judge, port) = listen(&sandbox, &["--once"]);
    let body = page("Fine", "https://example.com/fine").to_string();
    let refusals = [
        (request(&format!("{JSON}\r\nOrigin: https://example.com"), &body), 403),
        (request(&format!("{JSON}\r\nOrigin: null"), &body), 403),
        (request("Content-Type: text/plain", &body), 415),
        (request(JSON, "{ broken"), 400),
        ("GET / HTTP/1.1\r\n\r\n".to_string(), 405),
        (format!("POST / HTTP/1.1\r\n{JSON}\r\nContent-Length: 67108865\r\n\r\n"), 413),
        (format!("POST / HTTP/1.1\r\n{JSON}\r\nContent-Length: 10\r\n\r\n{{"), 408),
    ];
    for (request, status) in refusals {
        assert_eq!(send("127.0.0.1", port, &request), status, "{request}");
        judge.wait_for("refused a request");
    }
    assert_eq!(sandbox.listing().len(), 1);

    let host = if TcpListener::bind("[::1]:0").is_ok() { "::1" } else { "127.0.0.1" };
    assert_eq!(send(host, port, &request(&format!("{JSON}; charset=utf-8"), &body)), 200);
    assert!(judge.child.wait().unwrap().success());
    assert!(sandbox.path("crates/problems/fine").exists());
}
