//! cargo-compete's packages, as they are.

use crate::sandbox::{Sandbox, finish};

const CONTEST: &str = r#"
--- compete.toml
test-suite = "{{ manifest_dir }}/testcases/{{ bin_alias | kebabcase }}.yml"
--- abc100/Cargo.toml
[package]
name = "abc100"
version = "0.1.0"
edition = "2021"

[package.metadata.cargo-compete.bin]
abc100-a = { alias = "a", problem = "https://atcoder.jp/contests/abc100/tasks/abc100_a" }
abc100-b = { alias = "b", problem = "https://atcoder.jp/contests/abc100/tasks/abc100_b" }

[[bin]]
name = "abc100-a"
path = "src/bin/a.rs"

[[bin]]
name = "abc100-b"
path = "src/bin/b.rs"
--- abc100/src/bin/a.rs
fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }
--- abc100/src/bin/b.rs
fn main() { std::thread::sleep(std::time::Duration::from_secs(600)) }
--- abc100/testcases/a.yml
---
type: Batch
timelimit: 2s 500ms
match: Lines
cases:
  - name: sample1
    in: |
      007
    out: 007
  - name: near
    in: "1.0001"
    out: "1"
    match:
      Float:
        relative_error: ~
        absolute_error: 1e-3
  - name: checked
    in: four
    match: !Checker { cmd: 'grep -q four "$ACTUAL_OUTPUT"', shell: Bash }
extend:
  - type: Text
    path: "./a"
    in: /in/*.txt
    out: /out/*.txt
--- abc100/testcases/a/in/extra.txt
5
--- abc100/testcases/a/out/extra.txt
5
--- abc100/testcases/b.yml
type: Batch
timelimit: 100ms
cases: [{ in: "", out: "" }]"#;

#[test]
fn a_problem_is_checked_run_and_bundled_from_the_root_or_from_within() {
    let sandbox = Sandbox::new();
    let mut before = sandbox.write_all(".", CONTEST).listing();
    let outcome = sandbox.run("check abc100/a --json").assert(0, &[]);
    assert_eq!(outcome.column("case"), ["sample1", "near", "checked", "extra"]);
    let within =
        |arguments: &[&str]| finish(sandbox.command(arguments).current_dir(sandbox.path("abc100")));
    within(&["check", "b"]).assert(1, &["TLE", "after 1.2s"]);
    within(&["run", "src/bin/a.rs"]).assert(0, &[]);
    within(&["bundle", "a"]).assert(0, &["edition 2024: 4 passed", "abc100_a"]);
    assert_eq!(sandbox.run("list --json").column("status"), ["passed", "failed"]);

    sandbox.write("abc100/src/bin/b.rs", "fn main() { panic!() }");
    sandbox.run("check abc100").assert(1, &["Failed: abc100/b"]);

    before.push(sandbox.path("abc100/Cargo.lock"));
    before.sort();
    assert_eq!(sandbox.listing(), before);
    sandbox.replace("abc100/testcases/a.yml", "1e-3", "1e-5").replace(
        "abc100/testcases/a.yml",
        "-q four",
        "-q five",
    );
    assert_eq!(within(&["check", "a", "--json"]).column("verdict"), ["AC", "WA", "WA", "AC"]);
    sandbox
        .write("abc100/testcases/a.yml", "type: Unsubmittable")
        .run("check a")
        .assert(2, &["a.yml", "Unsubmittable"]);
}
