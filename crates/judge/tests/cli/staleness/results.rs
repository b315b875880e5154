//! `list` says `changed` for what bears on a result, and for nothing else.

use crate::sandbox::{Sandbox, finish};
use std::process::Command;

/// `vendor` stands in for the registry.
const WORKSPACE: &str = "--- Cargo.toml
[workspace]\nresolver = '3'\nmembers = ['crates/problems/*']
[workspace.dependencies]\nwords = '1'
--- .cargo/config.toml
source.crates-io.replace-with = 'vendor'\nsource.vendor.directory = 'vendor'
--- crates/problems/a/Cargo.toml
[package]\nname = 'a'\nedition = '2021'\n[dependencies]\nwords.workspace = true
[package.metadata.judge]\nchecker = 'python3 check.py'
--- crates/problems/a/src/main.rs\nfn main() {}
--- crates/problems/a/check.py\nfrom rules import strict
--- crates/problems/a/rules/strict.py\nimport limits
--- crates/problems/a/limits.py
--- testdata/a/small\n--- testdata/a/small.a";

fn publish(sandbox: &Sandbox, name: &str, version: &str) {
    let files = format!(
        "--- Cargo.toml\n[package]\nname = '{name}'\nversion = '{version}'\nedition = '2021'
--- src/lib.rs\n--- .cargo-checksum.json\n{{\"files\": {{}}}}"
    );
    sandbox.write_all(&format!("vendor/{name}-{version}"), &files);
}

#[test]
fn a_result_is_outdated_by_just_what_it_depends_on() {
    let sandbox = Sandbox::new();
    publish(sandbox.write_all(".", WORKSPACE), "words", "1.0.0");
    let judge = |arguments: &[&str]| {
        let target = sandbox.path("target");
        finish(sandbox.command(arguments).env("CARGO_TARGET_DIR", target)).assert(0, &[])
    };
    let update = || {
        let mut cargo = Command::new(env!("CARGO"));
        finish(cargo.arg("update").current_dir(sandbox.path(""))).assert(0, &[]);
    };
    let status = || judge(&["list", "a", "--json"]).column("status").concat();
    judge(&["check", "a"]);

    publish(&sandbox, "other", "1.0.0");
    sandbox.replace("Cargo.toml", "words = '1'", "words = '1'\nother = '1'");
    let neighbour = "--- Cargo.toml\n[package]\nname = 'b'\n[dependencies]\nother.workspace = true";
    sandbox.write_all("crates/problems/b", neighbour).write("crates/problems/b/src/main.rs", "");
    update();
    sandbox.write("crates/problems/a/slow.py", "").write("testdata/a/notes.md", "");
    assert_eq!(status(), "passed");

    let edits = [
        ("Cargo.toml", "words = '1'", "words = { version = '1', features = [] }"),
        ("Cargo.toml", "[workspace]", "profile.release.opt-level = 1\n[workspace]"),
        (".cargo/config.toml", "source.vendor", "env.WORD = 'new'\nsource.vendor"),
        ("crates/problems/a/limits.py", "\n", "MOST = 1"),
    ];
    for (file, old, new) in edits {
        let before = sandbox.read(file);
        sandbox.replace(file, old, new);
        assert_eq!(status(), "changed", "{new}");
        sandbox.write(file, before);
        assert_eq!(status(), "passed", "{new}");
    }

    sandbox.write("testdata/a/small", "new");
    assert_eq!(status(), "changed");
    judge(&["check", "a"]);
    publish(&sandbox, "words", "1.0.1");
    assert_eq!(status(), "passed");
    update();
    assert_eq!(status(), "changed");
}
