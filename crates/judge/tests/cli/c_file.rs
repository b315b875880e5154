//! `judge bundle` for a judge that takes no Rust. The translation is tested in its own crate, and
//! the 64-bit file, whose standard library takes a minute to build, in `.ci/c-files`.

use crate::problems::DOUBLE;
use crate::sandbox::{Sandbox, skip};
use std::env;

#[test]
fn a_judge_with_no_rust_gets_a_c_file_that_is_proven_like_any_other() {
    let rustc = env::var("JUDGE_WASM_RUSTC").unwrap_or("rustc".into());
    let sandbox = Sandbox::with_problem("translated", DOUBLE, "2", "4");
    // The translator asks in just these words where the standard library's source would be.
    let without_source =
        format!("[ \"$*\" = '--print sysroot' ] && exec echo /nowhere\nexec '{rustc}' \"$@\"");
    let rustc = sandbox.write_script("rustc.sh", &without_source).path("rustc.sh");
    let rustc = rustc.to_str().unwrap();
    let bundle =
        |judge| sandbox.judge(&["bundle", "translated", "--judge", judge, "--rustc", rustc]);
    let advice = "rustup component add rust-src";
    let outcome = bundle("uva");
    if outcome.stderr.contains("lacks the standard library's source") {
        outcome.assert(2, &[advice]);
        skip("the C file", "rustc has no WebAssembly target");
        return;
    }
    let said = ["As C", "1 passed, 0 failed", "of 40960 bytes", "have 32 bits", advice];
    let file = outcome.assert(0, &said).stdout;
    assert!(file.starts_with("/*") && file.contains("proconio 0.5"));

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
