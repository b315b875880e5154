//! `judge bundle`. What the bundler can take apart is tested in its own crate.

use crate::problems::DOUBLE;
use crate::sandbox::{Sandbox, finish, skip};
use std::env;

#[test]
fn the_file_goes_to_stdout_and_the_messages_to_stderr() {
    let sandbox = Sandbox::with_problem("plain", DOUBLE, "2", "4");
    sandbox.configure(
        "plain",
        "judges = [{ name = \"poj\" }, { name = \"kattis\", url = \"https://example.com/p\" }]",
    );
    let outcome = sandbox.judge(&["bundle", "plain"]).assert(0, &[]);
    assert!(outcome.stdout.starts_with(DOUBLE) && outcome.stdout.contains("mod proconio"));
    for text in [
        "Using rustc 1.",
        "1 passed, 0 failed",
        "of 131072 bytes",
        "Submit it at https://example.com/p",
    ] {
        assert!(outcome.stderr.contains(text), "{}", outcome.stderr);
    }
    assert_eq!(sandbox.judge(&["bundle", "plain", "-o", "submit.rs"]).assert(0, &[]).stdout, "");
    assert_eq!(sandbox.read("submit.rs"), outcome.stdout);

    sandbox
        .judge(&["bundle", "plain", "--judge", "nobody"])
        .assert(2, &["unknown judge", "codeforces"]);
    sandbox.judge(&["bundle", "plain", "--rustc", "./absent"]).assert(2, &["absent"]);
    sandbox
        .judge(&["bundle", "plain", "-o", "crates/problems/plain/src/main.rs"])
        .assert(2, &["own files"]);
    assert_eq!(sandbox.read("crates/problems/plain/src/main.rs"), DOUBLE);
}

#[test]
fn a_file_that_the_problem_names_is_not_overwritten_but_an_earlier_bundle_is() {
    let sandbox = Sandbox::with_problem("guarded", "fn main() {}", "", "");
    let path = |name: &str| format!("crates/problems/guarded/{name}");
    sandbox.configure("guarded", "checker = \"sh check.sh\"");
    sandbox.write(
        &path("examples/slow.rs"),
        "mod route;\nconst TABLE: &str = include_str!(\"../table.txt\");",
    );
    let bundle = |name| sandbox.judge(&["bundle", "guarded", "--no-check", "-o", &path(name)]);
    for name in ["examples/route.rs", "table.txt", "check.sh"] {
        sandbox.write(&path(name), "mine");
        bundle(name).assert(2, &["own files"]);
        assert_eq!(sandbox.read(&path(name)), "mine");
    }
    bundle("submit.rs").assert(0, &[]);
    bundle("submit.rs").assert(0, &[]);
}

#[test]
fn the_judge_s_own_compiler_is_used_if_rustup_has_it() {
    let sandbox = Sandbox::with_problem("versioned", "fn main() {}", "", "");
    let rustup = r#"case "$*" in
        'toolchain list') printf '1.8.0-host\n1.85.1-host (default)\n' ;;
        'which --toolchain 1.85.1-host rustc') echo "${0%/*}/judges-rustc" ;;
        *) exit 1 ;;
    esac"#;
    let rustc = r#"[ "$1" = --version ] && echo 'rustc 1.85.1' || exec rustc "$@""#;
    for (name, script) in [("bin/rustup", rustup), ("bin/judges-rustc", rustc)] {
        sandbox.write_script(name, script);
    }
    let path = format!("{}:{}", sandbox.path("bin").display(), env::var("PATH").unwrap());
    let bundle = |judge| {
        finish(sandbox.command(&["bundle", "versioned", "--judge", judge]).env("PATH", &path))
    };
    bundle("kattis").assert(0, &["Using rustc 1.85.1, the judge's version"]);
    bundle("codeforces").assert(0, &["the current compiler", "rustup install 1.89"]);
}

#[test]
fn crates_that_the_judge_has_are_not_inlined() {
    let source = "use itertools::Itertools;\n\n#[proconio::fastout]\nfn main() { println!(\"{}\", (1..3).join(\"\")); }\n";
    let sandbox = Sandbox::with_problem("provided", source, "", "12");
    assert_eq!(
        sandbox
            .judge(&["bundle", "provided", "--judge", "atcoder"])
            .assert(0, &["edition 2024"])
            .stdout,
        source
    );
}

#[test]
fn a_file_that_fails_does_not_fit_or_does_not_compile_is_not_written() {
    let sandbox = Sandbox::with_problem("flawed", DOUBLE, "2", "5");
    sandbox.write("submit.rs", "earlier");
    let bundle =
        |flags: &[&str]| sandbox.judge(&[&["bundle", "flawed", "-o", "submit.rs"], flags].concat());
    let source = "crates/problems/flawed/src/main.rs";
    bundle(&[]).assert(1, &["WA"]);
    sandbox.write(source, format!("{DOUBLE}\n// {}", "x".repeat(60_000)));
    bundle(&["--no-check"]).assert(1, &["over the limit of 65536", "proconio", "your own code"]);
    sandbox.write(source, "fn main() {\n    let gen = 1;\n}");
    bundle(&["--no-check", "--judge", "atcoder"]).assert(1, &["flawed/src/main.rs:2"]);
    assert_eq!(sandbox.read("submit.rs"), "earlier");

    bundle(&["--no-check"]).assert(0, &[]);
    assert!(sandbox.read("submit.rs").contains("let gen"));
}

#[test]
fn a_judge_with_no_rust_gets_a_c_file_that_is_proven_like_any_other() {
    let rustc = env::var("JUDGE_WASM_RUSTC").unwrap_or("rustc".into());
    let sandbox = Sandbox::with_problem("translated", DOUBLE, "2", "4");
    let bundle =
        |judge| sandbox.judge(&["bundle", "translated", "--judge", judge, "--rustc", &rustc]);
    let outcome = bundle("uva");
    if outcome.stderr.contains("has no WebAssembly target") {
        outcome.assert(2, &["rustup target add wasm32-unknown-unknown"]);
        skip("the C file", "rustc has no WebAssembly target");
        return;
    }
    assert!(
        outcome
            .assert(0, &["As C", "1 passed, 0 failed", "of 40960 bytes"])
            .stdout
            .starts_with("/*")
    );

    let source = "crates/problems/translated/src/main.rs";
    sandbox.write(source, "fn main() { println!(\"{}\", size_of::<usize>() / 2) }");
    bundle("poj").assert(1, &["WA", "passes as Rust", "32 bits"]);
    let profile =
        "[workspace.metadata.judge.profiles.tiny]\nlanguage = \"c\"\nsource-limit = 500\n";
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + profile);
    bundle("tiny").assert(1, &["over the limit of 500", "the C runtime", "smaller parts"]);
    sandbox.write(source, "fn main() { std::thread::spawn(|| println!(\"4\")).join().unwrap() }");
    bundle("uva").assert(2, &["threads"]);
}
