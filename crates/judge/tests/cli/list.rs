//! Knowing where you stand: `list`, names, and the end of a check of several problems.

use crate::sandbox::Sandbox;

const ONE: &str = "fn main() { println!(\"1\") }";

#[test]
fn list_follows_the_results_and_what_has_changed_since() {
    let sandbox = Sandbox::with_problem("listed-a", ONE, "", "1");
    sandbox.add_problem("listed-b", ONE, "", "2");
    sandbox.configure("listed-a", "title = \"First\"\njudges = [{ name = \"kattis\" }]");
    let statuses = || sandbox.run("list --json").assert(0, &[]).column("status");
    assert_eq!(statuses(), ["unchecked", "unchecked"]);
    for flags in ["--tolerance 0.9", "--run 'echo 2'"] {
        sandbox.run(&format!("check listed-b {flags}")).assert(0, &[]);
    }
    sandbox.run("check listed-a --case 1").assert(0, &[]);
    assert_eq!(statuses(), ["unchecked", "unchecked"]);

    sandbox.run("check").assert(1, &[]);
    sandbox.run("new listed-c").assert(0, &[]);
    assert_eq!(statuses(), ["passed", "failed", "unchecked"]);
    sandbox.run("list a").assert(0, &["listed-a  First  kattis  passed  1 passed, 0 failed"]);
    assert_eq!(sandbox.read(".judge/.gitignore"), "*\n");

    sandbox
        .write("testdata/listed-a/2.in", "")
        .write("crates/problems/listed-b/src/main.rs", "oops");
    assert_eq!(statuses(), ["changed", "changed", "unchecked"]);
    sandbox.run("check listed-b").assert(2, &[]);
    assert_eq!(statuses()[1], "failed");
}

#[test]
fn a_check_of_several_ends_by_naming_those_that_did_not_pass() {
    let sandbox = Sandbox::with_problem("ending-a", ONE, "", "1");
    sandbox.add_problem("ending-b", ONE, "", "2");
    sandbox.add_problem("ending-c", "oops", "", "1");
    sandbox.run("new ending-d").assert(0, &[]);
    let outcome = sandbox.run("check").assert(2, &[]);
    let ending =
        "1 passed, 1 failed\nDid not build: ending-c\nFailed: ending-b\nNo cases: ending-d\n";
    assert!(outcome.stdout.ends_with(ending), "{}", outcome.stdout);
    assert_eq!(sandbox.run("check --fail-fast").assert(1, &[]).last_line(), "Failed: ending-b");
}

#[test]
fn an_ending_or_a_pattern_names_problems_and_a_slip_gets_the_nearest() {
    let sandbox = Sandbox::new();
    for name in [
        "abc400-a",
        "abc400-b",
        "abc401-b",
        "banana",
        "cf11-c",
        "cf12-d",
        "unrelated",
        "zzzzzzzzzzzz",
    ] {
        sandbox.judge(&["new", name]).assert(0, &[]);
    }
    let named = |name| sandbox.judge(&["list", "--json", name]);
    assert_eq!(named("a").column("problem"), ["abc400-a"]);
    assert_eq!(named("abc400-*").column("problem"), ["abc400-a", "abc400-b"]);
    assert_eq!(named("crates/problems/banana/src/main.rs").column("problem"), ["banana"]);
    assert_eq!(named("testdata/cf11-c").column("problem"), ["cf11-c"]);
    assert_eq!(named("b").column("problem"), ["abc401-b"]);
    named("bananna").assert(2, &["the nearest are: banana,"]).assert_lacks("zzz");
    sandbox.run("run 'abc*'").assert(2, &["could be any of"]);
}

#[test]
fn under_watch_the_case_that_failed_last_runs_first() {
    let sandbox = Sandbox::with_case("1\n", "1\n");
    sandbox.write_all(".", "--- cases/2.in\n2\n--- cases/2.out\n2\n--- a.py\nprint(1)");
    let judge = sandbox.start(&["check", "a.py", "--watch"]);
    judge.wait_for("1 passed, 1 failed");
    sandbox.write("a.py", "print(input())");
    assert!(judge.wait_for(" MiB").starts_with("AC  2"));
}
